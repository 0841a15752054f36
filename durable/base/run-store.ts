/**
 * The tables of `Coordinator`, which are the part of it that the other objects may call. `Coordinator` wakes those
 * objects, so they know it only by this interface, which keeps their imports free of cycles.
 */

import type { CardRunChange } from "../../src/runs/changes.ts";
import type { CheckTable } from "../stores/check-table.ts";
import type { EventLog, LoggedEvent } from "../stores/event-log.ts";
import type { Fence, FenceTable } from "../stores/fences.ts";
import type { PlanTable } from "../stores/plan-table.ts";
import type { QueueTable } from "../stores/queue-table.ts";
import type { RunTable } from "../stores/run-table.ts";
import type { SpendTable } from "../stores/spend-table.ts";
import type { StoredValue } from "../stores/stored-value.ts";

export interface RunStore {
  readonly runs: RunTable;
  readonly spend: SpendTable;
  readonly plans: PlanTable;
  readonly checks: CheckTable;
  readonly events: EventLog;
  readonly fences: FenceTable;
  readonly queue: QueueTable;
  /** The time until which the forge has asked not to be called. All who call the forge share it. */
  readonly forgePausedUntilMs: StoredValue<number>;
  /** Changes a run of the fence's phase, unless a later pass has replaced the caller. */
  changeCardRun(fence: Fence, change: CardRunChange): void;
  /** Lists events for the heartbeat's search. Each text names its phase, and the end of a run brings its output. */
  searchableEvents(afterId: number, count: number): LoggedEvent[];
}

export interface RunStoreBinding {
  /** `Coordinator` is deployed under the name `Yard`. */
  readonly YARD: DurableObjectNamespace<RunStore & Rpc.DurableObjectBranded>;
}
