/**
 * A branch's footing names all that its merges take from the base. It stays the same while the base moves elsewhere, so
 * what is remembered under it need not be worked out again.
 */
import { TreeAttributes } from "../../git/merge/attributes.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { foldersAbove } from "../../git/path.ts";
import { isTree } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { BranchHead } from "../../repo/reader.ts";
import { shortDigest } from "../../util/hash.ts";

/** Without exactly one merge base, the footing is the whole base. */
export function footingOf(
  objects: Objects,
  base: BranchHead,
  head: BranchHead,
  mergeBases: readonly Oid[],
): string {
  const taken =
    mergeBases.length === 1 && takenFromBase(objects, base, head, objects.commit(mergeBases[0]).tree);
  return shortDigest([base.name, head.name, head.sha, mergeBases, taken || base.sha]);
}

/** Returns the base's versions of the branch's files, unless a rename may be involved. Git may seek that in any file. */
function takenFromBase(
  objects: Objects,
  base: BranchHead,
  head: BranchHead,
  start: Oid,
): unknown[] | undefined {
  const changes = diffTrees(objects, start, head.tree, BRANCH_FILES_MAX + 1);
  if (changes.length > BRANCH_FILES_MAX || changes.some(({ after }) => !after)) return undefined;
  const paths = new Set(changes.flatMap(({ path }) => [path, ...foldersAbove(path)]));
  for (const path of paths) {
    const [was, is] = [start, base.tree].map((tree) => objects.entry(tree, path));
    if (!was !== !is || isTree(was) !== isTree(is)) return undefined;
  }
  const attributes = new TreeAttributes(objects, base.tree);
  return changes.map(({ path }) => [objects.entry(base.tree, path), attributes.inputs(path)]);
}

interface FootedBranch {
  readonly footing: string;
  readonly roots: readonly Oid[];
}

/** Names all that the merge of two branches takes from the base. Two that share commits have a merge base of their own. */
export function footingOfPair(base: BranchHead, left: FootedBranch, right: FootedBranch): string {
  const sharesCommits = left.roots.some((root) => right.roots.includes(root));
  return `${left.footing} ${right.footing} ${sharesCommits ? base.sha : ""}`;
}
