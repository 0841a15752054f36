/** Reads objects out of packs that lie end to end in one run of pages. */
import { DELTA_DEPTH_MAX, FILE_BYTES_MAX, KIB } from "../../limits.ts";
import { ObjectTooLarge } from "../errors.ts";
import type { GitObject, Oid } from "../object.ts";
import type { ObjectSource } from "../objects.ts";
import { OidTable } from "../oid-table.ts";
import { scratchCopy, withScratch } from "../scratch.ts";
import { Cursor, type PagedBytes } from "./cursor.ts";
import { Delta } from "./delta.ts";
import { readEntryHeader } from "./entry.ts";
import { corruptPack } from "./errors.ts";
import { inflate, inflateAgain } from "./inflate.ts";
import { type ObjectOrigin, RecentObjects } from "./recent.ts";

const OFFSET = 0;
/** From this size on, `node:zlib` is quicker than our own inflater, although each call of it costs more. */
const ZLIB_BYTES_MIN = 8 * KIB;

/** Why an entry's object cannot be read. */
export type Unreadable = "too large" | "base missing";

export class PackStore implements ObjectSource {
  /** One record for each entry, in the order of their offsets. */
  readonly index = new OidTable(1);
  readonly cursor: Cursor;
  /** Called with the bytes that each object will take to inflate or build. It may throw to stop that work. */
  meter: ((origin: ObjectOrigin, bytes: number) => void) | undefined;
  #recent = new RecentObjects();
  #deltaBytes = new Uint8Array(64 * KIB);

  constructor(readonly pages: PagedBytes) {
    this.cursor = new Cursor(pages);
  }

  has(oid: Oid): boolean {
    return this.index.indexOf(oid) >= 0;
  }

  read(oid: Oid): GitObject | undefined {
    const entry = this.index.indexOf(oid);
    if (entry < 0) return undefined;
    const object = this.load(this.offsetOf(entry));
    if (typeof object === "string") throw new ObjectTooLarge();
    return object;
  }

  dropCache(): void {
    this.#recent.release();
    this.#recent = new RecentObjects();
  }

  record(oid: Oid, offset: number): number {
    const entry = this.index.add(oid);
    this.index.set(entry, OFFSET, offset);
    return entry;
  }

  offsetOf(entry: number): number {
    return this.index.get(entry, OFFSET);
  }

  /** Returns the entry at an offset or with an id, or -1. */
  entryOf(wanted: number | Oid): number {
    if (typeof wanted === "string") return this.index.indexOf(wanted);
    let low = 0;
    for (let high = this.index.size; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.offsetOf(middle) < wanted) low = middle + 1;
      else high = middle;
    }
    return low < this.index.size && this.offsetOf(low) === wanted ? low : -1;
  }

  /**
   * Returns the object at `offset`, which is valid until the next read. Unless it was cached, the cursor ends
   * after its entry.
   */
  load(offset: number): GitObject | Unreadable {
    const deltas: number[] = [];
    let at = offset;
    let object = this.#recent.get(at);
    while (!object) {
      const { type, size, base } = readEntryHeader(this.cursor, at);
      if (size > FILE_BYTES_MAX) return "too large";
      if (type) {
        this.meter?.("inflated", size);
        const bytes = this.#recent.allocate(size);
        this.#inflateEntry(at, bytes);
        object = this.#recent.keep(at, type, bytes, "inflated");
        break;
      }
      if (deltas.push(at) > DELTA_DEPTH_MAX) throw corruptPack("a chain of deltas has no end, or is a cycle");
      if (typeof base === "string" && !this.has(base)) return "base missing";
      at = typeof base === "string" ? this.offsetOf(this.entryOf(base)) : base;
      object = this.#recent.get(at);
    }
    for (let next = deltas.pop(); next !== undefined; next = deltas.pop()) {
      const delta = this.#delta(next);
      if (delta.size > FILE_BYTES_MAX) return "too large";
      this.meter?.("built", delta.size);
      const bytes = this.#recent.allocate(delta.size);
      const { bytes: base } = object;
      if (overlap(base, bytes)) withScratch(() => delta.apply(scratchCopy(base), bytes));
      else delta.apply(base, bytes);
      object = this.#recent.keep(next, object.type, bytes, "built");
    }
    return object;
  }

  /** Inflates the entry at `offset`, whose header the cursor has just passed. */
  #inflateEntry(offset: number, target: Uint8Array): void {
    const entry = target.length < ZLIB_BYTES_MIN ? -1 : this.entryOf(offset);
    // Where an entry ends is known only once the next one is indexed.
    if (entry < 0 || entry + 1 === this.index.size) inflate(this.cursor, target.length, target);
    else inflateAgain(this.cursor, this.offsetOf(entry + 1), target);
  }

  #delta(offset: number): Delta {
    const { size } = readEntryHeader(this.cursor, offset);
    this.meter?.("inflated", size);
    if (size > this.#deltaBytes.length) this.#deltaBytes = new Uint8Array(size);
    const bytes = this.#deltaBytes.subarray(0, size);
    inflate(this.cursor, size, bytes);
    return new Delta(bytes);
  }
}

function overlap(a: Uint8Array, b: Uint8Array): boolean {
  return (
    a.buffer === b.buffer && a.byteOffset < b.byteOffset + b.length && b.byteOffset < a.byteOffset + a.length
  );
}
