/**
 * Reads a zlib stream (RFC 1950 and 1951) straight out of a pack's pages. Both `node:zlib` and pako allocate
 * kilobytes for each stream, and a pack holds up to a million of them.
 */
import { inflateRawSync } from "node:zlib";
import { KIB } from "../../limits.ts";
import { free } from "../../util/free.ts";
import { scratchBytes, withScratch } from "../scratch.ts";
import type { Cursor } from "./cursor.ts";
import { corruptPack } from "./errors.ts";
import { CODE_BITS_MAX, doesNotInflate, Huffman, LENGTH_BITS } from "./huffman.ts";

const Block = { stored: 0, fixed: 1, dynamic: 2 } as const;
const END_OF_BLOCK = 256;
const LENGTH_MASK = (1 << LENGTH_BITS) - 1;
const LONGEST_MATCH = { symbol: 285, length: 258 };
const DISTANCE_SYMBOLS = 30;
/** How far back a match may reach. */
const WINDOW_BYTES = 32 * KIB;
const HEADER_BYTES = 2;
const CHECKSUM_BYTES = 4;
const CODE_LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

const lengths = new Uint8Array(288 + 32).fill(8).fill(9, 144, 256).fill(7, 256, 280).fill(5, 288);
const FIXED = {
  literals: new Huffman(9).fill(lengths, 0, 288),
  distances: new Huffman(5).fill(lengths, 288, 320),
};
const DYNAMIC = { literals: new Huffman(10), distances: new Huffman(8) };
const codeLengths = new Huffman(7);

const MATCH_LENGTHS = amounts(LONGEST_MATCH.symbol - END_OF_BLOCK, 2, 3);
MATCH_LENGTHS.least.fill(LONGEST_MATCH.length, -1);
MATCH_LENGTHS.extraBits.fill(0, -1);
const DISTANCES = amounts(DISTANCE_SYMBOLS, 1, 1);

type Drain = (filled: Uint8Array) => void;

/**
 * Inflates `size` bytes from the cursor into `target`, and leaves the cursor after them. With `drain`, the
 * target may be shorter, though well over 32 KiB, and the bytes are handed over as it fills.
 */
export function inflate(cursor: Cursor, size: number, target: Uint8Array, drain?: Drain): void {
  new Inflater(cursor, size, target, drain).run();
}

/** Inflates a stream that `inflate` has read before, and that reaches no further than `end`. Neither reads its checksum. */
export function inflateAgain(cursor: Cursor, end: number, target: Uint8Array): void {
  withScratch(() => {
    const stream = scratchBytes(end - cursor.offset);
    let filled = 0;
    for (const chunk of cursor.chunks(end)) {
      stream.set(chunk, filled);
      filled += chunk.length;
    }
    const chunkSize = target.length + 1;
    const inflated = inflateRawSync(stream.subarray(HEADER_BYTES), { chunkSize });
    target.set(inflated);
    // Node returns the chunk, and workerd a buffer of the exact size. A larger one is Node's pool, which is not ours to free.
    if (inflated.buffer.byteLength <= chunkSize) free(inflated.buffer);
  });
}

