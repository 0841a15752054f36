/** Finds the clashes of two branches that git merges cleanly together. */

import type { Oid } from "../../git/object.ts";
import { restorePaths } from "../../git/tree-edit.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { inputsOfPair } from "../base/inputs-from-base.ts";
import { startOfOwnWork, summaryOnBase } from "../semantic/aged-branches.ts";
import { rememberAcrossMoves } from "../semantic/base-moves.ts";
import type { Clash, Clashes } from "../semantic/clash.ts";
import { clashIdentity, findClashes } from "../semantic/find-clashes.ts";
import { type CleanMerge, opposite, SIDES, type SideName } from "../semantic/merge-trees.ts";
import { EVERY_FILE, type SearchScope, scopeOfPair } from "../semantic/search-scope.ts";
import { TrialMerges } from "../trial-merges.ts";

export function* clashesOfPair(
  repo: RepoReader,
  base: BranchHead,
  left: AnalyzedBranch,
  right: AnalyzedBranch,
): Steps<Clashes> {
  const ofLeft = yield* summaryOnBase(repo, base, left);
  const ofRight = yield* summaryOnBase(repo, base, right);
  const key = `clashes ${inputsOfPair(repo, base, left, right)} ${ofLeft?.digest} ${ofRight?.digest}`;
  return yield* rememberAcrossMoves(repo, base, key, function* (log) {
    const trial = new TrialMerges(repo, base, log);
    const branches = { left, right };
    const since: SearchScope["since"] = (user, path) => startOfOwnWork(trial, branches[user], path);
    const scope = ofLeft && ofRight ? scopeOfPair(ofLeft, ofRight, since) : EVERY_FILE;
    const sides = { left: trial.after(left), right: trial.after(right) };
    // A branch that conflicts with the base goes last, because that is the order in which the pair was found to merge.
    const last = left.merge !== "clean" && right.merge === "clean" ? "left" : "right";
    const merged = trial.after(branches[last], sides[opposite(last)]);
    const merge = {
      left: { tree: sides.left.tree, head: left.tree },
      right: { tree: sides.right.tree, head: right.tree },
      merged: merged.tree,
    };
    const found = yield* findClashes(trial, merge, scope);
    if (found.clashes.length === 0) return found;
    log.citesPlaces = true;
    if (left.merge === "clean" && right.merge === "clean") return found;
    // For an aged branch, a narrowed search only tells whether there is anything to find.
    let { clashes, gaps } = scope === EVERY_FILE ? found : yield* findClashes(trial, merge, EVERY_FILE);
    for (const side of SIDES) {
      const { forced } = side === last ? merged : sides[side];
      const { mergeBase } = branches[side];
      clashes = yield* withoutThoseFromAge(trial, merge, { side, mergeBase, forced }, clashes);
    }
    return { clashes, gaps };
  });
}

/** One side of a pair, with the paths at which its files were taken whole because they did not merge. */
interface ForcedSide {
  readonly side: SideName;
  readonly mergeBase: Oid;
  readonly forced: readonly string[];
}

/**
 * A file that did not merge lacks what the base has gained there. Drops the clashes that this causes by itself.
 * They also appear when the side does none of its work, and only has such files as they were at its merge base.
 */
function* withoutThoseFromAge(
  trial: TrialMerges,
  merge: CleanMerge,
  { side, mergeBase, forced }: ForcedSide,
  clashes: readonly Clash[],
): Steps<readonly Clash[]> {
  if (forced.length === 0 || clashes.length === 0) return clashes;
  const { objects } = trial;
  const start = objects.commit(mergeBase).tree;
  const other = opposite(side);
  const withoutWork = {
    ...merge,
    [side]: { ...merge[side], tree: restorePaths(objects, trial.base.tree, forced, start) },
    merged: restorePaths(objects, merge[other].tree, forced, start),
  };
  const fromAge = yield* findClashes(trial, withoutWork, EVERY_FILE);
  const identities = new Set(fromAge.clashes.map(clashIdentity));
  // A branch cannot have taken anything from a file that it did not start with.
  const neverHad = new Set(forced.filter((path) => !objects.entry(start, path)));
  return clashes.filter(
    (clash) =>
      !identities.has(clashIdentity(clash)) && !(clash.user === other && neverHad.has(clash[side].path)),
  );
}
