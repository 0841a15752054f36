import type { PostedChecks } from "../src/checks/read.ts";
import type { RepositoryState } from "../src/features/heartbeat/facts.ts";
import type { Gate } from "../src/features/plan/gate.ts";
import type { Plan, PlanDecision, PlanDraft, SessionView } from "../src/features/plan/schema.ts";
import type { Check } from "../src/forge/forge.ts";
import type { Oid } from "../src/git/object.ts";
import type { CardRunChange, CompactionChange } from "../src/runs/changes.ts";
import type { CardRun, ClaimedRun, CompactionRun, Run } from "../src/runs/run.ts";
import { type RepoConfig, repoConfigOf } from "../src/settings/repo-config.ts";
import { isWatched } from "../src/settings/watch.ts";
import { logFailure } from "../src/util/log.ts";
import { attempt, type Outcome } from "../src/util/outcome.ts";
import { ExportedObject } from "./base/exported-object.ts";
import { type Bindings, phaseObject } from "./bindings.ts";
import { GONE } from "./phase.ts";
import { CheckTable } from "./stores/check-table.ts";
import { EventLog, type LoggedEvent, type NewEvent } from "./stores/event-log.ts";
import { type Fence, fencedOut } from "./stores/fences.ts";
import { YARD_MIGRATIONS } from "./stores/migrations.ts";
import { type PlanPage, PlanTable } from "./stores/plan-table.ts";
import { RunTable } from "./stores/run-table.ts";

const AWAITING_LISTED_MAX = 100;

/**
 * What git cannot hold for one repository: its runs, plans, posted checks and events. It also wakes the other objects.
 * It does no git work itself, so nothing delays a claim or the renewal of a lease.
 */
