import { describe } from "vitest";
import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const STRICT = { "tsconfig.json": '{ "compilerOptions": { "strict": true }, "include": ["src"] }' };

describe("a value whose class instanceof has shown", () => {
  const main = {
    ...STRICT,
    "src/shapes.ts": `export class Shape {
  name = "";
}
export class Circle extends Shape {
  radius: number = 1;
}
export class Ring extends Circle {
  hole = 1;
}
export interface Round {
  radius: number;
}
export declare function isRound(value: unknown): value is Round;
export declare function looksLikeRing(value: unknown): value is Ring;
export declare function ring(): Ring;
`,
  };
  const renamed = { "src/shapes.ts": ["  radius: number = 1;", "  size: number = 1;"] };
  const movedDown = {
    "src/shapes.ts": (text) => text.replace("  radius: number = 1;\n", "").replace("hole", "radius"),
  };
  const uses = (body, type = "Shape") => ({
    "src/use.ts": `import { Circle, isRound, looksLikeRing, Ring, ring, type Round, Shape } from "./shapes";
export function measure(shape: ${type}, scene: { top: Shape }) {
  ${body}
}
`,
  });
  const READS = "if (shape instanceof Circle) return shape.radius;";
  const LOST = "missing_symbol Circle.radius";
  testSemanticConflicts(service, main, [
    ["in the branch of an if", renamed, uses(READS), LOST],
    ["from unknown", renamed, uses(READS, "unknown"), LOST],
    ["from any", renamed, uses(READS, "any"), LOST],
    ["from a union", renamed, uses(READS, "Circle | Round | string | null"), LOST],
    ["from an interface", renamed, uses(READS, "{ name: string }"), LOST],
    ["not from one that has the member", renamed, uses(READS, "Round")],
    ["after &&", renamed, uses("return shape instanceof Circle && shape.radius > 1;"), LOST],
    ["in a conditional", renamed, uses("return shape instanceof Circle ? shape.radius : 0;"), LOST],
    ["in a member", renamed, uses("if (scene.top instanceof Circle) return scene.top.radius;"), LOST],
    ["after an exit", renamed, uses("if (!(shape instanceof Circle)) return;\n  shape.radius;"), LOST],
    ["after another class", renamed, uses(`if (shape instanceof Ring) return 0;\n  else ${READS}`), LOST],
    [
      "a new type of its member",
      { "src/shapes.ts": ["radius: number = 1", 'radius: string = ""'] },
      uses("if (shape instanceof Circle) return shape.radius * 2;"),
      "signature_changed Circle.radius",
    ],
    ["not when it is of a subclass", movedDown, uses(READS, "Ring")],
    [
      "not after a closer test",
      movedDown,
      uses("if (shape instanceof Circle && shape instanceof Ring) return shape.radius;"),
    ],
    ["not after a type guard", renamed, uses(`if (isRound(shape)) ${READS}`)],
    ["not before one", renamed, uses("if (shape instanceof Circle && isRound(shape)) return shape.radius;")],
    ["not after a test with in", renamed, uses(`if ("radius" in shape) ${READS}`)],
    [
      "not after an assignment",
      movedDown,
      uses("if (shape instanceof Circle) {\n shape = ring();\n return shape.radius;\n }", "any"),
    ],
    [
      "not for another local of its name",
      movedDown,
      uses("if (shape instanceof Circle) {\n const shape = ring();\n return shape.radius;\n }"),
    ],
    ...[
      "if (shape instanceof Circle && looksLikeRing(shape)) return shape.radius;",
      "if (!looksLikeRing(shape)) return;\n  if (shape instanceof Circle) return shape.radius;",
      "if (!(shape instanceof Ring)) return;\n  if (shape instanceof Circle) return shape.radius;",
      "if (shape instanceof Circle && shape.constructor === Ring) return shape.radius;",
      "if (shape instanceof Circle) {\n [shape] = [ring()];\n return shape.radius;\n }",
      "if (shape instanceof Circle) for (shape of [ring()]) return shape.radius;",
      "if (shape.top instanceof Circle) return shape.top.radius;",
    ].map((code) => [`not in ${code}`, movedDown, uses(code, "any")]),
    ["not past the branch", renamed, uses("if (shape instanceof Circle) ring();\n  shape.radius;", "any")],
  ]);
});

