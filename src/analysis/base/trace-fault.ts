/** Traces a fault of the base to the two commits that cause it together. */

import { subjectOf } from "../../git/commit.ts";
import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { BASE_COMMITS_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { Clash, ClashSide } from "../semantic/clash.ts";
import { openTree } from "../semantic/context.ts";
import type { Fault } from "../semantic/fault.ts";
import { MergeTrees } from "../semantic/merge-trees.ts";
import type { BaseCommit } from "./base-commit.ts";
import type { BaseHistory } from "./base-history.ts";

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

/** A fault that the base's file at `path` has. */
export interface BaseFault {
  readonly path: string;
  readonly fault: Fault;
  readonly origin: FaultOrigin;
}

/** Returns the breaks behind a fault, with lines as they are in the base. */
export function traceFault(
  repo: RepoReader,
  history: BaseHistory,
  { path, fault, origin }: BaseFault,
): BaseBreak[] {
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

/** A fault has no origin if it is older than the commits that are searched. */
export function originOf(history: BaseHistory, path: string, fault: Fault): FaultOrigin | undefined {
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
  const isFound = index >= 0 && index < Math.min(BASE_COMMITS_MAX, commits.length - 1);
  return isFound ? { index, path: paths[index] } : undefined;
}

function explain(
  repo: RepoReader,
  history: BaseHistory,
  { index, path }: FaultOrigin,
  fault: Fault,
): BaseBreak[] {
  const { commits } = history;
  const [commit, parent] = commits.slice(index);
  const rebuilt = history.rebuiltAt(index);
  const context = { objects: rebuilt.objects, memo: repo.memo };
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
  // These are fetched first, or else each attempt would stop halfway for a file, and be made again after the fetch.
  repo.objects.need(suspects.flatMap((suspect) => rebuilt.inputsFor(suspect, involved)));
  const attempts = [
    ...suspects.map((suspect) => () => {
      const branch = rebuilt.without(suspect);
      const breaks = branch ? breaksWith(branch.tree, suspect) : [];
      // If it is enough to undo the commits in between, one of those is the cause.
      const control = breaks.length > 0 ? branch?.control() : undefined;
      return control && breaksWith(control).length > 0 ? [] : breaks;
    }),
    ...commit.parents.slice(1).map((merged) => () => breaksWith(repo.objects.commit(merged).tree)),
  ];
  let found: BaseBreak[] = [];
  mapAll(attempts, (attempt) => {
    if (found.length === 0) found = attempt();
  });
  return found;
}
