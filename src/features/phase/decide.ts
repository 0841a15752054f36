/** Decides a phase's next step from a snapshot. It uses no clock, network or storage. */

import type { Card } from "../../board/board.ts";
import type { BoardEdit } from "../../board/edits.ts";
import { samePerson } from "../../board/names.ts";
import { formatStamp } from "../../board/rewrite.ts";
import type { BranchTip } from "../../repo/writer.ts";
import { whyUnclaimed } from "../../runs/dispatch.ts";
import { type CardRun, hasEnded } from "../../runs/run.ts";
import { isOpen, type Member } from "./git-state.ts";
import { describePlanFault, failureIn, type Halt } from "./halts.ts";
import { hasLaunched, logEdit, logEntry } from "./log.ts";
import { type MemberStatus, memberStatusesOf, nextInLine, unmetDependencies } from "./members.ts";
import { hasUnloggedVerdict, nextRunKind, planFaultOf, producedPlan } from "./planning.ts";
import { decideRepair } from "./repairs.ts";
import { actorOf, checksVerdictOf, isUnderWay, type PhaseSnapshot } from "./snapshot.ts";

export type PhaseStep =
  /** There is nothing to do for now. */
  | { readonly kind: "rest" }
  | { readonly kind: "edit"; readonly edits: readonly BoardEdit[]; readonly merged?: readonly Member[] }
  /** Brings a member's branch up to `from`, stores a held run, and logs the launch with `edits`. */
  | {
      readonly kind: "launch";
      readonly run: Pick<CardRun, "kind" | "card" | "verdicts" | "earlierFailure" | "repair">;
      /** The members whose merges `edits` log too. */
      readonly merged?: readonly Member[];
      readonly member: Member;
      readonly from: BranchTip;
      readonly edits: readonly BoardEdit[];
    }
  /** Queues a held run whose launch is in the log. */
  | { readonly kind: "release"; readonly run: CardRun; readonly member: Member }
  /** Removes a held run whose launch never reached the log. */
  | { readonly kind: "discard"; readonly run: CardRun }
  /** Starts the CI workflow that will claim a queued run. */
  | { readonly kind: "dispatch"; readonly run: CardRun }
  | { readonly kind: "stop"; readonly run: CardRun }
  /** Stops a queued run that its workflow will never claim. */
  | { readonly kind: "give-up"; readonly run: CardRun; readonly fault: string }
  /** Puts an ended run's outcome on its card. `toReview` is set if that moves the member to review. */
  | {
      readonly kind: "record";
      readonly run: CardRun;
      readonly edits: readonly BoardEdit[];
      readonly toReview?: Member;
      readonly fault?: string;
    }
  /** Makes a plan run's output the plan that awaits a person's verdict. */
  | { readonly kind: "request-verdict"; readonly run: CardRun }
  | { readonly kind: "log-verdict"; readonly member: Member }
  /** Merges the base (`freshen`) or a member's branch (`merge`) into the phase branch. */
  | { readonly kind: "freshen" | "merge"; readonly into: BranchTip; readonly from: BranchTip }

  /** Opens the pull request of a finished phase. */
  | { readonly kind: "open-pull" };

const REST = { kind: "rest" } as const;

export function decide(snapshot: PhaseSnapshot): PhaseStep {
  for (const run of snapshot.runs) {
    const step = run.live && stepForLiveRun(snapshot, run);
    if (step) return step;
  }
  if (isUnderWay(snapshot)) return advance(snapshot) ?? dispatch(snapshot);
  const { history, card, reopened } = snapshot;
  return history.state === "finished" && isOpen(card) && !reopened ? deliver(snapshot) : REST;
}

/** A live run goes on to its end whatever the phase's state, unless a person has put the phase on hold. */
function stepForLiveRun(snapshot: PhaseSnapshot, run: CardRun): PhaseStep | undefined {
  const { history, members, formerMembers, workflowRuns, nowMs } = snapshot;
  const member = [...members, ...formerMembers].find(({ card }) => card.number === run.card);
  if (hasEnded(run)) return record(snapshot, run, member);
  const isPhaseStopped = history.state === "stopped";
  if (isPhaseStopped) return { kind: run.state === "held" ? "discard" : "stop", run };
  if (run.state !== "held") {
    const fault = workflowRuns && whyUnclaimed(run, workflowRuns, nowMs);
    return fault ? { kind: "give-up", run, fault } : undefined;
  }
  // A held run is in the middle of its launch, perhaps after a crash. It goes ahead only if the launch is logged.
  if (hasLaunched(history, run))
    return member?.card.stage === "in-progress" ? { kind: "release", run, member } : { kind: "stop", run };
  // Until the board has moved on, the push of that log entry may still arrive, and then the run must exist.
  return run.boardSha === snapshot.boardSha ? undefined : { kind: "discard", run };
}

