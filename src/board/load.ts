/** Reads a board out of a git tree. */
import { isUtf8 } from "node:buffer";
import type { Memo } from "../cache/memo.ts";
import { ObjectTooLarge } from "../git/errors.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { displayPath, joinPath } from "../git/path.ts";
import { isRegular, isTree, type NamedEntry } from "../git/tree.ts";
import type { Work } from "../jobs/work.ts";
import { BOARD_CARDS_MAX, CARD_BYTES_MAX, KIB } from "../limits.ts";
import { Problem } from "../util/problem.ts";
import { Board, type CardFile, type ParsedCard, type UnreadableCard } from "./board.ts";
import { type CardContent, readCard } from "./card.ts";
import { plainNumber, STAGES, type Stage } from "./names.ts";

const DEFAULT_DIR = "tasks";
/** Where the 12vectors/bench project, whose card format this is, puts its board in another project. */
const INSTALLED_DIR = ".task-manager/tasks";
const CARD_NAME = /^(\d+)(?:[-_ ].*)?(?=\.md$)/is;

const decoder = new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });

export interface BoardReader {
  readonly objects: Objects;
  readonly memo: Memo;
  /** Runs `task` for each item, and fetches any objects that the tasks find missing. */
  runEach<Item, Result>(stage: string, items: readonly Item[], task: (item: Item) => Result): Work<Result[]>;
}

export interface StageFolder {
  readonly stage: Stage;
  readonly path: string;
  readonly oid: Oid;
}

export async function* loadBoard(reader: BoardReader, root: Oid, configuredDir: string): Work<Board> {
  const { objects, memo } = reader;
  const dir = boardDir(objects, root, configuredDir);
  const folders = stageFolders(objects, root, dir);
  const entries = folders.reduce((sum, { oid }) => sum + objects.tree(oid).size, 0);
  if (
    entries > BOARD_CARDS_MAX &&
    folders.flatMap((folder) => filesIn(objects, folder)).length > BOARD_CARDS_MAX
  ) {
    const detail = `${dir} holds more than ${BOARD_CARDS_MAX.toLocaleString("en")} cards. Move old ones out of it.`;
    throw new Problem(422, "board_too_large", detail);
  }
  // Each folder is cached as a whole, so an unchanged board costs a few reads however many cards it has.
  const keyOf = ({ path, oid }: StageFolder): string => `cards ${path} ${oid}`;
  const unread = folders
    .filter((folder) => !memo.has(keyOf(folder)))
    .flatMap((folder) => filesIn(objects, folder));
  // The cards of the other folders are read one by one first, so that the work can pause between them.
  yield* reader.runEach("reading cards", unread, (file) => "why" in file || void contentOf(reader, file.oid));
  const files = yield* reader.runEach("reading cards", folders, (folder) =>
    memo.remember(keyOf(folder), () =>
      filesIn(objects, folder).map((file) =>
        "why" in file ? file : { ...file, ...contentOf(reader, file.oid) },
      ),
    ),
  );
  const all: (ParsedCard | UnreadableCard)[] = files.flat();
  return new Board(
    dir,
    all.filter((file): file is ParsedCard => !("why" in file)),
    all.filter((file) => "why" in file),
  );
}

/** Whether a tree has a folder for any stage of a board. No file is read to tell. */
export function hasBoard(objects: Objects, root: Oid, configuredDir: string): boolean {
  return stageFolders(objects, root, boardDir(objects, root, configuredDir)).length > 0;
}

function boardDir(objects: Objects, root: Oid, configuredDir: string): string {
  const dir = configuredDir
    .split("/")
    .filter((part) => part && part !== ".")
    .join("/");
  const has = (path: string): boolean => isTree(objects.entry(root, path));
  return dir === DEFAULT_DIR && !has(DEFAULT_DIR) && has(INSTALLED_DIR) ? INSTALLED_DIR : dir;
}

export function stageFolders(objects: Objects, root: Oid, dir: string): StageFolder[] {
  const entry = objects.entry(root, dir);
  return (entry && isTree(entry) ? objects.tree(entry.oid).entries() : []).flatMap((folder) => {
    const stage = STAGES.find((name) => name === folder.name.toLowerCase());
    return stage && isTree(folder) ? [{ stage, path: joinPath(dir, folder.name), oid: folder.oid }] : [];
  });
}

/** Lists the card files of a stage's folder, without reading their content. */
export function filesIn(objects: Objects, folder: StageFolder): (CardFile | UnreadableCard)[] {
  return objects
    .tree(folder.oid)
    .entries()
    .filter(({ name }) => /^(?!\.|readme\.).*\.md$/is.test(name))
    .map((entry) => fileOf(folder, entry));
}

/** Returns a card's text. A byte order mark is kept, so the text encodes to the same bytes again. */
export function cardText(objects: Objects, oid: Oid): string {
  return objects.withBlobs([oid], (bytes) => decoder.decode(bytes));
}

function fileOf({ stage, path: folder }: StageFolder, entry: NamedEntry): CardFile | UnreadableCard {
  const path = joinPath(folder, entry.name);
  const [stem, digits] = CARD_NAME.exec(entry.name) ?? [];
  if (!stem || !digits)
    return { path: displayPath(path), why: "its name has no number; name it like 12-some-words.md" };
  const number = plainNumber(digits);
  if (displayPath(path) !== path)
    return { path: displayPath(path), number, why: "its name is not UTF-8; rename it" };
  if (!isRegular(entry)) return { path, number, why: "it is a link or a folder; make it a plain file" };
  return { path, number, stem, stage, mode: entry.mode, oid: entry.oid };
}

function contentOf({ objects, memo }: BoardReader, oid: Oid): CardContent | { why: string } {
  const tooLarge = { why: `it is larger than ${CARD_BYTES_MAX / KIB} KiB; shorten it` };
  return memo.remember(`card ${oid}`, () => {
    try {
      return objects.withBlobs([oid], (bytes) => {
        if (bytes.length > CARD_BYTES_MAX) return tooLarge;
        if (!isUtf8(bytes) || bytes.includes(0)) return { why: "it is not UTF-8 text; save it as UTF-8" };
        return readCard(decoder.decode(bytes));
      });
    } catch (error) {
      if (error instanceof ObjectTooLarge) return tooLarge;
      if (error instanceof RangeError) return { why: "its Markdown is nested too deeply; flatten it" };
      throw error;
    }
  });
}

/** Whether a path is that of a card. Other files in the board's folder may be code. */
export function isCardPath(path: string, configuredDir: string): boolean {
  const [stage, name] = path.split("/").slice(-2);
  const dirs = configuredDir === DEFAULT_DIR ? [DEFAULT_DIR, INSTALLED_DIR] : [configuredDir];
  return (
    STAGES.some((each) => each === stage) &&
    CARD_NAME.test(name) &&
    dirs.some((dir) => path === `${dir}/${stage}/${name}`)
  );
}
