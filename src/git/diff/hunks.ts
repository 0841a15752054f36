/** Diffs two files into hunks, in the two ways that git does: for a patch, and for a merge. */
import { markByHistogram } from "./histogram.ts";
import { bestLookingEnd } from "./indent.ts";
import type { DiffLines } from "./lines.ts";
import { markByMyers } from "./myers.ts";
import { type DiffSide, sideOf } from "./side.ts";
import { slideBlocks } from "./slide.ts";

/**
 * Lines `a0` to `a1` of the old file became lines `b0` to `b1` of the new. Lines count from 0, and ends are
 * excluded.
 */
export interface Hunk {
  readonly a0: number;
  readonly a1: number;
  readonly b0: number;
  readonly b1: number;
}

/** Returns the hunks that `git diff` shows. */
export function patchHunks(before: DiffLines, after: DiffLines): Hunk[] {
  const a = sideOf(before.ids);
  const b = sideOf(after.ids);
  markByMyers(a, b);
  slideBlocks(a, b, { chooseEnd: (...range) => bestLookingEnd(before, ...range) });
  slideBlocks(b, a, { chooseEnd: (...range) => bestLookingEnd(after, ...range) });
  return collect(a, b);
}

/** Returns the hunks that git's merge works with. */
export function mergeHunks(before: Int32Array, after: Int32Array): Hunk[] {
  const a = sideOf(before);
  const b = sideOf(after);
  markByHistogram(a, b);
  slideBlocks(a, b, { rematch: true });
  slideBlocks(b, a, { rematch: true });
  return collect(a, b);
}

function collect({ changed: a }: DiffSide, { changed: b }: DiffSide): Hunk[] {
  const hunks: Hunk[] = [];
  for (let x = 0, y = 0; x < a.length || y < b.length; x++, y++) {
    const a0 = x;
    const b0 = y;
    while (x < a.length && a[x]) x++;
    while (y < b.length && b[y]) y++;
    if (x > a0 || y > b0) hunks.push({ a0, a1: x, b0, b1: y });
  }
  return hunks;
}
