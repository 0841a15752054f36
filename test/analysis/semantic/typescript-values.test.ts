import { describe } from "vitest";
import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const STRICT = { "tsconfig.json": '{ "compilerOptions": { "strict": true }, "include": ["src"] }' };

describe("a new return in a function whose result changes", () => {
  const fn = (head) => `export ${head} {${GAP}  // ${head}${GAP}  throw new Error();\n}\n`;
  const heads = {
    label: "function label(heat: number): string | undefined",
    check: "function check(heat: number): boolean",
    start: "async function start(heat: number): Promise<void>",
    read: "function read(heat: number): { heat: number }",
  };
  const text = Object.values(heads).map(fn).join("");
  const main = { ...STRICT, "src/oven.ts": text, "loose/oven.ts": text };
  const gives = (name, type, path = "src/oven.ts") => ({
    [path]: [`export ${heads[name]}`, `export ${heads[name].replace(/\): .*/, `): ${type}`)}`],
  });
  const returns = (name, value, path = "src/oven.ts") => ({
    [path]: [`// ${heads[name]}`, `if (heat) return ${value};`],
  });
  testSemanticConflicts(service, main, [
    [
      "a boolean for a string",
      gives("check", "string"),
      returns("check", "false"),
      "signature_changed check",
    ],
    ["not one for a wider type", gives("check", "boolean | string"), returns("check", "false")],
    ["not one for unknown", gives("check", "unknown"), returns("check", "false")],
    ["not a string for a string", gives("label", "string"), returns("label", '"hot"')],
    ["undefined", gives("label", "string"), returns("label", "undefined"), "signature_changed label"],
    ["no value", gives("label", "string"), returns("label", ""), "signature_changed label"],
    [
      "not where undefined is not checked",
      gives("label", "string", "loose/oven.ts"),
      returns("label", "", "loose/oven.ts"),
    ],
    [
      "no value for a promise",
      gives("start", "Promise<number>"),
      returns("start", ""),
      "signature_changed start",
    ],
    ["not for one that may hold none", gives("start", "Promise<number | void>"), returns("start", "")],
    [
      "a literal without a new key",
      gives("read", "{ heat: number; unit: string }"),
      returns("read", "{ heat }"),
      "signature_changed read",
    ],
    ["not an optional key", gives("read", "{ heat: number; unit?: string }"), returns("read", "{ heat }")],
  ]);
});

describe("a local that is retyped outside any export", () => {
  const main = {
    ...STRICT,
    "src/oven.test.ts": `export class Oven {\n  bake() {}\n}\nexport class Kiln {\n  fire() {}\n}
function check(heat: number): boolean {${GAP}  // early${GAP}  throw new Error();\n}
describe("an oven", () => {
  const oven = new Oven();
  function warm() {}${GAP}  // more
});\n`,
  };
  const edit = (...change) => ({ "src/oven.test.ts": change });
  const tests = (text) => edit("// more", `it("works", () => {\n    ${text}\n  });`);
  const early = edit("// early", "if (heat) return false;");
  testSemanticConflicts(service, main, [
    ["a result", edit("): boolean", "): string"), early, "signature_changed check"],
    ["not a wider one", edit("): boolean", "): boolean | string"), early],
    ["a suite's constant", edit("new Oven", "new Kiln"), tests("oven.bake();"), "signature_changed oven"],
    [
      "not one that the test hides",
      edit("new Oven", "new Kiln"),
      tests("const oven = { bake() {} };\noven.bake();"),
    ],
    [
      "a suite's helper",
      edit("function warm()", "function warm(heat: number)"),
      tests("warm();"),
      "signature_changed warm",
    ],
    [
      "a value that is derived from one",
      edit("new Oven", "new Kiln"),
      tests("const same = oven;\nsame.bake();"),
      "signature_changed describe",
    ],
    ["not an optional parameter", edit("function warm()", "function warm(heat?: number)"), tests("warm();")],
  ]);
});

