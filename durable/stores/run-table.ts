import { RpcTarget } from "cloudflare:workers";
import { fitsAsPlan } from "../../src/features/plan/schema.ts";
import { PRODUCT_KEPT_MS, RECORDS_KEPT } from "../../src/limits.ts";
import type { CardRunChange, CompactionChange, NewCardRun } from "../../src/runs/changes.ts";
import { readOutput } from "../../src/runs/output.ts";
import type { BranchRepair } from "../../src/runs/run.ts";
import {
  type CardRun,
  type ClaimedRun,
  type CompactionRun,
  hasEnded,
  hasTimedOut,
  isCardRun,
  newHeldRun,
  type Run,
  type RunActivity,
  type RunInstructions,
  type RunState,
  type RunSubject,
  runName,
  runSubject,
  suitsRunner,
} from "../../src/runs/run.ts";
import type { Usage } from "../../src/runs/usage.ts";
import { isBudgetSpent } from "../../src/runs/usage.ts";
import type { Settings } from "../../src/settings/schema.ts";
import { paragraphs } from "../../src/util/markdown.ts";
import { Problem } from "../../src/util/problem.ts";
import type { EventLog } from "./event-log.ts";
import { LogTable } from "./log-table.ts";
import type { PlanTable } from "./plan-table.ts";
import type { SpendTable } from "./spend-table.ts";
import type { Tables } from "./tables.ts";

const RECENT_RUNS = 50;
const FAILURE_CHARACTERS = 32_000;
/** The exit code that the `timeout` command gives. */
const TIMED_OUT = 124;
/** The `phase` column of the repairs of branches. No phase has such a number. */
const REPAIRS = "repair";

export interface RunReport {
  readonly exitCode: number;
  readonly output: string;
  readonly usage?: Usage;
}

/**
 * A repository's runs. No method awaits, so each is one transaction.
 *
 * Besides a run's JSON, its row holds two long texts for as long as they are needed: `offer` is the instructions
 * for the runner that will claim it, and `plan` is the whole output of a plan run.
 */
export class RunTable extends RpcTarget {
  constructor(
    private readonly tables: Tables,
    private readonly events: EventLog,
    private readonly plans: Pick<PlanTable, "propose">,
    private readonly spend: SpendTable,
  ) {
    super();
  }

  // Reading.

  find(id: string): Run | undefined {
    return this.#select("id = ?", id)[0];
  }

  /** Returns the run, or refuses an unknown id. */
  get(id: string): Run {
    return this.#get(id);
  }

  /** Returns the live runs, oldest first. */
  live(): Run[] {
    // Reading a run can end it, so the rows are filtered once more.
    return this.#select("live ORDER BY position").filter(({ live }) => live);
  }

  liveCardRuns(): CardRun[] {
    return this.live().filter(isCardRun);
  }

