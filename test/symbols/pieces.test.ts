/** Python, Go and TypeScript are read in pieces, which must give what reading the whole file gives. */
import { describe, expect, test } from "vitest";
import { siteLine } from "../../src/symbols/facts.ts";
import { compareFacts } from "../../src/symbols/file-changes.ts";
import { cutJavaScript } from "../../src/symbols/languages/javascript/cut.ts";
import { findEdits } from "../../src/symbols/languages/javascript/edits.ts";
import { compareEdits } from "../../src/symbols/languages/pieces.ts";
import { sourceAt } from "../../src/symbols/languages/registry.ts";

const PYTHON = `from dataclasses import dataclass
from typing import List
__all__ = ["Cart"]

# A cart.
@dataclass
class Cart(Base):
    items: List[int]

    def fill(self, other):
        self.size, (self.weight, rest) = measure()

    def empty(self):
        for self.index in count(): pass

    def show(self) -> None:
        print(self.items, width())

SAMPLE = """
def quoted():
    return hidden()
"""

def total(cart: Cart) -> int:
    return add(cart.items)
`;

const GO = `package shop

import (
	"fmt"
	"strings"
)

// A cart.
type Cart struct{ items []int }

const sample = \`
func quoted() {
	hidden()
}
\`

func init() {
	_ = struct{ a int }{}
}

func total(cart Cart) int {
	fmt.Println(strings.ToUpper("a"))
	return add(cart.items)
}
`;

const PADDING = `// ${"A long comment. ".repeat(30)}`;

const TYPESCRIPT = `import { Base, measure } from "./base";

/**
Not a statement, although it stands at the margin.
 */
@sealed
export class Cart<Item extends Thing> extends Base implements Sized {
  ${PADDING}
  #items: Item[] = [];

  get size(): number {
    return measure(this.#items);
  }

  set size(size: number) {
    resize(size);
  }

  find(name: string): Item;
  find(name: string, rest?: string[]): Item {
    return search(name, rest);
  }

  show() {
    return paint(this.size);
  }
}

export interface Shelf {
  ${PADDING}
  <Item>(item: Item): Place;
  height: Length;
}

const MARK = /['\`]/;
const SAMPLE = /* js */ \`
function quoted() {
  hidden(\${nested(\`a\`)});
}
\`;

export function total(cart: Cart): number;
export function total(cart: Cart, tax?: Rate): number {
  return add(cart.size, tax);
}

describe("carts", () => {
  ${PADDING}
  const cart = new Cart();

  it("are empty", () => {
    check(cart.size);
  });

  // This one is slow.
  it("are shown", () => {
    check(cart.show());
  });
});
`;

const plain = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, part) => (key === "digest" || key === "isReadWhole" ? undefined : part)),
  );

const newUses = ({ uses }) => new Set(plain(uses));

function expectSameAsWhole(path: string, before: string, after: string) {
  const { read, partial } = sourceAt(path).extractor;
  const whole = [before, after].map((text) => read(text));
  // The second round finds every piece remembered.
  for (const _ of [1, 2]) {
    expect(plain(partial.outline.read(after))).toEqual(
      plain({ ...whole[1], uses: [], names: [], unused: undefined }),
    );
    expect(newUses(partial.readChanges(before, after, () => partial.outline.read(after)))).toEqual(
      newUses(compareFacts(...whole)),
    );
  }
}

