/** The state of each member of a phase. */
import { FIX_OR_REDO, judgeChecks } from "./checks.ts";
import type { Run } from "./run.ts";
import { isSettled, type Member, mergeKey, type Snapshot } from "./snapshot.ts";

export const MEMBER_STATES = ["pending", "running", "waiting", "ready", "merged", "halt"] as const;

export interface Standing extends Member {
  readonly state: (typeof MEMBER_STATES)[number];
  readonly why?: string;
  /** When its state changes by itself. */
  readonly untilMs?: number;
}

type State = Pick<Standing, "state" | "why" | "untilMs">;

const AGAIN = "run the phase again.";

export function standingsOf(snapshot: Snapshot): Standing[] {
  return snapshot.members.map((member) => ({ ...member, ...stateOf(snapshot, member) }));
}

/** The dependencies of a member that are not met. */
export function unmetOf({ met }: Snapshot, standings: readonly Standing[], { card }: Member): string[] {
  const isMet = (number: string): boolean => {
    const inside = standings.find((other) => other.card.number === number);
    return inside ? inside.state === "merged" : met.includes(number);
  };
  return card.dependsOn.filter((number) => !isMet(number));
}

/** The member whose turn it is. The list sets the order, so a dependency can only delay it. */
export function nextInLine({ card }: Snapshot, standings: readonly Standing[]): Standing | undefined {
  const unmerged = standings.filter(({ state }) => state !== "merged");
  const next = unmerged.find(({ state }) => state === "pending");
  const launched = unmerged.filter(({ state }) => state !== "pending").length;
  return next === unmerged[0] || launched < Number(card.phase?.parallel ?? 1) ? next : undefined;
}

function stateOf(snapshot: Snapshot, { card, branch, tip, contained }: Member): State {
  const { history } = snapshot;
  const { number, stage } = card;
  const run = snapshot.runs.find((each) => each.card === number);
  // A run that is held has not been launched until the log says so.
  if (run?.live && (run.state !== "held" || history.launched.has(number)))
    return { state: "running", why: run.state === "queued" ? "waiting for a runner" : undefined };
  const vouched = history.merged.has(number) && (!tip || (!snapshot.tip && history.state === "finished"));
  if ((isSettled(card) || stage === "archive") && (contained || vouched)) return { state: "merged" };
  if (stage === "archive")
    return halt(`it is archived. Take it off the list, or bring it back; then ${AGAIN}`);
  if (isSettled(card)) {
    if (tip) return settledState(snapshot, tip);
    if (!history.everLaunched.has(number)) return { state: "merged" };
    return halt(`its branch ${branch} is missing. Push it back, or move the card to to-do; then ${AGAIN}`);
  }
  if (!history.launched.has(number)) return { state: "pending" };
  if (stage === "in-progress") return halt(`${howItEnded(run)}. Put that right, then ${AGAIN}`);
  if (run?.declined) return halt(`it declined: "${run.declined}". Answer that on the card, then ${AGAIN}`);
  return halt(`it was moved back to ${stage}. To launch it once more, ${AGAIN}`);
}

function settledState(snapshot: Snapshot, tip: string): State {
  const obstacle = snapshot.obstacles[mergeKey(snapshot.tip ?? "", tip)];
  if (obstacle) return halt(`merging it into ${snapshot.branch} ${obstacle}. ${FIX_OR_REDO}`);
  const verdict = judgeChecks(snapshot, tip);
  if (verdict.is === "halt") return halt(verdict.why);
  return verdict.is === "waiting"
    ? { state: "waiting", why: verdict.why, untilMs: verdict.untilMs }
    : { state: "ready" };
}

function howItEnded(run: Run | undefined): string {
  if (run?.state === "expired") return `its run failed: the lease of ${run.runner} ran out`;
  if (run?.state !== "finished") return "its run was lost, and ended without reaching review";
  const quote = run.lastLine ? `: "${run.lastLine}"` : "";
  return run.exitCode === 0
    ? `its run committed nothing${quote}`
    : `its run failed with exit code ${run.exitCode}${quote}`;
}

function halt(why: string): State {
  return { state: "halt", why };
}
