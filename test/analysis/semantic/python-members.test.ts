import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "kiln/__init__.py": "",
  "kiln/oven.py": `class Oven:
    def __init__(self, heat):
        self.heat = heat${GAP}    def bake(self, loaves):
        return loaves${GAP}    def cool(self) -> None:
        pass${GAP}def light():
    return Oven(200)${GAP}def pick(ovens, name):
    return ovens[name]${GAP}def rate(oven: Oven, minutes: int) -> int:
    return minutes${GAP}def find(name: str) -> Oven:
    return Oven(0)
`,
  "kiln/door.py": `class Door:
    def __enter__(self): pass${GAP}    def close(self): pass${GAP}def knock(): pass
`,
  "kiln/gas.py": "from .oven import Oven\nclass Gas(Oven):\n    pass\n",
  "kiln/orders.py": `from dataclasses import dataclass
from enum import Enum
from typing import Literal, Protocol, TypedDict${GAP}@dataclass
class Order:
    loaves: int
    note: str = ""${GAP}class Label(TypedDict):
    name: str
    price: int${GAP}class Flour(Enum):
    RYE = 1
    WHEAT = 2${GAP}Size = Literal["small", "large"]${GAP}class Shelf(Protocol):
    def put(self): ...${GAP}def stock(shelf: Shelf, label: Label, size: Size):
    pass
`,
  "tests/conftest.py":
    "import pytest\nfrom kiln.oven import Oven\n\n@pytest.fixture\ndef oven():\n    yield Oven(1)\n",
};
const oven = (edit) => ({ "kiln/oven.py": edit });
const orders = (edit) => ({ "kiln/orders.py": edit });
const uses = (text) => ({
  "tests/test_new.py": `from kiln.oven import *\nfrom kiln.orders import *\n${text}\n`,
});
const door = (edit) => ({ "kiln/door.py": edit });
const opens = (text) => ({ "tests/test_new.py": `from kiln import door\ndef f() -> None:\n    ${text}\n` });
const withdraws = (name, result) =>
  door((text) => `${text.replace(name, `_${name}`)}def __getattr__(name: str) -> ${result}: ...\n`);
const rename = oven(["def bake", "def roast"]);
const LOST = "missing_symbol Oven.bake";
const stocks = uses(
  'class Rack:\n    def put(self): pass\ndef fill() -> None:\n    stock(Rack(), {"name": "a", "price": 1}, "small")',
);
const sorts = (last) =>
  uses(
    `def sort(flour: Flour):\n    match flour:\n        case Flour.RYE | Flour.WHEAT: pass\n        case _: ${last}`,
  );
const spelt = orders(["    WHEAT = 2", "    WHEAT = 2\n    SPELT = 3"]);

const service = useService();

test("a method is found by its name alone, on a value of unknown type", async () => {
  const renamed = oven(main["kiln/oven.py"].replace("def bake", "def roast"));
  const repository = TestRepository.of({ main, a: renamed, b: uses('pick({}, "a").bake([])') });
  const remote = await repository.registerWith(service);
  const expected = [{ kind: "missing_symbol", symbol: "Oven.bake" }];
  expect((await remote.report()).pairs[0].findings).toMatchObject(expected);
  for (const query of ["?base=a&branches=b", "?base=b&branches=a"])
    expect((await remote.report(query)).branches[0].findings).toMatchObject(expected);
});

