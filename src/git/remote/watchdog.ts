import { HOST_SECONDS_MAX, KIB } from "../../limits.ts";
import { Problem } from "../../util/problem.ts";
import { count } from "../../util/wording.ts";

/** Abandons a request whose host falls silent, or sends next to nothing. Only time spent waiting for the host counts. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #bytes = 0;
  /** The wait for the current KiB. Git's keep-alive packets break a silence, but are too small to end this wait. */
  #waitedMs = 0;

  constructor(
    private readonly host: string,
    private readonly isPush: boolean,
  ) {}

  /** Waits for the response, or for more of its body. */
  async guard<Value extends object>(pending: Promise<Value>): Promise<Value> {
    const { toBegin, toGoOn, forPush, forKib } = HOST_SECONDS_MAX;
    const silentSeconds = this.isPush ? forPush : this.#bytes > 0 ? toGoOn : toBegin;
    const leftMs = 1000 * forKib - this.#waitedMs;
    const startMs = Date.now();
    // This runs for every read of a pack, where the signal that `withTimeout` makes would be garbage.
    const value = await new Promise<Value | undefined>((resolve, reject) => {
      const timer = setTimeout(() => resolve(undefined), Math.min(1000 * silentSeconds, leftMs));
      pending.then(resolve, reject).then(() => clearTimeout(timer));
    });
    this.#waitedMs += Date.now() - startMs;
    if (value) return value;
    this.#controller.abort();
    const what =
      leftMs < 1000 * silentSeconds
        ? `less than 1 KiB in ${forKib} seconds`
        : `nothing for ${silentSeconds} seconds`;
    const stalled = this.#bytes > 0 ? `stalled after ${count(this.#bytes, "byte")} of its answer, and ` : "";
    throw new Problem(
      502,
      "git_host_timeout",
      `${this.host} ${stalled}sent ${what}. Try again, or check the host.`,
    );
  }

  received(bytes: number): void {
    if ((this.#bytes % KIB) + bytes >= KIB) this.#waitedMs = 0;
    this.#bytes += bytes;
  }
}
