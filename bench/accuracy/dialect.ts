/** What the recipes need to know of a language, and how its compiler is asked. */
import { spawnSync } from "node:child_process";
import type { Random } from "../oracle/random.ts";
import type { Block, Files } from "./files.ts";

/** A package that no project has. The judge installs it exactly when the manifest lists it. */
export const SPARE = "sparepackage";

export interface Dialect {
  readonly manifest: string;
  readonly extension: string;
  /** The first line of a top-level declaration, with the groups `keyword` and `name`. */
  readonly header: RegExp;
  /** The first line of a method, with the group `name`. */
  readonly method: RegExp;
  readonly comment: string;
  /** What tells the compiler to pass over a line. It is taken out, since it would hide a break from the judge. */
  readonly suppression?: RegExp;
  readonly parameter: { readonly required: string; readonly optional: string };

  /** The files that the compiler checks in the work tree at `folder`. */
  checkedFiles(folder: string): string[];
  /** The compiler's errors, each as `path: message`. */
  compile(folder: string): string[];

  /** A function of one whole number. */
  define(name: string, parameter: string, result: string): string;
  /** A function that returns a value of another type. */
  defineText(name: string): string;
  /** Code in which `name` is a local, a field or a key, and no use of any declaration. */
  homonyms(name: string): string[];
  /** A new file beside `path`, with this code. */
  sibling(files: Files, path: string, name: string, code: string): Files;
  /** A new file with this code, which shares no scope with `path`. */
  stranger(files: Files, path: string, code: string): Files;
  /** A new file that imports and uses the declaration, in any of the ways that there are. */
  importer(files: Files, block: Block, random: Random): Files;
  /** A declaration that gives the old name to what now has the new one. */
  alias(block: Block, renamed: string): string;
  /** Moves the module that holds `path`, and updates its importers. With `forward`, its old name still works. */
  move(files: Files, path: string, forward: boolean): Files;
  /** An import from the standard library for the top of a file, and an expression that uses it. */
  readonly standard: { add(text: string): string; readonly use: string };
  /** An interface with one method, `first`. */
  contract(name: string): string;
  /** A type that claims to implement it. */
  implementer(name: string): string;
  /** Adds a method to an interface, and to the types that claim to implement it. */
  addMember(files: Files, name: string, required: boolean): Files;
  addSpare(manifest: string): string;
  readonly importSpare: string;
}

/** A tool's output. Exit codes up to 2 stand for errors in the code; any other failure stops the benchmark. */
export function runTool(folder: string, command: string, args: readonly string[], env = {}): string {
  const run = spawnSync(command, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (run.status === null || run.status > 2)
    throw new Error(`${command} failed; is it on PATH? ${run.error ?? run.stderr}`);
  return run.stdout + run.stderr;
}
