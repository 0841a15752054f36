/** Lists the files that share a sequence of numbers, and judges whether those numbers are meant to be unique. */
import { mapAll } from "../../git/errors.ts";
import { joinPath } from "../../git/path.ts";
import { groupBy } from "../../util/collections.ts";
import type { ContentReader } from "../languages/language.ts";
import { PerTree } from "../per-tree.ts";
import type { SourceTree } from "../source-tree.ts";
import { isDocument, type NumberedFile, numberedAt, numberedBy } from "./numbered-files.ts";

/** A numbered file, and the line that gives its number. */
export interface SequenceMember extends NumberedFile {
  readonly line: number;
  readonly by: Numbering;
}

/** A file has its number in its name, or as the `id` of its front matter. */
export type Numbering = "name" | "id";
export const NUMBERINGS: readonly Numbering[] = ["name", "id"];

/** One old slip among many migrations or documents does not mean that their numbers may repeat. */
const SLIPS_PER_NUMBER_MAX = 1 / 20;
/** How many numbers a plain file may skip and still continue its folder's sequence. */
const SKIPPED_MAX = 2;
const HTTP_STATUS = /^(10[0-3]|20[0-8]|30[0-8]|4[0-2]\d|431|451|50\d|51[01])$/;
/** Matches `2026` and `202601`. */
const YEAR = /^(19[7-9]|20[0-4])\d([01]\d)?$/;
/** Matches `0131` and `260131`. */
const DAY = /^(\d\d)?(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
/** Below a year or a month, small numbers are months or days. */
const DATED_FOLDER = /(^|\/)(19|20)\d\d([/_-]\d\d?)?$/;

const FRONT_MATTER_ID: ContentReader<{ readonly id?: string; readonly line?: number }> = {
  id: "front matter id",
  read(text) {
    const lines = /^(---|\+\+\+)[ \t]*\r?\n[\s\S]*?\n\1/.exec(text)?.[0].split("\n") ?? [];
    const ids = lines.map((line) => /^id[ \t]*[:=][ \t]*["']?([\w-]+)["']?\s*(#|$)/i.exec(line)?.[1]);
    const index = ids.findIndex(Boolean);
    return index < 0 ? {} : { id: ids[index], line: index + 1 };
  },
};

export function memberAt(files: SourceTree, path: string, by: Numbering): SequenceMember | undefined {
  if (by === "name") {
    const named = numberedAt(path);
    return named && files.isFile(path) ? { ...named, line: 1, by } : undefined;
  }
  // Prose never makes a branch unknown, so a document that is too large is read through a tree of its own.
  const { id, line = 1 } = (isDocument(path) && files.fork().read(path, FRONT_MATTER_ID)) || {};
  const numbered = id === undefined ? undefined : numberedBy(id, path);
  return numbered && { ...numbered, line, by };
}

const listed = new PerTree<SequenceMember[]>();

/** Returns all the files of a tree that are in the same sequence as `member`. */
export function sequenceOf(files: SourceTree, { folder, prefix, by }: SequenceMember): SequenceMember[] {
  const inFolder = listed.get(files, `${by} ${folder}`, () => {
    // A card lies in the folder of its stage, and a migration may be a folder.
    const inner = files.list(folder).folders.map((name) => joinPath(folder, name));
    const paths = [folder, ...inner].flatMap((at) => files.list(at).files.map((name) => joinPath(at, name)));
    const candidates = by === "id" ? paths.filter((path) => numberedBy("1", path)?.folder === folder) : paths;
    return mapAll(candidates, (path) => memberAt(files, path, by) ?? []).flat();
  });
  return inFolder.filter((other) => other.folder === folder && other.prefix === prefix);
}

/** Returns how many numbers are held by more than one item. */
export function countRepeats(sequence: readonly SequenceMember[]): number {
  const holders = [...groupBy(sequence, ({ number }) => number).values()];
  return holders.filter((group) => group.some(({ stem }) => stem !== group[0].stem)).length;
}

/** Whether the sequence of one tree shows that no other item may have the number of `member`. */
export function isMeantToBeUnique(member: SequenceMember, sequence: readonly SequenceMember[]): boolean {
  if (member.what === "card") return true;
  const written = [...new Map(sequence.map(({ number, written }) => [number, written])).values()];
  const slipsMax = member.what === "file" ? 0 : written.length * SLIPS_PER_NUMBER_MAX;
  if (countRepeats(sequence) > slipsMax) return false;
  if (member.what === "migration") return true;
  if (written.every((number) => YEAR.test(number))) return false;
  if (member.what === "document") return true;
  const isOther = [HTTP_STATUS, DAY].some((pattern) => written.every((number) => pattern.test(number)));
  return !isOther && !DATED_FOLDER.test(member.folder) && continuesCount(member, written.map(Number));
}

/** Whether the numbers count up to that of `member`. Sizes and the numbers of pull requests are too far apart. */
function continuesCount({ number, prefix }: SequenceMember, numbers: readonly number[]): boolean {
  const step = stepOf(numbers);
  const own = Number(number);
  const earlier = numbers.filter((other) => other < own).sort((a, b) => a - b);
  if (earlier.length < (prefix || step > 1 ? 2 : 1)) return false;
  const skippedSince = (other: number): number => (own - other) / step - 1;
  return (
    skippedSince(earlier[earlier.length - 1]) <= SKIPPED_MAX && skippedSince(earlier[0]) < 2 * earlier.length
  );
}

/** Some folders count in tens, to leave room in between. */
function stepOf(numbers: readonly number[]): number {
  return numbers.length > 2 && numbers.every((number) => number % 10 === 0) ? 10 : 1;
}

/** Returns the number that follows all of the sequence and `skipped` more, written as its last one is. */
export function nextNumber(sequence: readonly SequenceMember[], skipped: number): string {
  const taken = sequence.filter(({ number }) => !/^9{4,}$/.test(number));
  const { written } = (taken.length > 0 ? taken : sequence).reduce((a, b) => (isAfter(b, a) ? b : a));
  const step = stepOf([...new Set(taken.map(({ number }) => Number(number)))]);
  return written.replace(/\d+$/, (last) =>
    String(BigInt(last) + BigInt(step * (skipped + 1))).padStart(last.length, "0"),
  );
}

export function isAfter(a: SequenceMember, b: SequenceMember): boolean {
  const [first, second] = [a, b].map(({ number }) => number.split(".").map(BigInt));
  const at = first.findIndex((part, index) => part !== second[index]);
  return at >= 0 && first[at] > (second[at] ?? -1n);
}
