/**
 * An analysis reads many versions of one file, and most of their top-level statements are the same. So a file is cut
 * into pieces at the left margin, and a piece that was read lately is not parsed again.
 */
import { ResultRing } from "../../cache/result-ring.ts";
import { MIB, SOURCE_TOKENS_MAX } from "../../limits.ts";
import { pairEqualTexts } from "../extraction/equal-texts.ts";
import type { Fragment } from "../extraction/fragment.ts";

import { DoesNotParse, type FileFacts, LINE_HASHES, type Site, siteHash, siteLine } from "../facts.ts";
import { compareFacts, type FileChanges, joinUses, NO_FACTS, withoutCommon } from "../file-changes.ts";
import type { ContentReader, FactsReader, PiecewiseReading, SharePiece } from "./language.ts";

const RECENT_BYTES = { outline: 1.5 * MIB, uses: 3 * MIB };
/** Short pieces are read in groups of about this many, since to look one up costs nearly as much as to parse it. */
const GROUP_SIZE = 4;
const SHORT_CHARACTERS_MAX = 2000;
/** A declaration or a use that is given its lines in a file takes about as much memory as this much JSON does once parsed. */
const COPY_WEIGHT = 50;
/** Many branches edit one version of a long function, so from this length on each side of an edit is remembered too. */
const OWN_SIDE_CHARACTERS_MIN = 1500;
const EMPTY_LINES = /(?<![^\n])\n+/g;

/** What is read of a piece. Uses take more room and are wanted again less often, so they are kept apart. */
export type PieceFacts = keyof typeof RECENT_BYTES;

const recent: Partial<Record<PieceFacts, ResultRing>> = {};

/** How a file's facts are made from those of its pieces. */
export interface PieceJoiner<Piece extends object> {
  /** Returns `undefined` for a file whose pieces cannot be read apart. */
  cut(text: string, share: SharePiece): Piece[] | undefined;
  join(pieces: readonly Piece[]): FileFacts;
}

export interface PieceReader<Piece extends object> extends PieceJoiner<Piece> {
  /** Returns `undefined` if the pieces cannot be read apart. */
  changes(before: string, after: string): FileChanges | undefined;
}

/** One top-level statement, with the comments and blank lines above it. */
export interface MarginPiece {
  readonly start: number;
  /** Where the statement itself starts. */
  readonly codeStart: number;
}

/** Returns a reader that tries `pieces` first. A wrong cut leaves a piece that does not parse, and `uncut` decides. */
export function readingPieces<Piece extends object>(
  uncut: FactsReader,
  pieces: PieceReader<Piece>,
): FactsReader {
  const { partial } = uncut;
  if (!partial) return uncut;
  // The limit on tokens is for a file, and a shorter text cannot pass it.
  const isShort = ({ length }: string): boolean => length <= SOURCE_TOKENS_MAX;
  return {
    ...uncut,
    partial: {
      outline: inSharedPieces(partial.outline, {
        ...pieces,
        cut: (text, share) => (isShort(text) ? pieces.cut(text, share) : undefined),
      }),
      readChanges: (before, after, outline) =>
        (isShort(before) && isShort(after) && unlessRefused(() => pieces.changes(before, after))) ||
        partial.readChanges(before, after, outline),
    },
  };
}

/** Returns a reader that falls back on `uncut`, whose result is then the file's only piece. */
export function inSharedPieces<Piece extends object>(
  uncut: ContentReader<FileFacts>,
  pieces: PieceJoiner<Piece>,
): ContentReader<FileFacts> {
  const piecewise: PiecewiseReading<FileFacts> = {
    cut: (text, share) => unlessRefused(() => pieces.cut(text, share)) ?? [{ whole: uncut.read(text) }],
    join: (all) => (all[0] && "whole" in all[0] ? (all[0].whole as FileFacts) : pieces.join(all as Piece[])),
    weigh: ({ declarations, uses }) => COPY_WEIGHT * (declarations.length + uses.length),
  };
  return { ...uncut, piecewise, read: (text) => piecewise.join(piecewise.cut(text, (_, read) => read())) };
}

/** Returns `undefined` if `read` meets a text that does not parse. */
export function unlessRefused<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DoesNotParse) return undefined;
    throw error;
  }
}

