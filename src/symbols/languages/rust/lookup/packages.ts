/** Finds the package of a file, the roots of its crates, and the crates that it may import. */

import { basename, joinPath } from "../../../../git/path.ts";
import { Attached } from "../../../../util/attached.ts";
import type { ImportDestination } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import { BUILD_SETTINGS, type FileTree } from "../../language.ts";
import { enclosingFolders, followPath } from "../../paths.ts";
import { CARGO_TOML, type CargoFeatures, type CargoManifest, crateName } from "../manifest.ts";

export interface Package {
  readonly folder: string;
  /** It is unset for source that Cargo does not build, or whose manifest cannot be read. */
  readonly manifest?: CargoManifest;
}

const DEFAULT_ROOT = /^(?:src\/main|build|(src\/bin|tests|examples|benches)\/[^/]+(?:\/main)?)\.rs$/;

export const MANIFEST_NAME = "Cargo.toml";

export function manifestPath(folder: string): string {
  return joinPath(folder, MANIFEST_NAME);
}

export function packageIn(files: FileTree, folder: string): Package {
  const manifest = files.config(manifestPath(folder), CARGO_TOML);
  return { folder, manifest: manifest?.library ? manifest : undefined };
}

export function packageOf(files: FileTree, path: string): Package {
  return packageIn(files, enclosingFolders(path).find((folder) => files.isFile(manifestPath(folder))) ?? "");
}

/** Returns a package's features, and tells that a result would change with them. */
export function featuresIn(files: FileTree, { folder, manifest }: Package): CargoFeatures | undefined {
  files.onLookup?.(manifestPath(folder), BUILD_SETTINGS);
  return manifest?.buildSettings;
}

/** The paths of the crate roots that each package's manifest names. */
const namedRoots = new Attached<Package, ReadonlySet<string | undefined>>();

export function libraryOf({ folder, manifest }: Package): string | undefined {
  return manifest?.library && followPath(folder, manifest.library.path);
}

/** Returns the conditions under which Cargo builds the crate that starts at `root`. */
export function conditionsOfCrate({ folder, manifest }: Package, root: string): string[] {
  const features = manifest?.required.find(([target]) => followPath(folder, target) === root)?.[1] ?? [];
  const isTest = ["tests", "benches"].some((name) => root.startsWith(`${joinPath(folder, name)}/`));
  const conditions = features.flatMap((feature) => (feature.includes("/") ? [] : `feature="${feature}"`));
  return isTest ? ["test", ...conditions] : conditions;
}

export function isCrateRoot(home: Package, path: string): boolean {
  const { folder, manifest } = home;
  if (!manifest) return /^(lib|main)\.rs$/.test(basename(path));
  const named = namedRoots.getOrInsert(
    home,
    () => new Set([libraryOf(home), ...manifest.targets.map((target) => followPath(folder, target))]),
  );
  if (named.has(path)) return true;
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
