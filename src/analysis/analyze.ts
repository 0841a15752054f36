/**
 * Gathers what git and the parsers know about a repository's branches. The report and the evidence document
 * are both written from this analysis.
 *
 * Each step has a folder: `branches/` selects the branches, `base/` compares each with the base, `semantic/`
 * finds the breaks that git cannot see, and `pairs/` compares the branches with each other.
 */

import type { Work } from "../jobs/work.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import type { RepoConfig } from "../settings/repo-config.ts";
import { compareText, getOrInsert } from "../util/collections.ts";
import type { Steps } from "../util/steps.ts";
import type { AnalyzedBranch, ComparedBranch } from "./analyzed-branch.ts";
import { compareWithBase } from "./base/compare-with-base.ts";
import { cardsOf } from "./branches/cards.ts";
import type { Omission } from "./branches/omission.ts";
import { pullNumbersOf } from "./branches/pull-requests.ts";
import { selectBranches } from "./branches/select-branches.ts";
import type { AnalysisOptions } from "./options.ts";
import { type AnalyzedPair, analyzePair } from "./pairs/analyze-pair.ts";
import { findRelatedPairs } from "./pairs/related-pairs.ts";
import { withUnreadMeets } from "./pairs/unread-files.ts";
import { analyzeSemantics, BranchProgress } from "./semantic/analyze-branch.ts";
import { likelySources } from "./semantic/likely-sources.ts";

/** So many verdicts and lookups take a few megabytes. */
const WAITING_VERDICTS_MAX = 50_000;

export interface Analysis {
  readonly base: BranchHead;
  /** Whether the semantic rules were applied. */
  readonly semantic: boolean;
  /** Sorted by name, as are `pairs` and `omitted`. */
  readonly branches: readonly AnalyzedBranch[];
  /** Only the pairs that may interact. Every other pair is independent. */
  readonly pairs: readonly AnalyzedPair[];
  readonly omitted: readonly Omission[];
}

/** Analyzes at most `limit` branches, preferring those with the newest commits. */
export async function* analyzeBranches(
  repo: RepoReader,
  config: RepoConfig,
  options: AnalysisOptions,
  limit: number,
): Work<Analysis> {
  const selection = yield* selectBranches(repo, config, options, limit);
  const { base } = selection;
  const { semantic = true } = options;
  const compared = yield* compareWithBase(repo, base, selection.heads, (waiting) =>
    semantic ? likelySources(repo, base, waiting) : [],
  );
  const cards = yield* cardsOf(repo, config, compared);
  const pulls = pullNumbersOf(config);
  const read = yield* analyzeEach(repo, compared, function* (branch, progress) {
    return {
      ...(yield* analyzeSemantics(repo, base, branch, semantic, progress)),
      pullRequests: pulls.get(branch.name),
      card: cards.get(branch.name),
    };
  });
  const { kept, related, omitted } = findRelatedPairs(yield* withUnreadMeets(repo, base, read));
  const { around } = options;
  const inOrder = related
    .filter(({ left, right }) => !around || left.name === around || right.name === around)
    .toSorted((a, b) => byName(a.left, b.left) || byName(a.right, b.right));
  return {
    base,
    semantic,
    branches: kept.toSorted(byName),
    pairs: yield* repo.runEachInSteps("merging pairs", inOrder, (pair) => analyzePair(repo, base, pair)),
    omitted: [...selection.omitted, ...omitted].sort(byName),
  };
}

/** A branch that must wait for a fetch keeps its verdicts, so that it goes on where it stopped. */
function analyzeEach(
  repo: RepoReader,
  branches: readonly ComparedBranch[],
  analyze: (branch: ComparedBranch, progress: BranchProgress) => Steps<AnalyzedBranch>,
): Work<AnalyzedBranch[]> {
  const waiting = new Map<ComparedBranch, BranchProgress>();
  function* task(branch: ComparedBranch): Steps<AnalyzedBranch> {
    const analyzed = yield* analyze(
      branch,
      getOrInsert(waiting, branch, () => new BranchProgress()),
    );
    waiting.delete(branch);
    return analyzed;
  }
  const isUrgent = (): boolean =>
    [...waiting.values()].reduce((sum, { judgements }) => sum + judgements.size, 0) > WAITING_VERDICTS_MAX;
  return repo.runEachInSteps("reading source", branches, task, { isUrgent });
}

export function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return compareText(a.name, b.name);
}
