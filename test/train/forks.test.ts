import { expect, test } from "vitest";
import { ridersOf } from "../../src/features/train/entries.ts";

test.each([
  [true, 1],
  [false, 0],
])(
  "where it is %s that an approval names its commit, %i labelled forks ride",
  (hasExactApprovals, riders) => {
    const pulls = [{ review: "approved", reviewers: ["writer"] }];
    const snapshot = {
      entries: [{ id: 1, name: "pull/1", headSha: "a".repeat(40), label: { name: "land" } }],
      branches: { 1: { next: { step: "land" }, pulls, needs: [], isFork: true, hasExactApprovals } },
      order: ["pull/1"],
    };
    expect(ridersOf(snapshot)).toHaveLength(riders);
  },
);
