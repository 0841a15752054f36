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
  /** Stands between the newest entry and the oldest. */
  readonly #seam = {} as Link;
  #weight = 0;

  constructor(
    private readonly budget: number,
    private readonly onDrop?: (value: Value) => void,
  ) {
    join(this.#seam, this.#seam);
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
    const seam = this.#seam;
    const replaced = this.#entries.get(key);
    if (replaced) this.#drop(replaced);
    while (this.#weight + weight > this.budget && seam.newer !== seam)
      this.#drop(seam.newer as Entry<Key, Value>);
    const entry = { key, value, weight, older: seam, newer: seam };
    this.#addNewest(entry);
    this.#entries.set(key, entry);
    this.#weight += weight;
    return value;
  }

  #addNewest(entry: Link): void {
    join(this.#seam.older, entry);
    join(entry, this.#seam);
  }

  #drop(entry: Entry<Key, Value>): void {
    join(entry.older, entry.newer);
    // Or else a dead entry that has grown old would keep the younger ones from being collected.
    join(entry, entry);
    this.#entries.delete(entry.key);
    this.#weight -= entry.weight;
    this.onDrop?.(entry.value);
  }
}

function join(older: Link, newer: Link): void {
  older.newer = newer;
  newer.older = older;
}
