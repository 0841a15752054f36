/** Tells from the matchers of a macro's rules what its input must be. Each matcher is given by its opening bracket. */
import type { Signature } from "../../../facts.ts";
import { type Evaluation, weakest } from "../facts.ts";
import { countEntries } from "./macros.ts";
import type { Tokens } from "./tokens.ts";

/** Returns `undefined` when a rule drops a part of its input, or only makes a string of it. */
export function evaluationOf(tokens: Tokens, matchers: readonly number[]): Evaluation | undefined {
  const { texts, kinds, ends } = tokens;
  const all: Evaluation[] = [];
  for (const matcher of matchers) {
    const written = variablesIn(tokens, ends[matcher] + 2);
    for (let at = matcher; at < ends[matcher]; at++) {
      if (texts[at] === "$" && texts[at + 2] === ":") {
        if (!written.has(texts[at + 1]) && !/^(ident|literal|meta|vis|lifetime)$/.test(texts[at + 3]))
          return undefined;
        all.push(evaluationOfFragment(tokens, matcher, at));
        at += 3;
      } else if (kinds[at] === "name") all.push(/^[({.]$/.test(texts[at + 1]) ? "paths" : "calls");
    }
  }
  return weakest(all);
}

/** `at` is the `$` of a fragment in the matcher. */
function evaluationOfFragment({ texts, ends }: Tokens, matcher: number, at: number): Evaluation {
  const [, variable, , fragment, after] = texts.slice(at, at + 5);
  // A name before brackets may be anything, although the two read as a call or a literal.
  if (fragment === "tt" || (/^(ident|path|ty)$/.test(fragment) && /^([({.]|::)$/.test(after))) return "paths";
  if (/^(expr|literal|ty|block)$/.test(fragment)) return "names";
  const rule = texts.slice(ends[matcher] + 2, ends[ends[matcher] + 2]);
  const places = [...rule.keys()].filter((index) => rule[index] === "$" && rule[index + 1] === variable);
  if (fragment === "ident") {
    if (places.some((index) => /^(enum|struct|type)$/.test(rule[index - 1]))) return "calls";
    const isOptional = texts[matcher + 2] === "(" && texts[ends[matcher + 2] + 1] === "?";
    return at === matcher + (isOptional ? 3 : 1) ? "rest" : "calls";
  }
  // A path that is not called may be given braces, and `$variant { .. }` matches a variant of any shape.
  const isCalled = places.every((index) => rule[index + 2] === "(");
  return fragment === "path" && isCalled ? "names" : "calls";
}

/** Returns the variables that stand between two brackets, outside `stringify!`. */
function variablesIn({ texts, ends }: Tokens, open: number): Set<string> {
  const found = new Set<string>();
  for (let at = open; at < ends[open]; at++) {
    if (texts[at] === "stringify" && texts[at + 1] === "!") at = ends[at + 2];
    else if (texts[at] === "$") found.add(texts[at + 1]);
  }
  return found;
}

/** Returns how many entries each rule takes, if every rule takes a fixed number. */
export function signaturesOf(tokens: Tokens, matchers: readonly number[]): Signature[] | undefined {
  const signatures: Signature[] = [];
  for (const matcher of matchers) {
    const count = countEntries(tokens, matcher);
    const fragments = tokens.texts.slice(matcher, tokens.ends[matcher]);
    if (count === undefined || fragments.some((word) => /^(tt|item|vis)$/.test(word))) return undefined;
    signatures.push({ required: count, positional: count });
  }
  return signatures.length > 0 ? signatures : undefined;
}
