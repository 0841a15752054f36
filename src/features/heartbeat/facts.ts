/**
 * Turns a repository's state into the facts that the heartbeat reviews. A fact keeps its id until the thing
 * that it describes changes, or passes an age threshold.
 */

import {
  type ConflictSummary,
  conflictsBetweenBranches,
  conflictsWithBase,
  lacksPullRequests,
} from "../../analysis/report/conflict-summaries.ts";
import type { NextStep, Report } from "../../analysis/report/schema.ts";
import { listNames } from "../../analysis/report/wording.ts";
import { oneLine } from "../../board/names.ts";
import { checksNoticeKey, haltNoticeKey, planNoticeKey } from "../../chat/notice-keys.ts";
import { isCardRun, type Run, runName } from "../../runs/run.ts";
import { compareText } from "../../util/collections.ts";
import { sha256 } from "../../util/hash.ts";
import { count } from "../../util/wording.ts";
import type { CheckpointView, Gate, PhaseView } from "./ports.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const FACT_CHARACTERS_MAX = 500;

type Thresholds = readonly (readonly [ms: number, words: string])[];

const WAITING: Thresholds = [
  [HOUR_MS, "an hour"],
  [DAY_MS, "a day"],
];
const UNCLAIMED: Thresholds = [[5 * MINUTE_MS, "5 minutes"], ...WAITING];
const ABANDONED: Thresholds = [[30 * DAY_MS, "30 days"]];

/** In order, from what cannot wait down to what is only background. */
const WEIGHTS = ["urgent", "notable", "minor", "routine"] as const;

export interface Fact {
  readonly id: string;
  readonly text: string;
  readonly weight: (typeof WEIGHTS)[number];
  /** The fact appears in one turn only, so its absence from the next does not count as a change. */
  readonly transient?: boolean;
  /** For a transient fact: the work that it is about. The fact matters while that work is unfinished. */
  readonly work?: string;
  /** The key of the notice that already told chat about this, when it happened. */
  readonly notice?: string;
}

export interface HeartbeatInput {
  /** The active phases. */
  readonly phases: readonly PhaseView[];
  readonly queued: readonly Run[];
  /** The runs that ended since the last successful turn. */
  readonly ended: readonly Run[];
  /** Whether a runner has taken any of the recent runs. */
  readonly runnerSeen: boolean;
  /** The gates at which a plan awaits its verdict. */
  readonly plans?: readonly Gate[];
  /** The branches that opted in to compaction. */
  readonly checkpoints?: readonly CheckpointView[];
  readonly report?: Report;
  /** Why the repository cannot be read. */
  readonly unreadable?: { readonly code: string; readonly detail: string };
  readonly failedDeliveries: readonly {
    readonly id: string;
    readonly kind: string;
    readonly lastError: string | null;
  }[];
}

/** Returns the facts, most urgent first. */
export function factsOf(state: HeartbeatInput, nowMs: number): Fact[] {
  const { phases, queued, ended, plans = [], checkpoints = [], report, unreadable, failedDeliveries } = state;
  const halted = phases.filter(({ state }) => state === "halted").map(({ number }) => number);
  const facts: Fact[] = [
    ...phases.flatMap((phase) => phaseFacts(phase, nowMs)),
    ...queued.flatMap((run) => unclaimedRun(run, state.runnerSeen, nowMs)),
    ...ended
      // A run that ended while the facts were being gathered belongs to the next turn.
      .filter(({ endedMs = 0 }) => endedMs < nowMs)
      // The fact about a halt already covers the runs that led to it.
      .filter((run) => !isCardRun(run) || !halted.includes(run.phase))
      .map(endedRun),
    ...plans.flatMap((gate) => awaitedVerdict(gate, nowMs)),
    ...checkpoints.flatMap(overdueCheckpoint),
    ...(report
      ? [...conflictFacts(report), ...branchesToFix(report, phases), ...staleBranches(report, phases, nowMs)]
      : []),
    ...(unreadable
      ? [
          {
            id: `unreadable:${unreadable.code}`,
            weight: "notable",
            text: `The repository cannot be read. ${unreadable.detail}`,
          } as const,
        ]
      : []),
    ...failedDeliveries.map(
      ({ id, kind, lastError }): Fact => ({
        id: `delivery:${id}`,
        weight: "notable",
        text: `Delivery ${id} to ${kind} failed. ${lastError}`,
      }),
    ),
  ];
  return facts
    .map((fact) => ({ ...fact, text: oneLine(fact.text.slice(0, FACT_CHARACTERS_MAX)) }))
    .sort((a, b) => WEIGHTS.indexOf(a.weight) - WEIGHTS.indexOf(b.weight) || compareText(a.id, b.id));
}

