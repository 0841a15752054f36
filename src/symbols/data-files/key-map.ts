import type { RepeatedName } from "../facts.ts";

/** Notices repeated keys in one map of a data file. It holds no values, so the document is never built. */
export class KeyMap {
  readonly #lines = new Map<string, number>();
  #last = "";

  constructor(
    private readonly repeats: RepeatedName[],
    private readonly prefix = "",
  ) {}

  add(key: string, line: number): void {
    const first = this.#lines.get(key);
    if (first === undefined) this.#lines.set(key, line);
    else this.repeats.push({ name: this.prefix + key, lines: [first, line] });
    this.#last = key;
  }

  /** Starts a nested map: the value of the last key, or an item of that value. */
  inner(): KeyMap {
    return new KeyMap(this.repeats, this.#last ? `${this.prefix}${this.#last}.` : this.prefix);
  }
}
