/** Reads the parts of `Cargo.toml` that say where crates start and what they may import. */
import { parse, TomlError } from "smol-toml";
import { DoesNotParse } from "../../facts.ts";
import type { ContentReader, ImportConfig } from "../language.ts";
import { fieldsOf, stringsIn } from "../untyped-config.ts";

export interface CargoManifest extends ImportConfig {
  /** It is unset in a manifest that only lists a workspace. */
  readonly library?: { readonly name: string; readonly path: string };
  /** It is unset when it is inherited from the workspace. */
  readonly edition?: string;
  /** The files that the manifest names as the roots of other targets. */
  readonly targets: readonly string[];
  /** The `required-features` of each of those that has some. */
  readonly required: readonly (readonly [target: string, features: readonly string[]])[];
  /** The folders, such as `tests`, whose files are not targets by default. */
  readonly manual: readonly string[];
  /** The folder of each dependency that has a `path`, and of each such one that the workspace offers. */
  readonly paths: readonly (readonly [name: string, folder: string])[];
  readonly workspace?: readonly (readonly [name: string, folder: string])[];
  /** A lookup reads these through `featuresIn`. */
  readonly buildSettings: CargoFeatures;
  /** Set when the manifest names a build script, which is `build.rs` if it does not. */
  readonly namesBuildScript: boolean;
}

export interface CargoFeatures {
  /** What each feature turns on: other features, and optional dependencies as `dep:name`. */
  readonly features: readonly (readonly [name: string, enables: readonly string[]])[];
  /** The dependencies that the package's own code has only with a feature. */
  readonly optional: readonly string[];
}

type Entry = readonly [name: string, value: unknown];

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
    const sections = [toml, ...Object.values(fieldsOf(toml.target)).map(fieldsOf)];
    const entriesOf = (tables: readonly string[]): Entry[] =>
      sections.flatMap((section) => tables.flatMap((table) => Object.entries(fieldsOf(section[table]))));
    const dependencies = entriesOf(TABLES);
    const optional = optionalAmong(entriesOf(["dependencies"]));
    const targets = Object.entries(TARGET_FOLDERS).flatMap(([kind, folder]) =>
      Object.values(fieldsOf(toml[kind]))
        .map(fieldsOf)
        .flatMap(({ name, path, "required-features": features }) =>
          (path ? [String(path)] : [`${folder}/${name}.rs`, `${folder}/${name}/main.rs`]).map(
            (target) => [target, stringsIn(features)] as const,
          ),
        ),
    );
    const name = library.name ?? about.name;
    const lines = text.split("\n");
    return {
      dependencies: [...new Set(dependencies.map(([key]) => key))].map((key) => [key, lineOf(lines, key)]),
      library: name
        ? { name: crateName(String(name)), path: String(library.path ?? "src/lib.rs") }
        : undefined,
      edition: typeof about.edition === "object" ? undefined : String(about.edition ?? "2015"),
      targets: [...targets.map(([path]) => path), about.build].filter((path) => typeof path === "string"),
      required: targets.filter(([, features]) => features.length > 0),
      manual: Object.entries(AUTOMATIC).flatMap(([key, folder]) => (about[key] === false ? [folder] : [])),
      paths: pathsOf(dependencies),
      workspace: toml.workspace
        ? pathsOf(Object.entries(fieldsOf(fieldsOf(toml.workspace).dependencies)))
        : undefined,
      buildSettings: {
        features: featuresOf(Object.entries(fieldsOf(toml.features)), dependencies),
        optional,
      },
      namesBuildScript: typeof about.build === "string",
    };
  },
};

/** Whether a feature is removed or turns on less, or a dependency becomes optional. */
export function narrowsBuilds(was: CargoManifest, is: CargoManifest): boolean {
  const [had, has] = [was.buildSettings, is.buildSettings];
  const enables = new Map(has.features);
  const isKept = ([name, others]: CargoFeatures["features"][number]): boolean =>
    enables.has(name) && others.every((other) => enables.get(name)?.includes(other));
  const becomesOptional = (name: string): boolean =>
    has.optional.includes(name) && !had.optional.includes(name);
  return !had.features.every(isKept) || was.dependencies.some(([name]) => becomesOptional(name));
}

/** A dependency may be optional on one platform alone. */
function optionalAmong(dependencies: readonly Entry[]): string[] {
  const required = new Set(dependencies.flatMap(([name, value]) => (fieldsOf(value).optional ? [] : name)));
  return dependencies.flatMap(([name]) => (required.has(name) ? [] : name));
}

/** An optional dependency is also a feature of its own name. `name/feature` turns it on, and `name?/feature` does not. */
function featuresOf(written: readonly Entry[], dependencies: readonly Entry[]): [string, string[]][] {
  const features = new Map<string, string[]>();
  for (const [name, value] of dependencies) if (fieldsOf(value).optional) features.set(name, [`dep:${name}`]);
  for (const [name, list] of written) {
    const enables = stringsIn(list).flatMap((entry) => {
      const [first, feature] = entry.split("/");
      return feature === undefined ? first : [first, `dep:${first}`];
    });
    features.set(name, enables);
  }
  return [...features];
}

/** The folder of a dependency that is inherited from the workspace is empty. */
function pathsOf(dependencies: readonly Entry[]): [string, string][] {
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
