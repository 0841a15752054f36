import { type ChatMessage, type Notice, TEST_MESSAGE, targetTag } from "../src/chat/message.ts";
import { pageOfNotice } from "../src/chat/notice-pages.ts";
import { type SendResult, sendToChat } from "../src/chat/send.ts";
import type { Settings } from "../src/settings/schema.ts";
import { logEvent } from "../src/util/log.ts";
import { isProblem } from "../src/util/problem.ts";
import { withTimeout } from "../src/util/timeout.ts";
import { setAlarm } from "./base/alarm.ts";
import { ExportedObject } from "./base/exported-object.ts";
import { dashboardOf, type PublicAddress } from "./base/public-address.ts";
import { type RepositoryBinding, readSettings } from "./repository.ts";
import { InboxTable } from "./stores/inbox-table.ts";
import { INBOX_MIGRATIONS } from "./stores/migrations.ts";
import {
  ATTEMPT_LEASE_MS,
  type Delivery,
  isSubscribed,
  Outbox,
  type QueuedDelivery,
  type Recipient,
} from "./stores/outbox.ts";

/** How long a test message waits for its first attempts, so that the answer can say how they went. */
const TEST_WAIT_MS = 5000;

interface InboxEnv extends RepositoryBinding, PublicAddress {}

export interface InboxBinding extends InboxEnv {
  readonly INBOX: DurableObjectNamespace<Inbox>;
}

/** What needs a person in one repository, and its deliveries to chat. It stores no secret. */
export class Inbox extends ExportedObject<InboxEnv> {
  /** The round of attempts that is under way for each target. */
  readonly #rounds = new Map<string, Promise<void>>();
  /** The ids of the deliveries whose answers are awaited. */
  readonly #inFlight = new Set<number>();

  constructor(ctx: DurableObjectState, env: InboxEnv) {
    super(ctx, env, INBOX_MIGRATIONS);
  }

  get entries(): InboxTable {
    return new InboxTable(this.tables);
  }

  get outbox(): Outbox {
    return new Outbox(this.tables);
  }

  /** Stores each new notice and its deliveries in one transaction. Returns the notices that were new. */
  async file(
    repository: string,
    recipients: readonly Recipient[],
    notices: readonly Notice[],
  ): Promise<Notice[]> {
    const added = this.ctx.storage.transactionSync(() => {
      const stored = notices.flatMap((notice) => this.entries.add(notice) ?? []);
      for (const { key, kind, title, body, audience } of stored.filter(
        ({ audience }) => audience !== "none",
      )) {
        const subscribed = recipients.filter((recipient) => isSubscribed(recipient, audience));
        this.#queue(repository, { kind, title, body, audience }, subscribed, pageOfNotice(key));
      }
      return stored;
    });
    if (added.length > 0) await setAlarm(this.ctx.storage);
    return added;
  }

  /** A delivery whose answer is awaited is left alone, since a second attempt could send it twice. */
  async retry(id: string, recipients: readonly Recipient[]): Promise<Delivery> {
    if (!this.#inFlight.has(Number(id))) this.outbox.retry(id, recipients);
    await setAlarm(this.ctx.storage);
    return this.outbox.get(id);
  }

  async sendTestMessage(repository: string, recipients: readonly Recipient[]): Promise<Delivery[]> {
    const ids = this.#queue(repository, TEST_MESSAGE, recipients, "/inbox");
    await this.sendDue();
    await withTimeout(TEST_WAIT_MS, Promise.all(this.#rounds.values()));
    return ids.map((id) => this.outbox.get(id));
  }

  /** Starts the attempts that are due, and waits for none. Each tick calls this too, in case an alarm was lost. */
  async sendDue(): Promise<void> {
    const wakeTimes = this.outbox.queues().map(({ target, dueMs }) => {
      if (dueMs <= Date.now() && !this.#rounds.has(target)) this.#startRound(target);
      // A round sets the next alarm when it ends. This one rings only if the round is slow, or has crashed.
      return this.#rounds.has(target) ? Date.now() + ATTEMPT_LEASE_MS : dueMs;
    });
    if (wakeTimes.length > 0) await setAlarm(this.ctx.storage, Math.min(...wakeTimes));
  }

  override alarm(): Promise<void> {
    return this.sendDue();
  }

  forget(): Promise<void> {
    return this.erase();
  }

  protected revision(): string {
    return this.entries.list(Number.MAX_SAFE_INTEGER, 1)[0]?.id ?? "";
  }

  /** Queues a delivery to each recipient, and returns their ids. With no recipient, the message goes to the log. */
  #queue(
    repository: string,
    content: Pick<ChatMessage, "kind" | "title" | "body" | "audience">,
    recipients: readonly Recipient[],
    page: string,
  ): string[] {
    const home = dashboardOf(this.env, repository);
    const link = home && home + page;
    const message = (): ChatMessage => ({
      ...content,
      id: `msg_${crypto.randomUUID()}`,
      repository,
      link,
      createdAt: new Date().toISOString(),
    });
    const batch = crypto.randomUUID();
    if (recipients.length > 0)
      return recipients.map((recipient) => this.outbox.add(recipient, batch, message()));
    logEvent("notice", { repository, ...content });
    return [this.outbox.add({ tag: "log", kind: "log" }, batch, message(), "delivered")];
  }

  #startRound(target: string): void {
    const round = this.#sendQueue(target).finally(() => this.#rounds.delete(target));
    this.#rounds.set(target, round);
    this.ctx.waitUntil(round.then(() => this.sendDue()));
  }

  /** Goes down a target's queue, until a failure makes the rest wait. */
  async #sendQueue(target: string): Promise<void> {
    let delivery = this.outbox.next(target, 0);
    while (delivery && (await this.#attempt(delivery))) delivery = this.outbox.next(target, delivery.id);
  }

  /** Returns whether the next delivery in the queue may be tried now. */
  async #attempt(delivery: QueuedDelivery): Promise<boolean> {
    const message = this.outbox.beginAttempt(delivery);
    this.#inFlight.add(delivery.id);
    const result = await this.#send(delivery.target, message).catch(
      (error): SendResult => ({
        delivered: false,
        retry: true,
        error: isProblem(error) ? error.message : "Branchyard could not send it.",
      }),
    );
    this.#inFlight.delete(delivery.id);
    return this.outbox.endAttempt(delivery, result);
  }

  async #send(tag: string, message: ChatMessage): Promise<SendResult> {
    const { shown, withSecrets } = await readSettings(this.env, message.repository);
    const target = withSecrets.chat[shown.chat.map(targetTag).indexOf(tag)];
    return target
      ? sendToChat(target, message)
      : { delivered: false, retry: false, error: "Its target is no longer in the settings." };
  }
}

/** Returns each distinct chat target of settings whose secrets are hidden. */
export function recipientsOf({ chat }: Settings): Recipient[] {
  const all = chat.map((target) => ({ kind: target.kind, tag: targetTag(target), events: target.events }));
  return [...new Map(all.map((recipient) => [recipient.tag, recipient])).values()];
}
