/** `branchyard init`: sets up the hook and the MCP entry for the coding agents, and takes them out again. */

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type Command, Option } from "commander";
import { gitDirOf } from "../background/client.js";
import { PROJECT_ROOT } from "../paths.js";
import type { AgentFile } from "../setup/agent-files.ts";
import { SETUP_AGENTS } from "../setup/agents.ts";
import { canAsk, confirm } from "../terminal/input.ts";
import type { OutputLine, OutputOptions } from "../terminal/output.ts";
import { bold, print, show } from "../terminal/output.ts";
import { Failure } from "../util/failure.ts";
import { currentWorktree } from "../worktrees/paths.ts";

interface InitOptions extends OutputOptions {
  readonly agent?: string[];
  readonly remove?: boolean;
  readonly yes?: boolean;
}

/** One file's text before and after. `null` stands for no file. */
interface Rewrite {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
  readonly note?: string;
  /** Whether the file has an entry for Branchyard that init would not write. */
  readonly hasOther?: boolean;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("set up the hook and MCP for Claude Code, Codex and opencode, in this repository")
    .addOption(new Option("--agent <name...>", "only for these").choices(SETUP_AGENTS))
    .option("--remove", "take them out again")
    .option("--yes", "do not ask")
    .action(init);
}

async function init(options: InitOptions): Promise<void> {
  const { root } = currentWorktree();
  // What each file was is kept in git's own folder, so that `--remove` can give back every byte.
  const recordFile = join(gitDirOf(root) ?? "", "branchyard-init.json");
  const records: Rewrite[] = existsSync(recordFile) ? JSON.parse(readFileSync(recordFile, "utf8")) : [];
  const { AGENT_FILES } = await import("../setup/agent-files.ts");
  const plans = AGENT_FILES.filter(({ agent }) => options.agent?.includes(agent) ?? true).map((file) =>
    planChange(root, file, options.remove ? records : undefined),
  );
  const changes = plans.filter(({ before, after }) => before !== after);
  const files = changes.map(({ path }) => path);
  const otherEntries = plans.filter(({ hasOther }) => hasOther).map(({ path }) => path);
  const conclude = (words: string): void =>
    show(options, { files, otherEntries }, [
      ...otherEntries.map((path) => `${path} has a different entry for Branchyard, which is kept as it is.`),
      words,
    ]);
  if (changes.length === 0)
    return conclude(options.remove ? "There is nothing to take out." : "It is all set up already.");
  if (!options.json) print(changes.flatMap(describe));
  if (!options.yes && !(canAsk() && (await confirm("Write these files?"))))
    throw new Failure(
      `Nothing was written. To write it, run: branchyard init${options.remove ? " --remove" : ""} --yes`,
    );

  for (const { path, after } of changes) write(join(root, path), after, root);
  const kept = [...records.filter(({ path }) => !files.includes(path)), ...(options.remove ? [] : changes)];
  if (kept.length > 0) writeFileSync(recordFile, JSON.stringify(kept), { mode: 0o600 });
  else rmSync(recordFile, { force: true });
  const advice =
    "Commit these files, so that every worktree has them. An agent that is running needs a restart.";
  conclude(options.remove ? "It is taken out." : `It is set up. ${advice}`);
}

/** With `records`, it plans the removal. */
function planChange(root: string, file: AgentFile, records: readonly Rewrite[] | undefined): Rewrite {
  const path = file.paths.find((each) => existsSync(join(root, each))) ?? file.paths[0];
  const before = existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : null;
  const record = records?.find((each) => each.path === path && each.after === before);
  if (record) return { path, before, after: record.before };
  const [mark] = /^\ufeff?/.exec(before ?? "") ?? [""];
  const text = before?.slice(mark.length) ?? "";
  try {
    if (/[\0\ufffd]/.test(text)) throw new Failure("is not UTF-8 text");
    const note = file.inspect(text);
    const changed = records ? file.remove(text) : file.add(text, ownCommand());
    file.inspect(changed);
    const isEmptied = !!records && /^\s*(\{\s*\})?\s*$/.test(changed);
    const after = changed === text ? before : isEmptied ? null : mark + changed;
    return { path, before, after, note, hasOther: file.has(text) && file.remove(text) === text };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      `${path} ${error.message}, so nothing was written. Mend it, or leave its agent out with --agent.`,
    );
  }
}

/** The short name serves if it is installed for good. `npx` puts it on PATH only for the moment. */
function ownCommand(): string[] {
  const launcher = realpathSync(join(PROJECT_ROOT, "cli/launch.js"));
  const isInstalled = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "branchyard"))
    .some((path) => !path.includes("node_modules") && existsSync(path) && realpathSync(path) === launcher);
  return isInstalled ? ["branchyard"] : [process.execPath, launcher];
}

/** Shows the stretch of lines that differs. */
function describe({ path, before, after, note }: Rewrite): OutputLine[] {
  const [old, now] = [before, after].map((text) => text?.trimEnd().split(/\r?\n/) ?? []);
  while (old.length > 0 && old[0] === now[0]) [old, now].map((lines) => lines.shift());
  while (old.length > 0 && old.at(-1) === now.at(-1)) [old, now].map((lines) => lines.pop());
  const fate = before === null ? " (new)" : after === null ? " (deleted)" : "";
  const marked = (sign: string, lines: string[]): string[] =>
    lines.map((line) => `  ${sign} ${line.replaceAll("\t", "  ")}`);
  return [[bold(path), fate, note ? `  ${note}` : ""], ...marked("-", old), ...marked("+", now), ""];
}

function write(file: string, text: string | null, root: string): void {
  const folder = dirname(file);
  mkdirSync(folder, { recursive: true });
  if (text === null) rmSync(file);
  else writeFileSync(file, text);
  if (folder !== root && readdirSync(folder).length === 0) rmdirSync(folder);
}
