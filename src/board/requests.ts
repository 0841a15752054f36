/** What a person asks of a board, checked against it and turned into edits. */

import { BOARD_CARDS_MAX } from "../limits.ts";
import { Problem } from "../util/problem.ts";
import type { Board, Card } from "./board.ts";
import type { BoardEdit } from "./edits.ts";
import { compareNumbers, oneLine, STATUS, type Stage } from "./names.ts";
import { closerOf, readSections } from "./outline.ts";

const NAME_CHARACTERS_MAX = 60;

export interface NewCard {
  readonly title: string;
  readonly body: string;
  readonly stage: Stage;
  readonly type?: string;
  readonly assignee?: string;
  readonly dependsOn?: readonly string[];
  /** Makes it a phase. */
  readonly members?: readonly string[];
  readonly parallel?: number;
}

export type CardRequest = { readonly create: NewCard } | { readonly move: string; readonly to: Stage };

/** The card that a request is about, and no edit when it is as asked already. */
export function editsFor(board: Board, request: CardRequest): { number: string; edits: BoardEdit[] } {
  if ("create" in request) {
    const edit = creation(board, request.create);
    return { number: edit.number, edits: [edit] };
  }
  const { number, stage } = theCard(board, request.move);
  return { number, edits: stage === request.to ? [] : [{ kind: "move", number, to: request.to }] };
}

/** The one readable card with this number. */
function theCard(board: Board, number: string): Card {
  const [card, ...others] = board.withNumber(number);
  if (others.length > 0) throw new Problem(409, "card_ambiguous", `${card.drift[0]}.`);
  return anyCard(board, number);
}

export function anyCard(board: Board, number: string): Card {
  const card = board.card(number);
  if (card) return card;
  const problem = board.problems.find((file) => file.number === number);
  if (problem) throw new Problem(409, "card_unreadable", `${problem.path} cannot be read: ${problem.why}.`);
  throw new Problem(
    404,
    "card_not_found",
    `There is no card ${number} in ${board.dir}. GET the board to see the numbers.`,
  );
}

function creation(board: Board, card: NewCard): BoardEdit {
  if (board.cards.length + board.problems.length >= BOARD_CARDS_MAX)
    throw new Problem(
      422,
      "board_too_large",
      `The board has ${BOARD_CARDS_MAX.toLocaleString("en")} cards. Move old ones out of ${board.dir}.`,
    );
  const highest = [...board.cards, ...board.problems]
    .flatMap(({ number }) => number ?? [])
    .sort(compareNumbers)
    .at(-1);
  const number = String(BigInt(highest ?? 0) + 1n);
  const { title, body, stage, members } = card;
  const fields = Object.entries({
    Status: STATUS[stage],
    Type: members ? "Phase" : card.type,
    Assignee: card.assignee,
    "Depends on": card.dependsOn?.join(", "),
    Parallel: card.parallel?.toString(),
  }).flatMap(([name, value]) => (value ? `**${name}:** ${oneLine(value)}` : []));
  const items = members?.map((member) =>
    `- ${member} — ${board.card(member)?.title ?? ""}`.replace(/ — $/, ""),
  );
  const text = body
    .replace(/^\ufeff/, "")
    .replace(/\r\n/g, "\n")
    .trimEnd();
  if (members && readSections(text).some(({ name }) => name === "cards"))
    throw new Problem(
      422,
      "invalid_request",
      "body has a section Cards, which would take the place of members. Rename that section.",
    );
  const parts = [
    `# ${number.padStart(2, "0")} — ${oneLine(title)}`,
    fields.join("\n"),
    // A fence that is left open would swallow the list.
    items ? `${text}\n${closerOf(text)}`.trimEnd() : text,
    items && `## Cards\n\n${items.join("\n")}`,
  ];
  const words = title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .normalize()
    .match(/[\p{L}\p{N}]+/gu) ?? ["card"];
  const slug = [...words.join("-")].slice(0, NAME_CHARACTERS_MAX).join("").replace(/-$/, "");
  return {
    kind: "create",
    number,
    stage,
    name: `${number.padStart(2, "0")}-${slug}.md`,
    text: `${parts.filter(Boolean).join("\n\n")}\n`,
  };
}
