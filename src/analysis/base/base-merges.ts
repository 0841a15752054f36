import { type MergeTip, merge, type TreeMerge, type UndecidedMerge } from "../../git/merge/merge.ts";
import type { Objects } from "../../git/objects.ts";
import { MIB } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { getOrInsert } from "../../util/collections.ts";

/** How many bytes of merged trees are kept before a fresh start is made. */
const BYTES_MAX = 2 * MIB;

/** Each job makes its own `BranchHead` for the base, so these last no longer than the job. */
const current = new WeakMap<BranchHead, BaseMerges>();

/** Keeps each branch's merge with the base, which all its pairs need again. */
export class BaseMerges {
  /** Holds the merged trees and files. */
  readonly objects: Objects;
  readonly #merges = new Map<string, TreeMerge | UndecidedMerge>();

  private constructor(
    private readonly repo: RepoReader,
    private readonly base: MergeTip,
  ) {
    this.objects = repo.objects.scratch();
  }

  /** Returns the job's merges with `base`, with room for more. */
  static of(repo: RepoReader, base: BranchHead): BaseMerges {
    if (current.get(base)?.isFull) current.delete(base);
    const merges = current.get(base) ?? new BaseMerges(repo, base);
    current.set(base, merges);
    return merges;
  }

  get isFull(): boolean {
    return this.objects.weight >= BYTES_MAX;
  }

  merge(branch: BranchHead): TreeMerge | UndecidedMerge {
    return getOrInsert(this.#merges, `${branch.sha} ${branch.name}`, () =>
      merge(this.objects, this.repo.graph, this.base, branch),
    );
  }
}
