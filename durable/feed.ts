/** What has happened in a repository, as events, and what needs a person, as the inbox. */
import { RECORDS_KEPT } from "../src/limits.ts";
import type { Notice } from "../src/phase/notices.ts";
import { Problem } from "../src/problem.ts";
import type { Tables } from "./tables.ts";

export const FEED_TABLES = `
  CREATE TABLE events (id INTEGER PRIMARY KEY, key TEXT UNIQUE, json TEXT NOT NULL);
  CREATE TABLE inbox (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL,
    createdAt TEXT NOT NULL, acked INTEGER NOT NULL DEFAULT 0
  );`;

export interface Happening {
  readonly type: string;
  readonly text: string;
  readonly phase?: string;
  readonly card?: string;
  readonly run?: string;
}

export interface FeedEvent extends Happening {
  readonly id: string;
  readonly at: string;
}

export interface InboxEntry extends Omit<Notice, "key" | "kind"> {
  readonly id: string;
  readonly kind: string;
  readonly createdAt: string;
  readonly acked: boolean;
}

type InboxRow = { id: number; kind: string; title: string; body: string; createdAt: string; acked: number };

export class Feed {
  readonly #listeners = new Set<() => void>();

  constructor(private readonly tables: Tables) {}

  /** With a `key`, only once. */
  addEvent(happening: Happening, key: string | null = null): void {
    if (this.#has("events", key)) return;
    const json = JSON.stringify({ at: new Date().toISOString(), ...happening });
    this.tables.write("INSERT INTO events (key, json) VALUES (?, ?)", key, json);
    this.#prune("events");
    for (const listener of this.#listeners) listener();
  }

  /** Oldest first. Where there is none, it waits for one, for up to `waitMs`. */
  async events(after: number, count: number, waitMs: number): Promise<FeedEvent[]> {
    const read = (): FeedEvent[] =>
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

  file({ key, kind, title, body }: Notice, phase: string): void {
    if (this.#has("inbox", key)) return;
    const query = "INSERT INTO inbox (key, kind, title, body, createdAt) VALUES (?, ?, ?, ?, ?)";
    this.tables.write(query, key, kind, title, body, new Date().toISOString());
    this.#prune("inbox");
    this.addEvent({ type: `inbox.${kind}`, phase, text: title });
  }

  /** Newest first. */
  inbox(before: number, count: number): InboxEntry[] {
    const query =
      "SELECT id, kind, title, body, createdAt, acked FROM inbox WHERE id < ? ORDER BY id DESC LIMIT ?";
    return this.tables
      .all<InboxRow>(query, before, count)
      .map((row) => ({ ...row, id: String(row.id), acked: row.acked === 1 }));
  }

  acknowledge(id: string): InboxEntry {
    this.tables.write("UPDATE inbox SET acked = 1 WHERE id = ? AND NOT acked", id);
    const [entry] = this.inbox((Number(id) || 0) + 1, 1);
    if (entry?.id === id) return entry;
    throw new Problem(
      404,
      "entry_not_found",
      "The inbox has no entry with that id. GET the inbox to see the ids.",
    );
  }

  #has(table: "events" | "inbox", key: string | null): boolean {
    return this.tables.first(`SELECT 1 FROM ${table} WHERE key = ?`, key) !== undefined;
  }

  #prune(table: "events" | "inbox"): void {
    this.tables.write(`DELETE FROM ${table} WHERE id <= last_insert_rowid() - ?`, RECORDS_KEPT);
  }
}
