/** Works out the state of each member of a phase, and which member is next. */

import { listNames } from "../../analysis/report/wording.ts";
import type { Oid } from "../../git/object.ts";
import type { CardRun } from "../../runs/run.ts";
import { isSettled, type Member } from "./git-state.ts";
import { describeObstacle, type Halt } from "./halts.ts";
import { hasLaunched, planStepOf } from "./log.ts";
import { hasUnloggedVerdict, producedPlan } from "./planning.ts";
import { awaitsComments, checksVerdictOf, isUnderWay, type PhaseSnapshot } from "./snapshot.ts";

export const MEMBER_STATES = ["pending", "running", "waiting", "ready", "merged", "halt"] as const;

/** The finer cases of `running`, `waiting` and `merged`, in which the state's own name would mislead a person. */
export const MEMBER_CASES = ["queued", "conflict", "skipped"] as const;

type MemberState =
  | { readonly state: "halt"; readonly halt: Halt; readonly case?: undefined; readonly untilMs?: undefined }
  | {
      readonly state: Exclude<(typeof MEMBER_STATES)[number], "halt">;
      readonly case?: (typeof MEMBER_CASES)[number];
      /** What the member is waiting for, in words for a person. */
      readonly why?: string;
      /** When the state will change by itself. */
      readonly untilMs?: number;
    };

export type MemberStatus = Member & MemberState;

export function memberStatusesOf(snapshot: PhaseSnapshot): MemberStatus[] {
  const states = snapshot.members.map((member) => stateOf(snapshot, member));
  const front = states.findIndex(({ state }) => state !== "merged");
  return snapshot.members.map((member, index) => ({
    ...member,
    ...withObstacle(snapshot, member, states[index], index === front),
  }));
}

/** Returns the member whose turn it is to be launched. The list sets the order, so a dependency can only delay it. */
export function nextInLine(
  { card }: PhaseSnapshot,
  statuses: readonly MemberStatus[],
): MemberStatus | undefined {
  const unmerged = statuses.filter(({ state }) => state !== "merged");
  const next = unmerged.find(({ state }) => state === "pending");
  const launched = unmerged.filter(({ state }) => state !== "pending").length;
  return next === unmerged[0] || launched < Number(card.phase?.parallel ?? 1) ? next : undefined;
}

export function unmetDependencies(
  { metDependencies }: PhaseSnapshot,
  statuses: readonly MemberStatus[],
  { card }: Member,
): string[] {
  const isMet = (number: string): boolean => {
    const inPhase = statuses.find((other) => other.card.number === number);
    return inPhase ? inPhase.state === "merged" : metDependencies.includes(number);
  };
  return card.dependsOn.filter((number) => !isMet(number));
}

/** The first rule that matches decides. */
function stateOf(snapshot: PhaseSnapshot, member: Member): MemberState {
  const { card, branch, tip, contained } = member;
  const { history } = snapshot;
  const { number, stage } = card;
  const run = snapshot.runs.find((each) => each.card === number);
  // A held run has not been launched until the log says so.
  if (run?.live && (run.state !== "held" || hasLaunched(history, run)))
    return run.runner
      ? { state: "running" }
      : { state: "running", case: "queued", why: "waiting for a runner" };
  if (snapshot.gates[number]?.pending) return waiting("waiting for a verdict on its plan");

  // Git decides what is merged. The log is believed only once a branch that git would need has been deleted.
  const isMergedByLog =
    history.passed.has(number) && (!tip || (!snapshot.tip && history.state === "finished"));
  if ((isSettled(card) || stage === "archive") && (contained || isMergedByLog))
    return stateOncePassed(snapshot, member, run);
  if (stage === "archive") return halted({ kind: "archived" });
  if (isSettled(card)) {
    if (tip) return withReview(snapshot, member, stateBeforeMerge(snapshot, tip));
    // A card that was settled without a launch or a branch has nothing to merge.
    if (!history.everLaunched.has(number)) return stateOncePassed(snapshot, member, run);
    return halted({ kind: "member-branch-missing", branch });
  }

  const beforeWork = history.launched.has(number) ? undefined : stateBeforeWork(snapshot, member, run);
  if (beforeWork) return beforeWork;
  if (run?.fault)
    return halted({ kind: run.state === "stopped" ? "run-unclaimed" : "plan-fault", fault: run.fault });
  if (stage === "in-progress") return halted(haltAfterRun(run));
  if (run?.declined) return halted({ kind: "declined", reason: run.declined });
  return halted({ kind: "moved-back", stage });
}

