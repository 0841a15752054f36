/** Reads the cards that a card depends on. What may be a dependency and cannot be read is a fault. */
import { quote } from "./faults.ts";
import { type Field, isBreak, looksLikeField } from "./fields.ts";
import { COMMON_NAME } from "./labels.ts";
import { NOTE } from "./names.ts";
import {
  holdsNumber,
  isCardLike,
  JOINERS_ANYWHERE,
  markedNumbers,
  NumberList,
  plainWords,
  startsWithNumber,
} from "./numbers.ts";
import { listItemOf } from "./outline.ts";
import { isDivider, rowOf } from "./tables.ts";

const NONE = /^(?:(?:none|nothing|no|nil|null|n\/?a)\b\D*|[\s.'~\u2014\u2013-]*)$/i;
/** Names that often introduce other things than cards, such as the packages that the work needs. */
const VAGUE_NAME = /^(?:dependenc|deps|prereq|wait)/i;
/** Numbers that are no cards: a count such as "3 new packages", and "1 minute", "64-bit" or "200 OK". */
const COUNT = /^\d+ (?:\p{L}+ )?\p{Ll}+s\b/u;
const MEASURE = /^\d+[ -](?:sec(?:ond)?|min(?:ute)?|hour|day|week|bit|ok|[kmgt]i?b)(?![\w-])/i;
const REMARK_DEPTH_MAX = 10;

/** One stretch of a field's value: its own line with what wraps, or one item of a list below it. */
interface Entry {
  words: string;
  readonly line: number;
}

/** What the lines below a field are read against. A field with no value on its own line expects a list. */
interface Reading {
  readonly field: Field;
  readonly expectsList: boolean;
  readonly listIndent: number;
}

interface LineBelow {
  readonly words: string;
  readonly indent: number;
  /** Whether no blank line comes before it. */
  readonly isAttached: boolean;
}

/** A line below a field is a new entry, the rest of the one above, words that do not count, or past the value's end. */
type Role = "entry" | "wrap" | "detail" | "end";

export function readDependencies(fields: readonly Field[]): NumberList {
  const list = new NumberList();
  for (const field of fields.filter(({ name }) => name === "depends on")) {
    const isFirm = isFirmField(field);
    for (const entry of entriesOf(field)) {
      if (isFirm) readEntry(list, entry, true);
      else readDoubtfulEntry(list, entry, field);
    }
  }
  return list;
}

/** Whether all of the field's value must be cards. */
function isFirmField({ label, standing }: Field): boolean {
  if (!label) return standing === "header";
  if (standing === "prose" || VAGUE_NAME.test(label.written) || COMMON_NAME.test(label.written)) return false;
  return label.joint === "colon" || (standing === "heading" && label.joint === "none");
}

function entriesOf(field: Field): Entry[] {
  const own = wordsOf(field.value.text.replace(/^(?:[\u2014\u2013]|--?)\s+(?=#?\d)/, ""));
  const entries: Entry[] = isLeadIn(own) ? [] : [{ words: own, line: field.line.number }];
  const listIndent =
    field.below.map(({ shown }) => listItemOf(shown)).find(({ hasBullet }) => hasBullet)?.indent ?? 0;
  const reading = { field, expectsList: entries.length === 0, listIndent };
  for (const [index, line] of field.below.entries()) {
    if (isBreak(line) || isDivider(line) || isDivider(field.below[index + 1])) continue;
    const item = listItemOf(line.shown);
    const isRow = item.words.startsWith("|");
    // The next row of the field's own table, like the next field, ends the value.
    if (
      isRow
        ? field.line.shown.includes("|")
        : !item.hasBullet && field.standing !== "heading" && looksLikeField(line)
    )
      break;
    const words = wordsOf(isRow ? (rowOf(line).cells[0]?.text ?? "") : item.words);
    const last = entries.at(-1);
    const isAttached = index === 0 || !isBreak(field.below[index - 1]);
    const below = { words, isAttached, indent: item.indent };
    const role = item.hasBullet || isRow ? roleOfItem(reading, below) : roleOfLine(reading, below, last);
    if (role === "end") break;
    if (role === "entry") entries.push({ words, line: line.number });
    if (role === "wrap" && last) last.words += ` ${words}`;
  }
  return entries;
}

function roleOfItem(
  { field, expectsList, listIndent }: Reading,
  { words, isAttached, indent }: LineBelow,
): Role {
  if (isCardLike(words)) return "entry";
  if (indent > listIndent + 1) return "detail";
  const own = listItemOf(field.line.shown);
  if (own.hasBullet && indent <= own.indent) return "end";
  return expectsList || (isAttached && startsWithNumber(words)) ? "entry" : "end";
}

function roleOfLine({ field, expectsList }: Reading, { words, isAttached }: LineBelow, last?: Entry): Role {
  if (last && isAttached && continues(last.words, words)) return "wrap";
  if (isCardLike(words) && (isAttached || expectsList)) return "entry";
  if (!last && isLeadIn(words)) return "detail";
  if (field.standing === "heading") return "entry";
  if (!last) return isAttached || markedNumbers(words).length > 0 ? "entry" : "end";
  if (!isAttached) return "end";
  return startsWithNumber(words) && !NOTE.test(last.words) ? "entry" : "detail";
}

/** Whether the words only announce a list, as "these cards:" does. */
function isLeadIn(words: string): boolean {
  return !words || (words.endsWith(":") && !holdsNumber(words));
}

/** Whether a line goes on with the list or the remark that the line above leaves unfinished. */
function continues(above: string, words: string): boolean {
  if (above.lastIndexOf("(") > above.lastIndexOf(")")) return true;
  if (NOTE.test(above)) return false;
  return (
    /(?:[,;&+]|\band)$/i.test(above.slice(-5)) ||
    /^(?:[,;&+(]|(?:and|plus|also|then) (?:card )?#?\d)/i.test(words)
  );
}

/** Brackets around the whole value, as in `[3, 4]`, make no remark. */
function wordsOf(markdown: string): string {
  return plainWords(markdown)
    .replace(/^[([]([#\d\s,'-]*)[)\]]/, (_, numbers: string) => numbers.replaceAll("'", "").trim())
    .replace(/^'(#?\d+)'/, "$1")
    .replace(/\bphases? (?=#?\d)/gi, "card ");
}

/** Reads words that may be about something else: they count if they start with a card, or at least name one. */
function readDoubtfulEntry(list: NumberList, entry: Entry, { label, standing }: Field): void {
  const { words, line } = entry;
  const isMarked = startsWithNumber(words) && !/^\d/.test(words);
  if (COMMON_NAME.test(label?.written ?? "")) {
    if (label?.joint === "colon" && (isMarked || (standing === "header" && isCardLike(words))))
      readEntry(list, entry, false);
    return;
  }
  const isAmount = MEASURE.test(words) || (COUNT.test(words) && !isCardLike(words));
  if (startsWithNumber(words) && !isAmount) readEntry(list, { words: words.split(/\. /)[0], line }, false);
  else if (standing !== "prose" && !NONE.test(words.split(NOTE)[0]) && markedNumbers(words).length > 0)
    faultUnread(list, entry);
}

function readEntry(list: NumberList, entry: Entry, isFirm: boolean): void {
  const { words, line } = entry;
  const bare = withoutRemarks(words);
  const [value] = bare.split(NOTE);
  if (NONE.test(value)) {
    // In "— see #9" or "(the schema, #9)", the only dependency would be lost with the note.
    if (!/\p{L}/u.test(value) && markedNumbers(words).length > 0) faultUnread(list, entry);
    return;
  }
  const rest = list.take(value.trim(), line);
  if (rest !== undefined) list.checkRest(words, rest + bare.slice(value.length), line);
  // What follows a number is its title, but after a comma there should be another number.
  const [title, ...parts] =
    rest === undefined ? ["", ...value.split(JOINERS_ANYWHERE)] : rest.split(JOINERS_ANYWHERE);
  let isUnread = holdsNumber(title);
  for (const part of parts.map((each) => each.trim()).filter((each) => /[\p{L}\p{N}?]/u.test(each))) {
    const partTitle = list.take(part, line);
    isUnread ||=
      partTitle === undefined ? (isFirm && !title.trim()) || holdsNumber(part) : holdsNumber(partTitle);
  }
  if (isUnread) faultUnread(list, entry);
}

/** Remarks are removed from the inside out, since one may hold another. */
function withoutRemarks(words: string): string {
  let bare = words;
  for (let depth = 0; depth < REMARK_DEPTH_MAX; depth++)
    bare = bare.replace(/ ?(?:\([^()]*\)|\[[^[\]]*\])/g, "");
  return bare.trim();
}

function faultUnread(list: NumberList, { words, line }: Entry): void {
  list.fault(
    line,
    `the dependency ${quote(words)} cannot be read as cards; write their numbers, as in "3, 4", and any other words in brackets or after " — "`,
  );
}