describe("Python", () => {
  test.each([
    ["an edit of a method", "width()", "height()"],
    [
      "a comment that ends in a colon, in a head",
      "def show(self)",
      "def show(\n        self,\n        # As in:\n        size,\n    )",
    ],
    [
      "a new method beside those that set attributes",
      "    def show",
      "    def hide(self): pass\n\n    def show",
    ],
    [
      "a class in the frame",
      "SAMPLE",
      "if new():\n    class Bag(Base):\n        def fill(self):\n            self.size = 1\nSAMPLE",
    ],
    ["an edit inside a string", "hidden()", "secret()"],
    ["a new import", "__all__", "import os\n__all__"],
    [
      "a function that hides a built-in one",
      "def total",
      "def count(a: float): float(a)\ndef float(): pass\ndef total",
    ],
    ["a class that is opened from below", "def total", "setattr(Cart, name(), 1)\ndef total"],
    ["a mark for the whole file", "# A cart.", "# mypy: ignore-errors\ndef more() -> None: add(1)\n"],
    ["code at the margin inside brackets", "add(cart.items)", "add([\nfirst,\nsecond])"],
    [
      "line ends of Windows",
      "def total",
      "@cached\r\ndef more():\r\n    return 'a\\\r\ndef b'\r\n\r\ndef total",
    ],
  ])("%s", (title, old, text) => {
    const before = title.includes("mark") ? `# mypy: ignore-errors\n${PYTHON}` : PYTHON;
    expectSameAsWhole("shop.py", before, before.replace(old, text));
  });

  test("a class is read anew when an import above it changes its meaning", () => {
    const { outline } = sourceAt("shop.py").extractor.partial;
    const makerIn = (text) =>
      outline.read(text).declarations.find(({ name }) => name === "Cart").traits.maker;
    expect([PYTHON, PYTHON.replace("from dataclasses", "from mine")].map(makerIn)).toEqual([
      "dataclass",
      undefined,
    ]);
  });
});

describe("Go", () => {
  test.each([
    ["an edit of a function", "add(", "sum("],
    ["an edit inside a string", "hidden()", "secret()"],
    ["a second init", "func total", "func init() {\n\t_ = struct{ b Cart }{b: Cart{}}\n}\n\nfunc total"],
    [
      "a local at the margin",
      "\treturn add",
      "var first = cart\nvar second = first.items\n\tuse(second)\n\treturn add",
    ],
    [
      "a constant that hides a built-in function",
      "func total",
      "const max = 1\n\nvar limit = max\n\nfunc total",
    ],
  ])("%s", (_, old, text) => expectSameAsWhole("shop.go", GO, GO.replace(old, text)));

  test.each([
    ['strings.ToUpper("a")', '"A"', true],
    ['"a"', '"b"', false],
  ])("an edit of %s to %s may leave an import unused: %s", (old, text, expected) => {
    const changes = sourceAt("shop.go").extractor.partial.readChanges(GO, GO.replace(old, text));
    expect(changes.gainsUnused).toBe(expected);
  });
});

