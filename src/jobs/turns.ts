/**
 * Lets the heavy jobs of different repositories take turns. Several Durable Objects may live in one isolate, and then
 * they share its memory.
 */

/** A job that has not asked for this long is waiting for a git host or has been killed, and holds up nobody. */
const ABSENT_MS = 2000;

export class Turns {
  /** When each job last asked, in the order in which they first did. */
  readonly #askedMs = new Map<symbol, number>();

  /** Whether the job may take a step now. It must ask before each one. */
  ask(job: symbol): boolean {
    const nowMs = Date.now();
    this.#askedMs.set(job, nowMs);
    for (const [earlier, askedMs] of this.#askedMs) {
      if (earlier === job) break;
      if (nowMs - askedMs < ABSENT_MS) return false;
      this.#askedMs.delete(earlier);
    }
    return true;
  }

  /** Tells that a job's step has ended, so that a long step does not count as an absence. */
  stepped(job: symbol): void {
    if (this.#askedMs.has(job)) this.#askedMs.set(job, Date.now());
  }

  leave(job: symbol): void {
    this.#askedMs.delete(job);
  }
}
