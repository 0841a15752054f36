/** A set of judged cases: a bare repository with three branches for each, and `cases.json` beside them. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../oracle/git.ts";
import type { Extent, Relation } from "./candidates.ts";

export interface Source {
  readonly sha: string;
  readonly subject: string;
}

export interface Case {
  /** The case's branches are `<id>/base`, `<id>/left` and `<id>/right`. */
  readonly id: number;
  readonly earlier: Source;
  readonly later: Source;
  readonly relation: Relation;
  readonly extent: Extent;
  readonly names: readonly string[];
  /** The compiler's errors that only the merge has. */
  readonly errors: readonly string[];
}

/**
 * What became of a candidate. A `spare` one is harmless, and came when the set had enough of those. A `doubtful` one has an
 * error in its merge that does not count as a break.
 */
export type Outcome = "break" | "harmless" | "spare" | "doubtful" | "conflict" | "side fails" | "no verdict";

export class CaseSet {
  readonly git: Git;
  readonly cases: Case[] = [];
  readonly tried: Record<string, Outcome> = {};
  readonly #file: string;

  constructor(readonly folder: string) {
    this.git = new Git(folder);
    this.#file = join(folder, "cases.json");
    if (existsSync(this.#file)) Object.assign(this, JSON.parse(readFileSync(this.#file, "utf8")));
  }

  /** Opens a set, or creates one that borrows the clone's objects. */
  static of(clone: Git, folder: string): CaseSet {
    const set = new CaseSet(folder);
    if (existsSync(set.#file)) return set;
    mkdirSync(folder, { recursive: true });
    set.git.run(["init", "--quiet", "--bare", "--initial-branch=main"]);
    const objects = clone.run(["rev-parse", "--path-format=absolute", "--git-path", "objects"]);
    writeFileSync(join(folder, "objects/info/alternates"), `${objects}\n`);
    set.save();
    return set;
  }

  /** Writes the file in one step, so that the set can be scored while it grows. */
  save(): void {
    writeFileSync(`${this.#file}.new`, JSON.stringify({ cases: this.cases, tried: this.tried }, null, 1));
    renameSync(`${this.#file}.new`, this.#file);
  }
}

export function isBreak({ errors }: Case): boolean {
  return errors.length > 0;
}
