/** The deliveries of one repository: each message to each chat target, in order. No method awaits. */
import type { Message } from "../../src/chat/message.ts";
import { ATTEMPT_MS_MAX, nextAttemptMs, type SendResult } from "../../src/chat/send.ts";
import { RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;
/** An attempt that a crash cut short is made again after this long. */
const ATTEMPT_LEASE_MS = ATTEMPT_MS_MAX + 5000;
const SHOWN = "CAST(id AS TEXT) AS id, kind, state, attempts, lastError, message ->> 'title' AS title";

export type Delivery = {
  id: string;
  kind: string;
  state: (typeof DELIVERY_STATES)[number];
  attempts: number;
  lastError: string | null;
  title: string;
};

/** `target` is the tag by which the settings show its URL. */
export type NextDelivery = {
  id: number;
  target: string;
  kind: string;
  attempts: number;
  sinceMs: number;
  dueMs: number;
};

export class Outbox {
  constructor(private readonly tables: Tables) {}

  add(target: string, kind: string, message: Message, state: Delivery["state"] = "pending"): string {
    const query =
      "INSERT INTO deliveries (target, kind, state, sinceMs, dueMs, message) VALUES (?1, ?2, ?3, ?4, ?4, ?5)";
    this.tables.write(query, target, kind, state, Date.now(), JSON.stringify(message));
    const id = this.tables.lastRowId();
    this.tables.write("DELETE FROM deliveries WHERE id <= ? AND state != 'pending'", id - RECORDS_KEPT);
    return String(id);
  }

  /** Each target's oldest pending delivery. The others wait behind it. */
  heads(): NextDelivery[] {
    return this.tables.all<NextDelivery>(
      "SELECT min(id) AS id, target, kind, attempts, sinceMs, dueMs FROM deliveries WHERE state = 'pending' GROUP BY target",
    );
  }

  /** Records an attempt before it is made. */
  begin({ id }: NextDelivery): Message {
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

  end({ id, attempts, sinceMs }: NextDelivery, attempt: SendResult): void {
    const dueMs = attempt.delivered ? undefined : nextAttemptMs(attempt, attempts + 1, sinceMs, Date.now());
    const state = attempt.delivered ? "delivered" : dueMs ? "pending" : "failed";
    const query = "UPDATE deliveries SET state = ?, lastError = ?, dueMs = ? WHERE id = ?";
    this.tables.write(query, state, attempt.delivered ? null : attempt.error, dueMs ?? 0, id);
  }

  get(id: string): Delivery {
    const delivery = this.tables.first<Delivery>(
      `SELECT ${SHOWN} FROM deliveries WHERE deliveries.id = ?`,
      id,
    );
    if (delivery) return delivery;
    throw new Problem(
      404,
      "delivery_not_found",
      "There is no delivery with that id. GET the deliveries to see the ids.",
    );
  }

  /** Newest first. */
  list(before: number, count: number): Delivery[] {
    return this.tables.all<Delivery>(
      `SELECT ${SHOWN} FROM deliveries WHERE deliveries.id < ? ORDER BY deliveries.id DESC LIMIT ?`,
      before,
      count,
    );
  }

  /** The newest, without those of the heartbeat's own entries. */
  failed(count: number): Delivery[] {
    const others = "state = 'failed' AND message ->> 'kind' NOT LIKE 'heartbeat%'";
    return this.tables.all<Delivery>(
      `SELECT ${SHOWN} FROM deliveries WHERE ${others} ORDER BY deliveries.id DESC LIMIT ?`,
      count,
    );
  }

  /** Where there is one target of its kind, it goes to that, whose URL may have been put right since. */
  retry(id: string, targets: readonly { kind: string; tag: string }[]): void {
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
}
