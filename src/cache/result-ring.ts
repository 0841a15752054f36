import { free } from "../util/free.ts";
import { sha256 } from "../util/hash.ts";

const SLOTS = 2 ** 13;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Caches the latest results as JSON in one ring buffer, so that dropping a result leaves no garbage. */
export class ResultRing {
  /** It grows as it fills, and wraps around only at its full size. */
  #ring = new Uint8Array(0);
  /** How many bytes have ever been stored or skipped. */
  #head = 0;
  /**
   * Each slot has two numbers: `#head` at an entry's start, and the entry's length. An entry is its input's
   * digest, then JSON.
   */
  readonly #slots = new Float64Array(2 * SLOTS);

  constructor(private readonly bytesMax: number) {}

  /** Returns the cached result for this input, or else computes and caches it. */
  remember<Value>(input: string, compute: () => Value): Value {
    const digest = sha256(input);
    const slot = 2 * (Number.parseInt(digest.slice(0, 6), 16) % SLOTS);
    const known = this.#read(slot);
    if (known.startsWith(digest)) return JSON.parse(known.slice(digest.length));
    const value = compute();
    this.#write(slot, digest + JSON.stringify(value));
    return value;
  }

  /** Gives the memory back at once. The cache must not be used afterwards. */
  release(): void {
    for (const { buffer } of [this.#ring, this.#slots]) free(buffer);
  }

  #read(slot: number): string {
    const [start, size] = [this.#slots[slot], this.#ring.length];
    if (start < this.#head - size) return "";
    return decoder.decode(this.#ring.subarray(start % size, (start % size) + this.#slots[slot + 1]));
  }

  #write(slot: number, entry: string): void {
    const mostBytes = 3 * entry.length;
    if (mostBytes > this.bytesMax) return;
    if (this.#ring.length < this.bytesMax && this.#head + mostBytes >= this.#ring.length)
      this.#grow(this.#head + mostBytes);
    const size = this.#ring.length;
    const left = size - (this.#head % size);
    if (left < mostBytes) this.#head += left;
    const { written } = encoder.encodeInto(entry, this.#ring.subarray(this.#head % size));
    this.#slots.set([this.#head, written], slot);
    this.#head += written;
  }

  #grow(bytes: number): void {
    const ring = new Uint8Array(Math.min(this.bytesMax, Math.ceil(1.25 * bytes)));
    ring.set(this.#ring);
    free(this.#ring.buffer);
    this.#ring = ring;
  }
}
