/** Finds the package behind a Go import. */

import { dirname, joinPath } from "../../../git/path.ts";
import type { ImportDestination } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { FileTree } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { GO_MOD, type GoModule } from "./go-mod.ts";
import { ownFolderOf } from "./gopath.ts";

/** A `go.mod` or a `go.work`, and its folder. */
interface Manifest {
  readonly folder: string;
  readonly config: GoModule;
}

export function resolveGo(files: FileTree, from: string, specifier: string): ImportDestination {
  const home = nearest(files, from, "go.mod");
  if (!home) {
    const folder = ownFolderOf(files, specifier, sourcesIn(files, "", false));
    // No package imports itself, so such an import is of another project with the same name.
    return folder === undefined || (folder === dirname(from) && !isTest(from))
      ? OPAQUE
      : packageIn(files, folder);
  }
  if (!home.config.module) return OPAQUE;
  const manifests = [home, ...workspaceOf(files, home)];
  const longest = <Entry extends { readonly name: string }>(entries: readonly Entry[]): Entry | undefined =>
    entries
      .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
      .sort((a, b) => b.name.length - a.name.length)[0];
  const inRepository = longest([
    ...manifests.flatMap(({ folder, config }) =>
      config.module ? [{ name: config.module, folder, path: "." }] : [],
    ),
    ...manifests.flatMap(({ folder, config }) =>
      config.local.map(([name, path]) => ({ name, folder, path })),
    ),
  ]);
  const required = longest(
    manifests.flatMap(({ folder, config }) =>
      config.dependencies.map(([name, line]) => ({ name, line, manifest: joinPath(folder, "go.mod") })),
    ),
  );
  if (required && required.name.length > (inRepository?.name.length ?? 0))
    return { is: "dependency", ...required };
  // The standard library's paths have no dot in their first part.
  if (!inRepository) return /^[^/]*\./.test(specifier) ? { is: "nowhere", candidates: [] } : OPAQUE;
  const folder = followPath(
    inRepository.folder,
    inRepository.path + specifier.slice(inRepository.name.length),
  );
  return folder === undefined ? OPAQUE : packageIn(files, folder);
}

/** Returns the import path of the package in a folder. The root is `.`. */
export function importPathOf(files: FileTree, path: string): string | undefined {
  const folder = path === "." ? "" : path;
  const home = nearest(files, joinPath(folder, "go.mod"), "go.mod");
  if (!home?.config.module) return undefined;
  const inside = folder.slice(home.folder.length).replace(/^\//, "");
  return inside ? `${home.config.module}/${inside}` : home.config.module;
}

function packageIn(files: FileTree, folder: string): ImportDestination {
  const sources = sourcesIn(files, folder, false);
  return sources.length > 0
    ? { is: "module", path: folder || ".", files: sources }
    : { is: "nowhere", candidates: [folder] };
}

function nearest(files: FileTree, from: string, name: string): Manifest | undefined {
  const folder = enclosingFolders(from).find((above) => files.isFile(joinPath(above, name)));
  return folder === undefined ? undefined : manifestIn(files, folder, name);
}

function manifestIn(files: FileTree, folder: string, name: string): Manifest | undefined {
  const config = files.config(joinPath(folder, name), GO_MOD);
  return config ? { folder, config } : undefined;
}

/** Returns the `go.work` that uses a module, and that workspace's other modules. */
function workspaceOf(files: FileTree, home: Manifest): Manifest[] {
  const work = nearest(files, joinPath(home.folder, "go.mod"), "go.work");
  const folders = work?.config.uses.flatMap((path) => followPath(work.folder, path) ?? []) ?? [];
  if (!work || !folders.includes(home.folder)) return [];
  const others = folders.filter((folder) => folder !== home.folder);
  files.prefetch(others.map((folder) => joinPath(folder, "go.mod")));
  return [work, ...others.flatMap((folder) => manifestIn(files, folder, "go.mod") ?? [])];
}

export function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

/** Returns the Go files of a folder. Go ignores files whose names start with a dot or an underscore. */
export function sourcesIn(files: FileTree, folder: string, withTests: boolean): string[] {
  const names = files
    .list(folder)
    .files.filter((name) => /^[^._].*\.go$/.test(name) && (withTests || !isTest(name)));
  return names.map((name) => joinPath(folder, name));
}
