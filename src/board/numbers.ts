/** Reads card numbers as people write them: `3`, `#03`, `card 3`, `3, 4 and 5`, `3-5`, a link or a file's name. */
import { BOARD_CARDS_MAX, CARD_RANGE_MAX } from "../limits.ts";
import { type LineFault, quote } from "./faults.ts";
import { plainNumber } from "./names.ts";

const MARK = String.raw`(?:(?:cards?|tasks?)[\s/-]?#?|#\s?)`;
/** Digits that are no part of a word, a version, a date or a time. */
const DIGITS = String.raw`\d+(?![\p{L}\p{N}%]|[.:]\d|-\d+(?![\p{L}\p{N}]))`;
const THROUGH = String.raw`(?:[-\u2010\u2011\u2013\u2014\u2212]|\s?\.{2,3}\s?|\s(?:to|through|thru|until)\s)`;
const ENTRY = `${MARK}?(?:(\\d+)${THROUGH}${MARK}?(?=${DIGITS}(?!-))(\\d+)|(${DIGITS}))(?:-[\\p{L}\\p{N}][\\p{L}\\p{N}.-]*)?`;
const JOINER = String.raw`(?:[,;&+/\u2192>\u3001]|->|=>|\b(?:and|then|plus|also)\b)`;
const JOINERS = `(?:\\s?${JOINER}){1,3}\\s?`;

const FIRST = new RegExp(`^${ENTRY}`, "iu");
/** What leads from one number to the next: a joiner, or a space where only numbers follow. A remark may come first. */
const GAP = new RegExp(
  String.raw`^(?:\s?\([^()]*\))?(?:${JOINERS}(?=${MARK}?\d)|\s(?=#\d|\d+(?:-\d+)?(?:\s#?\d+){0,50}(?:$|[,;.]|\s(?:[\u2014\u2013(-]|and\b))))`,
  "iu",
);
const CARD_LIKE = new RegExp(
  String.raw`^(?:${MARK}\d|${ENTRY}(?:[.!]?$|${JOINERS}${MARK}?\d|\s?[\u2014\u2013:(]|\s--?\s))`,
  "iu",
);
const MARKED = new RegExp(`(?<![\\p{L}\\p{N}&])${MARK}(${DIGITS})`, "giu");
const ANY = new RegExp(`(?<![\\p{L}\\p{N}]|\\d[.:-])${DIGITS}`, "u");
/** The end of `5 - 7`, whose dash may as well start a note. */
const SPACED_RANGE = /^\s(?:\u2013|--?)\s#?\d+(?:[.!]?$|[,;]|\s(?:[\u2014\u2013(-]|and\b))/;
/** A further card in what should be a title or a note, as in `Cart, 3 — Payment`. */
const ANOTHER_ITEM = new RegExp(String.raw`^\D*${JOINER}\s?${MARK}?\d+\s(?:[\u2014\u2013]|--?)\s`, "iu");

export const JOINERS_ANYWHERE = new RegExp(JOINERS, "giu");

/** A card's number, and the line that names it. */
export interface Mention {
  readonly number: string;
  readonly line: number;
}

/** Collects the numbers of one list, and its faults. */
export class NumberList {
  readonly mentions: Mention[] = [];
  readonly faults: LineFault[] = [];

  /** Takes the numbers that plain `words` start with, and returns the rest, or `undefined` if they start with none. */
  take(words: string, line: number): string | undefined {
    let rest: string | undefined;
    for (let next = words, entry = FIRST.exec(next); entry; entry = FIRST.exec(next)) {
      const [written, from, to, single] = entry;
      if (single) this.mentions.push({ number: plainNumber(single), line });
      else this.#takeRange(written, BigInt(from), BigInt(to), line);
      rest = next.slice(written.length);
      const gap = GAP.exec(rest);
      if (!gap) break;
      next = rest.slice(gap[0].length);
    }
    return rest;
  }

  /** Reports a title or a note that may name more cards of the list. `rest` is what `take` left of `words`. */
  checkRest(words: string, rest: string, line: number): void {
    if (SPACED_RANGE.test(rest))
      this.fault(line, `${quote(words)} may be a range; write a range without spaces, as in 5-7`);
    else if (ANOTHER_ITEM.test(rest)) this.faultSeveral(words, line);
  }

  faultSeveral(words: string, line: number): void {
    this.fault(line, `${quote(words)} may name several cards; give each card a list item of its own`);
  }

  fault(line: number, why: string): void {
    this.faults.push({ line, why });
  }

  #takeRange(written: string, from: bigint, to: bigint, line: number): void {
    if (to < from) this.fault(line, `the range ${quote(written)} runs backwards; put the lower number first`);
    else if (to - from >= CARD_RANGE_MAX || this.mentions.length > BOARD_CARDS_MAX)
      this.fault(
        line,
        `the range ${quote(written)} is too long; name at most ${CARD_RANGE_MAX} cards in one`,
      );
    else for (let number = from; number <= to; number++) this.mentions.push({ number: String(number), line });
  }
}

/** Returns the words without their markup, and with single spaces. A link to a card's file becomes its number. */
export function plainWords(markdown: string): string {
  return markdown
    .normalize("NFKC")
    .replace(/~~[^~]*~~/g, " ")
    .replace(/\[([^[\]]*)\]\(([^()]*)\)/g, (_, words: string, target: string) => {
      const number = /(?:^|\/)(\d+)(?:[-_%][^/]*)?\.md$/.exec(target)?.[1];
      return number && !FIRST.test(words.replace(/[*_`]/g, "")) ? `#${number}` : words;
    })
    .replace(/\[\[([^[\]]*)\]\]|\[(#?\d+)\]/g, "$1$2")
    .replace(/<br\s?\/?>/gi, ", ")
    .replace(
      /<\/?(?:b|strong|i|em|u|p|li|ul|ol|code|div|summary|details|h\d)>|[*`"\u201c\u201d\\]|\b_{1,3}|_{1,3}\b/gi,
      "",
    )
    .replace(/(?<![\w./-])(?:[\w.-]+\/)+(?=\d+-[^\s/]*\.md)/g, "")
    .replace(/\s+/g, " ")
    .replace(/^(?:\p{Extended_Pictographic}|[\ufe0f\u2713 ])+/u, "")
    .trim();
}

export function startsWithNumber(words: string): boolean {
  return FIRST.test(words);
}

/** Whether the words start with a number that can only be a card's: `#3`, `3` or `3 — Title`, but not `3 tests`. */
export function isCardLike(words: string): boolean {
  return CARD_LIKE.test(words);
}

/** Returns the numbers that the words mark as cards, as in `#3` or `card 3`. */
export function markedNumbers(words: string): string[] {
  return [...words.matchAll(MARKED)].map(([, digits]) => plainNumber(digits));
}

export function holdsNumber(words: string): boolean {
  return ANY.test(words);
}
