/** Values whose type no single annotation tells: alternatives, inner functions and the items of named tuples. */
import { file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "kiln/__init__.py": "",
  "kiln/oven.py": file(
    "import threading\nfrom functools import lru_cache\nfrom typing import Callable, NamedTuple, TextIO",
    "class Oven:\n    heat = 0",
    "    def bake(self, loaves: int) -> None:\n        pass",
    "class Gas(Oven):\n    def bake(self, loaves: int | None) -> None:\n        pass",
    "class Lamp:\n    heat = 0",
    "def light() -> Oven:\n    return Oven()",
    "class Shop:\n    def __init__(self, oven: Oven | None = None) -> None:\n        self.oven = oven or Oven()",
    "    def renew(self) -> None:\n        self.spare = self.spare or Oven()",
    "    def swap(self) -> None:\n        self.other = light()\n        self.other = Oven()",
    "class Batch(NamedTuple):\n    oven: Oven\n    loaves: int",
    "def plan() -> Batch:\n    raise NotImplementedError",
    "@lru_cache\ndef price():\n    return 1",
    "def save(target: str) -> None:\n    pass",
    "def watch(on_done: Callable[[int], None]) -> None:\n    pass",
    "class Timer(threading.Thread):\n    def ring(self, loud):\n        pass",
    "    def run(self):\n        pass",
    "class Clerk:\n    def count(self, till) -> None:\n        total = 1",
    "        def add(price):\n            pass",
    "        print(total)  # end",
    "    def greet(self, oven):\n        print()",
    "        print()  # last",
  ),
  "tests/conftest.py": file(
    "import pytest\nfrom kiln.oven import Oven",
    "@pytest.fixture\ndef make_oven():\n    def make(heat=0):\n        return Oven()\n    return make",
  ),
};
const oven = (edit) => ({ "kiln/oven.py": edit });
const uses = (body, parameters = "") => ({
  "tests/test_new.py": `from kiln.oven import *\n\ndef test_new(${parameters}) -> None:\n    ${body}\n`,
});
const cools = oven(["class Oven:\n    heat", "class Oven:\n    warmth"]);
const LOST = "missing_symbol Oven.heat";
const counts = (line) => oven(["print(total)  # end", `print(total)  # end\n        ${line}`]);
const grows = oven([
  "    oven: Oven\n    loaves: int",
  "    oven: Oven\n    loaves: int\n    rolls: int = 0",
]);

const service = useService();