describe("a name that is passed on only as a type", () => {
  const main = {
    ...STRICT,
    "src/oven.ts": "export class Oven {}\nexport enum Heat {\n  Low,\n}\n",
    "src/index.ts": 'export { Heat, Oven } from "./oven";\n',
    "src/shop.tsx": `import { Heat, Oven } from "./index";${GAP}// more\n`,
  };
  const exported = { "src/index.ts": ["export {", "export type {"] };
  const imported = { "src/shop.tsx": ["import {", "import type {"] };
  const uses = (text) => ({ "src/shop.tsx": ["// more", text] });
  testSemanticConflicts(service, main, [
    ["a new through a re-export", exported, uses("new Oven();"), "signature_changed Oven"],
    ["a base class", exported, uses("class Kiln extends Oven {}"), "signature_changed Oven"],
    ["an instanceof", imported, uses("const is = (it: {}) => it instanceof Oven;"), "signature_changed Oven"],
    ["a member of an enum", imported, uses("export const low = Heat.Low;"), "signature_changed Heat"],
    [
      "a member of an enum that becomes a union",
      { "src/oven.ts": ["enum Heat {\n  Low,\n}", 'type Heat = "low";'] },
      uses("export const low = Heat.Low;"),
      "signature_changed Heat",
    ],
    ["not an implements", exported, uses("class Kiln implements Oven {}")],
    ["not a type", exported, uses("let low: Heat.Low;\nlet ovens: Array<Oven>;")],
    ["not a typeof", imported, uses("let low: typeof Heat.Low;\nlet maker: typeof Oven;")],
    ["not a key of a type", imported, uses("interface Times {\n  [Heat.Low]: number;\n}")],
    ["not an export", imported, uses("export {\n  Heat,\n  Oven as Kiln,\n};")],
    ["not a declared subclass", imported, uses("declare class Kiln extends Oven {}")],
    ["not ambient code", imported, uses("declare namespace N {\n  class Kiln extends Oven {}\n}")],
    ["not a typeof over two lines", imported, uses("let low: typeof\n  Heat.Low;")],
    ["not an export beside a type", imported, uses("export { Oven }; export let oven: Oven;")],
    [
      "a new after a test",
      imported,
      uses("function make() {\n  if (Oven) new Oven();\n}"),
      "signature_changed Oven",
    ],
  ]);
});

