/** `branchyard inbox`: lists and acknowledges inbox entries, and shows and retries deliveries to chat. */
import type { Command } from "commander";
import type { Delivery, InboxEntry } from "../../client/generated/index.js";
import { wholeNumber } from "../input.ts";
import { bold, type Line, listing, quoted, show, state } from "../output.ts";
import { collect, connect, repositoryCommand, type ServiceChoice } from "../remote-service.ts";

const USUAL_DELIVERIES = 20;

export function addInbox(program: Command): void {
  const inbox = program.command("inbox").description("read and acknowledge what needs a person");
  repositoryCommand(inbox, "list", "show the entries that are not acknowledged, newest first")
    .option("--all", "the acknowledged ones too")
    .option("--limit <N>", "at most this many", wholeNumber("--limit"))
    .action(list);
  repositoryCommand(inbox, "ack", "mark entries as seen").argument("<id...>").action(acknowledge);
  repositoryCommand(inbox, "deliveries", "show the messages to chat, newest first")
    .option("--limit <N>", "at most this many", wholeNumber("--limit"), USUAL_DELIVERIES)
    .action(deliveries);
  repositoryCommand(inbox, "retry", "try a failed delivery again")
    .argument("<id>", "the delivery's")
    .action(retry);
}

async function list(options: ServiceChoice & { all?: boolean; limit?: number }): Promise<void> {
  const { client, repository } = connect(options);
  const entries: InboxEntry[] = [];
  for await (const entry of client.listInbox(repository)) {
    if ((options.all || !entry.acked) && entries.push(entry) === options.limit) break;
  }
  const lines = entries.flatMap(({ id, title, kind, createdAt, acked, body }): Line[] => [
    "",
    [bold(`${id}  ${title}`), `  (${kind}, ${createdAt}${acked ? ", acknowledged" : ""})`],
    ...(body ? quoted(body) : []),
  ]);
  show(options, { entries }, entries.length > 0 ? lines.slice(1) : ["Nothing needs a person."]);
}

async function acknowledge(ids: string[], options: ServiceChoice): Promise<void> {
  const { client, repository } = connect(options);
  const entries: InboxEntry[] = [];
  for (const id of ids) entries.push(await client.acknowledgeEntry(repository, id));
  show(
    options,
    { entries },
    entries.map(({ id, title }) => `Acknowledged ${id}: ${title}`),
  );
}

async function deliveries(options: ServiceChoice & { limit: number }): Promise<void> {
  const { client, repository } = connect(options);
  showDeliveries(options, await collect(client.listDeliveries(repository), options.limit));
}

async function retry(id: string, options: ServiceChoice): Promise<void> {
  const { client, repository } = connect(options);
  showDeliveries(options, (await client.retryDelivery(repository, id)).deliveries);
}

function showDeliveries(options: ServiceChoice, deliveries: readonly Delivery[]): void {
  const rows = deliveries.map((one) => [
    one.id,
    one.kind,
    state(one.state),
    String(one.attempts),
    one.title,
    one.lastError ?? "",
  ]);
  show(
    options,
    { deliveries },
    listing(["Id", "To", "State", "Attempts", "Title", "Last error"], rows, "Nothing has been sent."),
  );
}
