/** Verdicts outlast a move of the base. After any move, the report must be the one that a new service gives. */
import { expect, test } from "vitest";
import { lines, TestRepository } from "../../support/repository.ts";
import { applyEdits, GAP } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

const TOTAL = "export function total(a: number) {\n  return a;\n}\n";
const RENAME = { "src/cart.ts": ["total", "amount"] };
const caller = (module) => ({ "src/pay.ts": `import { total } from "${module}";\ntotal(1);\n` });
const tsconfig = (target) => JSON.stringify({ compilerOptions: { paths: { "@shop": [target] } } });
const CARGO = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n';

const verdictsOf = ({ pairs }) =>
  pairs.flatMap(({ paths, findings }) => [
    ...paths,
    ...findings.map(({ kind, symbol }) => `${kind} ${symbol}`),
  ]);

function reportsAround(main, a, b, move) {
  const repository = TestRepository.of({ main, a: applyEdits(main, a), b: applyEdits(main, b) });
  return reportsAroundCommit(repository, applyEdits(main, move));
}

async function reportsAroundCommit(repository, files) {
  const remote = await repository.registerWith(service);
  const before = await remote.report();
  repository.commit("main", files);
  const { rowsWritten } = await remote.get("usage");
  const after = await remote.report();
  const rows = (await remote.get("usage")).rowsWritten - rowsWritten;
  const fresh = await (await repository.registerWith(service)).report();
  expect([after.branches, after.pairs, after.order]).toEqual([fresh.branches, fresh.pairs, fresh.order]);
  return { before, after, rows };
}

test.each([
  [
    "a re-export leads elsewhere",
    { "src/cart.ts": TOTAL, "src/old.ts": TOTAL, "src/shop.ts": 'export * from "./old";\n' },
    [RENAME, caller("./shop")],
    { "src/shop.ts": ["./old", "./cart"] },
    "missing_symbol total",
  ],
  [
    "a file that hid a folder is deleted",
    { "src/cart.ts": TOTAL, "src/shop.ts": TOTAL, "src/shop/index.ts": 'export * from "../cart";\n' },
    [RENAME, caller("./shop")],
    { "src/shop.ts": null },
    "missing_symbol total",
  ],
  [
    "a folder that an import seeks is added",
    { "src/cart.ts": TOTAL },
    [RENAME, caller("../lib/shop")],
    { "lib/shop/index.ts": 'export * from "../../src/cart";\n' },
    "missing_symbol total",
  ],
  [
    "a setting leads an import elsewhere",
    { "src/cart.ts": TOTAL, "src/old.ts": TOTAL, "tsconfig.json": tsconfig("./src/old.ts") },
    [RENAME, caller("@shop")],
    { "tsconfig.json": tsconfig("./src/cart.ts") },
    "missing_symbol total",
  ],
  [
    "another file loses the method that still served",
    {
      "Cargo.toml": CARGO,
      "src/lib.rs": `pub mod cart;\npub mod more;${GAP}`,
      "src/cart.rs": "pub struct Cart;\n\nimpl Cart {\n    #[cfg(unix)]\n    pub fn total(&self) {}\n}\n",
      "src/more.rs": "impl crate::cart::Cart {\n    #[cfg(windows)]\n    pub fn total(&self) {}\n}\n",
    },
    [
      { "src/cart.rs": ["total", "amount"] },
      { "src/lib.rs": (text) => `${text}pub fn pay(cart: cart::Cart) {\n    cart.total();\n}\n` },
    ],
    { "src/more.rs": ["total", "amount"] },
    "missing_symbol Cart.total",
  ],
  [
    "a file that was only searched by its words gains the method that is called",
    {
      "Cargo.toml": CARGO,
      "src/lib.rs": "pub mod cart;\npub mod more;\npub mod pay;\n",
      "src/cart.rs": "pub struct Cart;\n\npub struct Line {\n    pub count: u8,\n}\n",
      "src/more.rs": "use crate::cart::*;\n",
      "src/pay.rs": "use crate::cart::Cart;\n",
    },
    [
      { "src/cart.rs": ["count", "amount"] },
      { "src/pay.rs": (text) => `${text}pub fn pay(cart: Cart) -> u8 {\n    cart.line().count\n}\n` },
    ],
    {
      "src/more.rs": (text) =>
        `${text}impl Cart {\n    pub fn line(&self) -> Line {\n        todo!()\n    }\n}\n`,
    },
    "missing_symbol Line.count",
  ],
  [
    "a file loses the attribute that joined its lines",
    { "notes.txt": lines(), ".gitattributes": "notes.txt merge=union\n" },
    [{ "notes.txt": lines({ 5: "a" }) }, { "notes.txt": lines({ 5: "b" }) }],
    { ".gitattributes": "\n" },
    "notes.txt",
  ],
])("a pair begins to clash when %s", async (_, main, [a, b], move, expected) => {
  const { before, after } = await reportsAround(main, a, b, move);
  expect([before, after].map(verdictsOf)).toEqual([[], [expected]]);
});

