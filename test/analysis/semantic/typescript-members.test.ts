import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, file, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

describe("methods and properties in TypeScript", () => {
  const main = {
    "tsconfig.json": '{ "compilerOptions": { "strict": true }, "include": ["src"] }',
    "src/oven.ts": `export class Timer {
  ring(times: number) {}
}
export class Appliance {
  plug() {}
}
export class Oven extends Appliance {
  static readonly IDLE = 5;
  timer = new Timer();
  label: string = "";
  static of(heat: number): Oven {
    return new Oven();
  }
  bake(minutes: number): this {
    return this;
  }
}
export interface Shelf<Item> {
  top(): Item;
  items: Item[];
}
export async function order(): Promise<Oven> {
  return new Oven();
}
export function kitchen() {
  const oven = new Oven();
  return { oven, clean() {} };
}
export const recipes = {
  bread: (loaves: number) => loaves,
};
`,
    "src/other.ts": "export class Potter {\n  glaze() {}\n}\n",
    "src/local.ts": `import { Oven } from "./oven";\nexport function run() {\n  const oven = new Oven();${GAP}  return 1;\n}\n`,
  };
  const edit = (...change) => ({ "src/oven.ts": change });
  const uses = (text, path = "src/use.ts") => ({
    [path]: `import { Oven, type Shelf, kitchen, order, recipes } from "./oven";\n${text}\n`,
  });
  const renamed = edit("bake(", "roast(");

  testSemanticConflicts(service, main, [
    [
      "a renamed method that a spy names",
      renamed,
      uses('vi.spyOn(new Oven(), "bake");'),
      "missing_symbol Oven.bake",
    ],
    [
      "the same, in JavaScript",
      renamed,
      { "src/use.js": 'import { Oven } from "./oven";\njest.spyOn(new Oven(), "bake");\n' },
      "missing_symbol Oven.bake",
    ],
    [
      "a renamed export that a spy names",
      edit("order(", "buy("),
      { "src/use.ts": 'import * as shop from "./oven";\nvi.spyOn(shop, "order");\n' },
      "missing_symbol order",
    ],
    [
      "a spy with a type argument, on a method that is made private",
      edit("  bake(", "  private bake("),
      uses('spyOn<any>(new Oven(), "bake");'),
    ],
    ["a spy on another method", renamed, uses('vi.spyOn(new Oven(), "plug");')],
    ["a spy on a value of any type", renamed, uses('vi.spyOn(new Oven() as any, "bake");')],
    ["the same name, given to another function", renamed, uses('console.log(new Oven(), "bake");')],
  ]);
  const lost = "missing_symbol Oven.bake";
  const optional = edit('label: string = ""', "label?: string");

  testSemanticConflicts(service, main, [
    ["a receiver from a constructor", renamed, uses("const oven = new Oven();\noven.bake(1);"), lost],
    ["a receiver whose type is written", renamed, uses("(oven: Oven | null) => oven?.bake(1);"), lost],
    [
      "an awaited result",
      renamed,
      uses("async () => {\n  const oven = await order();\n  oven.bake(1);\n};"),
      lost,
    ],
    [
      "a parameter property",
      renamed,
      uses("class Cook {\n  constructor(private oven: Oven) {}\n  cook() { this.oven.bake(1); }\n}"),
      lost,
    ],
    ["`super`", renamed, uses("class Fan extends Oven {\n  spin() { super.bake(1); }\n}"), lost],
    ["a type argument", renamed, uses("(shelf: Shelf<Oven>) => shelf.top().bake(1);"), lost],
    [
      "an element in a callback",
      renamed,
      uses("(shelf: Shelf<Oven>) => shelf.items.map((oven) => oven.bake(1));"),
      lost,
    ],
    [
      "an element in a loop",
      renamed,
      uses("(all: Map<string, Oven>) => { for (const oven of all.values()) oven.bake(1); };"),
      lost,
    ],
    [
      "an inferred result",
      renamed,
      uses("() => {\n  const { oven } = kitchen();\n  oven.bake(1);\n};"),
      lost,
    ],
    [
      "a field's method",
      edit("ring(", "beep("),
      uses("Oven.of(1).bake(1).timer.ring(2);"),
      "missing_symbol Timer.ring",
    ],
    [
      "a property",
      edit("label", "title"),
      uses("(oven: Oven) => oven.label.length;"),
      "missing_symbol Oven.label",
    ],
    [
      "a constant of a class",
      edit("  static readonly IDLE = 5;\n", ""),
      uses("Oven.of(Oven.IDLE);"),
      "missing_symbol Oven.IDLE",
    ],
    ["a key of an object", edit("bread", "loaf"), uses("recipes.bread(1);"), "missing_symbol recipes.bread"],
    [
      "a key of a result",
      edit(", clean() {}", ""),
      uses("kitchen().clean();"),
      "missing_symbol kitchen.clean",
    ],
    [
      "a lost local",
      { "src/local.ts": ["  const oven = new Oven();\n", ""] },
      { "src/local.ts": ["return 1", "return oven.bake(1)"] },
      "missing_symbol oven",
    ],
    [
      "not a method that moves to the base",
      edit(
        "class Appliance {\n  plug() {}\n}\nexport class Oven extends Appliance {",
        "class Mains {\n  plug() {}\n}\nexport class Appliance extends Mains {}\nexport class Oven extends Appliance {",
      ),
      uses("new Oven().plug();"),
    ],
    [
      "not a method of another class",
      renamed,
      uses("class Kiln {\n  bake() {}\n}\n(pair: [Kiln]) => [new Kiln().bake(), pair[0].bake()];"),
    ],
    ["not a value of type any", renamed, uses("(oven: any) => oven.bake(1);")],
    ["not a line that the compiler passes over", renamed, uses("// @ts-ignore\nnew Oven().bake(1);")],
    [
      "not a member that a guard restores",
      edit(
        "  plug() {}\n}\nexport class Oven extends Appliance {",
        "}\nexport class Oven extends Appliance {\n  plug() {}",
      ),
      {
        "src/use.ts":
          'import { type Appliance, Oven } from "./oven";\n(it: Appliance) => it instanceof Oven && it.plug();\n',
      },
    ],

    [
      "a method's new parameter",
      edit("minutes: number", "minutes: number, heat: number"),
      uses("new Oven().bake(1);"),
      "signature_changed Oven.bake",
    ],
    [
      "a static method's lost parameter",
      edit("heat: number", ""),
      uses("Oven.of(1);"),
      "signature_changed Oven.of",
    ],
    [
      "an interface's method",
      edit("top()", "top(depth: number)"),
      uses("(shelf: Shelf<1>) => shelf.top();"),
      "signature_changed Shelf.top",
    ],
    [
      "a method made private",
      edit("  bake(", "  private bake("),
      uses("new Oven().bake(1);"),
      "signature_changed Oven.bake",
    ],
    [
      "a parameter's type",
      edit("minutes: number", "minutes: string"),
      uses("new Oven().bake(1);"),
      "signature_changed Oven.bake",
    ],
    [
      "not a wider parameter",
      edit("minutes: number", "minutes: string | number"),
      uses("new Oven().bake(1);"),
    ],
    [
      "a function made async",
      edit("function kitchen", "async function kitchen"),
      uses("kitchen().clean();"),
      "signature_changed kitchen",
    ],
    [
      "not one that is awaited",
      edit("function kitchen", "async function kitchen"),
      uses("async () => (await kitchen()).clean();"),
    ],
    [
      "a property's type",
      edit('label: string = ""', "label: number = 0"),
      uses("(oven: Oven): string => oven.label;"),
      "signature_changed Oven.label",
    ],
    [
      "a property made optional",
      optional,
      uses("(oven: Oven) => oven.label.trim();"),
      "signature_changed Oven.label",
    ],
    [
      "not one that is tested",
      optional,
      uses(
        "(oven: Oven) => {\n  oven.label?.trim();\n  if (!oven.label) return;\n  const { label } = oven;\n  label.trim();\n};",
      ),
    ],
    [
      "not one that is tested at the top level",
      optional,
      uses("const oven = new Oven();\nif (!oven.label) throw 1;\noven.label.trim();"),
    ],
    [
      "not one in a file that is not compiled",
      optional,
      { "test/use.ts": 'import { Oven } from "../src/oven";\nnew Oven().label.trim();\n' },
    ],
    [
      "a new type parameter",
      edit("Shelf<Item>", "Shelf<Item, Key>"),
      uses("let shelf: Shelf<Oven>;"),
      "signature_changed Shelf",
    ],
    ["not one with a default", edit("Shelf<Item>", "Shelf<Item, Key = 1>"), uses("let shelf: Shelf<Oven>;")],
  ]);
});