describe("TypeScript", () => {
  const { partial } = sourceAt("shop.ts").extractor;
  const changesOf = (before, after) => partial.readChanges(before, after, () => partial.outline.read(after));

  test.each([
    ["an edit of a method", "paint(", "draw("],
    ["an edit of an accessor", "resize(", "grow("],
    ["an edit of an overloaded method", "search(", "seek("],
    ["a new member of a class with a base", "  show()", "  hide() {\n    erase();\n  }\n\n  show()"],
    ["a new member of an interface", "  height:", "  width: Breadth;\n  height:"],
    ["an edit inside a template", "hidden(", "secret("],
    ["an edit of an overloaded function", "add(", "sum("],
    ["a new import", "\n/**", 'import { Rate } from "./tax";\n\n/**'],
    ["a long new statement", "describe(", `test("a", () => {\n  ${PADDING}\n  fill(new Cart());\n});\n\n$&`],
    ["a long statement whose first line changes", '"carts"', "title()"],
    ["a test that is a plain function", "  // This", '  it("a", function () {\n    fill(cart);\n  });\n\n$&'],
    [
      "a declaration that takes a callback",
      "const MARK",
      "export const made = make((part: Part) => {\n  return shape(part);\n});\n$&",
    ],
    [
      "a typed arrow function that ends in a semicolon",
      "const MARK",
      "const weigh = (part: Part): Weight => {\n  return scale(part);\n};\n$&",
    ],
    ["a new test between two", "  // This", '  it("are full", () => {\n    fill(cart);\n  });\n\n  // This'],
    [
      "a function whose body is not indented",
      "const MARK",
      "function run() {\nconst local = make();\nlocal.start();\n}\nconst MARK",
    ],
    [
      "a method whose body is not indented",
      "    return paint(",
      "  const local = make();\n  local.start();\n  return paint(",
    ],
  ])("%s", (_, old, text) => {
    for (const lineEnd of ["\n", "\r\n"]) {
      const [before, after] = [TYPESCRIPT, TYPESCRIPT.replace(old, text)].map((one) =>
        one.replaceAll("\n", lineEnd),
      );
      expectSameAsWhole("shop.ts", before, after);
    }
  });

  test("an object whose keys are not indented is one piece", () => {
    const keys = Array.from({ length: 20_000 }, (_, index) => `key${index}: "text",\n`).join("");
    expect(cutJavaScript(`export const messages = {\n${keys}};\nrun();\n`)).toHaveLength(2);
  });

  test("a long statement that goes is compared with one that comes", () => {
    const longer = (name) => `${name}(() => {\n  ${PADDING}\n  const cart = open();\n  fill(cart);\n});\n`;
    expectSameAsWhole("shop.ts", `a();\n${longer("first")}`, `${longer("second")}a();\n`);
    expect(changesOf(`a();\n${longer("first")}`, "a();\n").losesNames).toBe(true);
  });

  test("the digest of a declaration changes with its callback", () => {
    const digestIn = (body) =>
      partial.outline.read(`export const made = make((part) => {\n  ${body}\n});\n`).declarations[0].digest;
    expect(digestIn("one();")).not.toBe(digestIn("two();"));
  });

  test("an interface with many call signatures has its outline, and its digest changes with the last one", () => {
    const calls = Array.from({ length: 12 }, (_, index) => `  ${PADDING}\n  (size: Size${index}): Place;\n`);
    const before = TYPESCRIPT.replace("  height:", `${calls.join("")}$&`);
    const after = before.replace("Size11", "Weight");
    expectSameAsWhole("shop.ts", before, after);
    const digestIn = (text) =>
      partial.outline.read(text).declarations.find(({ name }) => name === "Shelf").digest;
    expect(digestIn(after)).not.toBe(digestIn(before));
  });

  test("only a file with a wrong cut is read whole", () => {
    const body = "{\nstart();\nstop();\nrest();\nwait();\nend();\n}\n";
    const texts = ["", `function run() ${body}`, `function run(\n) ${body}`].map((end) => TYPESCRIPT + end);
    expect(texts.map((text) => partial.outline.read(text).isReadWhole)).toEqual([undefined, undefined, true]);
  });

  test.each([
    ["a class", "  show()", "  size() {}\n\n  show()", true],
    ["an interface", "  height:", "  height: Breadth;\n  height:", true],
    ["a class with accessors and overloads", "paint(", "draw(", false],
  ])("a repeated member of %s is noticed only if there is one", (_, old, text, expected) => {
    expect(changesOf(TYPESCRIPT, TYPESCRIPT.replace(old, text)).hasRepeats).toBe(expected);
  });

  test("a wrong cut changes the digest of no other declaration", () => {
    const digestIn = (text) =>
      partial.outline.read(text).declarations.findLast(({ name }) => name === "total").digest;
    expect(digestIn(`${TYPESCRIPT}function run(\n) {\nstart();\nstop();\n}\n`)).toBe(digestIn(TYPESCRIPT));
  });

  const classOf = (members) =>
    `class Cart extends Base {\n  ${PADDING}\n  first = 1;\n\n${members}\n  last() {}\n}\n`;

  test.each([
    ["below a decorator", "  @Column()\n  email: string;\n", "  @Column()\n  email: number;\n"],
    ["beside a decorator", "  @Input() email: string;\n", "  @Input() email: number;\n"],
    ["after a decorated member", "  @Input() email: string;\n  size = 1;\n", "  size = 2;\n"],
    ["of a generator", "  show() {}\n  *entries() {}\n", "  *entries() {}\n"],
    ["that is also a keyword", "  show() {}\n  catch (error) {}\n", "  catch (other) {}\n"],
    ["that is second on its line", "  x = 0; y = 0;\n", "  y = 1;\n"],
  ])("a member's name %s is provided, and may be repeated", (_, old, added) => {
    const before = classOf(`${old}  one = 1;\n  two = 2;\n`);
    expectSameAsWhole("shop.ts", before, before.replace("  last", "  more() {}\n$&"));
    expect(changesOf(before, before.replace("  last", `${added}$&`)).hasRepeats).toBe(true);
  });

  const hiddenMembers = classOf("/*\n  a() {}\n  b() {\n    one();\n  }\n  c() {}\n*/\n");

  test.each([
    ["an edit of members in a comment", hiddenMembers, "one", "two"],
    ["members leave a comment", hiddenMembers, /\/\*\n|\*\/\n/g, ""],
    ["statements leave a comment", " /*\nfirst();\nsecond();\nthird();\n */\n", / \/\*\n| \*\/\n/g, ""],
    [
      "a comment looks like a head",
      "class A {\n  f(a) {\n  // f(a): B {\n    return new B();\n  }\n}\n",
      "new B",
      "new C",
    ],
    [
      "short statements are not indented",
      "export function run(cart: Cart) {\nstart();\ncart.total();\nfinish();\n}\n",
      "total",
      "amount",
    ],
    [
      "text in an element is not indented",
      "export const A = () => (\n<p>\nHello\nWorld\nAgain\n</p>);\n",
      "World",
      "Earth",
    ],
  ])("lines are not mistaken for code of their own when %s", (_, before, old, text) => {
    expectSameAsWhole("shop.tsx", before, before.replace(old, text));
  });

  test.each([
    ["the older version goes on where the newer is cut", "a();\nb()\n  .c();\nd();\n", "a();\nb()\nd();\n"],
    ["a statement is repeated", "a();\nb();\nc();\n", "a();\nb();\nb();\nc();\n"],
    ["one of two equal statements goes", "a();\nb();\nb();\nb();\nc(1);\n", "a();\nb();\nb();\nc(2, 3);\n"],
    ["the older version is empty", "", "a();\nb();\nc();\n"],
  ])("the statements at both ends are left out rightly when %s", (_, before, after) => {
    expectSameAsWhole("shop.ts", before, after);
  });

  test("edits of very many statements in a row are one edit", () => {
    const [before, after] = ["a", "b"].map((value) =>
      Array.from({ length: 20_000 }, (_, index) => `const icon${index} = "${value}";\n`).join(""),
    );
    expect(findEdits([before, after])).toHaveLength(1);
  });

  test("an edit that was read before gets the lines that it has below another edit", () => {
    const linesOf = (text) =>
      changesOf(text, text.replace("paint(", "draw("))
        .uses.find(({ name }) => name === "draw")
        .sites.map(siteLine);
    const lower = TYPESCRIPT.replace("  find(name: string):", "  clear() {\n    erase();\n  }\n\n$&");
    expect([TYPESCRIPT, lower].map(linesOf)).toEqual([[25], [29]]);
  });
});