function record(snapshot: PhaseSnapshot, run: CardRun, member: Member | undefined): PhaseStep {
  if (!member) return { kind: "record", run, edits: [] };
  const isPlanRun = run.kind === "plan";
  const planFault = isPlanRun ? planFaultOf(run, member) : undefined;
  const fault = planFault && describePlanFault(planFault);
  // The report is on the card already if a crash came between pushing it and noting that on the run.
  if (member.card.reportedRuns.includes(run.id)) return { kind: "record", run, edits: [], fault };
  if (isPlanRun && producedPlan({ ...run, fault })) return { kind: "request-verdict", run };

  const { number, stage } = member.card;
  const heading = `${isPlanRun ? "Plan" : "Work"} report — ${formatStamp(run.endedMs ?? snapshot.nowMs)} (${run.runner})`;
  const report = { kind: "report", number, runId: run.id, heading, output: reportOf(run) } as const;
  const didWork =
    !isPlanRun && run.exitCode === 0 && member.hasWork && !(run.repair && member.tip === run.startSha);
  // A card that a person has moved meanwhile stays where they put it.
  if (stage !== "in-progress" || !(run.declined || didWork))
    return { kind: "record", run, edits: [report], fault };
  const edits = [report, { kind: "move", number, to: run.declined ? "to-do" : "review" } as const];
  return { kind: "record", run, edits, fault, toReview: run.declined ? undefined : member };
}

function reportOf({ state, output = "", declined }: CardRun): string {
  if (state === "expired") return "The run's lease ran out before it reported.";
  // The reason for declining may lie in the part of a long output that was cut off.
  const reason = declined && !output.includes("NOT READY") ? `NOT READY: ${declined}\n\n` : "";
  return reason + output || "The run reported nothing.";
}

/** Returns the next step of a phase that is under way: freshen, merge, halt, launch or finish. */
function advance(snapshot: PhaseSnapshot): PhaseStep | undefined {
  const { card, branch, tip, base, history } = snapshot;
  const halt = (cause: Halt, member?: Member, repairs?: string): PhaseStep => ({
    kind: "edit",
    edits: [logEdit(card, logEntry.halted(cause, member?.card.number, repairs))],
  });
  if (card.drift.length > 0) return halt({ kind: "drift", drift: card.drift });
  if (card.members.length === 0) return halt({ kind: "no-cards" });
  if (!tip) return halt({ kind: "phase-branch-missing", branch });
  const phaseRef = { name: branch, sha: tip };

  if (snapshot.stale) {
    const obstacle = snapshot.baseObstacle;
    if (obstacle) return halt({ kind: "freshen-blocked", base: base.name, branch, obstacle });
    return { kind: "freshen", into: phaseRef, from: base };
  }

  const statuses = memberStatusesOf(snapshot);
  const unlogged = statuses.find(
    (member) =>
      member.state === "merged" &&
      member.tip &&
      history.passed.get(member.card.number) !== (member.case ?? "merged"),
  );
  if (unlogged) return logMerge(snapshot, unlogged);
  const answered = statuses.find(
    (member) => member.state === "pending" && hasUnloggedVerdict(snapshot, member),
  );
  if (answered) return { kind: "log-verdict", member: answered };

  const front = statuses.find(({ state }) => state !== "merged");
  if (!front) return { kind: "edit", edits: [logEdit(card, logEntry.finished), move(card, "review")] };
  if (front.state === "ready" && snapshot.isAlone)
    return { kind: "edit", edits: [logEdit(card, logEntry.finishedAlone)] };
  if (front.state === "ready" && front.tip)
    return { kind: "merge", into: phaseRef, from: { name: front.branch, sha: front.tip } };

  const failed = statuses.find((member) => member.state === "halt");
  if (failed) {
    const decision = decideRepair(snapshot, failed, failed.halt);
    if (decision.kind !== "repair")
      return decision.kind === "halt" ? halt(failed.halt, failed, decision.words) : undefined;
    const { number } = failed.card;
    const { repair, attempts } = decision;
    const run = { kind: "work", card: number, verdicts: snapshot.gates[number]?.verdicts, repair } as const;
    const edits = [...editsToStart(failed.card), logEdit(card, logEntry.repair(number, repair, attempts))];
    return { kind: "launch", run, member: failed, from: phaseRef, edits };
  }

  const next = nextInLine(snapshot, statuses);
  if (!next || unmetDependencies(snapshot, statuses, next).length > 0) return undefined;
  const { number, assignee } = next.card;
  if (assignee && !samePerson(assignee, actorOf(card)))
    return halt({ kind: "held-by-other", assignee }, next);
  const run = {
    kind: nextRunKind(snapshot, next),
    card: number,
    verdicts: snapshot.gates[number]?.verdicts,
    earlierFailure: earlierFailureOf(snapshot, number),
  };
  const edits = [...editsToStart(next.card), logEdit(card, logEntry.launched(run))];
  return { kind: "launch", run, member: next, from: phaseRef, edits };
}

