/** Recognizes numbered migrations, cards, documents and other files from their paths alone. */
import { basename } from "../../git/path.ts";
import { inertKindAt } from "../inert-files.ts";
import { extensionOf } from "../languages/paths.ts";

export interface NumberedFile {
  readonly path: string;
  /** The folder in which the number must be unique. */
  readonly folder: string;
  /** What stands before the number, in lower case. `ADR-7` and `RFC-7` are in two sequences. */
  readonly prefix: string;
  /** The number without leading zeros, and with dots between its parts. */
  readonly number: string;
  readonly written: string;
  /** The rest of the name. It is the same for all files of one migration, and for a card in any stage. */
  readonly stem: string;
  /** A plain `file` is in a sequence only if the rest of its folder shows it to be. */
  readonly what: "migration" | "card" | "document" | "file";
}

const CARD = /^(?:(.*)\/)?(?:backlog|to-do|in-progress|review|done|archive)\/(\d+)-([^/]*)\.md$/;
const BOARD_FOLDER = /(^|\/)(tasks|board|cards)$/;
const MIGRATION_FOLDER = /(^|[/_.-])(migrat(e|ions?)|drizzle|evolutions)([/_.-]|$)/i;
/** Matches `0002_add`, `2-add`, Flyway's `V1_2__add`, and timestamps such as `2024_01_31_120000_add`. */
const MIGRATION_NAME =
  /^(?:V(\d+(?:[._]\d+)*)__|((?:19|20)\d\d(?:[_-]\d\d){2}[\d_-]*\d|\d+)(?:[_-]|(?=\.)))(.*)$/;
const NOT_A_MIGRATION = /\.(md|mdx|rst|txt|png|jpe?g|svg|snap)$/;

const DOCUMENT = /\.(md|mdx|markdown|rst|adoc|asciidoc|txt|org)$/i;
const DOCUMENT_KINDS = "adr|rfc|rfd|pep|kep|decision|proposal|issue|ticket|task";
const DOCUMENT_FOLDER = new RegExp(`(^|[_. -])(${DOCUMENT_KINDS})s?([_-](records|log))?$`, "i");
const DOCUMENT_PREFIX = new RegExp(`^(${DOCUMENT_KINDS})$`);
/** A document keeps its number as it moves among folders with these names. */
const STAGE_FOLDER =
  /\/(open|closed|to-?do|active|done|completed|drafts?|proposed|accepted|rejected|implemented|superseded|archived?)$/;
/** Matches `07-title`, `ADR-0007-title` and `step07.sql`. A number with several parts is a version or a date. */
const NUMBERED_NAME = /^(?:([a-z]+)([_ -]?))?(\d{1,6})(?![._-]\d+(?:[._ -]|$))(?=[._ -]|$)[_ -]*(.*)$/i;
/** Before a number, these words make it a version, a size or an entry in a tracker that is kept elsewhere. */
const OTHER_PREFIX = /^(v|ver|version|release|pr|pull|gh|bug|cve|issue|ticket|size|icon|http|status|error)$/;
/** The folders of changelog fragments, of files that are numbered by priority, and of patches. */
const UNORDERED_FOLDER =
  /(^|\/)(\.?change(s|logs?|sets?|notes)[^/]*|news(fragments)?|fragments|unreleased|upcoming[^/]*|release[_-]?notes|[^/]*\.d|patches|node_modules|vendor)(\/|$)/i;
/** A draft has such a number until it is given a real one. */
const PLACEHOLDER = /^(0+|9{3,})$/;

export function numberedAt(path: string): NumberedFile | undefined {
  return /\d/.test(path) ? (cardAt(path) ?? migrationAt(path) ?? otherFileAt(path)) : undefined;
}

export function isDocument(path: string): boolean {
  return DOCUMENT.test(path);
}

/** Returns the document at `path` as numbered by an id, such as `ADR-7`, that its text gives. */
export function numberedBy(id: string, path: string): NumberedFile | undefined {
  const [, prefix = "", , written, rest] = NUMBERED_NAME.exec(id) ?? [];
  if (!written || rest || PLACEHOLDER.test(written) || UNORDERED_FOLDER.test(path)) return undefined;
  const [folder, name] = placesOf(path)[1];
  const what = "document";
  return numbered(written, { path, folder: withoutStage(folder), prefix, stem: stemOf(name), what });
}

function cardAt(path: string): NumberedFile | undefined {
  const [, folder = "", written, stem] = CARD.exec(path) ?? [];
  if (!written) return undefined;
  // A blog post at `archive/2024-01-31-title.md` looks like a card, but starts with a date.
  const isCard = BOARD_FOLDER.test(folder) || !(path.includes("archive/") || /^\d\d-/.test(stem));
  return isCard ? numbered(written, { path, folder, prefix: "", stem, what: "card" }) : undefined;
}

function migrationAt(path: string): NumberedFile | undefined {
  if (NOT_A_MIGRATION.test(path)) return undefined;
  for (const [folder, name] of placesOf(path)) {
    const [, flyway, plain, rest] = MIGRATION_NAME.exec(name) ?? [];
    if (rest === undefined) continue;
    const isFlyway = flyway !== undefined && path.endsWith(".sql");
    if (!isFlyway && !MIGRATION_FOLDER.test(folder.split("/").slice(-2).join("/"))) continue;
    return numbered(flyway ?? plain, { path, folder, prefix: "", stem: stemOf(rest), what: "migration" });
  }
  return undefined;
}

function otherFileAt(path: string): NumberedFile | undefined {
  if (extensionOf(path) === "patch" || UNORDERED_FOLDER.test(path)) return undefined;
  for (const [parent, name] of placesOf(path).reverse()) {
    const [, word = "", separator, written, rest] = NUMBERED_NAME.exec(name) ?? [];
    if (!written || PLACEHOLDER.test(written) || inertKindAt(path) === "asset") continue;
    const [prefix, folder] = [word.toLowerCase(), withoutStage(parent)];
    // Digits that run on from a word are part of it, as in `http2` and `sha256`.
    if (prefix && !separator && !written.startsWith("0") && !DOCUMENT_PREFIX.test(prefix)) continue;
    const isRecord =
      isDocument(path) && (DOCUMENT_PREFIX.test(prefix) || DOCUMENT_FOLDER.test(basename(folder)));
    if (!isRecord && OTHER_PREFIX.test(prefix)) continue;
    const where = isRecord
      ? ({ folder, what: "document" } as const)
      : ({ folder: parent, what: "file" } as const);
    return numbered(written, { path, prefix, stem: stemOf(rest), ...where });
  }
  return undefined;
}

/** Returns the file's folder and then the file itself, each as its parent and its name. Either may be numbered. */
function placesOf(path: string): [folder: string, name: string][] {
  const names = path.split("/");
  return [names.length - 2, names.length - 1].map((index) =>
    index < 0 ? ["", ""] : [names.slice(0, index).join("/"), names[index]],
  );
}

function withoutStage(folder: string): string {
  return folder.replace(STAGE_FOLDER, "");
}

/** Leaves out what tells apart the files of one item: extensions, and endings such as `_down` and `_test`. */
function stemOf(name: string): string {
  return name.replace(/^\.\s+/, "").replace(/([_-](up|down|rollback|test|spec))?(\..*)?$/, "");
}

function numbered(written: string, file: Omit<NumberedFile, "number" | "written">): NumberedFile {
  const number = written.replace(/^0+(?=\d)/, "").replace(/[_-]/g, ".");
  return { ...file, prefix: file.prefix.toLowerCase(), number, written };
}