describe("what is done with a value whose type changes", () => {
  const main = {
    ...STRICT,
    "src/oven.ts": `export class Oven {
  get trays(): string[] {
    return [];
  }
}
export interface Order {
  count: number;
  notes: string[];
  done: () => void;
}
export class Rack {
  size = 1;
  *[Symbol.iterator]() {}
}
export declare function useOven(): [Oven, () => void];
export declare function Card(order: Order): null;
export const prices = new Map<string, number>();
export const settings = { heat: 1 };
`,
  };
  const edit = (...change) => ({ "src/oven.ts": change });
  const uses = (body, path = "src/use.tsx") => ({
    [path]: `import { Card, type Order, Oven, prices, settings, useOven } from "./oven";
export function run(order: Order, overrides: Partial<Order> = {}) {\n  ${body}\n}\n`,
  });
  const optional = (name) => edit(`${name}:`, `${name}?:`);
  const hook = (type) => edit("[Oven, () => void]", type);
  const changed = "signature_changed Order";

  describe("a call", () => {
    testSemanticConflicts(service, main, [
      ["of an optional member", optional("done"), uses("order.done();"), changed],
      ["of one in a pattern", optional("done"), uses("const { done } = order;\ndone();"), changed],
      [
        "of one beside an optional call",
        optional("done"),
        uses("[() => order.done?.(), () => order.done()];"),
        changed,
      ],
      ["not an optional call", optional("done"), uses("order.done?.();")],
      ["not after a test", optional("done"), uses("if (order.done) order.done();")],
      ["not after a test by a quoted key", optional("done"), uses('if (order["done"]) order.done();')],
      ["not with a default", optional("done"), uses("const { done = () => {} } = order;\ndone();")],
      [
        "not of a local that is declared later",
        optional("done"),
        uses("const end = () => done?.();\nconst { done } = order;"),
      ],
      [
        "with a map's old key",
        edit("<string,", "<number,"),
        uses('prices.get("rye");'),
        "signature_changed prices",
      ],
      ["not with a wider key", edit("<string,", "<string | number,"), uses('prices.get("rye");')],
    ]);
  });

  describe("an iteration", () => {
    const pattern = uses("const [oven] = useOven();");
    testSemanticConflicts(service, main, [
      ["a pattern of what is now an object", hook("{ oven: Oven }"), pattern, "signature_changed useOven"],
      ["a pattern of what is now a promise", hook("Promise<[Oven]>"), pattern, "signature_changed useOven"],
      ["not of a set", hook("Set<Oven>"), pattern],
      ["not of a class with an iterator", hook("Rack"), pattern],
      ["not of an object with one", hook("{ size: 1; [Symbol.iterator](): Iterator<Oven> }"), pattern],
      [
        "a loop over an optional list",
        optional("notes"),
        uses("for (const note of order.notes) note;"),
        changed,
      ],
      ["a spread of one", optional("notes"), uses("return [...order.notes];"), changed],
      ["not a spread into an object", optional("notes"), uses("return { ...order.notes };")],
      ["not after a test", optional("notes"), uses("if (order.notes?.length) return [...order.notes];")],
    ]);
  });

  describe("arithmetic", () => {
    const doubles = uses("return order.count * 2;");
    testSemanticConflicts(service, main, [
      ["on an optional number", optional("count"), doubles, changed],
      ["on a string", edit("count: number", "count: string"), doubles, `${changed}.count`],
      ["not on a branded number", edit("count: number", "count: number & { unit: 1 }"), doubles],
      ["not with a fallback", optional("count"), uses("return (order.count ?? 0) * 2;")],
    ]);
  });

  describe("a member of what is now a function", () => {
    const lazy = (more = "") => edit("{ heat: 1 };", `() => 1;${more}`);
    const method = edit("get trays", "trays");
    testSemanticConflicts(service, main, [
      ["a constant", lazy(), uses("settings.heat;"), "missing_symbol settings.heat"],
      ["not one that its file assigns", lazy("\nsettings.heat = 1;"), uses("settings.heat;")],
      [
        "not in plain JavaScript",
        lazy(),
        { "src/use.js": 'import { settings } from "./oven";\nsettings.heat;\n' },
      ],
      ["a getter", method, uses("new Oven().trays.join();"), "signature_changed Oven.trays"],
      ["not one that all functions have", method, uses("new Oven().trays.length;")],
    ]);
  });

  describe("a new member", () => {
    const required = edit("count: number;", "count: number;\n  id: string;");
    const keys = "count: 1, notes: [], done() {}";
    const factory = uses(`const made: Order = { ${keys}, ...overrides };`);
    const member = (text) => edit("class Oven {", `class Oven {\n  ${text}`);
    const fake = uses("class Fake implements Oven {\n    trays = [];\n  }");
    testSemanticConflicts(service, main, [
      ["that a literal with overrides lacks", required, factory, "missing_member Order.id"],
      [
        "that an element with overrides lacks",
        required,
        uses("return <Card count={1} notes={[]} done={() => {}} {...overrides} />;"),
        "missing_member Order.id",
      ],
      ["not an optional one", edit("count: number;", "count: number;\n  id?: string;"), factory],
      ["not beside a whole value", required, uses("const made: Order = { ...order, ...overrides };")],
      ["that an implementer of its class lacks", member("clean() {}"), fake, "missing_member Oven.clean"],
      ["not an optional or a static one", member("clean?() {}\n  static of() {}"), fake],
      ["not in a subclass", member("clean() {}"), uses("class Fake extends Oven implements Oven {}")],
    ]);
  });
});

describe("a list that becomes an object", () => {
  const RACK = "class Rack {\n  *[Symbol.iterator]() {}\n}\n";
  const becomes = (text) => ({ "src/trays.ts": text });
  const spreads = {
    "src/use.ts": 'import type { Trays } from "./trays";\nexport const all = (trays: Trays) => [...trays];\n',
  };
  testSemanticConflicts(service, { ...STRICT, "src/trays.ts": "export type Trays = string[];\n" }, [
    ["of a class", becomes("export class Trays {\n  size = 1;\n}\n"), spreads, "signature_changed Trays"],
    [
      "not with a base that iterates",
      becomes(`${RACK}export interface Trays extends Rack {\n  size: 1;\n}\n`),
      spreads,
    ],
    ["not with a part that iterates", becomes(`${RACK}export type Trays = Rack & { size: 1 };\n`), spreads],
  ]);
});
