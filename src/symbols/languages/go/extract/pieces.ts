/** Reads a Go file one top-level declaration at a time. Each depends on nothing in the file but its imports. */
import { type Fragment, joinFragments } from "../../../extraction/fragment.ts";
import { withoutBodies } from "../../../extraction/function-bodies.ts";
import { countLineEnds } from "../../../extraction/line-index.ts";
import type { FileFacts, UnusedName } from "../../../facts.ts";
import { compareFacts } from "../../../file-changes.ts";
import { firstName } from "../../../reference.ts";
import {
  findMarginPieces,
  findShared,
  inGroups,
  type PieceReader,
  rememberPiece,
  unreadLines,
} from "../../pieces.ts";
import { BUILTIN_FUNCTIONS } from "../values.ts";
import { extractDeclarations, extractStart, type GoFragment, type GoImports } from "./file.ts";
import { FUNCTIONS } from "./layout.ts";

const SKIP =
  /(?:[^"'`/\n]+|\n(?!(?:func|type|var|const) )|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/[^\n]*|`[^`]*`?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|\/\*[\s\S]*?(?:\*\/|$)|\/){1,500}/y;
/** Matches a last line that closes a declaration, or is a whole one. Code after any other may be in a function. */
const CLOSING_LINE = /[})`]|(?:func|type|var|const) .*[^{(\s]\r?\n/y;
/** Matches the name of a type inside a declaration that may repeat. Those are numbered through the file. */
const NUMBERED = /(?:^|\/)(?:init|_)\//;

export const GO_PIECES: PieceReader<Fragment> = {
  cut(text, share) {
    const [first, ...pieces] = cut(text);
    const start = share(`start ${first}`, () => ({ ...readStart(first), uses: [], names: [] }));
    const rest = inGroups(pieces).map((group) =>
      share(group, () => extractDeclarations(withoutBodies(group, FUNCTIONS), true)),
    );
    return start.unit === undefined || rest.some(hasNumberedType) ? undefined : [start, ...rest];
  },

  join(fragments) {
    const [{ unit, condition }] = fragments;
    return { ...joinFragments(fragments, BUILTIN_FUNCTIONS), unit, condition };
  },

  changes(...texts) {
    const versions = texts.map(cut);
    const shared = findShared(versions, (piece) => piece);
    const [before, after] = versions.map((pieces, side) => readUnshared(pieces, shared[side]));
    return before && after && compareFacts(before, after);
  },
};

/** The first piece has the package clause and the imports. */
function cut(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { start } of findMarginPieces(text, SKIP, "//")) {
    CLOSING_LINE.lastIndex = text.lastIndexOf("\n", start - 2) + 1;
    if (pieces.length > 0 && !CLOSING_LINE.test(text)) continue;
    pieces.push(text.slice(from, start));
    from = start;
  }
  return [...pieces, text.slice(from)];
}

function readStart(text: string): ReturnType<typeof extractStart> {
  return rememberPiece("outline", `go start ${text}`, () => extractStart(text, false));
}

/** It is `null` when the uses depend on the other declarations of the file. */
function readUses(piece: string, imports: GoImports): GoFragment | null {
  const fragment = extractDeclarations(piece, false, imports);
  // A file may give the name of a built-in function to something of its own.
  const mayBeShadowed = fragment.uses.some(({ name }) => BUILTIN_FUNCTIONS.has(firstName(name)));
  return mayBeShadowed || hasNumberedType(fragment) ? null : { ...fragment, declarations: [] };
}

function readUnshared(pieces: readonly string[], isShared: readonly boolean[]): FileFacts | undefined {
  const start = readStart(pieces[0]);
  if (start.unit === undefined) return undefined;
  const fragments: Fragment[] = [{ ...start, declarations: [], uses: isShared[0] ? [] : start.uses }];
  const imports = JSON.stringify(start.imports);
  let unused: readonly UnusedName[] = start.unused;
  let [lines, skipped] = [start.length, 0];
  for (const [index, piece] of pieces.entries()) {
    if (index === 0) continue;
    if (isShared[index]) {
      skipped += countLineEnds(piece);
      continue;
    }
    const fragment = rememberPiece("uses", `go uses ${imports}${piece}`, () =>
      readUses(piece, start.imports),
    );
    if (!fragment) return undefined;
    const isStillUnused = ({ name, isImport }: UnusedName): boolean =>
      !isImport || fragment.unused.some((other) => other.isImport && other.name === name);
    fragments.push(unreadLines(skipped), fragment);
    const above = lines + skipped;
    [lines, skipped] = [above + fragment.length, 0];
    const locals = fragment.unused.filter(({ isImport }) => !isImport);
    unused = [...unused.filter(isStillUnused), ...locals.map((one) => ({ ...one, line: one.line + above }))];
  }
  return { ...joinFragments(fragments, BUILTIN_FUNCTIONS), unused };
}

function hasNumberedType({ declarations }: Fragment): boolean {
  return declarations.some(({ name, only }) => only && NUMBERED.test(name));
}
