/** `branchyard repo export` and `branchyard repo import`. An export file holds one JSON page on each line. */
import type { Command } from "commander";
import { type ExportPage, ProblemError } from "../../client/generated/index.js";
import {
  clientFor,
  connect,
  type RepositoryConnection,
  repositoryCommand,
  type ServiceFlags,
  serviceCommand,
} from "../service/connect.ts";
import { parseJson, readText } from "../terminal/input.ts";
import { show } from "../terminal/output.ts";
import { Failure } from "../util/failure.ts";

/** An export of several pages starts again when the repository's state changes while it is read. */
const ATTEMPTS_MAX = 5;

export function addBackup(repo: Command): void {
  repositoryCommand(repo, "export", "print all that is stored of a repository")
    .argument("[owner/name]", "the same as --repo")
    .option("--secrets", "include the secrets of its settings, in the clear")
    .action(exportState);
  serviceCommand(repo, "import", "register a repository from its export")
    .argument("<file>", "- is standard input")
    .action(importState);
}

async function exportState(
  name: string | undefined,
  options: ServiceFlags & { secrets?: boolean },
): Promise<void> {
  const connection = connect({ ...options, repo: name ?? options.repo });
  // Nothing is printed until all pages are read, so that no file mixes the pages of two attempts.
  for (const page of await readPages(connection, options.secrets)) show({ json: true }, page, []);
}

async function readPages(
  connection: RepositoryConnection,
  secrets: boolean | undefined,
  attempt = 1,
): Promise<ExportPage[]> {
  const { client, repository } = connection;
  const pages: ExportPage[] = [];
  try {
    do
      pages.push(
        await client.exportRepository(repository, { secrets, cursor: pages.at(-1)?.cursor ?? undefined }),
      );
    while (pages.at(-1)?.cursor);
    return pages;
  } catch (error) {
    const outdated = error instanceof ProblemError && error.code === "export_outdated";
    if (!outdated || attempt === ATTEMPTS_MAX) throw error;
    return readPages(connection, secrets, attempt + 1);
  }
}

async function importState(file: string, options: ServiceFlags): Promise<void> {
  const client = clientFor(options);
  const pages = parsePages(await readText(file));
  const { repository } = pages[0];
  let missingSecrets: string[] = [];
  for (const page of pages) ({ missingSecrets } = await client.importRepository(repository, page));
  const missing = `The export left out these secrets, so give them with branchyard repo set: ${missingSecrets.join(", ")}`;
  show(options, { repository, missingSecrets }, [
    `Imported ${repository}.`,
    ...(missingSecrets.length > 0 ? [missing] : []),
  ]);
}

/** A page starts at a `{` in the first column, so a file that an editor or `jq` has indented still parses. */
function parsePages(text: string): ExportPage[] {
  const pages: ExportPage[] = text
    .trim()
    .split(/\n(?=\{)/)
    .map((page, index) => Object(parseJson(page, `Page ${index + 1} of the export`)));
  if (pages.some(({ repository }) => typeof repository !== "string")) {
    throw new Failure("This is no export. Give what branchyard repo export printed.");
  }
  if (!pages.at(-1)?.registration)
    throw new Failure("The export was cut short: it lacks its last page. Export again.");
  return pages;
}
