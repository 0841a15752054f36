/** What a card's text says. */
import { NOTE, plainNumber } from "./names.ts";
import { type Field, readHead, readSections, type Section } from "./outline.ts";

export const LOG_SECTION = "Phase log";

const ITEM =
  /^(?<indent>\s*)(?<bullet>[-*+]\s+|\d+[.)]\s+(?=[[*`]*#?\d))?(?:\[[ xX]\]\s+)?[[*`]*(?<number>#?\d+(?!\w))?/;
const ENTRY = /^\s*[-*+]\s+(\d{4}-\d\d-\d\d \d\d:\d\d)\s+·\s+(.*\S)/;
const REPORT_MARK = /^<!-- run (\w+) -->\r?$/gm;

export interface LogEntry {
  /** `YYYY-MM-DD HH:MM`, in UTC. */
  readonly at: string;
  readonly text: string;
}

/** JSON, and remembered by blob id. */
export interface CardContent {
  readonly title: string;
  readonly type: string | null;
  readonly assignee: string | null;
  readonly dependsOn: readonly string[];
  readonly needsPlan: boolean;
  /** The runs whose reports it holds. */
  readonly reportedRuns: readonly string[];
  readonly phase?: {
    /** Each item's number, or else its line. */
    readonly items: readonly (string | { readonly line: string })[];
    readonly parallel: string | null;
    readonly log: readonly LogEntry[];
  };
}

export function readCard(text: string): CardContent {
  const { title, fields } = readHead(text);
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

export function reportMark(runId: string): string {
  return `<!-- run ${runId} -->`;
}

/** Of a field that holds a word or a name, and so one line. */
function plainValue(field: Field | undefined): string | null {
  const line = field?.lines.find(({ text }) => text.trim());
  return line?.text.split(NOTE)[0].replace(/\\$/, "").trim() || null;
}

function dependenciesIn({ lines }: Field): string[] {
  let text = lines
    .map((line) => line.text.trim())
    .join("\n")
    .replace(/\[(#?\d+)[^\]]*\]\([^)]*\)/g, "$1")
    .replace(/[*`]/g, "");
  // Innermost first, since a remark may hold another.
  for (let before = ""; before !== text; )
    [before, text] = [text, text.replace(/\([^()]*\)|\[[^[\]]*\]/g, " ")];
  const list = text
    .split(NOTE)[0]
    // A further line that does not go on with the list is prose.
    .split(/(?<!(?:^|[,;&]|\band) *)\n(?! *(?:[,#\d]|and\b))/i)[0];
  return list.split(/[,;&]|\band\b/i).flatMap((item) => {
    const numbers = /^\s*(?:(?:cards?|tasks?)\s+)?((?:#?\d+(?![\w-]|\.\d)\s*)+)/i.exec(item)?.[1];
    return numbers?.match(/\d+/g)?.map(plainNumber) ?? [];
  });
}

/** A line with neither a bullet nor a number is prose, and an indented one goes on with the item above it. */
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
    const [, at, text] = ENTRY.exec(line.text) ?? [];
    return text ? [{ at, text }] : [];
  });
}
