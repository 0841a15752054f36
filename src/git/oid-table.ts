import { sameBytes } from "./bytes.ts";
import { OID_BYTES, type Oid, readOid, writeOid } from "./object.ts";

const WORD_BYTES = 4;
const probe = new Uint8Array(OID_BYTES);

/**
 * A list of records, each an object id and a few 32-bit fields, with lookup by id. It lives in two flat
 * arrays: a `Map` of strings would take five times the memory, and could not be stored as it is.
 */
export class OidTable {
  readonly recordBytes: number;
  #bytes: Uint8Array;
  #words: Uint32Array;
  /** Open addressing. Each slot holds a record's index plus one. */
  #slots: Uint32Array;
  #size = 0;

  constructor(fields: number, capacity = 0) {
    this.recordBytes = OID_BYTES + WORD_BYTES * fields;
    this.#bytes = new Uint8Array(capacity * this.recordBytes);
    this.#words = new Uint32Array(this.#bytes.buffer);
    this.#slots = new Uint32Array(slotsFor(capacity));
  }

  get size(): number {
    return this.#size;
  }

  /** All records, in the form that `load` takes. */
  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.#size * this.recordBytes);
  }

  /** Appends stored records. */
  load(records: Uint8Array): void {
    const count = records.length / this.recordBytes;
    this.reserve(count);
    this.#bytes.set(records, this.#size * this.recordBytes);
    for (let added = 0; added < count; added++) this.#link(this.#size++);
  }

  /** Appends a record whose fields are zero, and returns its index. */
  add(oid: Oid): number {
    this.reserve(1);
    writeOid(oid, this.#bytes, this.#size * this.recordBytes);
    this.#link(this.#size);
    return this.#size++;
  }

  /** The record's index, or -1. */
  indexOf(oid: Oid): number {
    writeOid(oid, probe, 0);
    return this.#slots[this.#slotOf(probe, 0)] - 1;
  }

  oid(index: number): Oid {
    return readOid(this.#bytes, index * this.recordBytes);
  }

  get(index: number, field: number): number {
    return this.#words[(index * this.recordBytes + OID_BYTES) / WORD_BYTES + field];
  }

  set(index: number, field: number, value: number): void {
    this.#words[(index * this.recordBytes + OID_BYTES) / WORD_BYTES + field] = value;
  }

  /** Makes room for `count` more records. */
  reserve(count: number): void {
    const capacity = this.#bytes.length / this.recordBytes;
    if (this.#size + count <= capacity) return;
    const grown = Math.max(this.#size + count, Math.ceil(capacity * 1.5) + 64);
    const records = this.bytes;
    this.#bytes = new Uint8Array(grown * this.recordBytes);
    this.#words = new Uint32Array(this.#bytes.buffer);
    this.#slots = new Uint32Array(slotsFor(grown));
    this.#size = 0;
    this.load(records);
  }

  #link(index: number): void {
    this.#slots[this.#slotOf(this.#bytes, index * this.recordBytes)] = index + 1;
  }

  /** The slot that holds this id, or the free one where it belongs. An id is its own hash. */
  #slotOf(id: Uint8Array, at: number): number {
    const slots = this.#slots;
    let slot = ((id[at] << 22) ^ (id[at + 1] << 16) ^ (id[at + 2] << 8) ^ id[at + 3]) % slots.length;
    while (
      slots[slot] !== 0 &&
      !sameBytes(this.#bytes, (slots[slot] - 1) * this.recordBytes, id, at, OID_BYTES)
    ) {
      slot = (slot + 1) % slots.length;
    }
    return slot;
  }
}

function slotsFor(capacity: number): number {
  return Math.ceil(capacity * 1.5) + 1;
}
