/**
 * Digests all that a branch's merges take from the base. The digest stays the same while the base moves elsewhere, so what
 * is remembered under it need not be worked out again.
 */
import { TreeAttributes } from "../../git/merge/attributes.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { basename, foldersAbove } from "../../git/path.ts";
import { isTree } from "../../git/tree.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { shortDigest } from "../../util/hash.ts";

export interface BaseInputs {
  /** A digest of all that the branch's merge takes from the base. */
  readonly inputsFromBase: string;
  /** Whether git may seek a rename when it merges this branch, or another one after it. */
  readonly involvesRenames: boolean;
}

/** Without exactly one merge base, the input is the whole base. */
export function baseInputsOf(
  repo: RepoReader,
  base: BranchHead,
  head: BranchHead,
  mergeBases: readonly Oid[],
): BaseInputs {
  const { objects } = repo;
  const digestOf = (...taken: unknown[]): string =>
    shortDigest([base.name, head.name, head.sha, mergeBases, ...taken]);
  const start = mergeBases.length === 1 && objects.commit(mergeBases[0]).tree;
  const changes = start ? diffTrees(objects, start, head.tree, BRANCH_FILES_MAX + 1) : [];
  if (!start || changes.length > BRANCH_FILES_MAX)
    return { inputsFromBase: digestOf(base.sha), involvesRenames: false };
  const attributes = new TreeAttributes(objects, base.tree);
  const versions = changes.map(({ path }) => [objects.entry(base.tree, path), attributes.inputs(path)]);
  const involvesRenames =
    changes.some(({ after }) => !after) || meetsNewLayout(objects, base, start, changes);
  return {
    inputsFromBase: digestOf(versions, involvesRenames && renameInputs(repo, base, mergeBases[0])),
    involvesRenames,
  };
}

/** Whether the base has added or deleted a file or a folder on the way to one of the changes. */
function meetsNewLayout(
  objects: Objects,
  base: BranchHead,
  start: Oid,
  changes: readonly TreeChange[],
): boolean {
  return [...new Set(changes.flatMap(({ path }) => [path, ...foldersAbove(path)]))].some((path) => {
    const [was, is] = [start, base.tree].map((tree) => objects.entry(tree, path));
    return !was !== !is || isTree(was) !== isTree(is);
  });
}

/** Digests the files that the base has added and deleted since a merge base, among which git seeks renames. */
function renameInputs({ objects, memo }: RepoReader, base: BranchHead, mergeBase: Oid): string {
  return memo.remember(`renames ${mergeBase} ${base.sha}`, () => {
    const changes = diffTrees(objects, objects.commit(mergeBase).tree, base.tree, BRANCH_FILES_MAX + 1);
    // A renamed file is merged by the attributes of its new path.
    const matters = ({ path, before, after }: TreeChange): boolean =>
      !before || !after || basename(path) === ".gitattributes";
    return changes.length > BRANCH_FILES_MAX ? base.sha : shortDigest(changes.filter(matters));
  });
}

interface PairedBranch extends BaseInputs {
  readonly mergeBase: Oid;
  readonly roots: readonly Oid[];
}

/** Whether two branches have a commit in common that the base lacks. They then have a merge base of their own. */
export function shareCommits(left: PairedBranch, right: PairedBranch): boolean {
  return left.roots.some((root) => right.roots.includes(root));
}

/** Stands for all that the merge of two branches takes from the base. */
export function inputsOfPair(
  repo: RepoReader,
  base: BranchHead,
  left: PairedBranch,
  right: PairedBranch,
): string {
  const both = `${left.inputsFromBase} ${right.inputsFromBase}`;
  if (shareCommits(left, right)) return `${both} ${base.sha}`;
  if (left.involvesRenames === right.involvesRenames) return both;
  // A file that one deletes is sought among all that the base has added since the other began.
  return `${both} ${renameInputs(repo, base, (left.involvesRenames ? right : left).mergeBase)}`;
}
