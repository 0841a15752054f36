import { JobCache } from "../cache/job-cache.ts";
import { LinkedCache } from "../cache/linked-cache.ts";
import { Lru } from "../cache/lru.ts";
import { ResultRing } from "../cache/result-ring.ts";
import { MIB } from "../limits.ts";
import type { Hunk } from "./diff/hunks.ts";
import type { OneSidedRow } from "./merge/folder-rows.ts";
import type { Oid } from "./object.ts";
import { ScoreTable } from "./rename/score-table.ts";
import type { Tree } from "./tree.ts";

/** A summary of a file for rename detection. The file is cut into pieces, each a line or 64 bytes of one. */
export interface Sketch {
  readonly size: number;
  /** The pieces' hashes in ascending order, each followed by its total bytes. A file past the size limit has none. */
  readonly pieces?: Uint32Array;
}

/** Caches what is computed from objects' content alone, for as long as there is room. */
export class DerivedCache {
  readonly trees = new JobCache<Tree>(2 * MIB);
  readonly oneSided = new Lru<string, readonly OneSidedRow[]>(3 * MIB);
  readonly sketches = new Lru<Oid, Sketch>(2 * MIB);
  readonly scores = new ScoreTable();
  /** The hunks of a merge's diff, by the ids of its two blobs. They are `null` for a binary file. */
  readonly diffs = new Lru<string, readonly Hunk[] | null>(MIB);
  /** The lines of the files that were read last, by their ids. */
  readonly lines = new Lru<Oid, readonly string[]>(MIB);
  /** Whether a file holds a word, by the file's id and the word. */
  readonly mentions = new Lru<string, boolean>(MIB / 8);
  /** Any other result, by a key that says what it is and names the files or folders that it was made from. */
  readonly contents = new LinkedCache<unknown>(4 * MIB);
  #textMerges: ResultRing | undefined;

  /** The results of text merges. The cache is made on first use, since even an empty one takes memory. */
  get textMerges(): ResultRing {
    this.#textMerges ??= new ResultRing(MIB);
    return this.#textMerges;
  }

  clear(): void {
    const { trees, oneSided, sketches, scores, diffs, lines, mentions, contents } = this;
    for (const cache of [trees, oneSided, sketches, scores, diffs, lines, mentions, contents]) cache.clear();
    this.#textMerges?.release();
    this.#textMerges = undefined;
  }
}
