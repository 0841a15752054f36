/**
 * A cache that evicts nothing it has kept until the job ends. V8 rarely collects objects that have lived for a
 * while, so a cache that keeps turning over fills the heap with garbage several times its own size. Here the
 * first entries stay, and those past the budget last only for the task that made them.
 */
export class JobCache<Value> {
  #kept = new Map<string, Value>();
  #overflow = new Map<string, Value>();
  #keptWeight = 0;
  #overflowWeight = 0;

  constructor(private readonly budget: number) {}

  get(key: string): Value | undefined {
    return this.#kept.get(key) ?? this.#overflow.get(key);
  }

  /** Without `isKept`, the entry lasts only for the task, even if there is room. */
  set(key: string, value: Value, weight: number, isKept = true): Value {
    if (isKept && this.#keptWeight + weight <= this.budget) {
      this.#keptWeight += weight;
      this.#kept.set(key, value);
      return value;
    }
    if (this.#overflowWeight + weight > this.budget) this.endTask();
    this.#overflowWeight += weight;
    this.#overflow.set(key, value);
    return value;
  }

  /** Drops the entries that were past the budget. */
  endTask(): void {
    if (this.#overflow.size > 0) this.#overflow = new Map();
    this.#overflowWeight = 0;
  }

  /** Empties the cache if it is nearly full, to make room for what the next job needs. */
  endJob(): void {
    if (this.#keptWeight < 0.9 * this.budget) this.endTask();
    else this.clear();
  }

  clear(): void {
    this.endTask();
    this.#kept = new Map();
    this.#keptWeight = 0;
  }
}
