/** Finds the module or package behind a Python import. */

import { dirname, joinPath } from "../../../git/path.ts";
import { Attached } from "../../../util/attached.ts";
import { getOrInsert } from "../../../util/collections.ts";
import type { ImportDestination } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { FileTree } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { BACKPORTS, PACKAGES_BY_MODULE, STANDARD_MODULES } from "./known-names.ts";
import { manifestReader, normalName, REQUIREMENTS } from "./manifests.ts";

const SOURCE_FOLDERS = ["", "src", "lib"];
const UNDER_SRC = /(?:^|\/)src\//;
const PACKAGING = /(?:^|\/)(?:pyproject\.toml|setup\.py|setup\.cfg)$/;

/** The files of one folder import much the same, and each import searches many places. */
const destinations = new Attached<FileTree, Map<string, ImportDestination>>();

export function resolvePython(files: FileTree, from: string, specifier: string): ImportDestination {
  const known = destinations.getOrInsert(files, () => new Map<string, ImportDestination>());
  return getOrInsert(known, `${dirname(from)}\0${specifier}`, () => search(files, from, specifier));
}

function search(files: FileTree, from: string, specifier: string): ImportDestination {
  const dotted = specifier.replace(/^\.+/, "");
  const levels = specifier.length - dotted.length;
  const relative = dotted.replaceAll(".", "/");
  if (levels > 0) {
    const path = followPath(dirname(from), `${"../".repeat(levels - 1)}${relative}`);
    return path === undefined ? OPAQUE : moduleAt(files, path);
  }
  const [top] = dotted.split(".");
  // Imports start from a folder that is not itself a package: the script's own, or a project's root above it.
  // A namespace package under `src` looks like such a folder, and its modules hide none of the standard library.
  const isStandard = STANDARD_MODULES.has(top);
  const roots = enclosingFolders(from)
    .filter((folder) => !folder || (!isPackage(files, folder) && !(isStandard && UNDER_SRC.test(folder))))
    .flatMap((folder) => SOURCE_FOLDERS.map((name) => (name ? joinPath(folder, name) : folder)));
  const homes = roots.map((root) => ({ root, module: moduleAt(files, joinPath(root, top)) }));
  const home = homes.find(({ module }) => module.is === "module" && module.files.length > 0);
  if (home) return moduleAt(files, joinPath(home.root, relative));
  const dependency = findDependency(files, from, top);
  if (dependency) return dependency;
  // A folder without `__init__.py` is a namespace package, but only when nothing else has its name.
  const namespace = !isStandard && homes.find(({ module }) => module.is === "module");
  if (namespace) return moduleAt(files, joinPath(namespace.root, relative));
  return { is: "nowhere", candidates: roots.flatMap((root) => filesOf(joinPath(root, relative))) };
}

/** A project's settings can make any folder the root of its imports, as maturin's `python-source` does. They are not read. */
export function mayHaveNewRoot(files: FileTree, specifier: string, changed: readonly string[]): boolean {
  if (specifier.startsWith(".") || !changed.some((path) => PACKAGING.test(path))) return false;
  const endings = filesOf(specifier.replaceAll(".", "/")).map((path) => `/${path}`);
  return changed.some((path) => {
    const ending = endings.find((one) => path.endsWith(one));
    return !!ending && files.isFile(path) && !isPackage(files, path.slice(0, -ending.length));
  });
}

function isPackage(files: FileTree, folder: string): boolean {
  const entry = joinPath(folder, "__init__.py");
  files.onLookup?.(entry, "");
  return files.isFile(entry);
}

function filesOf(path: string): string[] {
  return [`${path}.py`, joinPath(path, "__init__.py"), `${path}.pyi`, joinPath(path, "__init__.pyi")];
}

function moduleAt(files: FileTree, path: string): ImportDestination {
  const candidates = filesOf(path);
  // A package comes before a module of its name.
  const [module, entry, ...stubs] = candidates;
  const file = [entry, module, ...stubs].find((candidate) => files.isFile(candidate));
  const submodule = (name: string): ImportDestination => moduleAt(files, joinPath(path, name));
  if (file)
    return {
      is: "module",
      path: file,
      files: [file],
      submodule: dirname(file) === path ? submodule : undefined,
    };
  if (files.isFolder(path)) return { is: "module", path, files: [], submodule };
  return ["pyx", "c", "so"].some((extension) => files.isFile(`${path}.${extension}`))
    ? OPAQUE
    : { is: "nowhere", candidates };
}

function findDependency(files: FileTree, from: string, module: string): ImportDestination | undefined {
  if (BACKPORTS.has(module)) return OPAQUE;
  const wanted = [normalName(module), PACKAGES_BY_MODULE.get(module)];
  const manifests = enclosingFolders(from)
    .flatMap((folder) => [folder, joinPath(folder, "requirements")])
    .flatMap((folder) => files.list(folder).files.map((name) => joinPath(folder, name)))
    .filter((path) => manifestReader(path));
  files.prefetch(manifests);
  for (const manifest of manifests) {
    const config = files.config(manifest, manifestReader(manifest) ?? REQUIREMENTS);
    if (config === null) return OPAQUE;
    const [name, line] =
      config?.dependencies.find(([declared]) => wanted.includes(normalName(declared))) ?? [];
    if (name && line) return { is: "dependency", manifest, name, line };
  }
  return undefined;
}
