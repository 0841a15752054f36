/** Finds where items start and end by their brackets alone, which is far cheaper than cutting them into tokens. */
import { endOf, endOfCharacter, endOfString, HASH, skipSpace } from "./scanning.ts";

/** An item with its attributes. Items that share a line share a span. */
export interface ItemSpan {
  /** The offset of its first token. */
  readonly start: number;
  /** The offset of the first brace that no other bracket holds, and of the one that closes it. They are -1 without one. */
  readonly open: number;
  readonly close: number;
  /** The offset after its last line. */
  readonly end: number;
}

/** These skip all that cannot open or close anything, with the usual comments and strings. Inside braces, only braces count. */
const PLAIN_OUTSIDE = /(?:[^(){}[\];"'/]+|\/\/[^\n]*|(?<![r#])"[^"\\]*"){0,999}/y;
const PLAIN_INSIDE = /(?:[^{}"'/]+|\/\/[^\n]*|(?<![r#])"[^"\\]*"){0,999}/y;
const REST_OF_LINE = /[ \t\r]*(?:\/\/[^\n]*)?\n/y;

/** Returns the items between two offsets. If the brackets do not pair, the last span takes all that is left. */
export function itemSpans(text: string, from: number, to: number): ItemSpan[] {
  const spans: ItemSpan[] = [];
  for (let start = skipSpace(text, from); start < to; ) {
    const span = spanAt(text, start, to);
    spans.push(span);
    start = skipSpace(text, span.end);
  }
  return spans;
}

/** Returns the offset of the next line, or 0 when more than a comment follows `at` on its own. */
export function endOfLine(text: string, at: number): number {
  return endOf(REST_OF_LINE, text, at);
}

function spanAt(text: string, start: number, to: number): ItemSpan {
  let depth = 0;
  let open = -1;
  let close = -1;
  for (let at = start; depth >= 0; ) {
    at = endOf(PLAIN_OUTSIDE, text, at);
    if (at >= to) break;
    const mark = text[at];
    const next = mark === "{" ? endOfBraces(text, at) : endOfPiece(text, at);
    if (mark === "(" || mark === "[") depth++;
    else if (mark === ")" || mark === "]" || mark === "}") depth--;
    else if (depth === 0 && (mark === "{" || mark === ";")) {
      if (mark === "{" && open < 0) [open, close] = [at, next - 1];
      const end = endOfLine(text, next);
      if (end) return { start, open, close, end };
    }
    at = next;
  }
  return { start, open: -1, close: -1, end: to };
}

/** Braces that are never closed end with the text. */
function endOfBraces(text: string, open: number): number {
  let at = open + 1;
  for (let depth = 1; depth > 0 && at < text.length; at = endOfPiece(text, at)) {
    at = endOf(PLAIN_INSIDE, text, at);
    if (text[at] === "{") depth++;
    else if (text[at] === "}") depth--;
  }
  return Math.min(at, text.length);
}

/** Returns the end of the comment or the literal that starts at `at`, or else of that one character. */
function endOfPiece(text: string, at: number): number {
  const mark = text[at];
  if (mark === '"') return endOfString(text, at, at, hashesBefore(text, at));
  return Math.max(at + 1, mark === "/" ? skipSpace(text, at) : mark === "'" ? endOfCharacter(text, at) : 0);
}

/** Returns the hashes of the raw string whose opening quote is at `quote`, or `undefined` if it is not raw. */
function hashesBefore(text: string, quote: number): string | undefined {
  let first = quote;
  while (first > 0 && text.charCodeAt(first - 1) === HASH) first--;
  const isRaw =
    text[first - 1] === "r" && /(?:^|[^\w'])[bc]?r$/.test(text.slice(Math.max(0, first - 3), first));
  return isRaw ? text.slice(first, quote) : undefined;
}
