import type { CommentRecords } from "../src/features/comments/update.ts";
import type { KnownConflicts } from "../src/features/conflict-alerts/notices.ts";
import {
  type HeartbeatMemory,
  type HeartbeatPorts,
  type HeartbeatResult,
  NO_MEMORY,
  resultWithoutFindings,
  tickHeartbeat,
} from "../src/features/heartbeat/heartbeat.ts";
import { type NextTurn, nextTurn } from "../src/features/heartbeat/schedule.ts";
import { TURN_TIME } from "../src/limits.ts";
import { chooseModel } from "../src/model/choice.ts";
import type { TurnResult } from "../src/model/turn.ts";
import { RepoSettings, type StoredSettings } from "../src/settings/repo-settings.ts";
import type { Settings } from "../src/settings/schema.ts";
import { ExportedObject } from "./base/exported-object.ts";
import type { RepositoryBinding } from "./repository.ts";
import { HeartbeatEntries } from "./services/heartbeat-entries.ts";
import type { HeartbeatInputEnv } from "./services/heartbeat-input.ts";
import { HeartbeatModel, type HeartbeatModelEnv } from "./services/heartbeat-model.ts";
import { HeartbeatSession } from "./stores/heartbeat-session.ts";
import { HEARTBEAT_MIGRATIONS } from "./stores/migrations.ts";
import { StoredValue } from "./stores/stored-value.ts";

const CONNECTION_TEST = {
  messages: [{ role: "user", content: "This is a test of the connection. Use no tool, and reply: nothing" }],
  time: { turnMs: 20_000, graceMs: 1000 },
} as const;

type HeartbeatEnv = RepositoryBinding & HeartbeatInputEnv & HeartbeatModelEnv;

export interface HeartbeatBinding extends HeartbeatEnv {
  readonly HEARTBEAT: DurableObjectNamespace<Heartbeat>;
}

export interface HeartbeatStatus {
  readonly enabled: boolean;
  readonly busy: boolean;
  readonly lastOutcome: HeartbeatResult["outcome"] | null;
  readonly lastError: string | null;
  readonly lastRunAt: string | null;
  readonly nextDueAt: string | null;
  readonly waitsFor: NextTurn["waitsFor"] | null;
  readonly spentTodayUsd: number;
  readonly tokensToday: { readonly input: number; readonly output: number };
}

/** One repository's heartbeat. A turn under way is known only in memory, so a crash cannot leave it busy. */
export class Heartbeat extends ExportedObject<HeartbeatEnv> {
  readonly #session = new HeartbeatSession(this.tables);
  readonly #memory = new StoredValue<HeartbeatMemory>(this.tables, "memory", NO_MEMORY);
  #turn: Promise<HeartbeatResult> | undefined;

  constructor(ctx: DurableObjectState, env: HeartbeatEnv) {
    super(ctx, env, HEARTBEAT_MIGRATIONS);
  }

  // The next two belong to the conflict alerts. The released storage format keeps them in this object.

  get knownCollisions(): StoredValue<KnownConflicts> {
    return new StoredValue<KnownConflicts>(this.tables, "collisions", { pairs: [], changes: 0 });
  }

  get commentRecords(): StoredValue<CommentRecords> {
    return new StoredValue(this.tables, "comments", {});
  }

  /** Takes a turn if one is due, or with `force` in any case. The turn goes on if the caller leaves. */
  async tick(stored: StoredSettings, force: boolean): Promise<HeartbeatResult> {
    const settings = new RepoSettings(stored, this.env.BRANCHYARD_KEY);
    if (!settings.shown.heartbeat.enabled) return resultWithoutFindings("disabled");
    const entries = await HeartbeatEntries.read(this.env, settings);
    if (this.#turn) return resultWithoutFindings("busy");
    this.#turn = tickHeartbeat(this.#ports(settings, entries), force).finally(() => {
      this.#turn = undefined;
    });
    const result = this.#turn.then(async (result) => {
      await entries.closeOutdated({
        isFailing: this.#memory.read().failures > 0,
        byRules: !this.#model(settings),
      });
      return result;
    });
    this.ctx.waitUntil(result);
    return result;
  }

  /** Asks the model one small question. It counts against the budget, and is not kept in the session. */
  async testModel(stored: StoredSettings): Promise<TurnResult | "no_model" | "over_budget"> {
    const model = this.#model(new RepoSettings(stored, this.env.BRANCHYARD_KEY));
    if (!model) return "no_model";
    return model.isOverBudget ? "over_budget" : model.ask(CONNECTION_TEST);
  }

  status(settings: Settings): HeartbeatStatus {
    const { enabled } = settings.heartbeat;
    const memory = this.#memory.read();
    const { usd, ...tokensToday } = this.#session.spentToday();
    const next = enabled ? nextTurn(settings, memory, usd, Date.now()) : undefined;
    const time = (ms: number | undefined): string | null =>
      ms === undefined ? null : new Date(ms).toISOString();
    return {
      enabled,
      busy: !!this.#turn,
      lastOutcome: memory.last?.outcome ?? null,
      lastError: memory.last?.error ?? null,
      lastRunAt: time(memory.lastRunMs),
      nextDueAt: time(next?.atMs),
      waitsFor: next?.waitsFor ?? null,
      spentTodayUsd: usd,
      tokensToday,
    };
  }

  async forget(): Promise<void> {
    await Promise.allSettled([this.#turn]);
    await this.erase();
  }

  protected revision(): string {
    return `${this.#memory.read().lastRunMs} ${this.#session.lastIndexedEventId()}`;
  }

  #ports(settings: RepoSettings, entries: HeartbeatEntries): HeartbeatPorts {
    const { env } = this;
    const { repository } = settings;
    const model = this.#model(settings);
    return {
      settings: settings.shown,
      now: Date.now,
      recall: () => this.#memory.read(),
      remember: (memory) => this.#memory.write(memory),
      spentTodayUsd: () => this.#session.spentToday().usd,
      gather: (sinceMs) => entries.gather(sinceMs),
      filed: (keys, sinceMs) => env.INBOX.getByName(repository).entries.filedSince(keys, sinceMs),
      ask:
        model &&
        ((prompt) =>
          model.ask({
            messages: [...this.#session.recent(), { role: "user", content: prompt }],
            time: TURN_TIME,
          })),
      keep: (prompt, result) => this.#session.keep(prompt, result),
      file: (notice) => entries.file(notice),
    };
  }

  #model(settings: RepoSettings): HeartbeatModel | undefined {
    const { model, heartbeat } = settings.withSecrets;
    const choice = chooseModel(model, heartbeat.model);
    return choice && new HeartbeatModel(this.env, this.#session, settings, choice);
  }
}
