/** The nesting of a file's lines, as their indents show it. */
import type { Hunk, Line } from "./timeline.ts";

const DECORATION = /^\s*(?:@|#\[|\/\/)/;
const CLOSING = /^\s*(?:[)\]}{>]|where\b)/;

export interface Span {
  readonly at: number;
  readonly count: number;
}

function indentOf(line: Line | undefined): number {
  return line ? line.text.search(/\S/) : -1;
}

/** Returns the rows of the lines that open what the hunk stands in, innermost first. */
export function openersOf(lines: readonly Line[], { at, removed, added }: Hunk): number[] {
  const rows: number[] = [];
  let depth = [...removed, ...added].map(indentOf).find((indent) => indent >= 0) ?? 0;
  for (let row = at - 1; depth > 0 && row >= 0; row--) {
    const indent = indentOf(lines[row]);
    if (indent < 0 || indent >= depth || CLOSING.test(lines[row].text)) continue;
    rows.push(row);
    depth = indent;
  }
  return rows;
}

/** Returns the innermost of those lines, if there is one. */
export function enclosing(lines: readonly Line[], hunk: Hunk): Line[] {
  return openersOf(lines, hunk)
    .slice(0, 1)
    .map((row) => lines[row]);
}

/** Returns the block that opens at `row`, with the comments and decorators above it and the blank lines below. */
export function blockAt(lines: readonly Line[], row: number): Span {
  const depth = indentOf(lines[row]);
  let [at, end] = [row, row + 1];
  for (let inComment = false; at > 0; at--) {
    const { text } = lines[at - 1];
    inComment ||= text.trimEnd().endsWith("*/");
    if (!inComment && !DECORATION.test(text)) break;
    inComment &&= !text.includes("/*");
  }
  for (; end < lines.length; end++) {
    const indent = indentOf(lines[end]);
    if (indent >= 0 && indent <= depth && !(indent === depth && CLOSING.test(lines[end].text))) break;
  }
  return { at, count: end - at };
}
