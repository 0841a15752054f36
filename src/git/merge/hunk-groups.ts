import type { Hunk } from "../diff/hunks.ts";

/** Lines `a0` to `a1` of ours and `b0` to `b1` of theirs, with the hunks by which each side came to them. */
export interface HunkGroup extends Hunk {
  readonly mine: readonly Hunk[];
  readonly other: readonly Hunk[];
}

/** Groups the two sides' hunks against their base. Those that overlap or merely touch there make one group. */
export function groupHunks(ours: readonly Hunk[], theirs: readonly Hunk[]): HunkGroup[] {
  const sides = [ours, theirs].map((hunks) => ({ hunks, next: 0, shift: 0 }));
  const nextStart = ({ hunks, next }: (typeof sides)[number]): number => hunks[next]?.a0 ?? Infinity;
  const groups: HunkGroup[] = [];
  for (;;) {
    const start = Math.min(...sides.map(nextStart));
    if (start === Infinity) return groups;
    const [a0, b0] = sides.map(({ shift }) => start + shift);
    const firsts = sides.map(({ next }) => next);
    let end = start;
    for (;;) {
      const side = sides.find((each) => nextStart(each) <= end);
      if (!side) break;
      const hunk = side.hunks[side.next++];
      side.shift = hunk.b1 - hunk.a1;
      end = Math.max(end, hunk.a1);
    }
    const [a1, b1] = sides.map(({ shift }) => end + shift);
    const [mine, other] = sides.map(({ hunks, next }, index) => hunks.slice(firsts[index], next));
    groups.push({ a0, a1, b0, b1, mine, other });
  }
}
