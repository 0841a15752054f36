/** What is wrong with one line of a card, in words for the person who has to mend it. */
import { oneLine } from "./names.ts";

const QUOTE_CHARACTERS_MAX = 60;

export const LIST_REMEDY = 'list them under "## Cards", one on each line, as in "- 13"';

export interface LineFault {
  /** It counts from 1. */
  readonly line: number;
  /** A clause that gives the cause, and after a semicolon the remedy. */
  readonly why: string;
}

/** Quotes a card's own words in a fault. */
export function quote(words: string): string {
  const line = oneLine(words);
  return `"${line.length > QUOTE_CHARACTERS_MAX ? `${line.slice(0, QUOTE_CHARACTERS_MAX).toWellFormed()}…` : line}"`;
}
