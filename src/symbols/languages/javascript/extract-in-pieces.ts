/**
 * Extracts a file in pieces. An analysis reads many versions of one file that differ in a statement or two,
 * so most pieces are parsed only once. A long file's syntax tree is also never in memory all at once.
 */

import { ResultRing } from "../../../cache/result-ring.ts";
import { MIB } from "../../../limits.ts";
import { type Fragment, joinFragments } from "../../extraction/fragment.ts";
import { DoesNotParse, type FileFacts } from "../../facts.ts";
import { extractFragment } from "./extract.ts";
import { GLOBALS } from "./globals.ts";
import { punchHoles } from "./holes.ts";
import type { JavaScriptDialect } from "./parse.ts";

/**
 * Matches the likely end of a statement: a brace in the first column, a blank line, then a word or a comment.
 */
const LIKELY_END = /\n\}\)?;?\r?\n(?=\r?\n(?:[A-Za-z]|\/[/*]))/g;
/** Starting the parser costs about as much as reading this many characters. */
const PIECE_CHARACTERS_MIN = 400;

const recentPieces = new ResultRing(2 * MIB);

export function extractJavaScript(text: string, dialect: JavaScriptDialect): FileFacts {
  // A declaration file or a CommonJS module is read whole, because its exports depend on all of its text.
  if (dialect !== "dts" && !/\bexports\b/.test(text)) {
    try {
      return joinFragments(
        cutIntoPieces(text).map((piece) => readPiece(piece, dialect)),
        GLOBALS,
      );
    } catch (error) {
      // A cut inside a string, a comment or a statement leaves a piece that does not parse, so read the file
      // whole.
      if (!(error instanceof DoesNotParse)) throw error;
    }
  }
  return joinFragments([extractFragment(text, dialect)], GLOBALS);
}

function readPiece(piece: string, dialect: JavaScriptDialect): Fragment {
  return recentPieces.remember(`${dialect} ${piece}`, () => {
    const { text, holes } = punchHoles(piece, (statement) => readPiece(statement, dialect));
    return extractFragment(text, dialect, holes);
  });
}

function cutIntoPieces(text: string): string[] {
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