test("a finding follows the base, and goes when a third file mends it", async () => {
  const main = { "src/cart.ts": TOTAL, "src/old.ts": TOTAL, "src/shop.ts": 'export * from "./cart";\n' };
  const { before, after } = await reportsAround(main, RENAME, caller("./shop"), {
    "src/shop.ts": ["./cart", "./old"],
  });
  expect([before, after].map(verdictsOf)).toEqual([["missing_symbol total"], []]);
});

test("an edit of a function's body makes less work than one of its parameters", async () => {
  const main = { "src/cart.ts": TOTAL, "src/notes.ts": lines().replaceAll("line", "// line") };
  const [a, b] = [2, 18].map((line) => ({
    "src/notes.ts": [
      `// line ${line}\n`,
      `import { total as total${line} } from "./cart";\ntotal${line}(1);\n`,
    ],
  }));
  const rowsAfter = async (edit) => (await reportsAround(main, a, b, { "src/cart.ts": edit })).rows;
  // Both change sets are worked out again.
  expect(await rowsAfter(["a: number", "a: number, b = 0"])).toBeGreaterThanOrEqual(
    (await rowsAfter(["return a", "a++;\n  return a"])) + 2,
  );
});

test("a pair begins to conflict when the file that git took for a deleted one's new name is rewritten", async () => {
  const repository = TestRepository.of({
    main: { "old.txt": lines() },
    b: { "old.txt": lines({ 5: "b" }) },
    later: { "copy.txt": lines() },
  });
  repository.commit("a", { "old.txt": null }, { from: "main" });
  const conflictsAround = async (copy) => {
    const { before, after } = await reportsAroundCommit(repository, { "copy.txt": copy });
    return [before, after].map(verdictsOf);
  };
  // Only the order in which `a` lands first follows the rename, and the other order conflicts in any case.
  expect(await conflictsAround(lines({ 5: "c" }))).toEqual([["old.txt"], ["copy.txt", "old.txt"]]);
  expect(await conflictsAround("new\n")).toEqual([["copy.txt", "old.txt"], ["old.txt"]]);
});

test.each([
  ["a finding", RENAME, caller("./cart"), ["missing_symbol total"]],
  [
    "a rename",
    { "src/cart.ts": null, "src/basket.ts": TOTAL },
    { "src/cart.ts": ["return a", "return 1"] },
    [],
  ],
])(
  "a pair with %s is kept when a file elsewhere is edited, and not when one is added",
  async (_, a, b, found) => {
    const main = { "src/cart.ts": TOTAL, "docs/a.md": "a\n" };
    const edited = await reportsAround(main, a, b, { "docs/a.md": "b\n" });
    const added = await reportsAround(main, a, b, { "docs/b.md": "b\n" });
    expect([edited.after, added.after].map(verdictsOf)).toEqual([found, found]);
    expect(edited.rows).toBeLessThan(added.rows);
  },
);

test("a pair begins to conflict when the path to which the base has moved its file loses an attribute", async () => {
  const repository = TestRepository.of({
    main: { "notes.txt": lines(), "docs/.gitattributes": "log.txt merge=union\n" },
    a: { "notes.txt": lines({ 5: "a" }) },
    b: { "notes.txt": lines({ 5: "b" }) },
    later: { "notes.txt": null, "docs/log.txt": lines() },
  });
  const { before, after } = await reportsAroundCommit(repository, { "docs/.gitattributes": "\n" });
  expect([before, after].map(verdictsOf)).toEqual([[], ["docs/log.txt"]]);
});

test("a branch begins to clash with a use in the base when a third file leads that use to it", async () => {
  const main = { "src/cart.ts": TOTAL, "src/old.ts": TOTAL, "src/shop.ts": 'export * from "./old";\n' };
  const repository = TestRepository.of({ main, a: applyEdits(main, RENAME), later: caller("./shop") });
  const move = applyEdits(main, { "src/shop.ts": ["./old", "./cart"] });
  const { before, after } = await reportsAroundCommit(repository, move);
  const symbolsIn = ({ branches }) => branches[0].findings.map(({ symbol }) => symbol);
  expect([before, after].map(symbolsIn)).toEqual([[], ["total"]]);
});
