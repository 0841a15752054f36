/**
 * Finds the breaks that stand in the base because two branches both got in. It starts from the faults of the
 * base as it is now, which are few, and reads the history only to explain them.
 */
import type { Oid } from "../../git/object.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BRANCH_FILES_MAX, FINDINGS_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { getOrInsert } from "../../util/collections.ts";
import { faultsAt } from "../semantic/faults.ts";
import { clashIdentity, findClashes } from "../semantic/find-clashes.ts";
import { readChangeSet } from "../semantic/read-change-set.ts";
import { BASE_COMMITS_MAX, type BaseCommit, BaseHistory } from "./base-history.ts";
import { type BaseBreak, traceFault } from "./trace-fault.ts";

const STAGE = "checking the base";

export async function* findBaseBreaks(repo: RepoReader, base: BranchHead): Work<readonly BaseBreak[]> {
  const key = `base breaks ${base.sha}`;
  const found = repo.memo.has(key) ? [] : yield* search(repo, base);
  return repo.memo.remember(key, () => found);
}

async function* search(repo: RepoReader, base: BranchHead): Work<BaseBreak[]> {
  const history = new BaseHistory(repo, base.sha);
  const recent = history.commits.slice(0, BASE_COMMITS_MAX + 1);
  const start = recent[recent.length - 1];
  const changed = diffTrees(repo.objects, start.tree, base.tree, BRANCH_FILES_MAX)
    .filter(({ after }) => isRegular(after))
    .map(({ path }) => path);
  const older = yield* repo.runEach(STAGE, recent.slice(0, -1), (commit) =>
    usersBefore(repo, commit, start.sha),
  );
  const paths = [...new Set([...changed, ...older.flat()])];
  const faults = yield* repo.runEach(STAGE, paths, (path) =>
    faultsAt(history.resolver(base.tree), path)
      .filter((fault) => !fault.standsIn(history.resolver(start.tree), path))
      .map((fault) => ({ path, fault })),
  );
  const traced = yield* repo.runEach(STAGE, faults.flat(), ({ path, fault }) =>
    traceFault(repo, history, path, fault),
  );
  // An import and the calls through it are one break, which is shown at its first line.
  const lineOf = ({ clash }: BaseBreak): number => clash[clash.user ?? "right"].line;
  const distinct = new Map<string, BaseBreak>();
  for (const found of traced.flat().sort((a, b) => lineOf(a) - lineOf(b)))
    getOrInsert(distinct, clashIdentity(found.clash), () => found);
  return [...distinct.values()].slice(0, FINDINGS_MAX);
}

/**
 * A merged branch that forked before `start` can break a file that has not changed since `start`. Returns the
 * paths of such files.
 */
function usersBefore(repo: RepoReader, { sha, tree, parents }: BaseCommit, start: Oid): readonly string[] {
  if (parents.length < 2 || repo.graph.contains(parents[1], start)) return [];
  return repo.memo.remember(`broken by ${sha}`, () => {
    const [left, right] = parents.map((parent) => repo.objects.commit(parent).tree);
    const { clashes } = findClashes(repo, {
      left: { tree: left, head: tree },
      right: { tree: right, head: tree },
      merged: tree,
      words: readChangeSet(repo, [left, tree], tree, true).words,
    });
    return clashes.map((clash) => clash[clash.user ?? "right"].path);
  });
}
