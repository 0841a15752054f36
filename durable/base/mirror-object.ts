import { DurableObject } from "cloudflare:workers";
import { Memo } from "../../src/cache/memo.ts";
import { GitMirror } from "../../src/git/mirror/mirror.ts";
import { addressOf } from "../../src/git/remote/http.ts";
import type { HostPause, HostPauseStore } from "../../src/git/remote/pause.ts";
import { Remote } from "../../src/git/remote/remote.ts";
import { type Job, JobQueue, type Lane } from "../../src/jobs/job-queue.ts";
import { MemoryBudget, type MemoryUser } from "../../src/jobs/memory-budget.ts";
import type { Progress, Work } from "../../src/jobs/work.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import { logFailure } from "../../src/util/log.ts";
import { notRegistered } from "../repository.ts";
import { migrate, schemaVersion } from "../stores/migrate.ts";
import { GIT_COPY_MIGRATIONS } from "../stores/migrations.ts";
import { SqlArchive, SqlMemo } from "../stores/mirror-storage.ts";
import { Tables } from "../stores/tables.ts";
import { setAlarm } from "./alarm.ts";
import { type HostPauseBinding, shareHostPause } from "./host-pause.ts";

/** Agents force-push often, so a sweep waits an hour and then removes all that became unreachable in it. */
const SWEEP_DELAY_MS = 3_600_000;
/** After this long without a step, a job's progress says what it is waiting for. */
const QUIET_MS = 3000;

/** A module is loaded once in each isolate, so all the mirrors that live there share this. */
const MEMORY = new MemoryBudget();

interface BuildBinding {
  /** Identifies the deployed code. Remembered results are dropped when it changes. */
  readonly BUILD: { readonly id: string };
}

export interface StorageUsage {
  readonly storedBytes: number;
  readonly rowsWritten: number;
}

interface Stores {
  readonly mirror: GitMirror;
  readonly memo: Memo;
  readonly results: SqlMemo;
  readonly memory: MemoryUser;
}

/**
 * The base of `Mirror` and `WriteMirror`: a copy of one repository's remote, and a queue of work on it.
 * Jobs live in memory only, so no secret is
 * stored here: after a restart, asking again resumes from the objects and results that were kept.
 */
export abstract class MirrorObject<Env = unknown> extends DurableObject<
  Env & BuildBinding & HostPauseBinding