/** Whether an outage may hide facts, so that the absence of one does not show that it is over. */
export function isPartial({ unreadable, report, phases }: HeartbeatInput): boolean {
  return (
    !!unreadable ||
    (!!report && (lacksPullRequests(report) || report.branches.some(({ checks }) => checks === "unknown"))) ||
    phases.some(({ trouble }) => trouble && !trouble.lasting)
  );
}

function conflictFacts(report: Report): Fact[] {
  const steps = new Map(report.branches.map(({ name, next }) => [name, next.step]));
  // A conflict that decides no branch's step needs nobody yet.
  const callingFor = (step: NextStep["step"], conflicts: readonly ConflictSummary[]): Fact[] =>
    conflicts.map(({ id, text, names }) =>
      names.some((name) => steps.get(name) === step)
        ? { id, text: `${text} Next step: ${step}.`, weight: "notable" }
        : { id, text, weight: "minor" },
    );
  return [
    ...callingFor("choose", conflictsBetweenBranches(report)),
    ...callingFor("update", conflictsWithBase(report)),
  ];
}

/** A phase has its own fact about red checks. */
function branchesToFix({ branches }: Report, phases: HeartbeatInput["phases"]): Fact[] {
  const told = new Set(phases.flatMap(({ redChecks }) => redChecks.map(({ sha }) => sha)));
  return branches
    .filter(({ next, headSha }) => next.step === "fix" && !told.has(headSha))
    .map(({ name, headSha, next }) => ({
      id: `fix:${name}:${headSha}`,
      weight: "notable",
      text: `${name} has ${next.cause}. Next step: fix.`,
    }));
}

function phaseFacts(phase: PhaseView, nowMs: number): Fact[] {
  const { number, state, trouble, members, waitingOn } = phase;
  const age = ageOf(WAITING, nowMs - Date.parse(phase.loggedAt ?? ""));
  if (state === "halted") {
    const entry = phase.log.findLastIndex((text) => /^halted\b/i.test(text));
    const text = `Phase ${number} is halted${phase.haltedAt ? ` at card ${phase.haltedAt}` : ""}${age.since}: ${phase.haltedWhy}`;
    return [
      {
        id: `halt:${number}:${entry}${age.id}`,
        weight: "urgent",
        text,
        notice: haltNoticeKey(number, entry),
      },
    ];
  }
  const facts = phase.redChecks.map(
    ({ branch, sha, names }): Fact => ({
      id: `red:${sha}`,
      weight: "notable",
      text: `Checks are red on ${branch}: ${listNames(names)}. Push a fix.`,
      notice: checksNoticeKey(number, sha),
    }),
  );
  if (trouble?.lasting)
    facts.push({
      id: `refused:${number}:${trouble.code}`,
      weight: "notable",
      text: `Phase ${number} cannot go on. ${trouble.detail}`,
    });
  const waiting = members.find((member) => member.state === "waiting");
  const cause =
    trouble?.detail ??
    (waitingOn.length > 0
      ? `it waits for card ${listNames(waitingOn)}`
      : waiting && `card ${waiting.number} is ${waiting.why}`);
  if (state === "running" && cause && age.id && !trouble?.lasting)
    facts.push({
      id: `stuck:${number}:${phase.log.length}${age.id}`,
      weight: "notable",
      text: `Phase ${number} has not moved${age.since}: ${cause}.`,
    });
  return facts;
}

/** A run that was queued only recently is not reported, unless no runner has been seen. */
function unclaimedRun(run: Run, runnerSeen: boolean, nowMs: number): Fact[] {
  const { id, queuedMs = 0 } = run;
  const age = ageOf(UNCLAIMED, nowMs - queuedMs);
  if (runnerSeen && !age.id) return [];
  const text = `No runner has taken the ${runName(run)}${age.since}. Start one with: branchyard runner`;
  return [
    { id: `unclaimed:${id}${age.id}`, weight: nowMs - queuedMs >= HOUR_MS ? "urgent" : "notable", text },
  ];
}

