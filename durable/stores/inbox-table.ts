import { RpcTarget } from "cloudflare:workers";
import type { Notice } from "../../src/chat/message.ts";
import { pageOfNotice } from "../../src/chat/notice-pages.ts";
import type { OpenEntry } from "../../src/chat/open-entries.ts";
import { RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

const BODY_CHARACTERS_MAX = 200_000;
const IS_OPEN = "NOT acked AND closedAt IS NULL";

export interface InboxEntry extends Pick<Notice, "kind" | "title" | "body"> {
  readonly id: string;
  readonly createdAt: string;
  /** Whether it needs nobody any more, because a person has acknowledged it or Branchyard has closed it. */
  readonly acked: boolean;
  readonly closedAt: string | null;
  /** The page that shows its cause, from the repository's own in the dashboard. */
  readonly page: string;
}

export interface InboxFilter {
  readonly open?: boolean;
  readonly kind?: string;
}

type EntryRow = Omit<InboxEntry, "id" | "acked" | "page"> & { id: number; key: string; acked: number };

/** The entries of a repository's inbox. */
export class InboxTable extends RpcTarget {
  constructor(private readonly tables: Tables) {
    super();
  }

  /** Returns the notice as it was stored, or undefined if one with its key is there already. */
  add(notice: Notice): Notice | undefined {
    const { key, kind, title, causes, closed } = notice;
    const now = new Date().toISOString();
    if (this.filedSince([key], 0).length > 0) {
      if (closed) this.close([key]);
      else this.tables.write("UPDATE entries SET closedAt = NULL WHERE key = ? AND closedAt NOT NULL", key);
      return undefined;
    }
    const body = notice.body.slice(0, BODY_CHARACTERS_MAX).toWellFormed();
    const query =
      "INSERT INTO entries (key, kind, title, body, createdAt, closedAt, causes) VALUES (?, ?, ?, ?, ?, ?, ?)";
    this.tables.write(
      query,
      key,
      kind,
      title,
      body,
      now,
      closed ? now : null,
      causes ? JSON.stringify(causes) : null,
    );
    this.tables.write("DELETE FROM entries WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
    return { ...notice, body };
  }

  /** Returns those of the keys under which a notice was filed at `sinceMs` or later. */
  filedSince(keys: readonly string[], sinceMs: number): string[] {
    const since = new Date(sinceMs).toISOString();
    return keys.filter((key) =>
      this.tables.first("SELECT 1 FROM entries WHERE key = ? AND createdAt >= ?", key, since),
    );
  }

  open(): OpenEntry[] {
    return this.tables
      .all<{ key: string; kind: string; causes: string | null }>(
        `SELECT key, kind, causes FROM entries WHERE ${IS_OPEN}`,
      )
      .map(({ causes, ...entry }) => ({ ...entry, causes: causes ? JSON.parse(causes) : undefined }));
  }

  close(keys: readonly string[]): void {
    const now = new Date().toISOString();
    for (const key of keys)
      this.tables.write(`UPDATE entries SET closedAt = ? WHERE key = ? AND ${IS_OPEN}`, now, key);
  }

  /** Lists entries, newest first. */
  list(beforeId: number, count: number, { open, kind }: InboxFilter = {}): InboxEntry[] {
    const state = open === undefined ? "" : `AND ${open ? IS_OPEN : `NOT (${IS_OPEN})`}`;
    const query = `SELECT id, key, kind, title, body, createdAt, acked, closedAt FROM entries
      WHERE id < ? AND kind = coalesce(?, kind) ${state} ORDER BY id DESC LIMIT ?`;
    return this.tables.all<EntryRow>(query, beforeId, kind ?? null, count).map(({ key, ...row }) => ({
      ...row,
      id: String(row.id),
      acked: row.acked === 1 || row.closedAt !== null,
      page: pageOfNotice(key),
    }));
  }

  /** Returns how many of the entries were open. Ids that name none are passed over, since old entries are dropped. */
  acknowledgeAll(ids: readonly string[]): number {
    const before = this.countUnacknowledged();
    for (const id of ids) this.tables.write(`UPDATE entries SET acked = 1 WHERE id = ? AND ${IS_OPEN}`, id);
    return before - this.countUnacknowledged();
  }

  kinds(): string[] {
    return this.tables
      .all<{ kind: string }>("SELECT DISTINCT kind FROM entries ORDER BY kind")
      .map(({ kind }) => kind);
  }

  countUnacknowledged(): number {
    const query = `SELECT count(*) AS count FROM entries WHERE ${IS_OPEN}`;
    return this.tables.first<{ count: number }>(query)?.count ?? 0;
  }

  acknowledge(id: string): InboxEntry {
    this.tables.write("UPDATE entries SET acked = 1 WHERE id = ? AND NOT acked", id);
    const [entry] = this.list((Number(id) || 0) + 1, 1);
    if (entry?.id === id) return entry;
    throw new Problem(
      404,
      "entry_not_found",
      "The inbox has no entry with that id. GET the inbox to see the ids.",
    );
  }
}
