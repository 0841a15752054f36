/** Applies the `paths` and `baseUrl` of a `tsconfig.json` to an import, and tells how strict it is. */
import { globMatcher } from "../../../git/glob.ts";
import { dirname, joinPath } from "../../../git/path.ts";
import type { FileTree } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { applyPathMap, type PathMap, TSCONFIG } from "./configs.ts";

/** Matches the variable that stands for the folder of the config at which the `extends` chain starts. */
const CONFIG_DIR = /^\$\{configDir\}\/?/;

interface Options {
  readonly baseUrl?: string;
  readonly paths?: { readonly map: PathMap; readonly folder: string };
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly strict?: boolean;
  readonly strictNullChecks?: boolean;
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

/** Whether a config that includes the file `from` says that `null` and `undefined` are checked. */
export function checksNull(files: FileTree, from: string): boolean {
  const path = nearestConfig(files, from);
  if (!path) return false;
  const home = dirname(path);
  const listed = (files.config(path, TSCONFIG)?.references ?? []).flatMap((reference) => {
    const target = followPath(home, reference);
    return target?.endsWith(".json") && dirname(target) === home ? [target] : [];
  });
  return [path, ...listed].some((config) => {
    const { strictNullChecks, strict, include, exclude } = optionsOf(files, config, home, new Set());
    // A pattern covers what it matches, and all that lies below that.
    const covers = (glob: string): boolean =>
      !glob || [glob, `${glob}/**`].some((one) => globMatcher(one)(from));
    return (strictNullChecks ?? strict) && (include?.some(covers) ?? true) && !exclude?.some(covers);
  });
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
    ...(config.include && { include: config.include.flatMap((glob) => locate(folder, home, glob) ?? []) }),
    ...(config.exclude && { exclude: config.exclude.flatMap((glob) => locate(folder, home, glob) ?? []) }),
    ...(config.strict !== undefined && { strict: config.strict }),
    ...(config.strictNullChecks !== undefined && { strictNullChecks: config.strictNullChecks }),
    ...(config.paths && { paths: { map: config.paths, folder } }),
  };
}

function locate(folder: string, home: string, target: string): string | undefined {
  return followPath(CONFIG_DIR.test(target) ? home : folder, target.replace(CONFIG_DIR, ""));
}
