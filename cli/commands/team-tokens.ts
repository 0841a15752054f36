/** `branchyard tokens`: issues, lists and revokes the tokens that are good for many repositories. */

import { type Command, Option } from "commander";
import type { Scope } from "../../src/auth/tokens.ts";
import { SCOPES } from "../../src/auth/tokens.ts";
import type { ServiceFlags } from "../service/connect.ts";
import { clientFor, collect, serviceCommand } from "../service/connect.ts";
import { listing, show } from "../terminal/output.ts";
import { showIssued } from "./repo-tokens.ts";

export function addTeamTokens(program: Command): void {
  const tokens = program
    .command("tokens")
    .description("make, list and revoke tokens that open many repositories");
  serviceCommand(tokens, "list", "list them, without their secrets").action(list);
  serviceCommand(tokens, "add", "make one, and print it")
    .argument("<name>", "who acts with it")
    .argument("<pattern...>", "its repositories, such as 'acme/*'")
    .addOption(new Option("--scope <scope>", "each includes those before it").choices(SCOPES).default("read"))
    .action(add);
  serviceCommand(tokens, "revoke", "revoke one").argument("<id>").action(revoke);
}

async function list(options: ServiceFlags): Promise<void> {
  const tokens = await collect(clientFor(options).listTeamTokens());
  const rows = tokens.map(({ id, scope, createdAt, name, repositories }) => [
    id,
    scope,
    createdAt,
    name,
    repositories.join(" "),
  ]);
  const empty = "There is no team token. Make one with: branchyard tokens add <name> <pattern>";
  show(options, { tokens }, listing(["Id", "Scope", "Made", "Name", "Repositories"], rows, empty));
}

async function add(
  name: string,
  repositories: string[],
  options: ServiceFlags & { scope: Scope },
): Promise<void> {
  showIssued(options, await clientFor(options).issueTeamToken({ name, scope: options.scope, repositories }));
}

async function revoke(id: string, options: ServiceFlags): Promise<void> {
  await clientFor(options).revokeTeamToken(id);
  show(options, { id, revoked: true }, [`Revoked token ${id}.`]);
}
