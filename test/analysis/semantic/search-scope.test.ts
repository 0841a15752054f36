/** Only some files of a merge are searched. These are the clashes that a narrow search could most easily miss. */
import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, GAP, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const row = (title, main, ...rest) =>
  testSemanticConflicts(service, main, [[title, ...rest]], { inBase: false });
const pad = (mark) => Array.from({ length: 12 }, (_, i) => `${mark} filler line number ${i}\n`).join("");
const reportOf = async (branches, query = "") =>
  (await TestRepository.of(branches).registerWith(service)).report(query);
const found = (report) =>
  report.pairs.flatMap(({ findings }) => findings.map(({ kind, symbol }) => `${kind} ${symbol}`));
// An edit of one function on both sides relates two branches.
const RELATED = { "other.py": `def z():\n    a = 1${GAP}    b = 1\n` };
const RELATE_A = { "other.py": ["a = 1", "a = 2"] };
const RELATE_B = { "other.py": ["b = 1", "b = 2"] };
const cargo = { "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' };

describe("one side moves a file that the other edits", () => {
  const py = `${pad("#")}def total(a):\n    return a${GAP}def other():\n    pass\n`;
  row(
    "python, caller elsewhere",
    { "cart.py": py },
    { "cart.py": null, "basket.py": py, "pay.py": "from basket import total\ntotal(1)\n" },
    { "cart.py": ["total(a)", "total(a, b)"] },
    "signature_changed total",
  );
  row(
    "python, caller inside",
    { "cart.py": py },
    { "cart.py": ["def total", "def amount"] },
    { "cart.py": null, "basket.py": `${py}${GAP}def more():\n    total(1)\n` },
    "missing_symbol total",
  );
  const ts = `${pad("//")}export function total(a: number) {\n  return a;\n}\n`;
  row(
    "typescript",
    { "cart.ts": ts },
    { "cart.ts": null, "basket.ts": ts, "pay.ts": 'import { total } from "./basket";\ntotal(1);\n' },
    { "cart.ts": ["total", "amount"] },
    "missing_symbol total",
  );
  const rs = `${pad("//")}pub fn total(a: i32) -> i32 {\n    a\n}\n`;
  row(
    "rust",
    { ...cargo, "src/lib.rs": "mod cart;\n", "src/cart.rs": rs },
    {
      "src/cart.rs": null,
      "src/basket.rs": rs,
      "src/lib.rs": "mod basket;\npub fn f() -> i32 {\n    basket::total(1)\n}\n",
    },
    { "src/cart.rs": ["total", "amount"] },
    "missing_symbol total",
  );
  const java = (p) =>
    `package ${p};\n\n${pad("//")}public class Cart {${GAP}  public static int total(int a) {\n    return a;\n  }\n}\n`;
  row(
    "java",
    { "src/a/Cart.java": java("a"), "src/a/Keep.java": "package a;\nclass Keep {}\n" },
    {
      "src/a/Cart.java": null,
      "src/b/Cart.java": java("b"),
      "src/b/Pay.java": "package b;\nclass Pay {\n  int f() {\n    return Cart.total(1);\n  }\n}\n",
    },
    { "src/a/Cart.java": ["total", "amount"] },
    "missing_symbol Cart.total",
  );
  const go = (p) => `package ${p}\n\n${pad("//")}func Total(a int) int {\n\treturn a\n}\n`;
  row(
    "go, to another package",
    { "go.mod": "module example.com/shop\n", "cart/a.go": go("cart"), "cart/k.go": "package cart\n" },
    { "cart/a.go": null, "sum/a.go": go("sum"), "sum/c.go": "package sum\n\nvar n = Total(1)\n" },
    { "cart/a.go": ["Total", "Sum"] },
    "missing_symbol Total",
  );
});

describe("a use in a file that both change breaks without naming the cause", () => {
  row(
    "typescript, renamed re-export",
    {
      "k.ts": "export function zork(x: number) {}\n",
      "r.ts": 'export { zork as run } from "./k";\n',
      "u.ts": `// top\nimport { run } from "./r";${GAP}export {};\n`,
    },
    { "k.ts": ["x: number", "x: number, y: number"], "u.ts": ["// top", "// head"] },
    { "u.ts": append("run(1);\n") },
    "signature_changed zork",
  );
  row(
    "go, inferred variable",
    {
      "go.mod": "module example.com/shop\n",
      "c/k.go": "package c\n\ntype A struct{ Size int }\ntype B struct{}\n\nfunc Mk() A { panic(1) }\n",
      "c/v.go": "package c\n\nvar V = Mk()\n",
      "c/u.go": `package c\n\n// top${GAP}func g() {}\n`,
    },
    { "c/k.go": ["Mk() A", "Mk() B"], "c/u.go": ["// top", "// head"] },
    { "c/u.go": append("\nvar n = V.Size\n") },
    "signature_changed Mk",
  );
  row(
    "python, new override",
    {
      "k.py": `class A:\n    def f(self, x):\n        pass${GAP}class B(A):\n    def g(self):\n        pass\n`,
      "u.py": `# top\nfrom k import B${GAP}def g():\n    pass\n`,
    },
    { "k.py": append("\n    def f(self):\n        pass\n"), "u.py": ["# top", "# head"] },
    { "u.py": append("\ndef h():\n    B().f(1)\n") },
    "signature_changed B.f",
  );
});

describe("a new name or file hides another", () => {
  row(
    "typescript, import and declaration",
    { ...RELATED, "k.ts": "export class A {}\n", "t.ts": `import "x";${GAP}import "y";\n` },
    { ...RELATE_A, "t.ts": prepend('import { A } from "./k";\n') },
    { ...RELATE_B, "t.ts": append("class A {}\n") },
    "duplicate_definition A",
  );
  row(
    "rust, use hides glob",
    {
      ...RELATED,
      ...cargo,
      "src/lib.rs": "mod a;\nmod b;\nmod u;\n",
      "src/a.rs": "pub fn f(x: i32) {}\n",
      "src/b.rs": "pub fn f() {}\n",
      "src/u.rs": `use crate::a::*;${GAP}fn g() {}\n`,
    },
    { ...RELATE_A, "src/u.rs": ["::*;", "::*;\nuse crate::b::f;"] },
    { ...RELATE_B, "src/u.rs": append("fn h() {\n    f(1);\n}\n") },
    "signature_changed f",
  );
  row(
    "java, import hides package",
    {
      ...RELATED,
      "b/K.java": "package b;\npublic class K {\n  static void f() {}\n}\n",
      "c/K.java": "package c;\npublic class K {}\n",
      "b/U.java": `package b;${GAP}class U {\n  void g() {}\n}\n`,
    },
    { ...RELATE_A, "b/U.java": ["package b;", "package b;\nimport c.K;"] },
    { ...RELATE_B, "b/U.java": ["void g() {}", "void g() {}\n  void h() {\n    K.f();\n  }"] },
    "missing_symbol K",
  );
  test("typescript, file hides index", async () => {
    const main = { ...RELATED, "k/index.ts": "export const a = 1;\n" };
    const report = await reportOf({
      main,
      a: applyEdits(main, { ...RELATE_A, "k.ts": "export const b = 1;\n" }),
      b: applyEdits(main, { ...RELATE_B, "u.ts": 'import { a } from "./k";\na;\n' }),
    });
    expect(found(report)).toEqual(["missing_symbol a"]);
  });
  test("java, class hides wildcard", async () => {
    const main = {
      ...RELATED,
      "a/K.java": "package a;\npublic class K {\n  public static void f() {}\n}\n",
      "b/O.java": "package b;\nclass O {}\n",
    };
    const report = await reportOf({
      main,
      a: applyEdits(main, { ...RELATE_A, "b/K.java": "package b;\nclass K {}\n" }),
      b: applyEdits(main, {
        ...RELATE_B,
        "b/U.java": "package b;\nimport a.*;\nclass U {\n  void g() {\n    K.f();\n  }\n}\n",
      }),
    });
    expect(found(report)).toEqual(["missing_symbol K"]);
  });
});

describe("a TypeScript local is lost while a function elsewhere in the file is edited", () => {
  const body = `\n  const size = 1;${GAP}  done();\n`;
  const edits = (text) => text.replace("const size = 1;", "").replace("return 1", "return 2");
  for (const [place, code] of [
    ["a function", `function run() {${body}}`],
    ["a method", `class Cart {\n run() {${body} }\n}`],
    ["a test", `it("runs", () => {${body}});`],
    ["a static method", `class Cart {\n static run() {${body} }\n}`],
    ["a method with a computed name", `class Cart {\n [Symbol.dispose]() {${body} }\n}`],
    ["a class expression", `const Cart = class {\n run() {${body} }\n};`],
    ["a default export", `export default () => {${body}};`],
  ])
    row(
      place,
      { "a.ts": `${code}${GAP}function done(_?: number) {\n  return 1;\n}\n` },
      { "a.ts": edits },
      { "a.ts": ["done();", "done(size);"] },
      "missing_symbol size",
    );
  const main = { "a.ts": `function run() {${body}}${GAP}function done(_?: number) {\n  return 1;\n}\n` };
  const renames = { "a.ts": (text) => edits(text).replace("run()", "start()") };
  row(
    "a function that is renamed",
    main,
    renames,
    { "a.ts": ["done();", "done(size);"] },
    "missing_symbol size",
  );
  const sides = [{ "a.ts": edits }, { "a.ts": ["done();", "list.forEach(() => {\n    done(size);\n  });"] }];
  row("a function, used in a callback by the second branch", main, ...sides, "missing_symbol size");
  row(
    "a function, used in a callback by the first branch",
    main,
    ...sides.toReversed(),
    "missing_symbol size",
  );
});

describe("a package.json gains a subpath", () => {
  const manifest = (exports) => JSON.stringify({ name: "shop", exports }, null, 1);
  const sources = { "src/cart.ts": "export const total = 1;\n", "lib/cart.ts": "export const sum = 1;\n" };
  const user = { "pay.ts": 'import { total } from "shop/cart";\nconsole.log(total);\n' };
  const [pattern, listed] = [{ ".": "./src/cart.ts", "./*": "./src/*.ts" }, { "./cart": "./src/cart.ts" }];
  row(
    "that a pattern had mapped elsewhere",
    { ...sources, "package.json": manifest(pattern) },
    { "package.json": manifest({ ...pattern, "./cart": "./lib/cart.ts" }) },
    user,
    "missing_symbol total",
  );
  const root = { ".": "./src/cart.ts" };
  row(
    "that the other branch reaches by its default place",
    { ...sources, "package.json": manifest(root) },
    { "package.json": manifest({ ...root, "./cart": "./lib/cart.ts" }) },
    user,
    "missing_symbol total",
  );
  row(
    "and points an old one elsewhere",
    { ...sources, "package.json": manifest({ ...root, ...listed }) },
    { "package.json": manifest({ ...root, "./cart": "./lib/cart.ts", "./old": "./src/cart.ts" }) },
    user,
    "missing_symbol total",
  );
});

const BODY = `\n  a();${GAP}  b();\n`;
const INNER_BODY = BODY.replaceAll("  ", "    ");

test.each([
  ["a callback", `run(async () => {${BODY}});\n`],
  ["a test that is a plain function", `it("x", async function () {${BODY}});\n`],
  ["a typed callback", `run(async function (): Promise<void> {${BODY}});\n`],
  ["a typed function that is assigned", `app.handler = async (): Promise<void> => {${BODY}};\n`],
  ["a local's callback", `run(() => {\n  const x = wrap(async () => {${INNER_BODY}  });\n});\n`],
  ["a declaration's callback", `export const x = wrap(async () => {${BODY}});\n`],
  ["the default export's callback", `export default wrap(async () => {${BODY}});\n`],
  ["a pattern's callback", `const { x } = wrap(async () => {${BODY}});\n`],
])("a merge that does not parse in %s is unknown", async (_, code) => {
  const main = { ...RELATED, "t.ts": code };
  const report = await reportOf({
    main,
    a: applyEdits(main, { ...RELATE_A, "t.ts": ["async ", ""] }),
    b: applyEdits(main, { ...RELATE_B, "t.ts": ["b();", "await b();"] }),
  });
  expect(report.branches.flatMap(({ unknown }) => unknown.map(({ path }) => path))).toEqual(["t.ts", "t.ts"]);
});

test.each([
  ["s.js", 'it("works", function () {'],
  ["s.ts", "const go = wrap(() => {"],
])("a parameter that is tested in a callback of %s is optional", async (path, head) => {
  const code = (parameters, test) =>
    `export function behaves(${parameters}) {\n  ${head}\n    ${test}run(name);\n  });\n}\n`;
  const report = await reportOf({
    main: { [path]: code("name", "") },
    a: { [path]: code("name, options", "if (options) ") },
    b: { "user.js": 'import { behaves } from "./s.js";\nbehaves("x");\n' },
  });
  expect(found(report)).toEqual([]);
});

async function pairOverMovedBase(main, old, moved, onMoved) {
  const base = { ...main, ...applyEdits(main, moved) };
  const repository = TestRepository.of({
    main,
    old: applyEdits(main, old),
    moved: applyEdits(main, moved),
    fresh: { ...base, ...applyEdits(base, onMoved) },
  });
  const { git } = repository;
  git.run([
    "update-ref",
    "refs/heads/fresh",
    git.run(["commit-tree", "-m", "Change", "-p", "moved", "fresh^{tree}"]),
  ]);
  return found(await (await repository.registerWith(service)).report("?base=moved&branches=old,fresh"));
}
const total = "def total(a):\n    return a\n";
const call = "from cart import total\ntotal(1)\n";

test("a branch that conflicts with the base is judged by where the base now has a function", async () => {
  const main = { ...RELATED, "cart.py": total, "basket.py": "x = 1\n", "pay.py": "n = 1\n" };
  const moved = { "pay.py": "n = 3\n", "cart.py": "from basket import total\n", "basket.py": total };
  expect(
    await pairOverMovedBase(main, { ...RELATE_A, "pay.py": call }, moved, {
      ...RELATE_B,
      "basket.py": ["(a)", "(a, b)"],
    }),
  ).toEqual(["signature_changed total"]);
});

test.each([
  ["stays", {}, "cart"],
  ["has been moved by the base", { "cart.py": null, "basket.py": `${pad("#")}${total}` }, "basket"],
])("a branch that conflicts with the base breaks a caller of a file that %s", async (_, moved, module) => {
  const main = { ...RELATED, "cart.py": `${pad("#")}${total}`, "notes.txt": "one\n" };
  expect(
    await pairOverMovedBase(
      main,
      { ...RELATE_A, "notes.txt": "two\n", "cart.py": ["(a)", "(a, b)"] },
      { ...moved, "notes.txt": "three\n" },
      { ...RELATE_B, "pay.py": call.replace("cart", module) },
    ),
  ).toEqual(["signature_changed total"]);
});

test("a branch that conflicts with the base breaks a caller of a class that the base has renamed", async () => {
  const main = {
    ...RELATED,
    "cart.py": `class Cart:${GAP}    def total(self, a):\n        pass\n`,
    "notes.txt": "one\n",
  };
  expect(
    await pairOverMovedBase(
      main,
      { ...RELATE_A, "notes.txt": "two\n", "cart.py": ["a)", "a, b)"] },
      { "cart.py": ["Cart", "Basket"], "notes.txt": "three\n" },
      { ...RELATE_B, "pay.py": "from cart import Basket\nBasket().total(1)\n" },
    ),
  ).toEqual(["signature_changed Basket.total"]);
});

test.each([
  ["without", {}],
  ["with", { "notes.txt": "two\n" }],
])("a clash is found %s a conflict with the base in another file", async (_, more) => {
  const main = { "cart.py": total, "notes.txt": "one\n" };
  expect(
    await pairOverMovedBase(
      main,
      { ...more, "pay.py": call },
      { "notes.txt": "three\n" },
      { "cart.py": ["(a)", "(a, b)"] },
    ),
  ).toEqual(["signature_changed total"]);
});

test.each([
  ["a", "b", "c"],
  ["c", "b", "a"],
  ["a", "c", "b"],
])("three branches remove three uses of an import (%s %s %s)", async (...names) => {
  const main = {
    "go.mod": "module x\n",
    "c/a.go": `package c\n\nimport "fmt"${[0, 1, 2].map((n) => `${GAP}func f${n}() {\n\tfmt.Println(${n})\n}`).join("")}\n`,
  };
  const branches = names.map((name, n) => [
    name,
    applyEdits(main, { "c/a.go": [`fmt.Println(${n})`, `println(${n})`] }),
  ]);
  expect((await reportOf({ main, ...Object.fromEntries(branches) })).order.land).toHaveLength(2);
});

test.each([
  ["where it was", {}],
  ["moved", { "pay.py": null, "checkout.py": pad("#") }],
])(
  "a third branch breaks a landed call that a second has led to its class, with the file %s",
  async (_, move) => {
    const kind = (name) => `class ${name}:\n    def total(self):\n        pass\n`;
    const main = {
      "cart.py": kind("Cart"),
      "basket.py": kind("Basket"),
      "shop.py": `from cart import Cart${GAP}def make() -> Cart:\n    pass\n`,
      "pay.py": pad("#"),
    };
    const edits = {
      a: { "pay.py": append("from shop import make\nmake().total()\n") },
      b: { ...move, "shop.py": (text) => text.replace("cart", "basket").replaceAll("Cart", "Basket") },
      c: {
        "basket.py": ["(self)", "(self, tax)"],
      },
    };
    const branches = Object.entries(edits).map(([name, edit]) => [name, applyEdits(main, edit)]);
    const report = await reportOf({ main, ...Object.fromEntries(branches) });
    expect(found(report)).toEqual([]);
    expect(report.order.held).toMatchObject([
      { name: "c", detail: expect.stringMatching(/clashes over Basket.total/) },
    ]);
  },
);

test("a third branch breaks a landed call whose receiver a second has retyped", async () => {
  const kind = (name) => `export class ${name} {\n  total(tax?: number) {}\n}\n`;
  const imports = 'import { Cart } from "./cart";\nimport { Basket } from "./basket";\n';
  const main = {
    "cart.ts": kind("Cart"),
    "basket.ts": kind("Basket"),
    "pay.ts": `${imports}export function pay(goods: Cart) {${GAP}  start();\n}\n`,
  };
  const edits = {
    a: { "pay.ts": ["start()", "goods.total(1)"] },
    b: { "pay.ts": ["goods: Cart", "goods: Basket"] },
    c: { "basket.ts": ["tax?: number", ""] },
  };
  const branches = Object.entries(edits).map(([name, edit]) => [name, applyEdits(main, edit)]);
  const { order } = await reportOf({ main, ...Object.fromEntries(branches) });
  expect(order.held).toMatchObject([{ name: "c", why: "rehearsal_conflict" }]);
});

test.each([
  ["with a local", "const size = 1;"],
  ["without one", "start();"],
])("an await in a test %s that the other side makes plain leaves the pair unknown", async (_, first) => {
  const main = { "run.test.ts": `it("runs", async () => {\n  ${first}${GAP}  done();\n});\n` };
  const [a, b] = [
    ["async ", ""],
    ["done()", "await done()"],
  ].map((edit) => applyEdits(main, { "run.test.ts": edit }));
  const { branches } = await reportOf({ main, a, b });
  expect(branches.flatMap(({ unknown }) => unknown)).toMatchObject([
    { path: "run.test.ts", with: ["b"] },
    { path: "run.test.ts", with: ["a"] },
  ]);
});

describe("each file of a large branch breaks, although an earlier one has made the same lookups", () => {
  const FILES = 10;
  const many = (pathOf, text) =>
    Object.fromEntries(Array.from({ length: FILES }, (_, index) => [pathOf(index), text]));
  const inEach = (finding) => Array(FILES).fill(finding);
  const python = `${pad("#")}class Root:\n    def total(self):\n        pass${GAP}class Base(Root):\n    pass\n`;
  const cart = (module) => ({ "cart.py": `from ${module} import Base\n\nclass Cart(Base):\n    pass\n` });
  const callers = many((index) => `use${index}.py`, "from cart import Cart\nCart().total()\n");
  row(
    "python, when a class gets another base",
    { "base.py": python, "plain.py": "class Base:\n    pass\n", ...cart("base") },
    callers,
    cart("plain"),
    ...inEach("missing_symbol Root.total"),
  );
  row(
    "python, and it moves the file",
    { "base.py": python, ...cart("base") },
    { ...callers, ...cart("core"), "base.py": null, "core.py": python },
    { "base.py": ["total", "amount"] },
    ...inEach("missing_symbol Root.total"),
  );
  row(
    "typescript",
    {
      "line.ts": "export interface Line {\n  size: number;\n}\n",
      "cart.ts": 'import type { Line } from "./line";\nexport interface Cart extends Line {}\n',
    },
    many(
      (index) => `use${index}.ts`,
      'import type { Cart } from "./cart";\nexport const cart: Cart = { size: 1 };\n',
    ),
    { "line.ts": ["size: number", "size: string"] },
    ...inEach("signature_changed Line.size"),
  );
  row(
    "rust",
    {
      ...cargo,
      "src/lib.rs": "pub mod cart;\npub mod line;\n",
      "src/line.rs": "pub struct Line;\n\nimpl Line {\n    pub fn size(&self) {}\n}\n",
      "src/cart.rs": "pub fn first() -> crate::line::Line {\n    crate::line::Line\n}\n",
    },
    many((index) => `tests/use${index}.rs`, "fn run() {\n    shop::cart::first().size();\n}\n"),
    { "src/line.rs": ["size", "count"] },
    ...inEach("missing_symbol Line.size"),
  );
});

test("a file that only a late group of a large branch imports, and that cannot be read, is a gap", async () => {
  const files = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`a${index}.py`, "x = 1\n"]));
  const report = await reportOf({
    main: { "cart.py": "def total(:\n" },
    a: { ...files, "a5.py": "from cart import total\ntotal()\n" },
  });
  expect(report.branches[0].unknown.map(({ path }) => path)).toEqual(["cart.py"]);
});
