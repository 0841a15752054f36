/** Finds where a card's fields and sections stand in its text. A Markdown parser tells headings from code. */
import { fromMarkdown } from "mdast-util-from-markdown";

/**
 * The Markdown constructs that are turned off, since only blocks and backticks matter here. An underline makes no
 * heading, because people put `---` right below their fields.
 */
const DISABLED = `attention autolink characterReference definition hardBreakEscape htmlText labelEnd labelStartImage
  labelStartLink setextUnderline`;
const OPTIONS = { extensions: [{ disable: { null: DISABLED.split(/\s+/) } }] };
const CONFLICT_MARKER = /^([<=>|])\1{6,}(?: .*)?$/gm;
const FIELD = /^(\s*(?:\*\*([^*:]+):\s*\*\*|\*\*([^*:]+)\*\*:)[^\S\r\n]*)/;

type Block = ReturnType<typeof fromMarkdown>["children"][number];

/** A range of offsets in the text, without `end` itself. A line's span leaves out its line end. */
interface Span {
  readonly start: number;
  readonly end: number;
}

export interface CardLine extends Span {
  readonly text: string;
}

export interface Field {
  /** The name, in lower case. */
  readonly name: string;
  /** The offset of the field's first line. */
  readonly start: number;
  /** The value, line by line. */
  readonly lines: CardLine[];
}

export interface CardHeader {
  readonly title?: CardLine;
  readonly fields: readonly Field[];
}

export interface Section extends Span {
  /** The text of the `##` heading, in lower case. */
  readonly name: string;
  /** The lines of the section's paragraphs and lists. Headings, code and comments are left out. */
  readonly lines: readonly CardLine[];
}

/** Reads the title and fields above the first `##` heading. Cards are long, so the rest is parsed only if need be. */
export function readHeader(text: string): CardHeader {
  const heading = /^ {0,3}##[ \t].*/m.exec(text);
  let blocks = parse(heading ? text.slice(0, heading.index + heading[0].length) : text);
  // What looked like a heading may be inside a code fence.
  if (heading && !blocks.some(startsSection)) blocks = parse(text);
  const end = blocks.findIndex(startsSection);
  const head = end < 0 ? blocks : blocks.slice(0, end);
  const title = head.find((block) => block.type === "heading" && block.depth === 1);
  return {
    title: title && { ...spanOf(title), text: headingText(text, title) },
    fields: head.flatMap((block) => fieldsIn(text, block)),
  };
}

export function readSections(text: string): Section[] {
  const sections: (Section & { lines: CardLine[]; end: number })[] = [];
  for (const block of parse(text)) {
    const span = spanOf(block);
    if (block.type === "heading" && block.depth <= 2) {
      const name = headingText(text, block).replace(/\s+/g, " ").replace(/:$/, "").toLowerCase();
      sections.push({ name: block.depth === 2 ? name : "", lines: [], ...span });
      continue;
    }
    const section = sections.at(-1);
    if (!section || block.type === "thematicBreak") continue;
    section.end = span.end;
    for (const paragraph of paragraphsIn(block)) section.lines.push(...linesOf(text, spanOf(paragraph)));
  }
  return sections;
}

/** Returns what closes a code fence or an HTML block that the text leaves open, which would swallow further text. */
export function closerOf(text: string): string {
  const last = parse(`${text}\n\nend`).at(-1);
  if (!last || last.type === "paragraph") return "";
  const opener = text.slice(spanOf(last).start).trimStart();
  const tag = /^<(pre|script|style|textarea)/i.exec(opener)?.[1];
  return /^(`{3,}|~{3,})/.exec(opener)?.[0] ?? (tag ? `</${tag}>` : opener.startsWith("<?") ? "?>" : "-->");
}

/**
 * The parser skips a byte order mark without counting it in its offsets, so a line end stands in for the mark.
 * A committed conflict marker is blanked out, since it would read as a quote and swallow the fields below it.
 */
function parse(text: string): Block[] {
  return fromMarkdown(
    text.replace(/^\ufeff/, "\n").replace(CONFLICT_MARKER, (line) => " ".repeat(line.length)),
    OPTIONS,
  ).children;
}

function startsSection(block: Block): boolean {
  return block.type === "heading" && block.depth === 2;
}

function spanOf({ position }: Pick<Block, "position">): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

function headingText(text: string, heading: Block): string {
  const { start, end } = spanOf(heading);
  return text
    .slice(start, end)
    .replace(/^#+|\s#+\s*$/g, "")
    .trim();
}

/** Returns a block's paragraphs. Of a list, only the first of each item counts, since the rest is that item's detail. */
function paragraphsIn(block: Block): Block[] {
  const blocks =
    block.type === "list" ? block.children.flatMap((item) => item.children.slice(0, 1)) : [block];
  return blocks.filter(({ type }) => type === "paragraph");
}

/** Splits a span into lines. The first line is extended back to its start, so it keeps its indent and bullet. */
function linesOf(text: string, span: Span): CardLine[] {
  let start = span.start;
  while (start > 0 && !"\r\n\ufeff".includes(text[start - 1])) start--;
  return [...text.slice(start, span.end).matchAll(/[^\r\n]+/g)].map(({ 0: line, index }) => ({
    text: line,
    start: start + index,
    end: start + index + line.length,
  }));
}

function fieldsIn(text: string, block: Block): Field[] {
  if (block.type !== "paragraph") return [];
  const code = block.children.filter(({ type }) => type === "inlineCode").map(spanOf);
  const fields: Field[] = [];
  let midSentence = false;
  for (const line of linesOf(text, spanOf(block))) {
    const inCode = code.some(({ start, end }) => start < line.start && line.start < end);
    const match = inCode || midSentence ? null : FIELD.exec(line.text);
    if (match) {
      const value = {
        text: line.text.slice(match[1].length),
        start: line.start + match[1].length,
        end: line.end,
      };
      const name = (match[2] ?? match[3])
        .trim()
        .replace(/[\s_-]+/g, " ")
        .toLowerCase();
      fields.push({ name, start: line.start, lines: [value] });
    } else if (fields.length > 0) fields.at(-1)?.lines.push(line);
    // Prose may happen to wrap just before words that look like a field.
    else midSentence = !/[.!?)]\s*$/.test(line.text);
  }
  return fields;
}
