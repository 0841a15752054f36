import { pullsForAnalysis, withForks } from "../src/analysis/branches/pull-requests.ts";
import type { GitReport } from "../src/analysis/report/git-report.ts";
import type { Report } from "../src/analysis/report/schema.ts";
import { hasBoard } from "../src/board/load.ts";
import { Lru } from "../src/cache/lru.ts";
import { type Judgement, judgePulls } from "../src/features/guard/judge-pulls.ts";
import { NO_GUARD_RECORDS, updateStatuses } from "../src/features/guard/update.ts";
import type { WantedStatus } from "../src/features/guard/verdict.ts";
import { advisedReport } from "../src/features/portfolio/advised-report.ts";
import { handleRequest, isQuick } from "../src/features/portfolio/handle-request.ts";
import type {
  AnalysisRequest,
  AnalysisResult,
  FinishedAnalysis,
  ReportRequest,
} from "../src/features/portfolio/request.ts";
import type { OpenPull } from "../src/forge/forge.ts";
import { forgeToken, repositoryAddress } from "../src/forge/kinds/index.ts";
import type { AskedHead, HeadFacts } from "../src/forge/readiness/heads.ts";
import type { Oid } from "../src/git/object.ts";
import { digestOfListing } from "../src/git/remote/list-refs.ts";
import type { Listing, Remote } from "../src/git/remote/remote.ts";
import { LatestPass } from "../src/jobs/latest-pass.ts";
import type { Work } from "../src/jobs/work.ts";
import { MIB } from "../src/limits.ts";
import { findBase } from "../src/repo/base.ts";
import { RepoReader } from "../src/repo/reader.ts";
import { deleteTrain, RepoWriter } from "../src/repo/writer.ts";
import type { RepoConfig } from "../src/settings/repo-config.ts";
import type { StoredSettings } from "../src/settings/repo-settings.ts";
import { RepoSettings } from "../src/settings/repo-settings.ts";
import { sha256 } from "../src/util/hash.ts";
import { logFailure } from "../src/util/log.ts";
import { redactProse } from "../src/util/outbound.ts";
import { internalError, isProblem, Problem } from "../src/util/problem.ts";
import { withTimeout } from "../src/util/timeout.ts";
import { MirrorObject } from "./base/mirror-object.ts";
import { dashboardOf, type PublicAddress } from "./base/public-address.ts";
import type { RunStoreBinding } from "./base/run-store.ts";
import type { RepositoryBinding } from "./repository.ts";
import type { MirrorView } from "./services/branch-work.ts";
import { BranchWork } from "./services/branch-work.ts";
import { openForge } from "./services/forge.ts";
import { ForgeReadiness, type KeptValues } from "./services/readiness.ts";

const RESULT_CHARACTERS_KEPT = 4 * MIB;
/** If a job fails after its callers have stopped waiting, whoever asks again this soon is told of the failure. */
const FAILURE_KEPT_MS = 10_000;
const REPORT_WAIT_MS = 60_000;
/** For this long after a report was asked for, each push that a tick sees starts the next one. */
const WANTED_FOR_MS = 86_400_000;
/** The time of asking is stored only this often, so that asking again writes nothing. */
const ASKED_NOTED_EVERY_MS = 3_600_000;

export interface MirrorBinding {
  readonly MIRROR: DurableObjectNamespace<Mirror>;
}

/** A repository's branches and pull requests at one moment, on which any number of requests can be answered. */
interface Snapshot {
  readonly config: RepoConfig;
  readonly remote: Remote;
  readonly listing: Listing;
}

/**
 * The copy of one repository on which the portfolio is worked out. It also keeps what the forge last said, all of which
 * can be lost and read again. It pushes only for trains.
 */
export class Mirror extends MirrorObject<
  RunStoreBinding & MirrorBinding & PublicAddress & RepositoryBinding
