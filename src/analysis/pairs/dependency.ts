/** Finds out whether one branch must land after another. */
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { changeSetOf } from "../semantic/analyze-branch.ts";

/** Why one branch must land after another. */
export interface BranchDependency {
  readonly later: AnalyzedBranch;
  readonly earlier: AnalyzedBranch;
  /** Whether the later branch contains the earlier one's head. */
  readonly stacked: boolean;
  /** The number of the earlier branch's card, when the later branch's card depends on it. */
  readonly card?: string;
  /** The assertion keys that the later branch uses and only the earlier one adds. */
  readonly keys: readonly string[];
}

export function dependencyOf(
  repo: RepoReader,
  base: BranchHead,
  later: AnalyzedBranch,
  earlier: AnalyzedBranch,
): BranchDependency | undefined {
  if (later.sha === earlier.sha) return undefined;
  const stacked =
    later.aheadBy > earlier.aheadBy &&
    later.roots.includes(earlier.roots[0]) &&
    repo.graph.diverge([later.sha], [earlier.sha]).theirs === 0;
  const keys = keysSuppliedBy(repo, base, later, earlier);
  const card = later.card?.dependsOn.find((number) => number === earlier.card?.number);
  return stacked || card || keys.length > 0 ? { later, earlier, stacked, card, keys } : undefined;
}

function keysSuppliedBy(
  repo: RepoReader,
  base: BranchHead,
  later: AnalyzedBranch,
  earlier: AnalyzedBranch,
): string[] {
  const provided = new Set(earlier.summary.offerHashes);
  if (!later.summary.wantHashes.some((hash) => provided.has(hash))) return [];
  const offers = new Set(changeSetOf(repo, base, earlier).offers);
  return changeSetOf(repo, base, later).wants.flatMap(({ key, options }) =>
    options.some((option) => offers.has(option)) ? [key] : [],
  );
}
