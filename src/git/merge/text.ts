/** The three-way merge of one text file. */

import { type Hunk, mergeHunks } from "../diff/hunks.ts";
import { CR, type DiffLines, LF } from "../diff/lines.ts";
import { splitLines } from "../diff/split-lines.ts";
import type { Piece } from "../splice.ts";
import { groupHunks, type HunkGroup } from "./hunk-groups.ts";

/** Conflicts with at most this many lines between them are shown as one. */
const CONFLICT_GAP_MAX = 3;

export interface Markers {
  readonly size: number;
  readonly ours: string;
  readonly theirs: string;
}

/** Lines `a0` to `a1` of ours and `b0` to `b1` of theirs, and which of the two the result takes. */
interface Region extends Hunk {
  readonly take: "ours" | "theirs" | "conflict";
}

/**
 * Returns the merged file as pieces of ours (source 0) and theirs (source 1). A conflict is written with git's
 * markers, because a merge of two merge bases keeps that text. A `union` keeps the lines of both sides with no
 * markers, and so is always clean. `remember` may supply a side's hunks from an earlier merge.
 */
export function mergeText(
  baseBytes: Uint8Array,
  ourBytes: Uint8Array,
  theirBytes: Uint8Array,
  markers: Markers | "union",
  remember: (side: 0 | 1, diff: () => readonly Hunk[]) => readonly Hunk[] = (_, diff) => diff(),
): { pieces: Piece[]; clean: boolean } {
  const [base, ours, theirs] = splitLines(baseBytes, ourBytes, theirBytes);
  const groups = groupHunks(
    remember(0, () => mergeHunks(base.ids, ours.ids)),
    remember(1, () => mergeHunks(base.ids, theirs.ids)),
  );
  const regions = joinNearConflicts(
    findRegions(groups, ours, theirs).flatMap((region) => narrow(region, ours, theirs)),
  );
  const pieces: Piece[] = [];
  let copied = 0;
  for (const region of regions) {
    if (region.take === "ours") continue;
    pieces.push(pieceOf(0, ours, copied, region.a0));
    if (region.take === "theirs") pieces.push(pieceOf(1, theirs, region.b0, region.b1));
    else pieces.push(...bothSides(region, base, ours, theirs, markers));
    copied = region.a1;
  }
  pieces.push(pieceOf(0, ours, copied, ours.count));
  return { pieces, clean: markers === "union" || regions.every(({ take }) => take !== "conflict") };
}

function pieceOf(source: number, { starts }: DiffLines, first: number, end: number): Piece {
  return [source, starts[first], starts[end]];
}

/** Says for each group of hunks which side the result takes. Two that make one and the same edit need no region. */
function findRegions(groups: readonly HunkGroup[], ours: DiffLines, theirs: DiffLines): Region[] {
  return groups.flatMap(({ mine, other, ...region }): Region[] => {
    const oneEdit =
      mine.length === 1 && other.length === 1 && mine[0].a0 === other[0].a0 && mine[0].a1 === other[0].a1;
    if (oneEdit && sameLines(region, ours, theirs)) return [];
    return [{ ...region, take: other.length === 0 ? "ours" : mine.length === 0 ? "theirs" : "conflict" }];
  });
}

function sameLines({ a0, a1, b0, b1 }: Hunk, ours: DiffLines, theirs: DiffLines): boolean {
  return a1 - a0 === b1 - b0 && ours.ids.subarray(a0, a1).every((id, index) => id === theirs.ids[b0 + index]);
}

/** Cuts a conflict down to the lines in which the two sides differ from each other. */
function narrow(region: Region, ours: DiffLines, theirs: DiffLines): Region[] {
  const { a0, a1, b0, b1, take } = region;
  if (take !== "conflict" || a0 === a1 || b0 === b1) return [region];
  if (sameLines(region, ours, theirs)) return [{ ...region, take: "ours" }];
  return mergeHunks(ours.ids.subarray(a0, a1), theirs.ids.subarray(b0, b1)).map((hunk) => ({
    a0: a0 + hunk.a0,
    a1: a0 + hunk.a1,
    b0: b0 + hunk.b0,
    b1: b0 + hunk.b1,
    take,
  }));
}

function joinNearConflicts(regions: readonly Region[]): Region[] {
  const joined: Region[] = [];
  for (const region of regions) {
    const last = joined.at(-1);
    if (last?.take === "conflict" && region.take === "conflict" && region.a0 - last.a1 <= CONFLICT_GAP_MAX) {
      joined[joined.length - 1] = { ...last, a1: region.a1, b1: region.b1 };
    } else joined.push(region);
  }
  return joined;
}

function bothSides(
  region: Region,
  base: DiffLines,
  ours: DiffLines,
  theirs: DiffLines,
  markers: Markers | "union",
): Piece[] {
  const crlf =
    endsInCrlf(ours, Math.max(0, region.a0 - 1)) !== false &&
    endsInCrlf(theirs, Math.max(0, region.b0 - 1)) !== false &&
    endsInCrlf(base, 0) === true;
  const lineEnd = crlf ? "\r\n" : "\n";
  const ended = (source: number, lines: DiffLines, first: number, end: number): Piece[] => [
    pieceOf(source, lines, first, end),
    first === end || lines.slice(first, end).at(-1) === LF ? "" : lineEnd,
  ];
  if (markers === "union")
    return [...ended(0, ours, region.a0, region.a1), pieceOf(1, theirs, region.b0, region.b1)];
  const marker = (sign: string, label: string): string => sign.repeat(markers.size) + label + lineEnd;
  return [
    marker("<", ` ${markers.ours}`),
    ...ended(0, ours, region.a0, region.a1),
    marker("=", ""),
    ...ended(1, theirs, region.b0, region.b1),
    marker(">", ` ${markers.theirs}`),
  ];
}

/**
 * Whether a line ends in CRLF. A last line with no line end takes the answer of the line before it. If there is
 * none, the answer is `undefined`.
 */
function endsInCrlf(lines: DiffLines, line: number): boolean | undefined {
  if (line < 0 || line >= lines.count) return undefined;
  const text = lines.slice(line, line + 1);
  return text.at(-1) === LF ? text.at(-2) === CR : endsInCrlf(lines, line - 1);
}
