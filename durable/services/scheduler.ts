import { RpcTarget } from "cloudflare:workers";
import { runNotices } from "../../src/runs/notices.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import type { RepoSettings } from "../../src/settings/repo-settings.ts";
import { logFailure } from "../../src/util/log.ts";
import { isProblem, keepProblem } from "../../src/util/problem.ts";
import { withTimeout } from "../../src/util/timeout.ts";
import { setAlarm } from "../base/alarm.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import { type PhaseBinding, phaseObject } from "../phase.ts";
import { type RepositoryBinding, readSettings } from "../repository.ts";
import { StoredValue } from "../stores/stored-value.ts";
import type { Tables } from "../stores/tables.ts";
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { closeUnwatchedEntries } from "./close-entries.ts";
import { announceConflicts, type ConflictAlertsEnv, wantsConflictsAnnounced } from "./conflict-alerts.ts";
import { Guard } from "./guard.ts";
import { fileNotices } from "./notices.ts";
import { isPhaseGone } from "./phase-pass.ts";
import { Repairs } from "./repairs.ts";
import { Trains } from "./trains.ts";

/** How long a tick waits for the heartbeat, the guard and the conflict alerts, which then go on without it. */
const SLOW_WORK_WAIT_MS = 10_000;

export type SchedulerEnv = RepositoryBinding &
  WriteMirrorBinding &
  PhaseBinding &
  InboxBinding &
  ConflictAlertsEnv;

/** Runs one repository's tick: a beat of each active phase, the queue, the heartbeat, the guard, conflict alerts and the inbox's upkeep. */
export class Scheduler extends RpcTarget {
  /** The repository's name, for an alarm, which comes without one. */
  readonly #repository: StoredValue<string>;
  /** The phases that the last tick found active. */
  readonly #activePhases: StoredValue<readonly string[]>;
  /** The digest of the refs that the last tick saw. */
  readonly #refs: StoredValue<string>;
  readonly #guard: Guard;
  readonly trains: Trains;
  readonly repairs: Repairs;
  #announcing: Promise<unknown> | undefined;

  constructor(
    private readonly ctx: DurableObjectState,
    private readonly env: SchedulerEnv,
    private readonly store: RunStore,
    tables: Tables,
  ) {
    super();
    this.#guard = new Guard(env, store);
    this.repairs = new Repairs(env, store);
    this.trains = new Trains(env, store, (repository, atMs) => this.wake(repository, atMs));
    this.#repository = new StoredValue(tables, "repository", "");
    this.#activePhases = new StoredValue<readonly string[]>(tables, "active", []);
    this.#refs = new StoredValue(tables, "refs", "");
  }

