import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, GAP } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const TOTAL = "export function total(items: number[]) {\n  return items.length;\n}\n";
const main = {
  "package.json": '{\n  "dependencies": {\n    "pad": "1.0.0"\n  }\n}\n',
  "cart.ts": `${TOTAL}${GAP}export class Box {\n  fill(count: number) {}\n}\n`,
  "store.ts": "export interface Store {\n  get(): number;\n}\n",
  "sum.ts": `export function sum() {\n  const first = 1;${GAP}  return 0;\n}\n`,
};
const user = (text) => ({ "use.ts": `// A new file.\n${text}\n` });
const importsTotal = user('import { total } from "./cart";');
const cart = (edit) => ({ "cart.ts": edit });

async function reportOf(breaks, uses, query = "") {
  const branches = { main, breaks: applyEdits(main, breaks), uses: applyEdits(main, uses) };
  return (await TestRepository.of(branches).registerWith(service)).report(query);
}

test.each([
  ["a rename", cart(["total", "count"]), importsTotal, "use.ts:2", "use count in place of total", "count"],
  [
    "a renamed method",
    cart(["fill", "load"]),
    user('import { Box } from "./cart";\nclass Crate extends Box {\n  top() {\n    this.fill(1);\n  }\n}'),
    "use.ts:5",
    "use load in place of fill",
    "load",
  ],
  [
    "a renamed local",
    { "sum.ts": ["first", "start"] },
    { "sum.ts": ["return 0", "return first"] },
    "sum.ts:6",
    "use start in place of first",
    "start",
  ],
  [
    "a removal",
    cart([TOTAL, ""]),
    importsTotal,
    "use.ts:2",
    "do without total, or put it back in cart.ts",
    null,
  ],
  [
    "another function in the same place, which is no rename",
    cart([TOTAL, "export function weigh(box: Box) {\n  return 1;\n}\n"]),
    importsTotal,
    "use.ts:2",
    "do without total, or put it back in cart.ts",
    null,
  ],
  [
    "a move to another file",
    { ...cart([TOTAL, ""]), "store.ts": append(TOTAL) },
    importsTotal,
    "use.ts:2",
    "take total from store.ts, where it now is",
    "store.ts",
  ],
  [
    "a dropped export",
    cart(["export function", "function"]),
    importsTotal,
    "use.ts:2",
    "do without total, or export it again from cart.ts",
    null,
  ],
  [
    "a moved file",
    { "cart.ts": null, "shop/cart.ts": main["cart.ts"] },
    importsTotal,
    "use.ts:2",
    "import shop/cart.ts in place of cart.ts",
    "shop/cart.ts",
  ],
  [
    "a new parameter",
    cart(["number[])", "number[], tax: number)"]),
    user('import { total } from "./cart";\ntotal([]);'),
    "use.ts:3",
    "make the call fit the parameters that total has at cart.ts:1",
    null,
  ],
  [
    "a new required member",
    { "store.ts": ["number;", "number;\n  clear(): void;"] },
    user('import type { Store } from "./store";\nclass Memory implements Store {\n  get = () => 1;\n}'),
    "use.ts:3",
    "add clear to Memory",
    null,
  ],
  [
    "a new required member, which a variable lacks",
    { "store.ts": ["number;", "number;\n  clear(): void;"] },
    user('import type { Store } from "./store";\nconst fake = { get: () => 1 };\nconst store: Store = fake;'),
    "use.ts:4",
    "add clear to fake, or give Store in place of fake",
    null,
  ],
  [
    "a function is made async, and its result is read",
    cart(["export function", "export async function"]),
    user('import { total } from "./cart";\ntotal([]).toFixed();'),
    "use.ts:3",
    "await the value before toFixed is read",
    null,
  ],
  [
    "a function is made async, and its result is passed on",
    cart(["export function", "export async function"]),
    user('import { Box, total } from "./cart";\nnew Box().fill(total([]));'),
    "use.ts:3",
    "await the value",
    null,
  ],
  [
    "a local becomes a pattern, which is no rename",
    { "sum.ts": ["first", "{ start }"] },
    { "sum.ts": ["return 0", "return first"] },
    "sum.ts:6",
    "do without first, or put it back",
    null,
  ],
  [
    "a local becomes an empty pattern",
    { "sum.ts": ["first", "{}"] },
    { "sum.ts": ["return 0", "return first"] },
    "sum.ts:6",
    "do without first, or put it back",
    null,
  ],
  [
    "a removed package",
    { "package.json": ['"pad": "1.0.0"', ""] },
    user('import "pad";'),
    "use.ts:2",
    "do without pad, or put it back in package.json",
    null,
  ],
])("after %s, the finding says which line must change, and how", async (_, breaks, uses, at, advice, to) => {
  const { pairs } = await reportOf(breaks, uses);
  const [path, line] = at.split(":");
  expect(pairs.flatMap(({ findings }) => findings.map(({ fix }) => fix))).toEqual([
    { branch: "uses", path, line: Number(line), text: `At ${at} of uses, ${advice}.`, to },
  ]);
});

