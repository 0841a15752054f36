import { describe } from "vitest";
import { append, GAP, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const uses = (text) => ({ "src/use.ts": text });

describe("TypeScript", () => {
  const main = {
    "package.json": '{\n  "dependencies": {\n    "left-pad": "1",\n    "zod": "4"\n  }\n}\n',
    "tsconfig.json":
      '{ // Comments are allowed here.\n"compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "src/cart.ts": `import { tax } from "./tax";${GAP}export function total(items: number[]) {\n  const sum = 0;${GAP}  return items;\n}${GAP}export const zero = 0;\n`,
    "src/tax.ts": "export const tax = 1;\nexport function total() {}\n",
    "src/index.ts": 'export * from "./cart";\nexport { tax as rate } from "./tax";\n',
    "src/store.ts": `export interface Store {\n  get(): void;\n}${GAP}export abstract class Base {\n  abstract open(): void;\n  close() {}\n}${GAP}export enum Size {\n  S,\n  M,\n}\n`,
    "src/box.ts": `export class Box {\n  #count = 0;\n  fill(n: number) {}${GAP}  empty() {}\n}\n`,
  };
  const rename = { "src/cart.ts": ["function total", "function sum"] };
  const moreParameters = { "src/cart.ts": ["number[])", "number[], rate: number)"] };
  const call = uses('import { total } from "./cart";\ntotal([]);\n');
  const required = { "src/store.ts": ["get(): void;", "get(): void;\n  set(): void;"] };
  const implementer = uses(
    'import type { Store } from "./store";\nclass Memory implements Store {\n  get() {}\n}\n',
  );

  testSemanticConflicts(service, main, [
    ["a renamed function, imported", rename, call, "missing_symbol total"],
    ["the same, in its own file", rename, { "src/cart.ts": append("total([]);\n") }, "missing_symbol total"],
    [
      "the same, through a namespace",
      rename,
      uses('import * as cart from "./cart";\ncart.total([]);\n'),
      "missing_symbol total",
    ],
    ["the same, through a star", rename, uses('import { total } from ".";\n'), "missing_symbol total"],
    [
      "the same, by a tsconfig path",
      rename,
      uses('import { total as t } from "@/cart";\n'),
      "missing_symbol total",
    ],
    [
      "the same, by its compiled name",
      rename,
      uses('export { total } from "./cart.js";\n'),
      "missing_symbol total",
    ],
    [
      "the same, by a dynamic import",
      rename,
      uses('const { total } = await import("./cart");\n'),
      "missing_symbol total",
    ],
    [
      "the same, as a JSX tag",
      rename,
      { "src/use.tsx": 'import * as C from "./cart";\n<C.total />;\n' },
      "missing_symbol total",
    ],
    [
      "the same, in a file with CRLF and a BOM",
      rename,
      uses('\uFEFFimport { total } from "./cart";\r\n'),
      "missing_symbol total",
    ],
    ["an export withdrawn", { "src/cart.ts": ["export function", "function"] }, call, "missing_symbol total"],
    [
      "a re-export withdrawn",
      { "src/index.ts": 'export * from "./cart";\n' },
      uses('import { rate } from "./index";\n'),
      "missing_symbol rate",
    ],
    [
      "an import dropped",
      { "src/cart.ts": ['import { tax } from "./tax";', ""] },
      { "src/cart.ts": append("export const t = tax;\n") },
      "missing_symbol tax",
    ],
    [
      "a local removed",
      { "src/cart.ts": ["  const sum = 0;\n", ""] },
      { "src/cart.ts": ["return items", "return sum"] },
      "missing_symbol sum",
    ],
    [
      "an enum member removed",
      { "src/store.ts": ["  M,\n", ""] },
      uses('import { Size } from "./store";\nSize.M;\n'),
      "missing_symbol Size.M",
    ],
    [
      "a method renamed",
      { "src/box.ts": ["fill(", "load("] },
      { "src/box.ts": ["empty() {}", "empty() { this.fill(0); }"] },
      "missing_symbol Box.fill",
    ],
    [
      "not a name in a comment or a string",
      rename,
      { "src/cart.ts": append('// total([])\nexport const s = "total([])";\n') },
    ],
    [
      "not a shadowing local",
      rename,
      { "src/cart.ts": append("export const f = (total: () => void) => total();\n") },
    ],
    ["not a property", rename, { "src/cart.ts": append("export const n = ({ total: 1 }).total;\n") }],
    ["not the same name in another module", rename, uses('import { total } from "./tax";\ntotal();\n')],
    [
      "not a rename that keeps the old name",
      { "src/cart.ts": ["export function total", "export { sum as total };\nfunction sum"] },
      call,
    ],
    ["not a use that is broken already", rename, uses('import { nothing } from "./cart";\n')],

    [
      "a moved file",
      { "src/box.ts": null, "src/crate.ts": main["src/box.ts"] },
      uses('import "./box";\n'),
      "missing_module src/box.ts",
    ],
    [
      "not a file that becomes a folder's index",
      { "src/box.ts": null, "src/box/index.ts": main["src/box.ts"] },
      uses('import { Box } from "./box";\n'),
    ],

    ["a new required parameter", moreParameters, call, "signature_changed total"],
    ["a parameter removed", { "src/cart.ts": ["(items: number[])", "()"] }, call, "signature_changed total"],
    [
      "a constructor's new parameter",
      { "src/box.ts": ["#count = 0;", "constructor(n: number) {}"] },
      uses('import { Box } from "./box";\nnew Box();\n'),
      "signature_changed Box",
    ],
    [
      "not an optional parameter",
      { "src/cart.ts": ["number[])", "number[], rate = 1, more?: number)"] },
      call,
    ],
    [
      "not a call that spreads",
      moreParameters,
      uses('import { total } from "./cart";\ntotal(...([] as any));\n'),
    ],
    [
      "not an overload",
      {
        "src/cart.ts": [
          "export function total(items: number[])",
          "export function total(items: number[]);\nexport function total(items: number[], rate: number);\nexport function total(items, rate)",
        ],
      },
      call,
    ],

    [
      "one function twice",
      { "src/cart.ts": prepend("function key() {}\n") },
      { "src/cart.ts": append("function key(a) {}\n") },
      "duplicate_definition key",
    ],
    [
      "one method twice",
      { "src/box.ts": ["  #count", "  size() {}\n  #count"] },
      { "src/box.ts": ["empty() {}", "empty() {}\n  size() {}"] },
      "duplicate_definition size",
    ],
    [
      "not a type and a value",
      { "src/cart.ts": prepend("type Key = 1;\n") },
      { "src/cart.ts": append("const Key = 1;\n") },
    ],
    [
      "not interfaces, which merge",
      { "src/cart.ts": prepend("interface Key { a: 1 }\n") },
      { "src/cart.ts": append("interface Key { b: 1 }\n") },
    ],
    [
      "not two scopes",
      { "src/cart.ts": ["  return items", "  const key = 1;\n  return items"] },
      { "src/cart.ts": append("const key = 2;\n") },
    ],

    ["a new required member", required, implementer, "missing_member Store.set"],
    [
      "a new abstract member",
      { "src/store.ts": ["  close() {}", "  abstract close(): void;"] },
      uses('import { Base } from "./store";\nclass File extends Base {\n  open() {}\n}\n'),
      "missing_member Base.close",
    ],
    [
      "not an optional member",
      { "src/store.ts": ["get(): void;", "get(): void;\n  set?(): void;"] },
      implementer,
    ],
    [
      "not a member that is inherited",
      required,
      uses(
        'import type { Store } from "./store";\nclass A { set() {} }\nclass B extends A implements Store { get() {} }\n',
      ),
    ],

    [
      "a package removed",
      { "package.json": ['    "left-pad": "1",\n', ""] },
      uses('import pad from "left-pad/fast";\n'),
      "dependency_removed left-pad",
    ],
    [
      "not one that moves to another list",
      { "package.json": ['"dependencies"', '"devDependencies"'] },
      uses('import "left-pad";\n'),
    ],
  ]);
});

describe("CommonJS", () => {
  const main = {
    "a.js": "function one(x) { return x; }\nmodule.exports = { one };\n",
    "b.js": "exports.two = function (x) { return x; };\n",
  };
  testSemanticConflicts(service, main, [
    [
      "a renamed export",
      { "a.js": ["one", "uno"] },
      { "c.js": 'const { one } = require("./a");\n' },
      "missing_symbol one",
    ],
    [
      "a new parameter",
      { "b.js": ["(x) { return x", "(x, y) { return x + y"] },
      { "c.js": 'require("./b").two(1);\n' },
      "signature_changed two",
    ],
    ["a deleted file", { "b.js": null }, { "c.js": 'const b = require("./b");\n' }, "missing_module b.js"],
    ["not a module that may be absent", { "b.js": null }, { "c.js": 'try { require("./b"); } catch {}\n' }],
  ]);
});

describe("workspaces", () => {
  const main = {
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/core/package.json": '{ "name": "@shop/core", "main": "dist/index.js" }',
    "packages/core/src/index.ts": "export const core = 1;\n",
  };
  testSemanticConflicts(service, main, [
    [
      "a build that puts its files deeper",
      { "packages/core/package.json": ["dist/index.js", "dist/cjs/src/index.js"] },
      { "packages/app/main.ts": 'import { core } from "@shop/core";\n' },
    ],
    [
      "a name in a sibling package",
      { "packages/core/src/index.ts": ["core", "kernel"] },
      { "packages/app/main.ts": 'import { core } from "@shop/core";\n' },
      "missing_symbol core",
    ],
  ]);
});

describe("a package with declarations beside its code", () => {
  const main = {
    "package.json": '{ "name": "till", "types": "index.d.ts", "main": "index.js" }\n',
    "index.js": "exports.open = () => {};\nexports.close = () => {};\n",
    "index.d.ts": "export function open(): void;\nexport function close(): void;\n",
  };
  const [inCode, inTypes] = ["index.js", "index.d.ts"].map((path) => ({ [path]: ["close", "shut"] }));
  const plain = { "test/till.js": 'require("..").close();\n' };
  const typed = { "test/till.ts": 'import { close } from "..";\nclose();\n' };

  testSemanticConflicts(service, main, [
    ["JavaScript needs what the code has", inCode, plain, "missing_symbol close"],
    ["JavaScript does not need what is declared", inTypes, plain],
    ["TypeScript needs what is declared", inTypes, typed, "missing_symbol close"],
  ]);
});

describe.each([
  ["@param {{ wide: boolean }} [options] - How to print", []],
  ["@param {object=} options", []],
  ["@param {string} [options] - Such as src/*.js, like {x} [y]", []],
  ["@param [options={}]", []],
  ["@param {object} options - See [options]", ["signature_changed Till.print"]],
])("a new parameter with the comment %s", (tag, expected) => {
  const till = (comment, parameter) => ({
    "till.js": `export class Till {\n  /**\n   * ${comment}\n   */\n\n  print(${parameter}) {}\n}\n`,
  });
  const use = { "use.js": 'import { Till } from "./till.js";\nnew Till().print();\n' };
  testSemanticConflicts(service, till("Prints.", ""), [
    ["and a call without it", till(tag, "options"), use, ...expected],
  ]);
});

testSemanticConflicts(
  service,
  { "till.js": "/** @param {string} [b] */\nexport function print(a, b) {}\n" },
  [
    [
      "a comment that alone no longer calls a parameter optional",
      { "till.js": ["/** @param {string} [b] */\n", ""] },
      { "use.js": 'import { print } from "./till.js";\nprint(1);\n' },
    ],
  ],
);
