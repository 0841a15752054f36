/**
 * Most of a file's text lies in functions, and most questions need few of them. Functions are found here by indentation
 * alone, so that the others can be blanked out before parsing. One that is laid out in an unusual way is simply kept.
 * Where a cut goes wrong the text no longer parses, and the file is read whole.
 */
import { hashText } from "../../util/hash.ts";
import { DoesNotParse, type FileFacts } from "../facts.ts";
import { compareFacts } from "../file-changes.ts";
import type { ContentReader, FactsReader } from "../languages/language.ts";
import { pairEqualTexts } from "./equal-texts.ts";
import { countLineEnds } from "./line-index.ts";

/** How a language's functions look. */
export interface FunctionLayout {
  /**
   * Matches a function's head, from the start of its first line to the end of its last. The first group is its
   * indentation. It needs the flags `g` and `m`.
   */
  readonly head: RegExp;
  /** Whether a brace closes the body. Otherwise the indentation alone ends it. */
  readonly braced: boolean;
  /** Returns the marks that may follow that brace on its line. */
  afterBrace?(head: string): string;
  /** Starts a comment that runs to the end of the line. Such a line may have any indentation. */
  readonly comment: string;
  /** Matches what opens or closes a string that may span lines. It needs the flag `g`. */
  readonly quote: RegExp;
  /** Whether the function's body may bear on the declarations of the file. */
  declares(head: string, body: string): boolean;
  /**
   * Returns a line that can stand for the whole function where only the uses in the rest of the file matter. Without
   * one, the head is kept. `above` is the text before the function.
   */
  standIn?(head: string, body: string, above: string): string | undefined;
  /** Set if only its position tells which function a stand-in is for. Functions that change order then count as changed. */
  readonly keepsOrder?: true;
}

interface FunctionText {
  readonly start: number;
  readonly indent: string;
  readonly head: string;
  /** It starts with the line end after the head, and has none after its last line. */
  readonly body: string;
  /** The head, the body and the closing brace. */
  readonly text: string;
}

/**
 * Returns a reader that parses only the functions which a question needs. `blocks` finds larger parts, which are
 * left out first when two versions share them.
 */
export function skippingBodies(
  whole: ContentReader<FileFacts>,
  functions: FunctionLayout,
  blocks?: FunctionLayout,
): FactsReader {
  const outline = (text: string): FileFacts => {
    const blanked = withoutBodies(text, functions);
    try {
      return whole.read(blanked);
    } catch (error) {
      if (error instanceof DoesNotParse && blanked !== text) return whole.read(text);
      throw error;
    }
  };
  return {
    ...whole,
    partial: {
      outline: {
        id: `${whole.id} outline`,
        read: (text) => ({ ...outline(text), uses: [], names: [], unused: undefined }),
      },
      readChanges(...[old, now]) {
        const [before, after] = withoutShared(
          blocks ? withoutShared([old, now], blocks) : [old, now],
          functions,
        );
        return compareFacts(whole.read(before), whole.read(after));
      },
    },
  };
}

/** Leaves out the bodies that declare nothing. A hash stands for each, so that the digests around it change with it. */
export function withoutBodies(text: string, layout: FunctionLayout): string {
  return rewrite(text, findFunctions(text, layout), (one) => withoutBody(one, layout, hashText(one.body)));
}

/** Leaves out the functions that two versions share. */
export function withoutShared(texts: readonly string[], layout: FunctionLayout): string[] {
  const found = texts.map((text) => findFunctions(text, layout));
  const pairs = pairEqualTexts(found, ({ text }) => text);
  const shared = new Set((layout.keepsOrder ? inBothOrders(pairs) : pairs).flat());
  return texts.map((text, side) =>
    rewrite(text, found[side], (one) => {
      if (!shared.has(one)) return one.text;
      const line = layout.standIn?.(one.head, one.body, text.slice(0, one.start));
      return line === undefined ? withoutBody(one, layout, 0) : line + "\n".repeat(countLineEnds(one.text));
    }),
  );
}

