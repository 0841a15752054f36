/** Keeps the guard's status on each open pull request, and tells a person when the forge refuses it. */

import type { Judgement } from "../../src/features/guard/judge-pulls.ts";
import { GUARD_SOURCE, guardRefusalNotice } from "../../src/features/guard/notices.ts";
import { LatestPass } from "../../src/jobs/latest-pass.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { keepProblem } from "../../src/util/problem.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { MirrorBinding } from "../mirror.ts";
import { announceBrokenBase } from "./broken-base.ts";
import { closeEntries, fileNotices, openEntriesFrom } from "./notices.ts";

/** Runs one pass at a time, so that an older verdict can never be written over a newer one. */
export class Guard {
  readonly #passes = new LatestPass<RepoSettings>((settings) => this.#pass(settings));

  constructor(
    private readonly env: MirrorBinding & InboxBinding,
    private readonly store: RunStore,
  ) {}

  /** A tick that comes during a pass may be for a push that the pass has not seen, so another pass follows. */
  tick(settings: RepoSettings): Promise<void> {
    return this.#passes.request(settings);
  }

  /** Drops what is due, and waits for the writes that are under way. */
  stop(): Promise<void> {
    return this.#passes.stop();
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
      while (await mirror.writeStatuses(config, judgement.wanted)) if (this.#passes.isOutdated) return;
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
