import { WAITING_JOBS_MAX } from "../limits.ts";
import { Problem } from "../util/problem.ts";
import { Pacer } from "./pacer.ts";
import type { Progress, Work } from "./work.ts";

/** How long one slice runs. This is well within one invocation's 30 seconds of CPU time. */
const SLICE_MS = 10_000;
/**
 * On Cloudflare the clock moves only with I/O, so a stretch of merging seems to take no time. A slice also ends after
 * this many steps in a row at one reading of the clock. Parsing a branch, the slowest kind, takes about 30 ms.
 */
const STILL_STEPS_MAX = 256;

export interface Job<Result> {
  progress: Progress;
  readonly result: Promise<Result>;
}

/** Lets a quick job go ahead of a long one that reads the same `origin`, between two of its steps. */
export interface Lane {
  readonly origin: string;
  readonly quick: boolean;
}

interface Queued<Result> extends Job<Result> {
  readonly key: string;
  readonly lane: Lane | undefined;
  readonly work: Work<Result>;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Runs long work one step at a time, in slices and in the order of asking. Callers that use the same key share one job. */
export class JobQueue {
  readonly #queue = new Map<string, Queued<unknown>>();
  #slice: Promise<void> | undefined;
  #stepStartMs: number | undefined;

  /** The job that took the last step, unless it has ended. */
  #current: Queued<unknown> | undefined;

  /** While `mustGoOn` holds, no other job gets between two steps of the current one. */
  constructor(private readonly mustGoOn: () => boolean = () => false) {}

  get idle(): boolean {
    return this.#queue.size === 0;
  }

  /** How long the step that is under way has lasted. Steps are short, so a long one is waiting for I/O. */
  get stepMs(): number {
    return this.#stepStartMs === undefined ? 0 : Date.now() - this.#stepStartMs;
  }

  /** Returns the job under `key`. If there is none, it queues the work that `start` returns. */
  join<Result>(key: string, start: () => Work<Result>, lane?: Lane): Job<Result> {
    const known = this.#queue.get(key);
    if (known) return known as Job<Result>;
    if (this.#queue.size >= WAITING_JOBS_MAX) {
      const detail = `${WAITING_JOBS_MAX} different questions about this repository are waiting. Ask again when they are answered.`;
      throw new Problem(429, "too_many_questions", detail);
    }
    const { promise: result, resolve, reject } = Promise.withResolvers<Result>();
    // Every caller may have left by the time the job fails, and that must not be an unhandled rejection.
    result.catch(() => {});
    const progress = { stage: "waiting", done: 0, total: 0 };
    const job = { key, lane, progress, work: start(), result, resolve, reject };
    this.#queue.set(key, job);
    return job;
  }

  /** Works until the queue is empty or the slice is used up. A call during a slice waits for that one. */
  runSlice(): Promise<void> {
    this.#slice ??= this.#run();
    return this.#slice;
  }

  /** Fails every job, and waits for the step that is under way. */
  async cancel(reason: Problem): Promise<void> {
    const jobs = [...this.#queue.values()];
    this.#queue.clear();
    for (const job of jobs) job.reject(reason);
    await this.#slice;
    this.#current = undefined;
    // A job that has begun may hold a connection open.
    for (const { work } of jobs) await work.throw(reason).catch(() => {});
  }

  async #run(): Promise<void> {
    let nowMs = Date.now();
    const endMs = nowMs + SLICE_MS;
    const pacer = new Pacer();
    let stillSteps = 0;
    do {
      const startMs = nowMs;
      this.#stepStartMs = startMs;
      await this.#step();
      this.#stepStartMs = undefined;
      await pacer.afterStep();
      nowMs = Date.now();
      stillSteps = nowMs === startMs ? stillSteps + 1 : 0;
    } while (!this.idle && nowMs < endMs && stillSteps < STILL_STEPS_MAX);
    this.#slice = undefined;
  }

  async #step(): Promise<void> {
    const job = this.#next();
    if (!job) return;
    this.#current = job;
    try {
      const step = await job.work.next();
      if (!step.done) {
        job.progress = step.value;
        return;
      }
      job.resolve(step.value);
    } catch (error) {
      job.reject(error);
    }
    this.#current = undefined;
    this.#queue.delete(job.key);
  }

  #next(): Queued<unknown> | undefined {
    if (this.#queue.size === 0) return undefined;
    if (this.#current && this.mustGoOn()) return this.#current;
    const [first] = this.#queue.values();
    for (const job of this.#queue.values()) {
      if (!job.lane || job.lane.origin !== first.lane?.origin) break;
      if (job.lane.quick) return job;
    }
    return first;
  }
}
