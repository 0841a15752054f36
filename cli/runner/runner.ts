/** Claims runs, keeps their leases, and reports how they ended. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Claim } from "../../src/runs/view.ts";
import { Failure } from "../failure.ts";
import { carryOut, type Method } from "./job.ts";

const REQUEST_TIMEOUT_MS = 20_000;
const RETRY_MS = 1000;
/** How long a report that cannot be delivered is tried again. The service may have taken one whose answer was lost. */
const REPORT_PATIENCE_MS = 300_000;
const RENEWAL_MS_MAX = 10_000;

export interface RunnerOptions extends Method {
  /** The repository's route, such as `https://…/v1/repos/acme/shop`. */
  readonly url: string;
  readonly token: string;
  readonly log: (line: string) => void;
}

export class Runner {
  #unreachable = false;

  constructor(private readonly options: RunnerOptions) {}

  async takeOne(): Promise<"done" | "none" | "unreachable"> {
    const { name, log } = this.options;
    const answer = await this.#post("claim", { runner: name });
    if (!answer) return "unreachable";
    if (answer.status === 204) return "none";
    if (answer.status !== 200) throw new Failure(answer.detail);
    const claim = answer.body as Claim;
    const subject = claim.card ? `card ${claim.card.number}` : `compaction of ${claim.baseBranch}`;
    log(`${subject}: started on ${claim.branch}`);
    const [lost, over] = [new AbortController(), new AbortController()];
    const lease = this.#keepLease(claim, over.signal).then((why) => why && lost.abort(new Error(why)));
    try {
      const ended = await carryOut(claim, this.options, lost.signal);
      const refusal = await this.#report(claim, ended);
      log(
        `${subject}: ${refusal ? `its report was not taken. ${refusal}` : `ended with exit code ${ended.exitCode}`}`,
      );
    } catch (error) {
      if (error !== lost.signal.reason) throw error;
      log(`${subject}: the agent was ended. ${lost.signal.reason.message}`);
    } finally {
      over.abort();
      await lease;
    }
    return "done";
  }

  /** Gives the reason when the lease is lost. */
  async #keepLease({ id, leaseSeconds }: Claim, over: AbortSignal): Promise<string | undefined> {
    const leaseMs = 1000 * leaseSeconds;
    for (let renewedMs = Date.now(); ; ) {
      await sleep(Math.min(leaseMs / 4, RENEWAL_MS_MAX), undefined, { signal: over }).catch(() => {});
      if (over.aborted) return undefined;
      const answer = await this.#post(`${id}/renew`, {});
      if (answer?.status === 200) renewedMs = Date.now();
      else if (answer) return answer.detail;
      else if (Date.now() > renewedMs + leaseMs)
        return "The service could not be reached before the lease ran out.";
    }
  }

  /** Gives the reason when it is refused. */
  async #report({ id }: Claim, ended: object): Promise<string | undefined> {
    for (const endMs = Date.now() + REPORT_PATIENCE_MS; Date.now() < endMs; await sleep(RETRY_MS)) {
      const answer = await this.#post(`${id}/finish`, ended);
      if (answer) return answer.status === 200 ? undefined : answer.detail;
    }
    return "The service could not be reached.";
  }

  /** `undefined` when trying again may help. */
  async #post(
    route: string,
    body: object,
  ): Promise<{ status: number; body: unknown; detail: string } | undefined> {
    const { url, token, log } = this.options;
    try {
      const response = await fetch(`${url}/runs/${route}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
        body: JSON.stringify(body),
        redirect: "manual",
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      const { status, headers } = response;
      const text = await response.text();
      if (status === 429)
        await sleep(Math.min(1000 * (Number(headers.get("Retry-After")) || 0), RENEWAL_MS_MAX));
      if (status >= 500 || status === 429) throw new Error(`HTTP ${status}`);
      this.#unreachable = false;
      const json = headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : undefined;
      const detail =
        json?.detail ?? `${url} answered HTTP ${status}, and not as Branchyard does. Check --url.`;
      return { status: json || status === 204 ? status : 0, body: json, detail };
    } catch (error) {
      if (!this.#unreachable) log(`${url} cannot be reached (${(error as Error).message}).`);
      this.#unreachable = true;
      return undefined;
    }
  }
}