describe("a type of which only a part is known", () => {
  const types = {
    hooks: "{ stop(): void }",
    pair: "[Oven, Oven]",
    handles: "number[]",
    view: "T extends string ? { lines: number } : { lines: number; size: number }",
    target: "HTMLElement",
    size: "number",
    mode: '"fast" | "slow" | { map?: string }',
    keys: "string[]",
    queue: "Oven[]",
  };
  const main = {
    ...STRICT,
    "src/oven.ts": `export class Oven {\n  heat = 1;\n}\nexport class Tray {\n  rows = 1;\n}\nexport interface Queue {\n  stop(): void;\n  [Symbol.iterator](): Iterator<Oven>;\n}\n${Object.entries(
      types,
    )
      .map(([name, type]) => `export declare function ${name}<T>(value?: ${type}): ${type};`)
      .join(GAP)}\n`,
  };
  const row = (title, name, type, code, isBroken = true) => [
    title,
    { "src/oven.ts": [`(value?: ${types[name]}): ${types[name]};`, `(value?: ${type}): ${type};`] },
    {
      "src/use.ts": `import { ${name} } from "./oven";\nexport const use = (a: number, b: number) => ${code};\n`,
    },
    ...(isBroken ? [`signature_changed ${name}`] : []),
  ];
  const lost = (title, name, type, code, member) => [
    ...row(title, name, type, code, false),
    `missing_symbol ${name}.${member}`,
  ];
  testSemanticConflicts(service, main, [
    lost("a function has no further members", "hooks", "() => void", "hooks().stop()", "stop"),
    row("unless it is joined with them", "hooks", "(() => void) & { stop(): void }", "hooks().stop()", false),
    row("no element of a tuple has the member", "pair", "[Tray, Tray]", "pair()[0].heat"),
    row("one of them has", "pair", "[Oven, Tray]", "pair()[0].heat", false),
    row("an object with numbers for keys", "handles", "{ [key: number]: number }", "handles().length"),
    row("one with strings", "handles", "{ [key: string]: number }", "handles().length", false),
    lost(
      "no branch of a conditional type has the member",
      "view",
      "T extends string ? { rows: number } : { size: number }",
      "view<number>().lines",
      "lines",
    ),
    row("one has", "view", "T extends string ? Tray : { lines: number }", "view<number>().lines", false),
    row("one is inferred", "view", "T extends (infer Tray)[] ? Tray : Oven", "view<any[]>().lines", false),
    row("an interface with a symbol for a key", "queue", "Queue", "queue().length"),
    row("which can be iterated", "queue", "Queue", "[...queue()]", false),
    row("an element that may be null", "target", "HTMLElement | null", "target().focus()"),
    row("an element for a string", "target", "string", "(node: HTMLDivElement) => target(node)"),
    row("one for a wider element", "target", "Element", "(node: HTMLDivElement) => target(node)", false),
    row("an object for a list", "hooks", "string[]", "hooks({ stop() {} })"),
    row("not one with a spread", "hooks", "string[]", "(all: any) => hooks({ ...all })", false),
    row("arithmetic for an object", "size", "Oven", "size(a * b)"),
    row("arithmetic for a wider type", "size", "number | Oven", "size(a * b)", false),
    row("a rounded number for a string", "size", "string", "size(Math.floor(a))"),
    row("the keys of an object for a set", "keys", "Set<string>", "keys(Object.keys({ a }))"),
    row("the same for what can be iterated", "keys", "Iterable<string>", "keys(Object.keys({ a }))", false),
    lost("a lost case beside a weak type", "mode", '"fast" | { map?: string }', 'mode("slow")', "slow"),
    row("one that a string has a key of", "mode", '"fast" | { length?: number }', 'mode("slow")', false),
  ]);
});

