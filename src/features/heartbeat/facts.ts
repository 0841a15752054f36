/** What the heartbeat reviews. A fact's id stays the same until the thing changes, or crosses an age threshold. */

import { inWords } from "../../analysis/report/phrases.ts";
import type { Report } from "../../analysis/report/schema.ts";
import { oneLine } from "../../board/names.ts";
import { type Run, runName } from "../../runs/run.ts";
import { compareText } from "../../util/collections.ts";
import { sha256 } from "../../util/hash.ts";
import { count } from "../../util/wording.ts";
import type { CheckpointView } from "../checkpoint/view.ts";
import type { PhaseView } from "../phase/view.ts";
import { type Gate, verdictRequestNotice } from "../plan/gate.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const FACT_CHARACTERS_MAX = 500;

type Thresholds = readonly (readonly [ms: number, words: string])[];

const LONG: Thresholds = [
  [HOUR_MS, "an hour"],
  [DAY_MS, "a day"],
];
const UNCLAIMED: Thresholds = [[5 * MINUTE_MS, "5 minutes"], ...LONG];
const ABANDONED: Thresholds = [[30 * DAY_MS, "30 days"]];

/** From what cannot wait down to what is only background. */
const WEIGHTS = ["urgent", "notable", "minor", "routine"] as const;

export interface Fact {
  readonly id: string;
  readonly text: string;
  readonly weight: (typeof WEIGHTS)[number];
  /** It is news for one turn, so its going is no change. */
  readonly passing?: boolean;
  /** The key of the notice by which it went to chat when it happened. */
  readonly notice?: string;
}

export interface RepositoryState {
  /** Those that beats can matter to. */
  readonly phases: readonly PhaseView[];
  readonly queued: readonly Run[];
  /** Since the last turn that succeeded. */
  readonly ended: readonly Run[];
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

export function factsOf(world: RepositoryState, nowMs: number): Fact[] {
  const { phases, queued, ended, plans = [], checkpoints = [], report, unreadable, failedDeliveries } = world;
  const halted = phases.filter(({ state }) => state === "halted").map(({ number }) => number);
  const facts: Fact[] = [
    ...phases.flatMap((phase) => phaseFacts(phase, nowMs)),
    ...queued.flatMap((run) => unclaimed(run, world.runnerSeen, nowMs)),
    // A halt speaks for the runs that led to it.
    ...ended.filter((run) => run.kind === "compact" || !halted.includes(run.phase)).map(endedRun),
    ...plans.flatMap((gate) => awaitedVerdict(gate, nowMs)),
    ...checkpoints.flatMap(overdueCheckpoint),
    ...(report ? [...conflictFacts(report), ...staleBranches(report, phases, nowMs)] : []),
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

/** Between two branches, and with `withBase` between a branch and the base too. */
export function conflictFacts({ base, branches, pairs }: Report, withBase = true): Fact[] {
  const fact = (
    left: string,
    right: string,
    paths: readonly string[],
    findings: readonly { message: string }[],
  ): Fact[] => {
    if (paths.length + findings.length === 0) return [];
    const text =
      paths.length > 0 ? `${left} conflicts with ${right} in ${inWords(paths)}.` : findings[0].message;
    return [{ id: `conflict:${left}:${right}`, weight: "notable", text }];
  };
  return [
    ...pairs.flatMap(({ left, right, paths, findings }) => fact(left, right, paths, findings)),
    ...branches.flatMap(({ name, landed, baseConflicts, findings }) =>
      withBase && !landed ? fact(name, base.name, baseConflicts, findings) : [],
    ),
  ];
}

function phaseFacts(phase: PhaseView, nowMs: number): Fact[] {
  const { number, state, trouble, members, waitingOn } = phase;
  const age = ageOf(LONG, nowMs - Date.parse(phase.loggedAt ?? ""));
  if (state === "halted") {
    const entry = phase.log.findLastIndex((text) => /^halted\b/i.test(text));
    const text = `Phase ${number} is halted${phase.haltedAt ? ` at card ${phase.haltedAt}` : ""}${age.since}: ${phase.haltedWhy}`;
    return [
      { id: `halt:${number}:${entry}${age.id}`, weight: "urgent", text, notice: `halt ${number} ${entry}` },
    ];
  }
  const facts = phase.redChecks.map(
    ({ branch, sha, names }): Fact => ({
      id: `red:${sha}`,
      weight: "notable",
      text: `Checks are red on ${branch}: ${inWords(names)}. Push a fix.`,
      notice: `checks ${number} ${sha}`,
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
      ? `it waits for card ${inWords(waitingOn)}`
      : waiting && `card ${waiting.number} is ${waiting.why}`);
  if (state === "running" && cause && age.id && !trouble?.lasting)
    facts.push({
      id: `stuck:${number}:${phase.log.length}${age.id}`,
      weight: "notable",
      text: `Phase ${number} has not moved${age.since}: ${cause}.`,
    });
  return facts;
}

/** A runner may be about to take it, unless there has never been one. */
function unclaimed(run: Run, runnerSeen: boolean, nowMs: number): Fact[] {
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
    passing: true,
  };
}

/** Chat was asked when it was proposed, and is asked again once it has waited a day. */
function awaitedVerdict(gate: Gate, nowMs: number): Fact[] {
  const { session, verdicts, pending } = gate;
  if (!pending) return [];
  const age = ageOf(LONG, nowMs - pending.sinceMs);
  return [
    {
      id: `plan:${session}:${verdicts}:${pending.digest.slice(0, 12)}${age.id}`,
      weight: nowMs - pending.sinceMs >= DAY_MS ? "urgent" : "notable",
      text: `The plan of ${session} has awaited a verdict${age.since || " since it was proposed"}. Approve, reject or abandon it.`,
      notice: verdictRequestNotice(gate)?.key,
    },
  ];
}

function overdueCheckpoint({ branch, origin, overdue, commitsSinceCheckpoint }: CheckpointView): Fact[] {
  const text = `The checkpoint of ${branch} is overdue, after ${count(commitsSinceCheckpoint, "commit")}. ${overdue}`;
  return overdue ? [{ id: `checkpoint:${branch}:${origin}`, weight: "notable", text }] : [];
}

function staleBranches({ base, branches }: Report, phases: RepositoryState["phases"], nowMs: number): Fact[] {
  const inPhases = new Set(phases.flatMap((phase) => [phase, ...phase.members].map(({ branch }) => branch)));
  return branches.flatMap(({ name, headSha, landed, committedAt }): Fact[] => {
    const age = ageOf(ABANDONED, nowMs - Date.parse(committedAt));
    // A branch that was only just cut is in the base too, and those of a phase are the phase's business.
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

/** The highest threshold that was crossed, for an id and for a sentence. Both are empty below the first. */
function ageOf(thresholds: Thresholds, ageMs: number): { id: string; since: string } {
  const crossed = thresholds.findLast(([ms]) => ageMs >= ms);
  return crossed
    ? { id: `:${crossed[0] / MINUTE_MS}m`, since: ` for over ${crossed[1]}` }
    : { id: "", since: "" };
}

/** Stands for a fact in what is remembered. */
export function mark({ id }: Fact): string {
  return sha256(id).slice(0, 12);
}
