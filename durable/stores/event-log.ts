/** What has happened in a repository, as events. */
import { RECORDS_KEPT } from "../../src/limits.ts";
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

export class EventLog {
  readonly #listeners = new Set<() => void>();

  constructor(private readonly tables: Tables) {}

  /** With a `key`, only once. */
  addEvent(happening: NewEvent, key: string | null = null): void {
    if (this.tables.first("SELECT 1 FROM events WHERE key = ?", key)) return;
    const json = JSON.stringify({ at: new Date().toISOString(), ...happening });
    this.tables.write("INSERT INTO events (key, json) VALUES (?, ?)", key, json);
    this.tables.write("DELETE FROM events WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
    for (const listener of this.#listeners) listener();
  }

  /** "0" when there is none. */
  lastId(): string {
    return String(this.tables.first<{ id: number | null }>("SELECT max(id) AS id FROM events")?.id ?? 0);
  }

  /** Oldest first. Where there is none, it waits for one, for up to `waitMs`. */
  async events(after: number, count: number, waitMs: number): Promise<LoggedEvent[]> {
    const read = (): LoggedEvent[] =>
      this.tables
        .all<{ id: number; json: string }>(
          "SELECT id, json FROM events WHERE id > ? ORDER BY id LIMIT ?",
          after,
          count,
        )
        .map(({ id, json }) => ({ id: String(id), ...JSON.parse(json) }));
    const known = read();
    if (known.length > 0 || waitMs === 0) return known;
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, waitMs);
    this.#listeners.add(resolve);
    await promise;
    this.#listeners.delete(resolve);
    clearTimeout(timer);
    return read();
  }
}
