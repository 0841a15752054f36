/**
 * Projects evidence into a portfolio document, with no I/O and no clock.
 *
 * The ids and the fingerprint are hashes of JSON whose keys are sorted at every depth. Every hashed object in
 * this file must therefore be written with its keys in sorted order, which makes the native `JSON.stringify`
 * canonical.
 */
import { createHash } from "node:crypto";
import { SHARED_ASSERTIONS_MAX } from "../limits.ts";
import { batches, compareText, sortedSet } from "../util/collections.ts";
import { sha256 } from "../util/hash.ts";
import { Problem } from "../util/problem.ts";
import {
  areTwins,
  CLASSIFICATIONS,
  type Classification,
  classifyPair,
  RECOMMENDATIONS,
  recommend,
} from "./decisions.ts";
import type { Candidate, Citations, Evidence, EvidencePair, Ordering } from "./evidence.ts";
import { jsonChunks } from "./json-chunks.ts";
import { type Interaction, PORTFOLIO_VERSION, type Portfolio, type ProjectedCandidate } from "./portfolio.ts";

const ID_DIGITS = 20;
const STEP_PAIRS = 256;

const SWAPPED_ORDERING: Readonly<Record<Ordering, Ordering>> = {
  independent: "independent",
  left_after_right: "right_after_left",
  right_after_left: "left_after_right",
  unknown: "unknown",
};

// Nearly every pair cites and shares nothing, so all such pairs share these values to save memory.
const NO_IDS: string[] = [];
const NO_CITATIONS: Citations = { assertionIds: NO_IDS, recordIds: NO_IDS, relationIds: NO_IDS };

/** A candidate, and what its pairs say about it. */
interface Branch {
  readonly candidate: Candidate;
  /** The assertions that this branch shares with each branch that sorts after it. */
  readonly shared: Map<Branch, string[]>;
  readonly pairs: Set<Classification>;
  orderedAfter: boolean;
}

/**
 * Builds the document, and yields after each short step. `evidence` must be valid, so check submitted
 * evidence with `checkEvidenceRules` first.
 */
export function* project(evidence: Evidence, generatedAt: string): Generator<void, Portfolio> {
  const { repository, toolVersion } = evidence;
  const { graphFingerprint, sha, treeSha, truthMapFingerprint } = evidence.base;
  const base = { graphFingerprint, sha, treeSha, truthMapFingerprint };

  const branches = evidence.candidates
    .toSorted((a, b) => compareText(a.name, b.name))
    .map((candidate): Branch => ({ candidate, shared: new Map(), pairs: new Set(), orderedAfter: false }));
  findSharedAssertions(branches);

  const byName = new Map(branches.map((branch) => [branch.candidate.name, branch]));
  const interactions: Interaction[] = [];
  for (const pairs of batches(evidence.pairs, STEP_PAIRS)) {
    interactions.push(...pairs.map((pair) => projectPair(pair, byName, sha)));
    yield;
  }
  interactions.sort((a, b) => compareText(a.id, b.id));
  const candidates = branches.map((branch) => projectCandidate(branch, repository, sha));
  const stats = {
    byClassification: tally(CLASSIFICATIONS, interactions, (pair) => pair.classification),
    byRecommendation: tally(RECOMMENDATIONS, candidates, (candidate) => candidate.recommendation),
    candidates: candidates.length,
    interactions: interactions.length,
  };

  const schemaVersion = PORTFOLIO_VERSION;
  const hash = createHash("sha256");
  const hashed = { base, candidates, interactions, repository, schemaVersion, stats, toolVersion };
  for (const chunk of jsonChunks(hashed)) {
    hash.update(chunk);
    yield;
  }
  const fingerprint = hash.digest("hex");
  return {
    schemaVersion,
    generatedAt,
    repository,
    toolVersion,
    base,
    fingerprint,
    candidates,
    interactions,
    stats,
  };
}

/** Fills in each branch's `shared`. It loops over assertions, so pairs that share nothing cost nothing. */
function findSharedAssertions(branches: readonly Branch[]): void {
  const owners = new Map<string, Branch[]>();
  let total = 0;
  for (const branch of branches) {
    for (const { assertionIds } of branch.candidate.assertionChanges) {
      const earlier = owners.get(assertionIds[0]);
      total += earlier?.length ?? 0;
      if (earlier) earlier.push(branch);
      else owners.set(assertionIds[0], [branch]);
    }
  }
  if (total > SHARED_ASSERTIONS_MAX) {
    const detail = `The pairs share ${total} assertions, and a document holds at most ${SHARED_ASSERTIONS_MAX}. Compare fewer branches at once.`;
    throw new Problem(422, "portfolio_too_large", detail);
  }

  const contested = [...owners].filter(([, group]) => group.length > 1).sort(([a], [b]) => compareText(a, b));
  for (const [id, group] of contested) {
    for (const [index, { shared }] of group.entries()) {
      for (let later = index + 1; later < group.length; later++) {
        const ids = shared.get(group[later]);
        if (ids) ids.push(id);
        else shared.set(group[later], [id]);
      }
    }
  }
}

