/**
 * Cuts a file into its top-level statements, or a type's body into its members, by indentation. Where that goes wrong, as
 * in a function whose body is not indented, some piece does not parse and the file is read whole.
 */
import { getOrInsert } from "../../../util/collections.ts";

const COMMENTS = String.raw`(?:(?:\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*)\s*)+`;
const CONTINUATION = String.raw`(?:else|catch|finally|while|extends|implements|as|satisfies|in|instanceof|from)\s`;
/** Matches where the code before is not a whole statement. */
const UNFINISHED = /(?<=(?:[=,([{|&?:]|=>)\s{1,4})/y;
/** Matches the start of a line that leaves no string or comment open. */
const ENDS_IN_CODE = /^(?!\s*\*\s)(?:[^'"/]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\/\*[^*]*\*+\/|\/(?![/*]))*$/;
const TEMPLATE_MARK = /\\.|\$\{|[`{}]/g;
const FUNCTION_NAME = /(?:(?:export|default|declare|async) )*function\b\W*([\w$]*)/y;

export interface ScriptPiece {
  readonly text: string;
  /** Where the code starts in the text, after the comments above it. */
  readonly codeStart: number;
}

const patterns = new Map<string, { readonly line: RegExp; readonly start: RegExp }>();

/** A function's overloads are one piece, and so is a decorator with what it decorates. */
export function cutJavaScript(text: string, indent = ""): ScriptPiece[] {
  const { line, start } = getOrInsert(patterns, indent, () => patternsFor(indent));
  const pieces: ScriptPiece[] = [];
  let [from, firstCode, lastCode] = [0, 0, 0];
  let backtick = nextBacktick(text, 0);
  let passed = 0;
  line.lastIndex = 0;
  for (let match = line.exec(text); match; match = line.exec(text)) {
    const code = match[1] ? line.lastIndex : match.index + indent.length;
    while (backtick < match.index) {
      passed = endOfTemplate(text, backtick, passed);
      backtick = nextBacktick(text, passed);
    }
    if (passed > match.index) {
      line.lastIndex = passed;
      continue;
    }
    if (backtick < code) backtick = nextBacktick(text, code);
    if (match.index === 0) firstCode = code;
    else if (!matchAt(start, text, code)) continue;
    else if (!matchAt(UNFINISHED, text, match.index) && !belongTogether(text, lastCode, code)) {
      pieces.push({ text: text.slice(from, match.index), codeStart: firstCode - from });
      [from, firstCode] = [match.index, code];
    }
    lastCode = code;
    line.lastIndex = code + 1;
  }
  return [...pieces, { text: text.slice(from), codeStart: firstCode - from }];
}

export function firstLineOf({ text, codeStart }: ScriptPiece): string {
  return text.slice(codeStart, text.indexOf("\n", codeStart) + 1 || undefined);
}

function patternsFor(indent: string): { line: RegExp; start: RegExp } {
  const first = indent ? `[A-Za-z_$@#<(["']` : "[A-Za-z_$@]";
  return {
    line: new RegExp(`^${indent}(?:${first}|(${COMMENTS}))`, "gm"),
    start: new RegExp(String.raw`(?<=\n${indent})(?!${CONTINUATION})${first}`, "y"),
  };
}

function belongTogether(text: string, first: number, second: number): boolean {
  const name = matchAt(FUNCTION_NAME, text, first)?.[1];
  return text[first] === "@" || (name !== undefined && name === matchAt(FUNCTION_NAME, text, second)?.[1]);
}

/** Passes over the template that a backtick opens, or else the rest of its line. The text at `from` is known to be code. */
function endOfTemplate(text: string, backtick: number, from: number): number {
  const before = text.slice(Math.max(from, text.lastIndexOf("\n", backtick) + 1), backtick);
  if (before.endsWith("\\") || !ENDS_IN_CODE.test(before))
    return text.indexOf("\n", backtick) + 1 || text.length;
  const open = ["`"];
  TEMPLATE_MARK.lastIndex = backtick + 1;
  for (let match = TEMPLATE_MARK.exec(text); match; match = TEMPLATE_MARK.exec(text)) {
    const [mark] = match;
    const [closer, openers] = open.at(-1) === "`" ? ["`", ["${"]] : ["}", ["`", "{"]];
    if (mark === closer) open.pop();
    else if (openers.includes(mark)) open.push(mark);
    if (open.length === 0) return TEMPLATE_MARK.lastIndex;
  }
  return text.length;
}

function nextBacktick(text: string, from: number): number {
  const at = text.indexOf("`", from);
  return at < 0 ? text.length : at;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
