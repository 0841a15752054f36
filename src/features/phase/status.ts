/**
 * What a person is told about where a phase stands. A phase's `state` is only what its log says, so this also weighs its
 * card's stage, its runs and what is known of its landing.
 */

import type { Pull } from "../../forge/forge.ts";
import { PHASE_STATES } from "./log.ts";
import type { MemberStatus } from "./members.ts";
import type { PhaseSnapshot } from "./snapshot.ts";

export const PHASE_STATUSES = [...PHASE_STATES, "paused", "reopened", "landed", "closed"] as const;

interface PhaseStatus {
  readonly status: (typeof PHASE_STATUSES)[number];
  /** The cause and the remedy, for a status that the log does not explain. */
  readonly why?: string;
}

/** What passes have seen that a later snapshot may no longer show. */
export interface PhaseMemory {
  readonly pull?: Pull;
  /** The index of the log entry that finished the phase, once the phase has been seen to land. */
  readonly landedEntry?: number;
  /** The indexes of the log entries whose runs were stopped before a runner took them. */
  readonly neverStarted?: readonly number[];
}

/** Returns the memory with all that this snapshot adds to it. */
export function remember(old: PhaseMemory, snapshot: PhaseSnapshot): PhaseMemory {
  const pull = snapshot.pull === undefined ? old.pull : (snapshot.pull ?? undefined);
  const { state, stateEntry } = snapshot.history;
  const isFinished = state === "finished";
  const hasLanded = old.landedEntry === stateEntry || pull?.state === "merged" || !!snapshot.landed;
  const neverStarted = [...new Set([...(old.neverStarted ?? []), ...unclaimedLaunches(snapshot, "stopped")])];
  return {
    pull: isFinished ? pull : undefined,
    landedEntry: isFinished && hasLanded ? stateEntry : undefined,
    neverStarted: neverStarted.length > 0 ? neverStarted : undefined,
  };
}

export function phaseStatusOf(
  { card: { stage }, history: { state }, branch, base, reopened }: PhaseSnapshot,
  members: readonly MemberStatus[],
  { pull, landedEntry }: PhaseMemory,
): PhaseStatus {
  if (state === "running" && stage !== "in-progress")
    return {
      status: "paused",
      why: `its card is in ${stage}, so nothing is launched or merged. Move it to in-progress to go on.`,
    };
  if (state !== "finished") return { status: state };
  if (reopened)
    return {
      status: "reopened",
      why: "its card was moved back to in-progress. Run the phase again, or move the card to review.",
    };
  if (stage === "backlog" || stage === "to-do")
    return {
      status: "reopened",
      why: `its card was moved back to ${stage}. Move it to in-progress, then run the phase again.`,
    };
  const landed = landedEntry !== undefined;
  // A branch that never gained anything is contained in the base too.
  if (landed && !pull && members.every((member) => member.case === "skipped"))
    return { status: "closed", why: "every card was skipped, so it had nothing to land." };
  if (landed) return { status: "landed" };
  if (stage === "done" || stage === "archive")
    return {
      status: "closed",
      why: `its card is in ${stage}, but ${branch} is not known to have landed in ${base.name}.`,
    };
  if (pull?.state === "closed")
    return {
      status: "closed",
      why: "its pull request was closed without a merge. Reopen that, or move the card out of review.",
    };
  return { status: "finished" };
}

/**
 * Returns the log in the words in which it is shown. On the card, a launch is logged as started before any runner can
 * take it, so one that no runner has taken is reworded.
 */
export function shownLog(snapshot: PhaseSnapshot, { neverStarted = [] }: PhaseMemory): string[] {
  const queued = unclaimedLaunches(snapshot, "queued");
  return (snapshot.card.phase?.log ?? []).map(({ text }, index) => {
    const [, card, deed] = /^(#?\d+) (started|planning)$/.exec(text) ?? [];
    const launch = `${card} queued${deed === "planning" ? " for a plan" : ""}`;
    if (card && queued.includes(index)) return `${launch}, and waiting for a runner`;
    return card && neverStarted.includes(index) ? `${launch}, and stopped before a runner took it` : text;
  });
}

/** Returns the indexes of the log entries that launched the runs in this state which no runner has had. */
function unclaimedLaunches({ runs, history }: PhaseSnapshot, state: "queued" | "stopped"): number[] {
  return runs
    .filter((run) => run.state === state && !run.runner)
    .flatMap(({ card }) => history.launchEntries.get(card) ?? []);
}