test("a branch that renames what the base has begun to use is sent to the base's line", async () => {
  const { branches } = await reportOf(cart(["total", "count"]), importsTotal, "?base=uses&branches=breaks");
  expect(branches[0].next.text).toContain(
    "Merge uses first. At use.ts:2 of uses, use count in place of total.",
  );
});

test("an import that is dropped from a list is not taken to be renamed to its neighbour", async () => {
  const base = {
    "go.mod": "module shop\n",
    "a.go": `package a\n\nimport (\n\t"fmt"\n\t"strings"\n)\n\nvar a = fmt.Sprint()${GAP}var b = strings.ToLower("")\n`,
  };
  const drops = applyEdits(base, {
    "a.go": (text) => text.replace('\t"fmt"\n', "").replace("fmt.Sprint()", '""'),
  });
  const uses = applyEdits(base, { "a.go": append("\nfunc c() { fmt.Println() }\n") });
  const report = await (await TestRepository.of({ main: base, drops, uses }).registerWith(service)).report();
  expect(report.pairs[0].findings).toMatchObject([
    {
      message: expect.stringContaining("drops the import of fmt"),
      fix: { text: expect.stringContaining("import fmt again"), to: null },
    },
  ]);
});

test("a renamed Go module and package are named as such, once for each file", async () => {
  const base = {
    "go.mod": "module a.test/shop\n",
    "cart.go": "// The cart.\npackage shop\n\ntype Cart int\n\nfunc Total() {}\n",
  };
  const breaks = applyEdits(base, { "go.mod": ["shop", "store"], "cart.go": ["shop", "store"] });
  const uses = {
    "pay.go": "package shop\n\nvar last Cart\n\nfunc Pay() { Total() }\n",
    "cmd/main.go": 'package main\n\nimport "a.test/shop"\n\nfunc main() { shop.Total() }\n',
  };
  const report = await (await TestRepository.of({ main: base, breaks, uses }).registerWith(service)).report();
  expect(
    report.pairs[0].findings.map(({ message, locations, fix }) => [
      message,
      `${locations[0].path}:${locations[0].line}`,
      fix.text,
    ]),
  ).toEqual([
    [
      "breaks changes where the import a.test/shop leads, in go.mod, and uses adds an import of the package at the root that no longer finds it.",
      "go.mod:1",
      "At cmd/main.go:3 of uses, import a.test/store in place of a.test/shop.",
    ],
    [
      "breaks renames the package shop to store, and uses adds pay.go to the package shop.",
      "cart.go:2",
      "At pay.go:3 of uses, put this file in the package store, by changing its package clause.",
    ],
  ]);
});

test("a declaration in a new file is lost to a renamed Go package, and not removed", async () => {
  const base = {
    "go.mod": "module a.test/shop\n",
    "cart.go": "package shop\n\ntype Cart int\n\nfunc Total() {}\n",
  };
  const breaks = applyEdits(base, { "cart.go": ["shop", "store"] });
  const uses = {
    ...applyEdits(base, { "cart.go": ["Total() {}", "Total() { tax() }"] }),
    "tax.go": "package shop\n\nfunc tax() {}\n",
  };
  const report = await (await TestRepository.of({ main: base, breaks, uses }).registerWith(service)).report();
  expect(report.pairs[0].findings.map(({ message, fix }) => [message, fix.text])).toEqual([
    [
      "breaks renames the package shop to store, and uses adds tax.go to the package shop.",
      "At cart.go:5 of uses, put tax.go in the package store, by changing its package clause.",
    ],
  ]);
});

