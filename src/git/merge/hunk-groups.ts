import type { Hunk } from "../diff/hunks.ts";

/** Lines `a0` to `a1` of ours and `b0` to `b1` of theirs, with the hunks by which each side came to them. */
export interface HunkGroup extends Hunk {
  readonly mine: readonly Hunk[];
  readonly other: readonly Hunk[];
}

/** Groups the two sides' hunks against their base. Those that overlap or merely touch there make one group. */
export function groupHunks(ours: readonly Hunk[], theirs: readonly Hunk[]): HunkGroup[] {
  const groups: HunkGroup[] = [];
  for (let mine = 0, other = 0; mine < ours.length || other < theirs.length; ) {
    const [firstMine, firstOther] = [mine, other];
    const start = Math.min(startAt(ours, mine), startAt(theirs, other));
    let end = start;
    for (;;) {
      if (startAt(ours, mine) <= end) end = Math.max(end, ours[mine++].a1);
      else if (startAt(theirs, other) <= end) end = Math.max(end, theirs[other++].a1);
      else break;
    }
    groups.push({
      a0: start + shiftBefore(ours, firstMine),
      a1: end + shiftBefore(ours, mine),
      b0: start + shiftBefore(theirs, firstOther),
      b1: end + shiftBefore(theirs, other),
      mine: ours.slice(firstMine, mine),
      other: theirs.slice(firstOther, other),
    });
  }
  return groups;
}

function startAt(hunks: readonly Hunk[], index: number): number {
  return index < hunks.length ? hunks[index].a0 : Infinity;
}

/** Returns by how many lines the hunks before `index` have moved the text. */
function shiftBefore(hunks: readonly Hunk[], index: number): number {
  return index > 0 ? hunks[index - 1].b1 - hunks[index - 1].a1 : 0;
}
