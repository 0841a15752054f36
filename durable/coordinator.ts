import type { CardRunChange } from "../src/runs/changes.ts";
import { ExportedObject } from "./base/exported-object.ts";
import type { RunStore } from "./base/run-store.ts";
import { ApiWrites } from "./services/api-writes.ts";
import { Checkpoints } from "./services/checkpoints.ts";
import type { Repairs } from "./services/repairs.ts";
import { Scheduler, type SchedulerEnv } from "./services/scheduler.ts";
import type { Trains } from "./services/trains.ts";
import { CheckTable } from "./stores/check-table.ts";
import { EventLog, type LoggedEvent } from "./stores/event-log.ts";
import { checkFence, type Fence, FenceTable } from "./stores/fences.ts";
import { YARD_MIGRATIONS } from "./stores/migrations.ts";
import { PlanTable } from "./stores/plan-table.ts";
import { QueueTable } from "./stores/queue-table.ts";
import { RunTable } from "./stores/run-table.ts";
import { SpendTable } from "./stores/spend-table.ts";
import { StoredValue } from "./stores/stored-value.ts";

/** `Coordinator` reaches every other object of a repository, so this includes their bindings. */
export interface CoordinatorBinding extends Omit<SchedulerEnv, "YARD"> {
  readonly YARD: DurableObjectNamespace<Coordinator>;
}

/**
 * Holds what git cannot for one repository: its runs, plans, queue, posted checks and events. It also hosts the services that
 * work on those tables, such as the scheduler. It does no git work, so nothing delays a claim or the renewal of a lease.
 *
 * A caller goes through a getter to the table or service that it needs, as in `store.runs.claim(…)`, which is still one
 * call.
 */
export class Coordinator extends ExportedObject<SchedulerEnv> implements RunStore {
  readonly #events = new EventLog(this.tables);
  readonly #scheduler = new Scheduler(this.ctx, this.env, this, this.tables);

  constructor(ctx: DurableObjectState, env: SchedulerEnv) {
    super(ctx, env, YARD_MIGRATIONS);
  }

  get runs(): RunTable {
    return new RunTable(this.tables, this.events, this.plans, this.spend);
  }

  get spend(): SpendTable {
    return new SpendTable(this.tables);
  }

  get repairs(): Repairs {
    return this.#scheduler.repairs;
  }

  get plans(): PlanTable {
    return new PlanTable(this.tables, this.events);
  }

  get checks(): CheckTable {
    return new CheckTable(this.tables);
  }

  get events(): EventLog {
    return this.#events;
  }

  get fences(): FenceTable {
    return new FenceTable(this.tables);
  }

  get queue(): QueueTable {
    return new QueueTable(this.tables, this.events);
  }

  get trains(): Trains {
    return this.#scheduler.trains;
  }

  get forgePausedUntilMs(): StoredValue<number> {
    return new StoredValue(this.tables, "forge", 0);
  }

  get scheduler(): Scheduler {
    return this.#scheduler;
  }

  get writes(): ApiWrites {
    return new ApiWrites(this.env, this, this.#scheduler);
  }

  get checkpoints(): Checkpoints {
    return new Checkpoints(this.env, this);
  }

  changeCardRun(fence: Fence, change: CardRunChange): void {
    checkFence(fence, this.fences.highest(fence.phase));
    this.runs.changeCardRun(fence.phase, change);
  }

  searchableEvents(afterId: number, count: number): LoggedEvent[] {
    return this.events.list(afterId, count).map((event) => {
      const run = event.type === "run.finished" && this.runs.find(event.run ?? "");
      const [phase, output] = [event.phase ? `phase ${event.phase}: ` : "", run ? `\n${run.output}` : ""];
      return { ...event, text: phase + event.text + output };
    });
  }

  rowsWritten(): number {
    return this.tables.rowsWritten;
  }

  override alarm(): Promise<void> {
    return this.#scheduler.onAlarm();
  }

  async forget(repository: string): Promise<void> {
    await this.#scheduler.stop(repository);
    await this.erase();
  }

  protected revision(): string {
    return this.events.lastId();
  }
}
