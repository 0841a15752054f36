/** Keeps the guard's status on each open pull request, and tells a person when the forge refuses it. */

import type { Judgement } from "../../src/features/guard/judge-pulls.ts";
import { GUARD_SOURCE, guardRefusalNotice } from "../../src/features/guard/notices.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { keepProblem } from "../../src/util/problem.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { MirrorBinding } from "../mirror.ts";
import { announceBrokenBase } from "./broken-base.ts";
import { closeEntries, fileNotices, openEntriesFrom } from "./notices.ts";

/** Runs one pass at a time, so that an older verdict can never be written over a newer one. */
export class Guard {
  /** The settings of the newest tick that no pass has served yet. */
  #due: RepoSettings | undefined;
  #running: Promise<void> | undefined;

  constructor(
    private readonly env: MirrorBinding & InboxBinding,
    private readonly store: RunStore,
  ) {}

  /** A tick that comes during a pass may be for a push that the pass has not seen, so another pass follows. */
  tick(settings: RepoSettings): Promise<void> {
    this.#due = settings;
    this.#running ??= this.#run();
    return this.#running;
  }

  /** Drops what is due, and waits for the writes that are under way. */
  async stop(): Promise<void> {
    this.#due = undefined;
    await Promise.allSettled([this.#running]);
  }

  async #run(): Promise<void> {
    try {
      for (let settings = this.#due; settings; settings = this.#due) {
        this.#due = undefined;
        await this.#pass(settings);
      }
    } finally {
      this.#running = undefined;
    }
  }

  async #pass(settings: RepoSettings): Promise<void> {
    const { env, store } = this;
    const { repository, config } = settings;
    const mirror = env.MIRROR.getByName(repository);
    let base: Judgement["base"];
    try {
      const judgement = await mirror.judgePulls(config);
      base = judgement.base;
      // Each call is an invocation of its own, with its own allowance of requests.
      while (await mirror.writeStatuses(config, judgement.wanted)) if (this.#due) return;
      await closeEntries(env, repository, await openEntriesFrom(env, settings, GUARD_SOURCE));
    } catch (error) {
      const { code, message } = keepProblem(error);
      if (code === "forge_refused")
        await fileNotices(env, store.events, settings, [guardRefusalNotice(message, Date.now())]);
    } finally {
      if (base) await announceBrokenBase(env, store.events, settings, { base });
    }
  }
}
