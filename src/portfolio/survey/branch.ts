import { areTwins } from "../document/decisions.ts";
import type { Landed } from "../report/schema.ts";
import type { Clashes, Gap, Summary } from "../semantic/types.ts";
import type { Head } from "../workshop.ts";
import type { BranchCard } from "./cards.ts";
import type { Standing } from "./standing.ts";

/** A branch with all that git says of it. */
export interface Placed extends Head, Standing {
  readonly patchId: string | null;
  readonly landed: Landed | null;
}

/** The same, with what the parsers say. */
export interface Branch extends Placed {
  /** Whether its source was parsed. */
  readonly parsed: boolean;
  readonly summary: Summary;
  /** With what the base has gained, which is the `left` side. */
  readonly withBase: Clashes;
  readonly pullRequests?: readonly number[];
  /** For a card's branch. */
  readonly card?: BranchCard;
}

/** The files that keep its semantic evidence from being complete. */
export function gapsOf({ summary, withBase }: Branch): readonly Gap[] {
  return withBase.gaps.length === 0 ? summary.gaps : [...summary.gaps, ...withBase.gaps];
}

export function areTwinBranches(a: Placed, b: Placed): boolean {
  return areTwins({ treeSha: a.tree, patchId: a.patchId }, { treeSha: b.tree, patchId: b.patchId });
}
