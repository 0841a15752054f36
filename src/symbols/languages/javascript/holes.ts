/**
 * A test file is often one call that holds hundreds of others. Each inner call is extracted on its own and
 * replaced by a placeholder, a hole, so that the syntax trees of all are never in memory at once.
 */
import type { Fragment } from "../../extraction/fragment.ts";

/** Below these lengths, a statement is not worth a start of the parser of its own. */
const CHARACTERS_MIN = { outer: 12_000, inner: 600 };
const CALL_START = /^([ \t]*)[a-z][\w.]*\(.*\{\r?\n(?:\r?\n)*([ \t]+)/gm;
const HOLE = "hole";

export interface TextWithHoles {
  /** The text with the placeholders. It has as many lines as the original. */
  readonly text: string;
  /** The fragments that were cut out, by the offset of their placeholder. */
  readonly holes: ReadonlyMap<number, Fragment>;
}

/**
 * Cuts the inner calls out. It goes by indentation alone, so the caller must check, when it parses the
 * result, that each placeholder is a whole statement.
 */
export function punchHoles(text: string, read: (statement: string) => Fragment): TextWithHoles {
  const holes = new Map<number, Fragment>();
  let remainder = "";
  let copied = 0;
  const indent = /^[ \t]*/.exec(text)?.[0] ?? "";
  for (const outer of text.length < CHARACTERS_MIN.outer ? [] : callsIn(text, 0, text.length, indent)) {
    if (outer.end - outer.start < CHARACTERS_MIN.outer) continue;
    for (const { start, end } of callsIn(text, outer.start + 1, outer.end, outer.innerIndent)) {
      const fragment = end - start < CHARACTERS_MIN.inner ? undefined : read(text.slice(start, end));
      if (!fragment || !standsAlone(fragment)) continue;
      remainder += text.slice(copied, start) + outer.innerIndent;
      holes.set(remainder.length, fragment);
      remainder += HOLE + "\n".repeat(fragment.length);
      copied = end;
    }
  }
  return { text: remainder + text.slice(copied), holes };
}

/**
 * Finds the calls that run from a line such as `it("…", () => {` to the next `})` at the same indentation.
 */
function callsIn(
  text: string,
  from: number,
  to: number,
  indent: string,
): { start: number; end: number; innerIndent: string }[] {
  const calls = [];
  CALL_START.lastIndex = from;
  for (let match = CALL_START.exec(text); match && match.index < to; match = CALL_START.exec(text)) {
    CALL_START.lastIndex = match.index + 1;
    if (match[1] !== indent) continue;
    const close = text.indexOf(`\n${indent}}`, match.index);
    if (close < 0 || close >= to) break;
    const end = close + indent.length + "\n})".length;
    if (text[end - 1] === ")" && match[2].length > indent.length)
      calls.push({ start: match.index, end, innerIndent: match[2] });
    CALL_START.lastIndex = end;
  }
  return calls;
}

/** Whether a fragment declares nothing in the scope around it, and its uses can be resolved afterwards. */
function standsAlone({ definitions, declarations, stars, uses }: Fragment): boolean {
  return (
    definitions.length + declarations.length + stars.length === 0 &&
    !uses.some(({ implementer }) => implementer?.bases.length)
  );
}
