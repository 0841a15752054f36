/** Lists the words by which a macro's rules or its input may define something. */
import { type ItemDetail, joinWords, USED_MARK } from "../facts.ts";
import type { Tokens } from "./tokens.ts";

/** Returns the tokens between two brackets that may name what is defined. Those in a function's body cannot. */
function definingTokens({ texts, kinds, ends }: Tokens, open: number): number[] {
  const found: number[] = [];
  let inHead = false;
  for (let at = open; at < ends[open]; at++) {
    const [before, word] = [texts[at - 1], texts[at]];
    if (word === "{" && inHead && !texts.slice(at, ends[at]).includes("impl")) at = ends[at];
    if (word === "fn") inHead = texts[at + 1] !== "(";
    else if (word === "{" || word === ";" || word === "}" || word === "=>") inHead = false;
    const isUsed = before === "$" || before === "." || (before === "::" && texts[at + 1] === "(");
    if ((kinds[at] === "name" || kinds[at] === "keyword") && !isUsed) found.push(at);
  }
  return found;
}

/** Returns the `words` of a macro whose rules start at the bracket `open`. */
export function wordsOfRules(tokens: Tokens, open: number): string {
  const { texts, kinds } = tokens;
  return joinWords(
    definingTokens(tokens, open).flatMap((at) => {
      const [word, after] = [texts[at], texts[at + 1]];
      if ((word === "fn" || word === "const") && after === "$") return "$fn";
      if (kinds[at] !== "name") return word === "impl" ? word : [];
      if (after === "!") return `${word}!`;
      // The end of a path defines nothing, unless it is imported.
      return texts[at - 1] === "::" && !/^(;|as)$/.test(after) ? word + USED_MARK : word;
    }),
  );
}

/** Returns the `words` of an invocation whose input starts at the bracket `open`. */
export function wordsOfInput(tokens: Tokens, open: number): string {
  const { texts, kinds } = tokens;
  return joinWords(
    definingTokens(tokens, open)
      .filter((at) => kinds[at] === "name")
      .map((at) => {
        const isUsed = /^(::|[({])$/.test(texts[at + 1]) && kinds[at - 1] !== "keyword";
        return isUsed ? texts[at] + USED_MARK : texts[at];
      }),
  );
}

/** Returns the `imports` of a macro whose rules start at the bracket `open`. `use super::*` brings nothing new. */
export function importsOfRules({ texts, kinds, ends }: Tokens, open: number): string | undefined {
  const words: string[] = [];
  let inImport = false;
  for (let at = open; at < ends[open]; at++) {
    if (texts[at] === "use" || texts[at] === ";") inImport = texts[at] === "use";
    else if (inImport && (kinds[at] === "name" || (texts[at] === "*" && texts[at - 2] !== "super")))
      words.push(texts[at]);
  }
  return words.length > 0 ? joinWords(words) : undefined;
}

/** Matches what is before a variable or a repetition that may stand for a new name. */
const BEFORE_NEW_NAME = /^(const|crate|fn|mod|trait|type|union|!)$/;
/** Matches the macros of the standard library that the rules of most macros invoke, and that define nothing. */
const DEFINES_NOTHING =
  /^((debug_)?assert(_eq|_ne)?|cfg|concat|e?print(ln)?|format(_args)?|matches|panic|stringify|todo|try|unimplemented|unreachable|vec|write(ln)?)$/;

/** Returns the `names` of a macro, given the tokens of its rules. */
export function namedByRules(macro: string, words: readonly string[]): ItemDetail["names"] {
  const follows = (pattern: RegExp): boolean =>
    words.some((word, at) => word === "$" && pattern.test(words[at - 1]));
  if (follows(/^(enum|struct)$/)) return "type";
  // Raw tokens, an import, an attribute or another macro may make anything of a name.
  const isOpen = words.some(
    (word, at) =>
      (words[at - 1] === ":" && /^(item|meta|stmt|tt)$/.test(word)) ||
      /^(static|use)$/.test(word) ||
      (words[at + 1] === "!" &&
        /^\w/.test(word) &&
        /^[([{]$/.test(words[at + 2]) &&
        word !== macro &&
        !DEFINES_NOTHING.test(word)),
  );
  return isOpen || follows(BEFORE_NEW_NAME) ? "any" : undefined;
}