/** Projects one pair, and records its classification and ordering on both of its branches. */
function projectPair(
  pair: EvidencePair,
  branches: ReadonlyMap<string, Branch>,
  baseSha: string,
): Interaction {
  const swap = pair.left > pair.right;
  const left = swap ? pair.right : pair.left;
  const right = swap ? pair.left : pair.right;
  const ordering = swap ? SWAPPED_ORDERING[pair.ordering] : pair.ordering;
  const first = branches.get(left);
  const second = branches.get(right);
  if (!first || !second) throw new Error(`The pair of ${left} and ${right} names no candidate`);

  const { textualMerge, semanticEvidence } = pair;
  const sharedAssertionIds = first.shared.get(second) ?? NO_IDS;
  const classification = classifyPair({
    semanticConflict: pair.semanticConflict.assertionIds.length > 0,
    textualMerge,
    twins: areTwins(first.candidate, second.candidate),
    ordering,
    semanticEvidence,
    sharesAssertion: sharedAssertionIds.length > 0,
  });
  first.pairs.add(classification);
  second.pairs.add(classification);
  first.orderedAfter ||= ordering === "left_after_right";
  second.orderedAfter ||= ordering === "right_after_left";

  const { headSha: leftHeadSha, mergeBaseSha: leftMergeBaseSha } = first.candidate;
  const { headSha: rightHeadSha, mergeBaseSha: rightMergeBaseSha } = second.candidate;
  return {
    baseSha,
    classification,
    id: idOf("BPAIR", {
      baseSha,
      left,
      leftHeadSha,
      leftMergeBaseSha,
      right,
      rightHeadSha,
      rightMergeBaseSha,
    }),
    left,
    leftHeadSha,
    leftMergeBaseSha,
    ordering,
    orderingEvidence: sortCitations(pair.orderingEvidence),
    right,
    rightHeadSha,
    rightMergeBaseSha,
    semanticConflict: sortCitations(pair.semanticConflict),
    semanticEvidence,
    sharedAssertionIds,
    textualMerge,
  };
}

function projectCandidate(branch: Branch, repository: string, baseSha: string): ProjectedCandidate {
  const { candidate, pairs, orderedAfter } = branch;
  const { aheadBy, behindBy, baseTextualMerge, semanticEvidence, assertionChanges, headSha, name } =
    candidate;
  const cited = (list: keyof Citations): string[] =>
    sortedSet(assertionChanges.flatMap((change) => change[list]));
  const { reasons, recommendation } = recommend({
    aheadBy,
    behindBy,
    baseTextualMerge,
    baseSemanticConflict: candidate.baseSemanticConflict.assertionIds.length > 0,
    semanticEvidence,
    hasChanges: assertionChanges.length > 0,
    pairs,
    orderedAfter,
  });
  return {
    aheadBy,
    baseSemanticConflict: sortCitations(candidate.baseSemanticConflict),
    baseSha,
    baseTextualMerge,
    behindBy,
    changedAssertionIds: cited("assertionIds"),
    graphFingerprint: candidate.graphFingerprint,
    headSha,
    id: idOf("BRANCH", { baseSha, headSha, name, repository }),
    mergeBaseSha: candidate.mergeBaseSha,
    name,
    patchId: candidate.patchId,
    pullRequests: candidate.pullRequests.toSorted((a, b) => a - b),
    reasons,
    recommendation,
    recordIds: cited("recordIds"),
    relationIds: cited("relationIds"),
    semanticEvidence,
    treeSha: candidate.treeSha,
    truthMapFingerprint: candidate.truthMapFingerprint,
  };
}

function sortCitations({ assertionIds, recordIds, relationIds }: Citations): Citations {
  if (assertionIds.length + recordIds.length + relationIds.length === 0) return NO_CITATIONS;
  return {
    assertionIds: assertionIds.toSorted(),
    recordIds: recordIds.toSorted(),
    relationIds: relationIds.toSorted(),
  };
}

function tally<Key extends string, Item>(
  keys: readonly Key[],
  items: readonly Item[],
  keyOf: (item: Item) => Key,
): Record<Key, number> {
  const counts = Object.fromEntries(keys.toSorted().map((key) => [key, 0])) as Record<Key, number>;
  for (const item of items) counts[keyOf(item)]++;
  return counts;
}

function idOf(prefix: string, identity: Readonly<Record<string, string>>): string {
  return `${prefix}-${sha256(JSON.stringify(identity)).slice(0, ID_DIGITS)}`;
}
