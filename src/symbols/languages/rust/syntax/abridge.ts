/** Blanks out the parts of a file that a question can do without. Lines keep their numbers. */
import { hashText } from "../../../../util/hash.ts";
import { pairEqualTexts } from "../../../extraction/equal-texts.ts";
import { countLineEnds } from "../../../extraction/line-index.ts";
import { endOfLine, type ItemSpan, itemSpans } from "./item-spans.ts";
import { endOf, endOfPreamble } from "./scanning.ts";

/** Matches what may start an item. */
const ITEM =
  /\b(?:fn|struct|enum|union|impl|trait|type|use|mod|const|extern)\s|\bmacro_rules\b|[^']\bstatic\s|!\s*[([{]\s*#|#!\[/;
/** Matches an item's attributes and qualifiers, where they are written in the usual way. */
const LEAD =
  /(?:#\[(?:[^[\]"]|"[^"\\]*")*\]\s*(?:\/\/[^\n]*\n\s*)*)*(?:pub(?:\([\w :]+\))? )?(?:(?:const|async|unsafe|default) )*/y;
const KEYWORD = /(?:fn|impl|mod|trait)\b(?!!)/y;

/** An item that holds other items, or a function. */
interface Block {
  readonly keyword: string;
  /** The offset of the first line inside its braces. */
  readonly inside: number;
}

function blockOf(text: string, { start, open }: ItemSpan): Block | undefined {
  const inside = open < 0 ? 0 : endOfLine(text, open + 1);
  if (!inside) return undefined;
  const at = endOf(LEAD, text, start);
  const end = endOf(KEYWORD, text, at);
  // After a semicolon, the braces are those of another item on the same line.
  const isOwn = end && !/;[^\]]*$/.test(text.slice(end, open));
  return isOwn ? { keyword: text.slice(at, end), inside } : undefined;
}

/** Collects a text in which some ranges are replaced. They must be given in order. */
class Abridged {
  readonly #parts: string[] = [];
  #copied = 0;

  constructor(readonly text: string) {}

  blank(start: number, end: number, mark = ""): void {
    const lines = "\n".repeat(countLineEnds(this.text.slice(start, end)));
    this.#parts.push(this.text.slice(this.#copied, start), lines, mark);
    this.#copied = end;
  }

  // Joining gives one flat string, which is much quicker to read than a sum of many.
  toString(): string {
    return [...this.#parts, this.text.slice(this.#copied)].join("");
  }
}

/** Blanks out the bodies of the functions that hold no item. A hash takes their place, so that digests change with them. */
export function withoutBodies(text: string): string {
  const result = new Abridged(text);
  const visit = (from: number, to: number): void => {
    for (const span of itemSpans(text, from, to)) {
      const block = blockOf(text, span);
      if (!block) continue;
      if (block.keyword !== "fn") visit(block.inside, span.close);
      else if (!ITEM.test(text.slice(block.inside - 1, span.close)))
        result.blank(block.inside, span.close, `/*${hashText(text, block.inside, span.close)}*/`);
    }
  };
  visit(endOfPreamble(text), text.length);
  return result.toString();
}

/** A range of offsets. */
export type Range = readonly [start: number, end: number];

/** Blanks out the items that both versions have, at any depth. An item whose text holds one of `keptWords` stays. */
export function withoutSharedItems(texts: readonly string[], keptWords: readonly string[]): string[] {
  const comparison: Comparison = { texts, keptWords, cuts: [[], []] };
  findCuts(
    comparison,
    texts.map((text) => [endOfPreamble(text), text.length]),
    false,
  );
  return texts.map((text, side) => {
    const result = new Abridged(text);
    for (const [start, end] of comparison.cuts[side].sort(([a], [b]) => a - b)) result.blank(start, end);
    return result.toString();
  });
}

/** `texts` and `cuts` have an entry for each version. */
interface Comparison {
  readonly texts: readonly string[];
  readonly keptWords: readonly string[];
  readonly cuts: readonly Range[][];
}

/** With `keepsHeads`, only bodies are cut, because an `impl` of a trait is judged by the list of its members. */
function findCuts(comparison: Comparison, ranges: readonly Range[], keepsHeads: boolean): void {
  const { texts, keptWords, cuts } = comparison;
  const { shared, edited } = matchItems(texts, ranges);
  for (const pair of shared) {
    const { start, end } = pair[0];
    if (keptWords.some((word) => texts[0].slice(start, end).includes(word))) continue;
    for (const [side, span] of pair.entries()) {
      const block = keepsHeads ? blockOf(texts[side], span) : undefined;
      if (block) cuts[side].push([block.inside, span.close]);
      else if (!keepsHeads) cuts[side].push([span.start, span.end]);
    }
  }
  for (const pair of edited) {
    const inner = memberRanges(texts, pair);
    if (inner) findCuts(comparison, inner, isImplOfTrait(texts[0], pair[0]));
  }
}

type ItemPair = readonly [before: ItemSpan, after: ItemSpan];

/** Finds the items of two versions. Those that are `shared` have the same text, and those that are `edited` the same head. */
export function matchItems(
  texts: readonly string[],
  ranges: readonly Range[],
): { all: ItemSpan[][]; shared: ItemPair[]; edited: ItemPair[] } {
  const all = ranges.map((range, side) => itemSpans(texts[side], ...range));
  const shared = pairEqualTexts(all, ({ start, end }, side) => texts[side].slice(start, end));
  const matched = new Set(shared.flat());
  const rest = all.map((spans) => spans.filter((span) => span.open >= 0 && !matched.has(span)));
  return {
    all,
    shared,
    edited: pairEqualTexts(rest, ({ start, open }, side) => texts[side].slice(start, open)),
  };
}

/** Returns where the members are in both versions of an item, if it holds other items. */
export function memberRanges(texts: readonly string[], pair: ItemPair): Range[] | undefined {
  const [old, now] = pair.map((span, side) => blockOf(texts[side], span));
  if (!old || !now || old.keyword === "fn") return undefined;
  return [old, now].map(({ inside }, side) => [inside, pair[side].close]);
}

export function isImplOfTrait(text: string, span: ItemSpan): boolean {
  return blockOf(text, span)?.keyword === "impl" && /\bfor\b/.test(text.slice(span.start, span.open));
}
