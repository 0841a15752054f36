/** `branchyard repo tokens`: issues, lists and revokes a repository's tokens. */
import { type Command, Option } from "commander";
import { SCOPES, type Scope } from "../../src/auth/tokens.ts";
import { collect, connect, repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { listing, printError, show } from "../terminal/output.ts";

export function addTokens(repo: Command): void {
  const tokens = repo.command("tokens").description("make, list and revoke tokens that open one repository");
  repositoryCommand(tokens, "list", "list them, without their secrets").action(list);
  repositoryCommand(tokens, "add", "make one, and print it")
    .argument("<name>", "who acts with it")
    .addOption(new Option("--scope <scope>", "each includes those before it").choices(SCOPES).default("read"))
    .action(add);
  repositoryCommand(tokens, "revoke", "revoke one").argument("<id>").action(revoke);
}

async function list(options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const tokens = await collect(client.listTokens(repository));
  const rows = tokens.map(({ id, scope, createdAt, name }) => [id, scope, createdAt, name]);
  const empty = "It has no token. Make one with: branchyard repo tokens add <name>";
  show(options, { tokens }, listing(["Id", "Scope", "Made", "Name"], rows, empty));
}

async function add(name: string, options: ServiceFlags & { scope: Scope }): Promise<void> {
  const { client, repository } = connect(options);
  showIssued(options, await client.issueToken(repository, { name, scope: options.scope }));
}

/** Standard output holds only the token, so that a script can capture it. */
export function showIssued(options: ServiceFlags, issued: { id: string; scope: Scope; token: string }): void {
  if (!options.json) printError(`Token ${issued.id}, of scope ${issued.scope}. It is shown only now:\n`);
  show(options, issued, [issued.token]);
}

async function revoke(id: string, options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  await client.revokeToken(repository, id);
  show(options, { id, revoked: true }, [`Revoked token ${id}.`]);
}
