import { describe } from "vitest";
import { append, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

/**
 * Each row is a title, a library, one branch's edit of it, the code that the other branch adds, and the finding. The
 * last item is a near miss: the same edit beside code that it does not break.
 */
type Row = [string, string, [string, string], string, string, string];

const ROWS: Row[] = [
  [
    "an instance of another class",
    "export class Cup { fill() {} }\nexport class Pot { boil() {} }\nexport class Urn extends Cup { boil() {} }\nexport function use(it: Cup) {}",
    ["it: Cup", "it: Pot"],
    "lib.use(new lib.Cup());",
    "signature_changed use",
    "lib.use(new lib.Urn());",
  ],
  [
    "a member of another type",
    "export interface Order { id: string }\nexport function send(to: { id: string | number }) {}",
    ["string | number", "number"],
    "(order: lib.Order) => lib.send(order);",
    "signature_changed send",
    "(order: { id: 1 }) => lib.send(order);",
  ],
  [
    "a flag that became options",
    "export function sort(how: boolean | { desc?: boolean }) {}",
    ["boolean | ", ""],
    "lib.sort(true);",
    "signature_changed sort",
    "lib.sort({});",
  ],
  [
    "a local object",
    "export function open(options: { path: string }) {}",
    ["string }", "string; mode: number }"],
    '() => {\n  const options = { path: "a" };\n  lib.open(options);\n};',
    "signature_changed open",
    '() => {\n  const options = { path: "a", mode: 1, more: 2 };\n  lib.open(options);\n};',
  ],
  [
    "a local list",
    "export function sum(all: (string | number)[]) {}",
    ["(string | number)", "number"],
    '() => {\n  const all = ["a", "b"];\n  lib.sum(all);\n};',
    "signature_changed sum",
    "() => {\n  const all = [1, 2];\n  lib.sum(all);\n};",
  ],
  [
    "an interface that is constructed",
    "interface Maker { new (options: { size?: number; tint?: string }): object }\nexport declare const Pen: Maker;",
    ["; tint?: string", ""],
    'new lib.Pen({ tint: "red" });',
    "unknown_member Maker.tint",
    "new lib.Pen({ size: 1 });",
  ],
  [
    "an interface that is both called and constructed",
    "interface Maker { (a: string): object; new (a: string): object }\nexport declare const Pen: Maker;",
    ["{ (a: string)", "{ (a: string, b: number)"],
    'lib.Pen("a");',
    "signature_changed Maker",
    "void lib.Pen;",
  ],
  [
    "an interface that extends Function",
    "export interface Provider extends Function { (id?: string): number }",
    ["id?:", "id:"],
    "(provide: lib.Provider) => provide();",
    "signature_changed Provider",
    '(provide: lib.Provider) => provide("a");',
  ],
  [
    "a result that may now be a function",
    "export declare function load(): Promise<number>;",
    ["Promise<number>", "Promise<number> | (() => number)"],
    "lib.load().then(() => {});",
    "signature_changed load",
    "lib.load().valueOf();",
  ],
  [
    "a rest parameter",
    "export function log(...parts: (string | number)[]) {}",
    ["(string | number)", "string"],
    'lib.log("a", 1);',
    "signature_changed log",
    'lib.log("a", "b");',
  ],
  [
    "a constraint",
    "export interface Row { id: string }\nexport function save<T extends { id: string }>(row: T) {}",
    ["string }>", "string; rev: number }>"],
    "(row: lib.Row) => lib.save(row);",
    "signature_changed save",
    'lib.save({ id: "a", rev: 1, more: true });',
  ],
  [
    "a callback's written parameter",
    "export function each(visit: (item: string) => void) {}",
    ["item: string", "item: number"],
    "lib.each((item: string) => {});",
    "signature_changed each",
    "lib.each((item: string | number) => 1);",
  ],
  [
    "an override",
    "export class Shape {\n  scale(by: number) {}\n}",
    ["by: number", "by: number[]"],
    "() => {\n  class Dot extends lib.Shape {\n    scale(by: number) {}\n  }\n};",
    "signature_changed Shape.scale",
    "class Dot extends lib.Shape {\n  scale(by: unknown) {}\n  grow(by: number) {}\n}",
  ],
  [
    "an implementation's result",
    "export interface Store {\n  read(): string | Promise<string>;\n}",
    ["string | ", ""],
    'class Disk implements lib.Store {\n  read(): string {\n    return "";\n  }\n}',
    "signature_changed Store.read",
    'class Disk implements lib.Store {\n  async read(): Promise<string> {\n    return "";\n  }\n}',
  ],
  [
    "the keyword override",
    "export class Shape {\n  draw() {}\n}",
    ["draw", "paint"],
    "class Dot extends lib.Shape {\n  override draw() {}\n}",
    "missing_symbol Shape.draw",
    "class Dot extends lib.Shape {\n  draw() {}\n}",
  ],
  [
    "a method that became a getter",
    "export class Bag {\n  items(): string[] {\n    return [];\n  }\n}",
    ["items()", "get items()"],
    "new lib.Bag().items();",
    "signature_changed Bag.items",
    "new lib.Bag().items.length;",
  ],
  [
    "a result that became unknown",
    "export function load(): any {\n  return 1;\n}",
    ["any", "unknown"],
    "lib.load().length;",
    "signature_changed load",
    '() => {\n  const it = lib.load();\n  return typeof it === "string" ? it.length : 0;\n};',
  ],
  [
    "a result that is gone",
    'export function title() {\n  return "a";\n}',
    ['return "a"', 'console.log("a")'],
    "lib.title().length;",
    "signature_changed title",
    "lib.title();",
  ],
  [
    "a field that became read-only",
    "export class Job {\n  state = 0;\n}",
    ["state", "readonly state"],
    "new lib.Job().state = 1;",
    "signature_changed Job.state",
    "class Own extends lib.Job {\n  tries = 0;\n}\nnew Own().tries = new Own().state;",
  ],
  [
    "a class that became abstract",
    "export class Job {}",
    ["class", "abstract class"],
    "new lib.Job();",
    "signature_changed Job",
    "class Own extends lib.Job {\n  constructor() {\n    super();\n  }\n}\nnew Own();",
  ],
  [
    "a function that became a class",
    "export function Job() {}",
    ["function Job()", "class Job"],
    "lib.Job();",
    "signature_changed Job",
    "lib.Job.name;",
  ],
  [
    "a class that became an interface",
    "export class Job {}",
    ["class", "interface"],
    "new lib.Job();",
    "signature_changed Job",
    "(job: lib.Job) => job;",
  ],
  [
    "a class that became a function",
    "export class Job {}",
    ["class Job", "function Job()"],
    "(job: lib.Job) => job;",
    "signature_changed Job",
    "(job: typeof lib.Job) => job;",
  ],
  [
    "a class of the platform",
    "export function wait(until: Date | number) {}",
    ["Date | number", "number | URL"],
    "lib.wait(new Date());",
    "signature_changed wait",
    'lib.wait(new URL("a:b"));',
  ],
  [
    "a subclass of Error",
    'export class Refusal extends Error {\n  code = 1;\n  stack = "";\n}',
    ['code = 1;\n  stack = "";', "status = 1;"],
    "new lib.Refusal().code;",
    "missing_symbol Refusal.code",
    "new lib.Refusal().stack;",
  ],
  [
    "an operator's result",
    "export function show(it: string | boolean) {}",
    ["string | boolean", "string"],
    "(n: number) => lib.show(n > 1);",
    "signature_changed show",
    '(n: number) => lib.show("n" + n);',
  ],
  [
    "a built-in method's result",
    "export function show(it: string | number) {}",
    ["string | number", "number"],
    "(all: { text: string }) => lib.show(all.text.trim());",
    "signature_changed show",
    '(all: { text: string }) => lib.show(all.text.indexOf("a"));',
  ],
  [
    "a type in a namespace",
    "export namespace Grid {\n  export function make(options: Options) {}\n  export interface Options {\n    rows?: number;\n    wide?: boolean;\n  }\n}\nexport interface Options {}",
    ["rows", "lines"],
    "lib.Grid.make({ rows: 1 });",
    "unknown_member Grid.Options.rows",
    "lib.Grid.make({ wide: true });",
  ],
  [
    "an element of a union joined with an object",
    'export interface A { kind: "a"; at: number }\nexport interface B { kind: "b"; at: number }\nexport type Issue = (A | B) & { text: string };\nexport const issues = (): Issue[] => [];',
    ['"b"; at: number', '"b"'],
    "lib.issues()[0].at;",
    "signature_changed B",
    '() => {\n  const all = lib.issues();\n  return all[0].kind === "a" && all[0].at;\n};',
  ],
  [
    "a variable with the name of a type",
    "export class Cup {\n  fill() {}\n  wash() {}\n}",
    ["fill", "pour"],
    "() => {\n  const cup = new lib.Cup();\n  type cup = typeof cup;\n  cup.fill();\n};",
    "missing_symbol Cup.fill",
    "() => {\n  const cup = new lib.Cup();\n  type cup = typeof cup;\n  cup.wash();\n};",
  ],
  [
    "a string that a test has narrowed",
    "export function go(to: string) {}",
    ["string", '"up" | "down"'],
    "(to: string) => lib.go(to);",
    "signature_changed go",
    '(to: string) => to === "up" && lib.go(to);',
  ],
  [
    "an argument in an optional chain",
    "export interface Box {\n  lid: { size: number; fit(size: number): void };\n}",
    ["lid:", "lid?:"],
    "(box: lib.Box) => box.lid.fit(1);",
    "signature_changed Box",
    "(box: lib.Box) => box.lid?.fit(box.lid.size);",
  ],
  [
    "an argument on a later line",
    "export function go(to: string | number) {}",
    ["string | number", "string"],
    "lib.go(\n  1,\n);",
    "signature_changed go",
    "lib.go(\n  // @ts-ignore\n  1,\n);",
  ],
  [
    "elements that a guard lets through",
    'export class Pet { name = "" }\nexport class Dog extends Pet { bark() {} }\nexport const pets = (): Pet[] => [];\nexport function walk(all: Pet[]) {}',
    ["all: Pet[]", "all: Dog[]"],
    "lib.walk(lib.pets().filter((pet) => pet.name));",
    "signature_changed walk",
    "lib.walk(lib.pets().filter((pet) => pet instanceof lib.Dog));",
  ],
  [
    "a string for an enum",
    'export enum Mode { Fast = "fast" }\nexport function run(mode: string) {}\nexport const mode = (): Mode => Mode.Fast;',
    ["mode: string", "mode: Mode"],
    'lib.run("fast");',
    "signature_changed run",
    'lib.run(lib.Mode.Fast);\nlib.mode() === "fast";',
  ],
  [
    "the constructor of a local class",
    "export class Shape {\n  constructor(size?: number) {}\n}",
    ["size?", "size"],
    "() => {\n  class Dot extends lib.Shape {}\n  new Dot();\n};",
    "signature_changed Shape",
    "() => {\n  class Dot extends lib.Shape {\n    constructor() {\n      super(1);\n    }\n  }\n  new Dot();\n};",
  ],
  [
    "a member that a local class inherits",
    "export class Shape {\n  size = 1;\n}",
    ["size", "area"],
    "() => {\n  class Dot extends lib.Shape {\n    twice = () => this.size;\n  }\n};",
    "missing_symbol Shape.size",
    "() => {\n  class Dot extends lib.Shape {\n    size = 2;\n    twice = () => this.size;\n  }\n  new Dot().twice;\n};",
  ],
  [
    "a written type of this",
    "export class Shape {\n  size = 1;\n}",
    ["size", "area"],
    "function twice(this: lib.Shape) {\n  return this.size;\n}",
    "missing_symbol Shape.size",
    "function twice<Shape extends { size: 1 }>(this: Shape) {\n  return this.size;\n}",
  ],
  [
    "a member that became protected",
    "export class Shape {\n  size = 1;\n}",
    ["size", "protected size"],
    "class Dot extends lib.Shape {}\nnew Dot().size;",
    "signature_changed Shape.size",
    "class Dot\n  extends lib.Shape\n{\n  twice() {\n    // A comment\n    return this.size;\n  }\n}",
  ],
  [
    "a static member of a class that takes any key",
    "export class Bag {\n  [key: string]: unknown;\n  static make() {}\n}",
    ["static make", "static create"],
    "lib.Bag.make();",
    "missing_symbol Bag.make",
    "new lib.Bag().make;",
  ],
  [
    "a class with a private member",
    "export class Day {\n  private at = 0;\n}\nexport interface Timed {\n  getTime(): number;\n}\nexport function show(day: Date) {}\nexport function sort(day: Date) {}",
    [
      "show(day: Date) {}\nexport function sort(day: Date)",
      "show(day: Day) {}\nexport function sort(day: Timed)",
    ],
    "lib.show(new Date());",
    "signature_changed show",
    "lib.sort(new Date());",
  ],
  [
    "a literal whose type is asserted",
    "export interface Token {\n  text: string;\n  line: number;\n}",
    ["text", "content"],
    '({ text: "a" }) as lib.Token;',
    "unknown_member Token.text",
    '({ text: "a", content: "a", line: 1 }) as lib.Token;\n({ line: 1 }) as lib.Token;',
  ],
  [
    "an interface that extends a list",
    "export class Doc {\n  title = 1;\n}\nexport interface Docs extends Array<Doc> {\n  empty: true;\n}\nexport declare function all(): Docs;",
    ["title", "name"],
    "lib.all()[0].title;",
    "missing_symbol Doc.title",
    "lib.all().length;",
  ],
  [
    "a member of an element that a guard has tested",
    "export class Pet {\n  bark() {}\n}\nexport class Dog extends Pet {\n  bark() {}\n}\nexport declare function isDog(pet: Pet): pet is Dog;\nexport interface Home {\n  pet: Pet;\n}",
    ["class Pet {\n  bark() {}", "class Pet {\n  rest() {}"],
    "(all: lib.Home[]) => all[0].pet.bark();",
    "missing_symbol Pet.bark",
    "(all: lib.Home[]) => lib.isDog(all[0].pet) && all[0].pet.bark();",
  ],
  [
    "a call beside a decorated rest parameter",
    "export function tag(name: string): any {}\nexport function find(id: number) {}",
    ["id: number", "id: number, depth: number"],
    'class Own {\n  constructor(@lib.tag("a") ...all: string[]) {}\n}\nlib.find(1);',
    "signature_changed find",
    'class Own {\n  constructor(@lib.tag("a") ...all: string[]) {}\n}\nnew Own();',
  ],
];

const CONFIG = { "tsconfig.json": '{ "compilerOptions": { "strict": true } }' };

describe.each(ROWS)("%s", (_, library, edit, breaking, finding, harmless) => {
  const uses = (code: string) => ({ "use.ts": `import * as lib from "./lib";\n${code}\n` });
  testSemanticConflicts(service, { ...CONFIG, "lib.ts": `${library}\n` }, [
    ["breaks", { "lib.ts": edit }, uses(breaking), finding],
    ["has a near miss", { "lib.ts": edit }, uses(harmless)],
  ]);
});

describe("a parameter of another type", () => {
  const main = {
    ...CONFIG,
    "lib.ts": `export class Cup { fill() {} wash() {} }\nexport class Pot { wash() {} }\nexport function use(it: Cup) {${GAP}  return 1;\n}\n`,
  };
  const retyped = { "lib.ts": ["it: Cup", "it: Pot"] };
  testSemanticConflicts(
    service,
    main,
    [
      ["breaks", retyped, { "lib.ts": ["return 1", "return it.fill()"] }, "signature_changed use"],
      ["has a near miss", retyped, { "lib.ts": ["return 1", "return it.wash()"] }],
    ],
    { inBase: false },
  );
});

describe("an import of the type alone", () => {
  const main = {
    "cup.ts": "export class Cup {}\n",
    "use.ts": `import { Cup } from "./cup";${GAP}export let cup: Cup;\n`,
  };
  const typeOnly = { "use.ts": ["import", "import type"] };
  testSemanticConflicts(service, main, [
    ["breaks", typeOnly, { "use.ts": append("cup = new Cup();\n") }, "signature_changed Cup"],
    ["has a near miss", typeOnly, { "use.ts": append("export let maker: typeof Cup;\n") }],
  ]);
});

describe("a result that changes along with the spelling of an import", () => {
  const main = {
    "ast.ts": "export interface Tree {\n  depth: number;\n}\nexport function print(tree: Tree) {}\n",
    "parser.ts": 'import type { Tree } from "./ast";\nexport declare function parse(): Tree;\n',
  };
  testSemanticConflicts(service, main, [
    [
      "is blamed on the function",
      {
        "parser.ts": (text) =>
          text.replace("./ast", "./ast.js").replace("(): Tree", "(): Promise<Tree> | Tree"),
      },
      { "use.ts": 'import { print } from "./ast";\nimport { parse } from "./parser";\nprint(parse());\n' },
      "signature_changed parse",
    ],
  ]);
});
