/** Reads the parts of `Cargo.toml` that say where crates start and what they may import. */
import { parse, TomlError } from "smol-toml";
import { DoesNotParse } from "../../facts.ts";
import type { ContentReader, ImportConfig } from "../language.ts";
import { fieldsOf } from "../untyped-config.ts";

export interface CargoManifest extends ImportConfig {
  /** It is unset in a manifest that only lists a workspace. */
  readonly library?: { readonly name: string; readonly path: string };
  /** It is unset when it is inherited from the workspace. */
  readonly edition?: string;
  /** The files that the manifest names as the roots of other targets. */
  readonly targets: readonly string[];
  /** The folders, such as `tests`, whose files are not targets by default. */
  readonly manual: readonly string[];
  /** The folder of each dependency that has a `path`, and of each such one that the workspace offers. */
  readonly paths: readonly (readonly [name: string, folder: string])[];
  readonly workspace?: readonly (readonly [name: string, folder: string])[];
}

const TABLES = [
  "dependencies",
  "dev-dependencies",
  "dev_dependencies",
  "build-dependencies",
  "build_dependencies",
];
const TARGET_FOLDERS = { bin: "src/bin", test: "tests", example: "examples", bench: "benches" };
const AUTOMATIC = {
  autobins: "src/bin",
  autotests: "tests",
  autoexamples: "examples",
  autobenches: "benches",
};

/** Returns the name by which source knows a package. */
export function crateName(name: string): string {
  return name.replaceAll("-", "_");
}

export const CARGO_TOML: ContentReader<CargoManifest> = {
  id: "Cargo.toml",
  read(text) {
    const toml = parseToml(text);
    const [about, library] = [fieldsOf(toml.package), fieldsOf(toml.lib)];
    const dependencies = [toml, ...Object.values(fieldsOf(toml.target)).map(fieldsOf)].flatMap((section) =>
      TABLES.flatMap((table) => Object.entries(fieldsOf(section[table]))),
    );
    const targets = Object.entries(TARGET_FOLDERS).flatMap(([kind, folder]) =>
      Object.values(fieldsOf(toml[kind]))
        .map(fieldsOf)
        .flatMap(({ name, path }) => (path ? [path] : [`${folder}/${name}.rs`, `${folder}/${name}/main.rs`])),
    );
    const name = library.name ?? about.name;
    const lines = text.split("\n");
    return {
      dependencies: [...new Set(dependencies.map(([key]) => key))].map((key) => [key, lineOf(lines, key)]),
      library: name
        ? { name: crateName(String(name)), path: String(library.path ?? "src/lib.rs") }
        : undefined,
      edition: typeof about.edition === "object" ? undefined : String(about.edition ?? "2015"),
      targets: [...targets, about.build].filter((path) => typeof path === "string"),
      manual: Object.entries(AUTOMATIC).flatMap(([key, folder]) => (about[key] === false ? [folder] : [])),
      paths: pathsOf(dependencies),
      workspace: toml.workspace
        ? pathsOf(Object.entries(fieldsOf(fieldsOf(toml.workspace).dependencies)))
        : undefined,
    };
  },
};

/** The folder of a dependency that is inherited from the workspace is empty. */
function pathsOf(dependencies: readonly (readonly [string, unknown])[]): [string, string][] {
  return dependencies.flatMap(([name, value]): [string, string][] => {
    const { path, workspace } = fieldsOf(value);
    return typeof path === "string" ? [[name, path || "."]] : workspace ? [[name, ""]] : [];
  });
}

function lineOf(lines: readonly string[], name: string): number {
  const key = `["']?${name.replace(/\W/g, "\\$&")}["']?\\s*`;
  const [entry, header] = [new RegExp(`^\\s*${key}[=.]`), new RegExp(`dependencies\\.${key}\\]`)];
  let isListed = false;
  const index = lines.findIndex((line) => {
    if (/^\s*\[/.test(line)) isListed = /^\s*\[(?!workspace).*dependencies\s*\]/.test(line);
    return header.test(line) || (isListed && entry.test(line));
  });
  return index + 1 || 1;
}

function parseToml(text: string): Readonly<Record<string, unknown>> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new DoesNotParse(error.line) : error;
  }
}
