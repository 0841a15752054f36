/** `branchyard card`: lists, adds, shows, edits, moves and runs the board's cards. */

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, type Command, Option } from "commander";
import type { Card } from "../../client/generated/index.js";
import { STAGES, type Stage } from "../../src/board/names.ts";
import { connect, repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { readText, wholeNumber } from "../terminal/input.ts";
import { listing, printError, show, visibleLines } from "../terminal/output.ts";
import { section } from "../terminal/render-report.ts";
import { Failure } from "../util/failure.ts";
import { renderPhase } from "./phase.ts";

export function addCard(program: Command): void {
  const card = program.command("card").description("list, add, edit, move and run the board's cards");
  repositoryCommand(card, "list", "list the cards").action(list);
  repositoryCommand(card, "add", "commit a new card")
    .argument("[title]", "(default: that of the issue)")
    .option(
      "--issue <number>",
      "quote this issue of the forge, which its pull request then closes",
      wholeNumber("--issue"),
    )
    .option("--file <path>", "take its text from this file; - is standard input")
    .addOption(new Option("--stage <stage>", "where it starts").choices(STAGES).default("to-do"))
    .action(add);
  repositoryCommand(card, "move", "move a card to another stage")
    .argument("<number>")
    .addArgument(new Argument("<stage>", "where to").choices(STAGES))
    .action(move);
  repositoryCommand(card, "show", "print a card's text").argument("<number>").action(printCard);
  repositoryCommand(card, "edit", "change a card's text, in $VISUAL or $EDITOR")
    .argument("<number>")
    .option("--file <path>", "take the text from this file instead; - is standard input")
    .action(edit);
  repositoryCommand(card, "run", "run one card alone, or retry one member of a phase")
    .argument("<number>")
    .option("--takeover", "even if someone else holds it")
    .action(run);
}

async function list(options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const { cards, problems } = await client.getBoard(repository);
  const rows = cards.map(({ number, stage, assignee, title }) => [number, stage, assignee ?? "", title]);
  show(options, { cards, problems }, [
    ...listing(
      ["Card", "Stage", "Assignee", "Title"],
      rows,
      "The board is empty. Add a card with: branchyard card add <title>",
    ),
    ...section(
      "Problems",
      problems.map(({ file, why }) => [file, why]),
    ),
  ]);
}

async function add(
  title: string | undefined,
  options: ServiceFlags & { file?: string; issue?: number; stage: Stage },
  parsed: Command,
): Promise<void> {
  if (title === undefined && !options.issue) parsed.error("error: missing required argument 'title'");
  const { client, repository } = connect(options);
  const body = options.file === undefined ? undefined : await readText(options.file);
  showCard(
    options,
    await client.createCard(repository, { title, body, issue: options.issue, stage: options.stage }),
  );
}

async function move(number: string, to: Stage, options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  showCard(options, await client.moveCard(repository, number, { to }));
}

async function printCard(number: string, options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  const card = await client.getCard(repository, number);
  if (options.json) show(options, card, []);
  else process.stdout.write(visibleLines(card.text.replace(/^\ufeff/, "")));
}

async function edit(number: string, options: ServiceFlags & { file?: string }): Promise<void> {
  const { client, repository } = connect(options);
  const { text, blobSha } = await client.getCard(repository, number);
  const save = async (path: string): Promise<void> => {
    const edited = await readText(path);
    if (!edited.trim()) throw new Failure("The text is empty, so the card was left as it is.");
    showCard(options, await client.editCard(repository, number, { text: edited, blobSha }));
  };
  if (options.file !== undefined) return save(options.file);
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (!editor) throw new Failure("Set VISUAL or EDITOR, or give the text with --file.");
  const folder = mkdtempSync(join(tmpdir(), "branchyard-card-"));
  const path = join(folder, "card.md");
  writeFileSync(path, text);
  try {
    if (spawnSync("sh", ["-c", `${editor} "$1"`, "sh", path], { stdio: "inherit" }).status !== 0)
      throw new Failure("The editor failed, so the card was left as it is.");
    await save(path);
  } catch (error) {
    printError(`What you wrote is kept in ${path}.\n`);
    throw error;
  }
  rmSync(folder, { recursive: true });
}

async function run(number: string, options: ServiceFlags & { takeover?: boolean }): Promise<void> {
  const { client, repository } = connect(options);
  const phase = await client.runCard(repository, number, { takeover: options.takeover });
  show(options, phase, [...renderPhase(phase), "", `Watch it with: branchyard logs ${number} --follow`]);
}

function showCard(options: ServiceFlags, card: Card): void {
  show(options, card, [
    `Card ${card.number} is in ${card.stage}: ${card.title}`,
    ...card.drift.map((why) => `Drift: ${why}`),
  ]);
}
