/** A run is one launch of an agent. The service queues it, and a runner claims it, does the work and reports. */

import { randomBytes } from "node:crypto";
import type { Oid } from "../git/object.ts";
import type { Settings } from "../settings/schema.ts";
import type { RunOutput } from "./output.ts";
import type { Usage } from "./usage.ts";

/**
 * - `held`: stored, but no runner can claim it until its launch is recorded in git.
 * - `queued`, `running`, `finished`: waiting for a runner, claimed by one, and reported by it.
 * - `expired`: the runner's lease ran out.
 * - `stopped`: a person stopped it or held its phase, its card moved before it was queued, its workflow never claimed it, or
 *   its owner is gone.
 */
export const RUN_STATES = ["held", "queued", "running", "finished", "expired", "stopped"] as const;

export const RUN_KINDS = ["work", "plan", "compact", "repair"] as const;

export type RunState = (typeof RUN_STATES)[number];

/** What a run works on. A subject has at most one live run. */
export type RunSubject =
  | { readonly kind: "card"; readonly phase: string; readonly card: string }
  | { readonly kind: "branch" | "repair"; readonly branch: string };

/** The fields of every run. Runs are stored as JSON, so renaming a field changes the stored format. */
interface RunBase extends Partial<RunOutput> {
  readonly id: string;
  /** The branch that the runner checks out and pushes. */
  readonly branch: string;
  readonly state: RunState;
  /** A run stays live after it ends, until the feature that launched it has dealt with its outcome. */
  readonly live: boolean;
  /** Whether a CI workflow has been started to claim this run. */
  readonly dispatched?: boolean;
  /** The time just before that was asked for. */
  readonly dispatchedMs?: number;
  readonly heldMs?: number;
  readonly queuedMs?: number;
  readonly runner?: string;
  readonly leaseUntilMs?: number;
  /** When a runner claimed it, and when `runs.timeoutSeconds` ends it. */
  readonly startedMs?: number;
  readonly deadlineMs?: number;
  /** Set once its runner has reported, which may be after the run was stopped. */
  readonly isReported?: boolean;
  readonly usage?: Usage;
  readonly endedMs?: number;
  readonly exitCode?: number;
}

/** A run that does a card's work, or writes its plan. */
export interface CardRun extends RunBase {
  readonly kind: "work" | "plan";
  readonly phase: string;
  readonly card: string;
  /** Why the phase branch could not be merged into the run's branch, as worded for the agent's prompt. */
  readonly conflict?: string;
  /** How the card's last attempt failed, as worded for the agent's prompt. */
  readonly earlierFailure?: string;
  /** Set if the run is a repair, and not a person's launch. */
  readonly repair?: RepairCount;
  /** What is to be put right, as worded for the agent's prompt. It is dropped once the run is queued. */
  readonly task?: string;
  /** The review comments that it is to answer. */
  readonly comments?: readonly string[];
  /** How many verdicts the card's plan session held when the run was launched. */
  readonly verdicts?: number;
  /** The board commit on top of which the run's launch is logged. */
  readonly boardSha?: Oid;
  /** The tip of the run's branch when the run was queued. */
  readonly startSha?: Oid;
  /** Whether a plan run's output is too long to be a plan. */
  readonly oversize?: boolean;
  /** Why a plan run left no plan, or why a stopped run was never claimed, as worded for the halt. */
  readonly fault?: string;
}

/** A run that compacts `agentBranch`. It works on the compactor's own branch, which is `branch`. */
export interface CompactionRun extends RunBase {
  readonly kind: "compact";
  /** The agent id of the compactor. */
  readonly compactor: string;
  readonly agentId: string;
  readonly agentBranch: string;
  /** The commits after `origin`, up to and including `point`, are compacted. */
  readonly point: Oid;
  readonly origin: Oid;
  /** How many compactions of this branch have failed in a row. */
  readonly failures: number;
  /** Why the compaction ended without landing. */
  readonly why?: string;
  /** The earliest time at which the next compaction may start. */
  readonly retryMs?: number;
}

/** A run that does the next step of any branch. */
export interface BranchRepair extends RunBase {
  readonly kind: "repair";
  readonly repair: RepairCount;
  readonly startSha: Oid;
  /** The commit that the runner merges first. */
  readonly merge?: Oid;
  /** Whether a person asked for it. */
  readonly isAsked: boolean;
  /** The pull request, and its comments that the run is to answer. */
  readonly pull?: number;
  readonly comments?: readonly string[];
  /** Where the run left the branch. It is unset while a push of the run may still arrive. */
  readonly endSha?: Oid;
}

export type Run = CardRun | CompactionRun | BranchRepair;

export function isCardRun(run: Run): run is CardRun {
  return run.kind === "work" || run.kind === "plan";
}

/** Whether a runner that takes these kinds can do the run. One that names none is of a release that starts no merge. */
export function suitsRunner(run: Run, kinds: readonly Run["kind"][] | undefined): boolean {
  if (kinds) return kinds.includes(run.kind);
  return isCardRun(run) ? !(run.repair && run.conflict) : run.kind === "compact";
}

/** What a runner is told when it claims a run. */
export interface RunInstructions {
  readonly card: {
    readonly number: string;
    readonly file: string;
    readonly title: string;
    readonly text: string;
  } | null;
  readonly baseBranch: string;
  readonly baseSha: Oid;
  readonly repositoryBase?: string;
  readonly isMergeEnough?: boolean;
  readonly session: string;
  readonly mode: "default" | "plan";
  readonly prompt: string;
}

export interface ClaimedRun {
  readonly run: Run;
  readonly instructions: RunInstructions;
}

/** A summary of what the runners have done lately. */
export interface RunActivity {
  readonly queued: readonly Run[];
  /** The recent runs that ended in the period that was asked for, without their output. */
  readonly ended: readonly Run[];
  /** Whether any recent run was claimed. */
  readonly runnerSeen: boolean;
}

/** Returns the fields with which every run begins. */
export function newHeldRun(): Pick<RunBase, "id" | "state" | "live" | "heldMs"> {
  return { id: randomBytes(12).toString("hex"), state: "held", live: true, heldMs: Date.now() };
}

export function runSubject(run: Run): RunSubject {
  if (run.kind === "repair") return { kind: "repair", branch: run.branch };
  return run.kind === "compact"
    ? { kind: "branch", branch: run.agentBranch }
    : { kind: "card", phase: run.phase, card: run.card };
}

/** Whether the run's runner has reported or lost its lease. A stopped run has no outcome, so it does not count. */
export function hasEnded({ state }: Run): boolean {
  return state === "finished" || state === "expired";
}

/** Names a run in a sentence, as in "the plan run of card 12". */
export function runName(run: Run): string {
  if (run.kind === "compact") return `compaction of ${run.agentBranch}`;
  if (run.kind === "repair") return `repair of ${run.branch}`;
  return `${run.kind === "plan" ? "plan run" : run.repair ? "repair" : "run"} of card ${run.card}`;
}

export function hasTimedOut({ endedMs, deadlineMs }: Run): boolean {
  return endedMs !== undefined && endedMs === deadlineMs;
}

export interface RepairCount {
  readonly cause: RepairCause;
  /** Counts from 1, over all causes. */
  readonly attempt: number;
  /** What the earlier repairs of this count have cost. */
  readonly spentUsd: number;
}

export type RepairCause = Settings["repair"]["on"][number];
