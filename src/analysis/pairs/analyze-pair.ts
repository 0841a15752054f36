/** Compares two branches with each other: their merge, their clashes, and which must land first. */

import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { Ordering, SemanticEvidence } from "../../t2c/evidence.ts";
import type { Steps } from "../../util/steps.ts";
import { type AnalyzedBranch, areTwinBranches, gapsOf } from "../analyzed-branch.ts";
import { type Clashes, NO_CLASHES } from "../semantic/clash.ts";
import { type BranchDependency, dependencyOf } from "./dependency.ts";
import { CLEAN_PAIR_MERGE, mergePair, type PairMerge } from "./merge-pair.ts";
import { clashesOfPair } from "./pair-clashes.ts";
import type { RelatedPair } from "./related-pairs.ts";
import { meetUnread } from "./unread-files.ts";

export interface AnalyzedPair extends Clashes {
  readonly left: AnalyzedBranch;
  readonly right: AnalyzedBranch;
  readonly merge: PairMerge;
  /** Holds at most one dependency in each direction. */
  readonly dependencies: readonly BranchDependency[];
}

export function* analyzePair(repo: RepoReader, base: BranchHead, related: RelatedPair): Steps<AnalyzedPair> {
  const { left, right, textually, semantically } = related;
  const twins = areTwinBranches(left, right);
  let merge = textually ? mergePair(repo, base, left, right) : CLEAN_PAIR_MERGE;
  if (twins && merge.result === "conflict") {
    const unknown = { path: merge.paths[0], why: "the two make the same change, yet would conflict there" };
    merge = { result: "unknown", paths: [], unknown };
  }
  const { clashes, gaps } =
    semantically && !twins && merge.result === "clean"
      ? yield* clashesOfPair(repo, base, left, right)
      : NO_CLASHES;
  const dependencies = [dependencyOf(repo, base, left, right), dependencyOf(repo, base, right, left)].flatMap(
    (dependency) => dependency ?? [],
  );
  // Whether a branch's own unread file bears on the pair is for `meetUnread` to say.
  const isOwn = (path: string): boolean =>
    [left, right].some((branch) => gapsOf(branch).some((gap) => gap.path === path));
  return { left, right, merge, dependencies, clashes, gaps: gaps.filter(({ path }) => !isOwn(path)) };
}

/** Returns the analysis of two branches that do not overlap at all. */
export function independentPair(left: AnalyzedBranch, right: AnalyzedBranch): AnalyzedPair {
  return { left, right, merge: CLEAN_PAIR_MERGE, dependencies: [], ...NO_CLASHES };
}

export function orderingOf({ left, right, dependencies }: AnalyzedPair): Ordering {
  if (left.landed || right.landed) return "independent";
  if (left.sha === right.sha || dependencies.length > 1) return "unknown";
  if (dependencies.length === 0) return "independent";
  return dependencies[0].later === left ? "left_after_right" : "right_after_left";
}

export function semanticEvidenceOf({ left, right, merge, gaps }: AnalyzedPair): SemanticEvidence {
  return merge.result === "unknown" || gaps.length > 0 || meetUnread(left, right) ? "unknown" : "complete";
}
