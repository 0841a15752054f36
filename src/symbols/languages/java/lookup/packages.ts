/** Finds the folders of a package, which may be spread over source sets and modules, without any build file. */
import { basename, dirname, joinPath } from "../../../../git/path.ts";
import { getOrInsert } from "../../../../util/collections.ts";
import type { FileTree } from "../../language.ts";

/** How many folders are searched for source roots. */
const FOLDERS_MAX = 5000;
/** No source root lies below a folder of these names. */
const HOLDS_NO_ROOT = /(^|\/)(\.[^/]*|node_modules|com|org|src\/[^/]+\/(resources|webapp))$/;
const SOURCE_ROOT = /(^|\/)src\/[^/]+\/(java\d*|kotlin|groovy|scala)$/;
const MAIN_SOURCE = /(^|\/)src\/main\//;
const TEST_SOURCE = /(^|\/)src\/test\//;

export class JavaPackages {
  /** For each name of a folder, the folders that have such a child and may be source roots. */
  #parents: Map<string, string[]> | undefined;
  #isComplete = true;
  readonly #folders = new Map<string, string[]>();
  /** The folders of each package under the roots that the search has found. */
  readonly #underRoots = new Map<string, string[]>();

  constructor(private readonly files: FileTree) {}

  /** Whether the search has seen the whole tree. If not, a class that is not found may still be there. */
  get isComplete(): boolean {
    return this.#isComplete;
  }

  /** Returns the folders of the package `name` that a file may see, nearest first. `own` is that file's package. */
  foldersOf(name: string, from: string, own: string): string[] {
    const home = dirname(from);
    return getOrInsert(this.#folders, `${name} ${own} ${home}`, () => {
      const found = name ? this.#named(name, home, own) : this.#besideTests(home);
      const visible = found.filter((folder) => !(MAIN_SOURCE.test(from) && TEST_SOURCE.test(`${folder}/`)));
      const all = new Map(
        (name === own ? [home, ...visible] : visible).map((folder) => [folder, nearness(folder, home)]),
      );
      return [...all].sort(([, a], [, b]) => b - a).map(([folder]) => folder);
    });
  }

  #named(name: string, home: string, own: string): string[] {
    const [path, ownPath] = [name, own].map((dotted) => dotted.replaceAll(".", "/"));
    const ownRoot = `/${home}`.endsWith(`/${ownPath}`)
      ? [home.slice(0, -ownPath.length).replace(/\/$/, "")]
      : [];
    const nearby = (own ? ownRoot : [home]).map((root) => joinPath(root, path));
    return [...nearby.filter((folder) => this.files.isFolder(folder)), ...this.#underAnyRoot(name)];
  }

  /** A package can only lie in the folders of the one above it, which are far fewer than the roots. */
  #underAnyRoot(name: string): string[] {
    this.#parents ??= this.#search();
    const parts = name.split(".");
    let folders = this.#parents.get(parts[0]) ?? [];
    for (let depth = 1; depth <= parts.length && folders.length > 0; depth++) {
      const above = folders;
      folders = getOrInsert(this.#underRoots, parts.slice(0, depth).join("."), () =>
        above
          .map((folder) => joinPath(folder, parts[depth - 1]))
          .filter((folder) => this.files.isFolder(folder)),
      );
    }
    return folders;
  }

  /** The default package has no path. Its tests see the main source of their own module. */
  #besideTests(home: string): string[] {
    const main = [home.replace(/(^|\/)src\/[^/]+\/java$/, "$1src/main/java")];
    if (/^tests?$/.test(basename(home)))
      main.push(joinPath(dirname(home), "src"), joinPath(dirname(home), "main"));
    return main.filter((folder) => this.files.isFolder(folder));
  }

  #search(): Map<string, string[]> {
    const parents = new Map<string, string[]>();
    const queue = [""];
    for (const folder of queue) {
      const { files, folders } = this.files.list(folder);
      const holdsSource = folder.includes("/") && files.some((name) => /^[^-]*\.java$/.test(name));
      for (const name of folders) {
        const child = joinPath(folder, name);
        // The folder `src/main/java` is a root, and not the package `java`.
        if (name !== "java" || !SOURCE_ROOT.test(child)) getOrInsert(parents, name, () => []).push(folder);
        if (holdsSource || SOURCE_ROOT.test(folder) || HOLDS_NO_ROOT.test(child)) continue;
        if (queue.length < FOLDERS_MAX) queue.push(child);
        else this.#isComplete = false;
      }
    }
    return parents;
  }
}

/** Returns how many leading folders two paths share. */
export function nearness(a: string, b: string): number {
  const [first, second] = [a.split("/"), b.split("/")];
  const differing = first.findIndex((name, index) => name !== second[index]);
  return differing < 0 ? first.length + (a === b ? 1 : 0) : differing;
}
