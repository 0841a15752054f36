import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const IMPORTS = `import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
`;
const CLASSES = `class Tray:\n    pass${GAP}class Rack:\n    def __iter__(self): ...${GAP}class Gauge:\n    def __get__(self, owner, type) -> int: ...${GAP}`;
const oven = (text) => ({ "oven.py": `${IMPORTS}${CLASSES}${text}\n` });
const uses = (text) => ({ "use.py": `${IMPORTS}from oven import *\n${text}\n` });
const found = (symbol, isBroken) => (isBroken ? [`signature_changed ${symbol}`] : []);

describe("a parameter that gets another type", () => {
  const takes = (type) => oven(`def load(value: ${type}) -> None: ...`);
  const row = (type, argument, isBroken, parameters = "") => [
    `${type} ${isBroken ? "refuses" : "takes"} ${parameters || argument}`,
    takes(type),
    uses(`def one(tray): ...\ndef use(${parameters}) -> None:\n    load(${argument})`),
    ...found("load", isBroken),
  ];
  testSemanticConflicts(service, takes("Any"), [
    row("Path", '"rye.txt"', true),
    row("Path | str", '"rye.txt"', false),
    row("str", 'Path("rye.txt")', true),
    row("dt.timedelta", "-5", true),
    row("dt.date", "dt.datetime.now()", false),
    row("dt.datetime", "dt.date.today()", true),
    row("bool", "when", true, "when: dt.tzinfo"),
    row("Tray", "Path.cwd()", true),
    row("str", '"rye".encode()', true),
    row("bytes", '"rye".upper().encode()', false),
    row("Mapping[str, int]", "[1]", true),
    row("Sequence[int]", "{1}", true),
    row("Sequence[int]", "[n for n in (1, 2)]", false),
    row("Iterable[str]", '{"rye": 1}', false),
    row("list[int]", "sizes", true, "sizes: Sequence[int]"),
    row("tuple[int, ...]", "sizes", false, "sizes: tuple[int, ...]"),
    row("Iterable[int]", "Tray()", true),
    row("Iterable[int]", "Rack()", false),
    row("Sequence[int]", "Rack()", true),
    row("list[tuple[bytes, bytes]]", '[("flour", "rye")]', true),
    row("list[tuple[str, float]]", '[("flour", 1)]', false),
    row("Sequence[str]", '("rye", 1)', true),
    row("dict[str, Tray]", '{"top": 1}', true),
    row("dict[str, Tray]", '{"top": Tray()}', false),
    row("Mapping[str, int]", "{1: 1}", true),
    row("Callable[[Tray, int], None]", "lambda tray: None", true),
    row("Callable[[Tray, int], None]", "lambda tray, heat=1: None", false),
    row("Callable[[Tray, int], None]", "lambda *all: None", false),
    row("Callable[[Tray, int], None]", "one", true),
    row("Callable[[Tray], None]", "one", false),
    row("Callable[..., None]", "one", false),
  ]);
});

describe("a result that gets another type", () => {
  const gives = (type) => oven(`def read() -> ${type}: ...`);
  const row = (type, code, isBroken) => [
    `${type} ${isBroken ? "refuses" : "allows"} ${code}`,
    gives(type),
    uses(`def use() -> None:\n    ${code}`),
    ...found("read", isBroken),
  ];
  testSemanticConflicts(service, gives("Any"), [
    row("list[str]", "read().items()", true),
    row("tuple[int, int]", "read().append(1)", true),
    row("Sequence[int]", "read().insert(0, 1)", true),
    row("Sequence[int]", "read().index(1)", false),
    row("Sequence[int]", "sizes = read(); accepts(sizes) and sizes.append(1)", false),
    row("Mapping[str, int]", 'read().pop("rye")', true),
    row("str", "read().decode()", true),
    row("bytes", "read().decode()", false),
    row("str", "text = read(); text if isinstance(text, str) else text.decode()", false),
    row("Path", 'read().endswith(".txt")', true),
    row("Path", 'read().replace("old.txt")', false),
    row("Path", "read().read_text()", false),
    row("Callable[[int, int], None]", "read()(1)", true),
    row("Callable[[int, int], None]", "read()(1, 2)", false),
    row("Callable[[int, int], None]", "read()(*(1, 2))", false),
  ]);
});

