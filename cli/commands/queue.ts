/** `branchyard queue` and `branchyard land`: queue branches for a train, watch it, and land it. */

import type { Command } from "commander";
import type { Queue, Train } from "../../client/generated/index.js";
import { isFromFork, queueable } from "../../src/analysis/next/groups.ts";
import type { Report } from "../../src/analysis/report/schema.ts";
import { count, firstFew } from "../../src/util/wording.ts";
import type { ServiceFlags } from "../service/connect.ts";
import { connect, repositoryCommand } from "../service/connect.ts";
import { canAsk, confirm } from "../terminal/input.ts";
import type { OutputLine } from "../terminal/output.ts";
import { bold, listing, quoted, show, state, visible } from "../terminal/output.ts";
import { section } from "../terminal/render-report.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { Failure } from "../util/failure.ts";

const TRAINS_SHOWN = 10;
const MEMBERS_NAMED_MAX = 4;
/** The inbox and `--json` have more of the log. */
const LOG_LINES_SHOWN = 12;
const WITH_COMMIT = /^(.+)@([0-9a-f]{7,40})$/i;

export function addQueue(program: Command): void {
  const queue = program
    .command("queue")
    .description("test many branches in one CI run, and land them together");
  repositoryCommand(queue, "list", "show the queue and its newest trains").action(list);
  repositoryCommand(queue, "add", "queue branches at their present commits")
    .argument("[branch...]", "a name, or name@commit; a fork's pull/<n> needs its commit")
    .option("--all", "every branch whose next step is land, except forks")
    .action(add);
  repositoryCommand(queue, "remove", "take branches off the queue").argument("<branch...>").action(remove);
  repositoryCommand(program, "land", "land a train that is ready")
    .argument("[train]", "its number (default: the one that is ready)")
    .argument("[commit]", "its head, or the first 7 digits of that (default: ask)")
    .option("--yes", "land it at its present head without asking")
    .action(land);
}

async function list(options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const [queue, { trains }] = await Promise.all([
    client.getQueue(repository),
    client.listTrains(repository, { limit: TRAINS_SHOWN }),
  ]);
  show(options, { ...queue, trains }, [...renderQueue(queue), ...renderTrains(trains)]);
}

async function add(
  words: string[],
  options: ServiceFlags & { all?: boolean },
  parsed: Command,
): Promise<void> {
  if (words.length > 0 === !!options.all) parsed.error("Name the branches, or give --all.");
  const { client, repository } = connect(options);
  const report = await new StatusLine().during((progress) => client.getReport(repository, progress));
  const branches = options.all ? queueable(report) : words.map((word) => headOf(report, word));
  if (branches.length === 0)
    throw new Failure("No branch can land now. branchyard report says what each must do.");
  const queue = await client.queueBranches(repository, { branches });
  show(options, queue, [
    ...renderQueue(queue),
    "",
    "A train leaves in a few seconds. branchyard queue shows it.",
  ]);
}

function headOf({ branches }: Report, word: string): { name: string; headSha: string } {
  const named = (name: string) => branches.find((branch) => branch.name === name);
  const [, name = word, commit = ""] = (!named(word) && WITH_COMMIT.exec(word)) || [];
  const branch = named(name);
  if (!branch) throw new Failure(`The report has no branch ${name}. Check the spelling, or push it first.`);
  const { headSha } = branch;
  if (isFromFork(branch) && !commit)
    throw new Failure(
      `${name} comes from a fork, and would run with this repository's secrets. Read its commit, and then queue ${name}@${headSha.slice(0, 7)}.`,
    );
  if (headSha.startsWith(commit.toLowerCase())) return { name, headSha };
  throw new Failure(
    `${name} is now at ${headSha.slice(0, 7)}, so nothing was queued. Look at that commit, and name it.`,
  );
}

async function remove(names: string[], options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  for (const name of names) await client.unqueueBranch(repository, name);
  const queue = await client.getQueue(repository);
  show(options, queue, renderQueue(queue));
}

async function land(
  number: string | undefined,
  commit: string | undefined,
  options: ServiceFlags & { yes?: boolean },
): Promise<void> {
  const { client, repository } = connect(options);
  const { trains } = await client.listTrains(repository);
  const train = trains.find((each) =>
    number ? [each.branch, String(each.number)].includes(number) : each.state === "ready",
  );
  if (!train)
    throw new Failure(
      `${number ? `There is no train ${number}` : "No train is ready"}. branchyard queue shows them.`,
    );
  const head = train.headSha.slice(0, 7);
  if (commit && !(commit.length >= 7 && train.headSha.startsWith(commit.toLowerCase())))
    throw new Failure(
      `Train ${train.number} is at ${head}, so nothing was landed. Look at that commit, and name it.`,
    );
  const question = `Land train ${train.number} at ${head}, with ${visible(train.members.join(", "))}?`;
  if (!commit && !options.yes && !(canAsk() && (await confirm(question))))
    throw new Failure(`Nothing was landed. To land it, run: branchyard land ${train.number} ${head}`);
  const landed = await client.landTrain(repository, String(train.number), { headSha: train.headSha });
  show(options, landed, [
    `Train ${landed.number}, with ${count(landed.members.length, "branch", "branches")}. ${landed.why}`,
  ]);
}

function renderQueue({ entries, trouble }: Queue): OutputLine[] {
  const rows = entries.map((entry) => [
    entry.name,
    entry.headSha.slice(0, 7),
    state(entry.state),
    entry.actor,
    entry.why ?? "",
  ]);
  const logs = entries.flatMap(({ name, failures }) =>
    failures.flatMap((check) =>
      check.log
        ? [
            "",
            `The end of the log of ${check.name}, with ${name}:`,
            ...quoted(check.log).slice(-LOG_LINES_SHOWN),
          ]
        : [],
    ),
  );
  return [
    ...listing(
      ["Branch", "At", "State", "By", "Why"],
      rows,
      "The queue is empty. Fill it with: branchyard queue add --all",
    ),
    ...logs,
    ...(trouble ? ["", [bold("Trouble: "), trouble]] : []),
  ];
}

function renderTrains(trains: readonly Train[]): OutputLine[] {
  const ready = trains.find((train) => train.state === "ready");
  const rows = trains.map((train) => [
    train.branch,
    state(train.state),
    firstFew(train.members, MEMBERS_NAMED_MAX),
    train.why ?? "",
  ]);
  return [
    ...section("Trains, newest first", rows),
    ...(ready ? ["", `Land it with: branchyard land ${ready.number} ${ready.headSha.slice(0, 7)}`] : []),
  ];
}
