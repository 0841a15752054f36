/** Reads a card's text: its title and fields, and a phase's list and log. */
import { NOTE, plainNumber } from "./names.ts";
import { type Field, readHeader, readSections, type Section } from "./outline.ts";

export const LOG_SECTION = "Phase log";

/** The start of a list item: a bullet, a checkbox and a card number, each of which may be missing. */
const ITEM =
  /^(?<indent>\s*)(?<bullet>[-*+]\s+|\d+[.)]\s+(?=[[*`]*#?\d))?(?:\[[ xX]\]\s+)?[[*`]*(?<number>#?\d+(?!\w))?/;
const LOG_ENTRY = /^\s*[-*+]\s+(\d{4}-\d\d-\d\d \d\d:\d\d)\s+·\s+(.*\S)/;
const REPORT_MARK = /^<!-- run (\w+) -->\r?$/gm;

export interface LogEntry {
  /** `YYYY-MM-DD HH:MM`, in UTC. */
  readonly at: string;
  readonly text: string;
}

/** This is cached as JSON under the card's blob id, so it must stay plain data. */
export interface CardContent {
  readonly title: string;
  readonly type: string | null;
  readonly assignee: string | null;
  readonly dependsOn: readonly string[];
  readonly needsPlan: boolean;
  /** The ids of the runs whose reports are on the card. */
  readonly reportedRuns: readonly string[];
  /** Set if the card has `Type: Phase` and a `## Cards` list. */
  readonly phase?: {
    /** Each item's card number, or its whole line if it has no number. */
    readonly items: readonly (string | { readonly line: string })[];
    readonly parallel: string | null;
    readonly log: readonly LogEntry[];
  };
}

export function readCard(text: string): CardContent {
  const { title, fields } = readHeader(text);
  const value = (name: string): string | null => plainValue(fields.find((field) => field.name === name));
  const type = value("type");
  const sections = type?.toLowerCase() === "phase" ? readSections(text) : [];
  const list = sections.find(({ name }) => name === "cards");
  return {
    title: title?.text.replace(/^#?\d+(?:\s*[—–:]|\s+--?|\.)\s+/, "") ?? "",
    type,
    assignee: value("assignee"),
    dependsOn: [...new Set(fields.filter(({ name }) => name === "depends on").flatMap(dependenciesIn))],
    needsPlan: value("plan")?.toLowerCase() === "required",
    reportedRuns: [...text.matchAll(REPORT_MARK)].map(([, id]) => id),
    phase: list && { items: itemsIn(list), parallel: value("parallel"), log: sections.flatMap(entriesIn) },
  };
}

/** Returns the comment that marks a run's report on a card, so that the report is never added twice. */
export function reportMark(runId: string): string {
  return `<!-- run ${runId} -->`;
}

/** Returns the value of a one-line field, such as a type or a name, without its note. */
function plainValue(field: Field | undefined): string | null {
  const line = field?.lines.find(({ text }) => text.trim());
  return line?.text.split(NOTE)[0].replace(/\\$/, "").trim() || null;
}

/** Returns the card numbers in a `Depends on` field. Numbers inside remarks and notes do not count. */
function dependenciesIn({ lines }: Field): string[] {
  let text = lines
    .map((line) => line.text.trim())
    .join("\n")
    .replace(/\[(#?\d+)[^\]]*\]\([^)]*\)/g, "$1")
    .replace(/[*`]/g, "");
  // Remarks in brackets are removed from the inside out, since one may hold another.
  for (let before = ""; before !== text; )
    [before, text] = [text, text.replace(/\([^()]*\)|\[[^[\]]*\]/g, " ")];
  const list = text
    .split(NOTE)[0]
    // A further line that does not continue the list is prose.
    .split(/(?<!(?:^|[,;&]|\band) *)\n(?! *(?:[,#\d]|and\b))/i)[0];
  return list.split(/[,;&]|\band\b/i).flatMap((item) => {
    const numbers = /^\s*(?:(?:cards?|tasks?)\s+)?((?:#?\d+(?![\w-]|\.\d)\s*)+)/i.exec(item)?.[1];
    return numbers?.match(/\d+/g)?.map(plainNumber) ?? [];
  });
}

/** A line without a bullet is an item only if it starts with a number and is not indented under the item above. */
function itemsIn({ lines }: Section): NonNullable<CardContent["phase"]>["items"] {
  return lines.flatMap(({ text }): (string | { line: string })[] => {
    const { indent = "", bullet, number } = ITEM.exec(text)?.groups ?? {};
    if (!bullet && (!number || indent.length > 1)) return [];
    return [number ? plainNumber(number) : { line: text.trim() }];
  });
}

function entriesIn({ name, lines }: Section): LogEntry[] {
  if (name !== LOG_SECTION.toLowerCase()) return [];
  return lines.flatMap((line) => {
    const [, at, text] = LOG_ENTRY.exec(line.text) ?? [];
    return text ? [{ at, text }] : [];
  });
}
