import { free } from "../util/free.ts";
import { sameBytes } from "./bytes.ts";
import { OID_BYTES, type Oid, readOid, writeOid } from "./object.ts";

const WORD_BYTES = 4;
/** Growing holds the table twice for a moment, so each growth leaves room for what the next few fetches add. */
const SPARE_RECORDS = { least: 256, most: 8192 };
const ZEROS = new Uint8Array(OID_BYTES);
const probe = new Uint8Array(OID_BYTES);

/**
 * A list of records, each an object id and a few 32-bit fields, with lookup by id. It lives in two flat
 * arrays: a `Map` of strings would take five times the memory, and could not be stored as it is.
 */
export class OidTable {
  readonly recordBytes: number;
  #bytes = new Uint8Array(0);
  #words = new Uint32Array(0);
  /** A hash table with open addressing. Each slot holds a record's index plus one. */
  #slots = new Uint32Array(1);
  #size = 0;

  constructor(fields: number) {
    this.recordBytes = OID_BYTES + WORD_BYTES * fields;
  }

  get size(): number {
    return this.#size;
  }

  /** All records, in the form that `load` takes. */
  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.#size * this.recordBytes);
  }

  /** Appends `count` records, whose stored bytes `fill` puts in place. */
  load(count: number, fill: (records: Uint8Array) => void): void {
    this.reserve(count);
    fill(this.#bytes.subarray(this.#size * this.recordBytes, (this.#size + count) * this.recordBytes));
    for (let added = 0; added < count; added++) this.#link(this.#size++);
  }

  /** Appends a record whose fields are zero, and returns its index. If an id is added twice, lookups find the first. */
  add(oid: Oid): number {
    this.reserve(1);
    this.identify(this.#size, oid);
    return this.#size++;
  }

  /** Sets the id of a record that was added as `NO_OID`. Until then, no lookup finds that record. */
  identify(index: number, oid: Oid): void {
    writeOid(oid, this.#bytes, index * this.recordBytes);
    this.#link(index);
  }

  /** Returns the index of the record with this id, or -1. */
  indexOf(oid: Oid): number {
    writeOid(oid, probe, 0);
    return this.indexOfBytes(probe, 0);
  }

  indexOfBytes(id: Uint8Array, at: number): number {
    return this.#slots[this.#slotOf(id, at)] - 1;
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
    const needed = this.#size + count;
    const grown = Math.ceil(needed * 1.125) + Math.min(SPARE_RECORDS.least + needed, SPARE_RECORDS.most);
    const records = this.bytes;
    free(this.#slots.buffer);
    this.#bytes = new Uint8Array(grown * this.recordBytes);
    this.#words = new Uint32Array(this.#bytes.buffer);
    this.#slots = new Uint32Array(Math.ceil(grown * 1.5));
    this.#size = 0;
    this.load(records.length / this.recordBytes, (room) => room.set(records));
    free(records.buffer);
  }

  #link(index: number): void {
    const at = index * this.recordBytes;
    if (!sameBytes(this.#bytes, at, ZEROS, 0, OID_BYTES))
      this.#slots[this.#slotOf(this.#bytes, at)] ||= index + 1;
  }

  /** Returns the slot that holds this id, or the free slot where it belongs. An id's first bytes serve as its hash. */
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
