import type { BranchHead } from "../repo/reader.ts";
import { areTwins } from "../t2c/decisions.ts";
import type { BaseStatus } from "./base-status.ts";
import type { BranchCard } from "./cards.ts";
import type { Landed } from "./report/schema.ts";
import type { Clashes, Gap, Summary } from "./semantic/types.ts";

/** A branch with all that git says of it. */
export interface ComparedBranch extends BranchHead, BaseStatus {
  readonly patchId: string | null;
  readonly landed: Landed | null;
}

/** The same, with what the parsers say. */
export interface AnalyzedBranch extends ComparedBranch {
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
export function gapsOf({ summary, withBase }: AnalyzedBranch): readonly Gap[] {
  return withBase.gaps.length === 0 ? summary.gaps : [...summary.gaps, ...withBase.gaps];
}

export function areTwinBranches(a: ComparedBranch, b: ComparedBranch): boolean {
  return areTwins({ treeSha: a.tree, patchId: a.patchId }, { treeSha: b.tree, patchId: b.patchId });
}
