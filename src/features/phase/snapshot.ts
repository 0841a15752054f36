/** All that is known when the next step of a phase is decided. It is plain data, so the decision can be pure. */

import type { Card } from "../../board/board.ts";
import { type ChecksVerdict, judgeChecks } from "../../checks/judge.ts";
import type { CommitChecks } from "../../checks/read.ts";
import type { ReviewComment } from "../../forge/feedback/feedback.ts";
import type { Check, Pull, WorkflowRun } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { CardRun, RepairCause } from "../../runs/run.ts";
import type { Usage } from "../../runs/usage.ts";
import type { Settings } from "../../settings/schema.ts";
import type { GitState, Member } from "./git-state.ts";
import type { PhaseHistory } from "./log.ts";
import type { Gate } from "./ports.ts";

export interface PhaseSnapshot extends GitState {
  readonly nowMs: number;
  readonly settings: Settings["checks"];
  readonly repair: Settings["repair"];
  /** The unanswered review comments of the members that a repair may answer them for, by card number. */
  readonly comments: Readonly<Record<string, readonly ReviewComment[] | undefined>>;
  /** What each card's runs have cost. */
  readonly usage: Readonly<Record<string, Usage | undefined>>;
  readonly history: PhaseHistory;
  /** The newest run of each card that was launched, and after it any that is held. This includes every live run. */
  readonly runs: readonly CardRun[];
  /** The plan gate of each member that has a plan, by card number. */
  readonly gates: Readonly<Record<string, Gate | undefined>>;
  /** The checks of the commits that the phase is waiting for. */
  readonly checks: Readonly<Record<Oid, CommitChecks>>;
  /** This is read only when a verdict depends on it, and is unset while it is not known. */
  readonly baseChecks?: readonly Check[];
  /** Whether there is a forge, and whether it can dispatch a workflow. */
  readonly forge: "none" | "plain" | "dispatching";
  /** The runs of the runner's workflow, newest first. They are read only while a queued run waits for one. */
  readonly workflowRuns?: readonly WorkflowRun[];
  /** The pull request of a finished phase. It is `null` if the forge has none, and unset if that is not known. */
  readonly pull?: Pull | null;
  /** Whether anyone has approved that pull request. It is read only when the base could be merged into its branch. */
  readonly approved?: boolean;
  /** Whether the branch of a finished phase is queued for a train. It is read at the same times. */
  readonly isQueued?: boolean;
}

/** Whether the phase may launch and merge members. */
export function isUnderWay({ history, card }: Pick<PhaseSnapshot, "history" | "card">): boolean {
  return history.state === "running" && card.stage === "in-progress";
}

/** Returns the verdict on a commit's checks, or `undefined` if the snapshot does not hold them. */
export function checksVerdictOf(snapshot: PhaseSnapshot, sha: Oid): ChecksVerdict | undefined {
  const { checks, settings, nowMs, history, baseChecks } = snapshot;
  const wasRed = history.halts.some((halt) => halt.kind === "checks-red" && sha.startsWith(halt.shortSha));
  return checks[sha] && judgeChecks(checks[sha], { settings, nowMs, wasRed, baseChecks });
}

/** Returns the name under which a pass over this phase commits. */
export function actorOf({ assignee }: Card): string {
  return assignee ?? "Branchyard";
}

/** Returns how many repairs a member may have for this cause. */
export function attemptsOf(
  { repair }: Pick<PhaseSnapshot, "repair">,
  { card }: Member,
  cause: RepairCause,
): number {
  return repair.on.includes(cause) ? (card.repairs ?? repair.attempts) : 0;
}

/** Whether a member's review comments must be read before it is merged. */
export function awaitsComments(
  snapshot: Pick<PhaseSnapshot, "repair" | "forge" | "history" | "card">,
  member: Member,
): boolean {
  const isDue = isUnderWay(snapshot) && member.card.stage === "review" && !!member.tip && !member.contained;
  return isDue && snapshot.forge !== "none" && attemptsOf(snapshot, member, "review") > 0;
}
