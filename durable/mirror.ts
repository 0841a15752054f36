import { withForks } from "../src/analysis/branches/pull-requests.ts";
import type { Readiness } from "../src/analysis/report/readiness.ts";
import type { Report } from "../src/analysis/report/schema.ts";
import { Lru } from "../src/cache/lru.ts";
import { advisedReport } from "../src/features/portfolio/advised-report.ts";
import { handleRequest } from "../src/features/portfolio/handle-request.ts";
import type { AnalysisRequest, AnalysisResult, FinishedAnalysis } from "../src/features/portfolio/request.ts";
import { forgeToken } from "../src/forge/kinds/index.ts";
import type { Work } from "../src/jobs/work.ts";
import { MIB } from "../src/limits.ts";
import { RepoReader } from "../src/repo/reader.ts";
import type { RepoConfig } from "../src/settings/repo-config.ts";
import { sha256 } from "../src/util/hash.ts";
import { logFailure } from "../src/util/log.ts";
import { redactProse } from "../src/util/outbound.ts";
import { internalError, isProblem, keepProblem, Problem } from "../src/util/problem.ts";
import { withTimeout } from "../src/util/timeout.ts";
import { MirrorObject } from "./base/mirror-object.ts";
import type { RunStoreBinding } from "./base/run-store.ts";
import { OPTIONAL_REQUEST_MS, openForge } from "./services/forge.ts";

const RESULT_CHARACTERS_KEPT = 4 * MIB;
/** If a job fails after its callers have stopped waiting, whoever asks again this soon is told of the failure. */
const FAILURE_KEPT_MS = 10_000;
const REPORT_WAIT_MS = 60_000;

export interface MirrorBinding {
  readonly MIRROR: DurableObjectNamespace<Mirror>;
}

/** The copy of one repository on which the portfolio is worked out. It never pushes. */
export class Mirror extends MirrorObject<RunStoreBinding> {
  /**
   * The results for the refs that were last worked on. A request for any other refs must start a job, even if it has
   * been answered before, because only a job notices that objects have become unreachable.
   */
  #results = resultsFor("");
  #unreportedFailure: { key: string; problem: Problem; untilMs: number } | undefined;

  /** Lists the remote's refs afresh, then waits up to `waitMs` for the result. */
  async analyze(config: RepoConfig, request: AnalysisRequest, waitMs: number): Promise<AnalysisResult> {
    const needsPulls = request.kind !== "preview" && request.kind !== "browse";
    const pulls = needsPulls ? await this.#openPulls(config) : undefined;
    const analyze = (asked: AnalysisRequest): Promise<AnalysisResult> =>
      this.#analyze({ ...config, pulls }, asked, waitMs);
    const readiness = async (): Promise<Readiness> => ({ hasForge: false, branches: new Map() });
    const result =
      request.kind === "report" ? advisedReport(request, { analyze, readiness }) : analyze(request);
    return result.catch((error) => {
      const { status, code, message, retryAfterSeconds } = asProblem(error);
      // A message may quote a name that the host listed, and the host knows the token.
      throw new Problem(
        status,
        code,
        redactProse(message, [config.token, forgeToken({ url: config.url })]),
        retryAfterSeconds,
      );
    });
  }

  override async forget(): Promise<void> {
    await super.forget();
    this.#results = resultsFor("");
  }

  /** Returns the forge's open pull requests, or the reason why they could not be listed. */
  async #openPulls(config: RepoConfig): Promise<RepoConfig["pulls"]> {
    const { forgePausedUntilMs } = this.env.YARD.getByName(config.repository);
    const forge = await openForge(config, forgePausedUntilMs, OPTIONAL_REQUEST_MS);
    return forge?.openPulls().catch((error) => keepProblem(error).message);
  }

  async #analyze(config: RepoConfig, request: AnalysisRequest, waitMs: number): Promise<AnalysisResult> {
    const remote = this.remote(config);
    const listing = withForks(await remote.list(), config);
    const refs = sha256(JSON.stringify([listing.head, [...listing.branches]]));
    const key = sha256(JSON.stringify([config, request, refs]));
    const known = this.#results.byKey.get(key);
    if (known) return known;
    const failure = this.#takeFailure(key);
    if (failure) throw failure;
    const job = this.enqueue(key, ({ mirror, memo }) =>
      this.#remembering(
        key,
        refs,
        handleRequest(new RepoReader(mirror, remote, listing, memo), config, request),
      ),
    );
    const result = await withTimeout(waitMs, job.result);
    if (result) this.#takeFailure(key);
    if (isProblem(result)) throw result;
    return result ?? { state: "pending", progress: this.progressOf(job) };
  }

  /** Does the work, and keeps its result or its failure for those who ask again. */
  async *#remembering(
    key: string,
    refs: string,
    work: Work<FinishedAnalysis>,
  ): Work<FinishedAnalysis | Problem> {
    if (refs !== this.#results.refs) this.#results = resultsFor(refs);
    try {
      const result = yield* work;
      return this.#results.byKey.set(key, result, result.json.length);
    } catch (error) {
      this.#unreportedFailure = { key, problem: asProblem(error), untilMs: Date.now() + FAILURE_KEPT_MS };
      return this.#unreportedFailure.problem;
    }
  }

  #takeFailure(key: string): Problem | undefined {
    const failure = this.#unreportedFailure;
    if (failure?.key !== key) return undefined;
    this.#unreportedFailure = undefined;
    return Date.now() < failure.untilMs ? failure.problem : undefined;
  }
}

/** Asks a repository's mirror for the report. Returns undefined if that is not ready within a minute. */
export async function readReport(env: MirrorBinding, config: RepoConfig): Promise<Report | undefined> {
  const mirror = env.MIRROR.getByName(config.repository);
  const result = await mirror.analyze(config, { kind: "report" }, REPORT_WAIT_MS);
  return result.state === "done" ? JSON.parse(result.json) : undefined;
}

function resultsFor(refs: string): { refs: string; byKey: Lru<string, FinishedAnalysis> } {
  return { refs, byKey: new Lru(RESULT_CHARACTERS_KEPT) };
}

/** A bug is logged here, where its stack is known, and the caller hears only that there was one. */
function asProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  logFailure("survey", error);
  return internalError();
}
