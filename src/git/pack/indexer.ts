/** Checks a pack that has just been stored, and works out the id of each object in it. */

import { createHash } from "node:crypto";
import type { Progress } from "../../jobs/work.ts";
import {
  FILE_BYTES_MAX,
  KIB,
  MIB,
  MIRROR_OBJECTS_MAX,
  PACK_DELTA_OUTPUT_MAX,
  PACK_INFLATION_MAX,
} from "../../limits.ts";
import { getOrInsert } from "../../util/collections.ts";
import { hashObject, NO_OID, OID_BYTES, type Oid, readOid } from "../object.ts";
import { Delta } from "./delta.ts";
import { readEntryHeader } from "./entry.ts";
import { corruptPack, PackTooLarge } from "./errors.ts";
import { inflate } from "./inflate.ts";
import type { PackStore } from "./store.ts";

const HEADER_BYTES = 12;
/** A header byte, and the shortest zlib stream. */
const ENTRY_BYTES_MIN = 9;
const STEP = { objects: 512, bytes: 4 * MIB };
const STAGE = "indexing";

/** The deltas that could not be rebuilt, and so have no known id. */
export interface SkippedDeltas {
  readonly count: number;
  /** How many of them are too large themselves. The others may be small, and only have a large base. */
  readonly oversized: number;
}

/** Indexes the pack that runs from `start` to the end of the store's pages. */
export function* indexPack(store: PackStore, start: number): Generator<Progress, SkippedDeltas> {
  const end = store.pages.length - OID_BYTES;
  const count = readObjectCount(store, start, end);
  yield* verifyChecksum(store, start, end);
  store.index.reserve(count);
  const indexer = new Indexer(store, start, end - start);
  try {
    let offset = start + HEADER_BYTES;
    for (let done = 0, paused = 0; done < count; done++) {
      offset = indexer.add(offset);
      if (offset > end) throw corruptPack("it is truncated, and holds fewer objects than it states");
      if (done % STEP.objects > 0 && indexer.bytesHandled - paused < STEP.bytes) continue;
      paused = indexer.bytesHandled;
      yield { stage: STAGE, done, total: count };
    }
    if (offset !== end) throw corruptPack("it holds more than the objects that it states");
    return indexer.finish();
  } finally {
    store.meter = undefined;
  }
}

/** Refuses a pack of too many objects by its first bytes, before the rest is fetched. */
export function checkObjectCount(store: PackStore, first: Uint8Array): void {
  const count = first.length < HEADER_BYTES ? undefined : statedCount(first);
  if (count !== undefined) checkRoom(store, count);
}

function statedCount(header: Uint8Array): number | undefined {
  const view = new DataView(header.buffer, header.byteOffset, HEADER_BYTES);
  const isPack =
    String.fromCharCode(...header.subarray(0, 4)) === "PACK" && [2, 3].includes(view.getUint32(4));
  return isPack ? view.getUint32(8) : undefined;
}

function checkRoom({ index }: PackStore, count: number): void {
  if (index.size + count <= MIRROR_OBJECTS_MAX) return;
  const limit = MIRROR_OBJECTS_MAX.toLocaleString("en");
  throw new PackTooLarge(`The pack would take the mirror past ${limit} objects.`, true);
}

function readObjectCount(store: PackStore, start: number, end: number): number {
  const { cursor } = store;
  if (end - start < HEADER_BYTES) throw corruptPack("it is truncated before its first object");
  cursor.seek(start);
  const count = statedCount(Uint8Array.from({ length: HEADER_BYTES }, () => cursor.byte()));
  if (count === undefined) throw corruptPack("it has no pack header");
  checkRoom(store, count);
  if (count * ENTRY_BYTES_MIN > end - start)
    throw corruptPack("it is truncated, and too short for its objects");
  return count;
}

function* verifyChecksum({ cursor }: PackStore, start: number, end: number): Generator<Progress> {
  const checksum = createHash("sha1");
  cursor.seek(start);
  for (const chunk of cursor.chunks(end)) {
    checksum.update(chunk);
    yield { stage: STAGE, done: 0, total: 0 };
  }
  cursor.seek(end);
  const stated = Uint8Array.from({ length: OID_BYTES }, () => cursor.byte());
  if (checksum.digest("hex") !== readOid(stated, 0))
    throw corruptPack("its checksum is wrong, so it is truncated or altered");
}

