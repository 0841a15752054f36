/** The Java classes of one tree, by their qualified names. */

import { dirname, joinPath } from "../../../../git/path.ts";
import { Attached } from "../../../../util/attached.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import { ANY_SCOPE, type FileTree } from "../../language.ts";
import { type JavaClass, JavaFile } from "./classes.ts";
import { JavaPackages, nearness } from "./packages.ts";

/** Source of other languages that can declare a class. */
const OTHER_SOURCE = /\.(kt|scala|groovy|aj|clj|xtend)$/;
const CLASS_KEYWORDS = ["class", "interface", "enum", "record"];

/** It is `null` where a class may exist and cannot be read. */
export type JavaClassSearch = JavaClass | null | undefined;

export class JavaProgram {
  readonly packages: JavaPackages;
  readonly #files = new Map<string, JavaFile | null | undefined>();
  readonly #searches = new Map<string, JavaClassSearch>();
  readonly #listings = new Map<string, readonly string[]>();

  constructor(readonly files: FileTree) {
    this.packages = new JavaPackages(files);
  }

  fileAt(path: string): JavaFile | null | undefined {
    if (!this.#files.has(path)) {
      const outline = this.files.facts(path);
      this.#files.set(path, outline && new JavaFile(path, outline));
    }
    return this.#files.get(path);
  }

  foldersOf(name: string, from: JavaFile): string[] {
    return this.packages.foldersOf(name, from.path, from.package);
  }

  /** Returns the paths at which a top-level class would be found. */
  pathsOf(packageName: string, name: string, from: JavaFile): string[] {
    return this.foldersOf(packageName, from).map((folder) => joinPath(folder, `${name}.java`));
  }

  /** Finds a top-level class in the file of its name. Where modules each have one, the nearest is meant. */
  inOwnFile(packageName: string, name: string, from: JavaFile): JavaClassSearch {
    // A new class disturbs its name in any scope, so the paths at which it is absent need not be told.
    this.files.onLookup?.(ANY_SCOPE, name);
    const fileName = `${name}.java`;
    const paths = this.foldersOf(packageName, from)
      .filter((folder) => this.#namesIn(folder).includes(fileName))
      .map((folder) => joinPath(folder, fileName));
    for (const [index, path] of paths.entries()) {
      const file = this.fileAt(path);
      if (!file) return null;
      const found = file.package === packageName ? file.classes.get(name) : undefined;
      if (!found) continue;
      const [distance, next] = [path, paths[index + 1] ?? ""].map((at) =>
        nearness(dirname(at), dirname(from.path)),
      );
      return index + 1 < paths.length && distance === next ? null : found;
    }
    return undefined;
  }

  /** Finds a top-level class in a file of another name, by the text of the package's files. */
  inOtherFile(packageName: string, name: string, from: JavaFile): JavaClassSearch {
    const folders = this.foldersOf(packageName, from);
    const key = `${name} ${packageName} ${folders}`;
    if (!this.#searches.has(key)) this.#searches.set(key, this.#search(packageName, name, from));
    return this.#searches.get(key);
  }

  /** Returns the files of a package, in any language. */
  filesOf(packageName: string, from: JavaFile): string[] {
    return this.foldersOf(packageName, from).flatMap((folder) =>
      this.#namesIn(folder).map((name) => joinPath(folder, name)),
    );
  }

  #namesIn(folder: string): readonly string[] {
    return getOrInsert(this.#listings, folder, () => this.files.list(folder).files);
  }

  #search(packageName: string, name: string, from: JavaFile): JavaClassSearch {
    const all = this.filesOf(packageName, from);
    // A template or a grammar of that name, such as `Parser.java.in` or `Parser.g4`, may generate the class.
    if (all.some((path) => `/${path}`.includes(`/${name}.`) && !path.endsWith(".java"))) return null;
    const others = all.filter((path) => OTHER_SOURCE.test(path));
    // Only a class that is not public may stand in a file of another name, and only its package sees that one.
    const sources = packageName === from.package ? all.filter((path) => path.endsWith(".java")) : [];
    this.files.prefetch([...others, ...sources]);
    for (const path of sources.filter((source) => mayDeclare(this.files, source, name))) {
      const file = this.fileAt(path);
      if (!file) return null;
      if (file.package === packageName && file.classes.has(name)) return file.classes.get(name);
    }
    return !this.packages.isComplete || others.some((path) => this.files.mentions(path, name))
      ? null
      : undefined;
  }
}

/** Whether a file's text looks as if it declares a class of this name. */
export function mayDeclare(files: FileTree, path: string, name: string): boolean {
  return (
    files.mentions(path, ` ${name}`) &&
    CLASS_KEYWORDS.some((keyword) => files.mentions(path, `${keyword} ${name}`))
  );
}

const programs = new Attached<FileTree, JavaProgram>();

export function programOf(files: FileTree): JavaProgram {
  return programs.getOrInsert(files, () => new JavaProgram(files));
}
