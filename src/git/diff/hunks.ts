import { markByHistogram } from "./histogram.ts";
import { bestLookingEnd } from "./indent.ts";
import type { Lines } from "./lines.ts";
import { markByMyers } from "./myers.ts";
import { type DiffSide, sideOf } from "./side.ts";
import { slideBlocks } from "./slide.ts";

/** Lines `a0` to `a1` of the old file became lines `b0` to `b1` of the new. From 0, ends excluded. */
export interface Hunk {
  readonly a0: number;
  readonly a1: number;
  readonly b0: number;
  readonly b1: number;
}

/** The changes as `git diff` shows them. */
export function patchHunks(before: Lines, after: Lines): Hunk[] {
  const a = sideOf(before.ids);
  const b = sideOf(after.ids);
  markByMyers(a, b);
  slideBlocks(a, b, { chooseEnd: (...room) => bestLookingEnd(before, ...room) });
  slideBlocks(b, a, { chooseEnd: (...room) => bestLookingEnd(after, ...room) });
  return collect(a, b);
}

/** The changes as git's merge sees them. */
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
