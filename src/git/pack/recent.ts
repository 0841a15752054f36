import { KIB, MIB } from "../../limits.ts";
import { free } from "../../util/free.ts";
import type { GitObject, ObjectType } from "../object.ts";
import { OBJECT_TYPES } from "./entry.ts";

const RING_BYTES = 2 * MIB;
const OBJECT_BYTES_MAX = 512 * KIB;
/** The ring starts small, since many small mirrors can share one isolate. */
const GROWTH = { first: 32 * KIB, times: 8 };
/** The number of slots must be a power of two. */
const BYTES_FOR_A_SLOT = 256;

/** Whether an object's entry holds it whole, or as a delta. */
export type ObjectOrigin = "inflated" | "built";

/**
 * Caches the objects that were read last, by their offset, since the next delta most likely builds on one of
 * them. They share one ring buffer, because an array for each of a million objects would outrun the garbage
 * collector.
 */
export class RecentObjects {
  #ring = new Uint8Array(0);
  /** How many bytes have ever been handed out. */
  #head = 0;
  /** Each slot has four numbers: the object's offset, `#head` at its start, its length and its type. */
  #slots = new Float64Array(8).fill(-1);
  /** The right shift that turns a hash into the number of a slot. */
  #shift = 31;
  /**
   * The last object of each origin that was too large for the ring. The versions of a long lock file are nearly all built
   * on one that is inflated, which costs far more than to apply a delta.
   */
  readonly #large = new Map<ObjectOrigin, { offset: number; object: GitObject }>();

  /** Returns room for an object. Filling it may overwrite the oldest objects, even if `get` has just returned one of them. */
  allocate(size: number): Uint8Array {
    if (size > OBJECT_BYTES_MAX) return new Uint8Array(size);
    if (this.#ring.length < RING_BYTES && this.#head + size >= this.#ring.length) this.#grow(size);
    const left = RING_BYTES - (this.#head % RING_BYTES);
    if (left <= size) this.#head += left;
    const start = this.#head % RING_BYTES;
    this.#head += size;
    return this.#ring.subarray(start, start + size);
  }

  /** Caches the bytes that `allocate` returned last, now that they are filled. That may free an object which was returned before. */
  keep(offset: number, type: ObjectType, bytes: Uint8Array, origin: ObjectOrigin): GitObject {
    const object = { type, bytes };
    if (bytes.length > OBJECT_BYTES_MAX) {
      free(this.#large.get(origin)?.object.bytes.buffer);
      this.#large.set(origin, { offset, object });
    } else {
      const slot = this.#slotOf(offset);
      this.#slots[slot] = offset;
      this.#slots[slot + 1] = this.#head - bytes.length;
      this.#slots[slot + 2] = bytes.length;
      this.#slots[slot + 3] = OBJECT_TYPES.indexOf(type);
    }
    return object;
  }

  get(offset: number): GitObject | undefined {
    if (this.#large.size > 0)
      for (const large of this.#large.values()) if (large.offset === offset) return large.object;
    const slot = this.#slotOf(offset);
    const age = this.#head - this.#slots[slot + 1];
    if (this.#slots[slot] !== offset || age > RING_BYTES) return undefined;
    const start = this.#slots[slot + 1] % RING_BYTES;
    return {
      type: OBJECT_TYPES[this.#slots[slot + 3]],
      bytes: this.#ring.subarray(start, start + this.#slots[slot + 2]),
    };
  }

  /** Gives the memory back at once. The cache must not be used afterwards. */
  release(): void {
    free(this.#ring.buffer);
    for (const { object } of this.#large.values()) free(object.bytes.buffer);
  }

  /** Starts afresh in a larger ring. Only the largest ring ever wraps around. */
  #grow(size: number): void {
    let bytes = Math.max(GROWTH.first, GROWTH.times * this.#ring.length);
    while (bytes <= size) bytes *= GROWTH.times;
    const slots = bytes / BYTES_FOR_A_SLOT;
    this.#ring = new Uint8Array(bytes);
    this.#head = 0;
    this.#slots = new Float64Array(4 * slots).fill(-1);
    this.#shift = Math.clz32(slots - 1);
  }

  #slotOf(offset: number): number {
    return 4 * (Math.imul(offset, 0x9e3779b1) >>> this.#shift);
  }
}
