/** What is stored of the queue and its trains. All of it is stored as JSON, so renaming a field changes the format. */

import type { CheckFailure } from "../../checks/failures.ts";
import type { Pull } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { BranchTip } from "../../repo/writer.ts";
import type { Settings } from "../../settings/schema.ts";

/** A branch that a person has queued at one commit. */
export interface QueueEntry {
  readonly id: number;
  readonly name: string;
  readonly headSha: Oid;
  readonly actor: string;
  /** When a person last asked for it. Asking again keeps its place. */
  readonly askedMs: number;
  /** Set if it was queued by this label, in this event of this pull request. */
  readonly label?: { readonly name: string; readonly event: number; readonly pull: number };
  /** Whether it was queued by itself while the base was red, and has not had its own train yet. */
  readonly goesAlone?: boolean;
  /** The pull requests that it was seen to have, and whether they were seen to be approved. */
  readonly pulls?: readonly number[];
  readonly wasApproved?: boolean;
  /** What it waits for, as a sentence. */
  readonly waitsFor?: string;
  readonly end?: EntryEnd;
  /** Whether its pull requests and the inbox have yet to hear of its end. */
  readonly isUntold?: boolean;
}

export type EntryEnd = {
  readonly atMs: number;
  /** The cause and the remedy, as sentences. */
  readonly why: string;
} & (
  | { readonly state: "landed"; readonly commit?: Oid; readonly holdsHead?: boolean }
  | {
      readonly state: "removed";
      readonly failures?: readonly CheckFailure[];
      /** The entries that rode ahead of it when it failed. */
      readonly behind?: readonly number[];
      /** Set if whoever removed it knows already, so that chat need not be told. */
      readonly isQuiet?: boolean;
    }
);

/** All that decides the commit which brings one member into a train. */
export interface MemberPlan {
  readonly entry: number;
  readonly name: string;
  readonly headSha: Oid;
  readonly title: string;
  /** The commit's time. Building it again gives the same id. */
  readonly atMs: number;
}

export interface TrainMember extends MemberPlan {
  readonly commit: Oid;
  readonly tree: Oid;
}

/** The branches that ride together, in order. Each train that is open holds all of them, or the first few. */
export interface Lineup {
  readonly base: BranchTip;
  readonly method: Settings["trains"]["method"];
  readonly members: readonly TrainMember[];
  /** Set once the member to which a log pointed has been moved to the end. */
  readonly hasGuess?: boolean;
}

export const TRAIN_STATES = ["testing", "green", "red", "ready", "landed", "superseded"] as const;

export interface TrainRecord extends Lineup {
  readonly number: number;
  readonly headSha: Oid;
  readonly tree: Oid;
  readonly state: (typeof TRAIN_STATES)[number];
  readonly why?: string;
  /** The grace period and the timeout of its checks run from this time. */
  readonly sinceMs: number;
  readonly isPushed?: boolean;
  readonly pull?: Pull;
  /** An earlier commit with the same tree, whose checks have passed. */
  readonly testedAs?: Oid;
  readonly hasPassed?: boolean;
  readonly failures?: readonly CheckFailure[];
  /** The one entry whose files the failures' logs name. */
  readonly suspect?: number;
  /** Why its being red says nothing of its members, and since when. */
  readonly excuse?: { readonly kind: "base" | "silence" | "closed"; readonly sinceMs: number };
  /** Stored before anything is sent to the base, so that a landing is recognised after a crash. */
  readonly landing?: { readonly actor: string; readonly commit: Oid };
  /** Set if the base gained something else than a tree whose checks passed. It is a sentence. */
  readonly untested?: string;
  /** The status that was last written on its head. */
  readonly shown?: string;
  /** Whether it has ended, and then whether its branch and pull request have yet to be cleared away. */
  readonly hasEnded?: boolean;
  readonly isUncleared?: boolean;
}

/** The records that a pass works with. */
export interface QueueState {
  /** Those that have not ended or are untold, and those that ended after the oldest of them was asked for. Oldest first. */
  readonly entries: readonly QueueEntry[];
  /** Those that have not ended or are uncleared, the newest few, and those that tested a tree of the lineup. Oldest first. */
  readonly trains: readonly TrainRecord[];
  readonly lineup?: Lineup;
  /** Labels that were put on before this time queue nothing. */
  readonly labelSinceMs?: number;
}

/** Changes that are stored in one transaction. */
export interface QueueChange {
  readonly entries?: readonly (Partial<QueueEntry> & Pick<QueueEntry, "id">)[];
  readonly newEntries?: readonly Omit<QueueEntry, "id">[];
  readonly trains?: readonly TrainRecord[];
  /** `null` clears it. */
  readonly lineup?: Lineup | null;
}

export function removal(
  { id }: Pick<QueueEntry, "id">,
  why: string,
  atMs: number,
  details: { failures?: readonly CheckFailure[]; behind?: readonly number[]; isQuiet?: boolean } = {},
): Pick<QueueEntry, "id" | "end" | "isUntold"> {
  return { id, end: { state: "removed", why, atMs, ...details }, isUntold: true };
}

/** Ends a train. One whose checks have decided keeps that state. */
export function ended(train: TrainRecord, why: string): TrainRecord {
  const isDecided = train.state === "green" || train.state === "red";
  return { ...train, hasEnded: true, isUncleared: true, ...(!isDecided && { state: "superseded", why }) };
}

export function short(sha: Oid): string {
  return sha.slice(0, 7);
}
