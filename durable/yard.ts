import { DurableObject } from "cloudflare:workers";
import type { Check } from "../src/forge/forge.ts";
import type { Oid } from "../src/git/object.ts";
import { attempt, type Outcome } from "../src/outcome.ts";
import type { Notice } from "../src/phase/notices.ts";
import type { Posted, RunChange } from "../src/phase/ports.ts";
import type { Offer, Run } from "../src/phase/run.ts";
import { type Bindings, phaseObject } from "./bindings.ts";
import { CHECK_TABLES, CheckTable } from "./check-table.ts";
import { FEED_TABLES, Feed, type FeedEvent, type Happening, type InboxEntry } from "./feed.ts";
import { type Fence, fencedOut } from "./lease.ts";
import { RUN_TABLES, RunTable } from "./run-table.ts";
import { migrate } from "./schema.ts";
import { Tables } from "./tables.ts";

const MIGRATIONS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE fences (phase TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;
   ${RUN_TABLES} ${CHECK_TABLES} ${FEED_TABLES}`,
];

/**
 * What git cannot hold for one repository: its runs, posted checks, events and inbox. It also wakes the phases.
 * It does no git work itself, so nothing delays a claim or the renewal of a lease.
 */
export class Yard extends DurableObject<Bindings> {
  readonly #tables = new Tables(this.ctx.storage.sql);
  readonly #feed = new Feed(this.#tables);
  readonly #runs = new RunTable(this.#tables, this.#feed);
  readonly #checks = new CheckTable(this.#tables);

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  /** Something may matter to a phase. The alarm looks, so the caller need not wait. */
  async wake(repository: string): Promise<void> {
    if (!this.#tables.state("repository")) this.#tables.setState("repository", repository);
    await this.ctx.storage.setAlarm(Date.now());
  }

  /** It does not wait for the beats, so that a long one does not hold up the next alarm. */
  override async alarm(): Promise<void> {
    const repository = this.#tables.state<string>("repository");
    if (repository) this.ctx.waitUntil(Promise.all(await this.#startBeats(repository)));
  }

  async tick(repository: string): Promise<void> {
    await Promise.all(await this.#startBeats(repository));
  }

  async forget(repository: string): Promise<void> {
    const phases = [...this.#fencedPhases(), ...(this.#tables.state<string[]>("active") ?? [])];
    await Promise.all(phases.map((phase) => phaseObject(this.env, repository, phase).forget()));
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
    migrate(this.ctx.storage, MIGRATIONS);
  }

  rowsWritten(): number {
    return this.#tables.rowsWritten;
  }

  // For runners and CI.

  claim(runner: string, leaseSeconds: number): (Run & { offer: Offer }) | undefined {
    return this.#runs.claim(runner, leaseSeconds);
  }

  renew(id: string, leaseSeconds: number): Outcome<Run> {
    return attempt(() => this.#runs.renew(id, leaseSeconds));
  }

  finish(id: string, exitCode: number, output: string): Outcome<Run> {
    return attempt(() => this.#runs.finish(id, exitCode, output));
  }

  run(id: string): Outcome<Run> {
    return attempt(() => this.#runs.get(id));
  }

  liveRuns(): Run[] {
    return this.#runs.live();
  }

  postCheck(sha: Oid, check: Check): Outcome<void> {
    return attempt(() => this.#checks.post(sha, check));
  }

  // For passes.

  /** The next fencing number, above both this object's and the phase's own. */
  raiseFence(phase: string, known: number): number {
    const number = 1 + Math.max(known, this.#fenceOf(phase));
    this.#tables.write("INSERT OR REPLACE INTO fences VALUES (?, ?)", phase, number);
    return number;
  }

  runsOf(phase: string): Run[] {
    return this.#runs.lastOf(phase);
  }

  change({ phase, number }: Fence, change: RunChange): Outcome<void> {
    return attempt(() => {
      if (number !== this.#fenceOf(phase)) throw fencedOut();
      this.#runs.change(phase, change);
    });
  }

  /** Ends the runs of a phase whose card is gone. */
  abandon(phase: string): void {
    for (const { id } of this.#runs.live().filter((run) => run.phase === phase))
      for (const kind of ["recorded", "stop"] as const) this.#runs.change(phase, { kind, id });
  }

  posted(phase: string, shas: readonly Oid[], runEntry?: number): Posted[] {
    return shas.map((sha) => ({
      checks: this.#checks.of(sha),
      seenMs: runEntry === undefined ? Date.now() : this.#checks.seen(phase, runEntry, sha),
    }));
  }

  /** Each entry of the log and each notice is taken once, however often it is told. */
  tell(phase: string, entries: readonly { text: string; index: number }[], notices: readonly Notice[]): void {
    for (const { text, index } of entries)
      this.#feed.addEvent({ type: "phase.log", phase, text }, `log ${phase} ${index}`);
    for (const notice of notices) this.#feed.file(notice, phase);
  }

  forgePause(): number {
    return this.#tables.state("forge") ?? 0;
  }

  pauseForge(untilMs: number): void {
    this.#tables.setState("forge", untilMs);
  }

  // For people.

  addEvent(happening: Happening): void {
    this.#feed.addEvent(happening);
  }

  events(after: number, count: number, waitMs = 0): Promise<FeedEvent[]> {
    return this.#feed.events(after, count, waitMs);
  }

  inbox(before: number, count: number): InboxEntry[] {
    return this.#feed.inbox(before, count);
  }

  acknowledge(id: string): Outcome<InboxEntry> {
    return attempt(() => this.#feed.acknowledge(id));
  }

  async #startBeats(repository: string): Promise<Promise<unknown>[]> {
    const source = await this.env.REPOSITORY.getByName(repository).source();
    if ("problem" in source) return [];
    const found = await this.env.WORKBENCH.getByName(repository).phases(source.value);
    // With the host out of reach, the phases that were active meet that themselves, and say so if it lasts.
    const known = this.#tables.state<string[]>("active") ?? [];
    const list = "value" in found ? found.value : undefined;
    const active = list?.phases.filter((phase) => phase.active).map(({ number }) => number) ?? known;
    if (active.join() !== known.join()) this.#tables.setState("active", active);
    const phases = new Set([...active, ...this.#runs.live().map(({ phase }) => phase)]);
    return [...phases].map(async (phase) => {
      try {
        await phaseObject(this.env, repository, phase).command(
          { repository, phase },
          { kind: "beat" },
          list?.listing,
        );
      } catch (error) {
        console.error(`The beat of phase ${phase} in ${repository} failed.`, error);
      }
    });
  }

  #fenceOf(phase: string): number {
    return (
      this.#tables.first<{ number: number }>("SELECT number FROM fences WHERE phase = ?", phase)?.number ?? 0
    );
  }

  #fencedPhases(): string[] {
    return this.#tables.all<{ phase: string }>("SELECT phase FROM fences").map(({ phase }) => phase);
  }
}
