/**
 * Reads a file in pieces. A survey meets many versions of one file, which differ in a statement or two, so
 * most pieces are read only once. It also keeps a long file's syntax tree from being in memory all at once.
 */
import { MIB } from "../../limits.ts";
import { ResultRing } from "../../result-ring.ts";
import { DoesNotParse, type Facts } from "../facts.ts";
import { joinFragments } from "../fragment.ts";
import { extractFragment } from "./extract.ts";
import { GLOBALS } from "./globals.ts";
import type { Dialect } from "./parse.ts";

/** A brace that closes in the first column, a blank line, and a word or a comment. */
const LIKELY_END = /\n\}\)?;?\r?\n(?=\r?\n(?:[A-Za-z]|\/[/*]))/g;
/** Starting the parser costs about as much as reading this many characters. */
const PIECE_CHARACTERS_MIN = 400;

const recent = new ResultRing(2 * MIB);

export function extractJavaScript(text: string, dialect: Dialect): Facts {
  // What these two kinds of file export depends on all of the file.
  const pieces = dialect === "dts" || /\bexports\b/.test(text) ? [text] : cut(text);
  try {
    return joinFragments(
      pieces.map((piece) => recent.remember(`${dialect} ${piece}`, () => extractFragment(piece, dialect))),
      GLOBALS,
    );
  } catch (error) {
    if (!(error instanceof DoesNotParse) || pieces.length === 1) throw error;
    // A cut inside a string, a comment or a statement leaves a piece that does not parse.
    return joinFragments([extractFragment(text, dialect)], GLOBALS);
  }
}

function cut(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const match of text.matchAll(LIKELY_END)) {
    const end = match.index + match[0].length;
    if (end - start < PIECE_CHARACTERS_MIN) continue;
    pieces.push(text.slice(start, end));
    start = end;
  }
  return [...pieces, text.slice(start)];
}