test("a dependency that the workspace no longer has must be put back before the lock is written", async () => {
  const root = '[workspace]\nmembers = ["app"]\n\n[workspace.dependencies]\n';
  const lock = 'version = 3\n\n[[package]]\nname = "app"\nversion = "1.0.0"\n';
  const tick = '\n[[package]]\nname = "tick"\nversion = "1.0.0"\nsource = "registry+https://crates.test"\n';
  const base = {
    "Cargo.toml": `${root}tick = "1"\n`,
    "Cargo.lock": lock,
    "app/Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\n\n[dependencies]\n',
  };
  const uses = applyEdits(base, {
    "app/Cargo.toml": append("tick.workspace = true\n"),
    "Cargo.lock": append(`dependencies = ["tick"]\n${tick}`),
  });
  const branches = { main: base, drops: { "Cargo.toml": root }, uses };
  const report = await (await TestRepository.of(branches).registerWith(service)).report();
  expect(report.pairs[0].findings.map(({ fix }) => fix.text)).toEqual([
    expect.stringContaining(
      "merge the other side in, put tick back in workspace.dependencies, and run `cargo update",
    ),
  ]);
});

test("a Go file that moves to another package is named as the cause, and not the name that it loses", async () => {
  const help = (unit) => `package ${unit}\n\n${"// A long comment.\n".repeat(12)}func Help() {}\n`;
  const base = {
    "go.mod": "module a.test/shop\n",
    "cart.go": "package shop\n\ntype Cart int\n",
    "help.go": help("shop"),
  };
  const breaks = { "help.go": null, "util/help.go": help("util") };
  const uses = applyEdits(base, { "help.go": append("\nvar empty Cart\n") });
  const report = await (await TestRepository.of({ main: base, breaks, uses }).registerWith(service)).report();
  expect(report.pairs[0].findings).toMatchObject([
    {
      message:
        "breaks moves help.go to util/help.go, out of the package that has Cart, and uses adds a use of it.",
      fix: { text: "At help.go:17 of uses, import the package of cart.go, and take Cart from there." },
    },
  ]);
});

test("a Go test that moves to the external test package is named as the cause", async () => {
  const base = {
    "go.mod": "module a.test/shop\n",
    "cart.go": "package shop\n\ntype Cart int\n",
    "cart_test.go": `// Tests the cart.\npackage shop${GAP}func help() {}\n`,
  };
  const breaks = applyEdits(base, { "cart_test.go": ["package shop", "package shop_test"] });
  const uses = applyEdits(base, { "cart_test.go": append("\nvar empty Cart\n") });
  const report = await (await TestRepository.of({ main: base, breaks, uses }).registerWith(service)).report();
  expect(report.pairs[0].findings).toMatchObject([
    {
      message:
        "breaks moves cart_test.go to the package shop_test, out of the package that has Cart, and uses adds a use of it.",
      locations: [{ path: "cart_test.go", line: 2 }, { line: 8 }],
      fix: { text: "At cart_test.go:8 of uses, import the package of cart.go, and take Cart from there." },
    },
  ]);
});

test.each([
  [
    "package shop;",
    "",
    "the unnamed package",
    "import Cart from the package shop, and let other packages see it",
  ],
  ["", "package shop;", "the package shop", "move Cart to the package shop too"],
])(
  "a Java file whose package clause goes from %j to %j is named as the cause",
  async (was, is, to, advice) => {
    const till = (clause, more = "") => `// A till.\n${clause}${GAP}class Till {\n  int sum;\n${more}}\n`;
    const base = { "shop/Cart.java": `${was}\n\npublic class Cart {}\n`, "shop/Till.java": till(was) };
    const [breaks, uses] = [till(is), till(was, "  Cart cart;\n")].map((text) => ({
      "shop/Till.java": text,
    }));
    const report = await (
      await TestRepository.of({ main: base, breaks, uses }).registerWith(service)
    ).report();
    expect(report.pairs[0].findings).toMatchObject([
      {
        message: `breaks moves shop/Till.java to ${to}, and uses adds a use of Cart, which is no longer there.`,
        locations: [{ line: is ? 2 : 1 }, { line: 8 }],
        fix: { text: `At shop/Till.java:8 of uses, ${advice}.` },
      },
    ]);
  },
);

test("a Go interface that has no name is called after its place", async () => {
  const base = {
    "go.mod": "module shop\n",
    "pay.go": "package shop\n\nfunc pay(with interface{ Open() }) {}\n",
    "till.go": "package shop\n\ntype Till struct{}\n\nfunc (Till) Open() {}\n",
  };
  const breaks = applyEdits(base, { "pay.go": ["Open()", "Open(); Close()"] });
  const uses = { "use.go": "package shop\n\nfunc use() { pay(Till{}) }\n" };
  const report = await (await TestRepository.of({ main: base, breaks, uses }).registerWith(service)).report();
  expect(report.pairs[0].findings.map(({ message }) => message)).toEqual([
    "breaks makes the interface in pay require Close, and uses adds code that gives Till as the interface in pay, without that method.",
  ]);
});
