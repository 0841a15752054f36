/**
 * Finds the breaks that stand in the base because two branches both got in. It starts from the faults of the
 * base as it is now, which are few, and reads the history only to explain them.
 */

import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BASE_COMMITS_MAX, BRANCH_FILES_MAX, FINDINGS_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { sourceAt } from "../../symbols/languages/registry.ts";
import { getOrInsert } from "../../util/collections.ts";
import type { Steps } from "../../util/steps.ts";
import { openTree } from "../semantic/context.ts";
import type { Fault } from "../semantic/fault.ts";
import { faultsAt } from "../semantic/faults.ts";
import { clashIdentity } from "../semantic/find-clashes.ts";
import { readChangeSet } from "../semantic/read-change-set.ts";
import { mayBeReached } from "../semantic/search-scope.ts";
import { withoutVendored } from "../semantic/vendored.ts";
import type { BaseCommit } from "./base-commit.ts";
import { BaseHistory } from "./base-history.ts";
import { type BaseBreak, originOf, traceFault } from "./trace-fault.ts";

const STAGE = "checking the base";
/** Parsing this many files costs less than finding out which of them a merge may have broken. */
const UNSEARCHED_FILES_MAX = 64;

export async function* findBaseBreaks(repo: RepoReader, base: BranchHead): Work<readonly BaseBreak[]> {
  const key = `base breaks ${base.sha}`;
  const found = repo.memo.has(key) ? [] : yield* search(repo, base);
  return repo.memo.remember(key, () => found);
}

async function* search(repo: RepoReader, base: BranchHead): Work<BaseBreak[]> {
  const history = new BaseHistory(repo, base.sha);
  const recent = history.commits.slice(0, BASE_COMMITS_MAX + 1);
  const start = recent[recent.length - 1];
  const changed = changedFiles(repo, start.tree, base.tree);
  const older = yield* repo.runEachInSteps(STAGE, recent.slice(0, -1), (commit) =>
    olderUsers(repo, commit, start),
  );
  const isNew = (path: string, fault: Fault): boolean =>
    (!fault.lostImport || history.mayHaveResolved(fault.lostImport.from, fault.lostImport.specifier)) &&
    !fault.standsIn(history.resolver(start.tree), path);
  // A use that is older than both commits of any break cannot be part of one, unless a merged branch is older still.
  const oldest = history.resolver(history.commits[history.commits.length - 1].tree).files;
  const reachedBack = new Set(older.flat());
  const faults = yield* repo.runEach(STAGE, [...new Set([...changed, ...reachedBack])], (path) =>
    faultsAt(history.resolver(base.tree), path, reachedBack.has(path) ? undefined : oldest)
      .filter((fault) => isNew(path, fault))
      .map((fault) => ({ path, fault })),
  );
  const dated = yield* repo.runEach(STAGE, faults.flat(), ({ path, fault }) => {
    const origin = originOf(history, path, fault);
    return origin ? [{ path, fault, origin }] : [];
  });
  // The faults that arose in one commit share its rebuilt branches.
  const byCommit = dated.flat().sort((a, b) => a.origin.index - b.origin.index);
  const traced = yield* repo.runEach(STAGE, byCommit, (fault) => traceFault(repo, history, fault));
  // An import and the calls through it are one break, which is shown at its first line.
  const lineOf = ({ clash }: BaseBreak): number => clash[clash.user ?? "right"].line;
  const distinct = new Map<string, BaseBreak>();
  for (const found of traced.flat().sort((a, b) => lineOf(a) - lineOf(b)))
    getOrInsert(distinct, clashIdentity(found.clash), () => found);
  return [...distinct.values()].slice(0, FINDINGS_MAX);
}

/**
 * A merged branch that forked before `start` can break what the base gained between the two. Returns the paths of
 * the files that it may have broken there.
 */
function* olderUsers(
  repo: RepoReader,
  { tree, parents }: BaseCommit,
  start: BaseCommit,
): Steps<readonly string[]> {
  const { graph, objects } = repo;
  const [fork] = parents.length > 1 ? graph.mergeBases([parents[1]], [start.sha]) : [];
  if (!fork) return [];
  const gained = changedFiles(repo, objects.commit(fork).tree, start.tree).filter((path) => sourceAt(path));
  if (gained.length <= UNSEARCHED_FILES_MAX) return gained;
  return yield* repo.memo.rememberInSteps(`older users ${start.sha} ${parents} ${tree}`, function* () {
    const { newNames } = yield* readChangeSet(repo, [objects.commit(parents[0]).tree, tree], tree, true);
    const files = openTree(repo, start.tree);
    return mapAll(gained, (path) => (mayBeReached(files, path, newNames) ? path : [])).flat();
  });
}

function changedFiles({ objects }: RepoReader, before: Oid, after: Oid): string[] {
  return withoutVendored(diffTrees(objects, before, after, BRANCH_FILES_MAX)).flatMap((change) =>
    isRegular(change.after) ? change.path : [],
  );
}
