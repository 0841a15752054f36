import type { Expression, Name } from "./nodes.ts";
import { PythonRefusal, type PythonTokens, scan } from "./scanner.ts";

/** A place among the tokens of a text. */
export class PythonCursor {
  /** The kind of the next token. */
  kind: string;
  readonly #tokens: PythonTokens;
  #index = 0;

  /** `shift` is added to each offset, for a text that stands inside a file. */
  constructor(
    readonly nested: AtomReaders,
    private readonly source: string,
    private readonly shift = 0,
  ) {
    this.#tokens = scan(source);
    this.kind = this.#tokens.kinds[0];
  }

  /** Where the next token starts. */
  get start(): number {
    return this.#tokens.starts[this.#index] + this.shift;
  }

  /** Where the token before it ends. */
  get end(): number {
    return this.#tokens.ends[this.#index - 1] + this.shift;
  }

  get text(): string {
    return this.source.slice(this.#tokens.starts[this.#index], this.#tokens.ends[this.#index]);
  }

  /** Returns the kind of the token after the next. */
  peek(): string {
    return this.#tokens.kinds[this.#index + 1];
  }

  at(kind: string): boolean {
    return this.kind === kind;
  }

  /** Moves past the next token, and returns its kind. */
  next(): string {
    const { kind } = this;
    this.kind = this.#tokens.kinds[++this.#index];
    return kind;
  }

  eat(kind: string): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  expect(kind: string): void {
    if (!this.eat(kind)) this.refuse();
  }

  name(): Name {
    const { start, text: id } = this;
    this.expect("NAME");
    return { is: "name", start, end: this.end, id };
  }

  /** Reads items that commas separate, and then `closer`. A comma may follow the last item. */
  listUntil<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.eat(closer)) {
      items.push(read());
      if (!this.at(closer)) this.expect(",");
    }
    return items;
  }

  /** Reads one or more items that `separator` separates. */
  separated<Item>(separator: string, read: () => Item): Item[] {
    const items = [read()];
    while (this.eat(separator)) items.push(read());
    return items;
  }

  /** Returns what `read` reads, or moves back and returns `undefined` if it refuses. */
  attempt<Result>(read: () => Result): Result | undefined {
    const [index, kind] = [this.#index, this.kind];
    try {
      return read();
    } catch (error) {
      if (!(error instanceof PythonRefusal)) throw error;
      [this.#index, this.kind] = [index, kind];
      return undefined;
    }
  }

  refuse(offset = this.start): never {
    throw new PythonRefusal(offset);
  }
}

/** Atoms hold expressions and expressions hold atoms, so one of the two files cannot import the other. */
export interface AtomReaders {
  atom(cursor: PythonCursor): Expression;
  comprehension(cursor: PythonCursor, start: number, results: readonly Expression[]): Expression | undefined;
}
