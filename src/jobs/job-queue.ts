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

interface Queued<Result> extends Job<Result> {
  readonly work: Work<Result>;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Runs long work one job at a time, in slices. Callers that use the same key share one job. */
export class JobQueue {
  readonly #queue = new Map<string, Queued<unknown>>();
  #slice: Promise<void> | undefined;
  #steppedMs = 0;

  get idle(): boolean {
    return this.#queue.size === 0;
  }

  /** Returns the job under `key`. If there is none, it queues the work that `start` returns. */
  join<Result>(key: string, start: () => Work<Result>): Job<Result> {
    const known = this.#queue.get(key);
    if (known) return known as Job<Result>;
    if (this.#queue.size >= WAITING_JOBS_MAX) {
      const detail = `${WAITING_JOBS_MAX} different questions about this repository are waiting. Ask again when they are answered.`;
      throw new Problem(429, "too_many_questions", detail);
    }
    const { promise: result, resolve, reject } = Promise.withResolvers<Result>();
    // Every caller may have left by the time the job fails, and that must not be an unhandled rejection.
    result.catch(() => {});
    const job = { progress: { stage: "waiting", done: 0, total: 0 }, work: start(), result, resolve, reject };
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
    // Only the first job can have begun, and it may hold a connection open.
    await jobs[0]?.work.throw(reason).catch(() => {});
  }

  async #run(): Promise<void> {
    this.#steppedMs = Date.now();
    const endMs = this.#steppedMs + SLICE_MS;
    const pacer = new Pacer();
    let stillSteps = 0;
    do {
      await this.#step();
      await pacer.afterStep();
      const nowMs = Date.now();
      stillSteps = nowMs === this.#steppedMs ? stillSteps + 1 : 0;
      this.#steppedMs = nowMs;
    } while (!this.idle && this.#steppedMs < endMs && stillSteps < STILL_STEPS_MAX);
    this.#slice = undefined;
  }

  async #step(): Promise<void> {
    const [first] = this.#queue;
    if (!first) return;
    const [key, job] = first;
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
    this.#queue.delete(key);
  }
}