  /** Returns the newest run of each card in a phase, and before one that is held, the one that it would follow. Only live runs come with their output. */
  lastInPhase(phase: string): CardRun[] {
    return this.#select<CardRun>(
      `position IN (SELECT max(position) FROM runs WHERE phase = ? GROUP BY card, live AND json ->> 'state' = 'held')
       ORDER BY position`,
      phase,
    ).map((run) => (run.live ? run : { ...run, output: undefined }));
  }

  /** Returns the newest compaction run of each branch, in the order of `branches`. */
  lastCompactions(branches: readonly string[]): (CompactionRun | undefined)[] {
    return branches.map(
      (branch) =>
        this.#select<CompactionRun>(
          "phase = ? AND card = ? ORDER BY position DESC LIMIT 1",
          ...subjectColumns({ kind: "branch", branch }),
        )[0],
    );
  }

  lastRepair(branch: string): BranchRepair | undefined {
    return this.#select<BranchRepair>(
      "phase = ? AND card = ? ORDER BY position DESC LIMIT 1",
      REPAIRS,
      branch,
    )[0];
  }

  /** Returns the newest runs, of one card or of all, newest first and without their output. */
  recent(card?: string): Run[] {
    const condition = "?1 IS NULL OR (card = ?1 AND phase NOT IN ('', ?2)) ORDER BY position DESC LIMIT ?3";
    return this.#select(condition, card ?? null, REPAIRS, RECENT_RUNS).map((run) => ({
      ...run,
      output: undefined,
    }));
  }

  /** `isLive` says whether more may come. A runner that was stopped has a moment in which to save its work and say so. */
  readLog(id: string, offset: number): { text: string; offset: number; isLive: boolean } {
    const { state, runner, isReported, leaseUntilMs = 0 } = this.#get(id);
    const { hasMore, ...page } = new LogTable(this.tables).read(this.#position(id), offset);
    const mayWrite = runner
      ? !isReported && state !== "finished" && Date.now() < leaseUntilMs
      : state !== "stopped";
    return { ...page, isLive: hasMore || mayWrite };
  }

  /** A report keeps the start of a long output, and a run that timed out has none, so the log says more of a failure. */
  endOfOutput(id: string): string {
    const { output = "", lastLine = "" } = this.#get(id);
    const log = this.readLog(id, -FAILURE_CHARACTERS).text.trimEnd();
    return !log ? output : log.endsWith(lastLine) ? log : `${log}\n${lastLine}`;
  }

  activity(sinceMs: number): RunActivity {
    const queued = this.live().filter(({ state }) => state === "queued");
    const recent = this.#select("1 ORDER BY position DESC LIMIT ?", RECENT_RUNS);
    return {
      queued,
      ended: recent
        .filter(({ endedMs = -1 }) => endedMs >= sinceMs)
        .map((run) => ({ ...run, output: undefined })),
      runnerSeen: recent.some(({ runner }) => runner),
    };
  }

  // What a runner does.

  /** Gives `runner` the oldest queued run that it can do, with a lease, unless the day's budget is spent. */
  claim(runner: string, settings: Settings["runs"], kinds?: readonly Run["kind"][]): ClaimedRun | undefined {
    const run = this.live().find((each) => each.state === "queued" && suitsRunner(each, kinds));
    if (run && isBudgetSpent(this.spend.today(), settings.maxDayUsd)) return undefined;
    const row = run && this.tables.first<{ offer: string }>("SELECT offer FROM runs WHERE id = ?", run.id);
    if (!run || !row) return undefined;
    this.tables.write("UPDATE runs SET offer = NULL WHERE id = ?", run.id);
    const startedMs = Date.now();
    const leaseUntilMs = startedMs + 1000 * settings.leaseSeconds;
    const deadlineMs = settings.timeoutSeconds ? startedMs + 1000 * settings.timeoutSeconds : undefined;
    return {
      run: this.#enterState({ ...run, runner, startedMs, leaseUntilMs, deadlineMs }, "running"),
      instructions: JSON.parse(row.offer),
    };
  }

  hasQueued(): boolean {
    return this.live().some(({ state }) => state === "queued");
  }

  renew(id: string, leaseSeconds: number): Run {
    const run = this.#get(id);
    assertRunning(run);
    return this.#save({ ...run, leaseUntilMs: Date.now() + 1000 * leaseSeconds });
  }

  /** A run that was claimed takes its log even after it has ended, since the last of that says why. */
  appendLog(id: string, offset: number, text: string): number {
    const run = this.#get(id);
    if (!run.runner) assertRunning(run);
    return new LogTable(this.tables).append(this.#position(id), offset, text);
  }

  /**
   * Stores a runner's report. Repeating the report changes nothing. One that comes too late is refused, but what it
   * cost still counts, and its words are kept, since they say where the work is.
   */
  finish(id: string, { exitCode, output, usage }: RunReport): Run {
    const run = this.#get(id);
    if (run.state === "finished" && !hasTimedOut(run)) return run;
    if (run.runner && !run.isReported) {
      if (usage) this.spend.add(usage);
      const late = paragraphs(readOutput(output).output, run.output);
      if (run.state !== "running") this.#save({ ...run, usage, output: late, isReported: true });
    }
    assertRunning(run);
    const ended = { ...run, ...readOutput(output), exitCode, usage, isReported: true, endedMs: Date.now() };
    if (ended.kind !== "plan") return this.#enterState(ended, "finished");
    const oversize = !fitsAsPlan(output);
    if (!oversize) this.tables.write("UPDATE runs SET plan = ? WHERE id = ?", output.toWellFormed(), id);
    return this.#enterState({ ...ended, oversize }, "finished");
  }

  // What a person does.

  stop(id: string, actor: string): Run {
    const run = this.#get(id);
    if (run.state === "stopped") return run;
    if (run.state !== "queued" && run.state !== "running")
      throw new Problem(409, "run_not_running", `This run is ${run.state}, so there is nothing to stop.`);
    // A compaction's next boundary closes it, and counts it as failed.
    const output = paragraphs(`${actor} stopped the run.`, run.runner && whereWorkIsKept(run));
    const stopped = { ...run, ...readOutput(output), endedMs: Date.now() };
    return run.kind === "compact"
      ? this.#enterState({ ...stopped, exitCode: 1 }, "finished")
      : this.#enterState({ ...stopped, live: run.kind === "repair" }, "stopped");
  }

  // What the feature that launches a run does.

  changeCardRun(phase: string, change: CardRunChange): void {
    if (change.kind === "hold") {
      this.#holdCardRun(phase, change.run);
      return;
    }
    const run = this.#get<CardRun>(change.id);
    switch (change.kind) {
      case "release":
        this.#release({ ...run, startSha: change.startSha, task: undefined }, change.instructions);
        break;
      case "discard":
        if (run.state === "held") this.#delete(run);
        break;
      case "dispatched":
        this.#save({ ...run, dispatched: true, dispatchedMs: change.atMs });
        break;
      case "give-up":
        if (run.state === "queued")
          this.#enterState({ ...run, live: false, endedMs: Date.now(), fault: change.fault }, "stopped");
        break;
      case "stop":
        if (["held", "queued", "running"].includes(run.state))
          this.#enterState({ ...run, live: false, endedMs: Date.now() }, "stopped");
        break;
      case "recorded":
        this.#save({ ...run, live: false, fault: change.fault });
        break;
      case "planned":
        if (run.live) this.#proposePlan(run, change.session);
        break;
    }
  }

  /** Ends the live runs of a phase whose card is gone. */
  abandonPhase(phase: string): void {
    for (const { id } of this.liveCardRuns().filter((run) => run.phase === phase)) {
      this.changeCardRun(phase, { kind: "recorded", id });
      this.changeCardRun(phase, { kind: "stop", id });
    }
  }

  /** Queues the repair of a branch. Returns false, and stores nothing, if the branch's newest one is not `lastId`. */
  queueRepair(run: BranchRepair, instructions: RunInstructions, lastId: string | undefined): boolean {
    const last = this.lastRepair(run.branch);
    if (last?.id !== lastId || this.live().some(({ branch }) => branch === run.branch)) return false;
    this.#insert(run);
    return this.#release(run, instructions);
  }

  changeRepair(id: string, change: Partial<Pick<BranchRepair, "live" | "endSha" | "dispatched">>): void {
    this.#save({ ...this.#get<BranchRepair>(id), ...change });
  }

  /** Stores a held compaction. Returns false, and stores nothing, if the branch's newest one is not `lastId`. */
  holdCompaction(run: CompactionRun, lastId: string | undefined): boolean {
    const [last] = this.lastCompactions([run.agentBranch]);
    if (last?.id !== lastId) return false;
    this.#insert(run);
    return true;
  }

  /** Returns whether this call made the change. */
  changeCompaction(id: string, change: CompactionChange): boolean {
    const [run] = this.#select<CompactionRun>("id = ?", id);
    if (!run?.live) return false;
    if (change.kind === "release") return this.#release(run, change.instructions);
    if (change.kind === "dispatched") this.#save({ ...run, dispatched: true, dispatchedMs: change.atMs });
    else {
      const { outcome, failures, retryMs, why } = change;
      const closed = { ...run, live: false, failures, retryMs, why };
      if (hasEnded(run)) this.#save(closed);
      else this.#enterState(closed, "stopped");
      this.#addEvent(
        run,
        `compaction.${outcome}`,
        `the ${runName(run)} ended as ${outcome}${why ? `. ${why}` : ""}`,
      );
    }
    return true;
  }

  #holdCardRun(phase: string, run: NewCardRun): void {
    const other = this.liveCardRuns().find(({ card }) => card === run.card);
    if (other?.phase === phase && other.state === "held") this.#delete(other);
    else if (other)
      throw new Problem(
        409,
        "card_running",
        `Card ${run.card} has a live run in phase ${other.phase}. Hold that phase, or let the run end.`,
      );
    this.#insert({ ...run, ...newHeldRun(), phase });
  }

  /** Queues a run if it is held, and returns whether it was. */
  #release(run: Run, instructions: RunInstructions): boolean {
    if (run.state !== "held") return false;
    this.tables.write("UPDATE runs SET offer = ? WHERE id = ?", JSON.stringify(instructions), run.id);
    this.#enterState({ ...run, queuedMs: Date.now() }, "queued");
    return true;
  }

  #proposePlan(run: CardRun, session: string): void {
    const row = this.tables.first<{ plan: string }>("SELECT plan FROM runs WHERE id = ?", run.id);
    this.plans.propose(session, { text: row?.plan ?? "" });
    this.#save({ ...run, live: false });
  }

  #enterState<Kind extends Run>(run: Kind, state: RunState): Kind {
    const how =
      run.exitCode && state === "finished" ? `failed with exit code ${run.exitCode}` : `is ${state}`;
    this.#addEvent(run, `run.${state}`, `the ${runName(run)} ${how}`);
    return this.#save({ ...run, state });
  }

  #addEvent(run: Run, type: string, text: string): void {
    const { kind: _, ...subject } = runSubject(run);
    this.events.addEvent({ type, ...subject, run: run.id, text });
  }

  /** Adds a row, and drops the oldest runs that are no longer live. */
  #insert(run: Run): void {
    const query = "INSERT INTO runs (id, phase, card, live, json) VALUES (?, ?, ?, 1, ?)";
    this.tables.write(query, run.id, ...subjectColumns(runSubject(run)), JSON.stringify(run));
    this.tables.write(
      "DELETE FROM runs WHERE NOT live AND position <= last_insert_rowid() - ?",
      RECORDS_KEPT,
    );
  }

  #save<Kind extends Run>(run: Kind): Kind {
    const query =
      "UPDATE runs SET live = ?1, json = ?2, offer = iif(?1, offer, NULL), plan = iif(?1, plan, NULL) WHERE id = ?3";
    this.tables.write(query, Number(run.live), JSON.stringify(run), run.id);
    return run;
  }

  #position(id: string): number {
    return (
      this.tables.first<{ position: number }>("SELECT position FROM runs WHERE id = ?", id)?.position ?? 0
    );
  }

  #delete({ id }: Run): void {
    this.tables.write("DELETE FROM runs WHERE id = ?", id);
  }

  #get<Kind extends Run>(id: string): Kind {
    const [run] = this.#select<Kind>("id = ?", id);
    if (run) return run;
    throw new Problem(
      404,
      "run_not_found",
      "There is no such run. Claim one, and use the id that comes with it.",
    );
  }

  #select<Kind extends Run>(condition: string, ...values: unknown[]): Kind[] {
    return this.tables
      .all<{ json: string }>(`SELECT json FROM runs WHERE ${condition}`, ...values)
      .map(({ json }) => this.#endIfOverdue<Kind>(JSON.parse(json)));
  }

  /**
   * Ends a run whose lease or time has run out, or a compaction that its agent never came back for. This happens whenever
   * a run is read, so it needs no timer.
   */
  #endIfOverdue<Kind extends Run>(run: Kind): Kind {
    const { kind, state, live, leaseUntilMs = 0, heldMs = 0, endedMs = heldMs } = run;
    const { startedMs = 0, deadlineMs = Infinity } = run;
    if (state === "running" && deadlineMs <= Math.min(Date.now(), leaseUntilMs)) {
      const output = `The run timed out after ${(deadlineMs - startedMs) / 1000} s, as runs.timeoutSeconds says. ${whereWorkIsKept(run)}`;
      return this.#enterState(
        { ...run, ...readOutput(output), exitCode: TIMED_OUT, endedMs: deadlineMs },
        "finished",
      );
    }
    if (state === "running")
      return leaseUntilMs <= Date.now()
        ? this.#enterState({ ...run, endedMs: leaseUntilMs }, "expired")
        : run;
    const isAbandoned = kind === "compact" && live && endedMs + PRODUCT_KEPT_MS <= Date.now();
    return isAbandoned ? this.#enterState({ ...run, live: false }, "stopped") : run;
  }
}

/** Returns the `phase` and `card` columns of a subject. A branch is stored in `card`. */
function subjectColumns(subject: RunSubject): [phase: string, card: string] {
  if (subject.kind === "card") return [subject.phase, subject.card];
  return [subject.kind === "repair" ? REPAIRS : "", subject.branch];
}

function whereWorkIsKept({ id }: Run): string {
  return `The work is kept in refs/branchyard/stopped/${id}, if the runner had any.`;
}

function assertRunning(run: Run): void {
  const { state } = run;
  if (state === "running") return;
  const why =
    state === "expired" ? "Its lease ran out" : hasTimedOut(run) ? "It has timed out" : `It is ${state}`;
  throw new Problem(
    409,
    "run_not_running",
    `${why}, so this run is not yours. End the agent, and claim another.`,
  );
}
