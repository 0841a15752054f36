/** Finds the ends of white space, comments, strings and characters, inside which brackets mean nothing. */
import { LineIndex } from "../../../extraction/line-index.ts";
import { DoesNotParse } from "../../../facts.ts";

/** A fault that no edition of Rust accepts. */
export class BrokenTokens extends DoesNotParse {
  constructor(
    text: string,
    offset: number,
    readonly what: string,
  ) {
    super(new LineIndex(text).lineAt(offset));
  }
}

export const QUOTE = 0x22;
export const HASH = 0x23;
export const APOSTROPHE = 0x27;
export const LAST_ASCII = 0x7f;
const TAB = 0x09;
const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
const STAR = 0x2a;
const SLASH = 0x2f;
const BACKSLASH = 0x5c;

/** The first lines of a script: a shebang, and a manifest between rows of dashes. */
const PREAMBLE = /\uFEFF?(?:#!(?!\s*\[).*)?(?:\s*^(-{3,})(?!-)[\s\S]*?^\1(?!-))?/my;
const WIDE_SPACE = /[\s\u0085\u200e\u200f]/y;
const COMMENT_EDGE = /\/\*|\*\//g;
const CHARACTER = /b?'(?:\\(?:u\{[^}]*\}|x..|.)|[^\\'\n])'/suy;

/** Returns where a match of the sticky `pattern` at `at` ends, or 0. */
export function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

export function endOfPreamble(text: string): number {
  return endOf(PREAMBLE, text, 0);
}

/** Returns 0 when the apostrophe starts a lifetime or a label. */
export function endOfCharacter(text: string, at: number): number {
  return endOf(CHARACTER, text, at);
}

/** The string starts at `start`, and its opening quote is at `quote`. A raw one has `hashes`, which may be empty. */
export function endOfString(text: string, start: number, quote: number, hashes?: string): number {
  if (hashes === undefined) {
    for (let at = text.indexOf('"', quote + 1); at >= 0; at = text.indexOf('"', at + 1))
      if (!isEscaped(text, at)) return at + 1;
  } else {
    const close = text.indexOf(`"${hashes}`, quote + 1);
    if (close >= 0) return close + 1 + hashes.length;
  }
  throw new BrokenTokens(text, start, `${text.slice(start, quote + 1)} is never closed`);
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text.charCodeAt(start - 1) === BACKSLASH) start--;
  return (at - start) % 2 === 1;
}

/** Skips white space and comments. */
export function skipSpace(text: string, from: number): number {
  let at = from;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === SPACE || (code >= TAB && code <= CARRIAGE_RETURN)) at++;
    else if (code === SLASH) {
      const next = text.charCodeAt(at + 1);
      if (next === SLASH) at = text.indexOf("\n", at) + 1 || text.length;
      else if (next === STAR) at = endOfBlockComment(text, at);
      else break;
    } else if (code > LAST_ASCII && endOf(WIDE_SPACE, text, at)) at++;
    else break;
  }
  return at;
}

/** Block comments nest. */
function endOfBlockComment(text: string, at: number): number {
  COMMENT_EDGE.lastIndex = at + 2;
  for (let depth = 1; depth > 0; ) {
    if (!COMMENT_EDGE.test(text)) throw new BrokenTokens(text, at, "/* is never closed");
    depth += text.charCodeAt(COMMENT_EDGE.lastIndex - 1) === STAR ? 1 : -1;
  }
  return COMMENT_EDGE.lastIndex;
}
