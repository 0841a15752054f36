/** All that one step of a beat knows. It is plain data, so the decisions over it are pure. */

import type { Card } from "../../board/board.ts";
import type { CommitChecks } from "../../checks/read.ts";
import type { Pull } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { CardRun } from "../../runs/run.ts";
import type { Settings } from "../../settings/schema.ts";
import type { GitState } from "./git-state.ts";
import type { History } from "./log.ts";
import type { Gate } from "./ports.ts";

export interface PhaseSnapshot extends GitState {
  readonly nowMs: number;
  readonly settings: Settings["checks"];
  readonly history: History;
  /** The live runs, and each card's last. */
  readonly runs: readonly CardRun[];
  /** By card, for the members whose session has a plan. */
  readonly gates: Readonly<Record<string, Gate | undefined>>;
  readonly checks: Readonly<Record<Oid, CommitChecks>>;
  /** Asked only when a commit has no check. Unset while it is not known. */
  readonly baseHasChecks?: boolean;
  readonly forge: "none" | "plain" | "dispatching";
  /** For a finished phase with a forge. `null` when there is none, and unset when that is not known. */
  readonly pull?: Pull | null;
  /** The merges that this pass has tried in vain, by `mergeKey`, each with what is in its way. */
  readonly obstacles: Readonly<Record<string, string>>;
}

export function isUnderWay({ history, card }: Pick<PhaseSnapshot, "history" | "card">): boolean {
  return history.state === "running" && card.stage === "in-progress";
}

export function mergeKey(into: Oid, from: Oid): string {
  return `${into} ${from}`;
}

/** Who the beat acts as. */
export function actorOf({ assignee }: Card): string {
  return assignee ?? "Branchyard";
}
