import type { CommitGraph } from "../../git/graph.ts";
import { type Merged, merge, type Tip, type Undecided } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { editTree } from "../../git/tree-edit.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { Memo } from "../../memo.ts";
import type { Head, Workshop } from "../workshop.ts";
import type { Placed } from "./branch.ts";

/** Lands branches on the base in memory. Its trees go when it does, so each task makes its own. */
export class Landing {
  readonly objects: Objects;
  readonly memo: Memo;
  readonly #graph: CommitGraph;

  constructor(
    workshop: Workshop,
    readonly base: Head,
  ) {
    this.objects = workshop.objects.scratch();
    this.memo = workshop.memo;
    this.#graph = workshop.graph;
  }

  merge(tip: Tip, branch: Head): Merged | Undecided {
    return merge(this.objects, this.#graph, tip, branch);
  }

  /** The base with this branch in it. Where the two conflict, the branch's own files stand. */
  after(branch: Placed, tip: Tip = this.base): Tip {
    return { name: tip.name, tree: this.#forced(tip, branch), commits: [...tip.commits, branch.sha] };
  }

  /** The paths that landing this branch changes, or would if it did not conflict. */
  touchedPaths(branch: Placed): string[] {
    if (branch.merge === "clean") this.merge(this.base, branch);
    const changed = diffTrees(this.objects, ...branch.span).map(({ path }) => path);
    return [...changed, ...branch.conflicts];
  }

  #forced(tip: Tip, branch: Placed): Oid {
    const { objects } = this;
    const merged = this.merge(tip, branch);
    if (merged.result === "clean") return merged.tree;
    if (merged.result === "conflict") {
      const own = merged.paths.map((path) => [path, objects.entry(branch.tree, path)] as const);
      return editTree(objects, merged.tree, own);
    }
    const changes = diffTrees(objects, objects.commit(branch.mergeBase).tree, branch.tree, BRANCH_FILES_MAX);
    const own = changes.map(({ path, after }) => [path, after] as const);
    return editTree(objects, tip.tree, own);
  }
}
