/** Finds the file or package behind an import, as TypeScript and the bundlers do. */

import { dirname, joinPath } from "../../../git/path.ts";
import type { ImportDestination } from "../../resolution.ts";
import { OPAQUE } from "../../resolution.ts";
import type { FileTree } from "../language.ts";
import { enclosingFolders, followPath } from "../paths.ts";
import { wordSet } from "../word-set.ts";
import { isDeclarationFile } from "./checker/excuses.ts";
import { applyPathMap, PACKAGE_JSON, type PackageJson } from "./configs.ts";
import { aliasedPaths } from "./tsconfig.ts";
import { findWorkspace } from "./workspaces.ts";

const TYPED_FIRST = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json"];
const PLAIN_FIRST = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".d.ts", ".mts", ".cts", ".json"];
/**
 * An import may name the compiled file while the repository holds its source. These are the sources to try.
 */
const SOURCES_OF: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".d.ts", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:types|esm?|[cm]js|commonjs|src)\/)*/;
const NODE_BUILTINS = wordSet(`
  assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
  domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring
  readline repl stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib
`);

export function resolveJavaScript(files: FileTree, from: string, written: string): ImportDestination {
  // A bundler makes something else of such a file, for example its text.
  if (/[?&](?:raw|url|inline|(?:shared)?worker)\b/.test(written)) return OPAQUE;
  const specifier = written.replace(/\?.*/, "");
  const search = new ModuleSearch(files, /\.[cm]?tsx?$/.test(from));
  if (/^\.\.?(\/|$)/.test(specifier)) {
    const path = followPath(dirname(from), specifier);
    if (path === undefined) return OPAQUE;
    const onlyFolder = /(^|\/)\.{0,2}$/.test(specifier);
    return (onlyFolder ? undefined : search.file(path)) ?? search.folder(path) ?? search.nowhere;
  }
  if (/^(\/|[a-z]+:)/.test(specifier)) return OPAQUE;

  const folders = enclosingFolders(from);
  const manifests = folders.map((folder) => joinPath(folder, "package.json"));
  files.prefetch([...manifests, ...folders.map((folder) => joinPath(folder, "tsconfig.json"))]);
  const aliases = aliasedPaths(files, from, specifier);
  if (!aliases) return OPAQUE;
  for (const path of aliases) {
    const found = search.file(path) ?? search.folder(path);
    if (found) return found;
  }

  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  if (NODE_BUILTINS.has(name)) return OPAQUE;
  const subpath = specifier.startsWith("#") ? specifier : `.${specifier.slice(name.length)}`;
  let declared: ImportDestination | undefined;
  for (const [index, folder] of folders.entries()) {
    const manifest = files.config(manifests[index], PACKAGE_JSON);
    if (manifest === null) return OPAQUE;
    const line = manifest?.dependencies.find(([dependency]) => dependency === name)?.[1];
    if (line) declared ??= { is: "dependency", manifest: manifests[index], name, line };
    const isOwn = manifest && (specifier.startsWith("#") || (manifest.name === name && !declared));
    const home = isOwn ? folder : findWorkspace(files, folder, name);
    if (home !== undefined) return search.inPackage(home, subpath) ?? search.nowhere;
  }
  return declared ?? search.nowhere;
}

/** Tries paths in turn, and remembers the ones that it tried. */
class ModuleSearch {
  readonly #tried: string[] = [];

  constructor(
    private readonly files: FileTree,
    private readonly typed: boolean,
  ) {}

  get nowhere(): ImportDestination {
    return { is: "nowhere", candidates: this.#tried };
  }

  file(path: string): ImportDestination | undefined {
    const extension = /\.[cm]?jsx?$/.exec(path)?.[0] ?? "";
    const sources = (SOURCES_OF[extension] ?? []).map((source) => path.slice(0, -extension.length) + source);
    const exact = this.typed ? [...sources, path] : [path, ...sources];
    return this.#firstFile(exact) ?? (extension ? undefined : this.#withExtension(path));
  }

  folder(path: string): ImportDestination | undefined {
    const manifest = this.files.config(joinPath(path, "package.json"), PACKAGE_JSON);
    return (
      (manifest && this.#firstTarget(path, manifest.entries)) ?? this.#withExtension(joinPath(path, "index"))
    );
  }

  inPackage(home: string, subpath: string): ImportDestination | undefined {
    const manifest = this.files.config(joinPath(home, "package.json"), PACKAGE_JSON) as PackageJson;
    const mapped = applyPathMap(manifest.subpaths, subpath);
    // The `imports` field may redirect a name to another package.
    if (subpath.startsWith("#") && mapped.some((target) => !target.startsWith("."))) return OPAQUE;
    if (mapped.length > 0) return this.#firstTarget(home, mapped);
    const plain = subpath === "." ? manifest.entries : [subpath];
    return this.#firstTarget(home, [...plain, `${subpath}/index`, `src/${subpath}`, `src/${subpath}/index`]);
  }

  /** A manifest names built files, which are seldom committed, so their likely sources are tried as well. */
  #firstTarget(home: string, targets: readonly string[]): ImportDestination | undefined {
    const sources = targets
      .filter((target) => BUILD_FOLDER.test(target))
      .map((target) => target.replace(BUILD_FOLDER, "src/").replace(/(\.d)?\.[cm]?[jt]s$/, ""));
    // Plain JavaScript runs the code itself, which may have more than its declarations show.
    const last = this.typed ? [] : targets.filter(isDeclarationFile);
    for (const target of [...targets.filter((one) => !last.includes(one)), ...sources, ...last]) {
      const path = followPath(home, target);
      const found = path ? this.file(path) : undefined;
      if (found) return found;
    }
    return undefined;
  }

  #withExtension(stem: string): ImportDestination | undefined {
    return this.#firstFile((this.typed ? TYPED_FIRST : PLAIN_FIRST).map((extension) => stem + extension));
  }

  #firstFile(paths: readonly string[]): ImportDestination | undefined {
    const path = paths.find((candidate) => this.files.isFile(candidate));
    if (path !== undefined) return { is: "module", path, files: [path] };
    this.#tried.push(...paths);
    return undefined;
  }
}
