/** Runs the compiler on git trees. It shares no code with the service, so it is an independent reference. */
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import type { Git } from "../oracle/git.ts";
import { type Checker, FATAL, identityOf, isOfSecondBuild, kindOf } from "./checkers/checker.ts";

export interface JudgeOptions {
  readonly checker: Checker;
  /** The clone whose `node_modules` the compiler may use. */
  readonly clone: string;
  /** A file that keeps verdicts between runs with one compiler and one configuration. */
  readonly cache?: string;
}

/** What a compiler says of some trees. */
export class Verdicts {
  constructor(
    readonly errors: (revision: string) => Promise<string[]>,
    private readonly stopsEarly = false,
  ) {}

  /** Returns whether the checker got through `revision`, so that an error it does not name is not there. */
  async isWhollyChecked(revision: string): Promise<boolean> {
    const errors = await this.errors(revision);
    return !errors.some((error) => !isOfSecondBuild(error) && (this.stopsEarly || kindOf(error) === FATAL));
  }

  /** Returns the errors of `revision` that none of the `others` has. A project may start with some. */
  async newErrors(revision: string, ...others: string[]): Promise<string[]> {
    let errors = await this.errors(revision);
    for (const other of others) {
      if (errors.length === 0) break;
      const own = await this.errors(other);
      if (own.some(isOfSecondBuild)) errors = errors.filter((error) => !isOfSecondBuild(error));
      const known = new Set(own.map(identityOf));
      errors = errors.filter((error) => !known.has(identityOf(error)));
    }
    return errors;
  }
}

export class Judge extends Verdicts {
  readonly #folder = join(scratchFolder("judge").path, "tree");
  readonly #verdicts = new Map<string, string[]>();
  #checkedOut: string | undefined;
  #clock = 0;

  constructor(
    private readonly git: Git,
    private readonly options: JudgeOptions,
  ) {
    super((revision) => this.#compile(revision), options.checker.stopsEarly);
    mkdirSync(this.#folder);
    const modules = join(options.clone, "node_modules");
    if (existsSync(modules)) symlinkSync(modules, join(this.#folder, "../node_modules"));
    const kept = options.cache && existsSync(options.cache) ? readFileSync(options.cache, "utf8") : "";
    for (const line of kept.split("\n").filter(Boolean))
      this.#verdicts.set(...(JSON.parse(line) as [string, string[]]));
  }

  /** Returns the folder of a work tree that holds `revision` until the next call. */
  workTree(revision: string): string {
    this.#checkOut(this.#treeOf(revision));
    return this.#folder;
  }

  /** Returns the verdicts on these files alone, where that is quicker than on all. */
  focusedOn(paths: readonly string[]): Verdicts {
    const { focuses, stopsEarly } = this.options.checker;
    return focuses ? new Verdicts((revision) => this.#compile(revision, paths), stopsEarly) : this;
  }

  async #compile(revision: string, focus?: readonly string[]): Promise<string[]> {
    const tree = this.#treeOf(revision);
    const key = [tree, ...(focus ?? [])].join(" ");
    let errors = this.#verdicts.get(key);
    if (!errors) {
      this.#checkOut(tree);
      const present = focus?.filter((path) => existsSync(join(this.#folder, path)));
      const compiled = await this.options.checker.compile(
        this.#folder,
        present?.length ? present : undefined,
      );
      errors = [...compiled, ...this.#repeatedMigrations(tree)];
      this.#verdicts.set(key, errors);
      if (this.options.cache) appendFileSync(this.options.cache, `${JSON.stringify([key, errors])}\n`);
    }
    return errors;
  }

  /** No compiler reads migrations, so this checks their numbers as a migration tool would. */
  #repeatedMigrations(tree: string): string[] {
    if (!existsSync(join(this.#folder, "migrations"))) return [];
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
    // mypy skips a file whose size and time in whole seconds are unchanged, and Cargo skips one that is older
    // than its last run. So each changed file gets a new second, which is not in the past.
    this.#clock = Math.max(this.#clock + 1, Math.ceil(Date.now() / 1000));
    for (const path of this.#checkedOut ? this.git.changedPaths(this.#checkedOut, tree) : []) {
      const file = join(this.#folder, path);
      if (existsSync(file)) utimesSync(file, this.#clock, this.#clock);
    }
    this.#checkedOut = tree;
  }
}
