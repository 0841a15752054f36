/** Finds the clashes of two branches that git merges cleanly together. */

import type { Oid } from "../../git/object.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { inputsOfPair } from "../base/inputs-from-base.ts";
import { startOfOwnWork, summaryOnBase } from "../semantic/aged-branches.ts";
import { rememberAcrossMoves } from "../semantic/base-moves.ts";
import type { Clash, Clashes } from "../semantic/clash.ts";
import { clashIdentity, findClashes } from "../semantic/find-clashes.ts";
import type { SideName } from "../semantic/merge-trees.ts";
import { EVERY_FILE, type SearchScope, scopeOfPair } from "../semantic/search-scope.ts";
import { TrialMerges } from "../trial-merges.ts";

type Branches = Readonly<Record<SideName, AnalyzedBranch>>;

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
    const found = yield* search(trial, branches, scope);
    if (found.clashes.length === 0) return found;
    log.citesPlaces = true;
    // For an aged branch, that search only tells whether there is anything to find.
    return left.merge === "clean" && right.merge === "clean"
      ? found
      : yield* searchDespiteAge(trial, branches);
  });
}

/**
 * A file that conflicts with the base lacks what the base has gained there. If a clash in it also appears with the file as it
 * was at the merge base, the cause is the file's age and not the branch's work.
 */
function* searchDespiteAge(trial: TrialMerges, branches: Branches): Steps<Clashes> {
  const found = yield* search(trial, branches, EVERY_FILE);
  const isAged = (path: string): boolean =>
    Object.values(branches).some(({ merge, conflicts }) => merge === "unknown" || conflicts.includes(path));
  const isInAgedFile = ({ left, right }: Clash): boolean => isAged(left.path) || isAged(right.path);
  if (!found.clashes.some(isInAgedFile)) return found;
  const before = yield* search(
    trial,
    branches,
    EVERY_FILE,
    ({ mergeBase }) => trial.objects.commit(mergeBase).tree,
  );
  const preexisting = before.clashes.map(clashIdentity);
  const isFromAge = (clash: Clash): boolean =>
    isInAgedFile(clash) && preexisting.includes(clashIdentity(clash));
  return { ...found, clashes: found.clashes.filter((clash) => !isFromAge(clash)) };
}

/** `fallback` gives the tree from which a branch's files are taken where they conflict with the base. */
function search(
  trial: TrialMerges,
  { left, right }: Branches,
  scope: SearchScope,
  fallback = ({ tree }: AnalyzedBranch): Oid => tree,
): Steps<Clashes> {
  const first = trial.after(left, trial.base, fallback(left));
  return findClashes(
    trial,
    {
      left: { tree: first.tree, head: left.tree },
      right: { tree: trial.after(right, trial.base, fallback(right)).tree, head: right.tree },
      merged: trial.after(right, first, fallback(right)).tree,
    },
    scope,
  );
}
