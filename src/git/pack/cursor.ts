/** Reads bytes in sequence from paged storage. */
import { NO_BYTES } from "../bytes.ts";
import { corruptPack } from "./errors.ts";

/** Bytes that are stored in pages. */
export interface PagedBytes {
  readonly length: number;
  /** The size of every page but the last. */
  readonly pageBytes: number;
  /** Returns one page. Its memory may be freed once other pages have been read. */
  page(index: number): Uint8Array;
}

/** Reads forward across pages. `page` and `at` are public, so that hot loops can take bytes without a call. */
export class Cursor {
  page = NO_BYTES;
  at = 0;
  #pageStart = 0;

  constructor(private readonly pages: PagedBytes) {}

  get offset(): number {
    return this.#pageStart + this.at;
  }

  seek(offset: number): void {
    if (offset < this.#pageStart || offset >= this.#pageStart + this.page.length) {
      if (offset >= this.pages.length) throw corruptPack("it is truncated in the middle of an object");
      const index = Math.floor(offset / this.pages.pageBytes);
      this.page = this.pages.page(index);
      this.#pageStart = index * this.pages.pageBytes;
    }
    this.at = offset - this.#pageStart;
  }

  byte(): number {
    if (this.at >= this.page.length) this.seek(this.offset);
    return this.page[this.at++];
  }

  /** Yields the bytes from here up to `end`, at most one page at a time. */
  *chunks(end: number): Generator<Uint8Array> {
    for (let offset = this.offset; offset < end; ) {
      this.seek(offset);
      const chunk = this.page.subarray(this.at, this.at + end - offset);
      offset += chunk.length;
      yield chunk;
    }
  }
}