  /** Asks for a tick by `atMs`, or at once. An alarm starts it, so it survives a crash and the caller need not wait. */
  async wake(repository: string, atMs = 0): Promise<void> {
    if (!this.#repository.read()) this.#repository.write(repository);
    const setMs = atMs > 0 ? await this.ctx.storage.getAlarm() : null;
    if (setMs === null || atMs < setMs) await setAlarm(this.ctx.storage, atMs);
  }

  async onAlarm(): Promise<void> {
    const repository = this.#repository.read();
    if (repository) await this.startTick(repository);
  }

  /**
   * Starts a tick and does not wait for it, so that a long beat holds up neither cron nor the next alarm. Cron comes
   * again by itself, so this sets no alarm, and an idle repository writes nothing.
   */
  async startTick(repository: string): Promise<void> {
    this.ctx.waitUntil(Promise.all(await this.#startTasks(repository)));
  }

  async runTick(repository: string): Promise<void> {
    await Promise.all(await this.#startTasks(repository));
  }

  /** Erases the phases' objects, and waits for the conflict alerts and statuses that are under way. */
  async stop(repository: string): Promise<void> {
    const phases = [...this.store.fences.phases(), ...this.#activePhases.read()];
    await Promise.all(phases.map((phase) => phaseObject(this.env, { repository, phase }).forget()));
    await Promise.allSettled([this.#announcing, this.#guard.stop(), this.trains.stop(), this.repairs.stop()]);
  }

  /** Starts every task that is due, and returns their promises, none of which rejects. */
  async #startTasks(repository: string): Promise<Promise<unknown>[]> {
    const settings = await readSettings(this.env, repository).catch(keepProblem);
    if (isProblem(settings)) return [];
    const { heartbeat, chat, guard } = settings.shown;
    // A problem, such as an outage, is the task's own to report. Only a bug is logged here.
    const logged = (task: Promise<unknown>): Promise<unknown> =>
      task.catch(keepProblem).catch((error) => logFailure("tick", error, { repository }));
    const inBackground = (task: Promise<unknown>): Promise<unknown> => {
      const done = logged(task);
      this.ctx.waitUntil(done);
      return withTimeout(SLOW_WORK_WAIT_MS, done);
    };
    const tasks: Promise<unknown>[] = [];
    if (heartbeat.enabled)
      tasks.push(inBackground(this.env.HEARTBEAT.getByName(repository).tick(settings.stored, false)));
    if (wantsConflictsAnnounced(settings)) tasks.push(inBackground(this.#announceConflicts(settings)));
    if (guard.enabled) tasks.push(inBackground(this.#guard.tick(settings)));
    if (chat.length > 0) tasks.push(logged(this.env.INBOX.getByName(repository).sendDue()));
    tasks.push(logged(closeUnwatchedEntries(this.env, this.store, settings, this.#activePhases.read())));
    return [
      ...tasks,
      logged(this.trains.tick(settings)).then(() => logged(this.repairs.tick(settings))),
      logged(this.#watchRuns(settings)),
      logged(this.#beatPhases(settings)),
    ];
  }

  async #watchRuns(settings: RepoSettings): Promise<void> {
    const { runs, spend, events } = this.store;
    await fileNotices(
      this.env,
      events,
      settings,
      runNotices(runs.live(), spend.today(), settings.shown.runs, Date.now()),
    );
  }

  /** A tick that comes while an earlier one is still announcing shares that work. */
  #announceConflicts(settings: RepoSettings): Promise<unknown> {
    this.#announcing ??= announceConflicts(this.env, this.store, settings).finally(() => {
      this.#announcing = undefined;
    });
    return this.#announcing;
  }

  async #beatPhases({ repository, config }: RepoSettings): Promise<void> {
    const found = await this.env.WORKBENCH.getByName(repository).phases(config).catch(keepProblem);
    const list = isProblem(found) ? undefined : found;
    if (list) this.#noteRefs(config, list.refsDigest);
    const known = this.#activePhases.read();
    // If the host is out of reach, the phases that were active find that out themselves, and report it if it lasts.
    const active = list?.phases.filter((phase) => phase.active).map(({ number }) => number) ?? known;
    this.#setActivePhases([...known, ...active]);
    const withLiveRuns = this.store.runs.liveCardRuns().map(({ phase }) => phase);
    await Promise.all(
      [...new Set([...known, ...active, ...withLiveRuns])].map(async (phase) => {
        const name = { repository, phase };
        const beat = await phaseObject(this.env, name)
          .command(name, { kind: "beat" }, list?.listingId)
          .catch(keepProblem);
        // A phase that is no longer active stays listed until one more beat has worked, because a crash may have
        // kept its halt from reaching the inbox.
        if (!active.includes(phase) && (!isProblem(beat) || isPhaseGone(beat)))
          this.#setActivePhases(this.#activePhases.read().filter((other) => other !== phase));
      }),
    );
  }

  #noteRefs(config: RepoConfig, digest: string): void {
    if (digest === this.#refs.read()) return;
    this.#refs.write(digest);
    // Only time is lost if the mirror does not hear of it.
    this.ctx.waitUntil(
      this.env.MIRROR.getByName(config.repository)
        .branchesMoved(config)
        .catch(() => {}),
    );
  }

  #setActivePhases(phases: readonly string[]): void {
    const distinct = [...new Set(phases)];
    if (distinct.join() !== this.#activePhases.read().join()) this.#activePhases.write(distinct);
  }
}
