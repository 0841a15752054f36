/**
 * Keeps the scores of deleted files against added ones. When the base has moved many files, every pair of branches asks
 * for nearly the same scores.
 */
import { MIB } from "../../limits.ts";
import { getOrInsert } from "../../util/collections.ts";
import type { Oid } from "../object.ts";

const BYTES_MAX = 2 * MIB;
const ENTRY_BYTES = 192;
/** A row grows by this many columns at a time. */
const COLUMNS_ADDED = 64;

/** No score is this high. */
export const UNSCORED = 0xffff;

export class ScoreTable {
  readonly #columns = new Map<Oid, number>();
  readonly #rows = new Map<Oid, Uint16Array>();
  #bytes = 0;

  /** Returns a row for each source, to read and to fill in, and the column of each target in those rows. */
  open(sources: readonly Oid[], targets: readonly Oid[]): { rows: Uint16Array[]; columns: number[] } {
    let columns = this.#columnsOf(targets);
    if (this.#wouldOverflow(sources, widthOf(columns))) {
      // The rows then need room only for these targets.
      this.clear();
      columns = this.#columnsOf(targets);
    }
    const width = widthOf(columns);
    return { rows: sources.map((oid) => this.#rowOf(oid, width)), columns };
  }

  clear(): void {
    this.#columns.clear();
    this.#rows.clear();
    this.#bytes = 0;
  }

  #columnsOf(targets: readonly Oid[]): number[] {
    return targets.map((oid) => getOrInsert(this.#columns, oid, () => this.#columns.size));
  }

  #wouldOverflow(sources: readonly Oid[], width: number): boolean {
    const lacking = (source: Oid): number => Math.max(0, width - (this.#rows.get(source)?.length ?? 0));
    const added = Uint16Array.BYTES_PER_ELEMENT * sources.reduce((sum, source) => sum + lacking(source), 0);
    return added > 0 && this.#bytes + ENTRY_BYTES * this.#columns.size + added > BYTES_MAX;
  }

  #rowOf(source: Oid, width: number): Uint16Array {
    const known = this.#rows.get(source);
    if (known && known.length >= width) return known;
    const row = new Uint16Array(width + COLUMNS_ADDED).fill(UNSCORED);
    if (known) row.set(known);
    this.#bytes += row.byteLength - (known?.byteLength ?? -ENTRY_BYTES);
    this.#rows.set(source, row);
    return row;
  }
}

function widthOf(columns: readonly number[]): number {
  return 1 + columns.reduce((a, b) => Math.max(a, b), 0);
}
