/**
 * A squash or a rebase leaves no record of the branch as it was tested, so that branch is rebuilt: it is the later
 * commit with the earlier one reverted.
 */

import { merge } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { restorePaths } from "../../git/tree-edit.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { getOrInsert } from "../../util/collections.ts";
import type { BaseCommit } from "./base-commit.ts";

export interface RebuiltBranch {
  /** The later commit's tree without the earlier one. */
  readonly tree: Oid;
  /** Where whole files had to go back, returns the tree in which they lose only what the commits in between did to them. */
  control(): Oid | undefined;
}

/** The trees that one commit would have had without each earlier one. All the faults that arose in it share them. */
export class RebuiltBranches {
  /** Holds the rebuilt trees. */
  readonly objects: Objects;
  readonly #trees = new Map<BaseCommit, RebuiltBranch | undefined>();
  readonly #changes = new Map<BaseCommit, readonly TreeChange[]>();

  constructor(
    private readonly repo: RepoReader,
    readonly commit: BaseCommit,
    private readonly parent: BaseCommit,
  ) {
    this.objects = repo.objects.scratch();
  }

  /** Returns the files that are merged to undo an earlier commit, and those that this brings back at the paths in `read`. */
  inputsFor(earlier: BaseCommit, read: readonly string[]): Oid[] {
    const { objects, parent, commit } = this;
    const changes = getOrInsert(this.#changes, earlier, () =>
      diffTrees(objects, objects.commit(earlier.parents[0]).tree, earlier.tree, BRANCH_FILES_MAX),
    );
    return changes.flatMap(({ path, before, after }) => {
      const later = [parent, commit].map(({ tree }) => objects.entry(tree, path));
      const isNeeded = later.some((entry) => entry?.oid !== after?.oid) || read.includes(path);
      return isNeeded
        ? [before, after, ...later].flatMap((entry) => (entry && isRegular(entry) ? entry.oid : []))
        : [];
    });
  }

  /** There is no such tree if the commit edits what the `earlier` one wrote, since it was then made with knowledge of it. */
  without(earlier: BaseCommit): RebuiltBranch | undefined {
    if (!this.#trees.has(earlier)) this.#trees.set(earlier, this.#rebuild(earlier));
    return this.#trees.get(earlier);
  }

  #rebuild(earlier: BaseCommit): RebuiltBranch | undefined {
    const { objects, parent, commit } = this;
    const mergeFrom = ({ sha }: BaseCommit, ...trees: [Oid, Oid]) => {
      const [ours, theirs] = trees.map((tree) => ({ name: tree, tree, commits: [sha] }));
      return merge(objects, this.repo.graph, ours, theirs);
    };
    const before = objects.commit(earlier.parents[0]).tree;
    const reverted = mergeFrom(earlier, parent.tree, before);
    if (reverted.result === "unknown") return undefined;
    // Where commits in between build on the earlier one, the whole file goes back.
    const pickOnto = (tree: Oid, files: Oid): Oid | undefined => {
      const picked = mergeFrom(parent, restorePaths(objects, tree, reverted.paths, files), commit.tree);
      return picked.result === "clean" ? picked.tree : undefined;
    };
    const tree = pickOnto(reverted.tree, before);
    if (!tree) return undefined;
    return {
      tree,
      control: () => (reverted.paths.length > 0 ? pickOnto(parent.tree, earlier.tree) : undefined),
    };
  }
}
