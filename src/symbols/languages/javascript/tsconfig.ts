/** Applies the `paths` and `baseUrl` of a `tsconfig.json` to an import. */
import { dirname, joinPath } from "../../../git/path.ts";
import type { FileTree } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { applyPathMap, type PathMap, TSCONFIG } from "./configs.ts";

/** Matches the variable that stands for the folder of the config at which the `extends` chain starts. */
const CONFIG_DIR = /^\$\{configDir\}\/?/;

interface Options {
  readonly baseUrl?: string;
  readonly paths?: { readonly map: PathMap; readonly folder: string };
  /** Set when some config in the `extends` chain could not be read. */
  readonly unreadable?: true;
}

/** Returns the paths to try for a bare specifier, or `undefined` when a config cannot be read. */
export function aliasedPaths(files: FileTree, from: string, specifier: string): string[] | undefined {
  const path = nearestConfig(files, from);
  if (!path) return [];
  const home = dirname(path);
  let options = optionsOf(files, path, home, new Set());
  // A config that only lists references, as Vite's does, takes its aliases from the configs beside it.
  for (const reference of files.config(path, TSCONFIG)?.references ?? []) {
    const target = followPath(home, reference);
    if (options.paths || !target?.endsWith(".json") || dirname(target) !== home) continue;
    options = { ...options, ...optionsOf(files, target, home, new Set()) };
  }
  const { baseUrl, paths, unreadable } = options;
  if (unreadable) return undefined;
  const targets = paths ? applyPathMap(paths.map, specifier) : [];
  return [
    ...targets.map((target) => locate(baseUrl ?? paths?.folder ?? home, home, target)),
    baseUrl === undefined ? undefined : followPath(baseUrl, specifier),
  ].filter((target) => target !== undefined);
}

function nearestConfig(files: FileTree, from: string): string | undefined {
  return enclosingFolders(from)
    .flatMap((folder) => [joinPath(folder, "tsconfig.json"), joinPath(folder, "jsconfig.json")])
    .find((path) => files.isFile(path));
}

function optionsOf(files: FileTree, path: string, home: string, seen: Set<string>): Options {
  if (seen.has(path)) return {};
  seen.add(path);
  const config = files.config(path, TSCONFIG);
  if (!config) return config === null ? { unreadable: true } : {};
  const folder = dirname(path);
  const options: Options = {};
  for (const parent of config.extends) {
    const target = parent.startsWith(".") ? followPath(folder, parent) : undefined;
    if (target === undefined) continue;
    Object.assign(options, optionsOf(files, files.isFile(target) ? target : `${target}.json`, home, seen));
  }
  return {
    ...options,
    ...(config.baseUrl !== undefined && { baseUrl: locate(folder, home, config.baseUrl) }),
    ...(config.paths && { paths: { map: config.paths, folder } }),
  };
}

function locate(folder: string, home: string, target: string): string | undefined {
  return followPath(CONFIG_DIR.test(target) ? home : folder, target.replace(CONFIG_DIR, ""));
}