test.each([
  ["shop.py", `${PYTHON}def broken(:\n    pass\n`],
  ["shop.go", `${GO}func broken(,) {}\n`],
  ["shop.ts", `${TYPESCRIPT}function broken(,) {}\n`],
])("a fault in %s has its line in the whole file", (path, text) => {
  const { read, partial } = sourceAt(path).extractor;
  const line = text.split("\n").findIndex((one) => one.includes("broken")) + 1;
  for (const reader of [read, partial.outline.read]) expect(() => reader(text)).toThrow(`line ${line}`);
});

test("a .ts file may assert a type in angle brackets, and may not hold JSX", () => {
  const { read } = sourceAt("shop.ts").extractor;
  const asserts = 'const page = "<p></p>";\nconst cart = <Cart>load();\nconst same = <T>(item: T) => item;\n';
  expect(read(asserts).uses.map(({ name }) => name)).toContain("Cart");
  for (const element of ["<p>Hi</p>", "<br / >", "<></>"])
    expect(() => read(`const a = 1;\nconst page = [${element}];\n`)).toThrow(/does not parse at line [23]/);
});

test("a name after infer is a local of its conditional type, also inside an object or a function type", () => {
  const text = "type Sum<T> = T extends { run: (a: infer In) => infer Out } ? [In, Out, Rest] : never;\n";
  const { uses } = sourceAt("shop.ts").extractor.read(text);
  expect(uses.map(({ name }) => name)).toEqual(["Rest"]);
});

test("a long function is parsed once, however many edits start or end with it", () => {
  const version = (call) => `function run() {\n${"  prepare();\n".repeat(200)}  ${call}();\n}\n`;
  const parsed = [];
  const read = (text) => {
    parsed.push(text);
    return sourceAt("cart.ts").extractor.read(text);
  };
  const gained = (before, after) =>
    compareEdits([{ before: version(before), after: version(after), above: 3 }], "counted", read).uses.map(
      ({ name, sites }) => [name, sites.map(siteLine)],
    );
  expect([gained("total", "sum"), gained("total", "size"), gained("size", "total")]).toEqual(
    ["sum", "size", "total"].map((name) => [[name, [205]]]),
  );
  expect(parsed).toEqual(["total", "sum", "size"].map(version));
});
