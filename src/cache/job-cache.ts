/**
 * A cache that never evicts in the middle of a job. What V8 has seen live for a while it collects only rarely,
 * so a cache that keeps turning over fills the heap with garbage several times its own size. Here the first
 * entries stay, and those past the budget last only for the task that made them.
 */
export class JobCache<Value> {
  #kept = new Map<string, Value>();
  #passing = new Map<string, Value>();
  #keptWeight = 0;
  #passingWeight = 0;

  constructor(private readonly budget: number) {}

  get(key: string): Value | undefined {
    return this.#kept.get(key) ?? this.#passing.get(key);
  }

  set(key: string, value: Value, weight: number): Value {
    if (this.#keptWeight + weight <= this.budget) {
      this.#keptWeight += weight;
      this.#kept.set(key, value);
      return value;
    }
    if (this.#passingWeight + weight > this.budget) this.endTask();
    this.#passingWeight += weight;
    this.#passing.set(key, value);
    return value;
  }

  endTask(): void {
    if (this.#passing.size > 0) this.#passing = new Map();
    this.#passingWeight = 0;
  }

  /** Makes room for what the next job needs, if there is little left. */
  endJob(): void {
    this.endTask();
    if (this.#keptWeight < 0.9 * this.budget) return;
    this.#kept = new Map();
    this.#keptWeight = 0;
  }
}
