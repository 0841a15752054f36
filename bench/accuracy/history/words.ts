/** What plain text tells about lines of code, in any language. Nothing here parses. */
import type { Line } from "./timeline.ts";

const COMMENT = /^\s*(?:\*[\s/]|\/\*|#(?![[!])).*|\/\/.*|\s# .*/g;
const NAMED = /\b(?:fn|def|func(?: \([^)]*\))?|function|class|struct|enum|trait|type|interface|mod)\s+(\w+)/g;
const VALUE = /^(?:export |pub\S* )?(?:const|static|var|let) (\w+)|^(\w+)(?:: .*)? = /g;
const METHOD = /^\s*(?:[@\w<>[\],?.]+ )*(\w+)(?:<.*>)?\([^;=]*\)[\w\s:<>[\],|]*\{\s*$/g;
const MODIFIED = /^\s*(?:public|protected|private|abstract|static) [^=(]*?(\w+) ?[(=;:]/g;
const MEMBER = /^\s+(?:pub\S* |readonly |self\.)?(\w+)(?:\??: .*|\s+[\w*.[\]]+| = .*|,|\(.*\)[^;]+)\s*$/g;
const STATEMENT = /^(?:if|for|while|switch|catch|return|new|else)$/;

export function codeOf({ text }: Line): string {
  return text.replace(COMMENT, "");
}

/** Returns the identifiers outside comments, with repeats. */
export function wordsOf(lines: readonly Line[]): string[] {
  return lines.flatMap((line) => codeOf(line).match(/[A-Za-z_]\w+/g) ?? []);
}

/** Returns the names that the lines seem to declare. With `members`, lines that only may be fields count too. */
export function declaredIn(lines: readonly Line[], members = false): string[] {
  const patterns = [NAMED, VALUE, METHOD, MODIFIED, ...(members ? [MEMBER] : [])];
  return lines
    .map(codeOf)
    .filter(({ length }) => length < 200)
    .flatMap((code) => patterns.flatMap((pattern) => [...code.matchAll(pattern)]))
    .map(([, first, second]) => first ?? second)
    .filter((name) => !STATEMENT.test(name));
}

/** Returns how many more brackets the lines open than they close. */
export function depthOf(lines: readonly Line[]): number {
  const code = lines
    .map(codeOf)
    .join("")
    .replace(/"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'/g, "");
  return code.replace(/[^([{]/g, "").length - code.replace(/[^)\]}]/g, "").length;
}

/** Returns the lines' code without its layout and the style of its quotes and commas. */
export function essenceOf(lines: readonly Line[]): string {
  return lines
    .map(codeOf)
    .join("")
    .replace(/[\s,;'"]/g, "");
}
