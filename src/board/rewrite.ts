/** Changes to a card's text. Each leaves every other byte as it was, and uses the card's own kind of line end. */
import { LOG_SECTION } from "./card.ts";
import { type Field, headerField, isBreak, readFields, shortValue, wrappedLines } from "./fields.ts";
import { isSafeguard, type Label } from "./labels.ts";
import { NOTE, oneLine } from "./names.ts";
import { closerOf, listItemOf, readSections } from "./outline.ts";
import { isDivider } from "./tables.ts";

/**
 * Sets a field's value, and keeps a note after the old value. A new field goes after the others and is spelled as
 * they are, or else goes below the title.
 */
export function setField(text: string, name: string, value: string): string {
  const found = readFields(text);
  const field = headerField(found, name.toLowerCase());
  if (field) {
    const { text: written, start } = shortValue(field);
    const old = written.split(NOTE)[0].replace(/\\$/, "").trimEnd();
    const gap = !old && /\S/.test(text[start - 1]) ? " " : "";
    // A dash that stood in place of a value stays, and becomes a note.
    const beforeNext = !old && /\S/.test(text[start] ?? "") ? " " : "";
    return splice(text, start, start + old.length, gap + oneLine(value) + beforeNext);
  }
  const model = modelField(found.fields);
  if (model?.label) {
    const { end } = wrappedLines(model).at(-1) ?? model.line;
    return splice(text, end, end, `\n${spelledLike(model, model.label, name, oneLine(value))}`);
  }
  const line = `**${name}:** ${oneLine(value)}`;
  const { title } = found;
  if (title)
    return splice(
      text,
      title.end,
      title.end,
      `\n\n${line}${/^\r?\n\S/.test(text.slice(title.end)) ? "\n" : ""}`,
    );
  const start = Number(text.startsWith("\ufeff"));
  return splice(text, start, start, `${line}\n\n`);
}

/** Removes a field whose value is one line, such as `Assignee`. One that shares its line loses only its value. */
export function removeField(text: string, name: string): string {
  const field = headerField(readFields(text), name.toLowerCase());
  if (!field) return text;
  const value = shortValue(field);
  if (!field.isAlone || isDivider(field.below[0])) return splice(text, value.start, value.end, "");
  const { end } = value === field.value ? field.line : field.below[0];
  const [before, after] = [text.slice(0, field.line.start), text.slice(end)];
  // If the field is the card's last line and has no line end, the line end before it goes instead.
  return after ? before + after.replace(/^(\r\n|\r|\n)/, "") : before.replace(/(\r\n|\r|\n)$/, "");
}

/** Returns the field that a new one follows: the last that is spelled like the first, and has nothing hanging below it. */
function modelField(fields: readonly Field[]): Field | undefined {
  const header = fields.filter((field) => {
    const next = field.below.slice(wrappedLines(field).length).find((line) => !isBreak(line));
    const hasList =
      isSafeguard(field.name) && !!next && (!field.value.text || listItemOf(next.shown).hasBullet);
    return (
      field.standing === "header" && field.label?.joint === "colon" && !hasList && !isDivider(field.below[0])
    );
  });
  const leadOf = ({ line, label }: Field): string => line.text.slice(0, label?.writtenAt).replace(/\d+/, "1");
  const last = header.findLast((field) => leadOf(field) === leadOf(header[0]));
  return last && header.findLast(({ line }) => line === last.line);
}

function spelledLike({ line, isAlone }: Field, label: Label, name: string, value: string): string {
  const lead = line.text.slice(0, label.writtenAt).replace(/\[[ xX]\] /, "");
  if (isAlone && lead.includes("|")) return `| ${name} | ${value} |`;
  const bullet = /^\s*(?:[-*+]|\d+[.)])\s+/.exec(lead)?.[0] ?? "";
  return label.isBold ? `${bullet}**${name}:** ${value}` : `${bullet}${name}: ${value}`;
}

export function appendSection(text: string, heading: string, body: string): string {
  const closer = closerOf(text);
  const ended = /[\r\n]$/.test(text) ? "" : "\n";
  const gap = closer || !/\n\r?\n$/.test(text) ? "\n" : "";
  return splice(
    text,
    text.length,
    text.length,
    `${ended}${closer && `${closer}\n`}${gap}## ${heading}\n\n${body}\n`,
  );
}

export function appendLog(text: string, entries: readonly string[], nowMs: number): string {
  const lines = entries.map((entry) => `- ${formatStamp(nowMs)} · ${oneLine(entry)}`).join("\n");
  const log = readSections(text).findLast(({ name }) => name === LOG_SECTION.toLowerCase());
  if (!log || (log.end >= text.trimEnd().length && closerOf(text)))
    return appendSection(text, LOG_SECTION, lines);
  const endsWithEntry = log.lines.at(-1)?.end === log.end;
  return splice(text, log.end, log.end, `${endsWithEntry ? "\n" : "\n\n"}${lines}`);
}

/** Returns the text as a block quote, in which nothing can pass for a field, a heading or a log entry. */
export function quoted(text: string): string {
  return text
    .trim()
    .toWellFormed()
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line) => `> ${line.replace(/(?!\t)\p{Cc}/gu, "")}`.trimEnd())
    .join("\n");
}

/** Formats a time as `YYYY-MM-DD HH:MM`, in UTC. */
export function formatStamp(ms: number): string {
  return new Date(ms).toISOString().slice(0, 16).replace("T", " ");
}

function splice(text: string, start: number, end: number, insert: string): string {
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  return text.slice(0, start) + insert.replaceAll("\n", lineEnd) + text.slice(end);
}