/** Returns what `read` gave lately for this input, which must name its language and hold all that the result depends on. */
export function rememberPiece<Value>(facts: PieceFacts, input: string, read: () => Value): Value {
  recent[facts] ??= new ResultRing(RECENT_BYTES[facts]);
  return recent[facts].remember(input, read);
}

/** One part of a file, before and after a change. Its uses do not depend on any other part. */
export interface Edit {
  readonly before: string;
  readonly after: string;
  /** The number of lines above `after`. */
  readonly above: number;
}

/**
 * Returns what the edits change together. Each is remembered without its empty lines, and so is read only once, whatever
 * other branches do around it. `setting` holds all else that `read` depends on.
 */
export function compareEdits(
  edits: readonly Edit[],
  setting: string,
  read: (text: string) => FileFacts,
): FileChanges {
  const differences = edits.map((edit) => {
    const [before, after] = [edit.before, edit.after].map((text) => text.replace(EMPTY_LINES, ""));
    if (before === after) return [NO_FACTS, NO_FACTS];
    const alone = (text: string): FileFacts =>
      text ? rememberPiece("uses", `alone ${setting} ${text}`, () => read(text)) : NO_FACTS;
    const sideOf = (text: string): FileFacts => (text.length < OWN_SIDE_CHARACTERS_MIN ? read : alone)(text);
    const [lost, gained] =
      before && after
        ? rememberPiece("uses", `edit ${setting} ${before.length} ${before}${after}`, () =>
            withoutCommon(sideOf(before), sideOf(after)),
          )
        : [before, after].map(alone);
    const lines = numbersOfFullLines(edit.after);
    const restored = (site: Site): Site =>
      (edit.above + lines[siteLine(site) - 1]) * LINE_HASHES + siteHash(site);
    return [
      lost,
      { ...gained, uses: gained.uses.map((use) => ({ ...use, sites: use.sites.map(restored) })) },
    ];
  });
  const [before, after] = [0, 1].map((side) => joinUses(differences.map((difference) => difference[side])));
  return compareFacts(before, after);
}

function numbersOfFullLines(text: string): number[] {
  const numbers: number[] = [];
  for (let start = 0, line = 1; start < text.length; line++) {
    if (text[start] !== "\n") numbers.push(line);
    start = text.indexOf("\n", start) + 1 || text.length;
  }
  return numbers;
}

/**
 * Finds the statements that start at the margin, apart from one on the first line. `skip` is a sticky pattern that
 * passes over code, strings and comments, and matches nothing at the line end before such a statement.
 */
export function findMarginPieces(text: string, skip: RegExp, comment: string): MarginPiece[] {
  const pieces: MarginPiece[] = [];
  for (let at = 0, floor = 0; at < text.length; ) {
    skip.lastIndex = at;
    if (skip.test(text)) {
      at = skip.lastIndex;
      continue;
    }
    let start = ++at;
    while (start > floor + 1) {
      const above = text.lastIndexOf("\n", start - 2) + 1;
      if (text[above] !== "\n" && text[above] !== "\r" && !text.startsWith(comment, above)) break;
      start = above;
    }
    pieces.push({ start, codeStart: at });
    floor = at;
  }
  return pieces;
}

/** Whether a group ends between two pieces. It depends on those two alone, so that an edit moves no other group. */
export function endsGroup(piece: string, next: string): boolean {
  return piece.length % GROUP_SIZE === 0 || Math.max(piece.length, next.length) > SHORT_CHARACTERS_MAX;
}

export function inGroups(pieces: readonly string[]): string[] {
  const groups: string[] = [];
  for (const [index, piece] of pieces.entries()) {
    if (index === 0 || endsGroup(pieces[index - 1], piece)) groups.push(piece);
    else groups[groups.length - 1] += piece;
  }
  return groups;
}

/** Tells of each piece of two versions whether the other version has its equal. A copy that is added has none. */
export function findShared<Piece>(
  versions: readonly (readonly Piece[])[],
  textOf: (piece: Piece) => string,
): boolean[][] {
  const shared = versions.map((pieces) => pieces.map(() => false));
  const indexes = versions.map((pieces) => [...pieces.keys()]);
  for (const [old, now] of pairEqualTexts(indexes, (index, side) => textOf(versions[side][index])))
    shared[0][old] = shared[1][now] = true;
  return shared;
}

/** Stands for so many lines that are not read. */
export function unreadLines(length: number): Fragment {
  return { ...NO_FACTS, definitions: [], length };
}
