import { getOrInsert } from "./collections.ts";
import { hashText } from "./hash.ts";

/** Most keys differ in their start or in their length, and to hash all of a long one costs more than it saves. */
const HASHED_CHARACTERS_MAX = 64;

/**
 * A map for long keys that are soon thrown away. V8 copies each string key of a `Map` into its old generation, where
 * it stays until a full collection. Here the keys of the `Map` are hashes.
 */
export class TextMap<Value> {
  /** The values, in the order in which they were inserted. */
  readonly values: Value[] = [];
  readonly #keys: string[] = [];
  /** Gives each key's position in those lists, by its hash. A key whose hash was already taken stands for itself. */
  readonly #positions = new Map<number | string, number>();

  get(key: string): Value | undefined {
    const position = this.#positions.get(this.#slotOf(key));
    return position === undefined ? undefined : this.values[position];
  }

  /** Returns the key's value, which `make` supplies if it has none. */
  getOrInsert(key: string, make: () => Value): Value {
    const position = getOrInsert(this.#positions, this.#slotOf(key), () => {
      this.values.push(make());
      return this.#keys.push(key) - 1;
    });
    return this.values[position];
  }

  #slotOf(key: string): number | string {
    const hash = hashText(key, 0, Math.min(key.length, HASHED_CHARACTERS_MAX), key.length);
    const position = this.#positions.get(hash);
    return position === undefined || this.#keys[position] === key ? hash : key;
  }
}
