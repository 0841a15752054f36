/** What a pass over the queue needs from the rest of the service. Every call may throw a `Problem`. */

import type { Notice } from "../../chat/message.ts";
import type { CommitChecks } from "../../checks/read.ts";
import type { Check, OpenPull, Pull } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { LineupPlan } from "./build.ts";
import type { QueueChange, QueueEntry, QueueState, TrainMember, TrainRecord } from "./records.ts";
import type { QueueObservation, QueueSnapshot } from "./snapshot.ts";

/** The work on git and the forge. Each call has its own allowance of requests, and can be repeated after a crash. */
export interface TrainWorkPort {
  /** Returns `undefined` while the report is still being worked out. With `afresh`, no earlier answer of the forge is used. */
  observe(state: QueueState, afresh: boolean): Promise<QueueObservation | undefined>;
  checks(sha: Oid, base: string): Promise<Omit<CommitChecks, "seenMs">>;
  rehearse(plan: LineupPlan): Promise<TrainMember[]>;
  push(train: TrainRecord): Promise<boolean>;
  openPull(train: TrainRecord): Promise<Pull>;
  explain(
    train: TrainRecord,
    checks: readonly Check[],
    names: readonly string[],
  ): Promise<Pick<TrainRecord, "failures" | "suspect">>;
  /** Returns the commit that would land the train now, or `undefined` if the base has moved too far. */
  prepareLanding(train: TrainRecord): Promise<Oid | undefined>;
  /** Lands the train, unless the base has moved so that `commit` no longer does. */
  land(train: TrainRecord, commit: Oid): Promise<void>;
  /** Writes the train's status and, once it is ready, ends its draft. */
  present(train: TrainRecord): Promise<void>;
  /** Closes the pull request of a train that has ended, and deletes its branch. */
  clear(train: TrainRecord): Promise<void>;
  /** Tells these pull requests how the entry ended. Returns false if the forge needs more time. */
  tell(entry: QueueEntry, pulls: readonly OpenPull[]): Promise<boolean>;
}

export interface QueuePorts {
  readonly settings: QueueSnapshot["settings"];
  readonly work: TrainWorkPort;
  read(): QueueState;
  store(change: QueueChange): void;
  file(notices: readonly Notice[]): Promise<void>;
}
