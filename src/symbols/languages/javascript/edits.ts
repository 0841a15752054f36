/** Finds the edits between two versions of a file, each cut down to the code that its uses depend on. */
import { groupBy } from "../../../util/collections.ts";
import { countLineEnds } from "../../extraction/line-index.ts";
import { type Edit, findShared } from "../pieces.ts";
import { blankingShared } from "./blocks.ts";
import { cutJavaScript, firstLineOf, type ScriptPiece } from "./cut.ts";
import { withoutSharedMembers } from "./unneeded-members.ts";

/** Shorter statements are read together, since starting the parser costs about as much as reading this many characters. */
const OWN_EDIT_CHARACTERS_MIN = 400;

interface PlacedPiece extends ScriptPiece {
  /** The number of lines above it. */
  readonly above: number;
}

/**
 * Two versions of one long statement, known by its first line, are an edit. So is each other long statement, which may then be
 * known from another comparison. All the short ones together are one more.
 */
export function findEdits(texts: readonly string[]): Edit[] {
  const { versions, head } = cutDifferingPart(texts);
  const shared = findShared(versions, ({ text }) => text);
  const [before, after] = versions.map((pieces, side) => {
    // The lines of the older version are never cited.
    let lines = side === 0 ? 0 : countLineEnds(head);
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
    const old = isLong(piece) && byFirstLine.get(firstLineOf(piece))?.shift();
    if (!old) return true;
    unpaired.delete(old);
    edits.push(editOf(withoutSharedMembers([old, piece]), piece.above));
    return false;
  });
  const rest = [[...unpaired], others];
  const [withoutOld, withoutNew] = rest.map((pieces) =>
    blankingShared(pieces.map(({ text }) => text).join("")),
  );
  for (const { text } of rest[0].filter(isLong))
    edits.push({ before: withoutNew(text), after: "", above: 0 });
  for (const { text, above } of others.filter(isLong))
    edits.push({ before: "", after: withoutOld(text), above });
  const [old, now] = rest.map((pieces) => inPlace(pieces.filter((piece) => !isLong(piece))));
  return [...edits, { before: withoutNew(old), after: withoutOld(now), above: 0 }];
}

function isLong({ text }: ScriptPiece): boolean {
  return text.length >= OWN_EDIT_CHARACTERS_MIN;
}

/** Cuts two versions, and leaves out the pieces with which both start and end. `head` is the text of those at the start. */
function cutDifferingPart([before, after]: readonly string[]): { versions: ScriptPiece[][]; head: string } {
  const pieces = cutJavaScript(after);
  // What is left lies between the pieces `first` and `last`, and between the offsets `start` and `end` of `before`.
  let [first, last, start, end] = [0, pieces.length - 1, 0, before.length];
  const lengthAt = (index: number): number => pieces[index].text.length;
  const standsAt = (index: number, at: number): boolean =>
    at >= start && before.slice(at, at + lengthAt(index)) === pieces[index].text;
  // A piece is left out only if its neighbour is the same too, since the older version may go on where the newer is cut.
  while (first < last && standsAt(first, start) && standsAt(first + 1, start + lengthAt(first)))
    start += lengthAt(first++);
  while (
    first < last &&
    standsAt(last, end - lengthAt(last)) &&
    standsAt(last - 1, end - lengthAt(last) - lengthAt(last - 1))
  )
    end -= lengthAt(last--);
  return {
    versions: [cutJavaScript(before.slice(start, end)), pieces.slice(first, last + 1)],
    head: after.slice(0, start),
  };
}

/** Leaves out the blocks that both texts have. */
export function editOf([before, after]: readonly string[], above: number): Edit {
  return { before: blankingShared(after)(before), after: blankingShared(before)(after), above };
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
