import { describe, expect, test } from "vitest";
import { compareMerges } from "../../bench/oracle/compare-merges.ts";
import { isCurrentGit } from "../../bench/oracle/git.ts";
import { judgeRandomMerges } from "../../bench/oracle/random-merges.ts";

describe.skipIf(!isCurrentGit())("on seeded random histories, the engine equals git", () => {
  test("in verdict, conflicted paths and tree", () => {
    const { clean, conflict, unknown, disagreements } = compareMerges(judgeRandomMerges(0, 600));
    expect(disagreements).toEqual([]);
    expect(Math.min(clean, conflict)).toBeGreaterThan(100);
    expect(unknown).toEqual([]);
  });

  test("with merge attributes, which the two sides may also change", () => {
    const { unknown, disagreements } = compareMerges(judgeRandomMerges(30_000, 150, true));
    expect([...unknown, ...disagreements]).toEqual([]);
  });

  test("in merge bases, counts and patch ids", () => {
    expect(compareMerges(judgeRandomMerges(20_000, 150), true).disagreements).toEqual([]);
  });

  test("and the comparison notices a wrong answer", () => {
    const { git, merges } = judgeRandomMerges(0, 10);
    const turned = merges.map((merge) => ({
      ...merge,
      expected: { ...merge.expected, clean: !merge.expected.clean },
    }));
    // The merge and the quick verdict are each compared.
    expect(compareMerges({ git, merges: turned }).disagreements).toHaveLength(2 * 10);
  });
});
