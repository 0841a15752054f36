/** Reads a phase's list of cards. A line that may name a card is read whole, or is a fault. */
import { quote } from "./faults.ts";
import { type Field, isBreak } from "./fields.ts";
import { knownName } from "./labels.ts";
import { LOG_ENTRY, plainNumber } from "./names.ts";
import { isCardLike, markedNumbers, NumberList, plainWords, startsWithNumber } from "./numbers.ts";
import { headingWords, type ListItem, listItemOf, type OutlineLine, readLines } from "./outline.ts";
import { isDivider, type MarkdownRow, rowOf, type Table, tablesIn } from "./tables.ts";

const LIST_NAME =
  /^(?:cards|card list|member cards)(?: (?:in (?:this|the) phase|in (?:running )?order|to run|\(.*\)))?$/i;
const CARD_COLUMN = /^(?:(?:card|task|member)s?(?: ?(?:#|id|no\.?|number))?|id)$/i;
const NUMBER_COLUMN = /^(?:#|no\.?|nr\.?|number)$/i;
const POSITION_COLUMN = /^(?:order|step|position|seq\.?|wave)$/i;
/** Numbers that a sentence lists, as in "Backend: 2, 3" or "Then 4". */
const LISTED_IN_PROSE =
  /^(\d+)\b|(?:[:,(]|\b(?:then|and|also|plus|first|next|finally|last|run)) ?(\d+)(?=$|[,;)]|\.(?!\d)|-\d| (?:[\u2014\u2013-]|and\b|then\b))/gi;

/** A line that starts a list of cards, and the lines that belong to it. */
interface ListSection {
  readonly heading: OutlineLine;
  readonly name: string;
  readonly lines: readonly OutlineLine[];
}

/** A line of the list, with its words freed of markup. */
type Item = ListItem & { readonly line: OutlineLine };

export interface MemberList {
  /** The line of the list's heading. */
  readonly line: number;
  /** Whether there is nothing at all below the heading. */
  readonly isBlank: boolean;
  readonly numbers: NumberList;
}

/** Returns `undefined` if the card has no heading for a list. */
export function readMemberList(text: string, fields: readonly Field[]): MemberList | undefined {
  const ofFields = new Set(
    fields
      .filter(({ name, standing }) => knownName(name) && standing !== "prose")
      .map(({ line }) => line.number),
  );
  const sections = listSections(readLines(text).filter((line) => line.level || !ofFields.has(line.number)));
  const named = sections.filter(({ name }) => LIST_NAME.test(name));
  const section = named.find(({ heading, name }) => heading.level === 2 && /^cards$/i.test(name)) ?? named[0];
  if (!section) return undefined;
  const numbers = readItems(section.lines);
  const listed = new Set(numbers.mentions.map(({ number }) => number));
  for (const { heading, lines } of sections.filter((other) => other !== section))
    if (readItems(lines).mentions.some(({ number }) => !listed.has(number)))
      numbers.fault(
        heading.number,
        "a second list of cards starts here; join the two, or give this one another heading",
      );
  return { line: section.heading.number, isBlank: section.lines.every(isBreak), numbers };
}

/** Returns what stands below each heading that starts with "Cards". A line such as `**Cards:**` serves as a heading too. */
function listSections(lines: readonly OutlineLine[]): ListSection[] {
  const sections: ListSection[] = [];
  let open: (ListSection & { lines: OutlineLine[] }) | undefined;
  for (const line of lines) {
    const endsAt = open?.heading.level ? Math.max(open.heading.level, 2) : 6;
    if (line.level && line.level <= endsAt) open = undefined;
    if (open) {
      if (!LOG_ENTRY.test(line.text)) open.lines.push(line);
      continue;
    }
    if (line.isAside || !/card/i.test(line.outsideCode)) continue;
    const [name, ...value] = plainWords(headingWords(listItemOf(line.outsideCode).words)).split(/ ?: ?/);
    if (!LIST_NAME.test(name) && !(line.level > 1 && /^cards\b/i.test(name))) continue;
    // In `**Cards:** 2, 3`, the list starts on the same line.
    open = { heading: line, name, lines: [{ ...line, level: 0, shown: value.join(": ") }] };
    sections.push(open);
  }
  return sections;
}

function readItems(lines: readonly OutlineLine[]): NumberList {
  const list = new NumberList();
  const tableOf = new Map(
    tablesIn(lines).flatMap((table) => [table.head, ...table.rows].map(({ line }) => [line, table] as const)),
  );
  const items = lines.map((line): Item => {
    const item = listItemOf(line.level ? headingWords(line.shown) : line.shown);
    return { ...item, line, words: plainWords(item.words) };
  });
  // In "1. 13" the first number is a position. In a list such as "13. Cart totals", it is the card.
  const hasPositions = items.some(
    ({ position, words }) => position && (Number(position) <= 1 || isCardLike(words)),
  );
  const hasBullets = items.some(({ hasBullet, line }) => hasBullet && !line.level);
  const prose: Item[] = [];
  let indentAbove: number | undefined;
  for (const item of items) {
    const { line, position, indent, words } = item;
    const table = tableOf.get(line);
    if (line.level) indentAbove = undefined;
    if (table?.head.line === line) readTable(list, table);
    if (table || isBreak(line) || isDivider(line) || !words) continue;
    if (words.startsWith("|")) readRow(list, rowOf(line), 0);
    else if (indentAbove !== undefined && indent > indentAbove + 1) checkDetail(list, item);
    else if (isItem(item, hasBullets)) {
      indentAbove = line.level ? undefined : indent;
      const isCard = position && !hasPositions && !startsWithNumber(words);
      readItem(list, isCard ? `${position} — ${words}` : words, line);
    } else prose.push(item);
  }
  checkProse(list, prose);
  return list;
}

/** Among bullets, a line without one that goes on as a sentence, such as "13 comes first", is prose. */
function isItem({ line, hasBullet, words }: Item, hasBullets: boolean): boolean {
  if (line.level) return isCardLike(words);
  return hasBullet || (startsWithNumber(words) && !(hasBullets && /^\D*\d+ \p{Ll}/u.test(words)));
}

function checkDetail(list: NumberList, { line, words }: Item): void {
  if (isCardLike(words))
    list.fault(
      line.number,
      `${quote(words)} is indented under another item; unindent it if it is a card, or else reword it`,
    );
}

/** Prose may speak of the cards in the list, but one that it alone names would be dropped. */
function checkProse(list: NumberList, prose: readonly Item[]): void {
  const listed = new Set(list.mentions.map(({ number }) => number));
  for (const { line, words } of prose) {
    const inSentence = [...words.matchAll(LISTED_IN_PROSE)].map(([, first, later]) =>
      plainNumber(first ?? later),
    );
    const missed = [...inSentence, ...markedNumbers(words)].find((number) => !listed.has(number));
    if (missed)
      list.fault(
        line.number,
        `${quote(words)} names card ${missed} outside any item; make it an item, or move the words out of the list`,
      );
  }
}

function readItem(list: NumberList, words: string, line: OutlineLine): void {
  const before = list.mentions.length;
  const rest = list.take(words.replace(/^\[(?=#?\d)/, ""), line.number);
  if (rest === undefined) {
    list.fault(
      line.number,
      `the item ${quote(line.text)} has no number; start it with its card's, as in "- 13"`,
    );
    return;
  }
  // In "13 and 2 more", the 2 is no card. In "#2 Cart and #3 Payment" or "2 or 3", the 3 is one.
  const mayCount = list.mentions.length > before + 1 && /^ \p{Ll}/u.test(rest) && !words.includes("#");
  if (
    mayCount ||
    /^\D*(?:[,;&+]|\b(?:and|then)) ?(?:#|card )\d|^ (?:or|before|after|with) #?\d+$/i.test(rest)
  )
    list.faultSeveral(words, line.number);
  else list.checkRest(words, rest, line.number);
}

function readTable(list: NumberList, { head, rows }: Table): void {
  const names = head.cells.map(({ text }) => plainWords(text));
  // A table that has no titles starts with a card.
  const all = isCardLike(names[0] ?? "") ? [head, ...rows] : rows;
  const wordsIn = (column: number): string[] => all.map(({ cells }) => plainWords(cells[column]?.text ?? ""));
  const numbered = names.flatMap((name, column) =>
    wordsIn(column).some(isCardLike) && !POSITION_COLUMN.test(name) && !knownName(name)
      ? { name, column }
      : [],
  );
  const chosen =
    numbered.find(({ name }) => CARD_COLUMN.test(name)) ??
    numbered.find(
      ({ name, column }) => NUMBER_COLUMN.test(name) && (numbered.length === 1 || wordsIn(column)[0] !== "1"),
    ) ??
    (numbered.length === 1 && numbered[0].column === 0 ? numbered[0] : undefined);
  if (chosen) for (const row of all) readRow(list, row, chosen.column);
  else if (all.length > 0)
    list.fault(
      head.line.number,
      'it is not clear which column of this table holds the cards; put their numbers in a column "Card"',
    );
}

function readRow(list: NumberList, { line, cells }: MarkdownRow, column: number): void {
  readItem(list, plainWords(cells[column]?.text ?? ""), line);
}