describe("an attribute that a subclass sets in its body", () => {
  const declares = (type) => oven(`class Oven:\n    heat: ${type}`);
  const sets = (line) => uses(`class Gas(Oven):\n    ${line}`);
  testSemanticConflicts(service, declares("int"), [
    ["a value of the old type", declares("str"), sets("heat = 5"), "signature_changed Oven.heat"],
    ["the old annotation", declares("str"), sets("heat: int"), "signature_changed Oven.heat"],
    ["not for a wider type", declares("float | None"), sets("heat: int = 5")],
    ["not for a descriptor", declares("Gauge"), sets("heat = 5")],
    ["not for one of two values", declares("str"), sets('if False: heat = b"hot"\n    else: heat = "hot"')],
    ["not on a line that is ignored", declares("str"), sets("heat = 5  # type: ignore")],
  ]);
});

describe("a function in a class's variable", () => {
  const declares = (type) => oven(`from typing import ClassVar\nclass Oven:\n    hook: ${type}`);
  const calls = uses("def use(oven: Oven) -> None:\n    oven.hook(1)");
  const HOOK = "Callable[[Any, int], None]";
  testSemanticConflicts(service, declares("Any"), [
    ["is bound to the instance", declares(`ClassVar[${HOOK}]`), calls],
    ["unlike one in a field", declares(HOOK), calls, "signature_changed Oven.hook"],
  ]);
});

describe("None inside a literal", () => {
  const takes = (type) => oven(`def load(names: ${type}) -> None: ...`);
  const edits = [takes("list[str]"), uses("load([None])")];
  testSemanticConflicts(service, takes("Any"), [["is refused", ...edits, "signature_changed load"]]);
  testSemanticConflicts(service, { ...takes("Any"), "mypy.ini": "[mypy]\nstrict_optional = False\n" }, [
    ["unless mypy allows it", ...edits],
  ]);
});

test.each([
  ["tuple[int, int]", '(1, "rye")', "give tuple[int, int] in place of tuple[int, str]"],
  ["dict[str, Tray]", '{"top": 1}', "give dict[str, Tray] in place of dict[str, int]"],
  ["list[tuple[bytes]]", '[("rye",)]', "give list[tuple[bytes]] in place of list[tuple[str]]"],
  ["Callable[[], None]", "lambda tray: 1", "of 0 parameters in place of a function of 1 parameter"],
])("the fix for %s names what differs in %s", async (type, argument, advice) => {
  const takes = (wanted) => oven(`def load(value: ${wanted}) -> None: ...`);
  const repository = TestRepository.of({ main: takes("Any"), a: takes(type), b: uses(`load(${argument})`) });
  const { pairs } = await (await repository.registerWith(service)).report();
  expect(JSON.stringify(pairs[0].findings[0].fix)).toContain(advice);
});

describe("a class that gains an abstract method", () => {
  const BAKE = "    def bake(self): ...\n";
  const main = oven(
    `import abc\nclass Oven(abc.ABC):\n${BAKE}class Gas(Oven):\n${BAKE}Chosen: type[Oven] = Gas`,
  );
  const abstract = { "oven.py": ["ABC):\n", "ABC):\n    @abc.abstractmethod\n"] };
  testSemanticConflicts(service, main, [
    ["has no instances", abstract, uses("Oven()"), "signature_changed Oven.bake"],
    ["unlike a subclass that implements it", abstract, uses("Gas()")],
    ["or a test that patches the check away", abstract, uses("Oven.__abstractmethods__ = set()\nOven()")],
    ["or a variable that may hold one", abstract, uses("Chosen()")],
    [
      "or a class without ABC",
      { "oven.py": ["(abc.ABC):\n", ":\n    @abc.abstractmethod\n"] },
      uses("Oven()"),
    ],
  ]);
});

describe("a lost attribute of a class that may seem to have others", () => {
  const main = oven(`class Shift(dt.timedelta):
    LONGEST = 8${GAP}    days = 0${GAP}    def label(self):
        return "{self}".format(**locals()) + "locals()"`);
  const renames = (name) => ({ "oven.py": [`${name} =`, "other ="] });
  testSemanticConflicts(service, main, [
    ["is found", renames("LONGEST"), uses("Shift.LONGEST"), "missing_symbol Shift.LONGEST"],
    ["unless its base has it", renames("days"), uses("Shift().days")],
  ]);
});

