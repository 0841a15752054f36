/** Reads a card's text: its title and fields, and a phase's list and log. */
import { REPAIR_ATTEMPTS_MAX } from "../limits.ts";
import { groupBy } from "../util/collections.ts";
import { readDependencies } from "./dependencies.ts";
import { LIST_REMEDY, type LineFault, quote } from "./faults.ts";
import { type CardFields, type Field, headerField, readFields, shortValue } from "./fields.ts";
import { type MemberList, readMemberList } from "./member-list.ts";
import { LOG_ENTRY, NOTE } from "./names.ts";
import { type Mention, plainWords } from "./numbers.ts";
import { headingWords, readSections, type Section } from "./outline.ts";
import { readPlanFields } from "./plan-field.ts";

export const LOG_SECTION = "Phase log";

const STARTED_ALONE = /\u00b7 run started on task\//;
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
  /** How many repairs it allows, if it says. */
  readonly repairs?: number;
  /** The issue of the forge that its pull request closes. */
  readonly closes?: number;
  /** Set if the card is no phase, and has been run alone. */
  readonly ownLog?: readonly LogEntry[];
  /** The ids of the runs whose reports are on the card. */
  readonly reportedRuns: readonly string[];
  /** Set if the card has `Type: Phase`. */
  readonly phase?: {
    /** The numbers in its list, in order and with any repeats. */
    readonly items: readonly string[];
    readonly parallel: string | null;
    readonly log: readonly LogEntry[];
  };
  /** The lines that ask for something and cannot be read. No work may start on a card that has one. */
  readonly faults: readonly LineFault[];
  /** The line of each of `dependsOn` and of a phase's `items`, and that of its list's heading. */
  readonly lines: {
    readonly dependsOn: readonly number[];
    readonly items?: readonly number[];
    readonly list?: number;
  };
}

export function readCard(text: string): CardContent {
  const found = readFields(text);
  const { title, fields } = found;
  const plan = readPlanFields(fields);
  const dependencies = readDependencies(fields);
  const dependsOn = firstOfEach(dependencies.mentions);
  const { phase, list, faults } = readPhase(text, found);
  const repairs = readRepairs(headerField(found, "repairs"));
  const ownLog = !phase && STARTED_ALONE.test(text) ? readSections(text).flatMap(entriesIn) : [];
  return {
    title: headingWords(title?.text ?? "").replace(/^#?\d+(?:\s*[\u2014\u2013:]|\s+--?|\.)\s+/, ""),
    type: phase ? "Phase" : plainValue(headerField(found, "type")),
    assignee: plainValue(headerField(found, "assignee")),
    dependsOn: dependsOn.map(({ number }) => number),
    needsPlan: plan.needsPlan,
    repairs: typeof repairs === "number" ? repairs : undefined,
    closes: Number(/^#(\d{1,9})$/.exec(plainValue(headerField(found, "closes")) ?? "")?.[1]) || undefined,
    ownLog: ownLog.length > 0 ? ownLog : undefined,
    reportedRuns: [...text.matchAll(REPORT_MARK)].map(([, id]) => id),
    phase,
    faults: [
      ...plan.faults,
      ...dependencies.faults,
      ...faults,
      ...(typeof repairs === "object" ? [repairs] : []),
    ],
    lines: {
      dependsOn: dependsOn.map(({ line }) => line),
      items: list?.numbers.mentions.map(({ line }) => line),
      list: list?.line,
    },
  };
}

/** Returns the comment that marks a run's report on a card, so that the report is never added twice. */
export function reportMark(runId: string): string {
  return `<!-- run ${runId} -->`;
}

function readPhase(
  text: string,
  found: CardFields,
): Pick<CardContent, "phase" | "faults"> & { list?: MemberList } {
  const typeWords = (field: Field): string => plainWords(plainValue(field) ?? "");
  const claims = found.fields.filter(
    (field) => field.name === "type" && field.standing !== "prose" && /\bphases?\b/i.test(typeWords(field)),
  );
  if (claims.length === 0) return { faults: [] };
  const list = readMemberList(text, found.fields);
  // Without a list, only "Phase" itself is taken at its word, and not "Phase 2 cleanup".
  const type = claims.find(
    (field) => field.standing === "header" && (list || /^phase\W*$/i.test(typeWords(field))),
  );
  if (!type) {
    const why = "Type: Phase is not among the card's fields; move it to a line of its own below the title";
    return { faults: list ? [{ line: claims[0].line.number, why }] : [] };
  }

  const faults = [...(list?.numbers.faults ?? [])];
  const items = list?.numbers.mentions.map(({ number }) => number) ?? [];
  if (items.length === 0 && faults.length === 0 && !list?.isBlank)
    faults.push({
      line: list?.line ?? type.line.number,
      why: `no cards of this phase can be read; ${LIST_REMEDY}`,
    });
  const parallelField = headerField(found, "parallel");
  const parallel = plainWords(plainValue(parallelField) ?? "").replace(/\.$/, "") || null;
  if (parallelField && parallel && !/^0*[1-9]\d*$/.test(parallel))
    faults.push({
      line: parallelField.line.number,
      why: `Parallel is ${quote(parallel)}; make it a whole number from 1`,
    });
  return { phase: { items, parallel, log: readSections(text).flatMap(entriesIn) }, list, faults };
}

/** A value of several words is taken for prose, as in "Repairs: the roof and the gate". */
function readRepairs(field: Field | undefined): number | LineFault | undefined {
  const value = plainWords(plainValue(field) ?? "").replace(/\.$/, "");
  if (!field || /^\D*\s|^$/.test(value)) return undefined;
  const attempts = /^(?:no|none|off)$/i.test(value)
    ? 0
    : Number(/^(\d+)(?: attempts?| times?)?$/i.exec(value)?.[1]);
  if (attempts <= REPAIR_ATTEMPTS_MAX) return attempts;
  const why = `Repairs is ${quote(value)}; make it a whole number from 0 to ${REPAIR_ATTEMPTS_MAX}`;
  return { line: field.line.number, why };
}

/** Returns the value of a one-line field, such as a type or a name, without its note. */
function plainValue(field: Field | undefined): string | null {
  return (field && shortValue(field).text.split(NOTE)[0].replace(/\\$/, "").trim()) || null;
}

function firstOfEach(mentions: readonly Mention[]): Mention[] {
  return [...groupBy(mentions, ({ number }) => number).values()].map(([first]) => first);
}

function entriesIn({ name, lines }: Section): LogEntry[] {
  if (name !== LOG_SECTION.toLowerCase()) return [];
  return lines.flatMap((line) => {
    const [, at, text] = LOG_ENTRY.exec(line.text) ?? [];
    return text ? [{ at, text }] : [];
  });
}
