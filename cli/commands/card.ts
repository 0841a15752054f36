/** `branchyard card`: lists, adds and moves the board's cards. */
import { Argument, type Command, Option } from "commander";
import type { Card } from "../../client/generated/index.js";
import { STAGES, type Stage } from "../../src/board/names.ts";
import { connect, repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { readText } from "../terminal/input.ts";
import { listing, show } from "../terminal/output.ts";
import { section } from "../terminal/render-report.ts";

export function addCard(program: Command): void {
  const card = program.command("card").description("list, add and move the board's cards");
  repositoryCommand(card, "list", "list the cards").action(list);
  repositoryCommand(card, "add", "commit a new card")
    .argument("<title>")
    .option("--file <path>", "take its text from this file; - is standard input")
    .addOption(new Option("--stage <stage>", "where it starts").choices(STAGES).default("to-do"))
    .action(add);
  repositoryCommand(card, "move", "move a card to another stage")
    .argument("<number>")
    .addArgument(new Argument("<stage>", "where to").choices(STAGES))
    .action(move);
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

async function add(title: string, options: ServiceFlags & { file?: string; stage: Stage }): Promise<void> {
  const { client, repository } = connect(options);
  const body = options.file === undefined ? undefined : await readText(options.file);
  showCard(options, await client.createCard(repository, { title, body, stage: options.stage }));
}

async function move(number: string, to: Stage, options: ServiceFlags): Promise<void> {
  const { client, repository } = connect(options);
  showCard(options, await client.moveCard(repository, number, { to }));
}

function showCard(options: ServiceFlags, card: Card): void {
  show(options, card, [`Card ${card.number} is in ${card.stage}: ${card.title}`]);
}
