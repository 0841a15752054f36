import { displayPath } from "../../git/path.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { compareText, getOrInsert } from "../../util/collections.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import type { Report } from "./schema.ts";

const HOT_FILES_MAX = 20;

/** Returns the files that the most unlanded branches change. */
export async function* findHotFiles(
  repo: RepoReader,
  branches: readonly AnalyzedBranch[],
): Work<Report["hotFiles"]> {
  const { objects } = repo;
  const files = new Map<string, Report["hotFiles"][number]>();
  const open = branches.filter(({ landed }) => !landed);
  for (const [done, { mergeBase, tree }] of open.entries()) {
    const start = objects.commit(mergeBase).tree;
    for (const { path } of objects.withUncachedTrees((trees) =>
      diffTrees(trees, start, tree, BRANCH_FILES_MAX),
    )) {
      getOrInsert(files, path, () => ({ path: displayPath(path), branches: 0 })).branches++;
    }
    yield { stage: "counting files", done, total: open.length };
  }
  return [...files.values()]
    .filter((file) => file.branches > 1)
    .sort((a, b) => b.branches - a.branches || compareText(a.path, b.path))
    .slice(0, HOT_FILES_MAX);
}
