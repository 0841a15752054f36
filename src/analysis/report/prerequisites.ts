/** Works out which branches must land before which. */
import { getOrInsert } from "../../util/collections.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import type { BranchDependency } from "../pairs/dependency.ts";
import { type ClassifiedPair, otherOf, type PairsOf } from "./classify-pairs.ts";

/** For each open branch, groups of branches. One branch of each group must land before it. */
export type Prerequisites = ReadonlyMap<AnalyzedBranch, readonly AnalyzedBranch[][]>;

export function findPrerequisites(open: readonly AnalyzedBranch[], pairsOf: PairsOf): Prerequisites {
  return new Map(open.map((branch) => [branch, groupsBefore(branch, pairsOf)]));
}

export function twinsOf(branch: AnalyzedBranch, pairsOf: PairsOf): AnalyzedBranch[] {
  const pairs = pairsOf.get(branch) ?? [];
  return pairs
    .filter(({ classification }) => classification === "duplicate")
    .map((pair) => otherOf(pair, branch));
}

/** A group is a branch with its twins, or all the branches that add a needed symbol. */
function groupsBefore(branch: AnalyzedBranch, pairsOf: PairsOf): AnalyzedBranch[][] {
  const groups = new Map<string | AnalyzedBranch, AnalyzedBranch[]>();
  for (const { later, earlier, stacked, card, keys } of (pairsOf.get(branch) ?? []).flatMap(binding)) {
    // A phase's members land with the phase's branch, and not before it.
    if (later !== branch || earlier.card?.phaseBranch === branch.name) continue;
    if (stacked || card)
      groups.set(earlier, [earlier, ...twinsOf(earlier, pairsOf).filter((twin) => twin !== branch)]);
    for (const key of keys) getOrInsert(groups, key, () => []).push(earlier);
  }
  return [...groups.values()];
}

/** A branch that uses what only a branch stacked on it adds cannot land first, so that one lands with both changes. */
function binding({ dependencies }: ClassifiedPair): readonly BranchDependency[] {
  const isCompletedAbove = dependencies.some(({ stacked, keys }) => !stacked && keys.length > 0);
  return isCompletedAbove
    ? dependencies.filter(({ stacked, card, earlier }) => !stacked || card || earlier.card?.phaseBranch)
    : dependencies;
}

/**
 * Lists each branch once, after all that it may need. Of a group that has members in `chosen`, only those are
 * needed. In a cycle, the first to be reached comes last.
 */
export function withPrerequisites(
  branches: readonly AnalyzedBranch[],
  prerequisites: Prerequisites,
  chosen: ReadonlySet<AnalyzedBranch>,
): AnalyzedBranch[] {
  const seen = new Set<AnalyzedBranch>();
  const ordered: AnalyzedBranch[] = [];
  const visit = (branch: AnalyzedBranch): void => {
    if (seen.has(branch)) return;
    seen.add(branch);
    for (const group of prerequisites.get(branch) ?? []) {
      const members = group.filter((other) => chosen.has(other));
      for (const other of members.length > 0 ? members : group) visit(other);
    }
    ordered.push(branch);
  };
  for (const branch of branches) visit(branch);
  return ordered;
}

/** Returns those of `branches` that can land with no help from outside that list. */
export function selfSufficient(
  branches: readonly AnalyzedBranch[],
  prerequisites: Prerequisites,
): Set<AnalyzedBranch> {
  const able = new Set<AnalyzedBranch>();
  for (let before = -1; before < able.size; ) {
    before = able.size;
    for (const branch of branches)
      if (prerequisites.get(branch)?.every((group) => group.some((other) => able.has(other))))
        able.add(branch);
  }
  return able;
}
