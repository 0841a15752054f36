import { RpcTarget } from "cloudflare:workers";
import type { ChatMessage } from "../../src/chat/message.ts";
import { ATTEMPT_MS_MAX, nextAttemptMs, type SendResult } from "../../src/chat/send.ts";
import { RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;
/** An attempt that a crash cut short is made again after this long. */
const ATTEMPT_LEASE_MS = ATTEMPT_MS_MAX + 5000;
const DELIVERY_COLUMNS =
  "CAST(id AS TEXT) AS id, kind, state, attempts, lastError, message ->> 'title' AS title";

export type Delivery = {
  id: string;
  kind: string;
  state: (typeof DELIVERY_STATES)[number];
  attempts: number;
  lastError: string | null;
  title: string;
};

/** A chat target without its secrets. */
export interface Recipient {
  readonly kind: string;
  /** Stands for the target's URL, as it does in the settings that the API shows. */
  readonly tag: string;
  /** The optional kinds of message that it has asked for. */
  readonly events?: readonly string[];
}

/** The delivery whose turn it is at one target. `target` is that target's tag. */
export type NextDelivery = {
  id: number;
  target: string;
  kind: string;
  attempts: number;
  sinceMs: number;
  dueMs: number;
};

/** A repository's deliveries: one for each message and chat target. No method awaits, so each is one transaction. */
export class Outbox extends RpcTarget {
  constructor(private readonly tables: Tables) {
    super();
  }

  add(target: string, kind: string, message: ChatMessage, state: Delivery["state"] = "pending"): string {
    const query =
      "INSERT INTO deliveries (target, kind, state, sinceMs, dueMs, message) VALUES (?1, ?2, ?3, ?4, ?4, ?5)";
    this.tables.write(query, target, kind, state, Date.now(), JSON.stringify(message));
    const id = this.tables.lastRowId();
    this.tables.write("DELETE FROM deliveries WHERE id <= ? AND state != 'pending'", id - RECORDS_KEPT);
    return String(id);
  }

  /** Returns each target's oldest pending delivery. The others wait behind it. */
  nextDeliveries(): NextDelivery[] {
    return this.tables.all<NextDelivery>(
      "SELECT min(id) AS id, target, kind, attempts, sinceMs, dueMs FROM deliveries WHERE state = 'pending' GROUP BY target",
    );
  }

  /** Records an attempt before it is made. */
  beginAttempt({ id }: NextDelivery): ChatMessage {
    this.tables.write(
      "UPDATE deliveries SET attempts = attempts + 1, dueMs = ? WHERE id = ?",
      Date.now() + ATTEMPT_LEASE_MS,
      id,
    );
    return JSON.parse(
      this.tables.first<{ message: string }>("SELECT message FROM deliveries WHERE id = ?", id)?.message ??
        "",
    );
  }

  endAttempt({ id, attempts, sinceMs }: NextDelivery, attempt: SendResult): void {
    const dueMs = attempt.delivered ? undefined : nextAttemptMs(attempt, attempts + 1, sinceMs, Date.now());
    const state = attempt.delivered ? "delivered" : dueMs ? "pending" : "failed";
    const query = "UPDATE deliveries SET state = ?, lastError = ?, dueMs = ? WHERE id = ?";
    this.tables.write(query, state, attempt.delivered ? null : attempt.error, dueMs ?? 0, id);
  }

  get(id: string): Delivery {
    const delivery = this.tables.first<Delivery>(
      `SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE deliveries.id = ?`,
      id,
    );
    if (delivery) return delivery;
    throw new Problem(
      404,
      "delivery_not_found",
      "There is no delivery with that id. GET the deliveries to see the ids.",
    );
  }

  /** Lists deliveries, newest first. */
  list(beforeId: number, count: number): Delivery[] {
    return this.tables.all<Delivery>(
      `SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE deliveries.id < ? ORDER BY deliveries.id DESC LIMIT ?`,
      beforeId,
      count,
    );
  }

  /** Lists the newest failed deliveries, except those of the heartbeat's own messages. */
  failed(count: number): Delivery[] {
    const others = "state = 'failed' AND message ->> 'kind' NOT LIKE 'heartbeat%'";
    return this.tables.all<Delivery>(
      `SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE ${others} ORDER BY deliveries.id DESC LIMIT ?`,
      count,
    );
  }

  /** Queues a failed delivery again. If only one target of its kind exists, it goes there, since the URL may have been corrected. */
  retry(id: string, targets: readonly Recipient[]): void {
    const { state, kind } = this.get(id);
    if (state !== "failed")
      throw new Problem(
        409,
        "delivery_not_failed",
        `That delivery is ${state}. Only a failed one can be retried.`,
      );
    const alike = targets.filter((target) => target.kind === kind);
    const query =
      "UPDATE deliveries SET state = 'pending', sinceMs = ?1, dueMs = ?1, target = coalesce(?2, target) WHERE id = ?3";
    this.tables.write(query, Date.now(), alike.length === 1 ? alike[0].tag : null, id);
  }

  /** Points the deliveries for each of `oldTags` at the tag in the same position of `newTags`. */
  retarget(oldTags: readonly string[], newTags: readonly string[]): void {
    for (const [index, tag] of newTags.entries())
      this.tables.write("UPDATE deliveries SET target = ? WHERE target = ?", tag, oldTags[index] ?? tag);
  }
}
