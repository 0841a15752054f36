import type { Oid } from "../../git/object.ts";
import { Resolver } from "../../symbols/resolver.ts";
import { SourceTree } from "../../symbols/snapshot.ts";
import type { Context } from "./context.ts";
import { Atlas, type Located, type Place } from "./places.ts";

interface MergeSide {
  /** The tree that this side brings to the merge. */
  readonly tree: Oid;
  /** The tree that a person sees on the branch. Findings give their line numbers in this tree. */
  readonly head: Oid;
}

/** Two sides and the tree of their clean merge. */
export interface CleanMerge {
  readonly left: MergeSide;
  readonly right: MergeSide;
  readonly merged: Oid;
  /** The right side's `ChangeSet.words`, given when the left side is too large to parse whole. */
  readonly words?: readonly string[];
}

export type Side = "left" | "right";

export const SIDES: readonly Side[] = ["left", "right"];

export function opposite(side: Side): Side {
  return side === "left" ? "right" : "left";
}

/** Read access to the left, right and merged trees of one merge. */
export class MergeTrees {
  readonly left: Resolver;
  readonly right: Resolver;
  readonly merged: Resolver;
  readonly #mapper: Atlas;

  constructor(
    { objects, memo }: Context,
    private readonly merge: CleanMerge,
  ) {
    this.left = new Resolver(new SourceTree(objects, memo, merge.left.tree));
    this.right = new Resolver(new SourceTree(objects, memo, merge.right.tree));
    this.merged = new Resolver(new SourceTree(objects, memo, merge.merged));
    this.#mapper = new Atlas(objects);
  }

  /** Returns the path that a file of the merge has on one side. */
  pathOn(side: Side, path: string): string | undefined {
    return this.#mapper.pathIn(this.merge.merged, path, this.merge[side].tree);
  }

  /** Returns the place that a line of the merge has on one side. */
  placeOn(side: Side, place: Place): Located | undefined {
    return this.#mapper.placeIn(this.merge.merged, place, this.merge[side].tree);
  }

  /** Whether a side's line is still there in the merge. */
  crosses(side: Side, place: Place): boolean {
    return this.#mapper.placeIn(this.merge[side].tree, place, this.merge.merged)?.kept === true;
  }

  /**
   * Translates a place in the tree `from` to the head of `side`'s branch, where a person will look for it.
   * For a line that the branch removed, returns where the line was.
   */
  shown(side: Side, place: Place, from: Side | "merged"): Place {
    const { path, line } = this.#mapper.placeIn(this[from].files.root, place, this.merge[side].head) ?? place;
    return { path, line };
  }
}
