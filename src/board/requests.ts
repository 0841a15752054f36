/** Checks a person's request to create, edit or move a card, and turns it into edits of the board. */

import { encodeText } from "../git/bytes.ts";
import type { Oid } from "../git/object.ts";
import { hashObject } from "../git/object.ts";
import { BOARD_CARDS_MAX } from "../limits.ts";
import { Problem } from "../util/problem.ts";
import { shortened } from "../util/wording.ts";
import type { Board, Card } from "./board.ts";
import { readCard } from "./card.ts";
import type { BoardEdit } from "./edits.ts";
import { compareNumbers, oneLine, STATUS_OF_STAGE, type Stage } from "./names.ts";
import { closerOf, readSections } from "./outline.ts";
import { quoted } from "./rewrite.ts";

const SLUG_CHARACTERS_MAX = 60;
const ISSUE_CHARACTERS_MAX = 40_000;

export interface NewCard {
  readonly title: string;
  readonly body: string;
  readonly stage: Stage;
  readonly type?: string;
  readonly assignee?: string;
  readonly dependsOn?: readonly string[];
  /** A card with members is a phase. */
  readonly members?: readonly string[];
  readonly parallel?: number;
  /** The issue that the card is made from. Anybody may have written it. */
  readonly issue?: { readonly number: number; readonly title: string; readonly body: string };
}

export type CardRequest =
  | { readonly create: NewCard }
  | { readonly move: string; readonly to: Stage }
  | { readonly edit: string; readonly text: string; readonly blobSha: Oid };

/** Returns the number of the card that a request is about, and the edits. There are none if the card is in place. */
export function editsFor(board: Board, request: CardRequest): { number: string; edits: BoardEdit[] } {
  if ("create" in request) {
    const edit = creationEdit(board, request.create);
    return { number: edit.number, edits: [edit] };
  }
  if ("edit" in request) {
    const { number, oid } = requireUniqueCard(board, request.edit);
    if (oid === hashObject("blob", encodeText(request.text))) return { number, edits: [] };
    if (oid === request.blobSha) return { number, edits: [{ kind: "replace", number, text: request.text }] };
    const detail = `Card ${number} has changed since it was read, so nothing was written. Read it again, and make the edit there.`;
    throw new Problem(409, "card_changed", detail);
  }
  const { number, stage } = requireUniqueCard(board, request.move);
  return { number, edits: stage === request.to ? [] : [{ kind: "move", number, to: request.to }] };
}

function requireUniqueCard(board: Board, number: string): Card {
  const [card, ...others] = board.withNumber(number);
  if (others.length > 0) throw new Problem(409, "card_ambiguous", `${card.drift[0]}.`);
  return requireCard(board, number);
}

/** Returns the first card with this number, or throws if there is none that can be read. */
export function requireCard(board: Board, number: string): Card {
  const card = board.card(number);
  if (card) return card;
  const problem = board.unreadable.find((file) => file.number === number);
  if (problem) throw new Problem(409, "card_unreadable", `${problem.path} cannot be read: ${problem.why}.`);
  throw new Problem(
    404,
    "card_not_found",
    `There is no card ${number} in ${board.dir}. GET the board to see the numbers.`,
  );
}

function creationEdit(board: Board, card: NewCard): BoardEdit {
  if (board.cards.length + board.unreadable.length >= BOARD_CARDS_MAX)
    throw new Problem(
      422,
      "board_too_large",
      `The board has ${BOARD_CARDS_MAX.toLocaleString("en")} cards. Move old ones out of ${board.dir}.`,
    );
  const highest = [...board.cards, ...board.unreadable]
    .flatMap(({ number }) => number ?? [])
    .sort(compareNumbers)
    .at(-1);
  const number = String(BigInt(highest ?? 0) + 1n);
  const { title, body, stage, members, issue } = card;
  const fields = Object.entries({
    Status: STATUS_OF_STAGE[stage],
    Type: members ? "Phase" : card.type,
    Assignee: card.assignee,
    "Depends on": card.dependsOn?.join(", "),
    Parallel: card.parallel?.toString(),
    Closes: issue && `#${issue.number}`,
  }).flatMap(([name, value]) => (value ? `**${name}:** ${oneLine(value)}` : []));
  const items = members?.map((member) => listItem(member, board.card(member)?.title));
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
    items || issue ? `${text}\n${closerOf(text)}`.trimEnd() : text,
    // No field is read from a quote in a section of this name.
    issue &&
      `## Issue report — #${issue.number}\n\n${quoted(shortened(`${issue.title}\n\n${issue.body}`.trim(), ISSUE_CHARACTERS_MAX))}`.trimEnd(),
    items && `## Cards\n\n${items.join("\n")}`,
  ];
  return {
    kind: "create",
    number,
    stage,
    name: `${number.padStart(2, "0")}-${slugOf(title)}.md`,
    text: `${parts.filter(Boolean).join("\n\n")}\n`,
  };
}

/** The title is left out where it would read as more than a title, as "Totals and #9" or "Plan: required" would. */
function listItem(number: string, title = ""): string {
  const item = `- ${number} — ${title}`;
  const isInert = (): boolean => {
    const { faults, needsPlan, dependsOn } = readCard(`**Type:** Phase\n\n## Cards\n\n${item}`);
    return faults.length === 0 && !needsPlan && dependsOn.length === 0;
  };
  return title && (!/[\d:]/.test(title) || isInert()) ? item : `- ${number}`;
}

/** Returns the words of a title as they stand in a file's name: in lower case, without accents, joined by dashes. */
function slugOf(title: string): string {
  const words = title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .normalize()
    .match(/[\p{L}\p{N}]+/gu) ?? ["card"];
  return [...words.join("-")].slice(0, SLUG_CHARACTERS_MAX).join("").replace(/-$/, "");
}
