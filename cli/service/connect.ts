/** Connects a command to a running service, and chooses the repository, from flags and the environment. */
import type { Command } from "commander";
import { Client, ProblemError } from "../../client/generated/index.js";
import { readToken } from "../../src/auth/tokens.ts";
import { type OutputOptions, printError } from "../terminal/output.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { Failure } from "../util/failure.ts";

export const DEFAULT_PORT = 8787;
const DEFAULT_URL = `http://127.0.0.1:${DEFAULT_PORT}`;

export interface ServiceFlags extends OutputOptions {
  readonly url?: string;
  readonly repo?: string;
}

export interface RepositoryConnection {
  readonly client: Client;
  /** `owner/name`. */
  readonly repository: string;
}

/** Adds a subcommand that talks to a service. */
export function serviceCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option("--url <URL>", `the service (default: BRANCHYARD_URL, or ${DEFAULT_URL})`);
}

/** Adds a subcommand that talks to a service about one repository. */
export function repositoryCommand(parent: Command, name: string, description: string): Command {
  return serviceCommand(parent, name, description).option(
    "--repo <owner/name>",
    "the repository (default: BRANCHYARD_REPO, or the token's own)",
  );
}

export function serviceUrl({ url }: ServiceFlags): string {
  return url ?? (process.env.BRANCHYARD_URL?.trim() || DEFAULT_URL);
}

/** The token is never taken from an argument, which other users and the shell's history could read. */
export function serviceToken(): string {
  const token = process.env.BRANCHYARD_TOKEN?.trim();
  if (!token)
    throw new Failure("Set BRANCHYARD_TOKEN to the service's admin token, or to a token of the repository.");
  return token;
}

export function clientFor(flags: ServiceFlags): Client {
  return new Client({
    url: serviceUrl(flags),
    token: serviceToken(),
    onThrottle: announcePause,
  });
}

export function announcePause(seconds: number, reason = "The service asks for a pause."): void {
  new StatusLine().clear();
  printError(`${reason}\nTrying again in ${seconds} s.\n`);
}

export function chosenRepository({ repo }: ServiceFlags): string | undefined {
  const { BRANCHYARD_REPO, BRANCHYARD_TOKEN = "" } = process.env;
  return repo ?? (BRANCHYARD_REPO?.trim() || readToken(BRANCHYARD_TOKEN.trim())?.repository);
}

export function connect(flags: ServiceFlags): RepositoryConnection {
  const client = clientFor(flags);
  const repository = chosenRepository(flags);
  if (!repository)
    throw new Failure("This token is for no one repository. Name one with --repo, or in BRANCHYARD_REPO.");
  return { client, repository };
}

export async function isRegistered(client: Client, repository: string): Promise<boolean> {
  try {
    return !!(await client.getSettings(repository));
  } catch (error) {
    if (error instanceof ProblemError && error.code === "repository_not_found") return false;
    throw error;
  }
}

/** Returns the items of all pages, or the first `limit` of them. */
export async function collect<Item>(
  items: AsyncIterable<Item>,
  limit = Number.POSITIVE_INFINITY,
): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) if (all.push(item) >= limit) break;
  return all;
}
