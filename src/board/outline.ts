/** Where a card's fields and sections stand in its text. A Markdown parser says what is a heading and what is code. */
import { fromMarkdown } from "mdast-util-from-markdown";

/**
 * Only blocks and backticks matter here. An underline makes no heading, since people put `---` right below
 * their fields.
 */
const UNUSED = `attention autolink characterReference definition hardBreakEscape htmlText labelEnd labelStartImage
  labelStartLink setextUnderline`;
const OPTIONS = { extensions: [{ disable: { null: UNUSED.split(/\s+/) } }] };
const CONFLICT_MARKER = /^([<=>|])\1{6,}(?: .*)?$/gm;
const FIELD = /^(\s*(?:\*\*([^*:]+):\s*\*\*|\*\*([^*:]+)\*\*:)[^\S\r\n]*)/;

type Block = ReturnType<typeof fromMarkdown>["children"][number];

/** Offsets in the text, the end excluded. A line's span leaves out its line end. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface CardLine extends Span {
  readonly text: string;
}

export interface Field {
  /** In lower case. */
  readonly name: string;
  /** Where its first line starts. */
  readonly start: number;
  /** Its value, line by line. */
  readonly lines: CardLine[];
}

export interface CardHeader {
  readonly title?: CardLine;
  readonly fields: readonly Field[];
}

export interface Section extends Span {
  /** In lower case. */
  readonly name: string;
  /** Without those of headings, code and comments. */
  readonly lines: readonly CardLine[];
}

/** What stands above the first `##`. Most cards are long, so it parses no further if it can. */
export function readHead(text: string): CardHeader {
  const heading = /^ {0,3}##[ \t].*/m.exec(text);
  let blocks = parse(heading ? text.slice(0, heading.index + heading[0].length) : text);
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

/** What must follow the text so that more text is not swallowed by a fence or a comment that was left open. */
export function closerOf(text: string): string {
  const last = parse(`${text}\n\nend`).at(-1);
  if (!last || last.type === "paragraph") return "";
  const opener = text.slice(spanOf(last).start).trimStart();
  const tag = /^<(pre|script|style|textarea)/i.exec(opener)?.[1];
  return /^(`{3,}|~{3,})/.exec(opener)?.[0] ?? (tag ? `</${tag}>` : opener.startsWith("<?") ? "?>" : "-->");
}

/**
 * The parser skips a byte order mark without counting it, so a line end stands in for it. A conflict marker that
 * was committed reads as a blank line: as a quote, it would swallow the fields below it.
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

/** Of a list, only its own items' paragraphs: a list inside an item is that item's detail. */
function paragraphsIn(block: Block): Block[] {
  const blocks =
    block.type === "list" ? block.children.flatMap((item) => item.children.slice(0, 1)) : [block];
  return blocks.filter(({ type }) => type === "paragraph");
}

/** Whole lines, from the start of the first. */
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
    // Prose may wrap just before the words of a field.
    else midSentence = !/[.!?)]\s*$/.test(line.text);
  }
  return fields;
}