describe("a class that fixes its attributes", () => {
  const main = oven(`from collections import namedtuple
from typing import final
Order = namedtuple("Order", ["loaves", "note"])${GAP}class Oven:
    # head${GAP}    def __init__(self):
        self.heat = 1${GAP}    def cool(self):
        pass`);
  const edit = (...change) => ({ "oven.py": change });
  const stores = edit("def cool(self):\n        pass", "def cool(self):\n        self.fan = True");
  const property = "@property\n    def fan(self): ...";
  testSemanticConflicts(service, main, [
    ["with slots", edit("# head", '__slots__ = ("heat",)'), stores, "signature_changed Oven"],
    [
      "with slots and a harmless decorator",
      edit("class Oven:\n    # head", '@final\nclass Oven:\n    __slots__ = ("heat",)'),
      stores,
      "signature_changed Oven",
    ],
    ["not with that slot", edit("# head", '__slots__ = ("heat", "fan")'), stores],
    ["not with more slots", edit("# head", '__slots__ = ["heat"]\n    __slots__ += ["fan"]'), stores],
    [
      "not with a plain subclass",
      {
        "oven.py": (text) =>
          text
            .replace("# head", '__slots__ = ("heat",)')
            .replace("Order = ", "class Gas(Oven): ...\nOrder = "),
      },
      stores,
    ],
    [
      "not with later defaults",
      edit('"note"])', '"note", "day"])\nOrder.__new__.__defaults__ = (1,)'),
      uses("Order(1, 2)"),
    ],
    ["not with a dict", edit("# head", '__slots__ = ("heat", "__dict__")'), stores],
    ["not with a setter", edit("# head", `${property}\n    @fan.setter\n    def fan(self, on): ...`), stores],
    [
      "a namedtuple that requires more",
      edit('"note"]', '"note", "day"]'),
      uses("Order(1, 2)"),
      "missing_member Order.day",
    ],
    ["not with a default", edit('"note"]', '"note", "day"], defaults=[1]'), uses("Order(1, 2)")],
    [
      "one that loses a field",
      edit('["loaves", "note"]', '"loaves, memo"'),
      uses("def use(order: Order):\n    order.note"),
      "missing_symbol Order.note",
    ],
  ]);
});

describe("a lost name beside a star import from another package", () => {
  const main = {
    "oven.py": "def bake(loaves): ...\n",
    "use.py": `from math import *\nfrom math import sqrt${GAP}from oven import bake${GAP}bake(1)${GAP}# more\n`,
  };
  const drops = (text) => text.replace("from oven import bake", "").replace("bake(1)", "");
  const calls = (name) => ({ "use.py": ["# more", `${name}(2)`] });
  testSemanticConflicts(service, main, [
    ["is found", { "use.py": drops }, calls("bake"), "missing_symbol bake"],
    ["not while that side still uses it", { "use.py": ["from oven import bake", ""] }, calls("bake")],
    [
      "not with a new star import",
      { "use.py": (text) => `from kiln import *\n${drops(text)}` },
      calls("bake"),
    ],
    ["not one of that package", { "use.py": ["from math import sqrt", ""] }, calls("sqrt")],
  ]);
});

describe("a decorator that now wants to be called first", () => {
  const takes = (type) => oven(`def task(what: ${type}) -> Any: ...`);
  const decorates = uses("@task\ndef nightly() -> None: ...");
  testSemanticConflicts(service, takes("Callable[..., Any]"), [
    ["with a name", takes("str | None = None"), decorates, "signature_changed task"],
    ["not with either", takes("str | Callable[..., Any]"), decorates],
  ]);
});

describe("the length of a value", () => {
  const main = oven(`class Oven:
    @property
    def trays(self):
        return []`);
  const measures = uses("len(Oven().trays)");
  testSemanticConflicts(service, main, [
    [
      "that becomes a method",
      { "oven.py": ["    @property\n", ""] },
      measures,
      "signature_changed Oven.trays",
    ],
    ["not one that becomes a tuple", { "oven.py": ["[]", "()"] }, measures],
  ]);
});

describe("a function that gains annotations", () => {
  const main = oven(`def bake(loaves):${GAP}    print(loaves)`);
  const returns = { "oven.py": ["print(loaves)", "print(loaves)\n    return 0"] };
  const gives = (type) => ({ "oven.py": ["(loaves):", `(loaves) -> ${type}:`] });
  testSemanticConflicts(service, main, [
    ["refuses a new return", gives("str"), returns, "signature_changed bake"],
    ["unless that fits", gives("int"), returns],
  ]);
});

describe("a name beside a star import that may supply any", () => {
  const main = {
    "events.py": `class Paused: ...${GAP}class Closed: ...\n`,
    "use.py": `from events import *\nfrom vendor import *${GAP}# Nothing is Paused here.\nprint(Closed)\n`,
  };
  const reads = { "use.py": ["print(Closed)", "print(Closed, Paused)"] };
  testSemanticConflicts(service, main, [
    ["is lost with its class", { "events.py": ["class Paused: ...", ""] }, reads, "missing_symbol Paused"],
    [
      "not when the module may make it",
      { "events.py": ["class Paused: ...", 'globals()["Paused"] = 1'] },
      reads,
    ],
  ]);
});
