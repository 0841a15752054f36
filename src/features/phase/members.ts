/** The state of each member of a phase. */

import { FIX_OR_REDO, judgeChecks } from "../../checks/judge.ts";
import type { CardRun } from "../../runs/run.ts";
import { isSettled, type Member } from "./git-state.ts";
import { hasLaunched, planStepOf } from "./log.ts";
import { hasUnloggedVerdict, isProposed } from "./planning.ts";
import { mergeKey, type PhaseSnapshot } from "./snapshot.ts";

export const MEMBER_STATES = ["pending", "running", "waiting", "ready", "merged", "halt"] as const;

export interface MemberStatus extends Member {
  readonly state: (typeof MEMBER_STATES)[number];
  readonly why?: string;
  /** When its state changes by itself. */
  readonly untilMs?: number;
}

type State = Pick<MemberStatus, "state" | "why" | "untilMs">;

const AGAIN = "run the phase again.";

export function memberStatusesOf(snapshot: PhaseSnapshot): MemberStatus[] {
  return snapshot.members.map((member) => ({ ...member, ...stateOf(snapshot, member) }));
}

/** The dependencies of a member that are not met. */
export function unmetOf(
  { metDependencies }: PhaseSnapshot,
  standings: readonly MemberStatus[],
  { card }: Member,
): string[] {
  const isMet = (number: string): boolean => {
    const inside = standings.find((other) => other.card.number === number);
    return inside ? inside.state === "merged" : metDependencies.includes(number);
  };
  return card.dependsOn.filter((number) => !isMet(number));
}

/** The member whose turn it is. The list sets the order, so a dependency can only delay it. */
export function nextInLine(
  { card }: PhaseSnapshot,
  standings: readonly MemberStatus[],
): MemberStatus | undefined {
  const unmerged = standings.filter(({ state }) => state !== "merged");
  const next = unmerged.find(({ state }) => state === "pending");
  const launched = unmerged.filter(({ state }) => state !== "pending").length;
  return next === unmerged[0] || launched < Number(card.phase?.parallel ?? 1) ? next : undefined;
}

function stateOf(snapshot: PhaseSnapshot, member: Member): State {
  const { card, branch, tip, contained } = member;
  const { history } = snapshot;
  const { number, stage } = card;
  const run = snapshot.runs.find((each) => each.card === number);
  // A run that is held has not been launched until the log says so.
  if (run?.live && (run.state !== "held" || hasLaunched(history, run)))
    return { state: "running", why: run.state === "queued" ? "waiting for a runner" : undefined };
  if (snapshot.gates[number]?.pending) return { state: "waiting", why: "waiting for a verdict on its plan" };
  const vouched = history.merged.has(number) && (!tip || (!snapshot.tip && history.state === "finished"));
  if ((isSettled(card) || stage === "archive") && (contained || vouched)) return { state: "merged" };
  if (stage === "archive")
    return halt(`it is archived. Take it off the list, or bring it back; then ${AGAIN}`);
  if (isSettled(card)) {
    if (tip) return settledState(snapshot, tip);
    if (!history.everLaunched.has(number)) return { state: "merged" };
    return halt(`its branch ${branch} is missing. Push it back, or move the card to to-do; then ${AGAIN}`);
  }
  const planned = history.launched.has(number) ? undefined : plannedState(snapshot, member, run);
  if (planned) return planned;
  if (run?.fault) return halt(`${run.fault}, then ${AGAIN}`);
  if (stage === "in-progress") return halt(`${howItEnded(run)}. Put that right, then ${AGAIN}`);
  if (run?.declined) return halt(`it declined: "${run.declined}". Answer that on the card, then ${AGAIN}`);
  return halt(`it was moved back to ${stage}. To launch it once more, ${AGAIN}`);
}

/** For a member whose work this run has not launched. `undefined` when its plan run left no plan. */
function plannedState(snapshot: PhaseSnapshot, member: Member, run: CardRun | undefined): State | undefined {
  const { number } = member.card;
  const step = planStepOf(snapshot.history, number);
  if (!step || (!run?.fault && hasUnloggedVerdict(snapshot, member))) return { state: "pending" };
  if (step === "abandoned") return halt(`its plan was abandoned. To have it planned anew, ${AGAIN}`);
  const lost = halt(`its plan was lost. To have it planned anew, ${AGAIN}`);
  if (step !== "planning") return snapshot.gates[number]?.last ? { state: "pending" } : lost;
  if (run?.kind !== "plan") return lost;
  // A plan that a person answered is no failure, even if the card no longer asks for one.
  return isProposed(run) ? { state: "pending" } : undefined;
}

function settledState(snapshot: PhaseSnapshot, tip: string): State {
  const obstacle = snapshot.obstacles[mergeKey(snapshot.tip ?? "", tip)];
  if (obstacle) return halt(`merging it into ${snapshot.branch} ${obstacle}. ${FIX_OR_REDO}`);
  const verdict = judgeChecks(snapshot, tip);
  if (verdict.is === "halt") return halt(verdict.why);
  return verdict.is === "waiting"
    ? { state: "waiting", why: verdict.why, untilMs: verdict.untilMs }
    : { state: "ready" };
}

function howItEnded(run: CardRun | undefined): string {
  if (run?.state === "expired") return `its run failed: the lease of ${run.runner} ran out`;
  if (run?.state === "stopped") return "its run was stopped";
  if (run?.state !== "finished") return "its run was lost, and ended without reaching review";
  const quote = run.lastLine ? `: "${run.lastLine}"` : "";
  return run.exitCode === 0
    ? `its run committed nothing${quote}`
    : `its run failed with exit code ${run.exitCode}${quote}`;
}

function halt(why: string): State {
  return { state: "halt", why };
}
