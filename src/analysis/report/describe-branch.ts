/** Writes one branch's entry in the report: its recommendation, its findings, and what is unknown about it. */
import { displayPath } from "../../git/path.ts";
import { recommend } from "../../t2c/decisions.ts";
import type { Analysis } from "../analyze.ts";
import { type AnalyzedBranch, gapsOf } from "../analyzed-branch.ts";
import { meetUnread } from "../pairs/unread-files.ts";
import { type ClassifiedPair, laterOf, otherOf } from "./classify-pairs.ts";
import { findingOf } from "./describe-finding.ts";
import { unknownsOf } from "./describe-unknowns.ts";
import type { GitBranch } from "./git-report.ts";

/**
 * Describes a branch, given its analyzed pairs.
 * `gapCandidates` must hold every branch whose pair with this one may be unknown because of an unread file.
 */
export function describeBranch(
  { base }: Analysis,
  branch: AnalyzedBranch,
  pairs: readonly ClassifiedPair[],
  gapCandidates: readonly AnalyzedBranch[],
): Omit<GitBranch, "subject" | "author"> {
  const classes = new Set(pairs.map(({ classification }) => classification));
  const examined = new Set([branch, ...pairs.map((pair) => otherOf(pair, branch))]);
  const semanticEvidence = gapsOf(branch).length > 0 ? "unknown" : "complete";
  if (gapCandidates.some((other) => !examined.has(other) && meetUnread(branch, other)))
    classes.add("unknown");
  const { recommendation, reasons } = recommend({
    aheadBy: branch.aheadBy,
    behindBy: branch.behindBy,
    baseTextualMerge: branch.merge,
    baseSemanticConflict: branch.withBase.clashes.length > 0,
    semanticEvidence,
    hasChanges: branch.summary.changeCount > 0,
    pairs: classes,
    orderedAfter: pairs.some((pair) => laterOf(pair) === branch),
  });
  return {
    name: branch.name,
    headSha: branch.sha,
    committedAt: new Date(1000 * branch.time).toISOString(),
    mergeBaseSha: branch.mergeBase,
    treeSha: branch.tree,
    patchId: branch.patchId,
    pullRequests: [...(branch.pullRequests ?? [])],
    aheadBy: branch.aheadBy,
    behindBy: branch.behindBy,
    recommendation: branch.landed ? "stale" : recommendation,
    reasons,
    baseMerge: branch.merge,
    baseConflicts: branch.conflicts.map(displayPath),
    semanticEvidence,
    findings: branch.withBase.clashes.map((clash) => findingOf(clash, base.name, branch.name)),
    landed: branch.landed,
    mergedAs: branch.mergedAs ?? null,
    broken: branch.summary.broken.map((source) => ({ ...source, path: displayPath(source.path) })),
    unknown: unknownsOf(branch, pairs),
  };
}
