import type { Memo } from "../cache/memo.ts";
import type { CommitGraph } from "../git/graph.ts";
import {
  type MergeTip,
  type MergeVerdict,
  merge,
  mergeVerdict,
  type TreeMerge,
  type UndecidedMerge,
} from "../git/merge/merge.ts";
import type { Objects } from "../git/objects.ts";
import { diffTrees } from "../git/tree-diff.ts";
import { restorePaths } from "../git/tree-edit.ts";
import { BRANCH_FILES_MAX } from "../limits.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import type { ReadLog } from "../symbols/read-log.ts";
import type { ComparedBranch } from "./analyzed-branch.ts";
import { BaseMerges } from "./base/base-merges.ts";

/** A merge that has gone ahead in spite of any conflicts. */
export interface ForcedMerge extends MergeTip {
  /** The paths that did not merge, and at which the branch's files were taken whole. */
  readonly forced: readonly string[];
}

/**
 * Merges branches into the base in memory. The merged trees live only as long as this object, so each task
 * creates its own.
 */
export class TrialMerges {
  readonly objects: Objects;
  readonly memo: Memo;
  readonly #graph: CommitGraph;
  readonly #withBase: BaseMerges;

  constructor(
    repo: RepoReader,
    readonly base: BranchHead,
    readonly log?: ReadLog,
  ) {
    this.#withBase = BaseMerges.of(repo, base);
    this.objects = this.#withBase.objects.scratch();
    this.memo = repo.memo;
    this.#graph = repo.graph;
  }

  merge(tip: MergeTip, branch: BranchHead): TreeMerge | UndecidedMerge {
    return tip === this.base && !this.#withBase.isFull
      ? this.#withBase.merge(branch)
      : merge(this.objects, this.#graph, tip, branch);
  }

  /** Works like `merge` where the merged tree is not needed, and is faster. */
  verdict(tip: MergeTip, branch: BranchHead): MergeVerdict | UndecidedMerge {
    return mergeVerdict(this.objects, this.#graph, tip, branch);
  }

  /** Returns `tip` with the branch merged in. Where the two conflict, the files are the branch's. */
  after(branch: ComparedBranch, tip: MergeTip = this.base): ForcedMerge {
    const merged = this.merge(tip, branch);
    const isDecided = merged.result !== "unknown";
    const forced = isDecided ? merged.paths : this.#pathsChangedBy(branch);
    return {
      name: tip.name,
      tree: restorePaths(this.objects, isDecided ? merged.tree : tip.tree, forced, branch.tree),
      commits: [...tip.commits, branch.sha],
      forced,
    };
  }

  /** Returns the paths that landing the branch changes, or would change if it did not conflict. */
  touchedPaths(branch: ComparedBranch): string[] {
    // The span ends at the merge's tree, which is not stored, so repeat the merge to create it.
    if (branch.merge === "clean") this.merge(this.base, branch);
    const changed = diffTrees(this.objects, ...branch.span).map(({ path }) => path);
    return [...changed, ...branch.conflicts];
  }

  #pathsChangedBy({ mergeBase, tree }: ComparedBranch): string[] {
    const start = this.objects.commit(mergeBase).tree;
    return diffTrees(this.objects, start, tree, BRANCH_FILES_MAX).map(({ path }) => path);
  }
}
