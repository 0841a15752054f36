/** The locals and imports of a Go file, and whether each is used, as the compiler demands. */
import { type FactRecorder, UNIQUE } from "../../../extraction/fact-recorder.ts";
import type { UnusedName } from "../../../facts.ts";
import type { GoName, GoSpan } from "../syntax/nodes.ts";

/** What a local name stands for. With neither field, it is a value of unknown type. */
export interface GoLocal {
  readonly value?: string;
  readonly type?: string;
  /** The variable that a use of this one counts for. The clauses of a type switch share one. */
  readonly variable?: UnusedName;
}

export class GoScopes {
  readonly #stack: Map<string, GoLocal>[] = [];
  readonly #imports = new Map<string, { path: string; variable: UnusedName }>();
  readonly #unused = new Set<UnusedName>();

  constructor(private readonly recorder: FactRecorder) {}

  get unused(): UnusedName[] {
    return [...this.#unused];
  }

  get imports(): [name: string, path: string][] {
    return [...this.#imports].map(([name, { path }]) => [name, path]);
  }

  inside<Result>({ start, end }: GoSpan, visit: () => Result): Result {
    this.recorder.enter("block", start, end);
    this.#stack.push(new Map());
    const result = visit();
    this.#stack.pop();
    this.recorder.leave();
    return result;
  }

  /** Returns a variable that is unused until `read` meets it. */
  variable(name: string, offset: number, isImport?: true): UnusedName {
    const variable = { name, line: this.recorder.lines.lineAt(offset), isImport };
    if (name !== "_") this.#unused.add(variable);
    return variable;
  }

  bind({ text, start }: GoName, local: GoLocal): void {
    if (text === "_") return;
    this.recorder.define(text, start, UNIQUE);
    this.#stack.at(-1)?.set(text, local);
  }

  bindImport(name: string, path: string, offset: number): void {
    this.#imports.set(name, { path, variable: this.variable(name, offset, true) });
  }

  importPath(name: string): string | undefined {
    return this.#imports.get(name)?.path;
  }

  isInInnermost(name: string): boolean {
    return !!this.#stack.at(-1)?.has(name);
  }

  find(name: string): GoLocal | undefined {
    for (let depth = this.#stack.length - 1; depth >= 0; depth--) {
      const local = this.#stack[depth].get(name);
      if (local) return local;
    }
    return undefined;
  }

  /** Like `find`, and counts as a use of the local or the import. */
  read(name: string): GoLocal | undefined {
    const local = this.find(name);
    const variable = (local ?? this.#imports.get(name))?.variable;
    if (variable) this.#unused.delete(variable);
    return local;
  }
}
