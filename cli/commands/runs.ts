/** `branchyard runs`, `logs` and `repair`: watch and stop the agents' runs, and send a branch to an agent. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Run } from "../../client/generated/index.js";
import { outcomeOf, runTitle } from "../../src/runs/title.ts";
import { exactDuration } from "../../src/util/durations.ts";
import { describeUsage } from "../../src/util/wording.ts";
import type { RepositoryConnection, ServiceFlags } from "../service/connect.ts";
import { connect, repositoryCommand } from "../service/connect.ts";
import { listing, printError, show, state, visibleLines } from "../terminal/output.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { Failure } from "../util/failure.ts";

const FOLLOW_EVERY_MS = 400;

export function addRuns(program: Command): void {
  const runs = program.command("runs").description("list and stop the agents' runs");
  repositoryCommand(runs, "list", "list the newest runs, with their time and cost").action(list);
  repositoryCommand(runs, "stop", "stop one run, whose runner saves its work")
    .argument("<run>", "its id, or its card's number")
    .action(stop);
  repositoryCommand(program, "logs", "print what a run's agent wrote")
    .argument("[run]", "its id, or its card's number (default: the newest)")
    .option("-f, --follow", "go on until the run ends")
    .action(logs);
  repositoryCommand(program, "repair", "send a branch to an agent, to fix or update it")
    .argument("<branch>")
    .option("--with <rival>", "merge this branch into it instead, and make the two work together")
    .option("-f, --follow", "print the agent's output until the run ends")
    .action(repair);
}

async function list(options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const { runs, today } = await client.listRuns(repository, { recent: true });
  const rows = runs.map((run) => [run.id, runTitle(run), state(outcomeOf(run)), timeAndCost(run)]);
  show(options, { runs, today }, [
    ...listing(
      ["Id", "What", "State", "Time and cost"],
      rows,
      "Nothing has run yet. Start a card with: branchyard card run <number>",
    ),
    ...(today.usd === null ? [] : ["", `Today, by UTC: ${describeUsage(today)}`]),
  ]);
}

async function stop(word: string, options: ServiceFlags): Promise<void> {
  const connection = connect(options);
  const run = await connection.client.stopRun(connection.repository, (await findRun(connection, word)).id);
  show(options, run, [`${runTitle(run)}: ${run.output ?? "It is stopped."}`.replaceAll("\n\n", " ")]);
}

async function logs(word: string | undefined, options: ServiceFlags & { follow?: boolean }): Promise<void> {
  const connection = connect(options);
  await printLog(connection, await findRun(connection, word), options);
}

async function repair(
  branch: string,
  options: ServiceFlags & { with?: string; follow?: boolean },
): Promise<void> {
  const connection = connect(options);
  const { client, repository } = connection;
  const { branches } = await new StatusLine().during((progress) => client.getReport(repository, progress));
  const headSha = branches.find(({ name }) => name === branch)?.headSha;
  if (!headSha)
    throw new Failure(`The report has no branch ${branch}. Check the spelling, or push it first.`);
  const run = await client.repairBranch(repository, { branch, headSha, with: options.with });
  if (options.follow) return printLog(connection, run, options);
  show(options, run, [
    `${runTitle(run)} waits for a runner. Watch it with: branchyard logs ${run.id} --follow`,
  ]);
}

/** A run's id has 24 digits, so a short number is a card's. */
async function findRun({ client, repository }: RepositoryConnection, word: string | undefined): Promise<Run> {
  const card = /^#?(\d{1,12})$/.exec(word ?? "")?.[1];
  if (word && !card) return client.getRun(repository, word);
  const [run] = (await client.listRuns(repository, { recent: true, card })).runs;
  if (run) return run;
  throw new Failure(
    card
      ? `Card ${card} has had no run. Start one with: branchyard card run ${card}`
      : "Nothing has run yet.",
  );
}

/** Standard output holds only the log. */
async function printLog(
  { client, repository }: RepositoryConnection,
  { id, state }: Run,
  options: ServiceFlags & { follow?: boolean },
): Promise<void> {
  if (state === "queued")
    printError("The run waits for a runner. If none is running, start one with: branchyard runner\n");
  for (let offset = 0; ; ) {
    const page = await client.getRunLog(repository, id, { offset });
    if (page.text && options.json) show(options, { text: page.text, offset: page.offset }, []);
    else process.stdout.write(visibleLines(page.text));
    if (!page.isLive || (!page.text && !options.follow)) break;
    if (!page.text) await sleep(FOLLOW_EVERY_MS);
    offset = page.offset;
  }
  const run = await client.getRun(repository, id);
  if (options.json) show(options, { run }, []);
  else printError(`${runTitle(run)}: ${[outcomeOf(run), timeAndCost(run)].filter(Boolean).join(", ")}\n`);
}

function timeAndCost({ elapsedSeconds, usage, state }: Run): string {
  if (elapsedSeconds === null) return "";
  return state === "running"
    ? exactDuration(elapsedSeconds)
    : `${exactDuration(elapsedSeconds)}, ${describeUsage(usage)}`;
}
