import { RpcTarget } from "cloudflare:workers";
import type { ChatMessage } from "../../src/chat/message.ts";
import { ATTEMPT_MS_MAX, GIVE_UP_AFTER_MS, nextAttemptMs, type SendResult } from "../../src/chat/send.ts";
import { RECORDS_KEPT } from "../../src/limits.ts";
import { Problem } from "../../src/util/problem.ts";
import type { Tables } from "./tables.ts";

export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;
/** An attempt that a crash cut short is made again after this long. */
export const ATTEMPT_LEASE_MS = ATTEMPT_MS_MAX + 5000;
/** After this many failed attempts the fault may lie with the message, so it holds up no other. */
const ATTEMPTS_IN_ORDER = 3;
/** The id of the first delivery in the queue of the target that is bound to `?1`. */
const FIRST_IN_QUEUE = "(SELECT min(id) FROM deliveries WHERE state = 'pending' AND target = ?1)";
const DELIVERY_COLUMNS = `CAST(id AS TEXT) AS id, kind, state, attempts, lastError, message ->> 'title' AS title,
  iif(state = 'pending', (
    SELECT strftime('%Y-%m-%dT%H:%M:%fZ', dueMs / 1000.0, 'unixepoch') FROM deliveries AS queue
    WHERE queue.state = 'pending' AND queue.target = deliveries.target ORDER BY queue.id LIMIT 1
  ), NULL) AS nextAttemptAt`;

export type Delivery = {
  id: string;
  kind: string;
  state: (typeof DELIVERY_STATES)[number];
  attempts: number;
  lastError: string | null;
  title: string;
  nextAttemptAt: string | null;
};

/** A chat target without its secrets. */
export interface Recipient {
  readonly kind: string;
  /** Stands for the target's URL, as it does in the settings that the API shows. */
  readonly tag: string;
  /** The optional kinds of message that it has asked for. */
  readonly events?: readonly string[];
}

/** A delivery in a target's queue. `target` is that target's tag. */
export type QueuedDelivery = { id: number; target: string; attempts: number; sinceMs: number };

/**
 * A repository's deliveries: one for each message and chat target. A target's pending deliveries are its queue, which
 * is due when the first of them is. No method awaits, so each is one transaction.
 */
export class Outbox extends RpcTarget {
  constructor(private readonly tables: Tables) {
    super();
  }

  /** `batch` is shared by the deliveries of one notice. */
  add(
    { tag, kind }: Recipient,
    batch: string,
    message: ChatMessage,
    state: Delivery["state"] = "pending",
  ): string {
    const query =
      "INSERT INTO deliveries (target, kind, state, sinceMs, dueMs, message, batch) VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6)";
    this.tables.write(query, tag, kind, state, Date.now(), JSON.stringify(message), batch);
    const id = this.tables.lastRowId();
    this.tables.write("DELETE FROM deliveries WHERE id <= ? AND state != 'pending'", id - RECORDS_KEPT);
    // A new message does not sit out the long back-off of an old one, unless the target has asked for a wait.
    const prompt = `UPDATE deliveries SET dueMs = max(?2, heldUntilMs) WHERE id = ${FIRST_IN_QUEUE} AND attempts >= ?3`;
    this.tables.write(prompt, tag, Date.now(), ATTEMPTS_IN_ORDER);
    return String(id);
  }

  /** Returns when each target's queue is due. */
  queues(): { target: string; dueMs: number }[] {
    return this.tables.all(
      "SELECT min(id), target, dueMs FROM deliveries WHERE state = 'pending' GROUP BY target",
    );
  }

  /** Returns the delivery that comes after `afterId` in a target's queue. */
  next(target: string, afterId: number): QueuedDelivery | undefined {
    const query =
      "SELECT id, target, attempts, sinceMs FROM deliveries WHERE state = 'pending' AND target = ? AND id > ? ORDER BY id LIMIT 1";
    return this.tables.first<QueuedDelivery>(query, target, afterId);
  }

