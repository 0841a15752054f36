/** Finds where a card's lines and sections stand in its text. A Markdown parser tells headings from code. */
import { fromMarkdown } from "mdast-util-from-markdown";

/**
 * The Markdown constructs that are turned off, since only blocks and backticks matter here. An underline makes no
 * heading, because people put `---` right below their fields.
 */
const DISABLED = `attention autolink characterReference definition hardBreakEscape htmlText labelEnd labelStartImage
  labelStartLink setextUnderline`;
const OPTIONS = { extensions: [{ disable: { null: DISABLED.split(/\s+/) } }] };
const CONFLICT_MARKER = /^([<=>|])\1{6,}(?: .*)?$/gm;
/** Characters of no width, and the colour codes that come with text from a terminal. */
const INVISIBLE = /[\u200b-\u200f\u2060\ufeff]|(?![\t\r\n])\p{Cc}\[[\d;]*m/gu;
/** The start of a line: its indent and quote marks, then a bullet or a position, then a check box. */
const LINE_START =
  /^(?<indent>[\s>]*)(?<bullet>[-*+\u2013\u2014]\s+|[-+](?=#?\d)|[\u2022\u25e6\u25aa\u2023\u00b7]\s*|(?<position>\d+)[.)]\s+)?(?:\[[ xX]\]\s+)?/;

type Block = ReturnType<typeof fromMarkdown>["children"][number];

/** A range of offsets in the text, without `end` itself. A line's span leaves out its line end. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface CardLine extends Span {
  readonly text: string;
}

/** A line, with what Markdown makes of it. */
export interface OutlineLine extends CardLine {
  /** It counts from 1, as an editor does. */
  readonly number: number;
  /** The text with spaces in the place of code fences and comments. Each character stays at its offset. */
  readonly shown: string;
  /** The same, with what stands in backticks struck out too. */
  readonly outsideCode: string;
  /** The level of the heading that this line is, or 0. */
  readonly level: number;
  /** The name of the `##` section that the line is in. It is unset above the first one. */
  readonly section?: string;
  /** Whether the line is in a quote, or is indented as code. */
  readonly isAside: boolean;
}

/** A line's text, taken apart at its bullet. */
export interface ListItem {
  readonly indent: number;
  readonly hasBullet: boolean;
  /** The number that stands for the bullet in a numbered list. */
  readonly position?: string;
  readonly words: string;
}

export interface Section extends Span {
  /** The text of the `##` heading, in lower case. */
  readonly name: string;
  /** The lines of the section's paragraphs and lists. Headings, code and comments are left out. */
  readonly lines: readonly CardLine[];
}

/** Returns the text up to the end of the first `##` heading, or all of it if that heading may be in a fence or a comment. */
export function headOf(text: string): string {
  const heading = /^ {0,3}##[ \t].*/m.exec(text);
  return heading && !/```|~~~/.test(text.slice(0, heading.index)) && !isInComment(text, heading.index)
    ? text.slice(0, heading.index + heading[0].length)
    : text;
}

/** Returns every line of the text, the blank ones too. */
export function readLines(text: string): OutlineLine[] {
  const blocks = parse(text);
  const leaves = blocks.flatMap(leavesOf);
  const blanked = text.replace(INVISIBLE, spaces).replace(CONFLICT_MARKER, spaces);
  const shown = overwrite(blanked, leaves, hideFenceOrComment);
  const code = leaves
    .flatMap((leaf): Block[] => ("children" in leaf ? leaf.children : []))
    .filter(isInlineCode);
  // Backticks around a name alone, as in "`Plan`: required", only set it off.
  const samples = code.filter((span) => text[spanOf(span).end] !== ":");
  const outsideCode = overwrite(shown, samples, (source) => source.replace(/./g, "~"));
  let [index, section]: [number, string | undefined] = [0, undefined];
  return [...text.matchAll(/(?<=^\ufeff|^(?!\ufeff)|\n|\r(?!\n))[^\r\n]*/g)].map((match, row) => {
    const [start, end] = [match.index, match.index + match[0].length];
    while (index < blocks.length && spanOf(blocks[index]).end < start) index++;
    const block = blocks[index] && spanOf(blocks[index]).start < end ? blocks[index] : undefined;
    const level = block?.type === "heading" ? block.depth : 0;
    if (block && level === 2) section = headingName(headingText(text, block));
    return {
      text: match[0],
      start,
      end,
      number: row + 1,
      shown: shown.slice(start, end),
      outsideCode: outsideCode.slice(start, end),
      level,
      section,
      isAside: block?.type === "code" || /^\s*>/.test(match[0]),
    };
  });
}

export function listItemOf(line: string): ListItem {
  const { 0: start = "", groups: { indent = "", bullet, position } = {} } = LINE_START.exec(line) ?? {};
  return {
    indent: indent.replaceAll("\t", "    ").length,
    hasBullet: !!bullet,
    position,
    words: line.slice(start.length).trim(),
  };
}

/** Returns a heading's words without its `#` marks. */
export function headingWords(line: string): string {
  return line
    .trim()
    .replace(/^#+|\s#+$/g, "")
    .trim();
}

export function readSections(text: string): Section[] {
  const sections: (Section & { lines: CardLine[]; end: number })[] = [];
  for (const block of parse(text)) {
    const span = spanOf(block);
    if (block.type === "heading" && block.depth <= 2) {
      const name = headingName(headingText(text, block));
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
  return fromMarkdown(text.replace(/^\ufeff/, "\n").replace(CONFLICT_MARKER, spaces), OPTIONS).children;
}

function isInComment(text: string, offset: number): boolean {
  return text.lastIndexOf("<!--", offset) > text.lastIndexOf("-->", offset);
}

function isInlineCode({ type }: Block): boolean {
  return type === "inlineCode";
}

/** Returns the paragraphs, headings, code and HTML in a block, however deep in lists and quotes they are. */
function leavesOf(block: Block): Block[] {
  const isContainer = block.type === "list" || block.type === "listItem" || block.type === "blockquote";
  return isContainer ? block.children.flatMap(leavesOf) : [block];
}

function hideFenceOrComment(source: string, { type }: Block): string {
  if (type === "code" && /^(```|~~~)/.test(source)) return spaces(source);
  // Only a comment that starts a block may be left open.
  return source.replace(/<!--[\s\S]*?(-->|$)/g, (comment, end) =>
    end || type === "html" ? spaces(comment) : comment,
  );
}

/** Rewrites the source of each node, in order. `rewrite` must keep its length. */
function overwrite(
  text: string,
  nodes: readonly Block[],
  rewrite: (source: string, node: Block) => string,
): string {
  let result = "";
  for (const node of nodes) {
    const { start, end } = spanOf(node);
    result += text.slice(result.length, start) + rewrite(text.slice(start, end), node);
  }
  return result + text.slice(result.length);
}

function spaces(text: string): string {
  return text.replace(/./g, " ");
}

function spanOf({ position }: Pick<Block, "position">): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

function headingText(text: string, heading: Block): string {
  const { start, end } = spanOf(heading);
  return headingWords(text.slice(start, end));
}

function headingName(words: string): string {
  return words.replace(/\s+/g, " ").replace(/:$/, "").toLowerCase();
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
