import { basename, dirname, joinPath } from "../../git/path.ts";
import {
  type Config,
  type Destination,
  type Files,
  type Language,
  OPAQUE,
  type Reader,
  type SourceFile,
} from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { wordSet } from "../recorder.ts";
import { extractGo } from "./extract.ts";

interface GoModule extends Config {
  readonly module?: string;
  /** Modules that `replace` finds in a folder of the repository. */
  readonly local: readonly (readonly [module: string, folder: string])[];
}

const EXTRACTOR = { id: "go", read: extractGo };
const PLATFORMS = wordSet(`
  aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos
  386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm
`);

const GO_MOD: Reader<GoModule> = {
  id: "go.mod",
  read(text) {
    const dependencies: [string, number][] = [];
    const local: [string, string][] = [];
    let module: string | undefined;
    let block: string | undefined;
    for (const [index, line] of text.split("\n").entries()) {
      const words: string[] = line.replace(/\/\/.*/, "").match(/[()]|[^\s()"]+/g) ?? [];
      const [verb, name, ...rest] = block ? [block, ...words] : words;
      if (name === "(" || name === ")") block = name === "(" && rest.length === 0 ? verb : undefined;
      else if (verb === "module") module = name;
      else if (verb === "require" && name) dependencies.push([name, index + 1]);
      else if (verb === "replace" && rest.at(-1)?.startsWith(".")) local.push([name, rest[rest.length - 1]]);
    }
    return { module, dependencies, local };
  },
};

export const GO: Language = {
  name: "Go",
  extractor: (path) => (path.endsWith(".go") ? EXTRACTOR : undefined),
  configReader: (path) => (basename(path) === "go.mod" ? GO_MOD : undefined),
  resolve,
  importText: (dependency) => dependency,
  // The last file of a package takes the package with it, and a package at the root has no folder to go by.
  moduleText: (path) => basename(dirname(path)),
  implementsText: "_ ",
  folderScope: {
    neighbours: (files, path) =>
      sourcesIn(files, dirname(path), isTest(path)).filter((other) => other !== path),
    builtTogether(first, second) {
      const [a, b] = [first, second].map(constraintOf);
      return a === b || (!(a && b) && a + b !== "ignore");
    },
  },
};

function resolve(files: Files, from: string, specifier: string): Destination {
  const home = enclosingFolders(from).find((folder) => files.isFile(joinPath(folder, "go.mod")));
  const manifest = joinPath(home ?? "", "go.mod");
  const config = files.config(manifest, GO_MOD);
  if (home === undefined || !config?.module) return OPAQUE;
  const holds = ([module]: readonly [string, unknown]): boolean => `${specifier}/`.startsWith(`${module}/`);
  const longest = <Entry extends readonly [string, unknown]>(entries: readonly Entry[]): Entry | undefined =>
    entries.filter(holds).sort(([a], [b]) => b.length - a.length)[0];
  const near = longest([[config.module, "."] as const, ...config.local]);
  const required = longest(config.dependencies);
  if (required && required[0].length > (near?.[0].length ?? 0)) {
    return { is: "dependency", manifest, name: required[0], line: required[1] };
  }
  // The standard library's paths have no dot in their first part.
  if (!near) return /^[^/]*\./.test(specifier) ? { is: "nowhere", candidates: [] } : OPAQUE;
  const folder = followPath(home, near[1] + specifier.slice(near[0].length));
  if (folder === undefined) return OPAQUE;
  const sources = sourcesIn(files, folder, false);
  return sources.length > 0
    ? { is: "module", path: folder || ".", files: sources }
    : { is: "nowhere", candidates: [folder] };
}

function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

/** Go passes over files whose names start with a dot or an underscore. */
function sourcesIn(files: Files, folder: string, withTests: boolean): string[] {
  const names = files
    .list(folder)
    .files.filter((name) => /^[^._].*\.go$/.test(name) && (withTests || !isTest(name)));
  return names.map((name) => joinPath(folder, name));
}

/** Empty for a file that is in every build. */
function constraintOf({ path, facts }: SourceFile): string {
  const suffixes = basename(path)
    .replace(/(_test)?\.go$/, "")
    .split("_")
    .slice(1)
    .slice(-2);
  return [facts.condition ?? "", ...suffixes.filter((suffix) => PLATFORMS.has(suffix))].join(" ").trim();
}
