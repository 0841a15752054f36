/** The two sides of a merge and its result, as the semantic rules read them. */

import type { Oid } from "../../git/object.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import { siteLine, type Use } from "../../symbols/facts.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { openTree, type SemanticContext } from "./context.ts";
import { type MappedPlace, PlaceMapper, type SourcePlace } from "./places.ts";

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
}

export type SideName = "left" | "right";

export const SIDES: readonly SideName[] = ["left", "right"];

export function opposite(side: SideName): SideName {
  return side === "left" ? "right" : "left";
}

/** Read access to the left, right and merged trees of one merge. */
export class MergeTrees {
  readonly left: NameResolver;
  readonly right: NameResolver;
  readonly merged: NameResolver;
  readonly #mapper: PlaceMapper;

  constructor(
    context: SemanticContext,
    private readonly merge: CleanMerge,
  ) {
    this.left = new NameResolver(openTree(context, merge.left.tree));
    this.right = new NameResolver(openTree(context, merge.right.tree));
    this.merged = new NameResolver(openTree(context, merge.merged));
    this.#mapper = new PlaceMapper(context.objects, context.log);
  }

  /** Returns the paths in which the merge differs from one side. */
  changedSince(side: SideName): string[] {
    const { objects, root } = this[side].files;
    return diffTrees(objects, root, this.merge.merged, BRANCH_FILES_MAX).map(({ path }) => path);
  }

  /** Returns the path that a file of the merge has on one side. */
  pathOn(side: SideName, path: string): string | undefined {
    return this.#mapper.pathIn(this.merge.merged, path, this.merge[side].tree);
  }

  /** Returns the place that a line of the merge has on one side. */
  placeOn(side: SideName, place: SourcePlace): MappedPlace | undefined {
    return this.#mapper.placeIn(this.merge.merged, place, this.merge[side].tree);
  }

  /** Returns the place on one side of the first line that holds a use both there and in the merge. */
  placeOfUseOn(side: SideName, path: string, { sites }: Use): MappedPlace | undefined {
    for (const site of sites) {
      const place = this.placeOn(side, { path, line: siteLine(site) });
      if (place?.kept) return place;
    }
    return undefined;
  }

  /** Returns the path that a side's file has in the merge. */
  pathInMerge(side: SideName, path: string): string | undefined {
    return this.#mapper.pathIn(this.merge[side].tree, path, this.merge.merged);
  }

  /** Returns the place that a side's line has in the merge. */
  placeInMerge(side: SideName, place: SourcePlace): MappedPlace | undefined {
    return this.#mapper.placeIn(this.merge[side].tree, place, this.merge.merged);
  }

  /** Whether a side's line is still there in the merge. */
  keepsLine(side: SideName, place: SourcePlace): boolean {
    return this.placeInMerge(side, place)?.kept === true;
  }

  /**
   * Translates a place in the tree `from` to the head of `side`'s branch, where a person will look for it.
   * For a line that the branch removed, returns where the line was.
   */
  placeOnBranch(side: SideName, place: SourcePlace, from: SideName | "merged"): SourcePlace {
    const { path, line } = this.#mapper.placeIn(this[from].files.root, place, this.merge[side].head) ?? place;
    return { path, line };
  }
}
