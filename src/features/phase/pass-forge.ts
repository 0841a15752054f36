/** The forge as one pass uses it: sparingly, since Cloudflare's free plan allows 50 outside requests in an invocation. */

import type { Check } from "../../forge/forge.ts";
import type { ForgeClient } from "../../forge/kinds/index.ts";
import type { Oid } from "../../git/object.ts";
import { isProblem, type Problem } from "../../util/problem.ts";

/** Most calls make one or two requests. This leaves room for the step and the snapshot that follow the last call. */
const CALLS_MAX = 16;

export class PassForge {
  /**
   * The first read that failed, after which nothing more is read. What the forge would have said stays unknown, and
   * nothing else is held up.
   */
  failure: Problem | undefined;
  #calls = 0;
  readonly #checks = new Map<Oid, { readonly checks: readonly Check[]; readonly readMs: number }>();

  constructor(private readonly forge: ForgeClient) {}

  /** Whether the pass should leave its further steps to the next one. */
  get isSpent(): boolean {
    return this.#calls >= CALLS_MAX;
  }

  call<Result>(request: (forge: ForgeClient) => Result): Result {
    this.#calls++;
    return request(this.forge);
  }

  async read<Result>(request: (forge: ForgeClient) => Promise<Result>): Promise<Result> {
    if (this.failure) throw this.failure;
    try {
      return await this.call(request);
    } catch (error) {
      if (isProblem(error)) this.failure = error;
      throw error;
    }
  }

  /** Like `read`, but returns `undefined` if the forge fails. */
  tryRead<Result>(request: (forge: ForgeClient) => Promise<Result>): Promise<Result | undefined> {
    return this.read(request).catch((error) => (isProblem(error) ? undefined : Promise.reject(error)));
  }

  /** Reads a commit's checks once, and once more if `deadlineMs`, at which their verdict changes, has passed since. */
  async checks(sha: Oid, deadlineMs = 0): Promise<readonly Check[]> {
    const known = this.#checks.get(sha);
    const readMs = Date.now();
    if (known && (deadlineMs <= known.readMs || readMs < deadlineMs)) return known.checks;
    const checks = await this.read((forge) => forge.checks(sha));
    this.#checks.set(sha, { checks, readMs });
    return checks;
  }
}
