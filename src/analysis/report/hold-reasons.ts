/** Words the reasons why a branch is held out of the landing order. */

import { displayPath } from "../../git/path.ts";
import type { BranchHead } from "../../repo/reader.ts";
import { sortedSet } from "../../util/collections.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { type ClassifiedPair, otherOf } from "./classify-pairs.ts";
import type { HeldBranch } from "./schema.ts";
import { isConflict, listNames } from "./wording.ts";

export function hold(
  branch: BranchHead,
  why: HeldBranch["why"],
  detail: string,
  others: readonly BranchHead[],
): HeldBranch {
  return { name: branch.name, why, detail, with: sortedSet(others.map(({ name }) => name)) };
}

export function namesOf(branches: readonly BranchHead[]): string {
  return listNames(branches.map(({ name }) => name));
}

/** Returns the branches that conflict with `branch`, given its pairs. */
export function rivalsOf(branch: AnalyzedBranch, pairs: readonly ClassifiedPair[]): AnalyzedBranch[] {
  return pairs.filter(isConflict).map((pair) => otherOf(pair, branch));
}

/** Returns what keeps a branch from landing even alone, if anything. The result still names its rivals. */
export function heldAlone(
  branch: AnalyzedBranch,
  base: BranchHead,
  rivals: readonly AnalyzedBranch[],
): HeldBranch | undefined {
  const { name, card, merge, conflicts, unknown, withBase, summary } = branch;
  const phase = card?.phaseBranch;
  if (phase) return { name, why: "phase_member", detail: `It lands through ${phase}.`, with: [phase] };
  if (summary.broken.length > 0)
    return hold(
      branch,
      "broken",
      `It has broken source in ${listNames(summary.broken.map(({ path }) => path))}.`,
      [],
    );
  if (merge === "conflict")
    return hold(
      branch,
      "base_conflict",
      `It conflicts with ${base.name} in ${listNames(conflicts)}.`,
      rivals,
    );
  if (unknown) {
    const detail = `Its merge into ${base.name} cannot be decided at ${displayPath(unknown.path)}: ${unknown.why}.`;
    return hold(branch, "unknown", detail, rivals);
  }
  if (withBase.clashes.length === 0) return undefined;
  const symbols = listNames(withBase.clashes.map(({ symbol }) => symbol));
  return hold(
    branch,
    "base_conflict",
    `It merges into ${base.name} cleanly, yet the two clash over ${symbols}.`,
    rivals,
  );
}
