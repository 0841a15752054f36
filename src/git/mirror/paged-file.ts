/** Stores a mirror's packs and tables as files made of fixed-size pages. */
import { Lru } from "../../cache/lru.ts";
import { KIB, MIB } from "../../limits.ts";
import { free } from "../../util/free.ts";
import { sameBytes } from "../bytes.ts";
import type { OidTable } from "../oid-table.ts";
import type { PagedBytes } from "../pack/cursor.ts";

/**
 * Pages are large because storage is billed by the row, yet small enough that reading one object does not load
 * megabytes.
 */
const PAGE_BYTES = 32 * KIB;
const CACHE_BYTES = MIB;

/** Synchronous storage for numbered pages of named files. */
export interface PageStore {
  /** Returns a copy of the page, which the caller may free. */
  get(file: string, page: number): Uint8Array | undefined;
  /** Stores a page. It must copy `bytes`, which the caller reuses. */
  put(file: string, page: number, bytes: Uint8Array): void;
  /** Deletes every page, except that each file in `pageCounts` keeps that many of its first pages. */
  keepOnly(pageCounts: ReadonlyMap<string, number>): void;
}

export function pageCount(bytes: number): number {
  return Math.ceil(bytes / PAGE_BYTES);
}

/** A file that only grows. Its length is kept elsewhere, so what was appended but never recorded is ignored. */
export class PagedFile implements PagedBytes {
  readonly pageBytes = PAGE_BYTES;
  readonly #cache = new Lru<number, Uint8Array>(CACHE_BYTES, (page) => free(page.buffer));
  /** The last page, once something is appended to it. */
  #tail: Uint8Array | undefined;

  constructor(
    private readonly store: PageStore,
    private readonly name: string,
    public length: number,
  ) {}

  page(index: number): Uint8Array {
    const length = Math.min(PAGE_BYTES, this.length - index * PAGE_BYTES);
    if (this.#tail && length < PAGE_BYTES) return this.#tail.slice(0, length);
    const cached = this.#cache.get(index);
    if (cached?.length === length) return cached;
    return this.#cache.set(index, storedPage(this.store, this.name, index).subarray(0, length), PAGE_BYTES);
  }

  dropCache(): void {
    this.#cache.clear();
  }

  append(bytes: Uint8Array): void {
    if (!this.#tail) {
      const tail = new Uint8Array(PAGE_BYTES);
      if (this.length % PAGE_BYTES > 0) tail.set(this.page(Math.floor(this.length / PAGE_BYTES)));
      this.#tail = tail;
    }
    for (let taken = 0; taken < bytes.length; ) {
      const used = this.length % PAGE_BYTES;
      const piece = bytes.subarray(taken, taken + PAGE_BYTES - used);
      this.#tail.set(piece, used);
      taken += piece.length;
      this.length += piece.length;
      if (used + piece.length === PAGE_BYTES)
        this.store.put(this.name, this.length / PAGE_BYTES - 1, this.#tail);
    }
  }

  /** Stores the last page, if it is partly filled. */
  flush(): void {
    const used = this.length % PAGE_BYTES;
    if (this.#tail && used > 0)
      this.store.put(this.name, Math.floor(this.length / PAGE_BYTES), this.#tail.subarray(0, used));
    this.#tail = undefined;
  }
}

/** Fills an empty table with the first `count` records of a file. */
export function loadTable(store: PageStore, name: string, table: OidTable, count: number): void {
  table.load(count, (records) => {
    for (let index = 0; index < pageCount(records.length); index++) {
      const start = index * PAGE_BYTES;
      const page = storedPage(store, name, index);
      records.set(page.subarray(0, records.length - start), start);
      free(page.buffer);
    }
  });
}

/** Stores the pages that hold records from `firstChanged` on, unless they are stored like that already. */
export function saveTable(store: PageStore, name: string, table: OidTable, firstChanged: number): void {
  const { bytes } = table;
  if (firstChanged >= table.size) return;
  for (
    let index = Math.floor((firstChanged * table.recordBytes) / PAGE_BYTES);
    index < pageCount(bytes.length);
    index++
  ) {
    const page = bytes.subarray(index * PAGE_BYTES, (index + 1) * PAGE_BYTES);
    const stored = store.get(name, index);
    if (stored?.length !== page.length || !sameBytes(stored, 0, page, 0, page.length))
      store.put(name, index, page);
    free(stored?.buffer);
  }
}

/** Stores the full pages of records from `first` on, one page in each step. Returns how many records are now stored. */
export function* saveFullPages(
  store: PageStore,
  name: string,
  table: OidTable,
  first: number,
): Generator<void, number> {
  const { bytes, recordBytes } = table;
  const full = Math.floor(bytes.length / PAGE_BYTES);
  if (first >= table.size) return first;
  for (let index = Math.floor((first * recordBytes) / PAGE_BYTES); index < full; index++) {
    store.put(name, index, bytes.subarray(index * PAGE_BYTES, (index + 1) * PAGE_BYTES));
    yield;
  }
  return Math.max(first, Math.floor((full * PAGE_BYTES) / recordBytes));
}

function storedPage(store: PageStore, name: string, index: number): Uint8Array {
  const page = store.get(name, index);
  if (!page) throw new Error(`The mirror has lost page ${index} of ${name}`);
  return page;
}
