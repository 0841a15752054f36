/** `branchyard repo`: registers repositories, and manages their settings. */
import type { Command } from "commander";
import type { Settings, SettingsInput } from "../../client/generated/index.js";
import {
  clientFor,
  collect,
  connect,
  isRegistered,
  repositoryCommand,
  type ServiceFlags,
  serviceCommand,
} from "../service/connect.ts";
import { canAsk, confirm, repeated } from "../terminal/input.ts";
import { listing, type OutputLine, show, table } from "../terminal/output.ts";
import { Failure } from "../util/failure.ts";
import { addBackup } from "./repo-export.ts";
import { addSettingsOptions, flatten, readSettings, type SettingsOptions } from "./repo-settings.ts";
import { addTokens } from "./repo-tokens.ts";

export function addRepo(program: Command): void {
  const repo = program
    .command("repo")
    .description("register repositories, and manage their settings and tokens");
  serviceCommand(repo, "list", "list the registered repositories").action(list);
  addSettingsOptions(
    serviceCommand(repo, "add", "register a repository, with BRANCHYARD_GIT_TOKEN as its git token")
      .argument("<owner/name>", "what the service will call it")
      .argument("<clone-URL>", "the https:// address that git clone takes"),
  )
    .option("--replace", "replace all settings of one that is registered")
    .action(add);
  repositoryCommand(repo, "show", "show the settings, with secrets hidden")
    .argument("[owner/name]", "the same as --repo")
    .action(showSettings);
  addSettingsOptions(repositoryCommand(repo, "set", "change some settings"))
    .option("--unset <key>", "restore a default; may be repeated", repeated)
    .action(set);
  serviceCommand(repo, "remove", "forget all that is stored of a repository; its remote is not touched")
    .argument("<owner/name>")
    .option("--yes", "do not ask")
    .action(remove);
  addTokens(repo);
  addBackup(repo);
}

async function list(options: ServiceFlags): Promise<void> {
  const repos = await collect(clientFor(options).listRepositories());
  const rows = repos.map(({ repository }) => [repository]);
  show(
    options,
    { repos },
    listing(["Repository"], rows, "No repository is registered. Add one with: branchyard repo add"),
  );
}

async function add(
  name: string,
  url: string,
  pairs: string[],
  options: ServiceFlags & SettingsOptions & { replace?: boolean },
): Promise<void> {
  if (!/^https?:\/\//i.test(url)) {
    throw new Failure(
      "A service reaches git only over HTTP, so give the https:// address. For a folder, use branchyard report or start.",
    );
  }
  const client = clientFor(options);
  const token = process.env.BRANCHYARD_GIT_TOKEN || undefined;
  const settings: SettingsInput = { token, ...(await readSettings(client, pairs, options)), url };
  if (!options.replace && (await isRegistered(client, name))) {
    throw new Failure(
      `${name} is registered already. Change it with branchyard repo set, or give --replace.`,
    );
  }
  const saved = await client.putSettings(name, settings);
  show(options, saved, [
    `Registered ${name}. Try it with: branchyard doctor --repo ${name}`,
    ...warningsOf(saved),
    ...(saved.board.branch
      ? []
      : [
          `Cards are committed to the base. To keep that history clean, first run: branchyard repo set ${name} board.branch=board`,
        ]),
  ]);
}

async function showSettings(name: string | undefined, options: ServiceFlags): Promise<void> {
  const { client, repository } = connect({ ...options, repo: name ?? options.repo });
  const settings = await client.getSettings(repository);
  show(options, settings, table(flatten(settings)));
}

async function set(words: string[], options: ServiceFlags & SettingsOptions): Promise<void> {
  // As in the other subcommands, the repository may come first.
  const named = /^[\w.-]+\/[\w.-]+$/.test(words[0] ?? "") ? words[0] : undefined;
  const { client, repository } = connect({ ...options, repo: named ?? options.repo });
  const patch = await readSettings(client, words.slice(named ? 1 : 0), options);
  if (Object.keys(patch).length === 0) throw new Failure("Name a setting to change, such as base=main.");
  const saved = await client.patchSettings(repository, patch);
  const changed = flatten(saved).filter(([key]) => key.split(".")[0] in patch);
  show(options, saved, [
    `Saved the settings of ${repository}.`,
    ...table(changed, "  "),
    ...warningsOf(saved),
  ]);
}

async function remove(name: string, options: ServiceFlags & { yes?: boolean }): Promise<void> {
  const client = clientFor(options);
  const question = `Forget the settings, tokens, plans and inbox of ${name}?`;
  if (!options.yes && !(canAsk() && (await confirm(question)))) {
    throw new Failure("Nothing was removed. This cannot be undone, so it needs a yes, or --yes.");
  }
  await client.forgetRepository(name);
  show(options, { repository: name, removed: true }, [`Forgot ${name}. Its remote was not touched.`]);
}

function warningsOf({ warnings = [] }: Settings & { warnings?: string[] }): OutputLine[] {
  return warnings.map((warning) => `Warning: ${warning}`);
}
