/** One launch of an agent: for a card, or to compact a branch. */
import type { Oid } from "../git/object.ts";
import { REPORT_CHARACTERS_MAX } from "../limits.ts";

const QUOTE_CHARACTERS_MAX = 300;

/**
 * `held` is stored and cannot be claimed until the log has its launch. `expired` lost its lease, and
 * `stopped` was ended by a hold, or by a move of its card before any runner could take it.
 */
export const RUN_STATES = ["held", "queued", "running", "finished", "expired", "stopped"] as const;

export const RUN_KINDS = ["work", "plan", "compact"] as const;

interface Launch {
  readonly id: string;
  readonly branch: string;
  readonly state: (typeof RUN_STATES)[number];
  /** Until its outcome is on the card, or a boundary has given it. */
  readonly live: boolean;
  /** A workflow was started for it. */
  readonly dispatched?: boolean;
  readonly heldMs?: number;
  readonly queuedMs?: number;
  readonly runner?: string;
  readonly leaseUntilMs?: number;
  readonly endedMs?: number;
  readonly exitCode?: number;
  /** Its start, as far as it goes on the card. */
  readonly output?: string;
  readonly lastLine?: string;
  /** The reason after `NOT READY:`. */
  readonly declined?: string;
}

export interface CardRun extends Launch {
  readonly kind: "work" | "plan";
  readonly phase: string;
  readonly card: string;
  /** Why its branch could not take the phase branch's tip. */
  readonly conflict?: string;
  /** How many verdicts the card's session held at its launch. */
  readonly verdicts?: number;
  /** The commit of the board on top of which its launch is logged. */
  readonly boardSha?: Oid;
  /** Where its branch stood when a runner could first take it. */
  readonly startSha?: Oid;
  /** Its output is too long for a plan. */
  readonly oversize?: boolean;
  /** Why a plan run left no plan, and the remedy. */
  readonly fault?: string;
}

/** Its `branch` is the compactor's. */
export interface CompactionRun extends Launch {
  readonly kind: "compact";
  readonly compactor: string;
  readonly agentId: string;
  readonly agentBranch: string;
  /** The commit up to which it compacts, and the origin as seen from there. */
  readonly point: Oid;
  readonly origin: Oid;
  /** How many compactions of this branch have failed in a row, and when the next may start. */
  readonly failures: number;
  readonly retryMs?: number;
}

export type Run = CardRun | CompactionRun;

/** What a runner is handed with a run. */
export interface RunInstructions {
  readonly card: {
    readonly number: string;
    readonly file: string;
    readonly title: string;
    readonly text: string;
  } | null;
  readonly baseBranch: string;
  readonly baseSha: Oid;
  readonly session: string;
  readonly mode: "default" | "plan";
  readonly prompt: string;
}

export function hasEnded({ state }: Run): boolean {
  return state === "finished" || state === "expired";
}

/** How a sentence names it. */
export function runName(run: Run): string {
  if (run.kind === "compact") return `compaction of ${run.agentBranch}`;
  return `${run.kind === "plan" ? "plan run" : "run"} of card ${run.card}`;
}

export function readOutput(output: string): Pick<CardRun, "output" | "lastLine" | "declined"> {
  const cut = (text: string, most: number): string =>
    (text.length > most ? `${text.slice(0, most - 1)}…` : text).toWellFormed();
  const text = output.trim();
  const refusal = /^[ \t]*\**NOT READY\**:\**\s*(.*)/m.exec(text);
  return {
    output: cut(text, REPORT_CHARACTERS_MAX),
    lastLine: cut(text.slice(text.lastIndexOf("\n") + 1).trim(), QUOTE_CHARACTERS_MAX),
    declined: refusal ? cut(refusal[1].trim(), QUOTE_CHARACTERS_MAX) || "it gave no reason" : undefined,
  };
}