function endedRun(run: Run): Fact {
  const { id, state, exitCode, lastLine } = run;
  const how =
    state === "finished"
      ? `ended with exit code ${exitCode}${lastLine ? `: ${lastLine}` : "."}`
      : `is ${state}.`;
  return {
    id: `run:${id}`,
    weight: exitCode || state === "expired" ? "minor" : "routine",
    text: `The ${runName(run)} ${how}`,
    transient: true,
    work:
      run.kind === "compact"
        ? compactionWork(run.agentBranch)
        : isCardRun(run)
          ? cardWork(run.card)
          : undefined,
  };
}

/** Chat was asked for a verdict when the plan was proposed. The fact turns urgent after a day, to ask again. */
function awaitedVerdict({ session, verdicts, pending }: Gate, nowMs: number): Fact[] {
  if (!pending) return [];
  const age = ageOf(WAITING, nowMs - pending.sinceMs);
  return [
    {
      id: `plan:${session}:${verdicts}:${pending.digest.slice(0, 12)}${age.id}`,
      weight: nowMs - pending.sinceMs >= DAY_MS ? "urgent" : "notable",
      text: `The plan of ${session} has awaited a verdict${age.since || " since it was proposed"}. Approve, reject or abandon it.`,
      notice: planNoticeKey(session, verdicts, pending.digest),
    },
  ];
}

function overdueCheckpoint({ branch, origin, overdue, commitsSinceCheckpoint }: CheckpointView): Fact[] {
  const text = `The checkpoint of ${branch} is overdue, after ${count(commitsSinceCheckpoint, "commit")}. ${overdue}`;
  return overdue ? [{ id: `checkpoint:${branch}:${origin}`, weight: "notable", text }] : [];
}

function staleBranches({ base, branches }: Report, phases: HeartbeatInput["phases"], nowMs: number): Fact[] {
  const inPhases = new Set(phases.flatMap((phase) => [phase, ...phase.members].map(({ branch }) => branch)));
  return branches.flatMap(({ name, headSha, landed, committedAt }): Fact[] => {
    const age = ageOf(ABANDONED, nowMs - Date.parse(committedAt));
    // A branch that was only just created would count as landed. A phase looks after its own branches.
    if (headSha === base.sha || inPhases.has(name)) return [];
    if (landed)
      return [
        {
          id: `landed:${name}`,
          weight: "minor",
          text: `${name} has landed in ${base.name}, and is still there.`,
        },
      ];
    return age.id
      ? [{ id: `idle:${name}:${headSha}`, weight: "minor", text: `${name} has had no commit${age.since}.` }]
      : [];
  });
}

/**
 * Describes the highest threshold that the age has passed, as a suffix for an id and as words for a sentence.
 * Both are empty below the first threshold.
 */
function ageOf(thresholds: Thresholds, ageMs: number): { id: string; since: string } {
  const crossed = thresholds.findLast(([ms]) => ageMs >= ms);
  return crossed
    ? { id: `:${crossed[0] / MINUTE_MS}m`, since: ` for over ${crossed[1]}` }
    : { id: "", since: "" };
}

/** Returns the short digest by which a fact is remembered. */
export function factDigest({ id }: Pick<Fact, "id">): string {
  return sha256(id).slice(0, 12);
}

/** Returns a digest of the thing that a fact describes, which stays the same as the thing ages. */
export function causeOf({ id, work }: Fact): string {
  return factDigest({ id: work ?? id.replace(/:\d+m$/, "") });
}

/** Returns the causes, as `causeOf` gives them, that still need a person. */
export function standingCauses(state: HeartbeatInput, nowMs: number): string[] {
  const { phases, checkpoints = [] } = state;
  const unmerged = phases.flatMap(({ members }) => members.filter((member) => member.state !== "merged"));
  const unfinished = [
    ...unmerged.map(({ number }) => cardWork(number)),
    ...checkpoints.filter(({ due }) => due).map(({ branch }) => compactionWork(branch)),
  ];
  return [
    ...factsOf({ ...state, ended: [] }, nowMs).map(causeOf),
    ...unfinished.map((id) => factDigest({ id })),
  ];
}

function cardWork(card: string): string {
  return `card:${card}`;
}

function compactionWork(branch: string): string {
  return `compaction:${branch}`;
}
