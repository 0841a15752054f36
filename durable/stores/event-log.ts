import { RpcTarget } from "cloudflare:workers";
import { RECORDS_KEPT } from "../../src/limits.ts";
import { withTimeout } from "../../src/util/timeout.ts";
import type { Tables } from "./tables.ts";

export interface NewEvent {
  readonly type: string;
  readonly text: string;
  readonly phase?: string;
  readonly card?: string;
  readonly run?: string;
  readonly session?: string;
  readonly branch?: string;
}

export interface LoggedEvent extends NewEvent {
  readonly id: string;
  readonly at: string;
}

/** What has happened in a repository, oldest first. */
export class EventLog extends RpcTarget {
  readonly #listeners = new Set<() => void>();

  constructor(private readonly tables: Tables) {
    super();
  }

  /** Adds an event. One that has a `key` is added only once, however often it is sent. */
  addEvent(event: NewEvent, key: string | null = null): void {
    if (this.tables.first("SELECT 1 FROM events WHERE key = ?", key)) return;
    const json = JSON.stringify({ at: new Date().toISOString(), ...event });
    this.tables.write("INSERT INTO events (key, json) VALUES (?, ?)", key, json);
    this.tables.write("DELETE FROM events WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
    for (const listener of this.#listeners) listener();
  }

  /** Adds an event for each of these entries of a phase's log that has none yet. */
  addPhaseLog(phase: string, entries: readonly { text: string; index: number }[]): void {
    for (const { text, index } of entries)
      this.addEvent({ type: "phase.log", phase, text }, `log ${phase} ${index}`);
  }

  /** Returns the newest event's id, or "0" while there is none. */
  lastId(): string {
    return String(this.tables.first<{ id: number | null }>("SELECT max(id) AS id FROM events")?.id ?? 0);
  }

  list(afterId: number, count: number): LoggedEvent[] {
    const query = "SELECT id, json FROM events WHERE id > ? ORDER BY id LIMIT ?";
    return this.tables
      .all<{ id: number; json: string }>(query, afterId, count)
      .map(({ id, json }) => ({ id: String(id), ...JSON.parse(json) }));
  }

  /** Lists events as `list` does, but waits up to `waitMs` for a new one when there is none. */
  async waitFor(afterId: number, count: number, waitMs: number): Promise<LoggedEvent[]> {
    const known = this.list(afterId, count);
    if (known.length > 0) return known;
    const { promise: added, resolve } = Promise.withResolvers<void>();
    this.#listeners.add(resolve);
    await withTimeout(waitMs, added);
    this.#listeners.delete(resolve);
    return this.list(afterId, count);
  }
}