describe("methods in plain JavaScript", () => {
  const main = {
    "queue.js": `class Log {\n  note(text) {}\n}${GAP}class Queue {\n  constructor() {\n    this.log = new Log();\n  }\n  drain() {}\n}\nmodule.exports = { Queue };\n`,
  };
  const uses = (text) => ({ "use.js": `const { Queue } = require("./queue");\n${text}\n` });
  const renamed = { "queue.js": ["drain", "flush"] };
  testSemanticConflicts(service, main, [
    ["a receiver from a constructor", renamed, uses("new Queue().drain();"), "missing_symbol Queue.drain"],
    [
      "a field that the constructor assigns",
      { "queue.js": ["note", "jot"] },
      uses("new Queue().log.note(1);"),
      "missing_symbol Log.note",
    ],
    [
      "not a name that something else defines",
      renamed,
      uses("const sink = { drain() {} };\nexports.stop = (it) => it.drain();"),
    ],
    [
      "not a method that moves to the prototype",
      {
        "queue.js": (text) =>
          append("Queue.prototype.drain = function () {};\n")(text.replace("  drain() {}\n", "")),
      },
      uses("new Queue().drain();"),
    ],
  ]);
});

test("a method that is called on a value of unknown type is found by its name", async () => {
  const queue = (method) => ({ "queue.js": `export class Queue {\n  ${method}() {}\n}\n` });
  const b = {
    "use.js": 'import { Queue } from "./queue.js";\nexport const stop = (queue) => queue.drain();\n',
  };
  const remote = await TestRepository.of({ main: queue("drain"), a: queue("flush"), b }).registerWith(
    service,
  );
  const findings = [{ kind: "missing_symbol", symbol: "Queue.drain" }];
  expect((await remote.report()).pairs).toMatchObject([{ findings }]);
  expect((await remote.report("?base=a&branches=b")).branches).toMatchObject([{ findings }]);
});

