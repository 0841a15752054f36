/** A phase's log, which stands on its card: how its entries are worded, and the history that they add up to. */

import type { Card } from "../../board/board.ts";
import type { LogEntry } from "../../board/card.ts";
import type { BoardEdit } from "../../board/edits.ts";
import { plainNumber } from "../../board/names.ts";
import type { CardRun, RepairCount } from "../../runs/run.ts";
import { getOrInsert } from "../../util/collections.ts";
import { describeHalt, type Halt, type ParsedHalt, parseHalt } from "./halts.ts";
import type { Verdict } from "./ports.ts";

export const PHASE_STATES = ["idle", "running", "halted", "stopped", "finished"] as const;

export type PhaseState = (typeof PHASE_STATES)[number];

/** The text of each kind of entry. `readLog` must be able to read all that was ever written here. */
export const logEntry = {
  runStarted: (branch: string): string => `run started on ${branch}`,
  launched: ({ kind, card }: Pick<CardRun, "kind" | "card">): string =>
    `${card} ${kind === "plan" ? "planning" : "started"}`,
  repair: (card: string, { attempt, cause }: RepairCount, attempts: number): string =>
    `${card} repair ${attempt} of ${attempts} — ${cause}`,
  warning: (card: string, attempt: number, clause: string): string =>
    `${card} repair ${attempt} needs a look — ${clause}`,
  verdict: (card: string, verdict: Verdict, digest: string): string => `${card} plan ${verdict} ${digest}`,
  unchecked: (card: string): string => `${card} unchecked — no check shows that its commit was tested`,
  merged: (card: string, branch: string): string => `${card} merged into ${branch}`,
  skipped: (card: string): string => `${card} skipped — its branch has no work to merge`,
  halted: (halt: Halt, card?: string, repairs = ""): string =>
    `halted${card ? ` at ${card}` : ""} — ${describeHalt(halt)} ${repairs}`.trimEnd(),
  stopped: (who: string): string => `stopped — held by ${who}`,
  finished: "every card merged — opening the phase PR",
  finishedAlone: "ready for review — its checks let it pass",
};