> {
  /**
   * The results for the refs that were last worked on. A request for any other refs must start a job, even if it has
   * been answered before, because only a job notices that objects have become unreachable.
   */
  #results = resultsFor("");
  #unreportedFailure: { key: string; problem: Problem; untilMs: number } | undefined;
  readonly #warming = new LatestPass<RepoConfig>((config) => this.#warm(config));
  readonly #kept: KeptValues = {
    read: (name) => this.readKept(name),
    write: (name, value) => this.keep(name, value),
  };
  readonly #readiness = new ForgeReadiness(this.env, this.#kept, (config, heads) =>
    this.env.MIRROR.getByName(config.repository).readHeads(config, heads),
  );

  /** Lists the remote's refs afresh, then waits up to `waitMs` for the result. */
  async analyze(config: RepoConfig, request: AnalysisRequest, waitMs: number): Promise<AnalysisResult> {
    const needsPulls = request.kind !== "preview" && request.kind !== "browse";
    const pulls = needsPulls ? await this.#readiness.openPulls(config) : undefined;
    try {
      const snapshot = await this.#snapshot(config, pulls);
      if (request.kind !== "report") return await this.#analyze(snapshot, request, waitMs);
      if (!this.#askedWithin(ASKED_NOTED_EVERY_MS)) this.keep("askedMs", Date.now());
      return await advisedReport(request, {
        analyze: (asked) => this.#analyze(snapshot, asked, waitMs),
        readiness: (report) => this.#readiness.of(report, config, pulls),
      });
    } catch (error) {
      const { status, code, message, retryAfterSeconds } = asProblem(error);
      // A message may quote a name that the host listed, and the host knows the token.
      const detail = redactProse(message, [config.token, forgeToken({ url: config.url })]);
      throw new Problem(status, code, detail, retryAfterSeconds);
    }
  }

  /** This object calls itself here for each batch, since each invocation has its own allowance of requests. */
  readHeads(config: RepoConfig, heads: readonly AskedHead[]): Promise<HeadFacts[]> {
    return this.#readiness.readHeads(config, heads);
  }

  /** Returns the part of the report that git decides, for which the forge is not asked about checks and reviews. */
  async gitReport(config: RepoConfig): Promise<GitReport | undefined> {
    const snapshot = await this.#snapshot(config, await this.#readiness.openPulls(config));
    return this.#gitReport(snapshot, {}, REPORT_WAIT_MS);
  }

  /** Returns the status that the guard wants on each head. Throws if the pull requests cannot be listed. */
  async judgePulls(config: RepoConfig): Promise<Judgement> {
    const pulls = (await this.#readiness.listPulls(config)) ?? [];
    return judgePulls(pulls, {
      home: dashboardOf(this.env, config.repository),
      now: Date.now,
      listBranches: async () => {
        const snapshot = await this.#snapshot(config, pulls);
        return {
          hasBranch: (name) => snapshot.listing.branches.has(name),
          report: (options, waitMs) => this.#gitReport(snapshot, options, waitMs),
        };
      },
    });
  }

  /** Writes the few statuses that are most urgent, and returns whether more are due. */
  async writeStatuses(config: RepoConfig, wanted: readonly WantedStatus[]): Promise<boolean> {
    const forge = await openForge(config, this.env.YARD.getByName(config.repository).forgePausedUntilMs);
    if (!forge) return false;
    return updateStatuses(wanted, {
      statuses: forge.ownStatuses,
      repositoryAddress: repositoryAddress(config),
      now: Date.now,
      readRecords: () => this.readKept("guard") ?? NO_GUARD_RECORDS,
      writeRecords: (records) => this.keep("guard", records),
    });
  }

  /** Callers use `branchWorkOf`, which has the types. */
  branchWork(
    stored: StoredSettings,
    { kind, values }: { kind: keyof BranchWork; values: unknown[] },
  ): Promise<unknown> {
    const settings = new RepoSettings(stored, this.env.BRANCHYARD_KEY);
    const work = new BranchWork(this.env, settings, this.#readiness, (pulls) =>
      this.#view(settings.config, pulls),
    );
    return Reflect.apply(work[kind], work, values);
  }

  /**
   * Says whether the commit `sha` has a board. With `mayStartCopy` unset, it does not fetch a first copy to find out,
   * and returns `undefined` instead.
   */
  async hasBoard(config: RepoConfig, sha: Oid, mayStartCopy: boolean): Promise<boolean | undefined> {
    if (!mayStartCopy && !this.hasCopy) return undefined;
    const { remote, listing } = await this.#snapshot(config, await this.#readiness.openPulls(config));
    const job = this.enqueue(
      JSON.stringify([remote.url, sha, config.boardDir]),
      async function* ({ mirror }) {
        yield* mirror.fetchHistory(remote, listing, [sha]);
        return hasBoard(mirror.objects, mirror.objects.commit(sha).tree, config.boardDir);
      },
      { origin: remote.url, quick: true },
    );
    return job.result;
  }

  /** Takes a webhook's word that something has changed about these commits, or with none, about any. */
  forgeChanged(config: RepoConfig, shas: readonly Oid[]): void {
    this.#readiness.invalidate(shas);
    this.ctx.waitUntil(this.#warming.request(config));
  }

  /** Takes a tick's word that a branch has moved, and starts on the report if somebody has lately asked for one. */
  branchesMoved(config: RepoConfig): void {
    if (this.#askedWithin(WANTED_FOR_MS)) this.ctx.waitUntil(this.#warming.request(config));
  }

  override async forget(): Promise<void> {
    this.#readiness.invalidate([]);
    // Erasing ends the job that a pass waits for. What the pass stores before it notices is then erased too.
    await Promise.all([this.#warming.stop(), super.forget()]);
    await super.forget();
    this.#results = resultsFor("");
  }

  #askedWithin(spanMs: number): boolean {
    return Date.now() < (this.readKept<number>("askedMs") ?? -Infinity) + spanMs;
  }

  /** Works out the report, so that the next question finds it ready. A failure is left for that question to meet. */
  async #warm(config: RepoConfig): Promise<void> {
    try {
      const snapshot = await this.#snapshot(config, await this.#readiness.openPulls(config));
      if (!this.#warming.isOutdated) await this.#analyze(snapshot, { kind: "report" }, REPORT_WAIT_MS);
    } catch (error) {
      asProblem(error);
    }
  }

  async #snapshot(given: RepoConfig, pulls: RepoConfig["pulls"]): Promise<Snapshot> {
    const config = { ...given, pulls: typeof pulls === "object" ? pullsForAnalysis(pulls) : pulls };
    const remote = this.remote(config);
    return { config, remote, listing: withForks(await remote.list(), config) };
  }

  async #view(config: RepoConfig, pulls: readonly OpenPull[] | undefined): Promise<MirrorView> {
    const snapshot = await this.#snapshot(config, pulls);
    const { remote, listing } = snapshot;
    return {
      base: findBase(listing, config.base)[0],
      tipOf: (branch) => listing.branches.get(branch),
      deleteTrain: (number, sha) => deleteTrain(remote, listing, number, sha),
      report: (prefer) => this.#gitReport(snapshot, { prefer }, REPORT_WAIT_MS),
      run: (work) =>
        this.enqueue(
          crypto.randomUUID(),
          ({ mirror, memo }) =>
            work(new RepoWriter(new RepoReader(mirror, remote, listing, memo), config, remote, () => {})),
          { origin: remote.url, quick: true },
        ).result,
    };
  }

  async #gitReport(
    snapshot: Snapshot,
    options: Omit<ReportRequest, "kind">,
    waitMs: number,
  ): Promise<GitReport | undefined> {
    const result = await this.#analyze(snapshot, { kind: "report", ...options }, waitMs);
    return result.state === "done" ? JSON.parse(result.json) : undefined;
  }

  async #analyze(
    { config, remote, listing }: Snapshot,
    request: AnalysisRequest,
    waitMs: number,
  ): Promise<AnalysisResult> {
    const refs = digestOfListing(listing);
    const key = sha256(JSON.stringify([config, request, refs]));
    const known = this.#results.byKey.get(key);
    if (known) return known;
    const failure = this.#takeFailure(key);
    if (failure) throw failure;
    const job = this.enqueue(
      key,
      ({ mirror, memo }) =>
        this.#remembering(
          key,
          refs,
          handleRequest(new RepoReader(mirror, remote, listing, memo), config, request),
        ),
      { origin: remote.url, quick: isQuick(request) },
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

/** Returns the work of trains and repairs as an object, each of whose methods is one call to the repository's mirror. */
export function branchWorkOf(env: MirrorBinding, stored: StoredSettings): BranchWork {
  return new Proxy({} as BranchWork, {
    get:
      (_, kind: keyof BranchWork) =>
      (...values: unknown[]) =>
        env.MIRROR.getByName(stored.repository).branchWork(stored, { kind, values }),
  });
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