testSemanticConflicts(service, main, [
  ["a method, on what a constructor built", rename, uses("def f():\n    o = Oven(1)\n    o.bake([])"), LOST],
  ["a method, on an evident result", rename, uses("light().bake([])"), LOST],
  [
    "a method, on a fixture",
    rename,
    { "tests/test_new.py": "def test_it(oven):\n    oven.bake([])\n" },
    LOST,
  ],

  [
    "not by its name when another class has it",
    rename,
    uses('class Sun:\n    def bake(self, a): pass\npick({}, "a").bake([])'),
  ],
  [
    "not one that __getattr__ may supply",
    oven(["def bake(self, loaves)", "def __getattr__(self, loaves)"]),
    uses('Oven(1).bake([])\npick({}, "a").bake([])'),
  ],
  [
    "not one that keeps its old name too",
    oven([
      "    def bake(self, loaves):\n        return loaves",
      "    def roast(self, a): pass\n    bake = roast",
    ]),
    uses("Oven(1).bake([])"),
  ],
  [
    "an attribute",
    oven(["self.heat", "self.degrees"]),
    uses("print(Oven(1).heat)"),
    "missing_symbol Oven.heat",
  ],
  [
    "the target of a patch",
    rename,
    { "tests/test_new.py": 'from unittest import mock\nmock.patch("kiln.oven.Oven.bake")\n' },
    LOST,
  ],
  [
    "a fixture",
    { "tests/conftest.py": ["def oven", "def stove"] },
    { "tests/test_new.py": "def test_it(oven):\n    pass\n" },
    "missing_symbol oven",
  ],
  [
    "an inherited constructor",
    oven(["self, heat)", "self, heat, fuel)"]),
    { "tests/test_new.py": "from kiln.gas import Gas\nGas(1)\n" },
    "signature_changed Oven",
  ],
  [
    "an override of a method that gains a parameter",
    oven(["def cool(self)", "def cool(self, fan: bool = False)"]),
    uses("class Clay(Oven):\n    def cool(self) -> None: pass"),
    "signature_changed Oven.cool",
  ],

  [
    "a field that a call names",
    orders(["note:", "remark:"]),
    uses('Order(1, note="a")'),
    "unknown_member Order.note",
  ],
  [
    "a field that a pattern names",
    orders(["note:", "remark:"]),
    uses("match 0:\n    case Order(note=text): pass"),
    "unknown_member Order.note",
  ],
  ["not a field that is not named", orders(["note:", "remark:"]), uses('Order(1, "a")')],
  [
    "a new field",
    orders(["loaves: int", "loaves: int\n    day: int"]),
    uses("Order(1)"),
    "missing_member Order.day",
  ],
  ["not one with a default", orders(["loaves: int", "loaves: int\n    day: int = 0"]), uses("Order(1)")],
  ["a key of a literal", orders(["    price: int", ""]), stocks, "unknown_member Label.price"],
  [
    "a key that is read",
    orders(["price:", "cost:"]),
    uses('def f(label: Label):\n    return label["price"]'),
    "unknown_member Label.price",
  ],
  ["a new key", orders(["price: int", "price: int\n    day: int"]), stocks, "missing_member Label.day"],
  ["not one that may be left out", orders(["price: int", "price: int\n    day: NotRequired[int]"]), stocks],
  [
    "a protocol's new method",
    orders(["def put(self): ...", "def put(self): ...\n    def take(self): ..."]),
    stocks,
    "missing_member Shelf.take",
  ],

  ["a member of an enum", orders(["RYE", "OAT"]), uses("print(Flour.RYE)"), "missing_symbol Flour.RYE"],
  ["a new member of an enum", spelt, sorts("assert_never(flour)"), "missing_case Flour.SPELT"],
  ["not where the last case takes the rest", spelt, sorts("pass")],
  [
    "a new literal",
    orders(['"large"', '"large", "huge"']),
    uses(
      'def f(size: Size):\n    if size == "small": pass\n    elif size == "large": pass\n    else: assert_never(size)',
    ),
    "missing_case Size.huge",
  ],

  ["a literal withdrawn", orders(['"small", ', ""]), stocks, "signature_changed Size"],
  [
    "a parameter's type",
    oven(["minutes: int", "minutes: str"]),
    uses("rate(light(), 5)"),
    "signature_changed rate",
  ],
  ["not a wider one", oven(["minutes: int", "minutes: float"]), uses("rate(light(), 5)")],
  [
    "a result's type",
    oven(["name: str) -> Oven", "name: str) -> list[Oven]"]),
    uses('find("a").cool()'),
    "signature_changed find",
  ],
  [
    "a result that may now be None",
    oven(["name: str) -> Oven", "name: str) -> Oven | None"]),
    uses('find("a").cool()'),
    "signature_changed find",
  ],
  [
    "a method, used by a new method of its class",
    rename,
    { "kiln/gas.py": append("    def run(self):\n        return super().bake([])\n") },
    LOST,
  ],

  [
    "a special method",
    door(["def __enter__", "async def __aenter__"]),
    opens("with door.Door(): pass"),
    "missing_symbol Door.__enter__",
  ],
  [
    "not one that gains a twin",
    door(["class Door:", "class Door:\n    async def __aenter__(self): pass"]),
    opens("with door.Door(): pass"),
  ],
  [
    "a coroutine that is dropped",
    door(["def close", "async def close"]),
    opens("door.Door().close()"),
    "signature_changed Door.close",
  ],
  ["not one that is passed on", door(["def close", "async def close"]), opens("print(door.Door().close())")],
  [
    "an attribute that becomes a method",
    oven(["self.heat = heat", "pass\n    def heat(self): pass"]),
    uses("print(Oven(1).heat.real)"),
    "signature_changed Oven.heat",
  ],
  [
    "a function that is left as an object",
    withdraws("knock", "object"),
    opens("door.knock()"),
    "missing_symbol knock",
  ],
  [
    "a base that is left as an object",
    withdraws("Door", "object"),
    { "tests/test_new.py": "from kiln.door import Door\nclass Hatch(Door): pass\n" },
    "missing_symbol Door",
  ],
  ["not one that is only named", withdraws("knock", "object"), opens("print(door.knock)")],
  ["not one that may be anything", withdraws("knock", '"Any"'), opens("door.knock()")],
]);
