import { isOverBudget } from "../../src/features/heartbeat/heartbeat.ts";
import { instructionsFor } from "../../src/features/heartbeat/reply.ts";
import { toolsOf } from "../../src/features/heartbeat/tools.ts";
import { PAGE_ITEMS_MAX } from "../../src/limits.ts";
import { costUsd, type ModelChoice } from "../../src/model/choice.ts";
import type { TurnRequest, TurnResult } from "../../src/model/turn.ts";
import type { BrowseRequest } from "../../src/repo/browse.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import type { RunStoreBinding } from "../base/run-store.ts";
import type { MirrorBinding } from "../mirror.ts";
import type { HeartbeatSession } from "../stores/heartbeat-session.ts";

const TOOL_WAIT_MS = 30_000;

export interface HeartbeatModelEnv extends RunStoreBinding, MirrorBinding {
  /** Workers AI, which exists only on Cloudflare. */
  readonly AI?: Ai;
}

/** Asks the heartbeat's model, serves its tools, and charges what it uses to the day's budget. */
export class HeartbeatModel {
  constructor(
    private readonly env: HeartbeatModelEnv,
    private readonly session: HeartbeatSession,
    private readonly settings: RepoSettings,
    private readonly model: ModelChoice,
  ) {}

  get isOverBudget(): boolean {
    return isOverBudget({
      settings: this.settings.shown,
      spentTodayUsd: () => this.session.spentToday().usd,
    });
  }

  async ask({ messages, time }: Pick<TurnRequest, "messages" | "time">): Promise<TurnResult> {
    const { env, session, settings, model } = this;
    // The SDK takes megabytes once it is loaded, which an isolate that asks no model should not pay.
    const { takeTurn } = await import("../../src/model/turn.ts");
    return takeTurn({
      model,
      workersAi: env.AI,
      system: instructionsFor(settings.repository, settings.shown.heartbeat.maxFindings),
      messages,
      tools: toolsOf(
        (query) => this.#search(query),
        (request) => this.#browse(request),
      ),
      time,
      spend: (tokens) => {
        session.spend(tokens, costUsd(model, tokens));
        return !this.isOverBudget;
      },
    });
  }

  /** Events are indexed only when a model searches, so a heartbeat that never does pays nothing for them. */
  async #search(query: string): Promise<string> {
    const store = this.env.YARD.getByName(this.settings.repository);
    for (let more = true; more; ) {
      const page = await store.searchableEvents(this.session.lastIndexedEventId(), PAGE_ITEMS_MAX);
      this.session.indexEvents(page);
      more = page.length === PAGE_ITEMS_MAX;
    }
    return this.session.search(query);
  }

  async #browse(request: BrowseRequest): Promise<string> {
    const { repository, config } = this.settings;
    const mirror = this.env.MIRROR.getByName(repository);
    const result = await mirror.analyze(config, { kind: "browse", request }, TOOL_WAIT_MS);
    return result.state === "done" ? JSON.parse(result.json).text : "The repository is busy. Do without it.";
  }
}
