/** Checks that the time to compare two versions of a source file grows with its length, and no faster. */
import { sourceAt } from "../src/symbols/languages/registry.ts";
import { conclude, printTable, seconds } from "./table.ts";

const TIMES = 8;
/** Time that grows with the square of the length would take 64 times as long. */
const RATIO_MAX = 3 * TIMES;
const RUNS = 3;

/** A file is its head, many items and its tail. In an item, `#` stands for its number and `@` for the word that is edited. */
type Shape = readonly [path: string, head: string, item: string, tail?: string];

const SHAPES: readonly Shape[] = [
  ["constants.ts", "", 'export const icon# = "@";\n'],
  ["functions.ts", "", "export function draw#(size: number): number {\n  return @(size);\n}\n"],
  ["methods.ts", "export class Icons extends Base {\n", "  draw#() {\n    @();\n  }\n", "}\n"],
  ["tests.ts", 'describe("icons", () => {\n', '  it("draws #", () => {\n    @();\n  });\n', "});\n"],
  ["constants.py", "", 'icon# = "@"\n'],
  ["functions.py", "", "def draw#(size):\n    return @(size)\n\n"],
  ["methods.py", "class Icons(Base):\n", "    def draw#(self):\n        @()\n\n"],
  ["constants.go", "package icons\n\n", 'const icon# = "@"\n'],
  ["functions.go", "package icons\n\n", "func draw#(size int) int {\n\treturn @(size)\n}\n\n"],
  ["constants.rs", "", 'pub const ICON#: &str = "@";\n'],
  ["functions.rs", "", "pub fn draw#(size: u8) -> u8 {\n    @(size)\n}\n\n"],
  ["methods.rs", "impl Icons {\n", "    fn draw#(&self) {\n        @();\n    }\n", "}\n"],
  ["Methods.java", "class Methods {\n", "  void draw#() {\n    @();\n  }\n", "}\n"],
];

export function measureGrowth(items: number): void {
  const failures: string[] = [];
  const rows = SHAPES.map((shape) => {
    const [short, long] = [items, TIMES * items].map((count) =>
      Math.min(...Array.from({ length: RUNS }, () => timeComparison(shape, count))),
    );
    if (long > RATIO_MAX * short) failures.push(`${shape[0]} took over ${RATIO_MAX} times as long.`);
    return {
      File: shape[0],
      [`${items} items`]: seconds(short),
      [`${TIMES * items} items`]: seconds(long),
      Ratio: (long / short).toFixed(1),
    };
  });
  printTable(rows);
  conclude(failures);
}

let comparisons = 0;

/** Every second item is edited. Each comparison has names of its own, so that no piece is remembered. */
function timeComparison([path, head, item, tail = ""]: Shape, count: number): number {
  const suffix = `_${comparisons++}`;
  const [before, after] = ["paint", "sketch"].map((word) => {
    const itemAt = (index: number): string =>
      item.replace("#", index + suffix).replace("@", index % 2 === 0 ? word : "paint");
    return head + Array.from({ length: count }, (_, index) => itemAt(index)).join("") + tail;
  });
  const partial = sourceAt(path)?.extractor.partial;
  if (!partial) throw new Error(`${path} is not read in parts.`);
  const startMs = performance.now();
  partial.readChanges(before, after, () => partial.outline.read(after));
  return performance.now() - startMs;
}
