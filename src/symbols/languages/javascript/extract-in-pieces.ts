/**
 * Extracts a file in pieces. An analysis reads many versions of one file that differ in a statement or two,
 * so most pieces are parsed only once. A long file's syntax tree is also never in memory all at once.
 */

import { type Fragment, joinFragments } from "../../extraction/fragment.ts";
import { withoutBodies } from "../../extraction/function-bodies.ts";
import { countLineEnds } from "../../extraction/line-index.ts";
import type { FileFacts } from "../../facts.ts";
import type { FileChanges } from "../../file-changes.ts";
import type { ContentReader, SharePiece } from "../language.ts";
import {
  compareEdits,
  inGroups,
  inSharedPieces,
  rememberPiece,
  unlessRefused,
  unreadLines,
} from "../pieces.ts";
import { blankTests, isBlank } from "./blocks.ts";
import { cutJavaScript } from "./cut.ts";
import { editOf, findEdits } from "./edits.ts";
import { extractFragment } from "./extract.ts";
import { GLOBALS } from "./globals.ts";
import { punchHoles } from "./holes.ts";
import { UNNEEDED_BODIES } from "./layout.ts";
import type { JavaScriptDialect } from "./parse.ts";
import { withoutSurplusCalls } from "./unneeded-members.ts";

/** The parser is given a text of up to this length at once. */
const UNCUT_CHARACTERS_MAX = 8000;

export function wholeReader(dialect: JavaScriptDialect): ContentReader<FileFacts> {
  return inPieces(
    dialect,
    { id: dialect, read: (text) => joinFragments([extractFragment(text, dialect)], GLOBALS) },
    (text, share) => groupsOf(text).map((group) => share(group, () => readPiece(group, dialect))),
  );
}

/** Returns a reader of what other files can name. Test blocks, callbacks and the bodies of typed functions are not even parsed. */
export function outlineReader(dialect: JavaScriptDialect): ContentReader<FileFacts> {
  return inPieces(
    dialect,
    { id: `${dialect} outline`, read: (text) => outlineUncut(text, dialect) },
    (text, share) =>
      inGroups(cutJavaScript(text).map((piece) => blankTests(withoutSurplusCalls(piece)))).map((group) =>
        isBlank(group) ? unreadLines(countLineEnds(group)) : share(group, () => readOutline(group, dialect)),
      ),
  );
}

/** Returns a reader that joins what `cut` gives. A file that must be read whole goes to `uncut`. */
function inPieces(
  dialect: JavaScriptDialect,
  uncut: ContentReader<FileFacts>,
  cut: (text: string, share: SharePiece) => Fragment[],
): ContentReader<FileFacts> {
  return inSharedPieces<Fragment>(uncut, {
    cut: (text, share) => (isReadWhole(text, dialect) ? undefined : cut(text, share)),
    join: (fragments) => joinFragments(fragments, GLOBALS),
  });
}

function outlineUncut(text: string, dialect: JavaScriptDialect): FileFacts {
  const readWhole = (text: string): Fragment[] => [
    outlinePart(extractFragment(text, dialect, { only: "outline" })),
  ];
  // The same bodies are left out as in pieces, or else every function would seem edited when a version is cut wrongly.
  const whole =
    (!isReadWhole(text, dialect) && unlessRefused(() => readWhole(withoutUnneededBodies(text, dialect)))) ||
    readWhole(text);
  return { ...joinFragments(whole, GLOBALS), isReadWhole: true };
}

/** Compares two versions of a file, and parses none of the statements, methods and blocks that both have. */
export function extractChanges(
  texts: readonly [string, string],
  dialect: JavaScriptDialect,
  outline: FileFacts | null | undefined,
): FileChanges {
  const isWhole = !outline || outline.isReadWhole || isReadWhole(texts[0], dialect);
  // A statement that is left out may declare a name that is otherwise a global.
  const shadowed = (outline?.declarations ?? []).flatMap(({ name }) => (GLOBALS.has(name) ? name : []));
  const globals =
    shadowed.length > 0 ? new Set([...GLOBALS].filter((name) => !shadowed.includes(name))) : GLOBALS;
  const edits = isWhole ? [editOf(texts, 0)] : findEdits(texts);
  return compareEdits(edits, `${dialect} ${isWhole} ${shadowed}`, (text) => {
    const fragments = isWhole
      ? [extractFragment(text, dialect)]
      : groupsOf(text).map((group) => readPiece(group, dialect, "uses"));
    return joinFragments(fragments.map(usesPart), globals);
  });
}

/** A declaration file or a CommonJS module is read whole, because its exports depend on all of its text. */
function isReadWhole(text: string, dialect: JavaScriptDialect): boolean {
  if (dialect === "dts") return true;
  if (!text.includes("exports") || !/\bexports\b/.test(text)) return false;
  return !/^(?:import|export) /m.test(text) || /^\s*(?:module\.)?exports\s*[.[=]/m.test(text);
}

function groupsOf(text: string): string[] {
  return text.length > UNCUT_CHARACTERS_MAX
    ? inGroups(cutJavaScript(text).map((piece) => piece.text))
    : [text];
}

function readPiece(piece: string, dialect: JavaScriptDialect, only?: "uses"): Fragment {
  // An inner call declares nothing, so it has the same facts for any question.
  const { text, holes } = punchHoles(piece, (call) =>
    rememberPiece("uses", `call ${dialect} ${call}`, () => readPiece(call, dialect, "uses")),
  );
  return extractFragment(text, dialect, { isPiece: true, only, holes });
}

function readOutline(group: string, dialect: JavaScriptDialect): Fragment {
  const text = withoutUnneededBodies(group, dialect);
  // A group may parse although it is cut wrongly inside, and `findEdits` relies on every cut.
  let line = 1;
  const cuts = cutJavaScript(group).map((piece) => (line += countLineEnds(piece.text)));
  return outlinePart(
    extractFragment(text, dialect, { isPiece: true, only: "outline", cuts: cuts.slice(0, -1) }),
  );
}

function withoutUnneededBodies(text: string, dialect: JavaScriptDialect): string {
  return dialect === "js" ? text : withoutBodies(text, UNNEEDED_BODIES);
}

function outlinePart(fragment: Fragment): Fragment {
  return { ...fragment, uses: [], names: [], repeats: [] };
}

/** Leaves out what the outline has: the declarations, and the repeats among them. */
function usesPart(fragment: Fragment): Fragment {
  const definitions = fragment.definitions.map((definition) => ({ ...definition, excludes: 0 }));
  return { ...fragment, declarations: [], definitions };
}
