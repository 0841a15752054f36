/**
 * Digests all that a branch's merges take from the base. The digest stays the same while the base moves elsewhere, so what
 * is remembered under it need not be worked out again.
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

/** Without exactly one merge base, the input is the whole base. */
export function inputsFromBaseOf(
  objects: Objects,
  base: BranchHead,
  head: BranchHead,
  mergeBases: readonly Oid[],
): string {
  const taken =
    mergeBases.length === 1 && filesInBase(objects, base, head, objects.commit(mergeBases[0]).tree);
  return shortDigest([base.name, head.name, head.sha, mergeBases, taken || base.sha]);
}

/** Returns the base's versions of the branch's files, unless a rename may be involved. Git may seek that in any file. */
function filesInBase(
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

interface PairedBranch {
  readonly inputsFromBase: string;
  readonly roots: readonly Oid[];
}

/** Whether two branches have a commit in common that the base lacks. They then have a merge base of their own. */
export function shareCommits(left: PairedBranch, right: PairedBranch): boolean {
  return left.roots.some((root) => right.roots.includes(root));
}

/** Stands for all that the merge of two branches takes from the base. */
export function inputsOfPair(base: BranchHead, left: PairedBranch, right: PairedBranch): string {
  return `${left.inputsFromBase} ${right.inputsFromBase} ${shareCommits(left, right) ? base.sha : ""}`;
}
