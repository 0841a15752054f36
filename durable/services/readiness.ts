/** Asks the forge what a report needs from it, and keeps the answers in the mirror's storage. */
import type { GitReport } from "../../src/analysis/report/git-report.ts";
import type { Readiness } from "../../src/analysis/report/readiness.ts";
import { readReadiness } from "../../src/checks/branch-readiness.ts";
import type { OpenPull, RequiredCheck } from "../../src/forge/forge.ts";
import type { ListPage, PageCache } from "../../src/forge/http.ts";
import { connectForge, type ForgeClient } from "../../src/forge/kinds/index.ts";
import type { AskedHead, HeadFacts } from "../../src/forge/readiness/heads.ts";
import { RecentAnswers } from "../../src/forge/readiness/recent-answers.ts";
import type { Oid } from "../../src/git/object.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import { sha256 } from "../../src/util/hash.ts";
import { keepProblem } from "../../src/util/problem.ts";
import type { RunStoreBinding } from "../base/run-store.ts";
import { OPTIONAL_REQUEST_MS, openForge } from "./forge.ts";

const DIGEST_DIGITS = 16;

/** Named values that outlast an object's memory, and may be lost at any time. */
export interface KeptValues {
  read<Value>(name: string): Value | undefined;
  write(name: string, value: unknown): void;
}

export class ForgeReadiness {
  readonly #heads: RecentAnswers<HeadFacts>;
  readonly #required: RecentAnswers<RequiredCheck[]>;

  /** `readBatch` has `readHeads` called in an invocation of its own. */
  constructor(
    private readonly env: RunStoreBinding,
    private readonly kept: KeptValues,
    private readonly readBatch: ForgeReadiness["readHeads"],
  ) {
    const storedAs = (name: string) => ({
      now: Date.now,
      load: () => kept.read<string>(name),
      save: (text: string) => kept.write(name, text),
    });
    this.#heads = new RecentAnswers(storedAs("heads"));
    this.#required = new RecentAnswers(storedAs("requiredChecks"));
  }

  /** Like `listPulls`, but if the forge fails, it returns why. */
  openPulls(config: RepoConfig): Promise<OpenPull[] | string | undefined> {
    return this.listPulls(config).catch((error) => keepProblem(error).message);
  }

  /** Lists the open pull requests afresh. Returns undefined if there is no forge. */
  async listPulls(config: RepoConfig): Promise<OpenPull[] | undefined> {
    const { kept } = this;
    const pages: PageCache = {
      get: (address) => kept.read<ListPage>(`page ${sha256(address)}`),
      set: (address, page) => kept.write(`page ${sha256(address)}`, page),
    };
    const { forgePausedUntilMs } = this.env.YARD.getByName(config.repository);
    const forge = await openForge(config, forgePausedUntilMs, OPTIONAL_REQUEST_MS, pages);
    return forge?.openPulls();
  }

  of(report: GitReport, config: RepoConfig, pulls: OpenPull[] | string | undefined): Promise<Readiness> {
    const { repository, url, token, forgeApi, requiredChecks } = config;
    const forge = this.#connect(config);
    const digest = (question: unknown): string =>
      sha256(JSON.stringify([url, token, forgeApi, question])).slice(0, DIGEST_DIGITS);
    return readReadiness(report, {
      required: requiredChecks,
      pulls,
      posted: async (shas) =>
        (await this.env.YARD.getByName(repository).checks.posted("", shas)).map(({ checks }) => checks),
      fromForge: (heads) =>
        this.#heads.lookUp({
          questions: heads,
          batchSize: forge?.heads.batchSize ?? 1,
          waitMs: OPTIONAL_REQUEST_MS,
          // A review changes the time at which its pull request was updated, and so the key.
          keyOf: ({ sha, pulls }) => `${sha} ${digest(pulls)}`,
          ask: (batch) => this.readBatch(config, batch),
        }),
      requiredByForge: async (base) => {
        const [rules] = await this.#required.lookUp({
          questions: [base],
          batchSize: 1,
          waitMs: OPTIONAL_REQUEST_MS,
          keyOf: digest,
          ask: async () => [(await forge?.requiredChecks(base)) ?? []],
        });
        return rules;
      },
    });
  }

  async readHeads(config: RepoConfig, heads: readonly AskedHead[]): Promise<HeadFacts[]> {
    return (await this.#connect(config)?.heads.read(heads)) ?? [];
  }

  /** Drops what is known of these commits, or with none, all that is known. */
  invalidate(shas: readonly Oid[]): void {
    const named = new Set(shas);
    this.#heads.drop((key) => named.size === 0 || named.has(key.split(" ")[0]));
    this.#required.drop(() => named.size === 0);
  }

  /**
   * This is asked only after the pull requests were listed, so the shared pause is not in force. It has a pause of its
   * own, since GitHub limits GraphQL apart from the requests on which phases depend.
   */
  #connect(config: RepoConfig): ForgeClient | undefined {
    const { kept } = this;
    const untilMs = kept.read<number>("readinessPause") ?? 0;
    return connectForge(config, { untilMs, pause: async (untilMs) => kept.write("readinessPause", untilMs) });
  }
}