export class RunStore extends ExportedObject {
  readonly #feed = new EventLog(this.tables);
  readonly #plans = new PlanTable(this.tables, this.#feed);
  readonly #runs = new RunTable(this.tables, this.#feed, this.#plans);
  readonly #checks = new CheckTable(this.tables);

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env, YARD_MIGRATIONS);
  }

  /** Something may matter to a phase. The alarm looks, so the caller need not wait. */
  async wake(repository: string): Promise<void> {
    if (!this.tables.state("repository")) this.tables.setState("repository", repository);
    await this.ctx.storage.setAlarm(Date.now());
  }

  override async alarm(): Promise<void> {
    const repository = this.tables.state<string>("repository");
    if (repository) await this.startTick(repository);
  }

  /**
   * It does not wait for the beats, so that a long one holds up neither cron nor the next alarm. Cron comes again
   * by itself, so it needs no alarm, and an idle repository writes nothing.
   */
  async startTick(repository: string): Promise<void> {
    this.ctx.waitUntil(Promise.all(await this.#startAll(repository)));
  }

  async tick(repository: string): Promise<void> {
    await Promise.all(await this.#startAll(repository));
  }

  async forget(repository: string): Promise<void> {
    const phases = [...this.#fencedPhases(), ...this.#active()];
    await Promise.all(phases.map((phase) => phaseObject(this.env, repository, phase).forget()));
    await this.erase();
  }

  protected edition(): string {
    return this.#feed.lastId();
  }

  rowsWritten(): number {
    return this.tables.rowsWritten;
  }

  // For runners and CI.

  claim(runner: string, leaseSeconds: number): ClaimedRun | undefined {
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
    this.tables.write("INSERT OR REPLACE INTO fences VALUES (?, ?)", phase, number);
    return number;
  }

  runsOf(phase: string): CardRun[] {
    return this.#runs.lastInPhase(phase);
  }

  change({ phase, number }: Fence, change: CardRunChange): Outcome<void> {
    return attempt(() => {
      if (number !== this.#fenceOf(phase)) throw fencedOut();
      this.#runs.changeCardRun(phase, change);
    });
  }

  /** Ends the runs of a phase whose card is gone. */
  abandon(phase: string): void {
    this.#runs.abandonPhase(phase);
  }

  posted(phase: string, shas: readonly Oid[], runEntry?: number): PostedChecks[] {
    return this.#checks.posted(phase, shas, runEntry);
  }

  /** Each entry of the log is taken once, however often it is told. */
  tell(phase: string, entries: readonly { text: string; index: number }[]): void {
    for (const { text, index } of entries)
      this.#feed.addEvent({ type: "phase.log", phase, text }, `log ${phase} ${index}`);
  }

  forgePause(): number {
    return this.tables.state("forge") ?? 0;
  }

  pauseForge(untilMs: number): void {
    this.tables.setState("forge", untilMs);
  }

  // For the plan gate.

  gates(sessions: readonly string[]): Gate[] {
    return sessions.map((session) => this.#plans.gate(session));
  }

  sessions(after: string, count: number, onlyPending: boolean): SessionView[] {
    return this.#plans.sessions(after, count, onlyPending);
  }

  plan(session: string, position: number): Plan | undefined {
    return this.#plans.plan(session, position);
  }

  plans(session: string, after: number, count: number): PlanPage {
    return this.#plans.page(session, after, count);
  }

  proposePlan(session: string, draft: PlanDraft): Outcome<Gate> {
    return attempt(() => this.#plans.propose(session, draft));
  }

  resolvePlan(session: string, digest: string, ruling: PlanDecision): Outcome<Plan> {
    return attempt(() => this.#plans.resolve(session, digest, ruling));
  }

  appendPlan(session: string, draft: PlanDraft, ruling: PlanDecision): Outcome<Plan> {
    return attempt(() => this.#plans.append(session, draft, ruling));
  }

  // For boundaries.

  /** Each branch's newest. */
  compactions(branches: readonly string[]): (CompactionRun | undefined)[] {
    return this.#runs.lastCompactions(branches);
  }

  holdCompaction(run: CompactionRun, last: string | undefined): boolean {
    return this.#runs.holdCompaction(run, last);
  }

  changeCompaction(id: string, change: CompactionChange): boolean {
    return this.#runs.changeCompaction(id, change);
  }

  // For people.

  lastEventId(): string {
    return this.#feed.lastId();
  }

  addEvent(happening: NewEvent): void {
    this.#feed.addEvent(happening);
  }

  events(after: number, count: number, waitMs = 0): Promise<LoggedEvent[]> {
    return this.#feed.events(after, count, waitMs);
  }

  // For the heartbeat.

  since(sinceMs: number): Pick<RepositoryState, "queued" | "ended" | "runnerSeen" | "plans"> {
    return { ...this.#runs.activity(sinceMs), plans: this.#plans.awaiting(AWAITING_LISTED_MAX) };
  }

  /** Events, each with its phase and, for a run's end, that run's output. */
  async history(after: number, count: number): Promise<LoggedEvent[]> {
    return (await this.#feed.events(after, count, 0)).map((event) => {
      const run = event.type === "run.finished" ? attempt(() => this.#runs.get(event.run ?? "")) : undefined;
      const output = run && "value" in run ? `\n${run.value.output}` : "";
      return { ...event, text: `${event.phase ? `phase ${event.phase}: ` : ""}${event.text}${output}` };
    });
  }

  /** Starts all that is due, and gives what there is to wait for. None of it rejects. */
  async #startAll(repository: string): Promise<Promise<unknown>[]> {
    const settings = await this.env.REPOSITORY.getByName(repository).secretSettings();
    if ("problem" in settings) return [];
    const { chat } = settings.value;
    const work: Promise<unknown>[] = [
      ...(isWatched(settings.value)
        ? [this.env.HEARTBEAT.getByName(repository).visit(repository, settings.value)]
        : []),
      ...(chat.length > 0 ? [this.env.INBOX.getByName(repository).resume()] : []),
      this.#beatPhases(repoConfigOf(repository, settings.value)),
    ];
    return work.map((each) => each.catch((error) => logFailure("tick", error, { repository })));
  }

  async #beatPhases(config: RepoConfig): Promise<void> {
    const { repository } = config;
    const found = await this.env.WORKBENCH.getByName(repository).phases(config);
    const known = this.#active();
    const list = "value" in found ? found.value : undefined;
    // With the host out of reach, the phases that were active meet that themselves, and say so if it lasts.
    const active = list?.phases.filter((phase) => phase.active).map(({ number }) => number) ?? known;
    this.#setActive([...known, ...active]);
    const phases = new Set([...known, ...active, ...this.#runs.liveCardRuns().map(({ phase }) => phase)]);
    await Promise.all(
      [...phases].map(async (phase) => {
        const beat: Outcome<unknown> = await phaseObject(this.env, repository, phase).command(
          { repository, phase },
          { kind: "beat" },
          list?.listing,
        );
        // One whose card has left gets a last beat, since a crash may have kept its halt from the inbox.
        if (!active.includes(phase) && ("value" in beat || GONE.includes(beat.problem.code)))
          this.#setActive(this.#active().filter((other) => other !== phase));
      }),
    );
  }

  #active(): string[] {
    return this.tables.state("active") ?? [];
  }

  #setActive(phases: readonly string[]): void {
    const active = [...new Set(phases)];
    if (active.join() !== this.#active().join()) this.tables.setState("active", active);
  }

  #fenceOf(phase: string): number {
    return (
      this.tables.first<{ number: number }>("SELECT number FROM fences WHERE phase = ?", phase)?.number ?? 0
    );
  }

  #fencedPhases(): string[] {
    return this.tables.all<{ phase: string }>("SELECT phase FROM fences").map(({ phase }) => phase);
  }
}
