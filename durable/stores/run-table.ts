/** A repository's runs. No method awaits, so each is one transaction. */
import { randomBytes } from "node:crypto";
import type { CompactionChange, PlannedCompaction } from "../../src/features/checkpoint/boundary.ts";
import { usualBranch } from "../../src/features/checkpoint/subjects.ts";
import type { RunChange } from "../../src/features/phase/ports.ts";
import { cardSession } from "../../src/features/plan/gate.ts";
import { fitsAsPlan } from "../../src/features/plan/schema.ts";
import { PRODUCT_KEPT_MS, RECORDS_KEPT } from "../../src/limits.ts";
import {
  type CardRun,
  type CompactionRun,
  type Run,
  type RunInstructions,
  readOutput,
  runName,
} from "../../src/runs/run.ts";
import { Problem } from "../../src/util/problem.ts";
import type { EventLog } from "./event-log.ts";
import type { PlanTable } from "./plan-table.ts";
import type { Tables } from "./tables.ts";

const RECENT_RUNS = 50;
/** A compaction is stored under this phase, with its agent's branch in the place of a card. */
const NO_PHASE = "";

export class RunTable {
  constructor(
    private readonly tables: Tables,
    private readonly feed: EventLog,
    private readonly plans: PlanTable,
  ) {}

  /** Oldest first. */
  live(): Run[] {
    return this.#select("live ORDER BY position").filter(({ live }) => live);
  }

  liveInPhases(): CardRun[] {
    return this.live().filter((run) => run.kind !== "compact");
  }

