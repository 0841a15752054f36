/** One launch of one card. */
import type { Oid } from "../git/object.ts";
import { REPORT_CHARACTERS_MAX } from "../limits.ts";

const QUOTE_CHARACTERS_MAX = 300;

/**
 * `held` is stored and cannot be claimed until the log has its launch. `expired` lost its lease, and
 * `stopped` was ended by a hold.
 */
export const RUN_STATES = ["held", "queued", "running", "finished", "expired", "stopped"] as const;

export interface Run {
  readonly id: string;
  readonly kind: "work";
  readonly phase: string;
  readonly card: string;
  readonly branch: string;
  readonly state: (typeof RUN_STATES)[number];
  /** Until its outcome is on the card. */
  readonly live: boolean;
  /** Why its branch could not take the phase branch's tip. */
  readonly conflict?: string;
  /** A workflow was started for it. */
  readonly dispatched?: boolean;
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

/** What a runner is handed with a run. */
export interface Offer {
  readonly card: {
    readonly number: string;
    readonly file: string;
    readonly title: string;
    readonly text: string;
  };
  readonly baseBranch: string;
  readonly baseSha: Oid;
  readonly session: string;
  readonly mode: "default";
  readonly prompt: string;
}

export function hasEnded({ state }: Run): boolean {
  return state === "finished" || state === "expired";
}

export function readOutput(output: string): Pick<Run, "output" | "lastLine" | "declined"> {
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
