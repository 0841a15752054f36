import { type ChatTarget, type Message, type Notice, TEST_MESSAGE, tagOf } from "../src/chat/message.ts";
import { type SendResult, send } from "../src/chat/send.ts";
import { RECORDS_KEPT } from "../src/limits.ts";
import type { Settings } from "../src/settings/schema.ts";
import { obtain } from "../src/util/collections.ts";
import { logEvent } from "../src/util/log.ts";
import { attempt, attemptAsync, type Outcome, unwrap } from "../src/util/outcome.ts";
import { isProblem, Problem } from "../src/util/problem.ts";
import { withTimeout } from "../src/util/timeout.ts";
import { ExportedObject } from "./base/exported-object.ts";
import type { Bindings } from "./bindings.ts";
import { INBOX_MIGRATIONS } from "./stores/migrations.ts";
import { type Delivery, type NextDelivery, Outbox } from "./stores/outbox.ts";

const BODY_CHARACTERS_MAX = 200_000;
/** How long a test waits for its first attempts, so that its answer can say how they went. */
const TEST_WAIT_MS = 5000;
const FAILURES_LISTED_MAX = 20;

export interface InboxEntry extends Pick<Notice, "kind" | "title" | "body"> {
  readonly id: string;
  readonly createdAt: string;
  readonly acked: boolean;
}

type EntryRow = { id: number; kind: string; title: string; body: string; createdAt: string; acked: number };
type Recipient = { kind: string; tag: string; events?: readonly string[] };

