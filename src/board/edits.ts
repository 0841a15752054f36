/** Changes to a board, as data, and the commit that they become. */

import { encodeText } from "../git/bytes.ts";
import { type Author, writeCommit } from "../git/commit.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { basename, joinPath } from "../git/path.ts";
import { Mode } from "../git/tree.ts";
import { editTree } from "../git/tree-edit.ts";
import { CARD_BYTES_MAX, KIB } from "../limits.ts";
import { Problem } from "../util/problem.ts";
import { firstFew } from "../util/wording.ts";
import type { Board, CardFile } from "./board.ts";
import { readCard, reportMark } from "./card.ts";
import { cardText, stageFolders } from "./load.ts";
import { oneLine, STATUS_OF_STAGE, type Stage } from "./names.ts";
import { appendLog, appendSection, quoted, removeField, setField } from "./rewrite.ts";

/** A report leaves this much room on its card for the fields that later moves write. */
const SPARE_BYTES = KIB;
const EDITS_NAMED_MAX = 4;

export type BoardEdit = { readonly number: string } & (
  | { readonly kind: "create"; readonly stage: Stage; readonly name: string; readonly text: string }
  | { readonly kind: "move"; readonly to: Stage }
  | { readonly kind: "claim" }
  | { readonly kind: "replace"; readonly text: string }
  | { readonly kind: "log"; readonly entries: readonly string[] }
  | { readonly kind: "report"; readonly runId: string; readonly heading: string; readonly output: string }
  | { readonly kind: "plan"; readonly heading: string; readonly text: string }
);

/** Writes the edits as one commit on top of `parent`, and returns it. `board` is the board at `parent`. */
export function commitEdits(
  objects: Objects,
  board: Board,
  parent: Oid,
  edits: readonly BoardEdit[],
  author: Author,
): Oid {
  objects.need(edits.flatMap(({ number }) => board.card(number)?.oid ?? []));
  const edited = new Map<string, Pick<CardFile, "path" | "mode" | "oid">>();
  const summaries = new Set<string>();
  const result = edits.reduce((tree, edit) => {
    const folder = (stage: Stage): string =>
      stageFolders(objects, tree, board.dir).find((each) => each.stage === stage)?.path ??
      joinPath(board.dir, stage);
    const old = edited.get(edit.number) ?? board.card(edit.number);
    const { text, summary } = applyEdit(old ? cardText(objects, old.oid) : "", edit, author);
    let path = old?.path ?? "";
    if (edit.kind === "create") path = joinPath(folder(edit.stage), edit.name);
    if (edit.kind === "move") path = joinPath(folder(edit.to), basename(path));
    if (path !== old?.path && objects.entry(tree, path))
      throw new Problem(409, "card_ambiguous", `${path} exists already. Rename or remove that file first.`);
    const file = {
      path,
      mode: old?.mode ?? Mode.file,
      oid: objects.write("blob", encodeCard(text, edit.number)),
    };
    edited.set(edit.number, file);
    summaries.add(`${edit.number} ${summary}`);
    return editTree(objects, tree, [
      [old?.path ?? path, undefined],
      [path, file],
    ]);
  }, objects.commit(parent).tree);
  const subject = `board: ${firstFew([...summaries], EDITS_NAMED_MAX)} (${oneLine(author.name)})`;
  return writeCommit(objects, result, [parent], subject, author);
}

/** Returns the card's new text, and the words for the edit in the commit's subject. */
function applyEdit(
  text: string,
  edit: BoardEdit,
  { name, nowMs }: Author,
): { text: string; summary: string } {
  switch (edit.kind) {
    case "create":
      return { text: edit.text, summary: "created" };
    case "replace":
      return { text: edit.text, summary: "edited" };
    case "claim":
      return { text: setField(text, "Assignee", name), summary: "claimed" };
    case "log":
      return { text: appendLog(text, edit.entries, nowMs), summary: "phase log" };
    case "report":
      return {
        text: appendQuote(text, edit.heading, edit.output, `${reportMark(edit.runId)}\n\n`),
        summary: "work report",
      };
    case "plan":
      return { text: appendQuote(text, edit.heading, edit.text), summary: "approved plan" };
    case "move": {
      let moved = setField(text, "Status", STATUS_OF_STAGE[edit.to]);
      if (edit.to === "in-progress" && !readCard(moved).assignee) moved = setField(moved, "Assignee", name);
      if (edit.to === "backlog") moved = removeField(moved, "Assignee");
      return { text: moved, summary: `→ ${edit.to}` };
    }
  }
}

/** Appends a section that quotes `quote`, which is halved until the card is within its size limit. */
function appendQuote(text: string, heading: string, quote: string, mark = ""): string {
  for (let length = quote.length; ; length >>= 1) {
    const body = mark + quoted(length < quote.length ? `${quote.slice(0, length)}…` : quote);
    const whole = appendSection(text, oneLine(heading), body);
    if (length === 0 || encodeText(whole).length <= CARD_BYTES_MAX - SPARE_BYTES) return whole;
  }
}

function encodeCard(text: string, number: string): Uint8Array {
  const bytes = encodeText(text);
  if (bytes.length <= CARD_BYTES_MAX) return bytes;
  throw new Problem(
    422,
    "card_too_large",
    `Card ${number} would be larger than ${CARD_BYTES_MAX / KIB} KiB. Shorten it.`,
  );
}
