/**
 * A cache for values that hold on to each other. To drop one of them would free nothing while another holds it, so all are
 * dropped at once when their weights pass the budget.
 */
export class LinkedCache<Value> {
  readonly #values = new Map<string, Value>();
  #weight = 0;

  constructor(private readonly budget: number) {}

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  /** `weight` counts only what the value does not share with those that were set before it. */
  set(key: string, value: Value, weight: number): void {
    if (this.#weight + weight > this.budget) this.clear();
    this.#weight += weight;
    this.#values.set(key, value);
  }

  clear(): void {
    this.#values.clear();
    this.#weight = 0;
  }
}
