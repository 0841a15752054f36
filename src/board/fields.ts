/** Finds a card's title and fields, and judges by its place how surely each field is meant as one. */
import { firstLabel, isSafeguard, knownName, type Label, laterLabels } from "./labels.ts";
import { LOG_ENTRY, NOTE } from "./names.ts";
import { type CardLine, headOf, listItemOf, type OutlineLine, readLines } from "./outline.ts";
import { tablesIn } from "./tables.ts";

/** The sections in which Branchyard quotes an agent. */
const REPORT_SECTION = /^(?:\w+ report|approved plan)\b/;
/** What parts two fields on one line, or a sentence from a field that follows it. */
const PARTING = /(?:\s{0,3}(?:[.,;|\u00b7\u2022/([\u2014\u2013]|\s-|<br\s?\/?>)\s{0,3}|\s{2,8})$/i;
const MAY_BE_VALUE = /^\W*$|^\s*[^\s\p{L}]|\d|requir|need|mandator|yes|true|before|first/iu;
const RULE = /^[\s=_*+-]+$/;
const OTHER_FIELD = /^[*_]*\p{L}[\p{L} _-]{0,24}[*_]*:[*_]*(?:\s|$)/u;

/**
 * Where a field stands:
 * - `header`: among the fields at the top of the card.
 * - `line`: at the start of a line lower down, or in a quote.
 * - `heading`: it is a heading, and its value may be the section below.
 * - `prose`: inside a sentence or a table, where the words may be meant otherwise.
 */
export type Standing = "header" | "line" | "heading" | "prose";

export interface Field {
  readonly name: string;
  readonly standing: Standing;
  readonly line: OutlineLine;
  /** It is unset for a cell of a table, whose column bears the name. */
  readonly label?: Label;
  /** The part of the value that is on `line`. */
  readonly value: CardLine;
  /** Whether no other field is on the line. */
  readonly isAlone: boolean;
  /** The lines that follow, up to the next field or heading. The value may go on in them. */
  readonly below: OutlineLine[];
}

export interface CardFields {
  readonly title?: OutlineLine;
  readonly fields: readonly Field[];
}

/** How far a reading has come in the card. */
interface Place {
  /** Only the title and fields have come so far. */
  isAtTop: boolean;
  isBelowSubheading: boolean;
  /** Whether the paragraph holds a field. */
  isAmongFields: boolean;
  /** Whether the line above stops in the middle of a sentence or a note. */
  isMidSentence: boolean;
}

/** Cards are long, so what is below the first `##` heading is parsed only if it may hold a field. */
export function readFields(text: string): CardFields {
  const head = headOf(text);
  // The heading itself may be a field, so it is looked at with the rest.
  const rest = text.slice(Math.max(head.lastIndexOf("\n"), head.lastIndexOf("\r"), 0));
  const lines = readLines(rest.split(/[\r\n]+/).some(mayHoldField) ? text : head);
  const title = lines.find(({ level, section }) => level === 1 && section === undefined);
  return {
    title,
    fields: fieldsIn(
      lines.filter((line) => line !== title && !isFromOutside(line)),
      !!title,
    ),
  };
}

/** Returns the header's field of this name. One in bold wins over one that is not. */
export function headerField({ fields }: CardFields, name: string): Field | undefined {
  const named = fields.filter((field) => field.name === name && field.standing === "header");
  return named.find(({ label }) => label?.isBold) ?? named[0];
}

/** Returns the lines below a field that are still in its paragraph. */
export function wrappedLines({ below }: Field): OutlineLine[] {
  const end = below.findIndex((line) => isBreak(line) || listItemOf(line.shown).hasBullet || isRow(line));
  return end < 0 ? below : below.slice(0, end);
}

/** Returns a value of one line, which may stand on the line below its label. */
export function shortValue(field: Field): CardLine {
  const [next] = wrappedLines(field);
  if (field.value.text || !next || looksLikeField(next)) return field.value;
  return trimmed(next, 0, next.shown.length);
}

/** Whether a line starts like a field of any name, such as `Priority: High`. */
export function looksLikeField({ shown }: OutlineLine): boolean {
  return OTHER_FIELD.test(listItemOf(shown).words);
}

/** Whether a line is blank, or a rule. */
export function isBreak({ shown }: OutlineLine): boolean {
  return /^[\s>]*$/.test(shown) || RULE.test(shown);
}

/** A quick look at a line, with no regard to Markdown. A list of cards may have safeguards in the columns of a table. */
function mayHoldField(line: string): boolean {
  if (/^\s*#+\W*cards/i.test(line) || line.includes("\u001b")) return true;
  const first = firstLabel(line);
  const isWordOfProse =
    first?.joint === "none" && first.start === 0 && !MAY_BE_VALUE.test(line.slice(first.written.length));
  const labels = [...(first && !isWordOfProse ? [first] : []), ...laterLabels(line, 0)];
  return labels.some(({ name }) => name === "type" || isSafeguard(name));
}

function isRow({ shown }: OutlineLine): boolean {
  return /^[\s>]*\|/.test(shown);
}

/** Whether Branchyard wrote the line from the words of an agent or a host, which must never make a field. */
function isFromOutside({ text, level, section = "" }: OutlineLine): boolean {
  return LOG_ENTRY.test(text) || (REPORT_SECTION.test(section) && (level === 2 || text.startsWith(">")));
}

function fieldsIn(lines: readonly OutlineLine[], hasTitle: boolean): Field[] {
  const fields: Field[] = [];
  const cells = cellsInColumns(lines);
  const place: Place = {
    isAtTop: true,
    isBelowSubheading: false,
    isAmongFields: false,
    isMidSentence: false,
  };
  // A card without a `#` title may have a plain line for one.
  const plainTitle = hasTitle ? undefined : lines.find((line) => !isBreak(line));
  let open: Field | undefined;
  for (const line of lines) {
    if (isBreak(line) || line.level || listItemOf(line.shown).hasBullet || isRow(line))
      Object.assign(place, { isAmongFields: false, isMidSentence: false });
    if (line.level) Object.assign(place, { isAtTop: false, isBelowSubheading: true });
    const inColumns = cells.get(line);
    const found = inColumns ? columnFields(line, inColumns, place) : fieldsOnLine(line, place);
    fields.push(...found);

    const startsWithField = found.some(({ standing }) => standing !== "prose");
    if (line.level || inColumns || startsWithField) open = undefined;
    open?.below.push(line);
    if (!inColumns) open = found.at(-1) ?? open;
    if (isBreak(line) || line.level || isRow(line)) continue;
    const isFieldLike = startsWithField || (place.isAtTop && (looksLikeField(line) || line === plainTitle));
    const isPartOfValue = place.isAmongFields || (open?.name === "depends on" && /\d/.test(line.shown));
    place.isAtTop &&= isFieldLike || isPartOfValue;
    place.isAmongFields ||= isFieldLike;
    place.isMidSentence =
      (!isFieldLike || NOTE.test(listItemOf(line.shown).words)) && !/[.!?)]$/.test(line.shown.trimEnd());
  }
  return fields;
}

function fieldsOnLine(line: OutlineLine, place: Place): Field[] {
  const { outsideCode } = line;
  const found = firstLabel(outsideCode);
  // A sentence may happen to wrap just before "depends on".
  const first =
    found?.joint === "none" && place.isMidSentence && /^\p{Ll}/u.test(found.written) ? undefined : found;
  const standing = first && standingOf(first, line, place);
  const labels = first && standing ? [{ label: first, standing, from: first.start }] : [];
  const noteAt = first ? outsideCode.slice(first.end).search(NOTE) : -1;
  for (const label of line.level ? [] : laterLabels(outsideCode, first?.end ?? 0)) {
    const parting = PARTING.exec(outsideCode.slice(Math.max(label.start - 12, 0), label.start))?.[0] ?? "";
    const from = Math.max(label.start - parting.length, labels.at(-1)?.label.end ?? 0);
    const isInNote = !!first && noteAt >= 0 && first.end + noteAt < label.start;
    if (standing && first?.joint === "colon" && !isInNote && (parting || label.isBold))
      labels.push({ label, standing, from });
    else if (parting && isSafeguard(label.name)) labels.push({ label, standing: "prose", from });
  }
  return labels.map(({ label, standing }, index) => ({
    name: label.name,
    standing,
    line,
    label,
    value: valueAfter(label, line, labels[index + 1]?.from),
    isAlone: labels.length === 1,
    below: [],
  }));
}

function standingOf(label: Label, line: OutlineLine, place: Place): Standing {
  if (line.level) return "heading";
  if (place.isMidSentence && !place.isAmongFields) {
    // A sentence that happens to wrap before a label goes on for more than a word or two.
    const [value] = line.shown.slice(label.end).split(NOTE);
    const isTerse = value.replace(/\(.*/, "").trim().split(/\s+/).length <= 2;
    return label.joint === "colon" && isTerse ? "line" : "prose";
  }
  if (line.section !== undefined) return isRow(line) ? "prose" : "line";
  if (line.isAside) return "line";
  if (place.isAtTop) return "header";
  if (label.joint !== "colon") return "line";
  if (label.isBold && line.shown.slice(0, label.start).trim() === "") return "header";
  // Below the description, "Status: 404" is more likely part of it, and a move must not overwrite that.
  return !place.isBelowSubheading && ["type", "assignee", "parallel"].includes(label.name)
    ? "header"
    : "line";
}

function valueAfter(label: Label, line: OutlineLine, until = line.shown.length): CardLine {
  let [start, end] = [label.end, until];
  if (isRow(line)) {
    // In `| **Plan:** | required |`, the value is in the next cell.
    if (line.shown[start - 1] !== "|") start += /^\s*\|/.exec(line.shown.slice(start))?.[0].length ?? 0;
    const bar = line.shown.indexOf("|", start);
    if (bar >= 0) end = Math.min(end, bar);
  }
  const closing = label.isOpen ? line.shown.slice(start, end).search(/[*_]{1,3}(?!\w)|<\//) : -1;
  const value = trimmed(line, start, Math.max(start, end));
  // Only the emphasis is left out. What follows it may be more of the value.
  return closing >= 0 && /^(?:[*_]+|<\/\w+>)\s*$/.test(line.shown.slice(start + closing, end))
    ? trimmed(line, start, start + closing)
    : value;
}

/** Returns a part of a line without the spaces around it. An empty part comes after one space, if there is one. */
function trimmed(line: OutlineLine, from: number, until: number): CardLine {
  const part = line.shown.slice(from, until);
  const text = part.trim();
  const start = line.start + from + (text ? part.indexOf(text) : Math.min(part.length, 1));
  return { text, start, end: start + text.length };
}

type NamedCell = { readonly name: string; readonly value: CardLine };

/** Returns the cells of each row of the tables that name fields along their head, and not down their first column. */
function cellsInColumns(lines: readonly OutlineLine[]): Map<OutlineLine, NamedCell[]> {
  return new Map(
    tablesIn(lines).flatMap(({ head, rows }): [OutlineLine, NamedCell[]][] => {
      const names = head.cells.map(({ text }) => knownName(text));
      if (!names.some((name, column) => name && (column > 0 || names.length !== 2))) return [];
      const named = (cells: readonly CardLine[]): NamedCell[] =>
        cells.flatMap((value, column) => (names[column] ? { name: names[column], value } : []));
      return [
        [head.line, []],
        ...rows.map(({ line, cells }): [OutlineLine, NamedCell[]] => [line, named(cells)]),
      ];
    }),
  );
}

/** A table in the description is about other things than the card, but one in a phase's list is about its members. */
function columnFields(line: OutlineLine, cells: readonly NamedCell[], { isAtTop }: Place): Field[] {
  if (line.section !== undefined && !line.section.startsWith("cards")) return [];
  const standing = isAtTop ? "header" : "prose";
  return cells.map(({ name, value }) => ({ name, standing, line, value, isAlone: false, below: [] }));
}
