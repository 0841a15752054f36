/** A map that drops its least recently used entries once their weights pass a budget. */
export class Lru<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; weight: number }>();
  #weight = 0;

  constructor(private readonly budget: number) {}

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** Stores and returns `value`. The newest entry always stays, however heavy. */
  set(key: Key, value: Value, weight: number): Value {
    this.#delete(key);
    for (const oldest of this.#entries.keys()) {
      if (this.#weight + weight <= this.budget) break;
      this.#delete(oldest);
    }
    this.#entries.set(key, { value, weight });
    this.#weight += weight;
    return value;
  }

  #delete(key: Key): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
