/** Recognizes numbered migrations and cards from their paths alone. */

export interface NumberedFile {
  /** The folder in which the number must be unique. */
  readonly folder: string;
  readonly number: string;
  /** The rest of the name. It is the same for all files of one migration, and for a card in any stage. */
  readonly stem: string;
  readonly what: "migration" | "card";
}

const CARD = /^(?:(.*)\/)?(?:backlog|to-do|in-progress|review|done|archive)\/(\d+)-([^/]*)\.md$/;
const BOARD_FOLDER = /(^|\/)(tasks|board|cards)$/;
const MIGRATION_FOLDER = /(^|[/_.-])(migrat(e|ions?)|drizzle|evolutions)([/_.-]|$)/i;
/** Matches `0002_add`, `2-add`, Flyway's `V1_2__add`, and timestamps such as `2024_01_31_120000_add`. */
const MIGRATION_NAME =
  /^(?:V(\d+(?:[._]\d+)*)__|((?:19|20)\d\d(?:[_-]\d\d){2}[\d_-]*\d|\d+)(?:[_-]|(?=\.)))(.*)$/;
const NOT_A_MIGRATION = /\.(md|mdx|rst|txt|png|jpe?g|svg|snap)$/;

export function numberedAt(path: string): NumberedFile | undefined {
  const card = CARD.exec(path);
  // A blog post at `archive/2024-01-31-title.md` looks like a card, but starts with a date.
  if (card && (BOARD_FOLDER.test(card[1] ?? "") || !(path.includes("archive/") || /^\d\d-/.test(card[3])))) {
    return { folder: card[1] ?? "", number: normalizeNumber(card[2]), stem: card[3], what: "card" };
  }
  if (NOT_A_MIGRATION.test(path)) return undefined;
  const names = path.split("/");
  // A migration is a file, or a folder of files.
  for (const index of [names.length - 2, names.length - 1]) {
    const match = index < 0 ? null : MIGRATION_NAME.exec(names[index]);
    if (!match) continue;
    const folder = names.slice(0, index).join("/");
    const isFlyway = match[1] !== undefined && path.endsWith(".sql");
    if (!isFlyway && !MIGRATION_FOLDER.test(names.slice(Math.max(0, index - 2), index).join("/"))) continue;
    const stem = match[3].replace(/([_-](up|down))?\..*/, "");
    return { folder, number: normalizeNumber(match[1] ?? match[2]), stem, what: "migration" };
  }
  return undefined;
}

function normalizeNumber(number: string): string {
  return number.replace(/^0+(?=\d)/, "").replace(/[_-]/g, ".");
}
