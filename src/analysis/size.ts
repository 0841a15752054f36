/** Refuses a base whose history or tree is too large to survey within a Worker's memory. */

import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { checkDepth } from "../git/tree.ts";
import type { Progress, Work } from "../jobs/work.ts";
import { HISTORY_COMMITS_MAX, HISTORY_FILES_MAX, HISTORY_GRACE } from "../limits.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import { Problem } from "../util/problem.ts";

const STEP_FOLDERS = 32;

export async function* checkSize({ graph, objects, memo }: RepoReader, base: BranchHead): Work {
  const refuse = (limit: number, things: string): never => {
    throw new Problem(
      422,
      "repository_too_large",
      `${base.name} has more than ${limit.toLocaleString("en")} ${things}, which is the most that can be compared. Register a smaller repository, such as one part of this one.`,
    );
  };
  const [commitsMost, filesMost] = [HISTORY_COMMITS_MAX, HISTORY_FILES_MAX].map(
    (limit) => limit + limit * HISTORY_GRACE,
  );
  if (graph.table.size > commitsMost && graph.diverge([base.sha], []).ours > commitsMost)
    refuse(HISTORY_COMMITS_MAX, "commits");
  const key = `files ${base.tree}`;
  const counted = memo.has(key) ? 0 : yield* countFiles(objects, base.tree, filesMost);
  if (memo.remember(key, () => counted) > filesMost) refuse(HISTORY_FILES_MAX, "files");
}

/** It stops once it is past `most`. A folder that stands in many places is read once. */
function countFiles(objects: Objects, root: Oid, most: number): Generator<Progress, number> {
  const counts = new Map<Oid, number>();
  function* countIn(oid: Oid, depth: number): Generator<Progress, number> {
    checkDepth(depth);
    const [size, folders] = objects.withPassingTrees((trees) => {
      const tree = trees.tree(oid);
      return [tree.size, tree.folders()] as const;
    });
    let files = size - folders.length;
    for (const folder of folders)
      if (files <= most) files += counts.get(folder) ?? (yield* countIn(folder, depth + 1));
    if (counts.set(oid, files).size % STEP_FOLDERS === 0)
      yield { stage: "reading history", done: 0, total: 0 };
    return files;
  }
  return countIn(root, 0);
}
