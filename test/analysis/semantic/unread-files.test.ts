/** What a file that cannot be read does to its own branch, and to the others. */
import { expect, test } from "vitest";
import { judgeBranch } from "../../../cli/commands/check-verdict.ts";
import { branchOf, lines, reportOn, TestRepository } from "../../support/repository.ts";
import { GAP } from "../../support/semantic-conflicts.ts";
import { succeeded, useService } from "../../support/service.ts";

const service = useService();

/** Returns the report, and the pairs that are unknown in the evidence. The two must recommend the same. */
async function judge(branches) {
  const remote = await TestRepository.of(branches).registerWith(service);
  const [report, evidence] = [await remote.report(), await remote.get("evidence")];
  const { candidates } = succeeded(await service.post("/v1/portfolios", evidence));
  expect(report.branches.map(({ reasons }) => reasons)).toEqual(candidates.map(({ reasons }) => reasons));
  const unknownPairs = evidence.pairs
    .filter(({ semanticEvidence }) => semanticEvidence === "unknown")
    .map(({ left, right }) => `${left} ${right}`);
  const charged = report.branches.filter(({ unknown }) => unknown.length > 0).map(({ name }) => name);
  return { report, unknownPairs, charged };
}

test("source of any kind that is not read is unknown, and inert files are complete", async () => {
  const source = ["main.tf", "schema.graphql", "api.proto", "query.sql", "shop.gleam", "Justfile"];
  const inert = { LICENSE: "a", ".gitignore": "b", "yarn.lock": "c", "logo.png": "d", "notes.md": "e" };
  const branches = Object.fromEntries(source.map((path) => [path, { [path]: "x" }]));
  const { report, unknownPairs } = await judge({ main: { "a.txt": "" }, inert, ...branches });
  for (const path of source)
    expect(branchOf(report, path)).toMatchObject({ semanticEvidence: "unknown", unknown: [{ path }] });
  expect(branchOf(report, "inert").recommendation).toBe("merge_ready");
  expect(unknownPairs).toEqual([]);
});

test("a file that does not parse makes unknown only the pairs that it could meet, and is charged for them", async () => {
  const odd = `import { total } from "./a";${GAP}export const sum = total();\n`;
  const { report, unknownPairs, charged } = await judge({
    main: {
      "a.ts": `export function total() {}${GAP}export const zero = 0;\n`,
      "odd.ts": odd,
      "gone.ts": "export {};\n",
    },
    odd: { "odd.ts": `${odd}import "./gone";\n(` },
    changes: { "odd.ts": `// A comment.\n${odd}` },
    deletes: { "gone.ts": null },
    imports: { "b.ts": 'import { sum } from "./odd";\n' },
    renames: { "a.ts": `export function whole() {}${GAP}export const zero = 0;\n` },
    apart: { "c.ts": "export const c = 1;\n" },
    near: { "a.ts": `export function total() {}${GAP}export const nought = 0;\n` },
  });
  expect(unknownPairs).toEqual(["changes odd", "deletes odd", "imports odd", "odd renames"]);
  expect(charged).toEqual(["odd"]);
  expect(branchOf(report, "odd").unknown).toEqual([
    {
      path: "odd.ts",
      why: "it does not parse at line 7",
      with: ["changes", "deletes", "imports", "renames"],
    },
  ]);
  expect(judgeBranch(report, "renames").unknown).toEqual([
    { about: "odd.ts", why: "on odd: it does not parse at line 7" },
  ]);
  expect(branchOf(report, "apart").recommendation).toBe("merge_ready");
});

test("a language that is not read meets itself, and the names that its text holds", async () => {
  const { unknownPairs, charged } = await judge({
    main: { "a.ts": `export function total() {}${GAP}export const zero = 0;\n` },
    cart: { "Cart.vue": '<script>import { total } from "./a";</script>' },
    logo: { "Logo.vue": "<template><img /></template>" },
    renames: { "a.ts": `export function whole() {}${GAP}export const zero = 0;\n` },
    zig: { "a.zig": "fn main() void {}" },
  });
  expect(unknownPairs).toEqual(["cart logo", "cart renames"]);
  expect(charged).toEqual(["cart", "logo", "zig"]);
});

test("a conflict with the base is not charged to the branches that change the same file", async () => {
  const edit = (edits) => ({ "a.txt": lines(edits) });
  const { unknownPairs, charged } = await judge({
    main: edit(),
    old: edit({ 1: "old" }),
    other: edit({ 9: "other" }),
    later: edit({ 1: "main" }),
  });
  expect([unknownPairs, charged]).toEqual([["old other"], []]);
});

test("a file that parses on each side, and not in their merge, is charged to both", async () => {
  const code = (head, body) => ({ "a.ts": `export ${head} {${GAP}  ${body};\n}\n` });
  const { report } = await judge({
    main: code("function* f()", "g()"),
    plain: code("function f(a)", "g()"),
    yields: code("function* f()", "yield g(1)"),
  });
  expect(report.branches).toMatchObject([
    { unknown: [{ path: "a.ts", with: ["yields"] }] },
    { unknown: [{ path: "a.ts", with: ["plain"] }] },
  ]);
});

test("a branch is broken only by what it did itself, at the line that it has", async () => {
  const code = lines().replaceAll("line", "//");
  const report = await reportOn(service, {
    main: { "a.ts": code, "old.ts": `${code}(`, "b.py": "" },
    later: { "a.ts": `// One more line.\n${code}` },
    typo: { "a.ts": `${code}const = 1;\n` },
    markers: { "b.py": "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> main\n" },
    inherits: { "old.ts": `// A comment.\n${code}(` },
    moves: { "old.ts": null, "new.ts": `${code}(` },
    fixture: { "test/fixtures/a.ts": "(" },
    flow: { "c.js": "const a: number = 1;\n" },
  });
  expect(report.branches.every(({ semanticEvidence }) => semanticEvidence === "unknown")).toBe(true);
  expect(report.branches.flatMap(({ broken }) => broken)).toEqual([
    { path: "b.py", line: 1, why: "conflict markers" },
    { path: "a.ts", line: 21, why: "syntax error: unexpected token" },
  ]);
});

test("a file of the base that cannot be read makes only those branches unknown that change a name in it", async () => {
  const cart = (total, size) => ({
    "cart.ts": `export function total(${total}) {}\nexport function size(${size}) {}\n`,
  });
  const report = await reportOn(service, {
    main: cart("", ""),
    later: { "pay.ts": 'import { total } from "./cart";\ntotal((;\n' },
    size: cart("", "unit: string"),
    total: cart("tax: number", ""),
  });
  expect(report.branches.map(({ unknown }) => unknown.map(({ path }) => path))).toEqual([[], ["pay.ts"]]);
});
