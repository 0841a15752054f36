interface Link {
  older: Link;
  newer: Link;
}

interface Entry<Key, Value> extends Link {
  readonly key: Key;
  readonly value: Value;
  readonly weight: number;
}

/**
 * A map that drops its least recently used entries once their weights pass a budget. The order is a ring of
 * links: deleting and setting a key on every read would make V8 copy the map's table again and again.
 */
export class Lru<Key, Value> {
  readonly #entries = new Map<Key, Entry<Key, Value>>();
  /** Closes the ring, between the newest entry and the oldest. */
  readonly #sentinel = {} as Link;
  #weight = 0;

  constructor(
    private readonly budget: number,
    private readonly onDrop?: (value: Value) => void,
  ) {
    join(this.#sentinel, this.#sentinel);
  }

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    join(entry.older, entry.newer);
    this.#addNewest(entry);
    return entry.value;
  }

  /** Stores and returns `value`. The newest entry always stays, however heavy. */
  set(key: Key, value: Value, weight: number): Value {
    const sentinel = this.#sentinel;
    const replaced = this.#entries.get(key);
    if (replaced) this.#remove(replaced);
    if (replaced && replaced.value !== value) this.onDrop?.(replaced.value);
    while (this.#weight + weight > this.budget && sentinel.newer !== sentinel)
      this.#drop(sentinel.newer as Entry<Key, Value>);
    const entry = { key, value, weight, older: sentinel, newer: sentinel };
    this.#addNewest(entry);
    this.#entries.set(key, entry);
    this.#weight += weight;
    return value;
  }

  clear(): void {
    for (const entry of this.#entries.values()) this.#drop(entry);
  }

  #addNewest(entry: Link): void {
    join(this.#sentinel.older, entry);
    join(entry, this.#sentinel);
  }

  #drop(entry: Entry<Key, Value>): void {
    this.#remove(entry);
    this.onDrop?.(entry.value);
  }

  #remove(entry: Entry<Key, Value>): void {
    join(entry.older, entry.newer);
    // Unlinks the entry fully. A dead entry in V8's old generation would otherwise keep younger ones from being
    // collected.
    join(entry, entry);
    this.#entries.delete(entry.key);
    this.#weight -= entry.weight;
  }
}

function join(older: Link, newer: Link): void {
  older.newer = newer;
  newer.older = older;
}
