/** Refuses a base whose history or tree is too large to analyze within a Worker's memory. */

import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { checkDepth } from "../../git/tree.ts";
import type { Progress, Work } from "../../jobs/work.ts";
import { HISTORY_COMMITS_MAX, HISTORY_FILES_MAX, HISTORY_GRACE } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { Problem } from "../../util/problem.ts";

const STEP_FOLDERS = 32;

export async function* checkRepositorySize({ graph, objects, memo }: RepoReader, base: BranchHead): Work {
  const refuse = (limit: number, things: string): never => {
    throw new Problem(
      422,
      "repository_too_large",
      `${base.name} has more than ${limit.toLocaleString("en")} ${things}, which is the most that can be compared. Register a smaller repository, such as one part of this one.`,
    );
  };
  const [commitsMax, filesMax] = [HISTORY_COMMITS_MAX, HISTORY_FILES_MAX].map(
    (limit) => limit + limit * HISTORY_GRACE,
  );
  if (graph.table.size > commitsMax && graph.diverge([base.sha], []).ours > commitsMax)
    refuse(HISTORY_COMMITS_MAX, "commits");
  const key = `files ${base.tree}`;
  const counted = memo.has(key) ? 0 : yield* countFiles(objects, base.tree, filesMax);
  if (memo.remember(key, () => counted) > filesMax) refuse(HISTORY_FILES_MAX, "files");
}

/** Counts a tree's files, and stops once past `max`. A folder that occurs in many places is read once. */
function countFiles(objects: Objects, root: Oid, max: number): Generator<Progress, number> {
  const counts = new Map<Oid, number>();
  function* countIn(oid: Oid, depth: number): Generator<Progress, number> {
    checkDepth(depth);
    const [size, folders] = objects.withUncachedTrees((trees) => {
      const tree = trees.tree(oid);
      return [tree.size, tree.folders()] as const;
    });
    let files = size - folders.length;
    for (const folder of folders)
      if (files <= max) files += counts.get(folder) ?? (yield* countIn(folder, depth + 1));
    if (counts.set(oid, files).size % STEP_FOLDERS === 0)
      yield { stage: "reading history", done: 0, total: 0 };
    return files;
  }
  return countIn(root, 0);
}
