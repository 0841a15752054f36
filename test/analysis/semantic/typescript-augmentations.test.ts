/** Any file may add to another module, or to a type of the platform. What it adds is not lacking. */
import { describe } from "vitest";
import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "tsconfig.json": '{"compilerOptions":{"strict":true}}',
  "package.json": '{"dependencies":{"kitchen":"1.0.0"}}',
  "oven.ts": `export interface Oven {
  bake(): void;
}
export interface Grill {
  heat: number;
}
export interface Options {
  quick?: boolean;
  quiet?: boolean;
}
export declare function make(options?: Options): Oven;
`,
};
const inModule = (module, code) => `export {};\ndeclare module "${module}" {\n  ${code}\n}\n`;
const inGlobal = (code) => `export {};\ndeclare global {\n  ${code}\n}\n`;
const bakes = { "use.ts": 'import { make } from "./oven";\nmake().bake();\n' };
const losingBake = (plugin) => ({ "oven.ts": ["  bake(): void;", "  id: 1;"], "plugin.ts": plugin });

describe("a name moves into `declare module`", () => {
  testSemanticConflicts(service, main, [
    ["a method", losingBake(inModule("./oven", "interface Oven { bake(): void }")), bakes],
    [
      "a key of a literal",
      {
        "oven.ts": ["  quiet?: boolean;\n", ""],
        "plugin.ts": inModule("./oven", "interface Options { quiet?: boolean }"),
      },
      { "use.ts": 'import { make } from "./oven";\nmake({ quiet: true });\n' },
    ],
    [
      "a type",
      { "oven.ts": ["Grill", "Stove"], "plugin.ts": inModule("./oven", "export interface Grill {}") },
      { "use.ts": 'import type { Grill } from "./oven";\nexport let grill: Grill;\n' },
    ],
    [
      "but is given to another type",
      losingBake(inModule("./oven", "interface Grill { bake(): void }")),
      bakes,
      "missing_symbol Oven.bake",
    ],
    [
      "but is given to a dependency",
      losingBake(inModule("kitchen", "interface Oven { bake(): void }")),
      bakes,
      "missing_symbol Oven.bake",
    ],
    [
      "but only in a comment",
      losingBake(inModule("./oven", "interface Oven { /* bake(): void */ }")),
      bakes,
      "missing_symbol Oven.bake",
    ],
  ]);
});

describe.each([
  ["a string", "string", { "extras.ts": inGlobal("interface String { bake(): void }") }],
  ["a list", "number[]", { "extras.d.ts": "interface Array<T> {\n  bake(): void;\n}\n" }],
  ["a promise", "Promise<1>", { "extras.ts": inGlobal("interface Promise<T> { bake(): void }") }],
  ["another interface", "Grill", { "extras.ts": inModule("./oven", "interface Grill { bake(): void }") }],
  [
    "a string",
    "string",
    { "extras.ts": inGlobal("interface Window { bake(): void }") },
    "signature_changed make",
  ],
])("a result becomes %s", (_, type, extras, ...expected) => {
  const title =
    expected.length > 0 ? "while another type was given the member" : "which was given the member";
  testSemanticConflicts(service, { ...main, ...extras }, [
    [title, { "oven.ts": ["): Oven;", `): ${type};`] }, bakes, ...expected],
  ]);
});
