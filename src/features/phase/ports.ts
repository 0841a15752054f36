/**
 * What a pass over one phase needs from the rest of the service. Every call may throw a `Problem`.
 * This is also the only file through which the phase knows the plan feature.
 */

import type { BoardEdit } from "../../board/edits.ts";
import type { Notice } from "../../chat/message.ts";
import type { PostedChecks } from "../../checks/read.ts";
import type { Pull } from "../../forge/forge.ts";
import type { ForgeClient } from "../../forge/kinds/index.ts";
import type { Oid } from "../../git/object.ts";
import type { CardRunChange } from "../../runs/changes.ts";
import type { CardRun } from "../../runs/run.ts";
import type { Usage } from "../../runs/usage.ts";
import type { Settings } from "../../settings/schema.ts";
import type { Gate, Verdict } from "../plan/gate.ts";
import type { Plan } from "../plan/schema.ts";
import type { GitState, GitStateRequest } from "./git-state.ts";
import type { BranchMerge, BranchMergeResult } from "./merge-branch.ts";

export type { Gate, Plan, Verdict };

export interface GitPort {
  /** Reads the phase. `listingId` names a listing of refs to reuse, unless there has been a push or a newer listing. */
  read(
    request: Omit<GitStateRequest, "phase" | "lastTip" | "seenLanded">,
    listingId?: string,
  ): Promise<GitState>;
  cardTexts(blobs: readonly Oid[]): Promise<string[]>;
  /** Says what the commits after `start` on a branch did to the tests, other than by merging `merged`. */
  weakenedTests(branch: string, start: Oid, merged: Oid): Promise<string[]>;
  /** Pushes the edits if the board is still at `sha`. Returns whether it did. */
  editBoard(sha: Oid, edits: readonly BoardEdit[], actor: string): Promise<boolean>;
  merge(merge: BranchMerge): Promise<BranchMergeResult>;
}

export interface StorePort {
  /** Returns each card's newest run. A live run is always the newest. */
  runs(): Promise<CardRun[]>;
  /** Whether `runs.maxDayUsd` keeps any run from starting. */
  isBudgetSpent(): Promise<boolean>;
  /** Returns the end of the output of a run that has ended. */
  outputOf(id: string): Promise<string>;
  usage(): Promise<Record<string, Usage>>;
  /** Returns the gates of those sessions that have a plan. */
  gates(sessions: readonly string[]): Promise<Gate[]>;
  /** Returns the plan at this position of a session's log, counting from 1. */
  plan(session: string, position: number): Promise<Plan | undefined>;
  changeRun(change: CardRunChange): Promise<void>;
  /** Whether a person has queued the branch for a train. */
  isQueued(branch: string): Promise<boolean>;
  /** Returns each commit's posted checks. With `runEntry`, it also starts their clocks for that run of the phase. */
  postedChecks(shas: readonly Oid[], runEntry?: number): Promise<PostedChecks[]>;
}

/** What a phase has to tell people. Announcing the same thing twice changes nothing. */
export interface Announcement {
  /** For the event log: the log entries of the phase's present run, each with its index in the whole log. */
  readonly entries: readonly { readonly text: string; readonly index: number }[];
  /** For the inbox. */
  readonly notices: readonly Notice[];
}

/** The words for each member's checks, by commit, as far as they have been read for the phase's pull request. */
export type PullDraft = Readonly<Record<Oid, string>>;

export interface PhasePorts {
  readonly settings: Settings;
  readonly git: GitPort;
  readonly store: StorePort;
  readonly forge: ForgeClient | undefined;
  /** The phase's pull request, as an earlier pass saw it. */
  readonly lastPull?: Pull;
  readonly pullDraft: { read(): PullDraft | undefined; write(draft: PullDraft | undefined): void };
  /** Takes or renews the phase's lease. A pass calls it before each step that writes. */
  lock(): Promise<void>;
  announce(announcement: Announcement): Promise<void>;
  /** Words the request for a verdict, if a plan awaits one at this gate. */
  verdictRequestNotice(gate: Gate): Notice | undefined;
}
