/** Compares two branches with each other: their merge, their clashes, and which must land first. */

import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { Ordering, SemanticEvidence } from "../../t2c/evidence.ts";
import { type AnalyzedBranch, areTwinBranches, gapsOf } from "../analyzed-branch.ts";
import { inputsOfPair } from "../base/inputs-from-base.ts";
import { startOfOwnWork, summaryOnBase } from "../semantic/analyze-branch.ts";
import { rememberAcrossMoves } from "../semantic/base-moves.ts";
import { type Clash, type Clashes, NO_CLASHES } from "../semantic/clash.ts";
import { clashIdentity, findClashes } from "../semantic/find-clashes.ts";
import { EVERY_FILE, type SearchScope, scopeOfPair } from "../semantic/search-scope.ts";
import { TrialMerges } from "../trial-merges.ts";
import { type BranchDependency, dependencyOf } from "./dependency.ts";
import { CLEAN_PAIR_MERGE, mergePair, type PairMerge } from "./merge-pair.ts";
import type { RelatedPair } from "./related-pairs.ts";
import { meetUnread } from "./unread-files.ts";

export interface AnalyzedPair extends Clashes {
  readonly left: AnalyzedBranch;
  readonly right: AnalyzedBranch;
  readonly merge: PairMerge;
  /** Holds at most one dependency in each direction. */
  readonly dependencies: readonly BranchDependency[];
}

export function analyzePair(repo: RepoReader, base: BranchHead, related: RelatedPair): AnalyzedPair {
  const { left, right, textually, semantically } = related;
  const twins = areTwinBranches(left, right);
  let merge = textually ? mergePair(repo, base, left, right) : CLEAN_PAIR_MERGE;
  if (twins && merge.result === "conflict") {
    const unknown = { path: merge.paths[0], why: "the two make the same change, yet would conflict there" };
    merge = { result: "unknown", paths: [], unknown };
  }
  const { clashes, gaps } =
    semantically && !twins && merge.result === "clean" ? clashesOf(repo, base, left, right) : NO_CLASHES;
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

function clashesOf(repo: RepoReader, base: BranchHead, left: AnalyzedBranch, right: AnalyzedBranch): Clashes {
  const summaries = mapAll([left, right], (branch) => summaryOnBase(repo, base, branch));
  const key = `clashes ${inputsOfPair(base, left, right)} ${summaries.map(({ digest }) => digest)}`;
  return rememberAcrossMoves(repo, base, key, (log) => {
    const trial = new TrialMerges(repo, base, log);
    const clashesUsing = (fallback: (branch: AnalyzedBranch) => Oid, scope: SearchScope): Clashes => {
      const first = trial.after(left, base, fallback(left));
      return findClashes(
        trial,
        {
          left: { tree: first.tree, head: left.tree },
          right: { tree: trial.after(right, base, fallback(right)).tree, head: right.tree },
          merged: trial.after(right, first, fallback(right)).tree,
        },
        scope,
      );
    };
    const since: SearchScope["since"] = (user, path) => startOfOwnWork(trial, { left, right }[user], path);
    const scope = { ...scopeOfPair(summaries[0], summaries[1]), since, ifMoved: { ...EVERY_FILE, since } };
    const own = clashesUsing(({ tree }) => tree, scope);
    if (own.clashes.length === 0) return own;
    // A finding cites lines, and seeks renamed files, of which the log knows nothing.
    log.isIncomplete = true;
    if (left.merge === "clean" && right.merge === "clean") return own;
    // A file that conflicts with the base lacks what the base has gained there. If a clash in it also appears with
    // the file as it was at the merge base, the cause is the file's age and not the branch's work.
    const found = clashesUsing(({ tree }) => tree, EVERY_FILE);
    const aged = clashesUsing(({ mergeBase }) => trial.objects.commit(mergeBase).tree, EVERY_FILE);
    const preexisting = aged.clashes.map(clashIdentity);
    const isAged = (path: string): boolean =>
      [left, right].some(({ merge, conflicts }) => merge === "unknown" || conflicts.includes(path));
    const isFromAge = (clash: Clash): boolean =>
      (isAged(clash.left.path) || isAged(clash.right.path)) && preexisting.includes(clashIdentity(clash));
    return { ...found, clashes: found.clashes.filter((clash) => !isFromAge(clash)) };
  });
}
