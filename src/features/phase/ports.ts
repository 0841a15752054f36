/** What a pass needs from the rest of the service, for one phase of one repository. Each may throw a `Problem`. */

import type { BoardEdit } from "../../board/edits.ts";
import type { Check, Forge, Pull } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { CardRun, RunInstructions } from "../../runs/run.ts";
import type { Settings } from "../../settings/schema.ts";
import type { Gate } from "../plan/gate.ts";
import type { Plan } from "../plan/schema.ts";
import type { GitStateRequest } from "./git-state.ts";
import type { BranchMerge, BranchMergeResult } from "./merge-branch.ts";
import type { GitState, PhaseSnapshot } from "./snapshot.ts";

export interface GitPort {
  /** With `listing`, from that same listing of refs, unless there has been a push or a newer one. */
  read(inquiry: Omit<GitStateRequest, "phase" | "lastTip">, listing?: string): Promise<GitState>;
  cardTexts(blobs: readonly Oid[]): Promise<string[]>;
  /** Whether it was written, which it is only if the board is still at `sha`. */
  editBoard(sha: Oid, edits: readonly BoardEdit[], actor: string): Promise<boolean>;
  merge(integration: BranchMerge): Promise<BranchMergeResult>;
}

export type RunChange =
  /** It takes the place of a run that the phase holds for that card. */
  | {
      readonly kind: "hold";
      readonly run: Pick<CardRun, "kind" | "card" | "branch" | "conflict" | "verdicts" | "boardSha">;
    }
  | {
      readonly kind: "release";
      readonly id: string;
      readonly offer: RunInstructions;
      readonly startSha?: Oid;
    }
  | { readonly kind: "recorded"; readonly id: string; readonly fault?: string }
  /** As `recorded`, and with it the run's output becomes the card's pending plan. */
  | { readonly kind: "planned"; readonly id: string }
  /** `discard` removes a held run without a trace. */
  | { readonly kind: "stop" | "discard" | "dispatched"; readonly id: string };

export interface PostedChecks {
  readonly checks: readonly Check[];
  readonly seenMs: number;
}

export interface StorePort {
  /** Each card's last run, which is its live one if it has one. */
  runs(): Promise<CardRun[]>;
  /** Those of these sessions that have a plan. */
  gates(sessions: readonly string[]): Promise<Gate[]>;
  /** The entry at this position of a session's log, from 1. */
  plan(session: string, position: number): Promise<Plan | undefined>;
  changeRun(change: RunChange): Promise<void>;
  /** With `runEntry`, it also starts the commits' clocks for that run of the phase. */
  postedChecks(shas: readonly Oid[], runEntry?: number): Promise<PostedChecks[]>;
}

export interface PhasePorts {
  readonly settings: Settings;
  readonly git: GitPort;
  readonly store: StorePort;
  readonly forge: Forge | undefined;
  /** The phase's pull request, as an earlier pass saw it. */
  readonly lastPull?: Pull;
  /** Takes or renews the phase's lease. A pass calls it before each step that writes. */
  lock(): Promise<void>;
  /** Brings the inbox and the event feed up to this snapshot. */
  notify(snapshot: PhaseSnapshot): Promise<void>;
}
