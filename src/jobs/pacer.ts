/** Lets other requests in between the steps of long work. */

/** On Cloudflare the clock stands still until the code pauses, so steps that seem to take no time are counted too. */
const PAUSE_AFTER = { ms: 10, steps: 32 };
/**
 * How many turns of the event loop a pause lasts. A local workerd has one thread for all Durable Objects, and a
 * request needs one turn for each object that it calls.
 */
const LOCAL_TURNS = 8;

export class Pacer {
  #resumedMs = Date.now();
  #steppedMs = this.#resumedMs;
  #stillSteps = 0;

  /** Pauses if enough work has been done since the last pause. */
  async afterStep(): Promise<void> {
    const nowMs = Date.now();
    this.#stillSteps = nowMs === this.#steppedMs ? this.#stillSteps + 1 : 0;
    this.#steppedMs = nowMs;
    if (nowMs - this.#resumedMs >= PAUSE_AFTER.ms) await this.#pause(LOCAL_TURNS);
    else if (this.#stillSteps === PAUSE_AFTER.steps) await this.#pause(1);
  }

  async #pause(turns: number): Promise<void> {
    // Each `scheduler.wait` would leave garbage that only a full collection frees.
    for (let turn = 0; turn < turns; turn++) await new Promise((resolve) => setTimeout(resolve, 0));
    this.#resumedMs = this.#steppedMs = Date.now();
    this.#stillSteps = 0;
  }
}

/** Runs all the steps, with pauses between them, and returns their result. */
export async function paced<Result>(steps: Iterator<unknown, Result>): Promise<Result> {
  const pacer = new Pacer();
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await pacer.afterStep();
  }
}