class Indexer {
  readonly #handled = { inflated: 0, built: 0 };
  /** Deltas that cannot be rebuilt yet, by the id or the offset of the base that they wait for. */
  readonly #waiting = new Map<Oid | number, number[]>();
  #tooLarge = 0;
  #oversized = 0;
  #skipBuffer: Uint8Array | undefined;

  constructor(
    private readonly store: PackStore,
    private readonly start: number,
    packBytes: number,
  ) {
    const limits = { inflated: PACK_INFLATION_MAX, built: PACK_DELTA_OUTPUT_MAX };
    store.meter = (what, bytes) => {
      this.#handled[what] += bytes;
      const limit = limits[what].floor + limits[what].times * packBytes;
      if (this.#handled[what] <= limit) return;
      throw new PackTooLarge(
        `A pack of ${packBytes} bytes inflates past its limit of ${Math.floor(limit / MIB)} MiB.`,
      );
    };
  }

  get bytesHandled(): number {
    return this.#handled.inflated + this.#handled.built;
  }

  /** Indexes the entry at `offset`, and returns where the next one starts. */
  add(offset: number): number {
    const { store } = this;
    const { base } = readEntryHeader(store.cursor, offset);
    if (typeof base === "number" && (base < this.start || store.entryOf(base) < 0)) {
      throw corruptPack("a delta's base is not at the start of an object");
    }
    const object = store.load(offset);
    const oid = typeof object === "string" ? this.#skip(offset) : hashObject(object.type, object.bytes);
    const next = store.cursor.offset;
    const entry = store.record(oid, offset);
    if (oid !== NO_OID) this.#indexWaiting(entry);
    else if (object === "base missing" && base !== undefined)
      getOrInsert(this.#waiting, base, () => []).push(entry);
    else this.#tooLarge++;
    return next;
  }

  finish(): SkippedDeltas {
    // An object that was too large has no known id, so the deltas that still wait may be waiting for it.
    if (this.#waiting.size > 0 && this.#tooLarge === 0) {
      throw corruptPack("some deltas have no base in it, or are each other's base in a cycle");
    }
    return { count: this.#tooLarge, oversized: this.#oversized };
  }

  /**
   * Reads past an entry without holding it in memory. An entry that is not a delta still gets its id, so that it
   * is not fetched again.
   */
  #skip(offset: number): Oid {
    const { type, size } = readEntryHeader(this.store.cursor, offset);
    if (type && type !== "blob")
      throw new PackTooLarge(`The pack holds a ${type} of ${Math.ceil(size / MIB)} MiB.`);
    this.store.meter?.("inflated", size);
    this.#skipBuffer ??= new Uint8Array(128 * KIB);
    if (type) {
      const id = createHash("sha1").update(`${type} ${size}\0`);
      inflate(this.store.cursor, size, this.#skipBuffer, (filled) => id.update(filled));
      return id.digest("hex");
    }
    let builds: number | undefined;
    inflate(this.store.cursor, size, this.#skipBuffer, (filled) => {
      builds ??= new Delta(filled).size;
    });
    if ((builds ?? 0) > FILE_BYTES_MAX) this.#oversized++;
    return NO_OID;
  }

  /** Indexes the deltas that waited for this entry, and those that waited for them. */
  #indexWaiting(first: number): void {
    const { store } = this;
    const ready = [first];
    for (let base = ready.pop(); base !== undefined && this.#waiting.size > 0; base = ready.pop()) {
      for (const key of [store.index.oid(base), store.offsetOf(base)]) {
        for (const entry of this.#waiting.get(key) ?? []) {
          const object = store.load(store.offsetOf(entry));
          if (typeof object === "string") this.#tooLarge++;
          else {
            store.index.identify(entry, hashObject(object.type, object.bytes));
            ready.push(entry);
          }
        }
        this.#waiting.delete(key);
      }
    }
  }
}
