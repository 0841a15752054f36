/**
 * A block is a call that is a statement of its own and spans lines, such as `it("…", () => { … })`. It declares nothing,
 * so one that cannot matter is blanked out before parsing. Blocks are found by indentation alone. Where that goes wrong
 * the text no longer parses, and the caller reads the file whole.
 */
import { hashText } from "../../../util/hash.ts";
import { countLineEnds } from "../../extraction/line-index.ts";

const BLOCK_START = /^([ \t]*)([a-z][\w.]*)\(.*=> \{\r?$/gm;
const TEST_FUNCTION = /^(describe|it|test|suite)\b/;
const BLOCK_END = /\);?\r?(?:\n|$)/y;

/** Blanks the blocks of a test runner. */
export function blankTests(text: string): string {
  return blankBlocks(text, (_, callee) => TEST_FUNCTION.test(callee));
}

/** Blanks the blocks that `other` has too. */
export function blankShared(text: string, other: string): string {
  return other ? blankBlocks(text, (block) => other.includes(block)) : text;
}

/** Lines keep their numbers, and the placeholder holds a hash, so that the digest of what encloses it still changes. */
function blankBlocks(text: string, isBlanked: (block: string, callee: string) => boolean): string {
  let result = "";
  let copied = 0;
  BLOCK_START.lastIndex = 0;
  for (let match = BLOCK_START.exec(text); match; match = BLOCK_START.exec(text)) {
    const [, indent, callee] = match;
    const close = text.indexOf(`\n${indent}}`, match.index);
    BLOCK_END.lastIndex = close + indent.length + "\n}".length;
    if (close < 0 || !BLOCK_END.test(text)) continue;
    const end = close + indent.length + "\n})".length;
    const block = text.slice(match.index, end);
    if (!isBlanked(block, callee)) continue;
    result += `${text.slice(copied, match.index)}${indent}void ${hashText(block)}${"\n".repeat(countLineEnds(block))}`;
    copied = end;
    BLOCK_START.lastIndex = end;
  }
  return copied === 0 ? text : result + text.slice(copied);
}
