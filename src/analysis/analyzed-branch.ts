/** What is known about one branch after each step of the analysis. */
import type { BranchHead } from "../repo/reader.ts";
import { areTwins } from "../t2c/decisions.ts";
import type { BaseStatus } from "./base/base-status.ts";
import type { BranchCard } from "./branches/cards.ts";
import type { Landed } from "./report/schema.ts";
import type { ChangeSummary } from "./semantic/change-set.ts";
import type { Clashes } from "./semantic/clash.ts";
import type { EvidenceGap } from "./semantic/gaps.ts";

/** A branch that git has compared with the base. */
export interface ComparedBranch extends BranchHead, BaseStatus {
  /** It is `null` when there is no patch, or when another branch has this id for a different change. */
  readonly patchId: string | null;
  readonly landed: Landed | null;
  /** For a branch that does not count as landed: a commit of the base that once held all its work. */
  readonly mergedAs?: string;
}

/** A compared branch, with the results of the semantic rules. */
export interface AnalyzedBranch extends ComparedBranch {
  /** Whether the branch's source was parsed. A request can turn that off. */
  readonly parsed: boolean;
  readonly summary: ChangeSummary;
  /** The clashes with what the base has gained since the merge base. The base is their `left` side. */
  readonly withBase: Clashes;
  /** The other branches that a file which this one leaves unread could meet: that file, by their names. */
  readonly unreadMeets?: ReadonlyMap<string, EvidenceGap>;
  readonly pullRequests?: readonly number[];
  /** Set when the branch belongs to a card on the board. */
  readonly card?: BranchCard;
}

/** Returns the files that keep the branch's semantic evidence from being complete. */
export function gapsOf({ summary, withBase }: AnalyzedBranch): readonly EvidenceGap[] {
  return withBase.gaps.length === 0 ? summary.gaps : [...summary.gaps, ...withBase.gaps];
}

/** Whether two branches make the same change. */
export function areTwinBranches(a: ComparedBranch, b: ComparedBranch): boolean {
  return areTwins({ treeSha: a.tree, patchId: a.patchId }, { treeSha: b.tree, patchId: b.patchId });
}
