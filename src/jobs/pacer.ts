/** Lets other requests in between the steps of long work. */

/** On Cloudflare the clock stands still until a pause, so steps in which it does are counted. */
const PAUSE_AFTER = { ms: 10, steps: 32 };
/** A local workerd has one thread for all objects, and a request needs a turn of it for each object that it calls. */
const LOCAL_TURNS = 8;

export class Pacer {
  #resumedMs = Date.now();
  #steppedMs = this.#resumedMs;
  #stillSteps = 0;

  /** Pauses, if enough has been done since the last pause. */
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

/** Takes all the steps, and gives what they return. */
export async function paced<Result>(steps: Iterator<unknown, Result>): Promise<Result> {
  const pacer = new Pacer();
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await pacer.afterStep();
  }
}
