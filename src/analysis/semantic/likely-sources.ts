import { EMPTY_TREE, type Oid } from "../../git/object.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { isSourceOrConfig } from "../../symbols/languages/registry.ts";

/** The imports of one branch's files lead to about this many others. */
const FILES_PER_BRANCH = 16;
const SOURCES_MAX = 4096;
/** The search for sources gives up after this many times as many files. */
const FILES_PER_SOURCE_MAX = 4;

/**
 * Returns the base's source and manifests, if so many branches are about to be read that they will need much of that.
 * Fetched on demand, it would take one request for each level of imports, and each branch would be judged again after each.
 */
export function likelySources({ objects }: RepoReader, base: BranchHead, branches: number): Oid[] {
  const sourcesMax = Math.min(SOURCES_MAX, FILES_PER_BRANCH * (branches - 1));
  const limit = FILES_PER_SOURCE_MAX * sourcesMax;
  const files = objects.withUncachedTrees((trees) => diffTrees(trees, EMPTY_TREE, base.tree, limit + 1));
  const sources = new Set(
    files.flatMap(({ path, after }) =>
      after && isRegular(after) && isSourceOrConfig(path) ? after.oid : [],
    ),
  );
  return files.length > limit || sources.size > sourcesMax ? [] : [...sources];
}
