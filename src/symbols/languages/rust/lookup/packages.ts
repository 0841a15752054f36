/** Finds the package of a file, the roots of its crates, and the crates that it may import. */

import { basename, joinPath } from "../../../../git/path.ts";
import type { ImportDestination } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { FileTree } from "../../language.ts";
import { enclosingFolders, followPath } from "../../paths.ts";
import { CARGO_TOML, type CargoManifest, crateName } from "../manifest.ts";

export interface Package {
  readonly folder: string;
  /** It is unset for source that Cargo does not build, or whose manifest cannot be read. */
  readonly manifest?: CargoManifest;
}

const DEFAULT_ROOT = /^(?:src\/main|build|(src\/bin|tests|examples|benches)\/[^/]+(?:\/main)?)\.rs$/;

function manifestPath(folder: string): string {
  return joinPath(folder, "Cargo.toml");
}

export function packageIn(files: FileTree, folder: string): Package {
  const manifest = files.config(manifestPath(folder), CARGO_TOML);
  return { folder, manifest: manifest?.library ? manifest : undefined };
}

export function packageOf(files: FileTree, path: string): Package {
  return packageIn(files, enclosingFolders(path).find((folder) => files.isFile(manifestPath(folder))) ?? "");
}

export function libraryOf({ folder, manifest }: Package): string | undefined {
  return manifest?.library && followPath(folder, manifest.library.path);
}

export function isCrateRoot(home: Package, path: string): boolean {
  const { folder, manifest } = home;
  if (!manifest) return /^(lib|main)\.rs$/.test(basename(path));
  if (path === libraryOf(home) || manifest.targets.some((target) => followPath(folder, target) === path))
    return true;
  const found = DEFAULT_ROOT.exec(folder ? path.slice(folder.length + 1) : path);
  return !!found && !manifest.manual.includes(found[1]);
}

/** Returns the package of the repository behind a dependency, which is named as in the manifest. */
export function localDependency(
  files: FileTree,
  { folder, manifest }: Package,
  name: string,
): Package | undefined {
  const among = (paths: CargoManifest["workspace"]): string | undefined =>
    paths?.find(([key]) => key === name)?.[1];
  let [from, path] = [folder, among(manifest?.paths)];
  if (path === "") {
    for (from of enclosingFolders(manifestPath(folder))) {
      const offered = files.config(manifestPath(from), CARGO_TOML)?.workspace;
      path = among(offered);
      if (offered) break;
    }
  }
  const home = path ? followPath(from, path) : undefined;
  const found = home === undefined ? undefined : packageIn(files, home);
  return found?.manifest && found;
}

/** Says whether the package declares the crate `name`. A dependency in the repository is a dependency too. */
export function findDependency({ folder, manifest }: Package, name: string): ImportDestination {
  if (!manifest) return OPAQUE;
  const found = manifest.dependencies.find(([key]) => crateName(key) === name);
  return found
    ? { is: "dependency", manifest: manifestPath(folder), name: found[0], line: found[1] }
    : { is: "nowhere", candidates: [] };
}

/** Returns the Rust files in a package's folder, without those of the packages inside it. */
export function sourcesOf(files: FileTree, folder: string): string[] {
  const { files: names, folders } = files.list(folder);
  return [
    ...names.filter((name) => name.endsWith(".rs")).map((name) => joinPath(folder, name)),
    ...folders
      .map((name) => joinPath(folder, name))
      .filter((inner) => !files.isFile(manifestPath(inner)))
      .flatMap((inner) => sourcesOf(files, inner)),
  ];
}