const STATE_ENTRIES: readonly (readonly [RegExp, PhaseState])[] = [
  [/^run started\b/i, "running"],
  [/^halted\b/i, "halted"],
  [/^stopped\b/i, "stopped"],
  [/^(?:every card merged|ready for review)\b/i, "finished"],
];
const HALT_ENTRY = /^halted(?: at (#?\d+))?[\s\u2014\u2013:-]*(.*)/i;
const MEMBER_ENTRY =
  /^(#?\d+) (started|repair(?= \d+ of)|merged|skipped|unchecked|planning|plan (approved|rejected|abandoned) (\w+))\b/;

/** `at` is the member at which the phase halted. It is unset for a halt of the phase as a whole. */
export type LoggedHalt = ParsedHalt & { readonly at?: string };

/** An entry about a member's plan: the launch of its plan run, or a person's verdict. */
export interface PlanStep {
  readonly step: "planning" | Verdict;
  readonly digest?: string;
  /** The index of the entry in the log. */
  readonly index: number;
}

/** A run of the phase lasts from one `run started` entry to the next. */
export interface PhaseHistory {
  readonly state: PhaseState;
  /** Set while the phase is halted. */
  readonly halt?: LoggedHalt;
  /** The index of the entry that gave the phase its state, or -1. */
  readonly stateEntry: number;
  /** The index of the entry that began the present run, or -1. */
  readonly runEntry: number;
  readonly runStartedMs: number;
  /** The members whose work the present run launched. */
  readonly launched: ReadonlySet<string>;
  /** The members whose work any run launched. */
  readonly everLaunched: ReadonlySet<string>;
  /** The members that were logged as merged or skipped, and have not been launched since. */
  readonly passed: ReadonlyMap<string, "merged" | "skipped">;
  /** The index of the entry that last launched each member's work or plan. */
  readonly launchEntries: ReadonlyMap<string, number>;
  /** The newest halt at each member, unless that member has been launched or merged since. */
  readonly standingHalts: ReadonlyMap<string, LoggedHalt>;
  /** The newest entry about each member's plan, from any run. */
  readonly planSteps: ReadonlyMap<string, PlanStep>;
  /** The causes of the repairs that each member has had in the present run, oldest first. */
  readonly repairs: ReadonlyMap<string, readonly string[]>;
  /** Every halt, oldest first. */
  readonly halts: readonly LoggedHalt[];
}

export function readLog(log: readonly LogEntry[]): PhaseHistory {
  const launched = new Set<string>();
  const everLaunched = new Set<string>();
  const passed = new Map<string, "merged" | "skipped">();
  const launchEntries = new Map<string, number>();
  const standingHalts = new Map<string, LoggedHalt>();
  const planSteps = new Map<string, PlanStep>();
  const halts: LoggedHalt[] = [];
  const repairs = new Map<string, string[]>();
  const current = { state: "idle" as PhaseState, stateEntry: -1, runEntry: -1, runStartedMs: 0 };
  for (const [index, { at, text }] of log.entries()) {
    const state = STATE_ENTRIES.find(([pattern]) => pattern.test(text))?.[1];
    if (state) Object.assign(current, { state, stateEntry: index });
    if (state === "running") {
      Object.assign(current, { runEntry: index, runStartedMs: parseStamp(at) });
      launched.clear();
      repairs.clear();
    }
    if (state === "halted") {
      const [, member, sentence] = HALT_ENTRY.exec(text) ?? [];
      const halt = { ...parseHalt(sentence), at: member && plainNumber(member) };
      halts.push(halt);
      if (halt.at) standingHalts.set(halt.at, halt);
    }
    const [, member = "", event, verdict, digest] = MEMBER_ENTRY.exec(text) ?? [];
    const card = plainNumber(member);
    if (verdict || event === "planning")
      planSteps.set(card, { step: (verdict as Verdict) ?? event, digest, index });
    if (event === "merged" || event === "skipped") passed.set(card, event);
    if (event === "repair") getOrInsert(repairs, card, () => []).push(text.split(" ").at(-1) ?? "");
    if (event === "started" || event === "repair" || event === "planning") launchEntries.set(card, index);
    if (event && !verdict) standingHalts.delete(card);
    if (event === "started" || event === "repair") {
      launched.add(card);
      everLaunched.add(card);
      passed.delete(card);
    }
  }
  const halt = current.state === "halted" ? halts.at(-1) : undefined;
  return {
    ...current,
    halt,
    launched,
    everLaunched,
    passed,
    launchEntries,
    standingHalts,
    planSteps,
    repairs,
    halts,
  };
}

/** Returns the newest step of a member's plan that the present run has logged. */
export function planStepOf(
  { planSteps, runEntry }: PhaseHistory,
  card: string,
): PlanStep["step"] | undefined {
  const logged = planSteps.get(card);
  return logged && logged.index > runEntry ? logged.step : undefined;
}

/** Whether the present run of the phase has logged the launch of this run of a card. */
export function hasLaunched(
  history: PhaseHistory,
  { kind, card, repair }: Pick<CardRun, "kind" | "card" | "repair">,
): boolean {
  if (repair) return history.repairs.get(card)?.length === repair.attempt;
  return kind === "plan" ? planStepOf(history, card) === "planning" : history.launched.has(card);
}

/** Returns the edit that appends these entries to a phase's log. */
export function logEdit(phase: Card, ...entries: string[]): BoardEdit {
  return { kind: "log", number: phase.number, entries };
}

/** Reads the time of an entry. Returns 0 for a date that does not exist. */
export function parseStamp(at: string): number {
  return (at && Date.parse(`${at.replace(" ", "T")}Z`)) || 0;
}
