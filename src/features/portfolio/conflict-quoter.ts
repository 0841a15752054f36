/** Finds the lines at which two branches conflict, and quotes them as each branch has them. */

import { PlaceMapper, type SourcePlace } from "../../analysis/semantic/places.ts";
import { decodeText, isBinary } from "../../git/bytes.ts";
import { patchHunks } from "../../git/diff/hunks.ts";
import { splitLines } from "../../git/diff/split-lines.ts";
import { ObjectTooLarge } from "../../git/errors.ts";
import { TreeAttributes } from "../../git/merge/attributes.ts";
import { mergeText } from "../../git/merge/text.ts";
import { EMPTY_BLOB, type Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { displayPath } from "../../git/path.ts";
import { isRegular } from "../../git/tree.ts";
import type { BranchHead } from "../../repo/reader.ts";
import { count, shortened } from "../../util/wording.ts";
import type { Excerpt } from "./conflict-schema.ts";

const CONTEXT_LINES = 3;
const MARKED_LINES_MAX = 30;
const LINE_CHARACTERS_MAX = 300;
const PLACES_MAX = 10;
const UNREADABLE = "Its file is binary, or too large to show.";
const NEVER_MERGED =
  "It changes this file, whose lines .gitattributes tells git not to merge. Keep one version.";

/** A range of lines, counted from 0, with the end excluded. */
type Range = readonly [start: number, end: number];

/** One side of a merge: the branch, and the tree that it brings, which may have the base merged in. */
export interface ConflictSide {
  readonly head: BranchHead;
  readonly tree: Oid;
}

interface FileVersion {
  readonly path: string;
  readonly oid: Oid;
}

export class ConflictQuoter {
  readonly #mapper: PlaceMapper;

  constructor(private readonly objects: Objects) {
    this.#mapper = new PlaceMapper(objects);
  }

  /** Quotes one line of a branch, with the lines around it. */
  around(head: BranchHead, { path, line }: SourcePlace): Excerpt {
    return this.#quote(head, path, [line - 1, line]);
  }

  /** Quotes each place at which the file conflicts, with one excerpt for each side. `ours` is the tree merged into. */
  conflictsIn(path: string, ancestor: Oid, ours: Oid, sides: readonly ConflictSide[]) {
    const trees = [ancestor, ...sides.map(({ tree }) => tree)];
    const holder = trees.findLast((tree) => isRegular(this.objects.entry(tree, path)));
    const [before, ...versions] = trees.map((tree) =>
      holder ? this.#versionIn(holder, path, tree) : undefined,
    );
    const bothEdit =
      versions.every(Boolean) && new Set([before, ...versions].map((each) => each?.oid)).size === 3;
    const driver = bothEdit && new TreeAttributes(this.objects, ours).of(path).driver;
    if (driver === "binary")
      return { places: [sides.map(({ head }) => emptyExcerpt(head, path, NEVER_MERGED))], placesOmitted: 0 };
    const ranges = driver === "union" ? [] : (this.#rangesOf(before, versions) ?? []);
    const places = ranges.slice(0, PLACES_MAX).map((place) =>
      sides.map((conflictSide, side) => {
        const version = versions[side];
        if (version) return this.#quoteOnBranch(conflictSide, version.path, place[side]);
        return emptyExcerpt(
          conflictSide.head,
          path,
          before ? "It deletes this file." : "It has no such file.",
        );
      }),
    );
    if (places.length > 0) return { places, placesOmitted: ranges.length - places.length };
    const unquoted = sides.map((conflictSide, side) =>
      this.#describeWithoutLines(conflictSide, path, before, versions[side]),
    );
    return { places: [unquoted], placesOmitted: 0 };
  }

  #versionIn(from: Oid, path: string, tree: Oid): FileVersion | undefined {
    const there = this.#mapper.pathIn(from, path, tree);
    const entry = there === undefined ? undefined : this.objects.entry(tree, there);
    return there === undefined || !entry ? undefined : { path: there, oid: entry.oid };
  }

  /**
   * Returns each conflict's range in both versions. If one side deleted the file, the other side's edits are
   * the conflicts.
   */
  #rangesOf(
    before: FileVersion | undefined,
    versions: readonly (FileVersion | undefined)[],
  ): Range[][] | undefined {
    const oids = [before, ...versions].map((version) => version?.oid ?? EMPTY_BLOB);
    return this.#withText(oids, (base, ours, theirs) => {
      if (versions.every(Boolean)) return conflictRanges(base, ours, theirs);
      if (!versions.some(Boolean)) return [];
      const [old, edited] = splitLines(base, versions[0] ? ours : theirs);
      return patchHunks(old, edited).map(({ b0, b1 }) => versions.map((): Range => [b0, b1]));
    });
  }

  #quoteOnBranch({ head, tree }: ConflictSide, path: string, [start, end]: Range): Excerpt {
    const find = (line: number) => this.#mapper.placeIn(tree, { path, line }, head.tree);
    const last = find(Math.max(1, end));
    if (!last) return emptyExcerpt(head, path, "This file comes to it from the base.");
    if (start === end) return this.#quote(head, last.path, end === 0 ? [0, 0] : [last.line, last.line]);
    return this.#quote(head, last.path, [(find(start + 1) ?? last).line - 1, last.line]);
  }

  #quote(head: BranchHead, path: string, [start, end]: Range): Excerpt {
    const entry = this.objects.entry(head.tree, path);
    if (!entry || !isRegular(entry)) return emptyExcerpt(head, path, "It has no such file.");
    const cut = Math.max(0, end - start - MARKED_LINES_MAX);
    const lines = this.#withText([entry.oid], (bytes) => {
      const [file] = splitLines(bytes);
      const first = Math.max(0, start - CONTEXT_LINES);
      const stop = Math.min(file.count, cut > 0 ? end - cut : end + CONTEXT_LINES);
      return Array.from({ length: stop - first }, (_, offset) => first + offset).map((index) => ({
        number: index + 1,
        text: shorten(file.slice(index, index + 1)),
        marked: index >= start && index < end,
      }));
    });
    if (!lines) return emptyExcerpt(head, path, UNREADABLE);
    const gap = `It has no lines ${start === 0 ? "at the start" : `after line ${start}`}, where the other has.`;
    const note = cut > 0 ? `It goes on for ${count(cut, "more line")}.` : start === end ? gap : null;
    return { ...emptyExcerpt(head, path, note), lines };
  }

  /** Describes one side of a conflict that no line explains. */
  #describeWithoutLines(
    { head, tree }: ConflictSide,
    path: string,
    before?: FileVersion,
    version?: FileVersion,
  ): Excerpt {
    if (!version) {
      const other = this.objects.entry(tree, path) && "It has a folder, a link or a submodule there.";
      return emptyExcerpt(head, path, other ?? (before ? "It deletes this file." : "It has no such file."));
    }
    if (before && before.path !== version.path)
      return emptyExcerpt(head, version.path, `It moves ${displayPath(before.path)} here.`);
    const readable = this.#withText([version.oid], () => true);
    const note = "Its lines merge. The conflict is over the file's place or mode.";
    return emptyExcerpt(head, version.path, readable ? note : UNREADABLE);
  }

  /** Calls `use` with the files' contents. Returns `undefined` if one of them is binary or too large. */
  #withText<Result>(oids: readonly Oid[], use: (...contents: Uint8Array[]) => Result): Result | undefined {
    this.objects.need(oids);
    try {
      return this.objects.withBlobs(oids, (...contents) =>
        contents.some(isBinary) ? undefined : use(...contents),
      );
    } catch (error) {
      if (error instanceof ObjectTooLarge) return undefined;
      throw error;
    }
  }
}

