import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { layerFaults } from "../scripts/layers.ts";

const ROOT = new URL("..", import.meta.url);

test("imports point down the layers, and form no cycle", () => {
  const paths = ["src", "durable", "client", "cli", "bench", "sim", "scripts"]
    .flatMap((folder) =>
      readdirSync(new URL(folder, ROOT), { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((path) => /(?<!\.d)\.(tsx?|js)$/.test(path));
  expect(paths).toContain("src/git/merge/merge.ts");
  expect(
    layerFaults(new Map(paths.map((path) => [path, readFileSync(new URL(path, ROOT), "utf8")]))),
  ).toEqual([]);
});

test.each([
  [{ "src/git/a.ts": 'import type { B } from "../features/phase/b.ts";' }, "in a layer above it"],
  [{ "src/limits.ts": 'export * from "../durable/b.ts";' }, "in a layer above it"],
  [{ "durable/a.ts": 'const b = () => import("../src/api/b.ts");' }, "in a layer above it"],
  [
    { "src/git/a.ts": 'import "./b.ts";', "src/git/b.ts": 'type A = import("./a.ts").A;' },
    "src/git/a.ts → src/git/b.ts → src/git/a.ts",
  ],
  [{ "src/new/a.ts": "" }, "in no layer"],
  [{ "src/loose.ts": "" }, "in no layer"],
  [{ "src/features/a/rule.ts": 'import type { B } from "../b/b.ts";' }, "in another feature"],
  [{ "src/features/a/ports.ts": 'import { b } from "../b/b.ts";' }, "in another feature"],
  [
    { "src/git/a.ts": "export class A {}", "cli/b.ts": "export type A = 1;" },
    "The type name A is exported by",
  ],
])("%j is refused", (files, words) => {
  expect(layerFaults(new Map(Object.entries(files)))).toEqual([expect.stringContaining(words)]);
});

test("a feature's ports may import another feature's types", () => {
  const ports = 'import type { B } from "../b/b.ts"; export type { C } from "../c/c.ts";';
  expect(layerFaults(new Map([["src/features/a/ports.ts", ports]]))).toEqual([]);
});
