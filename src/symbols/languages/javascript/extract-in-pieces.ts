/**
 * Extracts a file in pieces. An analysis reads many versions of one file that differ in a statement or two,
 * so most pieces are parsed only once. A long file's syntax tree is also never in memory all at once.
 */

import { type Fragment, joinFragments } from "../../extraction/fragment.ts";
import { countLineEnds } from "../../extraction/line-index.ts";
import { DoesNotParse, type FileFacts } from "../../facts.ts";
import { rememberPiece, unreadLines } from "../pieces.ts";
import { blankShared, blankTests, isBlank } from "./blocks.ts";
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

export function extractJavaScript(text: string, dialect: JavaScriptDialect): FileFacts {
  const fragments = inPieces(text, dialect, (piece) => readPiece(piece, dialect));
  return joinFragments(fragments ?? [extractFragment(text, dialect)], GLOBALS);
}

/** Reads what other files can name. Test blocks are most of a test file, and they are not even parsed. */
export function outlineJavaScript(text: string, dialect: JavaScriptDialect): FileFacts {
  const fragments = inPieces(text, dialect, (piece) => {
    const rest = blankTests(piece);
    if (isBlank(rest)) return unreadLines(countLineEnds(rest));
    return rememberPiece("outline", `${dialect} ${rest}`, () =>
      outlinePart(extractFragment(rest, dialect, { isPiece: true, isOutline: true })),
    );
  });
  return joinFragments(
    fragments ?? [outlinePart(extractFragment(text, dialect, { isOutline: true }))],
    GLOBALS,
  );
}

/** Reads two versions of a file, without the pieces and the blocks that both have. */
export function extractChanges(
  texts: readonly [string, string],
  dialect: JavaScriptDialect,
  outline: () => FileFacts | null | undefined,
): [FileFacts, FileFacts] {
  const isWhole = texts.map((text) => isReadWhole(text, dialect));
  const pieces = texts.map((text, side) => (isWhole[side] ? [text] : cutIntoPieces(text)));
  const own = pieces.map((list, side) => list.filter((piece) => !pieces[1 - side].includes(piece)));
  const fragments = pieces.map((list, side) => {
    const other = own[1 - side].join("");
    return list.map((piece) => {
      if (!own[side].includes(piece)) return unreadLines(countLineEnds(piece));
      const rest = blankShared(piece, other);
      return isWhole[side] ? extractFragment(rest, dialect) : readPiece(rest, dialect);
    });
  });
  // A piece that is left out may declare a name that is otherwise a global.
  const shadowed = (outline()?.declarations ?? []).filter(({ name }) => GLOBALS.has(name));
  const globals =
    shadowed.length > 0
      ? new Set([...GLOBALS].filter((name) => !shadowed.some((one) => one.name === name)))
      : GLOBALS;
  const [before, after] = fragments.map((list) =>
    joinFragments(
      list.map((fragment) => ({ ...fragment, declarations: [] })),
      globals,
    ),
  );
  return [before, after];
}

/** A declaration file or a CommonJS module is read whole, because its exports depend on all of its text. */
function isReadWhole(text: string, dialect: JavaScriptDialect): boolean {
  if (dialect === "dts") return true;
  if (!text.includes("exports") || !/\bexports\b/.test(text)) return false;
  return !/^(?:import|export) /m.test(text) || /^\s*(?:module\.)?exports\s*[.[=]/m.test(text);
}

function inPieces(
  text: string,
  dialect: JavaScriptDialect,
  read: (piece: string) => Fragment,
): Fragment[] | undefined {
  try {
    return isReadWhole(text, dialect) ? undefined : cutIntoPieces(text).map(read);
  } catch (error) {
    // A cut inside a string, a comment or a statement leaves a piece that does not parse.
    if (error instanceof DoesNotParse) return undefined;
    throw error;
  }
}

function readPiece(piece: string, dialect: JavaScriptDialect): Fragment {
  return rememberPiece("uses", `${dialect} ${piece}`, () => {
    const { text, holes } = punchHoles(piece, (statement) => readPiece(statement, dialect));
    const fragment = extractFragment(text, dialect, { isPiece: true, holes });
    // The outline of a piece is usually wanted next.
    if (fragment.declarations.length > 0 && holes.size === 0 && blankTests(piece) === piece)
      rememberPiece("outline", `${dialect} ${piece}`, () => outlinePart(fragment));
    return fragment;
  });
}

function outlinePart(fragment: Fragment): Fragment {
  return { ...fragment, uses: [], names: [], repeats: [] };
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
