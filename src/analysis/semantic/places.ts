/** Finds a file or a line of one tree in another tree, across edits and renames. */

import { type Hunk, patchHunks } from "../../git/diff/hunks.ts";
import { splitLines } from "../../git/diff/split-lines.ts";
import { ObjectTooLarge, Undecidable } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { RenameDetector } from "../../git/rename/detector.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { ReadLog } from "../../symbols/read-log.ts";
import { getOrInsert } from "../../util/collections.ts";

/** One line of one file. */
export interface SourcePlace {
  readonly path: string;
  /** Counted from 1. */
  readonly line: number;
}

export interface MappedPlace extends SourcePlace {
  /** Whether the line itself is in the other tree. If not, this is the place where it would stand. */
  readonly kept: boolean;
}

export class PlaceMapper {
  readonly #renames = new Map<string, string | undefined>();
  readonly #diffs = new Map<string, { hunks: readonly Hunk[]; lines: number }>();

  constructor(
    private readonly objects: Objects,
    private readonly log?: ReadLog,
  ) {}

  /** Returns the path in the tree `to` of the file that is at `path` in the tree `from`. */
  pathIn(from: Oid, path: string, to: Oid): string | undefined {
    if (isRegular(this.objects.entry(to, path))) return path;
    const key = `${from} ${to} ${path}`;
    if (!this.#renames.has(key)) this.#renames.set(key, this.#findRename(from, path, to));
    return this.#renames.get(key);
  }

  /** Returns the place in the tree `to` of a line of the tree `from`, unless its file is gone. */
  placeIn(from: Oid, { path, line }: SourcePlace, to: Oid): MappedPlace | undefined {
    this.log?.contents.add(path);
    const there = this.pathIn(from, path, to);
    const before = this.objects.entry(from, path)?.oid;
    const after = there === undefined ? undefined : this.objects.entry(to, there)?.oid;
    if (there === undefined || !before || !after) return undefined;
    if (before === after) return { path: there, line, kept: true };
    const { hunks, lines } = getOrInsert(this.#diffs, before + after, () => this.#diff(before, after));
    const hunk = hunks.findLast(({ a0 }) => a0 < line);
    if (!hunk || line > hunk.a1)
      return { path: there, line: line + (hunk ? hunk.b1 - hunk.a1 : 0), kept: true };
    const nearest = hunk.b0 + Math.max(1, Math.min(line - hunk.a0, hunk.b1 - hunk.b0));
    return { path: there, line: Math.max(1, Math.min(nearest, lines)), kept: false };
  }

  #diff(before: Oid, after: Oid): { hunks: readonly Hunk[]; lines: number } {
    this.objects.need([before, after]);
    try {
      return this.objects.withBlobs([before, after], (...contents) => {
        const [a, b] = splitLines(...contents);
        return { hunks: patchHunks(a, b), lines: b.count };
      });
    } catch (error) {
      if (error instanceof ObjectTooLarge)
        return { hunks: [{ a0: 0, a1: Infinity, b0: 0, b1: 1 }], lines: 1 };
      throw error;
    }
  }

  #findRename(from: Oid, path: string, to: Oid): string | undefined {
    const entry = this.objects.entry(from, path);
    if (!entry) return undefined;
    this.log?.contents.add(path);
    const gone = diffTrees(this.objects, to, from, BRANCH_FILES_MAX).flatMap((change) =>
      change.before && !change.after ? [{ path: change.path, entry: change.before }] : [],
    );
    const pairing = new RenameDetector(this.objects, gone, [{ path, entry }]);
    try {
      pairing.pairIdentical();
      pairing.pairSameName(() => true);
      pairing.pairSimilar(BRANCH_FILES_MAX);
    } catch (error) {
      if (!(error instanceof Undecidable)) throw error;
    }
    return pairing.renames[0]?.from.path;
  }
}
