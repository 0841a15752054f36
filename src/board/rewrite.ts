/** Changes to a card's text. Each leaves every other byte as it was, and uses the card's own kind of line end. */
import { LOG_SECTION } from "./card.ts";
import { NOTE, oneLine } from "./names.ts";
import { closerOf, readHeader, readSections } from "./outline.ts";

/** Sets a field's value, and keeps a note after the old value. A new field goes after the others, or the title. */
export function setField(text: string, name: string, value: string): string {
  const { title, fields } = readHeader(text);
  const lines = fields.find((field) => field.name === name.toLowerCase())?.lines;
  if (lines) {
    const line = lines.find((each) => each.text.trim()) ?? lines[0];
    const old = line.text.split(NOTE)[0].replace(/\\$/, "").trimEnd();
    const gap = text[line.start - 1] === "*" && !old ? " " : "";
    // A dash that stood in place of a value stays, and becomes a note.
    const beforeNote = !old && line.text.trim() ? " " : "";
    return splice(text, line.start, line.start + old.length, gap + oneLine(value) + beforeNote);
  }
  const field = `**${name}:** ${oneLine(value)}`;
  const last = fields.at(-1)?.lines.at(-1);
  if (last) return splice(text, last.end, last.end, `\n${field}`);
  if (title)
    return splice(
      text,
      title.end,
      title.end,
      `\n\n${field}${/^\r?\n\S/.test(text.slice(title.end)) ? "\n" : ""}`,
    );
  const start = Number(text.startsWith("\ufeff"));
  return splice(text, start, start, `${field}\n\n`);
}

/** Removes a field whose value is one line, such as `Assignee`. */
export function removeField(text: string, name: string): string {
  const field = readHeader(text).fields.find((each) => each.name === name.toLowerCase());
  if (!field) return text;
  const { end } = field.lines.find((line) => line.text.trim()) ?? field.lines[0];
  const [before, after] = [text.slice(0, field.start), text.slice(end)];
  // If the field is the card's last line and has no line end, the line end before it goes instead.
  return after ? before + after.replace(/^(\r\n|\r|\n)/, "") : before.replace(/(\r\n|\r|\n)$/, "");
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
