/**
 * Traces a fault of the base to the two commits that cause it together. A squash or a rebase leaves no record
 * of the branch as it was tested, so that branch is rebuilt: it is the later commit with the earlier one reverted.
 */

import { subjectOf } from "../../git/commit.ts";
import { mapAll } from "../../git/errors.ts";
import { merge } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { restorePaths } from "../../git/tree-edit.ts";
import { BASE_COMMITS_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { Clash, ClashSide } from "../semantic/clash.ts";
import { openTree } from "../semantic/context.ts";
import type { Fault } from "../semantic/fault.ts";
import { MergeTrees } from "../semantic/merge-trees.ts";
import type { BaseCommit, BaseHistory } from "./base-history.ts";

export interface NamedCommit {
  readonly sha: Oid;
  readonly subject: string;
}

export interface BaseBreak {
  /** Its left side got in first. */
  readonly clash: Clash;
  /** It is unset when a merge shows the clash, and no single commit before it can be named. */
  readonly earlier?: NamedCommit;
  /** The commit in which the break arose. */
  readonly later: NamedCommit;
}

/** Returns the breaks behind a fault that the base's file at `path` has, with lines as they are in the base. */
export function traceFault(repo: RepoReader, history: BaseHistory, path: string, fault: Fault): BaseBreak[] {
  const origin = originOf(history, path, fault);
  if (!origin) return [];
  const [tip, commit] = [history.commits[0], history.commits[origin.index]];
  const breaks = repo.memo.remember(`traced ${commit.sha} ${origin.path} ${fault.id}`, () =>
    explain(repo, history, origin, fault),
  );
  if (breaks.length > 0 && fault.isExcused?.(openTree(repo, tip.tree), path)) return [];
  const atTip = (side: ClashSide): ClashSide => {
    const { path, line } = history.mapper.placeIn(commit.tree, side, tip.tree) ?? side;
    return { ...side, path, line };
  };
  return breaks.map(({ clash, ...commits }) => ({
    ...commits,
    clash: { ...clash, left: atTip(clash.left), right: atTip(clash.right) },
  }));
}

/** The commit since which a fault has stood, and the path that its file had there. */
interface FaultOrigin {
  readonly index: number;
  readonly path: string;
}

function originOf(history: BaseHistory, path: string, fault: Fault): FaultOrigin | undefined {
  const { commits, mapper } = history;
  const paths = [path];
  for (const [index, parent] of commits.slice(1, BASE_COMMITS_MAX + 1).entries()) {
    const before = mapper.pathIn(commits[index].tree, paths[index], parent.tree);
    if (before === undefined) break;
    paths.push(before);
  }
  // Asking about all versions at once fetches them in one request. Those before the fault arose need not be read.
  let stands = true;
  const stood = mapAll(paths.entries(), ([index, at]) => {
    stands &&= fault.standsIn(history.resolver(commits[index].tree), at);
    return stands;
  });
  const index = (stood.includes(false) ? stood.indexOf(false) : paths.length) - 1;
  return index < Math.min(BASE_COMMITS_MAX, commits.length - 1) ? { index, path: paths[index] } : undefined;
}

function explain(
  repo: RepoReader,
  history: BaseHistory,
  { index, path }: FaultOrigin,
  fault: Fault,
): BaseBreak[] {
  const { commits } = history;
  const [commit, parent] = commits.slice(index);
  const context = { objects: repo.objects.scratch(), memo: repo.memo };
  const named = ({ sha }: BaseCommit): NamedCommit => ({
    sha,
    subject: subjectOf(repo.objects.commitBytes(sha)),
  });
  const breaksWith = (branch: Oid, earlier?: BaseCommit): BaseBreak[] => {
    const trees = new MergeTrees(context, {
      left: { tree: parent.tree, head: commit.tree },
      right: { tree: branch, head: commit.tree },
      merged: commit.tree,
    });
    return fault
      .explain(trees, path)
      .map((clash) => ({ clash, earlier: earlier && named(earlier), later: named(commit) }));
  };
  // The later commit may have moved the file that the earlier one edited.
  const involved = [
    path,
    history.mapper.pathIn(commit.tree, path, parent.tree) ?? path,
    ...fault.dependsOn(openTree(repo, commit.tree), path),
  ];
  const suspects = commits.filter(
    (_, at) => at > index && at <= index + BASE_COMMITS_MAX && history.changes(at, involved),
  );
  const attempts = [
    ...suspects.map((suspect) => () => {
      const branch = withoutEarlier(repo, context.objects, suspect, parent, commit);
      return branch ? breaksWith(branch, suspect) : [];
    }),
    ...commit.parents.slice(1).map((merged) => () => breaksWith(repo.objects.commit(merged).tree)),
  ];
  let found: BaseBreak[] = [];
  mapAll(attempts, (attempt) => {
    if (found.length === 0) found = attempt();
  });
  return found;
}

/**
 * Returns the tree that `commit` would have without the `earlier` one. There is none if `commit` edits what that
 * one wrote, since it was then made with knowledge of it.
 */
function withoutEarlier(
  { graph }: RepoReader,
  objects: Objects,
  earlier: BaseCommit,
  parent: BaseCommit,
  commit: BaseCommit,
): Oid | undefined {
  const mergeFrom = ({ sha }: BaseCommit, ...trees: [Oid, Oid]) => {
    const [ours, theirs] = trees.map((tree) => ({ name: tree, tree, commits: [sha] }));
    return merge(objects, graph, ours, theirs);
  };
  const before = objects.commit(earlier.parents[0]).tree;
  const reverted = mergeFrom(earlier, parent.tree, before);
  if (reverted.result === "unknown") return undefined;
  // Where commits in between build on the earlier one, the whole file goes back.
  const restored = restorePaths(objects, reverted.tree, reverted.paths, before);
  const picked = mergeFrom(parent, restored, commit.tree);
  return picked.result === "clean" ? picked.tree : undefined;
}
