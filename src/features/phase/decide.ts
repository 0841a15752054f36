/** The beat: from a snapshot to the one next step. It has no clock, network or storage. */

import type { BoardEdit } from "../../board/edits.ts";
import { samePerson } from "../../board/names.ts";
import { stamp } from "../../board/rewrite.ts";
import { judgeChecks } from "../../checks/judge.ts";
import type { Ref } from "../../repo/writer.ts";
import { type CardRun, hasEnded } from "../../runs/run.ts";
import { isOpen, type Member } from "./git-state.ts";
import { entry, type Halt, hasLaunched, launchEntry } from "./log.ts";
import { type MemberStatus, memberStatusesOf, nextInLine, unmetOf } from "./members.ts";
import { hasUnloggedVerdict, isProposed, nextKind, planFault } from "./planning.ts";
import { actorOf, isUnderWay, mergeKey, type PhaseSnapshot } from "./snapshot.ts";

export type Action =
  | { readonly kind: "rest" }
  | { readonly kind: "edit"; readonly edits: readonly BoardEdit[] }
  /** Puts an ended run's outcome on its card. `reviewed` is set when that goes to review. */
  | {
      readonly kind: "record";
      readonly run: CardRun;
      readonly edits: readonly BoardEdit[];
      readonly reviewed?: Member;
      readonly fault?: string;
    }
  | { readonly kind: "release"; readonly run: CardRun; readonly member: Member }
  /** `discard` is for a run whose launch never reached the log. */
  | { readonly kind: "stop" | "discard" | "dispatch" | "request-verdict"; readonly run: CardRun }
  | { readonly kind: "log-verdict"; readonly member: Member }
  | { readonly kind: "freshen" | "merge"; readonly into: Ref; readonly from: Ref }
  | { readonly kind: "log-merge"; readonly member: Member; readonly edits: readonly BoardEdit[] }
  | {
      readonly kind: "launch";
      readonly run: Pick<CardRun, "kind" | "card" | "verdicts">;
      readonly member: Member;
      readonly from: Ref;
      readonly edits: readonly BoardEdit[];
    }
  | { readonly kind: "propose" };

const REST = { kind: "rest" } as const;

export function decide(snapshot: PhaseSnapshot): Action {
  const { history, card } = snapshot;
  const tending = snapshot.runs.flatMap((run) => (run.live && tend(snapshot, run)) || []).at(0);
  if (tending) return tending;
  if (isUnderWay(snapshot)) return advance(snapshot) ?? dispatch(snapshot);
  return history.state === "finished" && isOpen(card) ? deliver(snapshot) : REST;
}

/** Runs that are live go on to their end, whatever the phase's state, unless a person held it. */
function tend(snapshot: PhaseSnapshot, run: CardRun): Action | undefined {
  const { history } = snapshot;
  const member = [...snapshot.members, ...snapshot.formerMembers].find(
    ({ card }) => card.number === run.card,
  );
  if (hasEnded(run)) return record(snapshot, run, member);
  const isOnHold = history.state === "stopped";
  if (run.state !== "held") return isOnHold ? { kind: "stop", run } : undefined;
  if (isOnHold) return { kind: "discard", run };
  // A crash came in the middle of its launch. With the log line it goes ahead, and without it starts over.
  if (hasLaunched(history, run))
    return member?.card.stage === "in-progress" ? { kind: "release", run, member } : { kind: "stop", run };
  // Until the board has moved on, the push of that line may still arrive, and must find a run.
  return run.boardSha === snapshot.boardSha ? undefined : { kind: "discard", run };
}

function record(snapshot: PhaseSnapshot, run: CardRun, member: Member | undefined): Action {
  if (!member) return { kind: "record", run, edits: [] };
  const planning = run.kind === "plan";
  const fault = planning ? planFault(run, member) : undefined;
  if (member.card.reportedRuns.includes(run.id)) return { kind: "record", run, edits: [], fault };
  if (planning && isProposed({ ...run, fault })) return { kind: "request-verdict", run };
  const { number, stage } = member.card;
  const heading = `${planning ? "Plan" : "Work"} report — ${stamp(run.endedMs ?? snapshot.nowMs)} (${run.runner})`;
  const report = { kind: "report", number, runId: run.id, heading, output: reportOf(run) } as const;
  const worked = !planning && run.exitCode === 0 && member.hasWork;
  // A card that a person has moved meanwhile stays where they put it.
  if (stage !== "in-progress" || !(run.declined || worked))
    return { kind: "record", run, edits: [report], fault };
  const edits = [report, { kind: "move", number, to: run.declined ? "to-do" : "review" } as const];
  return { kind: "record", run, edits, fault, reviewed: run.declined ? undefined : member };
}

