/** Finds the package behind a Go import. */

import { joinPath } from "../../../git/path.ts";
import { type FileTree, type ImportDestination, OPAQUE } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { GO_MOD } from "./go-mod.ts";

export function resolveGo(files: FileTree, from: string, specifier: string): ImportDestination {
  const home = enclosingFolders(from).find((folder) => files.isFile(joinPath(folder, "go.mod")));
  const manifest = joinPath(home ?? "", "go.mod");
  const config = files.config(manifest, GO_MOD);
  if (home === undefined || !config?.module) return OPAQUE;
  const isPrefix = ([module]: readonly [string, unknown]): boolean =>
    `${specifier}/`.startsWith(`${module}/`);
  const longest = <Entry extends readonly [string, unknown]>(entries: readonly Entry[]): Entry | undefined =>
    entries.filter(isPrefix).sort(([a], [b]) => b.length - a.length)[0];
  const inRepository = longest([[config.module, "."] as const, ...config.local]);
  const required = longest(config.dependencies);
  if (required && required[0].length > (inRepository?.[0].length ?? 0)) {
    return { is: "dependency", manifest, name: required[0], line: required[1] };
  }
  // The standard library's paths have no dot in their first part.
  if (!inRepository) return /^[^/]*\./.test(specifier) ? { is: "nowhere", candidates: [] } : OPAQUE;
  const folder = followPath(home, inRepository[1] + specifier.slice(inRepository[0].length));
  if (folder === undefined) return OPAQUE;
  const sources = sourcesIn(files, folder, false);
  return sources.length > 0
    ? { is: "module", path: folder || ".", files: sources }
    : { is: "nowhere", candidates: [folder] };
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
