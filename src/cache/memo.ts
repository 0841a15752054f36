import { MIB } from "../limits.ts";
import { hashText } from "../util/hash.ts";
import type { Steps } from "../util/steps.ts";
import { JobCache } from "./job-cache.ts";

/** The size of the in-memory cache, in characters of JSON. Parsed values take about three times as many bytes. */
const RECENT_CHARACTERS = 3 * MIB;
const ENTRY_OVERHEAD = 64;
/**
 * A value stays in memory once this many tasks have needed it. Most are of one branch's files, which few tasks read,
 * and they would leave no room for those of the base, which nearly all read.
 */
const READS_BEFORE_KEEPING = 4;
const READ_COUNTS = 2 ** 16;

/** Keeps results beyond the life of the process. It may forget any of them at any time. */
export interface MemoStore {
  get(key: string): string | undefined;
  put(key: string, json: string): void;
}

/**
 * Results remembered by what they were computed from. A key names every input, mostly by object id,
 * so an entry is never out of date and losing one costs only time.
 */
export class Memo {
  readonly cache = new JobCache<unknown>(RECENT_CHARACTERS);
  /** How often each key has been read, by its hash. Keys that collide are merely kept early. */
  readonly #reads = new Uint8Array(READ_COUNTS);

  constructor(private readonly store?: MemoStore) {}

  has(key: string): boolean {
    return this.find(key) !== undefined;
  }

  /**
   * Returns the value under `key`, or else computes and stores it. Values must be JSON, and must never be changed. Where
   * the key cannot name every input, `isCurrent` says whether the stored value is still right.
   */
  remember<Value>(key: string, compute: () => Value, isCurrent?: (known: Value) => boolean): Value {
    const known = this.#current(key, isCurrent);
    return known === undefined ? this.#put(key, compute()) : known;
  }

  /** Works like `remember` for a value that takes several steps to compute. */
  *rememberInSteps<Value>(
    key: string,
    compute: () => Steps<Value>,
    isCurrent?: (known: Value) => boolean,
  ): Steps<Value> {
    const known = this.#current(key, isCurrent);
    return known === undefined ? this.#put(key, yield* compute()) : known;
  }

  /** Returns the value under `key`, if there is one. */
  find(key: string): unknown {
    const recent = this.cache.get(key);
    if (recent !== undefined) return recent;
    const json = this.store?.get(key);
    return json === undefined ? undefined : this.#keep(key, json);
  }

  #current<Value>(key: string, isCurrent?: (known: Value) => boolean): Value | undefined {
    const known = this.find(key) as Value | undefined;
    if (known === undefined || !isCurrent || isCurrent(known)) return known;
    this.cache.delete(key);
    return undefined;
  }

  #put<Value>(key: string, value: Value): Value {
    const json = JSON.stringify(value);
    this.store?.put(key, json);
    // Parsing the JSON returns what a later reader would get. It also copies strings that were slices of a whole
    // file.
    return this.#keep(key, json) as Value;
  }

  #keep(key: string, json: string): unknown {
    const slot = hashText(key) % READ_COUNTS;
    const isKept = !this.store || ++this.#reads[slot] >= READS_BEFORE_KEEPING;
    if (isKept) this.#reads[slot] = 0;
    return this.cache.set(key, JSON.parse(json), ENTRY_OVERHEAD + key.length + json.length, isKept);
  }
}
