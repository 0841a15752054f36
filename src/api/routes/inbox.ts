/** The inbox, and its deliveries to chat. */

import { z } from "zod";
import { recipientsOf } from "../../../durable/inbox.ts";
import type { InboxEntry } from "../../../durable/stores/inbox-table.ts";
import { DELIVERY_STATES, type Delivery } from "../../../durable/stores/outbox.ts";
import { ACKNOWLEDGED_ENTRIES_MAX } from "../../limits.ts";
import { boundedList } from "../../util/validation.ts";
import { Cursor, IdQuery, readNewestFirst } from "../paging.ts";
import {
  type Context,
  Flag,
  Id,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  settingsOf,
} from "../route.ts";

const listing = { method: "get", params: RepositoryParams, access: "read", query: IdQuery } as const;
const onOne = {
  method: "post",
  params: RepositoryParams.extend({ id: Id }),
  access: "write",
} as const;

const Entry = z
  .object({
    id: z.string(),
    kind: z.string(),
    title: z.string(),
    body: z.string(),
    createdAt: z.iso.datetime(),
    acked: z.boolean().describe("A person has acknowledged it, or Branchyard has closed it"),
    closedAt: z.iso
      .datetime()
      .nullable()
      .describe("When Branchyard closed it, because its cause was gone or a newer entry took its place"),
    page: z.string().describe("The dashboard's page that shows its cause. It follows /ui/<owner>/<name>"),
  })
  .meta({ id: "InboxEntry" });

const ShownDelivery = z
  .object({
    id: z.string(),
    kind: z.string().describe("The target's kind, or log"),
    state: z.enum(DELIVERY_STATES),
    attempts: z.int(),
    lastError: z.string().nullable(),
    title: z.string(),
    nextAttemptAt: z.iso.datetime().nullable().describe("While it is pending: when its target is tried next"),
  })
  .meta({ id: "Delivery" });

const entries = route({
  ...listing,
  operationId: "listInbox",
  path: `${REPOSITORY_PATH}/inbox`,
  summary: "What needs a person, newest first",
  query: IdQuery.extend({
    open: Flag.optional().describe(
      "true lists only the entries that still need a person, and false the others",
    ),
    kind: Id.optional().describe("Only the entries of this kind"),
  }),
  responses: {
    200: jsonContent(
      "One page",
      z.object({
        entries: z.array(Entry),
        cursor: Cursor,
        unacked: z.int().describe("On all pages, whatever the filter"),
        kinds: z.array(z.string()).describe("Every kind that the inbox holds"),
      }),
    ),
  },
  async handle(context, { query }) {
    const { inbox } = await inboxOf(context);
    const [{ items, cursor }, unacked, kinds] = await Promise.all([
      readNewestFirst<InboxEntry>(query, (before, count) => inbox.entries.list(before, count, query)),
      inbox.entries.countUnacknowledged(),
      inbox.entries.kinds(),
    ]);
    return context.json({ entries: items, cursor, unacked, kinds });
  },
});

const acknowledge = route({
  ...onOne,
  operationId: "acknowledgeEntry",
  path: `${REPOSITORY_PATH}/inbox/{id}/ack`,
  summary: "Mark an inbox entry as seen",
  responses: { 200: jsonContent("The entry", Entry) },
  async handle(context) {
    const { inbox } = await inboxOf(context);
    return context.json(await inbox.entries.acknowledge(context.req.param("id") ?? ""));
  },
});

const acknowledgeMany = route({
  ...onOne,
  operationId: "acknowledgeEntries",
  path: `${REPOSITORY_PATH}/inbox/ack`,
  params: RepositoryParams,
  summary: "Mark many inbox entries as seen",
  body: {
    schema: z.strictObject({ ids: boundedList(Id, ACKNOWLEDGED_ENTRIES_MAX) }),
    code: "invalid_request",
  },
  responses: { 200: jsonContent("How many of them were open", z.object({ acknowledged: z.int() })) },
  async handle(context, { body }) {
    const { inbox } = await inboxOf(context);
    return context.json({ acknowledged: await inbox.entries.acknowledgeAll(body.ids) });
  },
});

const deliveries = route({
  ...listing,
  operationId: "listDeliveries",
  path: `${REPOSITORY_PATH}/deliveries`,
  summary: "Each message to each chat target, newest first",
  responses: {
    200: jsonContent("One page", z.object({ deliveries: z.array(ShownDelivery), cursor: Cursor })),
  },
  async handle(context, { query }) {
    const { inbox } = await inboxOf(context);
    const { items, cursor } = await readNewestFirst<Delivery>(query, (before, count) =>
      inbox.outbox.list(before, count),
    );
    return context.json({ deliveries: items, cursor });
  },
});

const retry = route({
  ...onOne,
  operationId: "retryDelivery",
  path: `${REPOSITORY_PATH}/deliveries/{id}/retry`,
  summary: "Try a failed or pending delivery again now",
  responses: { 200: jsonContent("That delivery", z.object({ deliveries: z.array(ShownDelivery) })) },
  async handle(context) {
    const { inbox, shown } = await inboxOf(context);
    const delivery = await inbox.retry(context.req.param("id") ?? "", recipientsOf(shown));
    return context.json({ deliveries: [delivery] });
  },
});

const test = route({
  operationId: "testChat",
  method: "post",
  path: `${REPOSITORY_PATH}/chat/test`,
  params: RepositoryParams,
  summary: "Send a test message to each chat target",
  access: "write",
  responses: {
    200: jsonContent(
      "Its deliveries, after the first attempt or five seconds",
      z.object({ deliveries: z.array(ShownDelivery) }),
    ),
  },
  async handle(context) {
    const { inbox, shown } = await inboxOf(context);
    return context.json({
      deliveries: await inbox.sendTestMessage(repositoryName(context), recipientsOf(shown)),
    });
  },
});

export const inboxRoutes = [entries, acknowledge, acknowledgeMany, deliveries, retry, test];

async function inboxOf(context: Context) {
  const { repository, shown } = await settingsOf(context);
  return { shown, inbox: context.env.INBOX.getByName(repository) };
}
