import { DurableObject } from "cloudflare:workers";
import { type Collisions, newCollisions } from "../src/heartbeat/collisions.ts";
import {
  type HeartbeatPorts,
  isOverBudget,
  type Memory,
  NO_MEMORY,
  type Result,
  silent,
  tickHeartbeat,
} from "../src/heartbeat/heartbeat.ts";
import { instructionsFor } from "../src/heartbeat/reply.ts";
import { nextDueMs } from "../src/heartbeat/schedule.ts";
import { toolsOf } from "../src/heartbeat/tools.ts";
import { PAGE_ITEMS_MAX, TURN_TIME } from "../src/limits.ts";
import { chooseModel, costUsd, type ModelChoice } from "../src/model/choice.ts";
import type { TurnResult } from "../src/model/turn.ts";
import { attemptAsync, type Outcome, unwrap } from "../src/outcome.ts";
import type { Browse } from "../src/portfolio/browse.ts";
import type { Settings } from "../src/settings/schema.ts";
import { askMirror } from "./ask.ts";
import type { Bindings } from "./bindings.ts";
import { gatherWorld, reportOf } from "./gather.ts";
import { migrate } from "./schema.ts";
import { SESSION_TABLES, Session } from "./session.ts";
import { Tables } from "./tables.ts";
import { within } from "./within.ts";

const MIGRATIONS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID; ${SESSION_TABLES}`,
];

/** A tick waits this long for a turn, which then goes on without it. */
const TICK_WAIT_MS = 10_000;
const TOOL_WAIT_MS = 30_000;

export interface HeartbeatStatus {
  readonly enabled: boolean;
  readonly busy: boolean;
  readonly lastOutcome: Result["outcome"] | null;
  readonly lastError: string | null;
  readonly lastRunAt: string | null;
  readonly nextDueAt: string | null;
  readonly spentTodayUsd: number;
  readonly tokensToday: { readonly input: number; readonly output: number };
}

/** One repository's heartbeat. Being busy is known in memory only, so a crash cannot leave it so. */
export class Heartbeat extends DurableObject<Bindings> {
  readonly #tables = new Tables(this.ctx.storage.sql);
  readonly #session = new Session(this.#tables);
  #turn: Promise<Result> | undefined;
  #watch: Promise<unknown> | undefined;

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  /** What cron does: a tick of the heartbeat, and a look for new collisions. */
  async visit(repository: string): Promise<void> {
    this.#watch ??= attemptAsync(() => this.#tellCollisions(repository)).finally(() => {
      this.#watch = undefined;
    });
    const work = Promise.all([this.run(repository, false), this.#watch]);
    this.ctx.waitUntil(work);
    await within(TICK_WAIT_MS, work);
  }

  run(repository: string, force: boolean): Promise<Outcome<Result>> {
    return attemptAsync(async () => {
      const settings = await this.#settings(repository);
      if (this.#turn) return silent(settings.heartbeat.enabled ? "busy" : "disabled");
      this.#turn = tickHeartbeat(this.#ports(repository, settings), force).finally(() => {
        this.#turn = undefined;
      });
      this.ctx.waitUntil(this.#turn);
      return this.#turn;
    });
  }

  status({ heartbeat }: Settings): HeartbeatStatus {
    const memory = this.#recall();
    const { usd, ...tokensToday } = this.#session.spentToday();
    const time = (ms: number | undefined): string | null =>
      ms === undefined || ms === Infinity ? null : new Date(ms).toISOString();
    return {
      enabled: heartbeat.enabled,
      busy: !!this.#turn,
      lastOutcome: memory.last?.outcome ?? null,
      lastError: memory.last?.error ?? null,
      lastRunAt: time(memory.lastRunMs),
      nextDueAt: heartbeat.enabled ? time(nextDueMs(heartbeat, memory) || Date.now()) : null,
      spentTodayUsd: usd,
      tokensToday,
    };
  }

  async forget(): Promise<void> {
    await Promise.allSettled([this.#turn, this.#watch]);
    await this.ctx.storage.deleteAll();
    migrate(this.ctx.storage, MIGRATIONS);
  }

  #ports(repository: string, settings: Settings): HeartbeatPorts {
    const inbox = this.env.INBOX.getByName(repository);
    const model = chooseModel(settings.model, settings.heartbeat.model);
    return {
      settings,
      now: Date.now,
      recall: () => this.#recall(),
      remember: (memory) => this.#tables.setState("memory", memory),
      spentTodayUsd: () => this.#session.spentToday().usd,
      gather: (sinceMs) => gatherWorld(this.env, repository, sinceMs),
      filed: (keys, sinceMs) => inbox.filed(keys, sinceMs),
      ask: model && ((prompt) => this.#ask(repository, settings, model, prompt)),
      keep: (prompt, result) => this.#session.keep(prompt, result),
      file: (notice) => inbox.file(repository, [notice]),
    };
  }

  async #ask(
    repository: string,
    settings: Settings,
    model: ModelChoice,
    prompt: string,
  ): Promise<TurnResult> {
    // The SDK takes megabytes once it is loaded, which an isolate that asks no model should not pay.
    const { takeTurn } = await import("../src/model/turn.ts");
    return takeTurn({
      model,
      workersAi: this.env.AI,
      system: instructionsFor(repository, settings.heartbeat.maxFindings),
      messages: [...this.#session.recent(), { role: "user", content: prompt }],
      tools: toolsOf(
        (query) => this.#search(repository, query),
        (request) => this.#browse(repository, request),
      ),
      time: TURN_TIME,
      spend: (tokens) => {
        this.#session.spend(tokens, costUsd(model, tokens));
        return !isOverBudget({ settings, spentTodayUsd: () => this.#session.spentToday().usd });
      },
    });
  }

  /** Events and runs are indexed only when a model first looks for them. */
  async #search(repository: string, query: string): Promise<string> {
    const indexed = (): number => this.#tables.state("indexed") ?? 0;
    for (let more = true; more; ) {
      const page = await this.env.YARD.getByName(repository).history(indexed(), PAGE_ITEMS_MAX);
      // Another search of the same step may have come first.
      const fresh = page.filter(({ id }) => Number(id) > indexed());
      for (const { at, type, text } of fresh) this.#session.index(at, type, text);
      if (fresh.length > 0) this.#tables.setState("indexed", Number(fresh[fresh.length - 1].id));
      more = page.length === PAGE_ITEMS_MAX;
    }
    return this.#session.search(query);
  }

  async #browse(repository: string, request: Browse): Promise<string> {
    const answer = await askMirror(this.env, repository, { kind: "browse", request }, TOOL_WAIT_MS);
    return answer.state === "done" ? JSON.parse(answer.json).text : "The repository is busy. Do without it.";
  }

  async #tellCollisions(repository: string): Promise<void> {
    const { chat } = await this.#settings(repository);
    const report =
      chat.some(({ events }) => events?.includes("conflict")) && (await reportOf(this.env, repository));
    if (!report) return;
    const known = this.#tables.state<Collisions>("collisions") ?? { pairs: [], changes: 0 };
    const { notices, now } = newCollisions(report, known);
    await this.env.INBOX.getByName(repository).file(repository, notices);
    if (now !== known) this.#tables.setState("collisions", now);
  }

  #recall(): Memory {
    return this.#tables.state("memory") ?? NO_MEMORY;
  }

  async #settings(repository: string): Promise<Settings> {
    return unwrap<Settings>(await this.env.REPOSITORY.getByName(repository).secretSettings());
  }
}
