/** `branchyard runner`: polls for runs and hands them to an agent. The work is done in `../runner/`. */

import { setMaxListeners } from "node:events";
import { constants, hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { readTeamToken } from "../../src/auth/tokens.ts";
import { AGENT_NAMES, presetAgent, shellCommand } from "../runner/agents.ts";
import { Runner } from "../runner/runner.ts";
import {
  chosenRepository,
  clientFor,
  connect,
  repositoryCommand,
  type ServiceFlags,
  serviceToken,
} from "../service/connect.ts";
import { wholeNumber } from "../terminal/input.ts";
import { show } from "../terminal/output.ts";
import { Failure } from "../util/failure.ts";

const JOBS_MAX = 64;
/** The runner polls often just after a run, when the next is likely, and less often while there is none. */
const POLL_MS = { least: 250, max: 5000 };
/** `npx` passes on a signal that the terminal has sent already, so one Ctrl-C can arrive twice. */
const SAME_SIGNAL_MS = 1000;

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
    .addHelpText(
      "after",
      "\nThe token, of scope runner, is read from BRANCHYARD_TOKEN. With a team token and no --repo, it serves all of that token's repositories.",
    )
    .action(runRunner);
}

async function runRunner(more: string[], options: Options, parsed: Command): Promise<void> {
  const { agent, command, setup, jobs } = options;
  if (!agent === !command) parsed.error("Give either --agent or --command.");
  if (agent && !AGENT_NAMES.includes(agent))
    parsed.error(`There is no preset for "${agent}". Use --command for it.`);
  if (command && more.length > 0) parsed.error("Put the whole command in quotes.");
  // The admin token is good for every repository, so it must still name one.
  const isTeam = !chosenRepository(options) && !!readTeamToken(serviceToken());
  const { client, repository } = isTeam
    ? { client: clientFor(options), repository: undefined }
    : connect(options);
  const log = (message: string): void => show(options, { message }, [message]);
  const stop = new AbortController();
  stopOnSignals(stop, log);

  const runner = new Runner({
    url: client.url,
    repository,
    token: serviceToken(),
    name: options.name ?? `${agent ?? "command"} on ${hostname()}`,
    agent: agent ? presetAgent(agent, more) : { command: () => shellCommand(command ?? "") },
    setup,
    log,
    stop: stop.signal,
  });
  if (!options.once) {
    log(`Taking the runs of ${repository ?? "all of the token's repositories"}. Ctrl-C stops it.`);
    const polls = await Promise.allSettled(Array.from({ length: jobs }, () => pollForRuns(runner, stop)));
    for (const poll of polls) if (poll.status === "rejected") throw poll.reason;
    return;
  }
  const outcome = await runner.takeOne();
  if (outcome === "unreachable")
    throw new Failure("No run was taken. Check --url, and that the service is up.");
  if (outcome === "none") log("No run is queued.");
}

/** Takes runs until the runner is stopped. An error stops the other jobs too, which then save their work. */
async function pollForRuns(runner: Runner, stop: AbortController): Promise<void> {
  try {
    for (let waitMs = POLL_MS.least; !stop.signal.aborted; ) {
      waitMs = (await runner.takeOne()) === "done" ? POLL_MS.least : Math.min(1.25 * waitMs, POLL_MS.max);
      await sleep(waitMs, undefined, { signal: stop.signal }).catch(() => {});
    }
  } catch (error) {
    stop.abort(new Error(`The runner stopped: ${(error as Error).message}`));
    throw error;
  }
}

/** Other commands exit at once on a signal. A runner first saves and reports its runs, unless it gets another. */
function stopOnSignals(stop: AbortController, log: (line: string) => void): void {
  setMaxListeners(JOBS_MAX + 1, stop.signal);
  let firstMs: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.removeAllListeners(signal).on(signal, () => {
      process.exitCode = 128 + constants.signals[signal];
      if (firstMs !== undefined) {
        if (Date.now() > firstMs + SAME_SIGNAL_MS) process.exit();
        return;
      }
      firstMs = Date.now();
      // The terminal or the pipe may have gone with the signal, and that must not cut the saving short.
      process.stdout.removeAllListeners("error").on("error", () => {});
      log("Stopping, once any work is saved and reported. Ctrl-C again exits at once.");
      stop.abort(new Error(`The runner was stopped with ${signal === "SIGINT" ? "Ctrl-C" : signal}.`));
    });
  }
}
