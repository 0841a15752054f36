/**
 * Returns a test for one of git's glob patterns. `*`, `?` and `[a-z]` stay within a path segment, `**` as a
 * whole segment spans any number of them, and a backslash quotes. Patterns come from users and repositories, so
 * matching takes time in proportion to the two lengths, which a regular expression would not promise.
 */
export function globMatcher(pattern: string): (path: string) => boolean {
  const segments = pattern
    .split("/")
    .map((segment) => (segment === "**" ? ANY_RUN : segmentMatcher(segment)));
  // A closing `**` means what is inside the folder, and not the folder itself.
  if (segments.at(-1) === ANY_RUN) segments.push(() => true);
  return (path) => matchSequence(segments, path.split("/"));
}

const ANY_RUN = Symbol("any run");
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|./gsu;

type Step = typeof ANY_RUN | ((item: string) => boolean);

function segmentMatcher(segment: string): Step {
  const steps = (segment.match(TOKEN) ?? []).map((token): Step => {
    if (token === "*") return ANY_RUN;
    if (token === "?") return () => true;
    if (token.length > 2 && token.startsWith("[")) return classMatcher(token.slice(1, -1));
    const literal = token.replace(/^\\(?=.)/s, "");
    return (character) => character === literal;
  });
  return (name) => matchSequence(steps, [...name]);
}

const NAMED_CLASSES = new Map([
  ["alnum", /[a-z\d]/i],
  ["alpha", /[a-z]/i],
  ["blank", /[ \t]/],
  ["cntrl", /[^ -~\u0080-\uffff]/],
  ["digit", /\d/],
  ["graph", /[!-~]/],
  ["lower", /[a-z]/],
  ["print", /[ -~]/],
  ["punct", /[!-/:-@[-`{-~]/],
  ["space", /[ \t\r\n]/],
  ["upper", /[A-Z]/],
  ["xdigit", /[a-f\d]/i],
]);

function classMatcher(body: string): Step {
  const negated = /^[!^]/.test(body);
  const members = [...body.slice(negated ? 1 : 0).matchAll(/\[:(\w+):\]|\\?(.)(?:-\\?(.))?/gsu)];
  return (character) =>
    negated !==
    members.some(([, name, low, high = low]) =>
      name ? NAMED_CLASSES.get(name)?.test(character) : low <= character && character <= high,
    );
}

/**
 * Matches steps against items. On a mismatch, only the latest wildcard takes one more item, so backtracking
 * stays shallow.
 */
function matchSequence(steps: readonly Step[], items: readonly string[]): boolean {
  let step = 0;
  let run: { step: number; item: number } | undefined;
  for (let item = 0; item < items.length; ) {
    const current = steps.at(step);
    if (current === ANY_RUN) run = { step: ++step, item };
    else if (current?.(items[item])) {
      step++;
      item++;
    } else if (run) {
      step = run.step;
      item = ++run.item;
    } else return false;
  }
  return steps.slice(step).every((rest) => rest === ANY_RUN);
}

export function matchesAny(patterns: readonly string[], path: string): boolean {
  return patterns.some((pattern) => globMatcher(pattern)(path));
}
