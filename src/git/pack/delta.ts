import { corruptPack } from "./errors.ts";

const COPY = 0x80;
const COPY_DEFAULT_BYTES = 0x10000;

/** A pack's delta: instructions that build an object from ranges of a base object and from literal bytes. */
export class Delta {
  readonly baseSize: number;
  readonly size: number;
  #at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.baseSize = this.#number();
    this.size = this.#number();
  }

  /** Builds the object in `target`, which must have `size` bytes. */
  apply(base: Uint8Array, target: Uint8Array): void {
    if (base.length !== this.baseSize) throw corruptPack("a delta does not fit its base");
    let written = 0;
    while (this.#at < this.bytes.length) {
      const instruction = this.#byte();
      const copies = instruction >= COPY;
      const source = copies ? base : this.bytes;
      const start = copies ? this.#sparse(instruction, 4) : this.#at;
      const length = copies ? this.#sparse(instruction >> 4, 3) || COPY_DEFAULT_BYTES : instruction;
      if (length === 0 || start + length > source.length || written + length > target.length) {
        throw corruptPack("a delta reaches outside its object");
      }
      target.set(source.subarray(start, start + length), written);
      written += length;
      if (!copies) this.#at += length;
    }
    if (written !== target.length) throw corruptPack("a delta builds less than it promises");
  }

  /** Reads a number whose bytes are present only where `flags` has a bit set. */
  #sparse(flags: number, bytes: number): number {
    let value = 0;
    for (let index = 0; index < bytes; index++)
      if (flags & (1 << index)) value |= this.#byte() << (8 * index);
    return value >>> 0;
  }

  #number(): number {
    for (let value = 0, weight = 1; weight < 2 ** 50; weight *= 128) {
      const byte = this.#byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
    throw corruptPack("a delta's size has no end");
  }

  #byte(): number {
    if (this.#at >= this.bytes.length) throw corruptPack("a delta ends in the middle of an instruction");
    return this.bytes[this.#at++];
  }
}
