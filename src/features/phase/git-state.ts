/** What git says about one phase: its card, its members and their branches. */
import type { Landed } from "../../analysis/report/schema.ts";
import type { Card } from "../../board/board.ts";
import type { Oid } from "../../git/object.ts";
import type { BranchTip } from "../../repo/writer.ts";
import type { MergeObstacle } from "./merge-branch.ts";

/** Of the members that wait to be merged, this many are looked at. It bounds the merges and the requests of a pass. */
export const LOOKAHEAD_MEMBERS = 6;

export interface GitStateRequest {
  readonly phase: string;
  /** The cards that have a live run. */
  readonly live: readonly string[];
  /** The cards whose live run has ended. */
  readonly ended: readonly string[];
  /** Where the phase branch was last seen, in case it has been merged and deleted since. */
  readonly lastTip?: Oid;
  /** Whether an earlier pass saw the phase land, so that a closed phase need not be compared with the base again. */
  readonly seenLanded?: boolean;
  /** Whether a card that is no phase is about to be run alone. */
  readonly startsAlone?: boolean;
}

/** A card that a phase lists, with its task branch. */
export interface Member {
  readonly card: Card;
  readonly branch: string;
  /** Unset if the branch does not exist. */
  readonly tip?: Oid;
  /** Whether the phase branch contains `tip`. */
  readonly contained: boolean;
  /** Whether the phase branch itself once stood at `tip`. No merge brought that commit, so the branch may be empty. */
  readonly isOnPhaseLine?: boolean;
  /** What keeps the branch of a settled member from being merged. */
  readonly obstacle?: MergeObstacle;
  /** Whether merging the member would change the phase branch. It is worked out only when its run has ended. */
  readonly hasWork?: boolean;
}

export interface GitState {
  /** The id of the listing of refs that this state was read from. */
  readonly listingId: string;
  readonly base: BranchTip;
  /** The commit that the cards were read from. */
  readonly boardSha: Oid;
  readonly boardDir: string;
  /** The phase's own card, its branch, and that branch's tip if it exists. */
  readonly card: Card;
  readonly branch: string;
  readonly tip?: Oid;
  /** Whether the card is no phase, and is run alone. Until it has finished, `branch` is then the base. */
  readonly isAlone: boolean;
  /** Whether the base has changes, other than to the board, that the phase branch lacks. */
  readonly stale: boolean;
  /** What keeps those changes from being merged into the phase branch. */
  readonly baseObstacle?: MergeObstacle;
  /** Whether a person has moved the card back to `in-progress` since the phase finished. */
  readonly reopened: boolean;
  /** How the branch of a finished phase has landed in the base, if it has. */
  readonly landed: Landed | null;
  /** The members in running order, without the numbers that name no card. */
  readonly members: readonly Member[];
  /** The cards that have left the list but still have a live run. */
  readonly formerMembers: readonly Member[];
  /** The members' dependencies that lie outside the phase and are done. */
  readonly metDependencies: readonly string[];
  /** The base's newest commits, whose checks show whether the project has CI. */
  readonly recentBase: readonly Oid[];
  /** The file of the CI workflow that claims runs, if the base has it. */
  readonly workflow?: string;
}

/** Whether a phase's card is in a stage in which a pass can have something to do. */
export function isOpen({ stage }: Card): boolean {
  return stage === "in-progress" || stage === "review";
}

/** Whether a member's work has been handed in. */
export function isSettled({ stage }: Card): boolean {
  return stage === "review" || stage === "done";
}
