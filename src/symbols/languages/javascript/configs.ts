/** Reads the parts of `package.json`, `tsconfig.json` and `pnpm-workspace.yaml` that affect imports. */
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { parse as parseYaml, YAMLError } from "yaml";
import { LineIndex } from "../../extraction/line-index.ts";
import { DoesNotParse } from "../../facts.ts";
import { syntaxError } from "../../proof/tokens.ts";
import type { ContentReader, ImportConfig } from "../language.ts";
import { fieldsOf, stringsIn } from "../untyped-config.ts";

/** Patterns, each with at most one `*`, and the paths that they stand for. */
export type PathMap = readonly (readonly [pattern: string, targets: readonly string[]])[];

export interface PackageJson extends ImportConfig {
  readonly name?: string;
  /** The entry points in the fields `source`, `types`, `module` and `main`. */
  readonly entries: readonly string[];
  /** The fields `exports` and `imports`, with the targets of every condition. */
  readonly subpaths: PathMap;
  readonly workspaces: readonly string[];
}

export interface TsConfig extends ImportConfig {
  readonly extends: readonly string[];
  readonly references: readonly string[];
  readonly baseUrl?: string;
  readonly paths?: PathMap;
  /** The files and patterns in `files` and `include`. It is unset when the config has neither. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly strict?: boolean;
  readonly strictNullChecks?: boolean;
}

const PLATFORM = /^(?:browser|bun|deno|edge-light|electron|react-native|react-server|worker|workerd)$/;
const DEPENDENCY_FIELD = /^(dependencies|(dev|peer|optional)Dependencies)$/;

export const PACKAGE_JSON: ContentReader<PackageJson> = {
  id: "package.json",
  read(text) {
    const lines = new LineIndex(text);
    const root = parseJson(lines);
    const json = fieldsOf(root && getNodeValue(root));
    const dependencies = (root?.type === "object" ? (root.children ?? []) : [])
      .filter((field) => DEPENDENCY_FIELD.test(field.children?.[0].value))
      .flatMap((field) => (field.children?.[1]?.type === "object" ? (field.children[1].children ?? []) : []))
      .map((entry) => [String(entry.children?.[0].value), lines.lineAt(entry.offset)] as const);
    const hasSubpaths = Object.keys(fieldsOf(json.exports)).some((key) => key.startsWith("."));
    return {
      dependencies,
      name: stringsIn(json.name)[0],
      entries: stringsIn([json.source, json.types, json.module, json.main]),
      subpaths: [hasSubpaths ? json.exports : { ".": json.exports }, json.imports].flatMap(pathMap),
      workspaces: stringsIn(fieldsOf(json.workspaces).packages ?? json.workspaces),
    };
  },
  secondOpinion(text, { line }) {
    try {
      JSON.parse(text);
      return undefined;
    } catch {
      return syntaxError(line, "not JSON");
    }
  },
};

export const TSCONFIG: ContentReader<TsConfig> = {
  id: "tsconfig",
  read(text) {
    const root = parseJson(new LineIndex(text));
    const json = fieldsOf(root && getNodeValue(root));
    const { baseUrl, paths, strict, strictNullChecks } = fieldsOf(json.compilerOptions);
    return {
      dependencies: [],
      extends: stringsIn(json.extends),
      references: stringsIn(json.references),
      baseUrl: stringsIn(baseUrl)[0],
      paths: paths ? pathMap(paths) : undefined,
      include: (json.files ?? json.include) ? stringsIn([json.files, json.include]) : undefined,
      exclude: json.exclude ? stringsIn(json.exclude) : undefined,
      strict: typeof strict === "boolean" ? strict : undefined,
      strictNullChecks: typeof strictNullChecks === "boolean" ? strictNullChecks : undefined,
    };
  },
};

export const PNPM_WORKSPACE: ContentReader<ImportConfig & Pick<PackageJson, "workspaces">> = {
  id: "pnpm-workspace",
  read(text) {
    try {
      const { packages } = fieldsOf(parseYaml(text, { logLevel: "error" }));
      return { dependencies: [], workspaces: stringsIn(packages) };
    } catch (error) {
      throw new DoesNotParse((error instanceof YAMLError && error.linePos?.[0].line) || 1);
    }
  },
};

function parseJson(lines: LineIndex): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(lines.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new DoesNotParse(lines.lineAt(errors[0].offset));
  return root;
}

function pathMap(value: unknown): PathMap {
  return Object.entries(fieldsOf(value)).map(([pattern, targets]) => [pattern, targetsIn(targets)]);
}

/** Lists the targets under all conditions. Those for one platform come last, since the compiler does not pick them. */
function targetsIn(value: unknown): string[] {
  if (typeof value !== "object" || !value) return stringsIn(value);
  return Object.entries(value)
    .sort(([a], [b]) => Number(PLATFORM.test(a)) - Number(PLATFORM.test(b)))
    .flatMap(([, targets]) => targetsIn(targets));
}

/**
 * Returns the targets of the pattern that fits best: an exact one, or else the one with the longest prefix.
 */
export function applyPathMap(map: PathMap, specifier: string): readonly string[] {
  let best: readonly string[] = [];
  let bestLength = -1;
  for (const [pattern, targets] of map) {
    if (pattern === specifier) return targets;
    const [prefix, suffix] = pattern.split("*");
    if (suffix === undefined || prefix.length <= bestLength) continue;
    const rest = specifier.slice(prefix.length);
    if (!specifier.startsWith(prefix) || !rest.endsWith(suffix)) continue;
    best = targets.map((target) => target.replaceAll("*", () => rest.slice(0, rest.length - suffix.length)));
    bestLength = prefix.length;
  }
  return best;
}
