import { sha256 } from "./digest.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** The latest results, as JSON in one block of bytes, so that dropping one leaves no garbage. */
export class ResultRing {
  readonly #ring: Uint8Array;
  /** Oldest first. A start counts all the bytes that were ever stored. */
  readonly #places = new Map<string, { start: number; length: number }>();
  #head = 0;

  constructor(bytes: number) {
    this.#ring = new Uint8Array(bytes);
  }

  /** What `compute` gave for this input before, or else gives now. */
  remember<Value>(input: string, compute: () => Value): Value {
    const key = sha256(input);
    const place = this.#places.get(key);
    if (place) {
      const at = place.start % this.#ring.length;
      return JSON.parse(decoder.decode(this.#ring.subarray(at, at + place.length)));
    }
    const value = compute();
    this.#add(key, JSON.stringify(value));
    return value;
  }

  #add(key: string, text: string): void {
    const size = this.#ring.length;
    const mostBytes = 3 * text.length;
    if (mostBytes > size) return;
    const left = size - (this.#head % size);
    if (left < mostBytes) this.#head += left;
    const { written } = encoder.encodeInto(text, this.#ring.subarray(this.#head % size));
    this.#places.set(key, { start: this.#head, length: written });
    this.#head += written;
    for (const [oldest, { start }] of this.#places) {
      if (start >= this.#head - size) break;
      this.#places.delete(oldest);
    }
  }
}
