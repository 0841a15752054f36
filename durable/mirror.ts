import { withForks } from "../src/analysis/pull-requests.ts";
import { Lru } from "../src/cache/lru.ts";
import { handleRequest } from "../src/features/portfolio/handle-request.ts";
import type { AnalysisRequest, AnalysisResult, FinishedAnalysis } from "../src/features/portfolio/request.ts";
import type { Work } from "../src/jobs/work.ts";
import { MIB } from "../src/limits.ts";
import { RepoReader } from "../src/repo/reader.ts";
import type { RepoConfig } from "../src/settings/repo-config.ts";
import { sha256 } from "../src/util/hash.ts";
import { logFailure } from "../src/util/log.ts";
import { internalError, isProblem, problemData } from "../src/util/problem.ts";
import { withTimeout } from "../src/util/timeout.ts";
import { MirrorObject } from "./base/mirror-object.ts";

const ANSWER_CHARACTERS_KEPT = 4 * MIB;
/** A job that fails after its 202 is reported to whoever asks again this soon. */
const FAILURE_KEPT_MS = 10_000;

/** Answers the portfolio's questions about one repository. */
export class Mirror extends MirrorObject {
  /** Only for the refs that were last worked on: any other listing must reach the mirror, which may have litter now. */
  #answers = { refs: "", byKey: new Lru<string, AnalysisResult>(ANSWER_CHARACTERS_KEPT) };
  #unreported: { key: string; answer: AnalysisResult; untilMs: number } | undefined;

  /** Lists the remote's refs afresh, then waits up to `waitMs` for the answer. */
  async ask(config: RepoConfig, question: AnalysisRequest, waitMs: number): Promise<AnalysisResult> {
    try {
      const remote = this.remote(config);
      const listing = withForks(await remote.list(), config);
      const refs = sha256(JSON.stringify([listing.head, [...listing.branches]]));
      const key = sha256(JSON.stringify([config, question, refs]));
      const known = this.#answers.byKey.get(key) ?? this.#recentFailure(key);
      if (known) return known;
      const job = this.enqueue(key, ({ mirror, memo }) =>
        this.#keeping(
          key,
          refs,
          handleRequest(new RepoReader(mirror, remote, listing, memo), config, question),
        ),
      );
      const ready = await withTimeout(waitMs, job.result);
      if (ready && this.#unreported?.key === key) this.#unreported = undefined;
      return ready ?? { state: "pending", progress: job.progress };
    } catch (error) {
      return failed(error);
    }
  }

  override async forget(): Promise<void> {
    await super.forget();
    this.#answers = { refs: "", byKey: new Lru(ANSWER_CHARACTERS_KEPT) };
  }

  async *#keeping(key: string, refs: string, work: Work<FinishedAnalysis>): Work<AnalysisResult> {
    if (refs !== this.#answers.refs) this.#answers = { refs, byKey: new Lru(ANSWER_CHARACTERS_KEPT) };
    try {
      const done = yield* work;
      return this.#answers.byKey.set(key, done, done.json.length);
    } catch (error) {
      this.#unreported = { key, answer: failed(error), untilMs: Date.now() + FAILURE_KEPT_MS };
      return this.#unreported.answer;
    }
  }

  #recentFailure(key: string): AnalysisResult | undefined {
    const failure = this.#unreported;
    if (failure?.key !== key) return undefined;
    this.#unreported = undefined;
    return Date.now() < failure.untilMs ? failure.answer : undefined;
  }
}

function failed(error: unknown): AnalysisResult {
  if (isProblem(error)) return { state: "failed", problem: problemData(error) };
  logFailure("survey", error);
  return { state: "failed", problem: problemData(internalError()) };
}
