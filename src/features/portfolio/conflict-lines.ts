/** Finds the lines at which two branches conflict, and quotes them as each branch has them. */

import { Atlas } from "../../analysis/semantic/places.ts";
import type { Place } from "../../analysis/semantic/types.ts";
import { decodeText, isBinary } from "../../git/bytes.ts";
import { cutLines } from "../../git/diff/cut.ts";
import { patchHunks } from "../../git/diff/hunks.ts";
import { ObjectTooLarge } from "../../git/errors.ts";
import { mergeText } from "../../git/merge/text.ts";
import { EMPTY_BLOB, type Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { displayPath } from "../../git/path.ts";
import { isRegular } from "../../git/tree.ts";
import type { BranchHead } from "../../repo/reader.ts";
import { count } from "../../util/wording.ts";
import type { Excerpt } from "./conflict-schema.ts";

const CONTEXT_LINES = 3;
const MARKED_LINES_MAX = 30;
const LINE_CHARACTERS_MAX = 300;
const PLACES_MAX = 10;
const UNREADABLE = "Its file is binary, or too large to show.";

/** Lines from 0, with the end excluded. */
type Range = readonly [start: number, end: number];

/** One side of a merge: the branch, and the tree that it brings, which may have the base merged in. */
export interface Party {
  readonly head: BranchHead;
  readonly tree: Oid;
}

interface Version {
  readonly path: string;
  readonly oid: Oid;
}

export class Quoter {
  readonly #atlas: Atlas;

  constructor(private readonly objects: Objects) {
    this.#atlas = new Atlas(objects);
  }

  around(head: BranchHead, { path, line }: Place): Excerpt {
    return this.#quote(head, path, [line - 1, line]);
  }

  /** Each place at which the file conflicts, as an excerpt of each party. */
  conflictsIn(path: string, ancestor: Oid, parties: readonly Party[]) {
    const trees = [ancestor, ...parties.map(({ tree }) => tree)];
    const holder = trees.findLast((tree) => isRegular(this.objects.entry(tree, path)));
    const [before, ...versions] = trees.map((tree) =>
      holder ? this.#versionIn(holder, path, tree) : undefined,
    );
    const ranges = this.#rangesOf(before, versions) ?? [];
    const places = ranges.slice(0, PLACES_MAX).map((place) =>
      parties.map((party, side) => {
        const version = versions[side];
        if (version) return this.#quoteOnBranch(party, version.path, place[side]);
        return noted(party.head, path, before ? "It deletes this file." : "It has no such file.");
      }),
    );
    if (places.length > 0) return { places, placesOmitted: ranges.length - places.length };
    const unquoted = parties.map((party, side) => this.#describe(party, path, before, versions[side]));
    return { places: [unquoted], placesOmitted: 0 };
  }

  #versionIn(from: Oid, path: string, tree: Oid): Version | undefined {
    const there = this.#atlas.pathIn(from, path, tree);
    const entry = there === undefined ? undefined : this.objects.entry(tree, there);
    return there === undefined || !entry ? undefined : { path: there, oid: entry.oid };
  }

  /** For each place, its range in both versions. Where one of the two is gone, the other's edits are the places. */
  #rangesOf(before: Version | undefined, versions: readonly (Version | undefined)[]): Range[][] | undefined {
    const oids = [before, ...versions].map((version) => version?.oid ?? EMPTY_BLOB);
    return this.#withText(oids, (base, ours, theirs) => {
      if (versions.every(Boolean)) return conflictRanges(base, ours, theirs);
      if (!versions.some(Boolean)) return [];
      const [old, edited] = cutLines(base, versions[0] ? ours : theirs);
      return patchHunks(old, edited).map(({ b0, b1 }) => versions.map((): Range => [b0, b1]));
    });
  }

  #quoteOnBranch({ head, tree }: Party, path: string, [start, end]: Range): Excerpt {
    const find = (line: number) => this.#atlas.placeIn(tree, { path, line }, head.tree);
    const last = find(Math.max(1, end));
    if (!last) return noted(head, path, "This file comes to it from the base.");
    if (start === end) return this.#quote(head, last.path, end === 0 ? [0, 0] : [last.line, last.line]);
    return this.#quote(head, last.path, [(find(start + 1) ?? last).line - 1, last.line]);
  }

  #quote(head: BranchHead, path: string, [start, end]: Range): Excerpt {
    const entry = this.objects.entry(head.tree, path);
    if (!entry || !isRegular(entry)) return noted(head, path, "It has no such file.");
    const cut = Math.max(0, end - start - MARKED_LINES_MAX);
    const lines = this.#withText([entry.oid], (bytes) => {
      const [file] = cutLines(bytes);
      const first = Math.max(0, start - CONTEXT_LINES);
      const stop = Math.min(file.count, cut > 0 ? end - cut : end + CONTEXT_LINES);
      return Array.from({ length: stop - first }, (_, offset) => first + offset).map((index) => ({
        number: index + 1,
        text: shorten(file.slice(index, index + 1)),
        marked: index >= start && index < end,
      }));
    });
    if (!lines) return noted(head, path, UNREADABLE);
    const gap = `It has no lines ${start === 0 ? "at the start" : `after line ${start}`}, where the other has.`;
    const note = cut > 0 ? `It goes on for ${count(cut, "more line")}.` : start === end ? gap : null;
    return { ...noted(head, path, note), lines };
  }

  /** For a conflict that no line explains. */
  #describe({ head, tree }: Party, path: string, before?: Version, version?: Version): Excerpt {
    if (!version) {
      const other = this.objects.entry(tree, path) && "It has a folder, a link or a submodule there.";
      return noted(head, path, other ?? (before ? "It deletes this file." : "It has no such file."));
    }
    if (before && before.path !== version.path)
      return noted(head, version.path, `It moves ${displayPath(before.path)} here.`);
    const readable = this.#withText([version.oid], () => true);
    const note = "Its lines merge. The conflict is over the file's place or mode.";
    return noted(head, version.path, readable ? note : UNREADABLE);
  }

  /** `undefined` if one of the files is binary or too large. */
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

function noted(head: BranchHead, path: string, note: string | null): Excerpt {
  return { branch: head.name, path: displayPath(path), lines: [], note };
}

/** In a merged text, our lines follow the marker `<` and theirs follow `=`. */
function conflictRanges(base: Uint8Array, ours: Uint8Array, theirs: Uint8Array): Range[][] {
  const { pieces } = mergeText(base, ours, theirs, { size: 1, ours: "", theirs: "" });
  const starts = cutLines(ours, theirs).map((file) => file.starts);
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
  return text.length > LINE_CHARACTERS_MAX ? `${text.slice(0, LINE_CHARACTERS_MAX).toWellFormed()}…` : text;
}
