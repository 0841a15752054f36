/** The checks that CI posts, and when each phase first saw a commit. */
import type { Check } from "../../src/forge/forge.ts";
import type { Oid } from "../../src/git/object.ts";
import { CHECKS_PER_COMMIT_MAX, RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

export class CheckTable {
  constructor(private readonly tables: Tables) {}

  of(sha: Oid): Check[] {
    return JSON.parse(
      this.tables.first<{ json: string }>("SELECT json FROM checks WHERE sha = ?", sha)?.json ?? "[]",
    );
  }

  /** Replaces the check of that name. A commit's checks are one row, so that they are only ever dropped together. */
  post(sha: Oid, check: Check): void {
    const checks = [...this.of(sha).filter(({ name }) => name !== check.name), check];
    if (checks.length > CHECKS_PER_COMMIT_MAX)
      throw new Problem(
        422,
        "too_many_checks",
        `A commit takes at most ${CHECKS_PER_COMMIT_MAX} checks. Report several under one name.`,
      );
    this.tables.write("INSERT OR REPLACE INTO checks (sha, json) VALUES (?, ?)", sha, JSON.stringify(checks));
    this.tables.write("DELETE FROM checks WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
  }

  /** When the run of the phase that began at `runEntry` first saw the commit, which may be now. */
  seen(phase: string, runEntry: number, sha: Oid): number {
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
