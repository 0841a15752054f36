/** Gathers what git and the parsers know of a repository's branches. The evidence and the report both read it. */

import type { Work } from "../jobs/work.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import type { RepoConfig } from "../settings/repo-config.ts";
import { compareText } from "../util/collections.ts";
import type { AnalyzedBranch } from "./branch.ts";
import { analyzeSemantics } from "./branch-semantics.ts";
import { cardsOf } from "./cards.ts";
import { compareWithBase } from "./compare-with-base.ts";
import type { Omission } from "./omission.ts";
import type { AnalysisOptions } from "./options.ts";
import { type AnalyzedPair, examinePair } from "./pair.ts";
import { pullNumbersOf } from "./pull-requests.ts";
import { relate } from "./relate.ts";
import { selectBranches } from "./select-branches.ts";

export interface Analysis {
  readonly base: BranchHead;
  /** By name, as the other lists are. */
  readonly branches: readonly AnalyzedBranch[];
  /** Only those that needed a look. */
  readonly pairs: readonly AnalyzedPair[];
  readonly omitted: readonly Omission[];
}

export async function* analyzeBranches(
  repo: RepoReader,
  config: RepoConfig,
  scope: AnalysisOptions,
  limit: number,
): Work<Analysis> {
  const selection = yield* selectBranches(repo, config, scope, limit);
  const { base } = selection;
  const placed = yield* compareWithBase(repo, base, selection.heads);
  const cards = yield* cardsOf(repo, config, placed);
  const pulls = pullNumbersOf(config);
  const branches = yield* repo.each("reading source", placed, (branch) => ({
    ...analyzeSemantics(repo, base, branch, scope.semantic ?? true),
    pullRequests: pulls.get(branch.name),
    card: cards.get(branch.name),
  }));
  const { kept, related, omitted } = relate(branches);
  const inOrder = related.toSorted((a, b) => byName(a.left, b.left) || byName(a.right, b.right));
  return {
    base,
    branches: kept.toSorted(byName),
    pairs: yield* repo.each("merging pairs", inOrder, (pair) => examinePair(repo, base, pair)),
    omitted: [...selection.omitted, ...omitted].sort(byName),
  };
}

export function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return compareText(a.name, b.name);
}
