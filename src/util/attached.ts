/**
 * Does what a `WeakMap` does, by keeping each value on its key. The values of a long-lived `WeakMap` outlast V8's quick
 * collections, so with keys that live for one task they would fill the heap with garbage.
 */
export class Attached<Key extends object, Value> {
  readonly #slot = Symbol();

  get(key: Key): Value | undefined {
    return (key as Record<symbol, Value | undefined>)[this.#slot];
  }

  /** Returns the key's value, which `create` makes if it has none. */
  getOrInsert(key: Key, create: () => Value): Value {
    const value = this.get(key) ?? create();
    this.set(key, value);
    return value;
  }

  set(key: Key, value: Value): void {
    if (this.get(key) !== value) Object.defineProperty(key, this.#slot, { value, configurable: true });
  }
}