> {
  readonly #tables = new Tables(this.ctx.storage.sql);
  readonly #jobs = new JobQueue(() => this.#opened?.mirror.isFetching ?? false);
  #connection: { address: string; remote: Remote } | undefined;
  #opened: Stores | undefined;

  /** `rowsWritten` counts from the time that this object was last woken. */
  usage(): StorageUsage {
    return { storedBytes: this.ctx.storage.sql.databaseSize, rowsWritten: this.#tables.rowsWritten };
  }

  hostPause(): HostPause | undefined {
    return schemaVersion(this.ctx.storage) > 0 ? this.#tables.state("hostPause") : undefined;
  }

  /** The pause is stored, because an object that has nothing to do is evicted long before a pause ends. */
  keepHostPause(pause: HostPause): void {
    const known = this.hostPause();
    if (known?.host === pause.host && known.untilMs >= pause.untilMs) return;
    migrate(this.ctx.storage, GIT_COPY_MIGRATIONS);
    this.#tables.setState("hostPause", pause);
  }

  async forget(): Promise<void> {
    await this.#jobs.cancel(notRegistered());
    this.#opened = undefined;
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
  }

  /** Each slice of long work gets an invocation of its own, and so its own CPU time and subrequests. */
  override async alarm(): Promise<void> {
    if (this.#jobs.idle && this.#stores.mirror.hasUnreachable) this.#jobs.join("sweep", () => this.#sweep());
    await this.#runJobs();
  }

  /**
   * Returns the job under `key`, which `start` makes if there is none. What the job learns is stored when it ends. A
   * job in the long lane may wait for other repositories, and no other job does.
   */
  protected enqueue<Result>(key: string, start: (stores: Stores) => Work<Result>, lane?: Lane): Job<Result> {
    const job = this.#jobs.join(key, () => this.#saving(start, lane?.quick === false), lane);
    this.ctx.waitUntil(this.#runJobs());
    return job;
  }

  /** Whether anything has been fetched. Asking writes nothing. */
  protected get hasCopy(): boolean {
    return schemaVersion(this.ctx.storage) > 0 && this.#stores.mirror.packBytes > 0;
  }

  protected dropCopy(): void {
    this.#stores.mirror.empty();
  }

  /** Reads a value that this deploy has kept. One from another deploy may have another shape. */
  protected readKept<Value>(name: string): Value | undefined {
    if (schemaVersion(this.ctx.storage) === 0) return undefined;
    const kept = this.#tables.state<{ build: string; value: Value }>(name);
    return kept?.build === this.env.BUILD.id ? kept.value : undefined;
  }

  protected keep(name: string, value: unknown): void {
    migrate(this.ctx.storage, GIT_COPY_MIGRATIONS);
    this.#tables.setState(name, { build: this.env.BUILD.id, value });
  }

  protected progressOf({ progress }: Job<unknown>): Progress {
    return this.#jobs.stepMs < QUIET_MS ? progress : { stage: "waiting for the git host", done: 0, total: 0 };
  }

  /** The connection is kept between jobs, since it remembers the host's capabilities. */
  protected remote(config: RepoConfig): Remote {
    const given = addressOf(config);
    const address = JSON.stringify(given);
    if (this.#connection?.address !== address)
      this.#connection = { address, remote: new Remote(given, this.#pauses(config.repository)) };
    return this.#connection.remote;
  }

  #pauses(repository: string): HostPauseStore {
    return {
      read: () => this.hostPause(),
      write: (pause) => {
        this.keepHostPause(pause);
        return shareHostPause(this.env, repository, pause);
      },
    };
  }

  async *#saving<Result>(start: (stores: Stores) => Work<Result>, takesTurns: boolean): Work<Result> {
    const stores = this.#stores;
    const { mirror, memo, results, memory } = stores;
    try {
      const result = yield* takesTurns ? MEMORY.inTurn(memory, start(stores)) : start(stores);
      mirror.save();
      return result;
    } finally {
      results.save();
      for (const cache of [mirror.objects.derived.trees, memo.cache]) cache.endJob();
      MEMORY.makeRoomFor(memory);
    }
  }

  async #runJobs(): Promise<void> {
    await this.#jobs.runSlice();
    const { storage } = this.ctx;
    const mirror = this.#opened?.mirror;
    if (!this.#jobs.idle || mirror?.sweepDue) await setAlarm(storage);
    else if (mirror?.hasUnreachable && (await storage.getAlarm()) === null) {
      await setAlarm(storage, Date.now() + SWEEP_DELAY_MS);
    }
  }

  async *#sweep(): Work {
    try {
      yield* this.#stores.mirror.sweep();
    } catch (error) {
      // Closing the mirror puts the next try off until after the next job. Opening it drops the half-made copy.
      this.#opened = undefined;
      logFailure("sweep", error);
    }
  }

  get #stores(): Stores {
    if (!this.#opened) {
      migrate(this.ctx.storage, GIT_COPY_MIGRATIONS);
      const mirror = new GitMirror(new SqlArchive(this.#tables));
      const results = new SqlMemo(this.#tables, this.env.BUILD.id, () => mirror.packBytes);
      const memo = new Memo(results);
      const memory = {
        packBytes: () => mirror.packBytes,
        storedBytes: () => mirror.packBytes + results.charactersPut,
        isFetching: () => mirror.isFetching,
        dropCaches() {
          mirror.dropCaches();
          memo.cache.clear();
        },
      };
      this.#opened = { mirror, memo, results, memory };
    }
    return this.#opened;
  }
}