/** Takes pairs in the order of the newer version, and leaves out those that stood earlier in the older one. */
function inBothOrders(pairs: readonly FunctionText[][]): FunctionText[][] {
  let reached = -1;
  return pairs.filter(([{ start }]) => {
    reached = Math.max(reached, start);
    return start === reached;
  });
}

/** Puts a number in the place of the body. Lines keep their numbers. A block comment would end one that is left open above. */
function withoutBody(
  { indent, head, body, text }: FunctionText,
  layout: FunctionLayout,
  mark: number,
): string {
  if (!body || layout.declares(head, body)) return text;
  const lines = "\n".repeat(countLineEnds(body));
  return layout.braced
    ? `${head}${lines}${layout.comment}${mark}${text.slice(head.length + body.length)}`
    : `${head}${lines}${indent} ${mark}`;
}

function rewrite(
  text: string,
  functions: readonly FunctionText[],
  replacement: (one: FunctionText) => string,
): string {
  // Joining gives one flat string, which is much quicker to read than a sum of many.
  const parts: string[] = [];
  let copied = 0;
  for (const one of functions) {
    parts.push(text.slice(copied, one.start), replacement(one));
    copied = one.start + one.text.length;
  }
  return [...parts, text.slice(copied)].join("");
}

/** Finds the functions that are not inside another one. */
function findFunctions(text: string, layout: FunctionLayout): FunctionText[] {
  const found: FunctionText[] = [];
  const pattern = layout.head;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [head, indent] = match;
    const bodyStart = match.index + head.length;
    const closer = layout.braced ? `${indent}}` : "";
    let { bodyEnd, nextLine } = measureBody(text, bodyStart, indent, layout.comment);
    let isInString = flipsQuote(text.slice(bodyStart, bodyEnd), layout.quote);
    // The lines of a string may have any indentation. Nothing is trusted to lie beyond a closing brace, however.
    while (isInString && closer && nextLine < text.length && !text.startsWith(closer, nextLine)) {
      const lineEnd = text.indexOf("\n", nextLine);
      const from = bodyEnd;
      ({ bodyEnd, nextLine } = measureBody(
        text,
        lineEnd < 0 ? text.length : lineEnd,
        indent,
        layout.comment,
      ));
      isInString = !flipsQuote(text.slice(from, bodyEnd), layout.quote);
    }
    const end = layout.braced ? nextLine + closer.length : bodyEnd;
    const isEnded = `\r\n${layout.afterBrace?.(head) ?? ""}`.includes(text.charAt(end));
    if (isInString || !text.startsWith(closer, nextLine) || !isEnded) continue;
    const body = text.slice(bodyStart, bodyEnd);
    found.push({ start: match.index, indent, head, body, text: text.slice(match.index, end) });
    pattern.lastIndex = end;
  }
  return found;
}

/** Returns the end of the last line that is indented further than the head, and the start of the first that is not. */
function measureBody(
  text: string,
  from: number,
  indent: string,
  comment: string,
): { bodyEnd: number; nextLine: number } {
  let bodyEnd = from;
  for (let start = text.indexOf("\n", from) + 1; start > 0; ) {
    const next = text.indexOf("\n", start) + 1;
    let first = start;
    while (text[first] === " " || text[first] === "\t") first++;
    if (
      first < text.length &&
      text[first] !== "\n" &&
      text[first] !== "\r" &&
      !text.startsWith(comment, first)
    ) {
      if (first - start <= indent.length) return { bodyEnd, nextLine: start };
      bodyEnd = next > 0 ? next - 1 : text.length;
    }
    start = next;
  }
  return { bodyEnd, nextLine: text.length };
}

/** Whether a text opens a string that it does not close, or the reverse. */
function flipsQuote(text: string, quote: RegExp): boolean {
  return (text.match(quote)?.length ?? 0) % 2 === 1;
}
