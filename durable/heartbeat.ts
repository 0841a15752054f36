import type { Report } from "../src/analysis/report/schema.ts";
import { updateComments } from "../src/features/comments/update.ts";
import { type Collisions, newCollisions } from "../src/features/conflict-alerts/notices.ts";
import {
  type HeartbeatMemory,
  type HeartbeatPorts,
  type HeartbeatResult,
  isOverBudget,
  NO_MEMORY,
  silent,
  tickHeartbeat,
} from "../src/features/heartbeat/heartbeat.ts";
import { instructionsFor } from "../src/features/heartbeat/reply.ts";
import { nextDueMs } from "../src/features/heartbeat/schedule.ts";
import { toolsOf } from "../src/features/heartbeat/tools.ts";
import { apiRoot } from "../src/forge/connect.ts";
import { PAGE_ITEMS_MAX, TURN_TIME } from "../src/limits.ts";
import { chooseModel, costUsd, type ModelChoice } from "../src/model/choice.ts";
import type { TurnRequest, TurnResult } from "../src/model/turn.ts";
import type { BrowseRequest } from "../src/repo/browse.ts";
import { type RepoConfig, repoConfigOf } from "../src/settings/repo-config.ts";
import type { Settings } from "../src/settings/schema.ts";
import { tellsCollisions } from "../src/settings/watch.ts";
import { attemptAsync, type Outcome, unwrap } from "../src/util/outcome.ts";
import { withTimeout } from "../src/util/timeout.ts";
import { ExportedObject } from "./base/exported-object.ts";
import type { Bindings } from "./bindings.ts";
import { askAbout, forgeOf, reportOf } from "./services/analysis.ts";
import { gatherWorld } from "./services/gather.ts";
import { HeartbeatSession } from "./stores/heartbeat-session.ts";
import { HEARTBEAT_MIGRATIONS } from "./stores/migrations.ts";

/** A tick waits this long for a turn, which then goes on without it. */
const TICK_WAIT_MS = 10_000;
const TOOL_WAIT_MS = 30_000;
const TRIAL = {
  messages: [{ role: "user", content: "This is a test of the connection. Use no tool, and reply: nothing" }],
  time: { turnMs: 20_000, graceMs: 1000 },
} as const;

export interface HeartbeatStatus {
  readonly enabled: boolean;
  readonly busy: boolean;
  readonly lastOutcome: HeartbeatResult["outcome"] | null;
  readonly lastError: string | null;
  readonly lastRunAt: string | null;
  readonly nextDueAt: string | null;
  readonly spentTodayUsd: number;
  readonly tokensToday: { readonly input: number; readonly output: number };
}

