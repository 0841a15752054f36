/** What a language gives the shared rules: an extractor, and the way its imports find their files. */
import type { Facts } from "./facts.ts";

/** Turns a file's text into JSON. The result is remembered under `id` and the file's blob id. */
export interface Reader<Value> {
  readonly id: string;
  read(text: string): Value;
}

/** A file that steers imports: a manifest, a `tsconfig.json`, a list of workspaces. */
export interface Config {
  /** The packages that it declares, each with its line. */
  readonly dependencies: readonly (readonly [name: string, line: number])[];
}

/** One tree of a repository. Paths start at its root, which is the empty path. */
export interface Files {
  /** Symlinks and submodules are not files. */
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  /** The names directly in a folder. */
  list(folder: string): { readonly files: readonly string[]; readonly folders: readonly string[] };
  /** `undefined` when there is no such file, and `null` when it cannot be read. */
  config<Value extends Config>(path: string, reader: Reader<Value>): Value | null | undefined;
  /** Says that these are about to be read, so that the absent ones are fetched together. */
  expect(paths: readonly string[]): void;
}

/** A module of the repository. */
export interface Module {
  readonly is: "module";
  /** Its file, or its folder when it has no one file. */
  readonly path: string;
  readonly files: readonly string[];
  /** Where its members include the modules below it. */
  submodule?(name: string): Destination;
}

/** Where an import leads. */
export type Destination =
  | Module
  | { readonly is: "dependency"; readonly manifest: string; readonly name: string; readonly line: number }
  /** The standard library, or something that cannot be told. */
  | { readonly is: "opaque" }
  /** `candidates` are the paths at which it would have been found. */
  | { readonly is: "nowhere"; readonly candidates: readonly string[] };

export const OPAQUE = { is: "opaque" } as const;

export interface Language {
  readonly name: string;
  /** The extractor for a path, if the path is source in this language. */
  extractor(path: string): Reader<Facts> | undefined;
  /** The reader for a path, if the path steers this language's imports. */
  configReader(path: string): Reader<Config> | undefined;
  resolve(files: Files, from: string, specifier: string): Destination;
  /** Text that every import of a package holds. */
  importText(dependency: string): string;
  /** Text that every import of the file at `path` holds. */
  moduleText(path: string): string;
  /** Text that marks a file which may implement an interface without naming it. */
  readonly implementsText?: string;
  /** Where a folder is one scope. */
  readonly folderScope?: {
    /** The other files whose declarations `path` may see. */
    neighbours(files: Files, path: string): string[];
    /** Whether some build is sure to hold both files. */
    builtTogether(first: SourceFile, second: SourceFile): boolean;
  };
}

export interface SourceFile {
  readonly path: string;
  readonly facts: Facts;
}
