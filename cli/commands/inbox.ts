/** `branchyard inbox`: lists and acknowledges inbox entries, and shows and retries deliveries to chat. */
import type { Command } from "commander";
import type { Delivery, InboxEntry } from "../../client/generated/index.js";
import { collect, connect, repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { wholeNumber } from "../terminal/input.ts";
import { bold, listing, type OutputLine, quoted, show, state } from "../terminal/output.ts";

const DEFAULT_DELIVERIES = 20;

export function addInbox(program: Command): void {
  const inbox = program.command("inbox").description("read and acknowledge what needs a person");
  repositoryCommand(inbox, "list", "show the open entries, newest first")
    .option("--all", "the acknowledged and closed ones too")
    .option("--kind <kind>", "only those of this kind, such as halt or plan")
    .option("--limit <N>", "at most this many", wholeNumber("--limit"))
    .action(list);
  repositoryCommand(inbox, "ack", "mark entries as seen").argument("<id...>").action(acknowledge);
  repositoryCommand(inbox, "deliveries", "show the messages to chat, newest first")
    .option("--limit <N>", "at most this many", wholeNumber("--limit"), DEFAULT_DELIVERIES)
    .action(deliveries);
  repositoryCommand(inbox, "retry", "try a failed or pending delivery again now")
    .argument("<id>", "the delivery's")
    .action(retry);
}

async function list(options: ServiceFlags & { all?: boolean; kind?: string; limit?: number }): Promise<void> {
  const { client, repository } = connect(options);
  const entries: InboxEntry[] = [];
  for await (const entry of client.listInbox(repository, { kind: options.kind })) {
    if ((options.all || !entry.acked) && entries.push(entry) === options.limit) break;
  }
  const lines = entries.flatMap(({ id, title, kind, createdAt, acked, closedAt, body }): OutputLine[] => [
    "",
    [
      bold(`${id}  ${title}`),
      `  (${kind}, ${createdAt}${closedAt ? ", no longer applies" : acked ? ", acknowledged" : ""})`,
    ],
    ...(body ? quoted(body) : []),
  ]);
  show(options, { entries }, entries.length > 0 ? lines.slice(1) : ["Nothing needs a person."]);
}

async function acknowledge(ids: string[], options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const entries: InboxEntry[] = [];
  for (const id of ids) entries.push(await client.acknowledgeEntry(repository, id));
  show(
    options,
    { entries },
    entries.map(({ id, title }) => `Acknowledged ${id}: ${title}`),
  );
}

async function deliveries(options: ServiceFlags & { limit: number }): Promise<void> {
  const { client, repository } = connect(options);
  showDeliveries(options, await collect(client.listDeliveries(repository), options.limit));
}

async function retry(id: string, options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  showDeliveries(options, (await client.retryDelivery(repository, id)).deliveries);
}

function showDeliveries(options: ServiceFlags, deliveries: readonly Delivery[]): void {
  const rows = deliveries.map((one) => [
    one.id,
    one.kind,
    state(one.state),
    String(one.attempts),
    one.nextAttemptAt ?? "",
    one.title,
    one.lastError ?? "",
  ]);
  show(
    options,
    { deliveries },
    listing(
      ["Id", "To", "State", "Attempts", "Next attempt", "Title", "Last error"],
      rows,
      "Nothing has been sent.",
    ),
  );
}
