/** Writes an analysis as a `t2c.branch-evidence/v1` document. */

import manifest from "../../../package.json";
import type { Analysis } from "../../analysis/analyze.ts";
import { type AnalyzedBranch, gapsOf } from "../../analysis/analyzed-branch.ts";
import {
  type AnalyzedPair,
  independentPair,
  orderingOf,
  semanticEvidenceOf,
} from "../../analysis/pairs/analyze-pair.ts";
import type { BranchDependency } from "../../analysis/pairs/dependency.ts";
import { keyChangesOf } from "../../analysis/semantic/analyze-branch.ts";
import type { Clash } from "../../analysis/semantic/clash.ts";
import type { Work } from "../../jobs/work.ts";
import { DOCUMENT_CHANGES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { isOrdered } from "../../t2c/decisions.ts";
import {
  type Candidate,
  type Citations,
  EVIDENCE_VERSION,
  type Evidence,
  type EvidencePair,
} from "../../t2c/evidence.ts";
import { sha256 } from "../../util/hash.ts";
import { Problem } from "../../util/problem.ts";
import { BranchAssertions, joinCitations } from "./assertions.ts";

type AssertionsByBranch = ReadonlyMap<AnalyzedBranch, BranchAssertions>;

export async function* gatherEvidence(
  repo: RepoReader,
  repository: string,
  analysis: Analysis,
): Work<Evidence> {
  const { base, branches } = analysis;
  checkSize(branches);
  const assertionsOf: AssertionsByBranch = new Map(
    yield* repo.runEach(
      "citing",
      branches,
      (branch) => [branch, new BranchAssertions(keyChangesOf(repo, base, branch))] as const,
    ),
  );
  // Citing can add to a branch's changes, so everything is cited before the changes are listed.
  const baseConflicts = branches.map((branch) =>
    citeClashes(branch.withBase.clashes, undefined, assertionsOf.get(branch)),
  );
  const examined = new Map(analysis.pairs.map((pair) => [`${pair.left.name} ${pair.right.name}`, pair]));
  const pairs = branches.flatMap((left, index) =>
    branches
      .slice(index + 1)
      .map((right) =>
        pairEvidence(
          examined.get(`${left.name} ${right.name}`) ?? independentPair(left, right),
          assertionsOf,
        ),
      ),
  );
  const candidates = [...assertionsOf].map(([branch, assertions], index) =>
    candidateOf(branch, assertions, baseConflicts[index]),
  );
  const digest = (field: "graphFingerprint" | "truthMapFingerprint"): string =>
    sha256([base.tree, ...candidates.map((candidate) => candidate[field]).sort()].join());
  return {
    schemaVersion: EVIDENCE_VERSION,
    repository,
    toolVersion: `branchyard ${manifest.version}`,
    base: {
      sha: base.sha,
      treeSha: base.tree,
      graphFingerprint: digest("graphFingerprint"),
      truthMapFingerprint: digest("truthMapFingerprint"),
    },
    candidates,
    pairs,
  };
}

function checkSize(branches: readonly AnalyzedBranch[]): void {
  const total = branches.reduce((sum, { summary }) => sum + summary.changeCount, 0);
  if (total <= DOCUMENT_CHANGES_MAX) return;
  const [count, limit] = [total, DOCUMENT_CHANGES_MAX].map((number) => number.toLocaleString("en"));
  const detail = `The branches change ${count} files and declarations, and a document holds at most ${limit}. Name fewer with ?branches=, or ask for the report.`;
  throw new Problem(422, "portfolio_too_large", detail);
}

function candidateOf(
  branch: AnalyzedBranch,
  assertions: BranchAssertions,
  baseSemanticConflict: Citations,
): Candidate {
  const { changes, whole } = assertions.list();
  return {
    name: branch.name,
    headSha: branch.sha,
    treeSha: branch.tree,
    mergeBaseSha: branch.mergeBase,
    aheadBy: branch.aheadBy,
    behindBy: branch.behindBy,
    pullRequests: [...(branch.pullRequests ?? [])],
    patchId: branch.patchId,
    baseTextualMerge: branch.merge,
    semanticEvidence: whole && gapsOf(branch).length === 0 ? "complete" : "unknown",
    graphFingerprint: sha256(changes.flatMap(({ relationIds }) => relationIds).join()),
    truthMapFingerprint: sha256(
      changes.map(({ assertionIds, kind, recordIds }) => `${assertionIds} ${kind} ${recordIds}`).join(),
    ),
    assertionChanges: changes,
    baseSemanticConflict,
  };
}

function pairEvidence(pair: AnalyzedPair, assertionsOf: AssertionsByBranch): EvidencePair {
  const ordering = orderingOf(pair);
  return {
    left: pair.left.name,
    right: pair.right.name,
    textualMerge: pair.merge.result,
    semanticEvidence: semanticEvidenceOf(pair),
    ordering,
    orderingEvidence: joinCitations(
      isOrdered(ordering) ? citeDependency(pair.dependencies[0], assertionsOf) : [],
    ),
    semanticConflict: citeClashes(pair.clashes, assertionsOf.get(pair.left), assertionsOf.get(pair.right)),
  };
}

function citeDependency(
  { later, earlier, stacked, card, keys }: BranchDependency,
  assertionsOf: AssertionsByBranch,
): Citations[] {
  const assertions = assertionsOf.get(later);
  if (!assertions) return [];
  return [
    ...(stacked ? [assertions.citeRelation(`stack:${earlier.sha}`)] : []),
    ...(card ? [assertions.citeRelation(`card:${card.slice(0, 150)}`)] : []),
    ...keys.map((key) => assertions.citeUses(key)),
  ];
}

/**
 * Cites both sides of each clash. `left` is unset for clashes with the base, which has no changes to cite.
 */
function citeClashes(
  clashes: readonly Clash[],
  left: BranchAssertions | undefined,
  right: BranchAssertions | undefined,
): Citations {
  return joinCitations(
    clashes
      .flatMap((clash) => [
        left?.citePlace(clash.key, clash.left, clash.user === "left") ?? [],
        right?.citePlace(clash.key, clash.right, clash.user === "right") ?? [],
      ])
      .flat(),
  );
}
