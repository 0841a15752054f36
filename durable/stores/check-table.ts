import { RpcTarget } from "cloudflare:workers";
import { excerptOf } from "../../src/checks/failures.ts";
import type { PostedChecks } from "../../src/checks/read.ts";
import type { Check } from "../../src/forge/forge.ts";
import type { Oid } from "../../src/git/object.ts";
import { CHECK_LOGS_MAX, CHECKS_PER_COMMIT_MAX, RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

/** The checks that CI posts to the service, and the time at which each phase first saw a commit. */
export class CheckTable extends RpcTarget {
  constructor(private readonly tables: Tables) {
    super();
  }

  /** Adds a check, or replaces the one of that name. A commit's checks are one row, so they are dropped together. */
  post(sha: Oid, check: Check): void {
    const others = this.#checksOf(sha).filter(({ name }) => name !== check.name);
    const keepsLog = check.state === "failure" && others.filter(({ log }) => log).length < CHECK_LOGS_MAX;
    const checks = [
      ...others,
      { ...check, log: keepsLog ? excerptOf(check.log ?? "") || undefined : undefined },
    ];
    if (checks.length > CHECKS_PER_COMMIT_MAX)
      throw new Problem(
        422,
        "too_many_checks",
        `A commit takes at most ${CHECKS_PER_COMMIT_MAX} checks. Report several under one name.`,
      );
    this.tables.write("INSERT OR REPLACE INTO checks (sha, json) VALUES (?, ?)", sha, JSON.stringify(checks));
    this.tables.write("DELETE FROM checks WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
  }

  /**
   * Returns the checks posted for each commit. `runEntry` is the log entry at which the phase's present run began.
   * With it, the time at which that run first saw each commit is stored. Without it, that time is now.
   */
  posted(phase: string, shas: readonly Oid[], runEntry?: number): PostedChecks[] {
    return shas.map((sha) => ({
      checks: this.#checksOf(sha),
      seenMs: runEntry === undefined ? Date.now() : this.#firstSeenMs(phase, runEntry, sha),
    }));
  }

  #checksOf(sha: Oid): Check[] {
    return JSON.parse(
      this.tables.first<{ json: string }>("SELECT json FROM checks WHERE sha = ?", sha)?.json ?? "[]",
    );
  }

  #firstSeenMs(phase: string, runEntry: number, sha: Oid): number {
    const query = "SELECT seenMs FROM sightings WHERE phase = ? AND runEntry = ? AND sha = ?";
    const known = this.tables.first<{ seenMs: number }>(query, phase, runEntry, sha);
    if (known) return known.seenMs;
    const nowMs = Date.now();
    this.tables.write("DELETE FROM sightings WHERE phase = ? AND runEntry != ?", phase, runEntry);
    this.tables.write("INSERT INTO sightings VALUES (?, ?, ?, ?)", phase, runEntry, sha, nowMs);
    const oldestKept = "SELECT seenMs FROM sightings ORDER BY seenMs DESC LIMIT 1 OFFSET ?";
    this.tables.write(`DELETE FROM sightings WHERE seenMs < (${oldestKept})`, RECORDS_KEPT - 1);
    return nowMs;
  }
}
