/** Tells from the matchers of a macro's rules what its input must be. Each matcher is given by its opening bracket. */
import type { Signature } from "../../../facts.ts";
import type { Evaluation } from "../facts.ts";
import { countEntries } from "./macros.ts";
import type { Tokens } from "./tokens.ts";

/** Returns `undefined` when a rule drops a part of its input, or only makes a string of it. */
export function evaluationOf(tokens: Tokens, matchers: readonly number[]): Evaluation | undefined {
  const { texts, kinds, ends } = tokens;
  let evaluation: Evaluation = "names";
  for (const matcher of matchers) {
    const written = variablesIn(tokens, ends[matcher] + 2);
    for (let at = matcher; at < ends[matcher]; at++) {
      if (texts[at] !== "$" || texts[at + 2] !== ":") {
        if (kinds[at] === "name" && /^[({.]$/.test(texts[at + 1])) evaluation = "paths";
        else if (kinds[at] === "name" && evaluation === "names") evaluation = "calls";
        continue;
      }
      const fragment = texts[at + 3];
      if (!written.has(texts[at + 1]) && !/^(ident|literal|meta|vis|lifetime)$/.test(fragment))
        return undefined;
      // A name before brackets may be anything, although the two read as a call or a literal.
      if (fragment === "tt" || (/^(ident|path|ty)$/.test(fragment) && /^([({.]|::)$/.test(texts[at + 4])))
        evaluation = "paths";
      else if (evaluation === "names" && !/^(expr|literal|ty|path|block)$/.test(fragment))
        evaluation = "calls";
      at += 3;
    }
  }
  return evaluation;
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
