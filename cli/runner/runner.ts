/** Claims runs, keeps their leases, and reports how they ended. */

import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallOptions,
  type Claim,
  Client,
  ConnectionError,
  ProblemError,
} from "../../client/generated/index.js";
import { RUN_KINDS } from "../../src/runs/run.ts";
import { masked } from "../../src/util/secrets.ts";
import { Failure } from "../util/failure.ts";
import type { AgentResult } from "./agents.ts";
import { Checkout } from "./checkout.ts";
import { LiveLog, secretsOfEnvironment } from "./live-log.ts";
import { type AgentSetup, performRun } from "./perform-run.ts";

const REQUEST_TIMEOUT_MS = 20_000;
const RETRY_MS = 1000;
/** How long to keep trying to report a run's result. Repeating a report that did arrive changes nothing. */
const REPORT_PATIENCE_MS = 300_000;
const RENEWAL_MS_MAX = 10_000;

export interface RunnerOptions extends AgentSetup {
  /** The service's address. */
  readonly url: string;
  readonly token: string;
  /** `owner/name`. Without it, the runner serves all of its token's repositories. */
  readonly repository?: string;
  readonly log: (line: string) => void;
  /** Ends the agents. Their work is saved, and their runs are reported as failed, with this signal's reason. */
  readonly stop?: AbortSignal;
}

/** How a call to the service ended. Only after `unreachable` can trying again help. */
type CallResult<Value> =
  | { readonly kind: "ok"; readonly value: Value }
  | { readonly kind: "refused"; readonly detail: string }
  | { readonly kind: "unreachable" };

export class Runner {
  readonly #client: Client;
  /** Whether the last call was `unreachable`, so that an outage is logged only once. */
  #inOutage = false;

  constructor(private readonly options: RunnerOptions) {
    this.#client = new Client({ url: options.url, token: options.token, fetch: fetchUnlessBusy });
  }

  /** Claims the oldest queued run, if there is one, and performs it. */
  async takeOne(): Promise<"done" | "none" | "unreachable"> {
    const { repository, name } = this.options;
    const request = { runner: name, kinds: [...RUN_KINDS] };
    const result = await this.#call((options) =>
      repository
        ? this.#client.claimRun(repository, request, options)
        : this.#client.claimAnyRun(request, options),
    );
    if (result.kind === "unreachable") return "unreachable";
    if (result.kind === "refused") throw new Failure(result.detail);
    if (!result.value) return "none";
    await this.#perform(result.value);
    return "done";
  }

  async #perform(claim: Claim): Promise<void> {
    const { stop } = this.options;
    const label = claim.card
      ? `card ${claim.card.number}`
      : claim.kind === "repair"
        ? `repair of ${claim.branch}`
        : `compaction of ${claim.baseBranch}`;
    const place = this.options.repository ? "" : `${claim.repository}, `;
    const log = (line: string): void => this.options.log(`${place}${label}: ${line}`);
    const [leaseLost, finished] = [new AbortController(), new AbortController()];
    const checkout = new Checkout(claim, AbortSignal.any([leaseLost.signal, ...(stop ? [stop] : [])]));
    // If the runner is killed outright, this line is all that says where the work is.
    log(`started on ${claim.branch}, in ${checkout.folder}`);
    const lease = this.#keepLease(claim, finished.signal).then(
      (why) => why && leaseLost.abort(new Error(why)),
    );
    const secrets = [this.options.token, ...secretsOfEnvironment()];
    const liveLog = new LiveLog(secrets, async (offset, text) => {
      const sent = await this.#call((options) =>
        this.#client.appendRunLog(claim.repository, claim.id, { offset, text }, options),
      );
      return sent.kind;
    });
    try {
      const { report: unmasked, remarks } = await performRun(checkout, this.options, liveLog);
      const report = { ...unmasked, output: masked(unmasked.output, secrets) };
      const wasEnded = leaseLost.signal.aborted;
      for (const remark of remarks) {
        log(remark);
        liveLog.write(remark);
      }
      await liveLog.close();
      // The service may still take the report: a renewal can have arrived, though its answer did not.
      const refusal = await this.#report(claim, report, wasEnded);
      if (!refusal) log(`ended with exit code ${report.exitCode}`);
      else log(wasEnded ? "the agent was ended" : `its report was not taken. ${refusal}`);
    } finally {
      finished.abort();
      await Promise.all([lease, liveLog.close()]);
    }
  }

  /** Renews the lease until `finished` aborts. Returns the reason if the lease is lost first. */
  async #keepLease(
    { id, repository, leaseSeconds }: Claim,
    finished: AbortSignal,
  ): Promise<string | undefined> {
    const leaseMs = 1000 * leaseSeconds;
    for (let renewedMs = Date.now(); ; ) {
      await sleep(Math.min(leaseMs / 4, RENEWAL_MS_MAX), undefined, { signal: finished }).catch(() => {});
      if (finished.aborted) return undefined;
      const result = await this.#call((options) => this.#client.renewRun(repository, id, options));
      if (result.kind === "ok") renewedMs = Date.now();
      else if (result.kind === "refused") return result.detail;
      else if (Date.now() > renewedMs + leaseMs)
        return "The service could not be reached before the lease ran out.";
    }
  }

  /** Reports how the run ended. Returns the reason if the report is not accepted. */
  async #report(
    { id, repository }: Claim,
    ended: AgentResult,
    onlyOnce: boolean,
  ): Promise<string | undefined> {
    const { stop } = this.options;
    for (const endMs = Date.now() + REPORT_PATIENCE_MS; ; await sleep(RETRY_MS)) {
      const result = await this.#call((options) => this.#client.finishRun(repository, id, ended, options));
      if (result.kind === "ok") return undefined;
      if (result.kind === "refused") return result.detail;
      if (onlyOnce || stop?.aborted || Date.now() > endMs) return "The service could not be reached.";
    }
  }

  /** Makes one call with a timeout, and sorts its errors into refusals and outages. */
  async #call<Value>(request: (options: CallOptions) => Promise<Value>): Promise<CallResult<Value>> {
    const { repository, log } = this.options;
    const url = this.#client.url + (repository ? `/v1/repos/${repository}` : "");
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    let result: CallResult<Value>;
    try {
      result = { kind: "ok", value: await request({ signal }) };
    } catch (error) {
      // A `ConnectionError` has a cause unless a whole response came, from something other than Branchyard.
      const outage = error instanceof ConnectionError ? error.cause : error === signal.reason && error;
      if (outage) {
        if (!this.#inOutage) log(`${url} cannot be reached (${(outage as Error).message}).`);
        result = { kind: "unreachable" };
      } else if (error instanceof ConnectionError) {
        const detail = `${url} answered HTTP ${error.status}, and not as Branchyard does. Check --url.`;
        result = { kind: "refused", detail };
      } else if (error instanceof ProblemError) result = { kind: "refused", detail: error.detail };
      else throw error;
    }
    this.#inOutage = result.kind === "unreachable";
    return result;
  }
}

/**
 * A `fetch` for which a 5xx or a 429 counts as a failed connection, even if a proxy sent it. The client would
 * otherwise wait out a 429 for longer than a lease may last.
 */
async function fetchUnlessBusy(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const { status, headers } = response;
  if (status < 500 && status !== 429) return response;
  await response.body?.cancel();
  if (status === 429) await sleep(Math.min(1000 * (Number(headers.get("Retry-After")) || 0), RENEWAL_MS_MAX));
  throw new Error(`HTTP ${status}`);
}
