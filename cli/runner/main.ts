/** `branchyard runner`. */
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { readToken } from "../../src/tokens.ts";
import { Failure } from "../failure.ts";
import { AGENT_NAMES, presetAgent, shellCommand } from "./agents.ts";
import { Runner } from "./runner.ts";

const USUAL_URL = "http://127.0.0.1:8787";
const JOBS_MAX = 64;
/** It asks often just after a run, when the next is likely, and seldom when all is quiet. */
const POLL_MS = { least: 250, most: 5000 };

const USAGE = `Usage: branchyard runner --agent ${AGENT_NAMES.join("|")} [options] [-- more arguments for the agent]
       branchyard runner --command '<program>' [options]

Takes the runs of a repository's phases. The token, of scope runner, is read from BRANCHYARD_TOKEN.

  --url <URL>           the service (default: BRANCHYARD_URL, or ${USUAL_URL})
  --repo <owner/name>   needed only with the admin token
  --setup '<command>'   run in each checkout before the agent, such as 'npm ci'
  --jobs <N>            how many runs to take at once (default: 1)
  --once                take one run, if there is one, and exit
  --name <name>         how reports name this runner (default: the agent and the host)`;

export async function runRunner(args: string[]): Promise<void> {
  const { values, positionals } = readArguments(args);
  if (values.help) return console.log(USAGE);
  const { agent, command, setup } = values;
  if (!agent === !command) throw misuse("Give either --agent or --command.");
  if (agent && !AGENT_NAMES.includes(agent))
    throw misuse(`There is no preset for "${agent}". Use --command for it.`);
  if (command && positionals.length > 0) throw misuse("Put the whole command in quotes.");
  const jobs = Number(values.jobs ?? 1);
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > JOBS_MAX)
    throw misuse(`--jobs takes a whole number from 1 to ${JOBS_MAX}.`);
  const token = process.env.BRANCHYARD_TOKEN?.trim();
  if (!token) throw misuse("Set BRANCHYARD_TOKEN to a token of scope runner.");
  const repository = values.repo ?? readToken(token)?.repository;
  if (!repository) throw misuse("This token is for no one repository. Name one with --repo.");
  const service = (values.url ?? (process.env.BRANCHYARD_URL || USUAL_URL)).replace(/\/+$/, "");
  if (!/^https?:\/\//i.test(service) || !URL.canParse(service))
    throw misuse("The service's URL must start with https:// or http://.");

  const runner = new Runner({
    url: `${service}/v1/repos/${repository}`,
    token,
    name: values.name ?? `${agent ?? "command"} on ${hostname()}`,
    agent: agent ? presetAgent(agent, positionals) : { command: () => shellCommand(command ?? "") },
    setup,
    log: (line) => console.log(line),
  });
  if (!values.once) {
    console.log(`Taking the runs of ${repository}. Ctrl-C stops it.`);
    await Promise.all(Array.from({ length: jobs }, () => keepTaking(runner)));
    return;
  }
  const outcome = await runner.takeOne();
  if (outcome === "unreachable")
    throw new Failure("No run was taken. Check --url, and that the service is up.");
  if (outcome === "none") console.log("No run is queued.");
}

async function keepTaking(runner: Runner): Promise<never> {
  for (let waitMs = POLL_MS.least; ; await sleep(waitMs))
    waitMs = (await runner.takeOne()) === "done" ? POLL_MS.least : Math.min(1.25 * waitMs, POLL_MS.most);
}

function readArguments(args: string[]) {
  const text = { type: "string" } as const;
  const options = {
    agent: text,
    command: text,
    url: text,
    repo: text,
    setup: text,
    jobs: text,
    name: text,
    once: { type: "boolean" },
    help: { type: "boolean", short: "h" },
  } as const;
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw misuse(`${(error as Error).message.split(". ")[0]}.`);
  }
}

function misuse(cause: string): Failure {
  return new Failure(`${cause}\n\n${USAGE}`);
}
