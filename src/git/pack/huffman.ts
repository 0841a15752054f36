/** Decodes the Huffman codes of a deflate stream. */
import { corruptPack } from "./errors.ts";

export const CODE_BITS_MAX = 15;
/** `decode` returns a symbol and the length of its code in one integer. The length takes this many low bits. */
export const LENGTH_BITS = 4;

/** A canonical Huffman code as RFC 1951 defines it. It is refilled for each block, and allocates nothing. */
export class Huffman {
  /** A lookup table for short codes, indexed by the next few bits of input. */
  readonly #short: Uint16Array;
  #mask = 0;
  /** How many codes there are of each length, and the symbols in the order of their codes. */
  readonly #counts = new Uint16Array(CODE_BITS_MAX + 1);
  readonly #symbols = new Uint16Array(288);
  readonly #next = new Uint16Array(CODE_BITS_MAX + 2);

  constructor(private readonly shortBits: number) {
    this.#short = new Uint16Array(1 << shortBits);
  }

  /**
   * Builds the code from the symbols' code lengths, which lie from `start` up to `end`. A length of 0 leaves a
   * symbol out.
   */
  fill(lengths: Uint8Array, start: number, end: number): this {
    const counts = this.#counts.fill(0);
    const next = this.#next;
    for (let at = start; at < end; at++) counts[lengths[at]]++;
    let longest = 0;
    next[1] = 0;
    for (let length = 1, free = 1; length <= CODE_BITS_MAX; length++) {
      free = 2 * free - counts[length];
      if (free < 0) throw doesNotInflate();
      if (counts[length] > 0) longest = length;
      next[length + 1] = next[length] + counts[length];
    }
    for (let at = start; at < end; at++) if (lengths[at] > 0) this.#symbols[next[lengths[at]]++] = at - start;
    this.#fillShort(Math.min(longest, this.shortBits));
    return this;
  }

  /** Decodes the code at the start of `bits`, which are read lowest bit first. */
  decode(bits: number): number {
    return this.#short[bits & this.#mask] || this.#decodeLong(bits);
  }

  #fillShort(width: number): void {
    const table = this.#short.fill(0, 0, 1 << width);
    this.#mask = (1 << width) - 1;
    for (let length = 1, index = 0, reversed = 0; length <= width; length++) {
      for (let left = this.#counts[length]; left > 0; left--) {
        const entry = (this.#symbols[index++] << LENGTH_BITS) | length;
        for (let slot = reversed; slot <= this.#mask; slot += 1 << length) table[slot] = entry;
        // Codes count up from their last bit, which here is the highest.
        let bit = 1 << (length - 1);
        for (; reversed & bit; bit >>= 1) reversed ^= bit;
        reversed |= bit;
      }
    }
  }

  #decodeLong(bits: number): number {
    for (let length = 1, rank = 0, index = 0; length <= CODE_BITS_MAX; length++) {
      const count = this.#counts[length];
      rank = 2 * rank + ((bits >> (length - 1)) & 1);
      if (rank < count) return (this.#symbols[index + rank] << LENGTH_BITS) | length;
      rank -= count;
      index += count;
    }
    throw doesNotInflate();
  }
}

export function doesNotInflate(): Error {
  return corruptPack("an object does not inflate");
}