function reportOf({ state, output = "", declined }: CardRun): string {
  if (state === "expired") return "The run's lease ran out before it reported.";
  // The reason may lie in the part of a long output that is cut off.
  const reason = declined && !output.includes("NOT READY") ? `NOT READY: ${declined}\n\n` : "";
  return reason + output || "The run reported nothing.";
}

function advance(snapshot: PhaseSnapshot): Action | undefined {
  const { card, branch, tip, base, history } = snapshot;
  const halt = (found: Halt): Action => ({ kind: "edit", edits: [log(snapshot, entry.halted(found))] });
  if (card.drift.length > 0)
    return halt({ why: `the list has drift: ${card.drift.join("; and ")}. Then run the phase again.` });
  if (card.members.length === 0)
    return halt({ why: "the list has no cards. Add some, then run the phase again." });
  if (!tip)
    return halt({
      why: `its branch ${branch} is missing. Push it back, or run the phase again to cut a new one.`,
    });
  const into = { name: branch, sha: tip };

  if (snapshot.stale) {
    const obstacle = snapshot.obstacles[mergeKey(tip, base.sha)];
    if (!obstacle) return { kind: "freshen", into, from: base };
    return halt({
      why: `merging ${base.name} into ${branch} ${obstacle}. Push a fix to ${branch}, then run the phase again.`,
    });
  }

  const standings = memberStatusesOf(snapshot);
  const unlogged = standings.find(
    (member) => member.state === "merged" && member.tip && !history.merged.has(member.card.number),
  );
  if (unlogged) return logMerge(snapshot, unlogged);
  const answered = standings.find(
    (member) => member.state === "pending" && hasUnloggedVerdict(snapshot, member),
  );
  if (answered) return { kind: "log-verdict", member: answered };
  const front = standings.find(({ state }) => state !== "merged");
  if (!front) return { kind: "edit", edits: [log(snapshot, entry.finished)] };
  if (front.state === "ready" && front.tip)
    return { kind: "merge", into, from: { name: front.branch, sha: front.tip } };

  const failed = standings.find(({ state }) => state === "halt");
  if (failed) return halt({ at: failed.card.number, why: failed.why ?? "" });

  const next = nextInLine(snapshot, standings);
  if (!next || unmetOf(snapshot, standings, next).length > 0) return undefined;
  const { number, stage, assignee } = next.card;
  if (assignee && !samePerson(assignee, actorOf(card)))
    return halt({
      at: number,
      why: `${assignee} holds it. Have them hand it over, or move it to backlog; then run the phase again.`,
    });
  const run = { kind: nextKind(snapshot, next), card: number, verdicts: snapshot.gates[number]?.verdicts };
  const taking: BoardEdit[] =
    stage !== "in-progress"
      ? [{ kind: "move", number, to: "in-progress" }]
      : assignee
        ? []
        : [{ kind: "claim", number }];
  return {
    kind: "launch",
    run,
    member: next,
    from: into,
    edits: [...taking, log(snapshot, launchEntry(run))],
  };
}

function logMerge(snapshot: PhaseSnapshot, member: MemberStatus): Action {
  const { number } = member.card;
  const unchecked =
    judgeChecks(snapshot, member.tip ?? "").is === "unchecked" ? [entry.unchecked(number)] : [];
  return {
    kind: "log-merge",
    member,
    edits: [log(snapshot, ...unchecked, entry.merged(number, snapshot.branch))],
  };
}

function dispatch({ runs, forge, workflow }: PhaseSnapshot): Action {
  const run = runs.find(({ state, dispatched }) => state === "queued" && !dispatched);
  return run && workflow && forge === "dispatching" ? { kind: "dispatch", run } : REST;
}

/** From the last merge until a person has landed the phase. */
function deliver(snapshot: PhaseSnapshot): Action {
  const { card, branch, tip, base, pull, landed, forge } = snapshot;
  const move = (number: string, to: "review" | "done"): BoardEdit => ({ kind: "move", number, to });
  if (card.stage !== "review") return { kind: "edit", edits: [move(card.number, "review")] };
  if (pull?.state === "merged" || (forge === "none" ? landed : landed?.by === "ancestry")) {
    const inReview = snapshot.members
      .filter((member) => member.card.stage === "review")
      .map((member) => member.card);
    return { kind: "edit", edits: [...inReview, card].map(({ number }) => move(number, "done")) };
  }
  // While the forge cannot say, the pull request may have been merged, and then its branch is left alone.
  if (!tip || pull?.state === "closed" || (forge !== "none" && pull === undefined)) return REST;
  if (pull === null) return { kind: "propose" };
  const canFreshen = snapshot.stale && !snapshot.obstacles[mergeKey(tip, base.sha)];
  return canFreshen ? { kind: "freshen", into: { name: branch, sha: tip }, from: base } : REST;
}

export function log({ card }: Pick<PhaseSnapshot, "card">, ...entries: string[]): BoardEdit {
  return { kind: "log", number: card.number, entries };
}
