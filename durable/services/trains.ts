/** Holds a repository's one lock on its queue, and connects each pass to the other objects. */

import { RpcTarget } from "cloudflare:workers";
import { QueuePass } from "../../src/features/train/pass.ts";
import type { QueuePorts } from "../../src/features/train/ports.ts";
import type { QueueView, TrainView } from "../../src/features/train/view.ts";
import { awaitsPerson, refusalNotice, TRAIN_SOURCE } from "../../src/features/train/wording.ts";
import type { Oid } from "../../src/git/object.ts";
import { LatestPass } from "../../src/jobs/latest-pass.ts";
import type { StoredSettings } from "../../src/settings/repo-settings.ts";
import { RepoSettings } from "../../src/settings/repo-settings.ts";
import { isTransient, keepProblem } from "../../src/util/problem.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { MirrorBinding } from "../mirror.ts";
import { branchWorkOf } from "../mirror.ts";
import type { RepositoryBinding } from "../repository.ts";
import { closeEntries, fileNotices, openEntriesFrom } from "./notices.ts";

/** Branches that are queued one after another within this time ride in the same train. */
const BOARDING_MS = 10_000;

export class Trains extends RpcTarget {
  readonly #passes = new LatestPass<RepoSettings>((settings) => this.#locked(() => this.#pass(settings)));
  #endOfQueue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly env: RepositoryBinding & MirrorBinding & InboxBinding,
    private readonly store: RunStore,
    private readonly wake: (repository: string, atMs?: number) => Promise<void>,
  ) {
    super();
  }

  /** While trains are unused, this costs two reads of the object's own tables. */
  async tick(settings: RepoSettings): Promise<void> {
    const { queue } = this.store;
    const { label } = settings.shown.trains;
    queue.watchLabel(label);
    if (label || queue.hasWork()) await this.#passes.request(settings);
  }

  async add(
    stored: StoredSettings,
    branches: readonly { name: string; headSha: Oid }[],
    actor: string,
  ): Promise<QueueView> {
    await branchWorkOf(this.env, stored).checkHeads(branches);
    this.store.queue.add(branches, actor);
    await this.wake(stored.repository, Date.now() + BOARDING_MS);
    return this.store.queue.view();
  }

  /** Once a landing has begun, it is too late to stop it, so the answer waits until its outcome is known. */
  async remove(repository: string, branch: string, actor: string): Promise<QueueView> {
    const { queue } = this.store;
    const isLanding = queue
      .read()
      .trains.some(
        ({ landing, hasEnded, members }) =>
          landing && !hasEnded && members.some(({ name }) => name === branch),
      );
    if (isLanding) await this.#locked(async () => queue.remove(branch, actor));
    else queue.remove(branch, actor);
    await this.wake(repository);
    return this.store.queue.view();
  }

  land(stored: StoredSettings, number: number, headSha: Oid, actor: string): Promise<TrainView> {
    const settings = new RepoSettings(stored, this.env.BRANCHYARD_KEY);
    const { queue } = this.store;
    return this.#locked(async () => {
      queue.train(number);
      const refusal = await new QueuePass(this.#ports(settings))
        .land(number, headSha, actor)
        .catch(keepProblem);
      await this.#pass(settings);
      if (refusal) throw refusal;
      return queue.train(number);
    });
  }

  /** Drops what is due, and waits for the pass that is under way. */
  async stop(): Promise<void> {
    await Promise.all([this.#passes.stop(), this.#endOfQueue]);
  }

  #locked<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#endOfQueue.then(work);
    this.#endOfQueue = result.catch(() => {});
    return result;
  }

  async #pass(settings: RepoSettings): Promise<void> {
    const { env, store } = this;
    const { repository } = settings;
    const ports = this.#ports(settings);
    const hadWork = store.queue.hasWork();
    const { failure, standing, wakeMs } = await new QueuePass(ports).run();
    const trouble = failure?.message ?? null;
    const hadTrouble = store.queue.trouble.read();
    if (trouble !== hadTrouble) store.queue.trouble.write(trouble);
    const newest = ports.read().trains.at(-1)?.number ?? 0;
    const refusals = failure && !isTransient(failure) ? [refusalNotice(failure, newest)] : [];
    await ports.file(refusals);
    if (standing && (hadWork || hadTrouble) && (!failure || refusals.length > 0)) {
      const kept = new Set([...standing, ...refusals].map(({ key }) => key));
      const open = await openEntriesFrom(env, settings, TRAIN_SOURCE);
      await closeEntries(
        env,
        repository,
        open.filter(({ key }) => !kept.has(key) && !awaitsPerson(key)),
      );
    }
    if (wakeMs) await this.wake(repository, wakeMs);
  }

  #ports(settings: RepoSettings): QueuePorts {
    const { env, store } = this;

    return {
      settings: settings.shown,
      read: () => store.queue.read(),
      store: (change) => store.queue.store(change),
      file: (notices) => fileNotices(env, store.events, settings, notices),
      work: branchWorkOf(env, settings.stored),
    };
  }
}