/** One repository's heartbeat. Being busy is known in memory only, so a crash cannot leave it so. */
export class Heartbeat extends ExportedObject {
  readonly #session = new HeartbeatSession(this.tables);
  #turn: Promise<HeartbeatResult> | undefined;
  #watch: Promise<unknown> | undefined;

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env, HEARTBEAT_MIGRATIONS);
  }

  /** What cron does: a tick of the heartbeat, and a look at the conflicts for chat and for pull requests. */
  async visit(repository: string, settings: Settings): Promise<void> {
    this.#watch ??= attemptAsync(() => this.#watchConflicts(repository, settings)).finally(() => {
      this.#watch = undefined;
    });
    const work = Promise.all([attemptAsync(() => this.#tick(repository, settings, false)), this.#watch]);
    this.ctx.waitUntil(work);
    await withTimeout(TICK_WAIT_MS, work);
  }

  run(repository: string, force: boolean): Promise<Outcome<HeartbeatResult>> {
    return attemptAsync(async () => this.#tick(repository, await this.#settings(repository), force));
  }

  /** One small question, asked as a turn would ask it. It is paid for, and is no part of the session. */
  async tryModel(repository: string, settings: Settings): Promise<TurnResult | "no_model" | "over_budget"> {
    const model = chooseModel(settings.model, settings.heartbeat.model);
    if (!model) return "no_model";
    if (this.#isOverBudget(settings)) return "over_budget";
    return this.#ask(repository, settings, model, TRIAL);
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
    await this.erase();
  }

  protected edition(): string {
    return `${this.#recall().lastRunMs} ${this.tables.state("indexed")}`;
  }

  async #tick(repository: string, settings: Settings, force: boolean): Promise<HeartbeatResult> {
    if (this.#turn) return silent(settings.heartbeat.enabled ? "busy" : "disabled");
    this.#turn = tickHeartbeat(this.#ports(repository, settings), force).finally(() => {
      this.#turn = undefined;
    });
    this.ctx.waitUntil(this.#turn);
    return this.#turn;
  }

  #ports(repository: string, settings: Settings): HeartbeatPorts {
    const inbox = this.env.INBOX.getByName(repository);
    const model = chooseModel(settings.model, settings.heartbeat.model);
    return {
      settings,
      now: Date.now,
      recall: () => this.#recall(),
      remember: (memory) => this.tables.setState("memory", memory),
      spentTodayUsd: () => this.#session.spentToday().usd,
      gather: (sinceMs) => gatherWorld(this.env, repository, settings, sinceMs),
      filed: (keys, sinceMs) => inbox.filed(keys, sinceMs),
      ask:
        model &&
        ((prompt) =>
          this.#ask(repository, settings, model, {
            messages: [...this.#session.recent(), { role: "user", content: prompt }],
            time: TURN_TIME,
          })),
      keep: (prompt, result) => this.#session.keep(prompt, result),
      file: (notice) => inbox.file(repository, [notice]),
    };
  }

  async #ask(
    repository: string,
    settings: Settings,
    model: ModelChoice,
    { messages, time }: Pick<TurnRequest, "messages" | "time">,
  ): Promise<TurnResult> {
    // The SDK takes megabytes once it is loaded, which an isolate that asks no model should not pay.
    const { takeTurn } = await import("../src/model/turn.ts");
    return takeTurn({
      model,
      workersAi: this.env.AI,
      system: instructionsFor(repository, settings.heartbeat.maxFindings),
      messages,
      tools: toolsOf(
        (query) => this.#search(repository, query),
        (request) => this.#browse(repoConfigOf(repository, settings), request),
      ),
      time,
      spend: (tokens) => {
        this.#session.spend(tokens, costUsd(model, tokens));
        return !this.#isOverBudget(settings);
      },
    });
  }

  /** Events and runs are indexed only when a model first looks for them. */
  async #search(repository: string, query: string): Promise<string> {
    const indexed = (): number => this.tables.state("indexed") ?? 0;
    for (let more = true; more; ) {
      const page = await this.env.YARD.getByName(repository).history(indexed(), PAGE_ITEMS_MAX);
      // Another search of the same step may have come first.
      const fresh = page.filter(({ id }) => Number(id) > indexed());
      for (const { at, type, text } of fresh) this.#session.index(at, type, text);
      if (fresh.length > 0) this.tables.setState("indexed", Number(fresh[fresh.length - 1].id));
      more = page.length === PAGE_ITEMS_MAX;
    }
    return this.#session.search(query);
  }

  async #browse(config: RepoConfig, request: BrowseRequest): Promise<string> {
    const answer = await askAbout(this.env, config, { kind: "browse", request }, TOOL_WAIT_MS);
    return answer.state === "done" ? JSON.parse(answer.json).text : "The repository is busy. Do without it.";
  }

  async #watchConflicts(repository: string, settings: Settings): Promise<void> {
    const config = repoConfigOf(repository, settings);
    const [tells, comments] = [tellsCollisions(settings), settings.forge.comments];
    const report = (tells || comments) && (await reportOf(this.env, config));
    if (!report) return;
    if (tells) await this.#tellCollisions(repository, report);
    if (comments) await this.#comment(config, report);
  }

  async #tellCollisions(repository: string, report: Report): Promise<void> {
    const known = this.tables.state<Collisions>("collisions") ?? { pairs: [], changes: 0 };
    const { notices, now } = newCollisions(report, known);
    await this.env.INBOX.getByName(repository).file(repository, notices);
    if (now !== known) this.tables.setState("collisions", now);
  }

  async #comment(config: RepoConfig, report: Report): Promise<void> {
    const { repository } = config;
    const forge = await forgeOf(this.env, config);
    if (!forge) return;
    await updateComments(report, {
      forge,
      place: apiRoot(config) + new URL(config.url).pathname,
      now: Date.now,
      recall: () => this.tables.state("comments") ?? {},
      remember: (ledger) => this.tables.setState("comments", ledger),
      file: (notice) => this.env.INBOX.getByName(repository).file(repository, [notice]),
    });
  }

  #isOverBudget(settings: Settings): boolean {
    return isOverBudget({ settings, spentTodayUsd: () => this.#session.spentToday().usd });
  }

  #recall(): HeartbeatMemory {
    return this.tables.state("memory") ?? NO_MEMORY;
  }

  async #settings(repository: string): Promise<Settings> {
    return unwrap<Settings>(await this.env.REPOSITORY.getByName(repository).secretSettings());
  }
}