describe("a member that is reached in a less direct way", () => {
  const main = {
    ...STRICT,
    "src/oven.ts": `export abstract class Oven {
  errors: string[] = [];${GAP}  validate() {}${GAP}  cool(): void {}${GAP}  static idle = 1;${GAP}  // static
}
export interface Ovens {
  [name: string]: Oven;
}
export function light(oven: Oven): boolean {${GAP}  // more${GAP}  throw new Error();
}
`,
  };
  const uses = (code) => ({ "src/use.ts": `import { Oven, type Ovens } from "./oven";\n${code}\n` });
  const oven = (...change) => ({ "src/oven.ts": change });
  const renamed = oven("errors:", "faults:");
  const validates = uses("export function use(oven: Oven) {\n  oven.validate();\n  return oven.errors;\n}");
  const cools = uses("class Gas extends Oven {\n  cool() {\n    super.cool();\n  }\n}");
  const LOST = "missing_symbol Oven.errors";
  testSemanticConflicts(service, main, [
    ["after a method with the name of a guard", renamed, validates, LOST],
    [
      "not after one that is a guard",
      oven(`errors: string[] = [];${GAP}  validate()`, "validate(): asserts this is { errors: 1 }"),
      validates,
    ],
    [
      "through this in a static method",
      oven("static idle", "static rest"),
      oven("// static", "static warm() {\n    return this.idle;\n  }"),
      "missing_symbol Oven.idle",
    ],
    ["through an index signature", renamed, uses("export const use = (all: Ovens) => all.gas.errors;"), LOST],
    [
      "through super",
      oven("cool(): void {}", "abstract cool(): void;"),
      cools,
      "signature_changed Oven.cool",
    ],
    ["not while it has a body", oven("cool(): void {}", "protected cool(): void {}"), cools],
    [
      "a result that becomes void",
      oven("Oven): boolean", "Oven): void"),
      oven("// more", "if (oven) return true;"),
      "signature_changed light",
    ],
    [
      "not with a call that gives void",
      oven("Oven): boolean", "Oven): void"),
      oven("// more", "if (oven) return oven.cool();"),
    ],
  ]);
});

describe("what is declared inside a function", () => {
  const main = {
    ...STRICT,
    "src/oven.test.ts": `describe("oven", () => {
  interface Wanted {
    heat: number;
  }
  function check(wanted: Wanted) {}${GAP}  it("is cold", () => {});${GAP}});
`,
    "src/oven.ts": "export function load(value: any) {}\n",
    "src/trays.ts": `export function fill() {\n  function add(size: number) {}${GAP}  // more${GAP}}\n`,
  };
  const gains = (member) => ({ "src/oven.test.ts": ["heat: number;", `heat: number;\n    ${member}`] });
  const checks = {
    "src/oven.test.ts": ["\n});", '\n  it("heats", () => {\n    check({ heat: 1 });\n  });\n});'],
  };
  const hoists = (parameters) => ({
    "src/trays.ts": (text) =>
      `function add(${parameters}) {}\n${text.replace("  function add(size: number) {}", "")}`,
  });
  const adds = { "src/trays.ts": ["// more", "add(1);"] };
  testSemanticConflicts(service, main, [
    ["an interface that requires more", gains("fan: boolean;"), checks, "signature_changed describe"],
    ["not an optional member", gains("fan?: boolean;"), checks],
    [
      "a function that moves out with more parameters",
      hoists("rack: string, size: number"),
      adds,
      "missing_symbol add",
    ],
    [
      "not for a call that was wrong already",
      hoists("rack: string"),
      { "src/trays.ts": ["// more", "add();"] },
    ],
    [
      "not for a type parameter that hides a local type",
      { "src/oven.ts": ["any", "string"] },
      {
        "src/use.ts": `import { load } from "./oven";
export function use() {
  type Size = number;
  return <Size extends string>(size: Size) => load(size);
}
`,
      },
    ],
    ["not with the same", hoists("size: number"), adds],
  ]);
});

describe("a class that the tests of a suite share", () => {
  const main = {
    ...STRICT,
    "src/oven.test.ts": `describe("oven", () => {
  class Fake {
    heat = 1;
  }${GAP}  it("is made", () => {
    new Fake();
  });${GAP}});
`,
  };
  const reads = {
    "src/oven.test.ts": ["\n});", '\n  it("heats", () => {\n    new Fake().heat;\n  });\n});'],
  };
  testSemanticConflicts(service, main, [
    ["loses a member", { "src/oven.test.ts": ["heat =", "warmth ="] }, reads, "signature_changed describe"],
    ["gains one", { "src/oven.test.ts": ["heat =", "warmth = 1;\n    heat ="] }, reads],
  ]);
});
