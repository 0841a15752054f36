/** `branchyard doctor`: tests this computer, the service, and the outside services of a repository. */
import type { Command } from "commander";
import {
  ArgumentError,
  Client,
  ConnectionError,
  type DoctorCheck,
  ProblemError,
} from "../../client/generated/index.js";
import { readTeamToken } from "../../src/auth/tokens.ts";
import { git } from "../git/run.ts";
import {
  chosenRepository,
  clientFor,
  repositoryCommand,
  type ServiceFlags,
  serviceToken,
  serviceUrl,
} from "../service/connect.ts";
import { show, state, table } from "../terminal/output.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { EXIT, Failure } from "../util/failure.ts";

/** The first version that has `rev-parse --path-format`. */
const OLDEST_GIT = "2.31";
const ANSWER_SECONDS_MAX = 10;

export function addDoctor(program: Command): void {
  repositoryCommand(program, "doctor", "try this computer, the service and all that it talks to")
    .addHelpText(
      "after",
      "\nIt posts one test message to each chat target, and makes one small request to the model.",
    )
    .action(doctor);
}

async function doctor(options: ServiceFlags): Promise<void> {
  const status = new StatusLine();
  const checks: DoctorCheck[] = [];
  for await (const check of runChecks(options, status)) checks.push(check);
  status.clear();
  if (checks.some((check) => check.state === "failed")) process.exitCode = EXIT.failure;
  show(options, { checks }, table(checks.map((check) => [state(check.state), check.name, check.detail])));
}

async function* runChecks(options: ServiceFlags, status: StatusLine): AsyncGenerator<DoctorCheck> {
  // The command refuses to start on a Node that is too old, so this check cannot fail.
  yield { name: "node", state: "ok", detail: `Node ${process.versions.node}.` };
  yield await attempt("local git", checkLocalGit);
  const service = await attempt("service", () => checkService(serviceUrl(options)));
  yield service;
  const repository = chosenRepository(options);
  const token =
    service.state === "ok"
      ? await attempt("token", () => checkToken(clientFor(options), repository))
      : skipped("token", "It needs the service.");
  yield token;
  if (token.state !== "ok") return yield skipped("repository", "It needs the service and a token.");
  if (!repository)
    return yield skipped("repository", "Name one with --repo, to try its git host, forge, chat and model.");
  status.show(`Trying ${repository}…`);
  try {
    yield* (await clientFor(options).runDoctor(repository)).checks;
  } catch (error) {
    yield error instanceof ProblemError && error.status === 403
      ? skipped("repository", "Only the admin token may try its git host, forge, chat and model.")
      : failed("repository", error);
  }
}

function checkLocalGit(): string {
  const [version = "of no known version"] = /\d+\.\d+(\.\d+)?/.exec(git(".", ["version"])) ?? [];
  if (/^\d/.test(version) && version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0)
    return `git ${version}.`;
  throw new Failure(`This is git ${version}. Install ${OLDEST_GIT} or later.`);
}

async function checkService(url: string): Promise<string> {
  const client = new Client({ url });
  const signal = AbortSignal.timeout(1000 * ANSWER_SECONDS_MAX);
  const { info } = await client.getOpenApi({ signal }).catch((error) => {
    throw signal.aborted
      ? new Failure(`${client.url} gave no answer in ${ANSWER_SECONDS_MAX} seconds. Check the address.`)
      : error;
  });
  const { title, version } = Object(info);
  if (title !== "Branchyard")
    throw new Failure(`${client.url} is not Branchyard. Check --url or BRANCHYARD_URL.`);
  return `Branchyard ${version} at ${client.url}.`;
}

async function checkToken(client: Client, repository: string | undefined): Promise<string> {
  await (repository ? client.getSettings(repository) : client.listRepositories({ limit: 1 }));
  if (repository) return `It opens ${repository}.`;
  return readTeamToken(serviceToken()) ? "It is a team token." : "It is the admin token.";
}

async function attempt(name: string, trial: () => string | Promise<string>): Promise<DoctorCheck> {
  try {
    return { name, state: "ok", detail: await trial() };
  } catch (error) {
    return failed(name, error);
  }
}

/** Turns an expected error into a failed check. Any other error is a bug, and is rethrown. */
function failed(name: string, error: unknown): DoctorCheck {
  if (![Failure, ArgumentError, ConnectionError, ProblemError].some((kind) => error instanceof kind))
    throw error;
  return { name, state: "failed", detail: (error as Error).message };
}

function skipped(name: string, detail: string): DoctorCheck {
  return { name, state: "skipped", detail };
}
