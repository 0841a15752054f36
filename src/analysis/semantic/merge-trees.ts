import { Resolver } from "../../symbols/resolver.ts";
import { SourceTree } from "../../symbols/snapshot.ts";
import { Atlas, type Located } from "./places.ts";
import type { CleanMerge, Context, Place } from "./types.ts";

export type Side = "left" | "right";

export const SIDES: readonly Side[] = ["left", "right"];

export function opposite(side: Side): Side {
  return side === "left" ? "right" : "left";
}

/** The three trees of a meeting, open for reading. */
export class MergeTrees {
  readonly left: Resolver;
  readonly right: Resolver;
  readonly merged: Resolver;
  readonly #atlas: Atlas;

  constructor(
    { objects, memo }: Context,
    private readonly meeting: CleanMerge,
  ) {
    this.left = new Resolver(new SourceTree(objects, memo, meeting.left.tree));
    this.right = new Resolver(new SourceTree(objects, memo, meeting.right.tree));
    this.merged = new Resolver(new SourceTree(objects, memo, meeting.merged));
    this.#atlas = new Atlas(objects);
  }

  /** What a side calls a file of the merge. */
  pathOn(side: Side, path: string): string | undefined {
    return this.#atlas.pathIn(this.meeting.merged, path, this.meeting[side].tree);
  }

  /** Where a side has a line of the merge. */
  placeOn(side: Side, place: Place): Located | undefined {
    return this.#atlas.placeIn(this.meeting.merged, place, this.meeting[side].tree);
  }

  /** Whether a side's line is still there in the merge. */
  crosses(side: Side, place: Place): boolean {
    return this.#atlas.placeIn(this.meeting[side].tree, place, this.meeting.merged)?.kept === true;
  }

  /** Where a person finds a place of one of the three trees on `side`'s branch, or would before its removal. */
  shown(side: Side, place: Place, from: Side | "merged"): Place {
    const { path, line } =
      this.#atlas.placeIn(this[from].files.root, place, this.meeting[side].head) ?? place;
    return { path, line };
  }
}
