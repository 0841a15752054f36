/** A push to one branch needs few entries, and the move of the base that follows needs nearly all of them again. */
const IDLE_JOBS_MAX = 4;

/**
 * A cache that evicts nothing it has kept until the job ends. V8 rarely collects objects that have lived for a
 * while, so a cache that keeps turning over fills the heap with garbage several times its own size. Here the
 * first entries stay, and those past the budget last only for the task that made them.
 */
export class JobCache<Value> {
  #kept = new Map<string, { readonly value: Value; weight: number; lastJob: number }>();
  #overflow = new Map<string, Value>();
  #keptWeight = 0;
  #overflowWeight = 0;
  #job = 0;

  constructor(private readonly budget: number) {}

  get(key: string): Value | undefined {
    const kept = this.#kept.get(key);
    if (!kept) return this.#overflow.get(key);
    kept.lastJob = this.#job;
    return kept.value;
  }

  /** Without `isKept`, the entry lasts only for the task, even if there is room. */
  set(key: string, value: Value, weight: number, isKept = true): Value {
    if (isKept && this.#keptWeight + weight <= this.budget) {
      this.#keptWeight += weight;
      this.#kept.set(key, { value, weight, lastJob: this.#job });
      return value;
    }
    if (this.#overflowWeight + weight > this.budget) this.endTask();
    this.#overflowWeight += weight;
    this.#overflow.set(key, value);
    return value;
  }

  /** Counts what an entry has come to hold since it was set. */
  addWeight(key: string, weight: number): void {
    const kept = this.#kept.get(key);
    if (kept) {
      kept.weight += weight;
      this.#keptWeight += weight;
    } else this.#overflowWeight += weight;
  }

  delete(key: string): void {
    this.#keptWeight -= this.#kept.get(key)?.weight ?? 0;
    this.#kept.delete(key);
    this.#overflow.delete(key);
  }

  /** Drops the entries that were past the budget. */
  endTask(): void {
    if (this.#overflow.size > 0) this.#overflow = new Map();
    this.#overflowWeight = 0;
  }

  /** If the cache is nearly full, drops what the last few jobs have not needed, to make room for the next one. */
  endJob(): void {
    this.endTask();
    this.#job++;
    if (this.#keptWeight < 0.9 * this.budget) return;
    for (const [key, { weight, lastJob }] of this.#kept) {
      if (this.#job - lastJob <= IDLE_JOBS_MAX) continue;
      this.#kept.delete(key);
      this.#keptWeight -= weight;
    }
  }

  clear(): void {
    this.endTask();
    this.#kept = new Map();
    this.#keptWeight = 0;
  }
}
