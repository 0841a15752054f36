/** What the recipes need to know about a language, and how to run its compiler. */
import { spawnSync } from "node:child_process";
import type { Random } from "../../oracle/random.ts";
import type { Block, Files } from "../files.ts";

/** The name of a package that no project has. It is installed exactly when the manifest lists it. */
export const SPARE_PACKAGE = "sparepackage";

export interface Dialect {
  readonly manifest: string;
  readonly extension: string;
  /** Matches the first line of a top-level declaration, with the groups `keyword` and `name`. */
  readonly header: RegExp;
  /** Matches the first line of a method, with the group `name`. */
  readonly method: RegExp;
  readonly comment: string;
  /**
   * Matches a comment that makes the compiler skip a line. These are removed, since they would hide breaks.
   */
  readonly suppression?: RegExp;
  readonly parameter: { readonly required: string; readonly optional: string };

  /** Returns the files that the compiler checks in the work tree at `folder`. */
  checkedFiles(folder: string): string[];
  /** Returns the compiler's errors, each as `path: message`. */
  compile(folder: string): string[];

  /** Returns the source of a function from one integer to another. */
  define(name: string, parameter: string, result: string): string;
  /** Returns the source of a function from an integer to a string. */
  defineText(name: string): string;
  /** Returns snippets in which `name` is a local, a field or a key, and so refers to no declaration. */
  homonyms(name: string): string[];
  /** Adds a file with this code beside `path`. */
  sibling(files: Files, path: string, name: string, code: string): Files;
  /** Adds a file with this code that shares no scope with `path`. */
  unrelatedFile(files: Files, path: string, code: string): Files;
  /** Adds a file that imports and uses the declaration, in a form of import chosen at random. */
  importer(files: Files, block: Block, random: Random): Files;
  /** Returns a declaration that keeps the old name working after a rename. */
  alias(block: Block, renamed: string): string;
  /** Moves the module that holds `path`, and updates its importers. With `forward`, its old name still works. */
  move(files: Files, path: string, forward: boolean): Files;
  /** An import from the standard library for the top of a file, and an expression that uses it. */
  readonly standard: { add(text: string): string; readonly use: string };
  /** Returns the source of an interface with one method, `first`. */
  contract(name: string): string;
  /** Returns the source of a type that claims to implement that interface. */
  implementer(name: string): string;
  /** Adds a method to an interface, and to the types that claim to implement it. */
  addMember(files: Files, name: string, required: boolean): Files;
  /** Adds the spare package to a manifest's text. */
  addSpare(manifest: string): string;
  /** Code that imports and uses the spare package. */
  readonly importSpare: string;
}

/** Returns a tool's output. Exit codes up to `statusMax` mean errors in the code, and any other failure throws. */
export function runTool(
  folder: string,
  command: string,
  args: readonly string[],
  env = {},
  statusMax = 2,
): string {
  const run = spawnSync(command, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (run.status === null || run.status > statusMax)
    throw new Error(`${command} failed; is it on PATH? ${run.error ?? run.stderr}`);
  return run.stdout + run.stderr;
}