  /** Each card's last. Only one that has yet to reach its card still needs its output. */
  lastOf(phase: string): CardRun[] {
    const runs = this.#select<CardRun>(
      "position IN (SELECT max(position) FROM runs WHERE phase = ? GROUP BY card)",
      phase,
    );
    return runs.map((run) => (run.live ? run : { ...run, output: undefined }));
  }

  lastCompaction(branch: string): CompactionRun | undefined {
    return this.#select<CompactionRun>(
      "phase = ? AND card = ? ORDER BY position DESC LIMIT 1",
      NO_PHASE,
      branch,
    )[0];
  }

  /** The newest few, without their output. */
  recent(): Run[] {
    return this.#select("1 ORDER BY position DESC LIMIT ?", RECENT_RUNS).map((run) => ({
      ...run,
      output: undefined,
    }));
  }

  get<Kind extends Run>(id: string): Kind {
    const [run] = this.#select<Kind>("id = ?", id);
    if (run) return run;
    throw new Problem(
      404,
      "run_not_found",
      "There is no such run. Claim one, and use the id that comes with it.",
    );
  }

  change(phase: string, change: RunChange): void {
    if (change.kind === "hold") {
      const { card } = change.run;
      const other = this.liveInPhases().find((run) => run.card === card);
      if (other?.phase === phase && other.state === "held")
        this.change(phase, { kind: "discard", id: other.id });
      else if (other)
        throw new Problem(
          409,
          "card_running",
          `Card ${card} has a live run in phase ${other.phase}. Hold that phase, or let the run end.`,
        );
      this.#add({ ...change.run, ...held(), phase }, phase, card);
      return;
    }
    const run = this.get<CardRun>(change.id);
    if (change.kind === "dispatched") this.#save({ ...run, dispatched: true });
    if (change.kind === "recorded") this.#save({ ...run, live: false, fault: change.fault });
    if (change.kind === "planned" && run.live) {
      const row = this.tables.first<{ plan: string }>("SELECT plan FROM runs WHERE id = ?", run.id);
      this.plans.propose(cardSession(run.card), { text: row?.plan ?? "" });
      this.#save({ ...run, live: false });
    }
    if (change.kind === "release") this.#release({ ...run, startSha: change.startSha }, change.offer);
    if (change.kind === "discard" && run.state === "held")
      this.tables.write("DELETE FROM runs WHERE id = ?", run.id);
    // One that has ended keeps its outcome.
    if (change.kind === "stop" && ["held", "queued", "running"].includes(run.state))
      this.#enter({ ...run, live: false, endedMs: Date.now() }, "stopped");
  }

  /** Refused if the branch's last compaction is not the one that the caller saw. */
  holdCompaction(planned: PlannedCompaction, last: string | undefined): CompactionRun | undefined {
    if (this.lastCompaction(planned.agentBranch)?.id !== last) return undefined;
    const start = held();
    const compactor = `compactor-${start.id.slice(0, 12)}`;
    const run = { ...planned, ...start, kind: "compact", compactor, branch: usualBranch(compactor) } as const;
    this.#add(run, NO_PHASE, planned.agentBranch);
    return run;
  }

  /** Says whether it changed anything. */
  changeCompaction(id: string, change: CompactionChange): boolean {
    const [run] = this.#select<CompactionRun>("id = ?", id);
    if (!run?.live) return false;
    if (change.kind === "release") return this.#release(run, change.offer);
    if (change.kind === "dispatched") this.#save({ ...run, dispatched: true });
    else {
      const { action, failures, retryMs } = change;
      this.#save({ ...run, live: false, failures, retryMs });
      this.#announce(run, `compaction.${action}`, `the ${runName(run)} ended as ${action}`);
    }
    return true;
  }

  claim(runner: string, leaseSeconds: number): (Run & { offer: RunInstructions }) | undefined {
    const run = this.live().find(({ state }) => state === "queued");
    const row = run && this.tables.first<{ offer: string }>("SELECT offer FROM runs WHERE id = ?", run.id);
    if (!run || !row) return undefined;
    this.tables.write("UPDATE runs SET offer = NULL WHERE id = ?", run.id);
    return {
      ...this.#enter({ ...run, runner, leaseUntilMs: Date.now() + 1000 * leaseSeconds }, "running"),
      offer: JSON.parse(row.offer),
    };
  }

  renew(id: string, leaseSeconds: number): Run {
    return this.#save({ ...this.#running(this.get(id)), leaseUntilMs: Date.now() + 1000 * leaseSeconds });
  }

  finish(id: string, exitCode: number, output: string): Run {
    const run = this.get(id);
    if (run.state === "finished") return run;
    const ended = { ...this.#running(run), ...readOutput(output), exitCode, endedMs: Date.now() };
    if (ended.kind !== "plan") return this.#enter(ended, "finished");
    const oversize = !fitsAsPlan(output);
    if (!oversize) this.tables.write("UPDATE runs SET plan = ? WHERE id = ?", output.toWellFormed(), id);
    return this.#enter({ ...ended, oversize }, "finished");
  }

  #running(run: Run): Run {
    if (run.state === "running") return run;
    const why = run.state === "expired" ? "Its lease ran out" : `It is ${run.state}`;
    throw new Problem(
      409,
      "run_not_running",
      `${why}, so this run is not yours. End the agent, and claim another.`,
    );
  }

  #add(run: Run, phase: string, card: string): void {
    const query = "INSERT INTO runs (id, phase, card, live, json) VALUES (?, ?, ?, 1, ?)";
    this.tables.write(query, run.id, phase, card, JSON.stringify(run));
    this.tables.write(
      "DELETE FROM runs WHERE NOT live AND position <= last_insert_rowid() - ?",
      RECORDS_KEPT,
    );
  }

  #release(run: Run, offer: RunInstructions): boolean {
    if (run.state !== "held") return false;
    this.tables.write("UPDATE runs SET offer = ? WHERE id = ?", JSON.stringify(offer), run.id);
    this.#enter({ ...run, queuedMs: Date.now() }, "queued");
    return true;
  }

  #enter<Kind extends Run>(run: Kind, state: CardRun["state"]): Kind {
    this.#announce(run, `run.${state}`, `the ${runName(run)} is ${state}`);
    return this.#save({ ...run, state });
  }

  #announce(run: Run, type: string, text: string): void {
    const about = run.kind === "compact" ? { branch: run.agentBranch } : { phase: run.phase, card: run.card };
    this.feed.addEvent({ type, ...about, run: run.id, text });
  }

  #save<Kind extends Run>(run: Kind): Kind {
    const query =
      "UPDATE runs SET live = ?1, json = ?2, offer = iif(?1, offer, NULL), plan = iif(?1, plan, NULL) WHERE id = ?3";
    this.tables.write(query, Number(run.live), JSON.stringify(run), run.id);
    return run;
  }

  #select<Kind extends Run>(condition: string, ...values: unknown[]): Kind[] {
    return this.tables
      .all<{ json: string }>(`SELECT json FROM runs WHERE ${condition}`, ...values)
      .map(({ json }) => this.#aged<Kind>(JSON.parse(json)));
  }

  /** What time alone ends is ended the moment that anyone looks: a lease, or a compaction whose agent is gone. */
  #aged<Kind extends Run>(run: Kind): Kind {
    const { kind, state, live, leaseUntilMs = 0, heldMs = 0, endedMs = heldMs } = run;
    if (state === "running")
      return leaseUntilMs <= Date.now() ? this.#enter({ ...run, endedMs: leaseUntilMs }, "expired") : run;
    const isForgotten = kind === "compact" && live && endedMs + PRODUCT_KEPT_MS <= Date.now();
    return isForgotten ? this.#enter({ ...run, live: false }, "stopped") : run;
  }
}

function held() {
  return { id: randomBytes(12).toString("hex"), state: "held", live: true, heldMs: Date.now() } as const;
}
