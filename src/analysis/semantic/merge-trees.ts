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
      const place = this.placeOfLineOn(side, { path, line: siteLine(site) });
      if (place) return place;
    }
    return undefined;
  }

  /**
   * Returns where one side has a line of the merge, if it has it. When the other side moves code past the line, a diff may
   * take the line itself to have moved. It is then known by its text, if only this side has that, and only once.
   */
  placeOfLineOn(side: SideName, place: SourcePlace): MappedPlace | undefined {
    const own = this.placeOn(side, place);
    if (!own || own.kept) return own;
    const text = this.merged.files.lines(place.path)[place.line - 1];
    const lines = this[side].files.lines(own.path);
    const index = lines.indexOf(text);
    if (index < 0 || lines.lastIndexOf(text) > index) return undefined;
    const other = opposite(side);
    const there = this.pathOn(other, place.path);
    const isShared = there !== undefined && this[other].files.lines(there).includes(text);
    return isShared ? undefined : { path: own.path, line: index + 1, kept: true };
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