class Inflater {
  /** Input that was read ahead, lowest bit first. It is at most two bytes, so it never reaches past the checksum. */
  #bits = 0;
  #count = 0;
  #written = 0;
  /** How many bytes have been handed to `drain` and dropped from the start of the target. */
  #drained = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly size: number,
    private readonly target: Uint8Array,
    private readonly drain: Drain | undefined,
  ) {}

  run(): void {
    const [method, flags] = [this.#take(8), this.#take(8)];
    if ((method & 0x8f) !== 8 || flags & 0x20 || (method * 256 + flags) % 31 !== 0) throw doesNotInflate();
    for (let last = 0; !last; ) {
      last = this.#take(1);
      const kind = this.#take(2);
      if (kind === Block.stored) this.#stored();
      else if (kind === Block.fixed) this.#coded(FIXED);
      else if (kind === Block.dynamic) this.#coded(this.#readCodes());
      else throw doesNotInflate();
    }
    if (this.#drained + this.#written !== this.size) throw wrongSize();
    this.drain?.(this.target.subarray(0, this.#written));
    // The stream's checksum is skipped, since the pack's checksum and the object's id cover the same bytes.
    for (let byte = this.#count >> 3; byte < CHECKSUM_BYTES; byte++) this.cursor.byte();
  }

  #stored(): void {
    this.#take(this.#count & 7);
    const length = this.#take(16);
    if (this.#take(16) !== (length ^ 0xffff)) throw doesNotInflate();
    for (let left = length; left > 0; left--) {
      if (this.#written === this.target.length) this.#written = this.#makeRoom(this.#written);
      this.target[this.#written++] = this.#take(8);
    }
  }

  #readCodes(): typeof DYNAMIC {
    const literals = 257 + this.#take(5);
    const all = literals + 1 + this.#take(5);
    const stated = 4 + this.#take(4);
    for (let at = 0; at < CODE_LENGTH_ORDER.length; at++)
      lengths[CODE_LENGTH_ORDER[at]] = at < stated ? this.#take(3) : 0;
    codeLengths.fill(lengths, 0, CODE_LENGTH_ORDER.length);
    for (let at = 0; at < all; ) {
      const symbol = this.#symbol(codeLengths);
      if (symbol < 16) {
        lengths[at++] = symbol;
        continue;
      }
      const end = at + (symbol === 18 ? 11 + this.#take(7) : 3 + this.#take(symbol - 14));
      if (end > all || (symbol === 16 && at === 0)) throw doesNotInflate();
      for (const length = symbol === 16 ? lengths[at - 1] : 0; at < end; at++) lengths[at] = length;
    }
    DYNAMIC.literals.fill(lengths, 0, literals);
    DYNAMIC.distances.fill(lengths, literals, all);
    return DYNAMIC;
  }

  /** Nearly all the time of inflating is spent here, so the state is kept in locals. */
  #coded({ literals, distances }: typeof DYNAMIC): void {
    const { cursor, target } = this;
    let bits = this.#bits;
    let count = this.#count;
    let written = this.#written;
    for (;;) {
      for (; count < CODE_BITS_MAX; count += 8) bits |= cursor.byte() << count;
      let entry = literals.decode(bits);
      bits >>= entry & LENGTH_MASK;
      count -= entry & LENGTH_MASK;
      const symbol = entry >> LENGTH_BITS;
      if (symbol < END_OF_BLOCK) {
        if (written === target.length) written = this.#makeRoom(written);
        target[written++] = symbol;
        continue;
      }
      if (symbol === END_OF_BLOCK) break;
      if (symbol > LONGEST_MATCH.symbol) throw doesNotInflate();
      let extra = MATCH_LENGTHS.extraBits[symbol - END_OF_BLOCK - 1];
      for (; count < extra; count += 8) bits |= cursor.byte() << count;
      const length = MATCH_LENGTHS.least[symbol - END_OF_BLOCK - 1] + (bits & ((1 << extra) - 1));
      bits >>= extra;
      count -= extra;

      for (; count < CODE_BITS_MAX; count += 8) bits |= cursor.byte() << count;
      entry = distances.decode(bits);
      bits >>= entry & LENGTH_MASK;
      count -= entry & LENGTH_MASK;
      const far = entry >> LENGTH_BITS;
      if (far >= DISTANCE_SYMBOLS) throw doesNotInflate();
      extra = DISTANCES.extraBits[far];
      for (; count < extra; count += 8) bits |= cursor.byte() << count;
      const distance = DISTANCES.least[far] + (bits & ((1 << extra) - 1));
      bits >>= extra;
      count -= extra;

      if (written + length > target.length) written = this.#makeRoom(written);
      if (distance > written) throw doesNotInflate();
      for (const end = written + length; written < end; written++)
        target[written] = target[written - distance];
    }
    this.#bits = bits;
    this.#count = count;
    this.#written = written;
  }

  /** Drains the target of all but the window, and returns how many bytes it then holds. */
  #makeRoom(written: number): number {
    if (!this.drain || this.#drained + written >= this.size) throw wrongSize();
    const leaving = written - WINDOW_BYTES;
    this.drain(this.target.subarray(0, leaving));
    this.target.copyWithin(0, leaving, written);
    this.#drained += leaving;
    return WINDOW_BYTES;
  }

  #symbol(code: Huffman): number {
    this.#fill(CODE_BITS_MAX);
    const entry = code.decode(this.#bits);
    const length = entry & LENGTH_MASK;
    this.#bits >>= length;
    this.#count -= length;
    return entry >> LENGTH_BITS;
  }

  #take(count: number): number {
    this.#fill(count);
    const value = this.#bits & ((1 << count) - 1);
    this.#bits >>= count;
    this.#count -= count;
    return value;
  }

  #fill(count: number): void {
    for (; this.#count < count; this.#count += 8) this.#bits |= this.cursor.byte() << this.#count;
  }
}

/**
 * Returns what the symbols for a length or a distance stand for, counted from `first`. Like a floating-point number, a
 * symbol holds an exponent and the `top` leading bits. The other bits follow it in the stream.
 */
function amounts(symbols: number, top: number, first: number): { least: Uint16Array; extraBits: Uint8Array } {
  const extraBits = Uint8Array.from({ length: symbols }, (_, symbol) => Math.max(0, (symbol >> top) - 1));
  const least = new Uint16Array(symbols).fill(first);
  for (let symbol = 1; symbol < symbols; symbol++)
    least[symbol] = least[symbol - 1] + (1 << extraBits[symbol - 1]);
  return { least, extraBits };
}

function wrongSize(): Error {
  return corruptPack("an object is not of the size that it states");
}