/** The state of a member that has nothing left to merge. It was skipped if it never had anything. */
function stateOncePassed(
  { history }: PhaseSnapshot,
  { card, tip, contained, isOnPhaseLine }: Member,
  run: CardRun | undefined,
): MemberState {
  // A branch that has moved since its launch has work, even if a person merged it by fast-forward.
  const hadWork = contained && (!isOnPhaseLine || (run?.startSha ?? tip) !== tip);
  if (hadWork || history.passed.get(card.number) === "merged") return { state: "merged" };
  const lack = tip ? "nothing on its branch" : "no branch";
  return {
    state: "merged",
    case: "skipped",
    why: `it is in ${card.stage} with ${lack}, so nothing was merged`,
  };
}

/**
 * A conflict halts the phase when the member's merge is due. Until then the members before it go on, and there is time
 * to push a fix. It outranks missing checks, because a forge may run none for a pull request that conflicts.
 */
function withObstacle(
  snapshot: PhaseSnapshot,
  { obstacle }: Member,
  current: MemberState,
  isFront: boolean,
): MemberState {
  const awaitsMerge =
    current.state === "halt"
      ? current.halt.kind === "checks-missing"
      : ["ready", "waiting"].includes(current.state);
  if (!obstacle || !awaitsMerge) return current;
  const into = snapshot.branch;
  if (isFront && (current.state !== "waiting" || !isUnderWay(snapshot)))
    return halted({ kind: "merge-blocked", into, obstacle });
  const why = `due to halt the phase, since merging it into ${into} ${describeObstacle(obstacle)}. Push a fix`;
  return { state: "waiting", case: "conflict", why, untilMs: current.untilMs };
}

/** The state of a member whose work has not been launched. Returns `undefined` if its plan run left no plan. */
function stateBeforeWork(
  snapshot: PhaseSnapshot,
  member: Member,
  run: CardRun | undefined,
): MemberState | undefined {
  const { number } = member.card;
  const step = planStepOf(snapshot.history, number);
  if (!step || (!run?.fault && hasUnloggedVerdict(snapshot, member))) return { state: "pending" };
  if (step === "abandoned") return halted({ kind: "plan-abandoned" });
  if (step !== "planning")
    return snapshot.gates[number]?.last ? { state: "pending" } : halted({ kind: "plan-lost" });
  if (run?.kind !== "plan") return halted({ kind: "plan-lost" });
  // A plan that a person has answered is no failure, even if the card no longer asks for one.
  return producedPlan(run) ? { state: "pending" } : undefined;
}

/** The state of a settled member whose branch, at `sha`, is not merged yet. */
function stateBeforeMerge(snapshot: PhaseSnapshot, sha: Oid): MemberState {
  const verdict = checksVerdictOf(snapshot, sha);
  if (!verdict) return waiting("its checks were not read");
  const { base, settings } = snapshot;
  switch (verdict.kind) {
    case "green":
    case "unchecked":
      return { state: "ready" };
    case "red":
      return halted({ kind: "checks-red", sha, names: verdict.names });
    case "timed-out":
      return halted({
        kind: "checks-timed-out",
        sha,
        names: verdict.names,
        timeoutSeconds: settings.timeoutSeconds,
        neverStarted: verdict.neverStarted,
      });
    case "vanished":
      return halted({ kind: "checks-vanished", sha });
    case "missing":
      return halted({ kind: "checks-missing", sha, base: base.name, instead: verdict.instead });
    case "unfinished":
      return waiting(`waiting for ${listNames(verdict.names)}`, verdict.untilMs);
    case "in-grace":
      return waiting("waiting for checks to register", verdict.untilMs);
    case "forge-unreadable":
      return waiting(verdict.why);
    case "base-unknown":
      return waiting(`the checks of ${base.name} could not be read`);
  }
}

/** Comments are read only where a repair may answer them. While they cannot be read, the member is not merged. */
function withReview(snapshot: PhaseSnapshot, member: Member, current: MemberState): MemberState {
  if (current.state === "halt" || !awaitsComments(snapshot, member)) return current;
  const comments = snapshot.comments[member.card.number];
  if (!comments) return current.state === "ready" ? waiting("its review comments were not read") : current;
  return comments.length > 0
    ? halted({ kind: "review", authors: comments.map(({ author }) => author) })
    : current;
}

/** The halt for a card that is still in progress though its run is over. */
function haltAfterRun(run: CardRun | undefined): Halt {
  if (run?.state === "expired") return { kind: "run-expired", runner: run.runner };
  if (run?.state === "stopped") return { kind: "run-stopped" };
  if (run?.state !== "finished") return { kind: "run-lost" };
  const { exitCode, lastLine } = run;
  if (exitCode === 0 && run.repair) return { kind: "repair-changed-nothing", lastLine };
  return exitCode === 0
    ? { kind: "run-committed-nothing", lastLine }
    : { kind: "run-failed", exitCode, lastLine };
}

function halted(halt: Halt): MemberState {
  return { state: "halt", halt };
}

function waiting(why: string, untilMs?: number): MemberState {
  return { state: "waiting", why, untilMs };
}