testSemanticConflicts(service, main, [
  ["an attribute that is set by or", cools, uses("print(Shop().oven.heat)"), LOST],
  ["one that is set in two ways", cools, uses("print(Shop().other.heat)"), LOST],
  ["one that is set from itself", cools, uses("print(Shop().spare.heat)")],
  [
    "a local that is set in two ways",
    cools,
    uses("x = light()\n    if x:\n        x = Oven()\n    x.heat"),
    LOST,
  ],
  ["a conditional of one class", cools, uses("print((light() if price() else Oven()).heat)"), LOST],
  [
    "a local of either of two classes",
    cools,
    uses("x = light() or Lamp()\n    if not isinstance(x, Oven):\n        x.heat"),
  ],
  [
    "a list with an empty default",
    cools,
    uses("for x in ovens or []:\n        x.heat", "ovens: list[Oven] = []"),
    LOST,
  ],

  [
    "a list whose default holds another class",
    cools,
    uses("(ovens or [Lamp()])[0].heat", "ovens: list[Oven] = []"),
  ],
  [
    "a class attribute under a decorator that is not known",
    cools,
    oven([
      "    def bake(self, loaves: int) ->",
      "    @classproperty\n    def top(cls):\n        return cls(), cls.heat\n\n    def bake(self, loaves: int) ->",
    ]),
    LOST,
  ],

  ["a named tuple that gains an item", grows, uses("oven, loaves = plan()"), "signature_changed Batch"],
  ["the same, with a starred target", grows, uses("oven, *rest = plan()")],
  ["an item of a named tuple", cools, uses("oven, loaves = plan()\n    oven.heat"), LOST],

  [
    "a function that loses its cache",
    oven(["@lru_cache\n", ""]),
    uses("price.cache_clear()"),
    "signature_changed price",
  ],
  [
    "one that is given the member by hand",
    oven((text) => `${text.replace("@lru_cache\n", "")}price.cache_clear = print\n`),
    uses("price.cache_clear()"),
  ],
  [
    "a path where a stream is now wanted",
    oven(["target: str", "target: TextIO"]),
    uses('save("a")'),
    "signature_changed save",
  ],
  ["a path where a stream is wanted too", oven(["target: str", "target: str | TextIO"]), uses('save("a")')],
  [
    "a method of a thread, passed on",
    oven(["def ring", "def buzz"]),
    uses("print(Timer().ring)"),
    "missing_symbol Timer.ring",
  ],
  ["a method that every thread has", oven(["def run", "def go"]), uses("print(Timer().run)")],

  [
    "an inner function that gains a parameter",
    oven(["add(price)", "add(price, tax)"]),
    counts("add(1)"),
    "signature_changed Clerk.count",
  ],
  ["one that gains a default", oven(["add(price)", "add(price, tax=0)"]), counts("add(1)")],
  [
    "one whose keyword is renamed",
    oven(["add(price)", "add(cost)"]),
    counts("add(price=1)"),
    "signature_changed Clerk.count",
  ],
  [
    "one that is decorated",
    oven(["        def add(price)", "        @watch\n        def add(price, tax)"]),
    counts("add(1)"),
  ],
  [
    "a fixture's factory that loses a default",
    { "tests/conftest.py": ["heat=0", "heat"] },
    uses("make_oven()", "make_oven"),
    "signature_changed make_oven",
  ],
  ["a member of what that factory makes", cools, uses("make_oven().heat", "make_oven"), LOST],
  [
    "an inner function as a callback",
    oven(["Callable[[int], None]", "Callable[[int, int], None]"]),
    uses("def done(count): pass\n    watch(done)"),
    "signature_changed watch",
  ],
  [
    "a local of another type",
    oven(["total = 1", 'total = "1"']),
    counts("Oven().bake(total)"),
    "signature_changed Clerk.count",
  ],
  [
    "a parameter that gains a type without the member",
    oven(["greet(self, oven):", "greet(self, oven: Lamp) -> None:"]),
    oven(["print()  # last", "print()  # last\n        print(oven.door)"]),
    "signature_changed Clerk.greet",
  ],
  [
    "an override that is dropped, and took more than the inherited method",
    oven(["    def bake(self, loaves: int | None) -> None:\n        pass", "    pass"]),
    uses("Gas().bake(None)"),
    "missing_symbol Gas.bake",
  ],
  [
    "a function that moves and changes a type at once",
    {
      "kiln/oven.py": ["def save(target: str) -> None:\n    pass", "from .disk import save"],
      "kiln/disk.py": "def save(target: int) -> None:\n    pass\n",
    },
    uses('save("a")'),
    "signature_changed save",
  ],
  [
    "an override without annotations that needs a parameter which its base drops",
    oven(["def ring(self, loud):", "def ring(self):"]),
    {
      "alarm.py":
        "from kiln.oven import Timer\n\nclass Alarm(Timer):\n    def ring(self, loud):\n        pass\n",
    },
    "signature_changed Timer.ring",
  ],
  [
    "a package beside a module of its name",
    { "kiln.py": "" },
    { "use.py": "import kiln.oven\n\nkiln.oven.light()\n" },
  ],
]);

testSemanticConflicts(
  service,
  main,
  [
    [
      "a method of a local of either of two classes, which counts by its name",
      oven(["def ring", "def buzz"]),
      uses("x = Timer() or Lamp()\n    x.ring(1)"),
      "missing_symbol Timer.ring",
    ],
  ],
  { inBase: false },
);
