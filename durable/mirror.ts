import { DurableObject } from "cloudflare:workers";
import { sha256 } from "../src/digest.ts";
import { GitMirror } from "../src/git/mirror/mirror.ts";
import type { Address } from "../src/git/remote/http.ts";
import { type Listing, Remote } from "../src/git/remote/remote.ts";
import { MIB } from "../src/limits.ts";
import { Lru } from "../src/lru.ts";
import { Memo } from "../src/memo.ts";
import { answer } from "../src/portfolio/answer.ts";
import type { Answer, Question, Source, Usage } from "../src/portfolio/question.ts";
import { Workshop } from "../src/portfolio/workshop.ts";
import { internalError, Problem } from "../src/problem.ts";
import type { Work } from "../src/work.ts";
import { type Job, Jobs } from "./jobs.ts";
import { MIGRATIONS, SqlArchive, SqlMemo, Tables } from "./mirror-storage.ts";
import { notRegistered } from "./repository.ts";
import { migrate } from "./schema.ts";

const ANSWER_CHARACTERS_KEPT = 4 * MIB;
/** Agents force-push often, so one sweep waits for all that an hour leaves behind. */
const SWEEP_DELAY_MS = 3_600_000;
/** A job that fails after its 202 is reported to whoever asks again this soon. */
const FAILURE_KEPT_MS = 10_000;

interface Bindings {
  readonly BUILD: { readonly id: string };
}

interface Stores {
  readonly mirror: GitMirror;
  readonly memo: Memo;
  readonly results: SqlMemo;
}

/**
 * One repository's copy of its remote, and the work on it. Jobs live in memory only, so no secret is
 * stored here: after a restart, asking again resumes from the objects and results that were kept.
 */
export class Mirror extends DurableObject<Bindings> {
  readonly #tables = new Tables(this.ctx.storage.sql);
  readonly #jobs = new Jobs<Answer | undefined>();
  /** Only for the refs that were last worked on: any other listing must reach the mirror, which may have litter now. */
  #answers = { refs: "", byKey: new Lru<string, Answer>(ANSWER_CHARACTERS_KEPT) };
  #unreported: { key: string; answer: Answer; untilMs: number } | undefined;
  #connection: { address: string; remote: Remote } | undefined;
  #opened: Stores | undefined;

  /** Lists the remote's refs afresh, then waits up to `waitMs` for the answer. */
  async ask(source: Source, question: Question, waitMs: number): Promise<Answer> {
    try {
      const remote = this.#remote(source);
      const listing = await remote.list();
      const refs = sha256(JSON.stringify([listing.head, [...listing.branches]]));
      const key = sha256(JSON.stringify([source, question, refs]));
      const known = this.#answers.byKey.get(key) ?? this.#recentFailure(key);
      if (known) return known;
      const job = this.#jobs.join(key, () => this.#answer(key, { remote, listing, refs, source, question }));
      this.ctx.waitUntil(this.#work());
      const answer = await within(waitMs, job);
      if (answer && this.#unreported?.key === key) this.#unreported = undefined;
      return answer ?? { state: "pending", progress: job.progress };
    } catch (error) {
      return failed(error);
    }
  }

  /** What it stores, and what it has written since it was last woken. */
  usage(): Usage {
    return { storedBytes: this.ctx.storage.sql.databaseSize, rowsWritten: this.#tables.rowsWritten };
  }

  async forget(): Promise<void> {
    await this.#jobs.cancel(notRegistered());
    this.#opened = undefined;
    this.#answers = { refs: "", byKey: new Lru(ANSWER_CHARACTERS_KEPT) };
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
  }

  /** Each slice of long work gets an invocation of its own, and so its own CPU time and subrequests. */
  override async alarm(): Promise<void> {
    if (this.#jobs.idle && this.#stores.mirror.hasLitter) this.#jobs.join("sweep", () => this.#sweep());
    await this.#work();
  }

  async #work(): Promise<void> {
    await this.#jobs.runSlice();
    const { storage } = this.ctx;
    const mirror = this.#opened?.mirror;
    if (!this.#jobs.idle || mirror?.sweepDue) await storage.setAlarm(Date.now());
    else if (mirror?.hasLitter && (await storage.getAlarm()) === null) {
      await storage.setAlarm(Date.now() + SWEEP_DELAY_MS);
    }
  }

  async *#answer(
    key: string,
    request: { remote: Remote; listing: Listing; refs: string; source: Source; question: Question },
  ): Work<Answer> {
    const { mirror, memo, results } = this.#stores;
    const { refs } = request;
    if (refs !== this.#answers.refs) this.#answers = { refs, byKey: new Lru(ANSWER_CHARACTERS_KEPT) };
    const workshop = new Workshop(mirror, request.remote, request.listing, memo);
    try {
      const done = yield* answer(workshop, request.source, request.question);
      mirror.save();
      return this.#answers.byKey.set(key, done, done.json.length);
    } catch (error) {
      this.#unreported = { key, answer: failed(error), untilMs: Date.now() + FAILURE_KEPT_MS };
      return this.#unreported.answer;
    } finally {
      results.save();
      workshop.close();
    }
  }

  async *#sweep(): Work<undefined> {
    try {
      yield* this.#stores.mirror.sweep();
    } catch (error) {
      // Closed, so that it is tried again only after the next question. Opening drops the half-made copy.
      this.#opened = undefined;
      console.error("The mirror's sweep failed.", error);
    }
  }

  #recentFailure(key: string): Answer | undefined {
    const failure = this.#unreported;
    if (failure?.key !== key) return undefined;
    this.#unreported = undefined;
    return Date.now() < failure.untilMs ? failure.answer : undefined;
  }

  /** Kept between questions, since it knows what the host can do. */
  #remote({ url, token, forge }: Source): Remote {
    const given: Address = { url, token, user: forge === "gitlab" ? "oauth2" : "x-access-token" };
    const address = JSON.stringify(given);
    if (this.#connection?.address !== address) this.#connection = { address, remote: new Remote(given) };
    return this.#connection.remote;
  }

  get #stores(): Stores {
    if (!this.#opened) {
      migrate(this.ctx.storage, MIGRATIONS);
      const results = new SqlMemo(this.#tables, this.env.BUILD.id);
      this.#opened = {
        mirror: new GitMirror(new SqlArchive(this.#tables)),
        memo: new Memo(results),
        results,
      };
    }
    return this.#opened;
  }
}

/** The job's result, or `undefined` when it takes longer. */
async function within<Result>(waitMs: number, job: Job<Result>): Promise<Result | undefined> {
  const { promise: timeUp, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, waitMs);
  try {
    return await Promise.race([job.result, timeUp]);
  } finally {
    clearTimeout(timer);
  }
}

function failed(error: unknown): Answer {
  if (error instanceof Problem) return { state: "failed", problem: error.data };
  console.error(error instanceof Error ? error.stack : error);
  return { state: "failed", problem: internalError().data };
}
