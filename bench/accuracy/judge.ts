/** Runs the compiler on git trees. It shares no code with the service, so it is an independent reference. */
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import type { Git } from "../oracle/git.ts";
import type { Dialect } from "./dialects/dialect.ts";

export interface JudgeOptions {
  readonly dialect: Dialect;
  /** The clone whose `node_modules` the compiler may use. */
  readonly clone: string;
  /** A file that keeps verdicts between runs with one compiler and one configuration. */
  readonly cache?: string;
}

export class Judge {
  readonly #folder = join(scratchFolder("judge").path, "tree");
  readonly #verdicts = new Map<string, string[]>();
  #checkedOut: string | undefined;
  #clock = 1_000_000_000;

  constructor(
    private readonly git: Git,
    private readonly options: JudgeOptions,
  ) {
    mkdirSync(this.#folder);
    const modules = join(options.clone, "node_modules");
    if (existsSync(modules)) symlinkSync(modules, join(this.#folder, "../node_modules"));
    const kept = options.cache && existsSync(options.cache) ? readFileSync(options.cache, "utf8") : "";
    for (const line of kept.split("\n").filter(Boolean))
      this.#verdicts.set(...(JSON.parse(line) as [string, string[]]));
  }

  checkedFiles(revision: string): string[] {
    this.#checkOut(this.#treeOf(revision));
    return this.options.dialect.checkedFiles(this.#folder);
  }

  /** Returns the errors of `revision` that none of the `others` has. A project may start with some. */
  newErrors(revision: string, ...others: string[]): string[] {
    const known = new Set(others.flatMap((other) => this.#errors(other)));
    return this.#errors(revision).filter((error) => !known.has(error));
  }

  #errors(revision: string): string[] {
    const tree = this.#treeOf(revision);
    let errors = this.#verdicts.get(tree);
    if (!errors) {
      this.#checkOut(tree);
      errors = [...this.options.dialect.compile(this.#folder), ...this.#repeatedMigrations(tree)];
      this.#verdicts.set(tree, errors);
      if (this.options.cache) appendFileSync(this.options.cache, `${JSON.stringify([tree, errors])}\n`);
    }
    return errors;
  }

  /** No compiler reads migrations, so this checks their numbers as a migration tool would. */
  #repeatedMigrations(tree: string): string[] {
    const paths = this.git.lines(["ls-tree", "--name-only", tree, "migrations/"]);
    const numbers = paths.map((path) => Number.parseInt(path.slice("migrations/".length), 10));
    return paths
      .filter((_, at) => numbers.indexOf(numbers[at]) < at)
      .map((path) => `${path}: its number is taken`);
  }

  #treeOf(revision: string): string {
    return this.git.run(["rev-parse", `${revision}^{tree}`]);
  }

  #checkOut(tree: string): void {
    this.git.run([`--work-tree=${this.#folder}`, "read-tree", "--reset", "-u", tree]);
    // mypy skips a file whose size and time in whole seconds are unchanged, so give each changed file a new
    // time.
    for (const path of this.#checkedOut ? this.git.changedPaths(this.#checkedOut, tree) : []) {
      const file = join(this.#folder, path);
      if (existsSync(file)) utimesSync(file, ++this.#clock, this.#clock);
    }
    this.#checkedOut = tree;
  }
}
