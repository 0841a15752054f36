/** Applies the semantic rules to one branch: what it changes, and what it breaks together with the base. */

import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { ReadLog } from "../../symbols/read-log.ts";
import { type Steps, withoutPause } from "../../util/steps.ts";
import type { AnalyzedBranch, ComparedBranch } from "../analyzed-branch.ts";
import { TrialMerges } from "../trial-merges.ts";
import { lookupsOfBaseFile } from "./base-lookups.ts";
import { rememberAcrossMoves } from "./base-moves.ts";
import type { ChangeSet } from "./change-set.ts";
import { type Clashes, NO_CLASHES } from "./clash.ts";
import type { SemanticContext } from "./context.ts";
import { findClashes } from "./find-clashes.ts";
import { FinishedSearches } from "./finished-searches.ts";
import { UseJudgements } from "./judged-uses.ts";
import { type KeyChange, unpackChanges } from "./key-changes.ts";
import { EMPTY_CHANGE_SET, readChangeSet } from "./read-change-set.ts";
import { scopeOfBaseMerge } from "./search-scope.ts";

/** What the analysis of one branch keeps while it waits for a fetch, so that it goes on where it stopped. */
export class BranchProgress {
  readonly judgements = new UseJudgements();
  /** What was read for the judgements. */
  readonly log = new ReadLog();
  /** What the search for the branch's clashes with the base has done. */
  readonly searches = new FinishedSearches();
}

export function* analyzeSemantics(
  repo: RepoReader,
  base: BranchHead,
  branch: ComparedBranch,
  parsed: boolean,
  progress = new BranchProgress(),
): Steps<AnalyzedBranch> {
  const changeSet = yield* findChangeSet(repo, base, { ...branch, parsed }, progress);
  return {
    ...branch,
    parsed,
    summary: changeSet.summary,
    withBase: parsed ? yield* clashesWithBase(repo, base, branch, changeSet, progress.searches) : NO_CLASHES,
  };
}

/** Returns the branch's change set. Only its summary stays in memory, so the rest is read from the memo. */
export function changeSetOf(repo: RepoReader, base: BranchHead, branch: AnalyzedBranch): ChangeSet {
  return withoutPause(findChangeSet(repo, base, branch));
}

export function keyChangesOf(repo: RepoReader, base: BranchHead, branch: AnalyzedBranch): KeyChange[] {
  return unpackChanges(changeSetOf(repo, base, branch).changes);
}

function* findChangeSet(
  repo: RepoReader,
  base: BranchHead,
  branch: ComparedBranch & Pick<AnalyzedBranch, "parsed">,
  { judgements, log: logSoFar } = new BranchProgress(),
): Steps<ChangeSet> {
  if (branch.landed) return EMPTY_CHANGE_SET;
  const { span, tree, parsed } = branch;
  const readIn = (context: SemanticContext): Steps<ChangeSet> =>
    readChangeSet(context, span, tree, parsed, { judgements });
  if (branch.merge !== "clean")
    return yield* repo.memo.rememberInSteps(`profile ${span} ${parsed}`, () => readIn(repo));
  const readInMerge = (log: ReadLog): Steps<ChangeSet> => {
    const trial = new TrialMerges(repo, base, log);
    // The span ends at the merge's tree, which is not stored, so repeat the merge to create it.
    trial.merge(base, branch);
    return readIn(trial);
  };
  return yield* rememberAcrossMoves(
    repo,
    base,
    `profile ${branch.inputsFromBase} ${parsed}`,
    readInMerge,
    logSoFar,
  );
}

function* clashesWithBase(
  repo: RepoReader,
  base: BranchHead,
  branch: ComparedBranch,
  changeSet: ChangeSet,
  finished: FinishedSearches,
): Steps<Clashes> {
  if (branch.landed || branch.merge !== "clean" || branch.behindBy === 0) return NO_CLASHES;
  return yield* repo.memo.rememberInSteps(`clashes ${base.sha} ${branch.sha}`, () => {
    const trial = new TrialMerges(repo, base);
    return findClashes(
      trial,
      {
        left: { tree: base.tree, head: base.tree },
        right: { tree: branch.tree, head: branch.tree },
        merged: trial.after(branch).tree,
      },
      scopeOfBaseMerge(changeSet, (path) => lookupsOfBaseFile(repo, base, branch.tree, path)),
      finished,
    );
  });
}