  /** Records an attempt before it is made. */
  beginAttempt({ id }: QueuedDelivery): ChatMessage {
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

  /** Records how an attempt ended. Returns whether the next delivery in the queue may be tried now. */
  endAttempt({ id, target, attempts, sinceMs }: QueuedDelivery, attempt: SendResult): boolean {
    const dueMs = attempt.delivered ? undefined : nextAttemptMs(attempt, attempts + 1, sinceMs, Date.now());
    const state = attempt.delivered ? "delivered" : dueMs ? "pending" : "failed";
    const query = "UPDATE deliveries SET state = ?, lastError = ?, dueMs = ? WHERE id = ?";
    this.tables.write(query, state, attempt.delivered ? null : attempt.error, dueMs ?? 0, id);
    if (attempt.delivered || !attempt.afterMs)
      return state !== "pending" || attempts + 1 >= ATTEMPTS_IN_ORDER;
    this.#hold(target, Date.now() + attempt.afterMs, attempt.error);
    return false;
  }

  /** Keeps a whole queue waiting, and fails the deliveries whose time would run out meanwhile. */
  #hold(target: string, untilMs: number, error: string): void {
    const queue = "state = 'pending' AND target = ?1";
    const fail = `UPDATE deliveries SET state = 'failed', lastError = ?2 WHERE ${queue} AND sinceMs < ?3`;
    this.tables.write(fail, target, error, untilMs - GIVE_UP_AFTER_MS);
    const wait = `UPDATE deliveries SET heldUntilMs = ?2, dueMs = max(dueMs, ?2) WHERE id = ${FIRST_IN_QUEUE}`;
    this.tables.write(wait, target, untilMs);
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

  /** Puts a failed or pending delivery in its target's queue, and makes that queue due now. */
  retry(id: string, recipients: readonly Recipient[]): void {
    if (this.get(id).state === "delivered")
      throw new Problem(
        409,
        "delivery_not_failed",
        "That delivery has arrived. Only a failed or pending one can be retried.",
      );
    const target = this.#targetOfRetry(id, recipients);
    const query =
      "UPDATE deliveries SET state = 'pending', target = ?1, sinceMs = ?2, dueMs = ?2 WHERE id = ?3";
    this.tables.write(query, target, Date.now(), id);
    const prompt = `UPDATE deliveries SET dueMs = ?2, heldUntilMs = 0 WHERE id = ${FIRST_IN_QUEUE}`;
    this.tables.write(prompt, target, Date.now());
  }

  /**
   * Returns the delivery's own target, or else the one that has taken its place, as when a URL was corrected. A target
   * that was ever sent a notice together with the old one is another channel, and may have had this message.
   */
  #targetOfRetry(id: string, recipients: readonly Recipient[]): string {
    const [{ target, kind, audience }] = this.tables.all<{
      target: string;
      kind: string;
      audience: string | null;
    }>("SELECT target, kind, message ->> 'audience' AS audience FROM deliveries WHERE id = ?", id);
    if (recipients.some(({ tag }) => tag === target)) return target;
    const query =
      "SELECT DISTINCT target FROM deliveries WHERE batch IN (SELECT batch FROM deliveries WHERE target = ?)";
    const others = this.tables.all<{ target: string }>(query, target).map((row) => row.target);
    const successors = recipients.filter(
      (each) => each.kind === kind && !others.includes(each.tag) && isSubscribed(each, audience),
    );
    if (successors.length === 1) return successors[0].tag;
    const which =
      successors.length === 0 ? `no new ${kind} target has` : `several ${kind} targets could have`;
    throw new Problem(
      409,
      "target_gone",
      `That delivery's target has left the settings, and ${which} taken its place. Put its URL back in the setting chat, or read the message in the inbox.`,
    );
  }

  /** Points the deliveries for each of `oldTags` at the tag in the same position of `newTags`. */
  retarget(oldTags: readonly string[], newTags: readonly string[]): void {
    for (const [index, tag] of newTags.entries())
      this.tables.write("UPDATE deliveries SET target = ? WHERE target = ?", tag, oldTags[index] ?? tag);
  }
}

/** A message with no audience is for every target. */
export function isSubscribed({ events }: Recipient, audience: string | null | undefined): boolean {
  return !audience || !!events?.includes(audience);
}
