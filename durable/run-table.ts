/** A repository's runs. No method awaits, so each is one transaction. */
import { randomBytes } from "node:crypto";
import { RECORDS_KEPT } from "../src/limits.ts";
import type { RunChange } from "../src/phase/ports.ts";
import { type Offer, type Run, readOutput } from "../src/phase/run.ts";
import { Problem } from "../src/problem.ts";
import type { Feed } from "./feed.ts";
import type { Tables } from "./tables.ts";

export const RUN_TABLES = `
  CREATE TABLE runs (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, phase TEXT NOT NULL, card TEXT NOT NULL,
    live INTEGER NOT NULL, json TEXT NOT NULL, offer TEXT
  );
  CREATE INDEX runs_by_card ON runs (phase, card);
  CREATE INDEX live_runs ON runs (position) WHERE live;`;

const RECENT_RUNS = 50;

export class RunTable {
  constructor(
    private readonly tables: Tables,
    private readonly feed: Feed,
  ) {}

  /** Oldest first. */
  live(): Run[] {
    return this.#select("live ORDER BY position");
  }

  /** Each card's last. Only one that has yet to reach its card still needs its output. */
  lastOf(phase: string): Run[] {
    const runs = this.#select(
      "position IN (SELECT max(position) FROM runs WHERE phase = ? GROUP BY card)",
      phase,
    );
    return runs.map((run) => (run.live ? run : { ...run, output: undefined }));
  }

  /** The newest few, without their output. */
  recent(): Run[] {
    return this.#select("1 ORDER BY position DESC LIMIT ?", RECENT_RUNS).map((run) => ({
      ...run,
      output: undefined,
    }));
  }

  get(id: string): Run {
    const [run] = this.#select("id = ?", id);
    if (run) return run;
    throw new Problem(
      404,
      "run_not_found",
      "There is no such run. Claim one, and use the id that comes with it.",
    );
  }

  change(phase: string, change: RunChange): void {
    if (change.kind === "hold") {
      this.#add({
        ...change.run,
        id: randomBytes(12).toString("hex"),
        kind: "work",
        phase,
        state: "held",
        live: true,
      });
      return;
    }
    const run = this.get(change.id);
    if (change.kind === "dispatched") this.#save({ ...run, dispatched: true });
    if (change.kind === "recorded") this.#save({ ...run, live: false });
    if (change.kind === "release" && run.state === "held") {
      this.tables.write("UPDATE runs SET offer = ? WHERE id = ?", JSON.stringify(change.offer), run.id);
      this.#enter({ ...run, queuedMs: Date.now() }, "queued");
    }
    // A run that was never released leaves no trace, and one that has ended keeps its outcome.
    if (change.kind === "stop" && run.state === "held")
      this.tables.write("DELETE FROM runs WHERE id = ?", run.id);
    if (change.kind === "stop" && (run.state === "queued" || run.state === "running"))
      this.#enter({ ...run, live: false, endedMs: Date.now() }, "stopped");
  }

  claim(runner: string, leaseSeconds: number): (Run & { offer: Offer }) | undefined {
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
    return this.#enter(
      { ...this.#running(run), ...readOutput(output), exitCode, endedMs: Date.now() },
      "finished",
    );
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

  #add(run: Run): void {
    const other = this.live().find(({ card }) => card === run.card);
    if (other)
      throw new Problem(
        409,
        "card_running",
        `Card ${run.card} has a live run in phase ${other.phase}. Hold that phase, or let the run end.`,
      );
    const query = "INSERT INTO runs (id, phase, card, live, json) VALUES (?, ?, ?, 1, ?)";
    this.tables.write(query, run.id, run.phase, run.card, JSON.stringify(run));
    this.tables.write(
      "DELETE FROM runs WHERE NOT live AND position <= last_insert_rowid() - ?",
      RECORDS_KEPT,
    );
  }

  #enter(run: Run, state: Run["state"]): Run {
    const { id, phase, card } = run;
    this.feed.addEvent({
      type: `run.${state}`,
      phase,
      card,
      run: id,
      text: `the run of card ${card} is ${state}`,
    });
    return this.#save({ ...run, state });
  }

  #save(run: Run): Run {
    const live = Number(run.live);
    this.tables.write(
      "UPDATE runs SET live = ?, json = ?, offer = iif(?, offer, NULL) WHERE id = ?",
      live,
      JSON.stringify(run),
      live,
      run.id,
    );
    return run;
  }

  /** A lease that has run out ends its run the moment that anyone looks. */
  #select(condition: string, ...values: unknown[]): Run[] {
    return this.tables
      .all<{ json: string }>(`SELECT json FROM runs WHERE ${condition}`, ...values)
      .map(({ json }) => {
        const run: Run = JSON.parse(json);
        const { state, leaseUntilMs = 0 } = run;
        return state === "running" && leaseUntilMs <= Date.now()
          ? this.#enter({ ...run, endedMs: leaseUntilMs }, "expired")
          : run;
      });
  }
}