function emptyExcerpt(head: BranchHead, path: string, note: string | null): Excerpt {
  return { branch: head.name, path: displayPath(path), lines: [], note };
}

/**
 * Returns each conflict's range in both files. In a merged text, our lines follow `<` and theirs follow `=`.
 */
function conflictRanges(base: Uint8Array, ours: Uint8Array, theirs: Uint8Array): Range[][] {
  const { pieces } = mergeText(base, ours, theirs, { size: 1, ours: "", theirs: "" });
  const starts = splitLines(ours, theirs).map((file) => file.starts);
  const reached = [0, 0];
  const places: Range[][] = [];
  for (const [index, piece] of pieces.entries()) {
    const marker = pieces[index - 1];
    if (typeof piece === "string" || typeof marker !== "string" || !/^[<=]/.test(marker)) continue;
    const [side, from, to] = piece;
    const start = starts[side].indexOf(from, reached[side]);
    reached[side] = starts[side].indexOf(to, start);
    if (side === 0) places.push([]);
    places.at(-1)?.push([start, reached[side]]);
  }
  return places;
}

function shorten(line: Uint8Array): string {
  // No character takes more than four bytes.
  const text = decodeText(line.subarray(0, 4 * LINE_CHARACTERS_MAX + 4)).replace(/\r?\n$/, "");
  return shortened(text, LINE_CHARACTERS_MAX);
}