/** Returns how the card's last attempt failed. A run that was stopped is no attempt, and hands on what it was told. */
function earlierFailureOf({ history, runs }: PhaseSnapshot, number: string): string | undefined {
  const halt = history.standingHalts.get(number);
  const last = runs.find(({ card }) => card === number);
  return (halt && failureIn(halt)) ?? (last && !hasEnded(last) ? last.earlierFailure : undefined);
}

/** Returns the edits that leave a card in progress and claimed. A move to in-progress also claims the card. */
function editsToStart({ number, stage, assignee }: Card): BoardEdit[] {
  if (stage !== "in-progress") return [{ kind: "move", number, to: "in-progress" }];
  return assignee ? [] : [{ kind: "claim", number }];
}

/** The entry goes into one commit with the step that follows it. Git shows the merge meanwhile, so it may wait for another. */
function logMerge(snapshot: PhaseSnapshot, member: MemberStatus): PhaseStep {
  const { card, branch } = snapshot;
  const { number } = member.card;
  const isSkipped = member.case === "skipped";
  const entries = [isSkipped ? logEntry.skipped(number) : logEntry.merged(number, branch)];
  if (!isSkipped && checksVerdictOf(snapshot, member.tip ?? "")?.kind === "unchecked")
    entries.unshift(logEntry.unchecked(number));
  const passed = new Map(snapshot.history.passed).set(number, isSkipped ? "skipped" : "merged");
  const next = advance({ ...snapshot, history: { ...snapshot.history, passed } });
  if (next?.kind === "merge") return next;
  const joined =
    next?.kind === "edit" || next?.kind === "launch"
      ? next
      : ({ kind: "edit", edits: [] } as PhaseStep & { kind: "edit" });
  return {
    ...joined,
    edits: [logEdit(card, ...entries), ...joined.edits],
    merged: [...(isSkipped ? [] : [member]), ...(joined.merged ?? [])],
  };
}

function dispatch({ runs, forge, workflow }: PhaseSnapshot): PhaseStep {
  const run = runs.find(({ state, dispatched }) => state === "queued" && !dispatched);
  return run && workflow && forge === "dispatching" ? { kind: "dispatch", run } : REST;
}

/** Returns the next step of a finished phase, from its last merge until a person has landed it. */
function deliver(snapshot: PhaseSnapshot): PhaseStep {
  const { card, branch, tip, base, pull, landed, forge } = snapshot;
  if (card.stage !== "review") return { kind: "edit", edits: [move(card, "review")] };
  // A train that squashes can only close the pull request.
  if (
    pull?.state === "merged" ||
    (forge === "none" || pull?.state === "closed" ? landed : landed?.by === "ancestry")
  ) {
    const inReview = snapshot.members
      .map((member) => member.card)
      .filter(({ stage, number }) => stage === "review" && number !== card.number);
    return { kind: "edit", edits: [...inReview, card].map((each) => move(each, "done")) };
  }
  // While the forge cannot be read, the pull request may have been merged, so its branch is left alone.
  if (!tip || pull?.state === "closed" || (forge !== "none" && pull === undefined)) return REST;
  if (pull === null) return { kind: "open-pull" };
  // A push would remove the branch from the queue.
  if (snapshot.isQueued) return REST;
  // A push could take an approval away, so the branch is left alone unless it is known to have none.
  const canFreshen = snapshot.stale && !snapshot.baseObstacle && (!pull || snapshot.approved === false);
  return canFreshen ? { kind: "freshen", into: { name: branch, sha: tip }, from: base } : REST;
}

function move({ number }: Card, to: "review" | "done"): BoardEdit {
  return { kind: "move", number, to };
}