/** What needs a person in one repository, and its way to chat. It stores no secret: a target is known by its tag. */
export class Inbox extends ExportedObject {
  readonly #outbox = new Outbox(this.tables);
  /** The attempt under way for each target. */
  readonly #sending = new Map<string, Promise<void>>();

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env, INBOX_MIGRATIONS);
  }

  /** An entry and its deliveries are stored in one transaction. */
  async file(repository: string, notices: readonly Notice[]): Promise<void> {
    if (
      this.filed(
        notices.map(({ key }) => key),
        0,
      ).length === notices.length
    )
      return;
    const recipients = await this.#recipients(repository);
    const fresh = this.ctx.storage.transactionSync(() =>
      notices.filter((notice) => this.#add(repository, notice, recipients)),
    );
    await this.ctx.storage.setAlarm(Date.now());
    for (const { kind, title } of fresh)
      await this.env.YARD.getByName(repository).addEvent({ type: `inbox.${kind}`, text: title });
  }

  /** Those of these keys under which a notice was filed since then. */
  filed(keys: readonly string[], sinceMs: number): string[] {
    const since = new Date(sinceMs).toISOString();
    return keys.filter((key) =>
      this.tables.first("SELECT 1 FROM entries WHERE key = ? AND createdAt >= ?", key, since),
    );
  }

  /** Newest first. */
  entries(before: number, count: number): InboxEntry[] {
    const query =
      "SELECT id, kind, title, body, createdAt, acked FROM entries WHERE id < ? ORDER BY id DESC LIMIT ?";
    return this.tables
      .all<EntryRow>(query, before, count)
      .map((row) => ({ ...row, id: String(row.id), acked: row.acked === 1 }));
  }

  unacked(): number {
    return (
      this.tables.first<{ count: number }>("SELECT count(*) AS count FROM entries WHERE NOT acked")?.count ??
      0
    );
  }

  acknowledge(id: string): Outcome<InboxEntry> {
    return attempt(() => {
      this.tables.write("UPDATE entries SET acked = 1 WHERE id = ? AND NOT acked", id);
      const [entry] = this.entries((Number(id) || 0) + 1, 1);
      if (entry?.id === id) return entry;
      throw new Problem(
        404,
        "entry_not_found",
        "The inbox has no entry with that id. GET the inbox to see the ids.",
      );
    });
  }

  deliveries(before: number, count: number): Delivery[] {
    return this.#outbox.list(before, count);
  }

  failedDeliveries(): Delivery[] {
    return this.#outbox.failed(FAILURES_LISTED_MAX);
  }

  retry(repository: string, id: string): Promise<Outcome<Delivery>> {
    return attemptAsync(async () => {
      this.#outbox.retry(id, await this.#recipients(repository));
      await this.ctx.storage.setAlarm(Date.now());
      return this.#outbox.get(id);
    });
  }

  async test(repository: string): Promise<Delivery[]> {
    const ids = this.#queue(repository, TEST_MESSAGE, await this.#recipients(repository));
    await this.resume();
    await withTimeout(TEST_WAIT_MS, Promise.all(this.#sending.values()));
    return ids.map((id) => this.#outbox.get(id));
  }

  /** After an import, each of the first tags has become the second of the same place. */
  retarget(before: readonly string[], after: readonly string[]): void {
    for (const [index, tag] of after.entries())
      this.tables.write("UPDATE deliveries SET target = ? WHERE target = ?", tag, before[index] ?? tag);
  }

  override alarm(): Promise<void> {
    return this.resume();
  }

  /** Starts each target's attempt that is due, without waiting for any. Cron calls it too, in case an alarm was lost. */
  async resume(): Promise<void> {
    for (const head of this.#outbox.heads().filter(({ dueMs }) => dueMs <= Date.now()))
      this.ctx.waitUntil(obtain(this.#sending, head.target, () => this.#deliver(head)));
    const due = this.#outbox.heads().map(({ dueMs }) => dueMs);
    if (due.length > 0) await this.ctx.storage.setAlarm(Math.max(Math.min(...due), Date.now() + 100));
  }

  async forget(): Promise<void> {
    await this.erase();
  }

  protected edition(): string {
    return this.entries(Number.MAX_SAFE_INTEGER, 1)[0]?.id ?? "";
  }

  #add(repository: string, notice: Notice, recipients: readonly Recipient[]): boolean {
    const { key, kind, title, audience } = notice;
    if (this.filed([key], 0).length > 0) return false;
    const body = notice.body.slice(0, BODY_CHARACTERS_MAX).toWellFormed();
    const query = "INSERT INTO entries (key, kind, title, body, createdAt) VALUES (?, ?, ?, ?, ?)";
    this.tables.write(query, key, kind, title, body, new Date().toISOString());
    this.tables.write("DELETE FROM entries WHERE id <= last_insert_rowid() - ?", RECORDS_KEPT);
    if (audience !== "none")
      this.#queue(
        repository,
        { kind, title, body },
        recipients.filter(({ events }) => !audience || events?.includes(audience)),
      );
    return true;
  }

  /** With no target, it goes to the log. */
  #queue(
    repository: string,
    content: Pick<Message, "kind" | "title" | "body">,
    recipients: readonly Recipient[],
  ): string[] {
    const service = this.env.BRANCHYARD_URL?.trim().replace(/\/+$/, "");
    const link = service ? `${service}/ui/${repository}/inbox` : undefined;
    const message = (): Message => ({
      ...content,
      id: `msg_${crypto.randomUUID()}`,
      repository,
      link,
      createdAt: new Date().toISOString(),
    });
    if (recipients.length > 0)
      return recipients.map(({ tag, kind }) => this.#outbox.add(tag, kind, message()));
    logEvent("notice", { repository, ...content });
    return [this.#outbox.add("log", "log", message(), "delivered")];
  }

  async #deliver(head: NextDelivery): Promise<void> {
    const message = this.#outbox.begin(head);
    const result = await this.#attempt(head, message).catch(
      (error): SendResult => ({
        delivered: false,
        retry: true,
        error: isProblem(error) ? error.message : "Branchyard could not send it.",
      }),
    );
    this.#sending.delete(head.target);
    this.#outbox.end(head, result);
    await this.resume();
  }

  async #attempt({ target: tag }: NextDelivery, message: Message): Promise<SendResult> {
    const target = unwrap<ChatTarget | undefined>(
      await this.env.REPOSITORY.getByName(message.repository).chatTarget(tag),
    );
    return target
      ? send(target, message)
      : { delivered: false, retry: false, error: "Its target is no longer in the settings." };
  }

  async #recipients(repository: string): Promise<Recipient[]> {
    const { chat } = unwrap<Settings>(await this.env.REPOSITORY.getByName(repository).settings());
    const all = chat.map((target) => ({ kind: target.kind, tag: tagOf(target), events: target.events }));
    return [...new Map(all.map((recipient) => [recipient.tag, recipient])).values()];
  }
}
