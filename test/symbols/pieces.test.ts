/** Python and Go are read in pieces, which must give what reading the whole file gives. */
import { describe, expect, test } from "vitest";
import { compareFacts } from "../../src/symbols/file-changes.ts";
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

const plain = (value) =>
  JSON.parse(JSON.stringify(value, (key, part) => (key === "digest" ? undefined : part)));

const newUses = (versions) => new Set(plain(compareFacts(...versions).uses));

function expectSameAsWhole(path: string, before: string, after: string) {
  const { read, partial } = sourceAt(path).extractor;
  const whole = [before, after].map((text) => read(text));
  // The second round finds every piece remembered.
  for (const _ of [1, 2]) {
    expect(plain(partial.outline.read(after))).toEqual(
      plain({ ...whole[1], uses: [], names: [], unused: undefined }),
    );
    expect(newUses(partial.readChanges(before, after))).toEqual(newUses(whole));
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
    const parts = sourceAt("shop.go").extractor.partial.readChanges(GO, GO.replace(old, text));
    expect(compareFacts(...parts).gainsUnused).toBe(expected);
  });
});

test.each([
  ["shop.py", `${PYTHON}def broken(:\n    pass\n`],
  ["shop.go", `${GO}func broken(,) {}\n`],
])("a fault in %s has its line in the whole file", (path, text) => {
  const { read, partial } = sourceAt(path).extractor;
  const line = text.split("\n").findIndex((one) => one.includes("broken")) + 1;
  for (const reader of [read, partial.outline.read]) expect(() => reader(text)).toThrow(`line ${line}`);
});
