/** All that is known of two branches together. */

import type { Oid } from "../git/object.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import type { Ordering, SemanticEvidence } from "../t2c/evidence.ts";
import { type AnalyzedBranch, areTwinBranches, gapsOf } from "./branch.ts";
import { changeSetOf } from "./branch-semantics.ts";
import { TrialMerges } from "./landing.ts";
import { CLEAN, mergePair, type PairMerge } from "./pair-merge.ts";
import type { Related } from "./relate.ts";
import { clashIdentity, findClashes } from "./semantic/clashes.ts";
import { type Clashes, NO_CLASHES } from "./semantic/types.ts";

/** Why one branch must land after another. */
export interface Need {
  readonly later: AnalyzedBranch;
  readonly earlier: AnalyzedBranch;
  /** The later one contains the other's head. */
  readonly stacked: boolean;
  /** The earlier one's card, when the later one's depends on it. */
  readonly card?: string;
  /** The keys that the later one uses, and only the other adds. */
  readonly keys: readonly string[];
}

export interface AnalyzedPair extends Clashes {
  readonly left: AnalyzedBranch;
  readonly right: AnalyzedBranch;
  readonly merge: PairMerge;
  /** None, one, or one each way. */
  readonly needs: readonly Need[];
}

export function examinePair(repo: RepoReader, base: BranchHead, related: Related): AnalyzedPair {
  const { left, right, textually, semantically } = related;
  const twins = areTwinBranches(left, right);
  let merge = textually ? mergePair(repo, base, left, right) : CLEAN;
  if (twins && merge.result === "conflict") {
    const unknown = { path: merge.paths[0], why: "the two make the same change, yet would conflict there" };
    merge = { result: "unknown", paths: [], unknown };
  }
  const clashes =
    semantically && !twins && merge.result === "clean" ? clashesOf(repo, base, left, right) : NO_CLASHES;
  const needs = [needOf(repo, base, left, right), needOf(repo, base, right, left)].flatMap(
    (need) => need ?? [],
  );
  return { left, right, merge, needs, ...clashes };
}

export function independentPair(left: AnalyzedBranch, right: AnalyzedBranch): AnalyzedPair {
  return { left, right, merge: CLEAN, needs: [], ...NO_CLASHES };
}

export function orderingOf({ left, right, needs }: AnalyzedPair): Ordering {
  if (left.landed || right.landed) return "independent";
  if (left.sha === right.sha || needs.length > 1) return "unknown";
  if (needs.length === 0) return "independent";
  return needs[0].later === left ? "left_after_right" : "right_after_left";
}

export function semanticEvidenceOf({ left, right, merge, gaps }: AnalyzedPair): SemanticEvidence {
  const unread = isBlindTo(left, right) || isBlindTo(right, left);
  return merge.result === "unknown" || gaps.length > 0 || unread ? "unknown" : "complete";
}

/** Whether both change source in a language that `branch` could not be read in. */
export function isBlindTo(branch: AnalyzedBranch, other: AnalyzedBranch): boolean {
  return gapsOf(branch).some(({ language }) =>
    [branch, other].every(({ summary }) => summary.languages.includes(language)),
  );
}

function clashesOf(repo: RepoReader, base: BranchHead, left: AnalyzedBranch, right: AnalyzedBranch): Clashes {
  return repo.memo.remember(`clashes ${base.sha} ${left.sha} ${right.sha}`, () => {
    const landing = new TrialMerges(repo, base);
    const meet = (standIn: (branch: AnalyzedBranch) => Oid): Clashes => {
      const first = landing.after(left, base, standIn(left));
      return findClashes(landing, {
        left: { tree: first.tree, head: left.tree },
        right: { tree: landing.after(right, base, standIn(right)).tree, head: right.tree },
        merged: landing.after(right, first, standIn(right)).tree,
      });
    };
    const found = meet(({ tree }) => tree);
    if (found.clashes.length === 0 || (left.merge === "clean" && right.merge === "clean")) return found;
    // A file that conflicts with the base lacks what the base has gained there. A clash that the file
    // has as it was at the merge base, too, comes of its age and not of the branch's work.
    const ofAge = meet(({ mergeBase }) => landing.objects.commit(mergeBase).tree).clashes.map(clashIdentity);
    return { ...found, clashes: found.clashes.filter((clash) => !ofAge.includes(clashIdentity(clash))) };
  });
}

function needOf(
  repo: RepoReader,
  base: BranchHead,
  later: AnalyzedBranch,
  earlier: AnalyzedBranch,
): Need | undefined {
  if (later.sha === earlier.sha) return undefined;
  const stacked =
    later.aheadBy > earlier.aheadBy &&
    later.roots.includes(earlier.roots[0]) &&
    repo.graph.diverge([later.sha], [earlier.sha]).theirs === 0;
  const keys = lackedKeys(repo, base, later, earlier);
  const card = later.card?.dependsOn.find((number) => number === earlier.card?.number);
  return stacked || card || keys.length > 0 ? { later, earlier, stacked, card, keys } : undefined;
}

function lackedKeys(
  repo: RepoReader,
  base: BranchHead,
  later: AnalyzedBranch,
  earlier: AnalyzedBranch,
): string[] {
  const provided = new Set(earlier.summary.provides);
  if (!later.summary.lacks.some((topic) => provided.has(topic))) return [];
  const offers = new Set(changeSetOf(repo, base, earlier).offers);
  return changeSetOf(repo, base, later).wants.flatMap(({ key, options }) =>
    options.some((option) => offers.has(option)) ? [key] : [],
  );
}
