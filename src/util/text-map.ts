import { hashText } from "./hash.ts";

/**
 * A map for long keys that are soon thrown away. V8 copies each string key of a `Map` into its old generation, where
 * it stays until a full collection. Here the keys of the `Map` are hashes.
 */
export class TextMap<Value> {
  readonly #entries = new Map<number, { readonly key: string; readonly value: Value }>();

  get(key: string): Value | undefined {
    return this.#entries.get(this.#slotOf(key))?.value;
  }

  /** Returns the key's value, which `make` supplies if it has none. */
  getOrInsert(key: string, make: () => Value): Value {
    const slot = this.#slotOf(key);
    const entry = this.#entries.get(slot) ?? { key, value: make() };
    this.#entries.set(slot, entry);
    return entry.value;
  }

  /** Returns the values in the order in which they were inserted. */
  values(): Value[] {
    return [...this.#entries.values()].map(({ value }) => value);
  }

  /** A key whose hash another key has taken gets the next free number. */
  #slotOf(key: string): number {
    let slot = hashText(key);
    while ((this.#entries.get(slot)?.key ?? key) !== key) slot++;
    return slot;
  }
}
