/** Shared functions and classes are left out before two versions are compared, which must change no answer. */
import { expect, test } from "vitest";
import { compareFacts } from "../../src/symbols/file-changes.ts";
import { sourceAt } from "../../src/symbols/languages/registry.ts";

const { extractor } = sourceAt("shop.py");
const SHARED = `import pytest
from typing import overload

class Cart(Base):
    """A :class:\`Base\` with items."""

    def __init__(self):
        self.items = load()

@pytest.mark.parametrize(
    "size",
    [small(), large()],
)
def test_sizes(size):
    assert fits(size)

@overload
def total(cart: Cart) -> int: ...
@overload
def total(cart: None) -> None:
    pass
def total(cart):
    return add(cart)
`;

test.each([
  ["a use of a shared class", "def empty():\n    return Cart().items + total(None)\n"],
  ["a second class of one name", "class Cart:\n    pass\n"],
  ["a second test of one name", "def test_sizes():\n    assert fits(1)\n"],
  ["a subclass", "class Basket(Cart):\n    def clear(self):\n        self.items.clear()\n"],
])("%s is seen as in the whole file", (_, added) => {
  const versions = [SHARED, `${SHARED}\n${added}`];
  expect(extractor.partial.readChanges(...versions)).toEqual(
    compareFacts(...versions.map((text) => extractor.read(text))),
  );
});

const KILN = `class Kiln(Base):
    def __init__(self):
        self.heat = 0

    def fire(self):
        light()

class Door(Base):
    def __init__(self):
        self.is_open = False

if has_gas():
    class Burner(Base):
        def __init__(self):
            self.flow = 1
`;

test.each([
  ["an edit of a body", "light()", "ignite()", 0],
  ["a new attribute", "light()", "self.flame = light()", 1],
  ["a new method", "    def fire", "    def cool(self):\n        pass\n\n    def fire", 1],
  ["another base", "Door(Base)", "Door(Part)", 1],
  ["a new method under an if", "self.flow = 1", "$&\n\n        def stop(self):\n            pass", 1],
])("after %s, a claim to implement a base lists the attributes of shared methods", (_, old, text, count) => {
  const versions = [KILN, KILN.replace(old, text)];
  const claimsIn = ({ uses }) => uses.filter(({ implementer }) => implementer);
  const claims = claimsIn(extractor.partial.readChanges(...versions));
  expect(claims).toHaveLength(count);
  expect(claims).toEqual(claimsIn(compareFacts(...versions.map((version) => extractor.read(version)))));
});
