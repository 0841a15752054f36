/** All that one step of a beat knows. It is plain data, so the decisions over it are pure. */

import type { Landed } from "../../analysis/report/schema.ts";
import type { Card } from "../../board/board.ts";
import type { Check, Pull } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { Ref } from "../../repo/writer.ts";
import type { CardRun } from "../../runs/run.ts";
import type { Settings } from "../../settings/schema.ts";
import type { Gate } from "../plan/gate.ts";
import type { History } from "./log.ts";

export interface Member {
  readonly card: Card;
  readonly branch: string;
  readonly tip?: Oid;
  /** The phase branch holds its tip. */
  readonly contained: boolean;
  /** Merging it would change the phase branch. Looked at only when its run has ended. */
  readonly hasWork?: boolean;
}

/** What git says of a phase. */
export interface GitState {
  /** Names the listing of refs that it rests on. */
  readonly listing: string;
  readonly base: Ref;
  /** The commit that the cards were read from. */
  readonly boardSha: Oid;
  readonly boardDir: string;
  readonly card: Card;
  readonly branch: string;
  readonly tip?: Oid;
  /** The base has gained more than board files. */
  readonly stale: boolean;
  /** For a finished phase: how its branch is in the base. */
  readonly landed: Landed | null;
  /** In running order, without those that do not resolve. */
  readonly members: readonly Member[];
  /** Cards with a live run that have left the list. */
  readonly strays: readonly Member[];
  /** Dependencies outside the phase that are met. */
  readonly met: readonly string[];
  /** The base's newest commits, which show whether the project has CI. */
  readonly recentBase: readonly Oid[];
  /** The workflow that takes runs, if the base has it. */
  readonly workflow?: string;
}

export interface CommitChecks {
  readonly checks: readonly Check[];
  /** Why the forge's share of them is missing. */
  readonly unreadable?: string;
  /** When this run of the phase first saw the commit. */
  readonly seenMs: number;
}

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

export function mergeKey(into: Oid, from: Oid): string {
  return `${into} ${from}`;
}

export function isSettled({ stage }: Card): boolean {
  return stage === "review" || stage === "done";
}

/** Who the beat acts as. */
export function actorOf({ assignee }: Card): string {
  return assignee ?? "Branchyard";
}
