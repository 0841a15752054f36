/** `branchyard runner`: polls for runs and hands them to an agent. The work is done in `../runner/`. */
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { AGENT_NAMES, presetAgent, shellCommand } from "../runner/agents.ts";
import { Runner } from "../runner/runner.ts";
import { connect, repositoryCommand, type ServiceFlags, serviceToken } from "../service/connect.ts";
import { wholeNumber } from "../terminal/input.ts";
import { show } from "../terminal/output.ts";
import { Failure } from "../util/failure.ts";

const JOBS_MAX = 64;
/** The runner polls often just after a run, when the next is likely, and less often while there is none. */
const POLL_MS = { least: 250, max: 5000 };

interface Options extends ServiceFlags {
  readonly agent?: string;
  readonly command?: string;
  readonly setup?: string;
  readonly jobs: number;
  readonly once?: boolean;
  readonly name?: string;
}

export function addRunner(program: Command): void {
  repositoryCommand(program, "runner", "take runs and give them to an agent")
    .argument("[more...]", "after --, more arguments for the agent")
    .option("--agent <name>", `a preset: ${AGENT_NAMES.join(", ")}`)
    .option("--command <program>", "any other agent, as a shell command")
    .option("--setup <command>", "run in each checkout before the agent, such as 'npm ci'")
    .option("--jobs <N>", "how many runs to take at once", wholeNumber("--jobs", JOBS_MAX), 1)
    .option("--once", "take one run, if there is one, and exit")
    .option("--name <name>", "how reports name this runner (default: the agent and the host)")
    .addHelpText("after", "\nThe token, of scope runner, is read from BRANCHYARD_TOKEN.")
    .action(runRunner);
}

async function runRunner(more: string[], options: Options, parsed: Command): Promise<void> {
  const { agent, command, setup, jobs } = options;
  if (!agent === !command) parsed.error("Give either --agent or --command.");
  if (agent && !AGENT_NAMES.includes(agent))
    parsed.error(`There is no preset for "${agent}". Use --command for it.`);
  if (command && more.length > 0) parsed.error("Put the whole command in quotes.");
  const { client, repository } = connect(options);
  const log = (message: string): void => show(options, { message }, [message]);

  const runner = new Runner({
    url: client.url,
    repository,
    token: serviceToken(),
    name: options.name ?? `${agent ?? "command"} on ${hostname()}`,
    agent: agent ? presetAgent(agent, more) : { command: () => shellCommand(command ?? "") },
    setup,
    log,
  });
  if (!options.once) {
    log(`Taking the runs of ${repository}. Ctrl-C stops it.`);
    await Promise.all(Array.from({ length: jobs }, () => pollForRuns(runner)));
    return;
  }
  const outcome = await runner.takeOne();
  if (outcome === "unreachable")
    throw new Failure("No run was taken. Check --url, and that the service is up.");
  if (outcome === "none") log("No run is queued.");
}

async function pollForRuns(runner: Runner): Promise<never> {
  for (let waitMs = POLL_MS.least; ; await sleep(waitMs))
    waitMs = (await runner.takeOne()) === "done" ? POLL_MS.least : Math.min(1.25 * waitMs, POLL_MS.max);
}
