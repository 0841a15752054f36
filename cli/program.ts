/** The tree of commands. Modules that are slow to load are imported only by the command that runs. */

import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addCard } from "./commands/card.ts";
import { addCheck } from "./commands/check.ts";
import { addCheckpoint } from "./commands/checkpoint.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addInbox } from "./commands/inbox.ts";
import { addInit } from "./commands/init.ts";
import { addPhase } from "./commands/phase.ts";
import { addPlan } from "./commands/plan.ts";
import { addQueue } from "./commands/queue.ts";
import { addRepo } from "./commands/repo.ts";
import { addReport } from "./commands/report.ts";
import { addRunner } from "./commands/runner.ts";
import { addRuns } from "./commands/runs.ts";
import { addServe } from "./commands/serve.ts";
import { addTeamTokens } from "./commands/team-tokens.ts";
import { addWorktreeCommands } from "./commands/worktrees.ts";
import { printError } from "./terminal/output.ts";
import { EXIT } from "./util/failure.ts";

const COMMANDS = [
  addInit,
  addReport,
  addCheck,
  addWorktreeCommands,
  addServe,
  addQueue,
  addRepo,
  addTeamTokens,
  addCard,
  addPhase,
  addPlan,
  addCheckpoint,
  addInbox,
  addRuns,
  addRunner,
  addDoctor,
];

const NOTES = `
Environment:
  BRANCHYARD_URL, BRANCHYARD_TOKEN, BRANCHYARD_REPO  the service, its token, and the repository
  NO_COLOR                                           turns colour off

Exit codes:
  0 done   ${EXIT.failure} failed   ${EXIT.conflict} check found a conflict   ${EXIT.unknown} check cannot tell

Each command takes --help and --json.`;

export function createProgram(): Command {
  const program = new Command("branchyard")
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText("after", NOTES)
    .configureOutput({ writeErr: printError })
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  addCommonOptions(program, "branchyard");
  return program;
}

export async function run(args: readonly string[]): Promise<void> {
  const program = createProgram();
  await program.parseAsync(args.length > 0 ? withDefaultList(program, args) : ["--help"], { from: "user" });
}

/**
 * Inserts `list` when a group such as `card` has no subcommand. Commander's default command is not used,
 * because it would also swallow a mistyped subcommand.
 */
function withDefaultList(group: Command, args: readonly string[]): readonly string[] {
  const named = (name: string) => group.commands.find((command) => command.name() === name);
  const [first, ...rest] = args;
  const child = named(first);
  if (child) return [first, ...withDefaultList(child, rest)];
  return named("list") && (first === undefined || /^--(?!help$)/.test(first)) ? ["list", ...args] : args;
}

/** Adds what all commands share: `--json`, and a usage hint after an error. */
function addCommonOptions(command: Command, words: string): void {
  if (command.commands.length === 0) command.option("--json", "print JSON");
  command.showHelpAfterError(`Usage: ${words} ${command.usage()}\nMore: ${words} --help`);
  for (const child of command.commands) addCommonOptions(child, `${words} ${child.name()}`);
}
