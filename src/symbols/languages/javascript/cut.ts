/**
 * Cuts a file into its top-level statements, or a type's body into its members, by indentation. Where that goes wrong, as
 * in a call whose arguments are not indented, some piece does not parse and the file is read whole.
 */
import { getOrInsert } from "../../../util/collections.ts";

const COMMENTS = String.raw`(?:(?:\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*)\s*)+`;
const CONTINUATION = String.raw`(?:else|catch|finally|while|extends|implements|as|satisfies|in|instanceof|from)\s`;
/** Matches where the code before is not a whole statement. */
const UNFINISHED = /(?<=(?:[=,([{|&?:]|=>)\s{1,4})/y;
/** Matches the start of a line that leaves no string or comment open. */
const ENDS_IN_CODE = /^(?!\s*\*\s)(?:[^'"/]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\/\*[^*]*\*+\/|\/(?![/*]))*$/;
/** Matches what opens a template or a block comment. A pattern of files, such as `src/*.ts`, opens none. */
const OPENER = /`|(?<!\S)\/\*/g;
const TEMPLATE_MARK = /\\.|\$\{|[`{}]/g;
const OPENS_BLOCK = /.*\{\r?\n/y;
const FUNCTION_NAME = /(?:(?:export|default|declare|async) )*function\b\W*([\w$]*)/y;

export interface ScriptPiece {
  readonly text: string;
  /** Where the code starts in the text, after the comments above it. */
  readonly codeStart: number;
}

interface LinePatterns {
  readonly indent: string;
  /** Matches the text's first line, if that may begin a piece. */
  readonly firstLine: RegExp;
  /** Finds a later such line by the line end before it, which is much quicker than a search for `^`. */
  readonly laterLine: RegExp;
  /** Matches code that starts a new statement or member, and does not continue the one above. */
  readonly statement: RegExp;
}

const patternsByIndent = new Map<string, LinePatterns>();

/** A function's overloads are one piece, and so is a decorator with what it decorates. */
export function cutJavaScript(text: string, indent = ""): ScriptPiece[] {
  const patterns = getOrInsert(patternsByIndent, indent, () => patternsFor(indent));
  const pieces: ScriptPiece[] = [];
  let [from, firstCode, lastCode] = [0, 0, 0];
  let opener = nextOpener(text, 0);
  let [passed, next, blockEnd] = [0, 0, 0];
  for (let match = nextLine(patterns, text, 0); match; match = nextLine(patterns, text, next)) {
    const { start, code } = match;
    next = Math.max(code, start + 1);
    while (opener < start) {
      passed = endOfOpened(text, opener, passed);
      opener = nextOpener(text, passed);
    }
    if (passed > start) {
      next = passed;
      continue;
    }
    if (opener < code) opener = nextOpener(text, code);
    if (start === 0) firstCode = code;
    else if (start < blockEnd || !matchAt(patterns.statement, text, code)) continue;
    else if (!matchAt(UNFINISHED, text, start) && !belongTogether(text, lastCode, code)) {
      pieces.push({ text: text.slice(from, start), codeStart: firstCode - from });
      [from, firstCode] = [start, code];
    }
    lastCode = code;
    blockEnd = endOfBlock(text, code, indent);
    next = code + 1;
  }
  return [...pieces, { text: text.slice(from), codeStart: firstCode - from }];
}

export function firstLineOf({ text, codeStart }: ScriptPiece): string {
  return text.slice(codeStart, text.indexOf("\n", codeStart) + 1 || undefined);
}

function patternsFor(indent: string): LinePatterns {
  const first = indent ? `[A-Za-z_$@#<(["']` : "[A-Za-z_$@]";
  const line = `${indent}(?:${first}|(${COMMENTS}))`;
  return {
    indent,
    firstLine: new RegExp(line, "y"),
    laterLine: new RegExp(`\n${line}`, "g"),
    statement: new RegExp(String.raw`(?<=\n${indent})(?!${CONTINUATION})${first}`, "y"),
  };
}

/** Finds the next line that may begin a piece, and the code after any comments with which it starts. */
function nextLine(
  { indent, firstLine, laterLine }: LinePatterns,
  text: string,
  from: number,
): { start: number; code: number } | undefined {
  const first = from === 0 ? matchAt(firstLine, text, 0) : null;
  const match = first ?? matchAt(laterLine, text, Math.max(0, from - 1));
  if (!match) return undefined;
  const start = first ? 0 : match.index + 1;
  return { start, code: match[1] ? match.index + match[0].length : start + indent.length };
}

/** Returns where the block that a line opens is closed, or 0 if it opens none. The lines up to there start no statement. */
function endOfBlock(text: string, line: number, indent: string): number {
  if (!matchAt(OPENS_BLOCK, text, line)) return 0;
  const close = text.indexOf(`\n${indent}}`, line);
  return close < 0 ? text.length : close;
}

function belongTogether(text: string, first: number, second: number): boolean {
  const name = matchAt(FUNCTION_NAME, text, first)?.[1];
  return text[first] === "@" || (name !== undefined && name === matchAt(FUNCTION_NAME, text, second)?.[1]);
}

/** Passes over a template or a comment, or else the rest of the opener's line. The text at `from` is known to be code. */
function endOfOpened(text: string, opener: number, from: number): number {
  const skipped = text.slice(from, opener);
  const before = skipped.slice(skipped.lastIndexOf("\n") + 1);
  if (before.endsWith("\\") || !ENDS_IN_CODE.test(before))
    return text.indexOf("\n", opener) + 1 || text.length;
  if (text[opener] === "/") {
    const close = text.indexOf("*/", opener + "/*".length);
    return close < 0 ? text.length : close + "*/".length;
  }
  const open = ["`"];
  TEMPLATE_MARK.lastIndex = opener + 1;
  for (let match = TEMPLATE_MARK.exec(text); match; match = TEMPLATE_MARK.exec(text)) {
    const [mark] = match;
    const [closer, openers] = open.at(-1) === "`" ? ["`", ["${"]] : ["}", ["`", "{"]];
    if (mark === closer) open.pop();
    else if (openers.includes(mark)) open.push(mark);
    if (open.length === 0) return TEMPLATE_MARK.lastIndex;
  }
  return text.length;
}

function nextOpener(text: string, from: number): number {
  return matchAt(OPENER, text, from)?.index ?? text.length;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
