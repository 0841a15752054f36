/** Checks the rules of docs/architecture.md on where a file may lie, what it may import, and what it may export. */
import { posix } from "node:path";
import { parse } from "@babel/parser";
import type { Node } from "@babel/types";
import { groupBy } from "../src/util/collections.ts";

/** The layers, from the top. A file is in the first that its path starts with, and may import from there downwards. */
const LAYERS = [
  "test/",
  "scripts/",
  "sim/",
  "bench/",
  "cli/",
  "client/",
  "src/index.ts",
  "src/web/",
  "src/api/",
  "durable/",
  "src/features/",
  "src/runs/",
  "src/checks/",
  "src/analysis/",
  "src/t2c/",
  "src/repo/",
  "src/settings/",
  "src/board/",
  "src/symbols/",
  "src/forge/",
  "src/chat/",
  "src/model/",
  "src/git/",
  "src/auth/",
  "src/jobs/",
  "src/cache/",
  "src/util/",
  "src/limits.ts",
  "package.json",
];

/** The product's own code. The generated client repeats the API's type names on purpose. */
const PRODUCT = /^(src|durable|cli|client)\/(?!generated\/)/;

interface Import {
  readonly target: string;
  readonly typesOnly: boolean;
}

interface Module {
  readonly path: string;
  readonly imports: readonly Import[];
  readonly exportedTypes: readonly string[];
}

/** Returns one sentence for each broken rule. `sources` holds each file's text by its path from the root. */
export function layerFaults(sources: ReadonlyMap<string, string>): string[] {
  const modules = [...sources].map(([path, text]) => readModule(path, text));
  return [...modules.flatMap(importFaults), ...cycleFaults(modules), ...repeatedTypeFaults(modules)];
}

function importFaults({ path, imports }: Module): string[] {
  if (depthOf(path) < 0)
    return [
      `${path} is in no layer. Move it, or add its folder to scripts/layers.ts and docs/architecture.md.`,
    ];
  return imports.flatMap(({ target, typesOnly }) => {
    if (depthOf(target) < depthOf(path)) return `${path} imports ${target}, which is in a layer above it.`;
    const [own, other] = [featureOf(path), featureOf(target)];
    if (!own || !other || own === other || (typesOnly && posix.basename(path) === "ports.ts")) return [];
    return `${path} imports ${target}, which is in another feature. Only a feature's ports.ts may, and only types.`;
  });
}

function cycleFaults(modules: readonly Module[]): string[] {
  const importsByPath = new Map(modules.map(({ path, imports }) => [path, imports]));
  const faults = new Set<string>();
  const visited = new Set<string>();
  const walk = (path: string, trail: readonly string[]): void => {
    if (trail.includes(path))
      faults.add(`These imports form a cycle: ${[...trail.slice(trail.indexOf(path)), path].join(" → ")}.`);
    if (visited.has(path)) return;
    visited.add(path);
    for (const { target } of importsByPath.get(path) ?? []) walk(target, [...trail, path]);
  };
  for (const { path } of modules) walk(path, []);
  return [...faults];
}

function repeatedTypeFaults(modules: readonly Module[]): string[] {
  const types = modules
    .filter(({ path }) => PRODUCT.test(path))
    .flatMap(({ path, exportedTypes }) => exportedTypes.map((name) => ({ name, path })));
  return [...groupBy(types, ({ name }) => name)]
    .filter(([, places]) => places.length > 1)
    .map(
      ([name, places]) =>
        `The type name ${name} is exported by ${places.map(({ path }) => path).join(" and ")}. Rename one.`,
    );
}

function depthOf(path: string): number {
  return LAYERS.findIndex((layer) => path.startsWith(layer));
}

function featureOf(path: string): string | undefined {
  return /^src\/features\/([^/]+)\//.exec(path)?.[1];
}

function readModule(path: string, text: string): Module {
  const { program } = parse(text, {
    sourceType: "module",
    plugins: path.endsWith("x") ? ["typescript", "jsx"] : ["typescript"],
    createImportExpressions: true,
    attachComment: false,
    errorRecovery: true,
  });
  const imports = [...descendants(program)].flatMap((node) => {
    const source = node.type === "TSImportType" ? node.argument : "source" in node ? node.source : undefined;
    if (source?.type !== "StringLiteral" || !source.value.startsWith(".")) return [];
    return { target: posix.join(posix.dirname(path), source.value), typesOnly: importsOnlyTypes(node) };
  });
  const exportedTypes = program.body.flatMap((statement) => {
    const declaration = statement.type === "ExportNamedDeclaration" ? statement.declaration : undefined;
    const isType =
      declaration?.type === "ClassDeclaration" ||
      declaration?.type === "TSInterfaceDeclaration" ||
      declaration?.type === "TSTypeAliasDeclaration";
    return (isType && declaration.id?.name) || [];
  });
  return { path, imports, exportedTypes };
}

function importsOnlyTypes(node: Node): boolean {
  if (node.type === "ImportDeclaration") return node.importKind === "type";
  return node.type === "TSImportType" || ("exportKind" in node && node.exportKind === "type");
}

function* descendants(node: Node): Generator<Node> {
  yield node;
  for (const child of Object.values(node).flat()) if (child?.type) yield* descendants(child);
}
