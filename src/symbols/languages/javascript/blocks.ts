/**
 * A block is a call that is a statement of its own and spans lines, such as `it("…", () => { … })`. It declares nothing,
 * so one that cannot matter is blanked out before parsing. Blocks are found by indentation alone. Where that goes wrong
 * the text no longer parses, and the caller reads the file whole.
 */
import { groupBy } from "../../../util/collections.ts";
import { hashText } from "../../../util/hash.ts";
import { countLineEnds } from "../../extraction/line-index.ts";

const BLOCK_START = /^([ \t]*)([a-z][\w.]*)\(.*=> \{\r?$/gm;
const TEST_FUNCTION = /^(describe|it|test|suite)\b/;
const BLANK = /^(?:[\s;]|void 0)*$/;
const GAP = /^[\s;]*(?:\/\/.*\n\s*)*$/;
const BLOCK_END = /\);?\r?(?:\n|$)/y;

/** Blanks the blocks of a test runner. */
export function blankTests(text: string): string {
  // Inside a declaration, the placeholder holds a hash, so that the declaration's digest still changes with the block.
  return blankBlocks(text, (block, [, indent, callee]) =>
    TEST_FUNCTION.test(callee) ? (indent ? hashText(block) : 0) : undefined,
  );
}

/** Returns a function that blanks the blocks which `other` has too. */
export function blankingShared(other: string): (text: string) => string {
  if (!other) return (text) => text;
  let starts: Map<string, RegExpExecArray[]> | undefined;
  return (text) =>
    blankBlocks(text, (block, [head]) => {
      // `matchAll` would start at the `lastIndex` that `blankBlocks` has reached, so it needs a copy of the pattern.
      starts ??= groupBy([...other.matchAll(new RegExp(BLOCK_START.source, "gm"))], ([line]) => line);
      return starts.get(head)?.some(({ index }) => other.startsWith(block, index)) ? 0 : undefined;
    });
}

/** Whether nothing is left of a text but blanked blocks. */
export function isBlank(text: string): boolean {
  return BLANK.test(text);
}

/** Lines keep their numbers. `numberFor` gives the number for the placeholder of a block, or nothing to keep the block. */
function blankBlocks(
  text: string,
  numberFor: (block: string, start: RegExpExecArray) => number | undefined,
): string {
  let result = "";
  let copied = 0;
  BLOCK_START.lastIndex = 0;
  for (let match = BLOCK_START.exec(text); match; match = BLOCK_START.exec(text)) {
    const [, indent] = match;
    const close = text.indexOf(`\n${indent}}`, match.index);
    BLOCK_END.lastIndex = close + indent.length + "\n}".length;
    if (close < 0 || !BLOCK_END.test(text)) continue;
    const end = close + indent.length + "\n})".length;
    const block = text.slice(match.index, end);
    const number = numberFor(block, match);
    if (number === undefined) continue;
    const gap = text.slice(copied, match.index);
    // One placeholder stands for a whole run of blocks, so that the result is the same however many there are.
    const isInRun = copied > 0 && number === 0 && GAP.test(gap);
    result += isInRun ? "\n".repeat(countLineEnds(gap)) : `${gap}${indent}void ${number}`;
    result += "\n".repeat(countLineEnds(block));
    copied = end;
    BLOCK_START.lastIndex = end;
  }
  return copied === 0 ? text : result + text.slice(copied);
}