describe("after this has asked about itself", () => {
  const chart = (result) => ({
    "line.ts": "export class Line {\n  view() {}\n}\n",
    "chart.ts": `import { Line } from "./line";

export class Chart {
  line = new Line();
  isLive(): ${result} { return true; }${GAP}  draw() {
    // more
  }
}
`,
  });
  const edits = [
    { "line.ts": ["view", "views"] },
    { "chart.ts": ["// more", "if (this.isLive()) this.line.view();"] },
  ];

  testSemanticConflicts(service, chart("boolean"), [
    ["its members keep their types", ...edits, "missing_symbol Line.view"],
  ]);
  testSemanticConflicts(service, chart("this is { line: { view(): void } }"), [
    ["unless the method narrows them", ...edits],
  ]);
});

describe("keys that are symbols, and lists of an enum", () => {
  const main = {
    "token.ts": `export class Token {\n  // first${GAP}  kind = 1;${GAP}  // last\n}\n`,
    "place.ts": 'export type Place = "top" | "end";\nexport function put(places: Place[]) {}\n',
  };
  const adds = (where, key) => ({ "token.ts": [where, `get [${key}]() { return "Token"; }`] });
  const toEnum = { "place.ts": ['type Place = "top" | "end";', 'enum Place { top = "top", end = "end" }'] };
  const puts = (list) => ({ "use.ts": `import { put } from "./place";\nput([${list}]);\n` });
  const tag = "Symbol.toStringTag";

  testSemanticConflicts(service, main, [
    ["one symbol, twice", adds("// first", tag), adds("// last", tag), `duplicate_definition [${tag}]`],
    ["two symbols", adds("// first", tag), adds("// last", "Symbol.species")],
    ["a string in a list of what becomes an enum", toEnum, puts('"top"'), "signature_changed Place"],
    ["an empty list of it", toEnum, puts("")],
  ]);
});

