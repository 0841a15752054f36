/** Finds the edits between two versions of a file, each cut down to the code that its uses depend on. */
import { groupBy } from "../../../util/collections.ts";
import { countLineEnds } from "../../extraction/line-index.ts";
import { type Edit, findShared } from "../pieces.ts";
import { blankShared } from "./blocks.ts";
import { cutJavaScript, firstLineOf, type ScriptPiece } from "./cut.ts";
import { withoutSharedMembers } from "./unneeded-members.ts";

/** Shorter statements are read together, since starting the parser costs about as much as reading this many characters. */
const OWN_EDIT_CHARACTERS_MIN = 400;

interface PlacedPiece extends ScriptPiece {
  /** The number of lines above it. */
  readonly above: number;
}

/** Two versions of one long statement, known by its first line, are an edit. All the other changes together are one more. */
export function findEdits(texts: readonly string[]): Edit[] {
  const versions = texts.map((text) => cutJavaScript(text));
  const shared = findShared(versions, ({ text }) => text);
  const [before, after] = versions.map((pieces, side) => {
    let lines = 0;
    return pieces.flatMap((piece, index): PlacedPiece | [] => {
      const above = lines;
      lines += countLineEnds(piece.text);
      return shared[side][index] ? [] : { ...piece, above };
    });
  });
  const edits: Edit[] = [];
  const byFirstLine = groupBy(before, firstLineOf);
  const unpaired = new Set(before);
  const others = after.filter((piece) => {
    const old = piece.text.length >= OWN_EDIT_CHARACTERS_MIN && byFirstLine.get(firstLineOf(piece))?.shift();
    if (!old) return true;
    unpaired.delete(old);
    edits.push(editOf(withoutSharedMembers([old, piece]), piece.above));
    return false;
  });
  return [...edits, editOf([[...unpaired], others].map(inPlace), 0)];
}

/** Leaves out the blocks that both texts have. */
export function editOf(texts: readonly string[], above: number): Edit {
  return { before: blankShared(texts[0], texts[1]), after: blankShared(texts[1], texts[0]), above };
}

/** Joins pieces with empty lines between them, so that each keeps its line numbers. */
function inPlace(pieces: readonly PlacedPiece[]): string {
  let lines = 0;
  return pieces
    .map(({ text, above }) => {
      const gap = "\n".repeat(above - lines);
      lines = above + countLineEnds(text);
      return gap + text;
    })
    .join("");
}
