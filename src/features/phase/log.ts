/** A phase's log: the words of its entries, and what they add up to. */

import type { LogEntry } from "../../board/card.ts";
import { plainNumber } from "../../board/names.ts";
import type { CardRun } from "../../runs/run.ts";
import type { Verdict } from "./ports.ts";

export const PHASE_STATES = ["idle", "running", "halted", "stopped", "finished"] as const;

export type PhaseState = (typeof PHASE_STATES)[number];

export const entry = {
  runStarted: (branch: string): string => `run started on ${branch}`,
  started: (card: string): string => `${card} started`,
  planning: (card: string): string => `${card} planning`,
  verdict: (card: string, verdict: Verdict, digest: string): string => `${card} plan ${verdict} ${digest}`,
  unchecked: (card: string): string => `${card} unchecked — no check reported on its commit`,
  merged: (card: string, branch: string): string => `${card} merged into ${branch}`,
  halted: ({ at, why }: Halt): string => `halted${at ? ` at ${at}` : ""} — ${why}`,
  stopped: (who: string): string => `stopped — held by ${who}`,
  finished: "every card merged — opening the phase PR",
};

export interface Halt {
  /** The member, unless it is the phase as a whole. */
  readonly at?: string;
  readonly why: string;
}

export interface PlanStep {
  readonly step: "planning" | Verdict;
  readonly digest?: string;
  /** Which entry it is, from 0. */
  readonly index: number;
}

export interface History {
  readonly state: PhaseState;
  /** Set while it is halted. */
  readonly halt?: Halt;
  /** Which entry gave it its state, and which began the present run, from 0. */
  readonly stateEntry: number;
  readonly runEntry: number;
  readonly runStartedMs: number;
  /** The members that this run launched, and that any run did. */
  readonly launched: ReadonlySet<string>;
  readonly everLaunched: ReadonlySet<string>;
  /** Those that it says were merged, and has not launched since. */
  readonly merged: ReadonlySet<string>;
  readonly unchecked: ReadonlySet<string>;
  /** The last that any run logged of each member's plan. */
  readonly planSteps: ReadonlyMap<string, PlanStep>;
  /** Every halt, oldest first. */
  readonly halts: readonly Halt[];
}

const STATES: readonly (readonly [RegExp, PhaseState])[] = [
  [/^run started\b/i, "running"],
  [/^halted\b/i, "halted"],
  [/^stopped\b/i, "stopped"],
  [/^every card merged\b/i, "finished"],
];

const DEED = /^(#?\d+) (started|merged|unchecked|planning|plan (approved|rejected|abandoned) (\w+))\b/;

export function readLog(log: readonly LogEntry[]): History {
  const [launched, everLaunched, merged, unchecked] = Array.from({ length: 4 }, () => new Set<string>());
  const halts: Halt[] = [];
  const planSteps = new Map<string, PlanStep>();
  const now = { state: "idle" as PhaseState, stateEntry: -1, runEntry: -1, runStartedMs: 0 };
  for (const [index, { at, text }] of log.entries()) {
    const state = STATES.find(([pattern]) => pattern.test(text))?.[1];
    if (state) Object.assign(now, { state, stateEntry: index });
    if (state === "running") {
      Object.assign(now, { runEntry: index, runStartedMs: stampMs(at) });
      launched.clear();
    }
    if (state === "halted") {
      const [, card, why] = /^halted(?: at (#?\d+))?[\s—–:-]*(.*)/i.exec(text) ?? [];
      halts.push({ at: card && plainNumber(card), why });
    }
    const [, written = "", deed, verdict, digest] = DEED.exec(text) ?? [];
    const card = plainNumber(written);
    if (verdict || deed === "planning")
      planSteps.set(card, { step: (verdict as Verdict) ?? deed, digest, index });
    if (deed === "merged") merged.add(card);
    if (deed === "unchecked") unchecked.add(card);
    if (deed === "started") {
      for (const set of [launched, everLaunched]) set.add(card);
      for (const set of [merged, unchecked]) set.delete(card);
    }
  }
  return {
    ...now,
    halt: now.state === "halted" ? halts.at(-1) : undefined,
    launched,
    everLaunched,
    merged,
    unchecked,
    planSteps,
    halts,
  };
}

/** What the present run has logged last of a member's plan. */
export function planStepOf({ planSteps, runEntry }: History, card: string): PlanStep["step"] | undefined {
  const logged = planSteps.get(card);
  return logged && logged.index > runEntry ? logged.step : undefined;
}

/** Whether the present run has logged the launch of this run of a card. */
export function hasLaunched(history: History, { kind, card }: Pick<CardRun, "kind" | "card">): boolean {
  return kind === "plan" ? planStepOf(history, card) === "planning" : history.launched.has(card);
}

export function launchEntry({ kind, card }: Pick<CardRun, "kind" | "card">): string {
  return kind === "plan" ? entry.planning(card) : entry.started(card);
}

/** 0 for a date that does not exist. */
export function stampMs(at: string): number {
  return (at && Date.parse(`${at.replace(" ", "T")}Z`)) || 0;
}