describe("a record that becomes a map, and a case beside a class", () => {
  const main = {
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }\n',
    "till.ts": `export class Till {\n  prices: Record<string, number> = {};\n}${GAP}export function add(kind: "int" | "text" | typeof Till) {}\n`,
  };
  const uses = (code) => ({
    "use.ts": `import { add, Till } from "./till";\nexport function use(till: Till) {\n  ${code}\n}\n`,
  });
  const toMap = { "till.ts": ["Record<string, number> = {}", "Map<string, number> = new Map()"] };
  const noInt = { "till.ts": ['"int" | ', ""] };

  testSemanticConflicts(service, main, [
    ["an index into it", toMap, uses('till.prices["pear"] = 1;'), "signature_changed Till.prices"],
    ["a method of it in brackets", toMap, uses('console.log(till.prices["forEach"]);')],
    ["the whole of it", toMap, uses("console.log(till.prices);")],
    ["the lost case", noInt, uses('add("int");'), "missing_symbol add.int"],
    ["the class", noInt, uses("add(Till);")],
  ]);
});

describe("fields that change their form", () => {
  const main = {
    "till.ts": file(
      "export class Till {\n  total = 0;",
      "  constructor(price: number) {\n    console.log(price);",
      "    // opened\n  }",
      "  close() {\n    // closed\n  }",
      "  // more\n}",
      "export function later(make: any) {}",
      "export function count(): number {\n  return 1;\n}",
      "export function stock(prices: Record<string, number>) {}",
    ),
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
    "generated.ts": "export {};\n",
    "shop.ts": file('import { RATE } from "./generated";', "export const tax = 1;"),
  };
  const till = (...edit) => ({ "till.ts": edit });
  const uses = (line) => ({ "use.ts": `import { count, later, stock, Till } from "./till";\n${line}\n` });
  const getter = "get total() {\n    return 0;\n  }";
  const CHANGED = "signature_changed Till.total";
  const takesFunction = till("make: any", "make: () => Till");

  testSemanticConflicts(service, main, [
    [
      "an assignment to what is now a getter",
      till("total = 0;", getter),
      uses("new Till(1).total = 1;"),
      CHANGED,
    ],
    [
      "the same beside a setter",
      till("total = 0;", `${getter}\n  set total(value: number) {}`),
      uses("new Till(1).total = 1;"),
    ],
    [
      "a method that assigns a read-only field",
      till("total =", "readonly total ="),
      till("// closed", "this.total = 1;"),
      CHANGED,
    ],
    [
      "an arrow function in a constructor that does",
      till("total =", "readonly total ="),
      till("// opened", "(() => (this.total = 1))();"),
    ],
    [
      "a dropped import whose name becomes a global",
      {
        "shop.ts": ['import { RATE } from "./generated";', ""],
        "globals.d.ts": "declare const RATE: number;\n",
      },
      { "shop.ts": append("export const rate = RATE;\n") },
    ],
    ["a constructor that does", till("total =", "readonly total ="), till("// opened", "this.total = 1;")],
    [
      "a field beside a parameter property of its name",
      till("(price:", "(private price:"),
      till("// more", "price = 1;"),
      "duplicate_definition price",
    ],
    [
      "a class where a function is now wanted",
      takesFunction,
      uses("later(Till);"),
      "signature_changed later",
    ],
    [
      "a variable that is assigned a result of another type",
      till("count(): number {\n  return 1", 'count(): string {\n  return "1"'),
      uses("export function f(size: number) {\n  size = count();\n}"),
      "signature_changed count",
    ],
    [
      "an optional parameter that is assigned an optional result",
      till("count(): number", "count(): number | undefined"),
      uses("export function f(size?: number) {\n  size = count();\n}"),
    ],
    [
      "a record where a Map is now wanted",
      till("Record<string, number>", "Map<string, number>"),
      uses("export const f = (prices: Record<string, number>) => stock(prices);"),
      "signature_changed stock",
    ],
    ["a function that makes an instance", takesFunction, uses("later(() => new Till(1));")],
  ]);

  // The use has a fault before the import is dropped, so the base's history names no two commits for it.
  testSemanticConflicts(
    service,
    main,
    [
      [
        "a dropped import of a name that its module does not show",
        { "shop.ts": ['import { RATE } from "./generated";', ""] },
        { "shop.ts": append("export const rate = RATE;\n") },
        "missing_symbol RATE",
      ],
    ],
    { inBase: false },
  );
});
