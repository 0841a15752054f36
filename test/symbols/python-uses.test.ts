/** What the judge makes of the uses in one tree. A line that ends in `#!` must have a fault, and no other may. */
import { describe, expect, test } from "vitest";
import { Memo } from "../../src/cache/memo.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { siteLine } from "../../src/symbols/facts.ts";
import { judgeUse } from "../../src/symbols/judge-use.ts";
import { NameResolver } from "../../src/symbols/name-resolver.ts";
import { SourceTree } from "../../src/symbols/source-tree.ts";

const PATH = "test_it.py";
const IMPORTS = `
import attrs, attr, contextlib, dataclasses, enum, pydantic, pytest, unittest
from dataclasses import KW_ONLY, dataclass, field
from typing import Iterator, Self, cast
from unittest import mock
from library import Pen, Quill, Box
`;
const PENS = `
from typing import Iterator, Self
class Pen:
    ink: str
    def write(self, text: str, size: float = 1) -> int: ...
    def copy(self) -> Self: ...
    @classmethod
    def make(cls): return cls()
    def __enter__(self): return self
class Quill(Pen):
    def trim(self): ...
class Box:
    @property
    def first(self) -> "Pen": ...
    def __iter__(self) -> Iterator[Pen]: ...
    async def take(self) -> Pen: ...
    def find(self) -> Pen | None: ...
`;

function expectMarkedFaults(code: string, others = {}) {
  const text = IMPORTS + code;
  const objects = new Objects({ has: () => false, read: () => undefined });
  const entries = Object.entries({ "library.py": PENS, [PATH]: text, ...others }).map(([path, content]) => [
    path,
    { mode: Mode.file, oid: objects.write("blob", Buffer.from(content)) },
  ]);
  const files = new SourceTree(objects, new Memo(), editTree(objects, EMPTY_TREE, entries));
  const resolver = new NameResolver(files);
  const faulty = files.wholeFacts(PATH).uses.flatMap((use) => {
    const { fault } = judgeUse(resolver, PATH, use);
    return fault && fault.is !== "nowhere" ? use.sites.map(siteLine) : [];
  });
  const lines = text.split("\n");
  expect(lines.filter((_, index) => faulty.includes(index + 1))).toEqual(
    lines.filter((line) => line.endsWith("#!")),
  );
}

const cases = (rows) => test.each(rows)("%s", (_, ...sources) => expectMarkedFaults(...sources));

describe("a receiver's type follows from", () => {
  cases([
    [
      "annotations, results and containers",
      `
async def f(box: "Box", pens: list[Pen], named: dict[str, Pen], pair: tuple[Box, Pen], other):
    box.first.gone #!
    box.first.ink
    (await box.take()).gone #!
    [pen.gone for pen in box] #!
    pens[0].gone #!
    for name, pen in named.items():
        pen.gone #!
    a, b = pair
    a.first, b.ink
    b.first #!
    cast(Pen, other).gone #!
    other.gone, pens[1:].copy()`,
    ],
    [
      "Self, cls and with",
      `
Quill().copy().trim(), Quill.make().trim()
Pen.make().trim() #!
@contextlib.contextmanager
def lend():
    yield Pen()
def f():
    with Quill() as quill, lend() as pen:
        quill.trim()
        quill.gone #!
        pen.gone #!`,
    ],
    [
      "what a test's set-up assigns",
      `
class Tests(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.box = Box()
    def setUp(self):
        self.pen = Pen()
    def tearDown(self):
        self.pen = None
    def test_it(self):
        self.assertEqual(self.pen.ink, self.id())
        self.pen.gone #!
        self.box.gone #!
        self.assertSharp() #!`,
    ],
    [
      "the last assignment, and tests",
      `
def f(pen: Pen, flag):
    thing = Box()
    thing.ink #!
    thing = Pen()
    thing.ink
    if flag:
        thing = Box()
    thing.gone
    if isinstance(pen, Quill):
        pen.trim()
    pen.trim() #!
    if hasattr(pen, "cap"):
        pen.cap
    item = Pen()
    for _ in flag:
        item.first
        item = Box()
    late = Pen()
    def inner():
        late.first
    late = Box()
    assert isinstance(pen, Quill)
    pen.trim()`,
    ],
    [
      "a decorator that makes an object",
      `
def boxed(function):
    return Box()
@boxed
def job(): ...
job.find()
job.gone() #!`,
    ],
    [
      "a fixture",
      `
@pytest.fixture(name="pen")
def make_pen(box):
    return box.first
def test_a(pen, box, tmp_path):
    pen.gone #!
    box.gone #!
@pytest.mark.parametrize("pen,size", [])
def test_b(pen, size):
    pen.gone
def test_c(absent): ... #!
@mock.patch("library.Pen")
def test_d(patched): ...`,
      { "conftest.py": "import pytest, library\n@pytest.fixture\ndef box():\n    yield library.Box()\n" },
    ],
    [
      "not a fixture that a plugin may have",
      "def test_a(absent): ...",
      { "conftest.py": 'pytest_plugins = ["a"]' },
    ],
  ]);
});

describe("members", () => {
  cases([
    [
      "are hidden by what the source does not show",
      `
import outside
class A:
    def __getattr__(self, name): ...
class B(metaclass=outside.Meta): ...
class C:
    def __init__(self, name): setattr(self, name, 1)
@outside.register
class D: ...
class E(outside.Model): ...
class F:
    __slots__ = ("a",)
    def __init__(self, **all): self.__dict__.update(all)
class G(A): ...
class H: ...
H.late = 1
A().a, B(1).a, C("a").a, D(1).a, E(1).a, F().b, G().a, H().late, H.__name__
H().other #!`,
    ],
    [
      "may come from a subclass, unless a type checker reads the code",
      `
class Base:
    def run(self):
        self.step()
    def typed(self) -> None:
        self.step() #!
class Only(Base):
    def step(self): ...
Base().step() #!`,
    ],
    [
      "may be absent where the code expects that",
      `
def f(pen: Pen):
    try:
        pen.gone()
    except AttributeError:
        pen.older()
    with pytest.raises(TypeError):
        pen.write()
def g(pen):
    own = Pen()
    own.extra = 1
    own.extra`,
    ],
    [
      "are bound as Python binds them",
      `
class Nib(Pen):
    def __init__(self, width):
        super().__init__()
        super().__init__(width) #!
        Pen.write(self, "a")
        Pen.write(self) #!
        super().gone() #!
    def __call__(self, a): ...
    @staticmethod
    def plain(a): ...
Nib(1)(2), Nib.plain(1), Nib(1).plain(1), Nib(*[1])
Nib(1)() #!
Nib(1, wide=1, **{}) #!`,
    ],
    [
      "of inner classes are followed too",
      `
class Desk:
    class Side(enum.Enum):
        LEFT = 1
Desk.Side.LEFT
Desk.Side.RIGHT #!
def test_it():
    class Nib(Pen):
        def write(self): ... #!
        def dip(self):
            self.wet = self.ink
            self.gone() #!
    Nib().wet
    Nib(1) #!`,
    ],
    [
      "must allow what is done with them",
      `
class Desk:
    @property
    def size(self) -> int: ...
    def corners(self, flag):
        if flag:
            return 0, 0
        return flag, Pen()
async def f(desk: Desk, box: Box):
    a, b = desk.corners(1)
    a, *others = desk.corners(1)
    a, b, c = desk.corners(1) #!
    a, b = Pen().copy() #!
    desk.size() #!
    desk.size = 1 #!
    await box.take()
    box.take().ink #!
    await Pen().write("a") #!`,
    ],
    [
      "that a patch names must exist",
      `
mock.patch("library.Pen.write"), mock.patch("library.open"), mock.patch("library.gone", create=True)
mock.patch("library.gone") #!
mock.patch.object(Pen, "write")
mock.patch.object(Pen, "gone") #!
def test_it(monkeypatch):
    monkeypatch.setattr(Pen, "absent", 1, raising=False)
    monkeypatch.setattr("library.Box.gone", 1) #!`,
    ],
    [
      "that override must fit",
      `
from typing import override
class A(Pen):
    def write(self, words: str, size: float = 2, bold: bool = False) -> bool: ...
class B(Pen):
    def write(self, text: str) -> int: ... #!
class C(Pen):
    def write(self, text: str, size: float = 1) -> str: ... #!
    @override
    def gone(self): ... #!`,
    ],
  ]);
});

describe("fields make the constructor of", () => {
  cases([
    [
      "a dataclass",
      `
from typing import ClassVar
@dataclass
class A:
    a: int
    shared: ClassVar[int]
    b: list = field(default_factory=list)
    c: int = field(init=False)
@dataclass(kw_only=True)
class B(A):
    d: int
A(1), A(1, []), B(1, d=2), dataclasses.replace(A(1), b=[])
A(1, c=2) #!
A("1") #!
B(1) #!
B(1, [], 2) #!
dataclasses.replace(A(1), gone=[]) #!`,
    ],
    [
      "an attrs class",
      `
@attrs.define
class A:
    _a: int
    b: int = attrs.field()
    @b.default
    def _b(self): ...
@attr.s
class B:
    a = attr.ib()
    b: int = 0
A(a=1), B(1)
A(_a=1) #!
B(1, b=2) #!`,
    ],
    [
      "a pydantic model",
      `
class A(pydantic.BaseModel):
    a: int
    b: int = pydantic.Field(default=1)
class Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid")
class B(Strict):
    a: int = pydantic.Field(...)
class C(Strict):
    a: int = pydantic.Field(alias="b")
A(a="1", other=2).model_dump(), B(a=1), C(b=1)
A() #!
A(a=1).gone #!
B(a=1, other=2) #!`,
    ],
    [
      "a NamedTuple and a TypedDict",
      `
from typing import NamedTuple, TypedDict
class A(NamedTuple):
    a: int
class B(TypedDict, total=False):
    a: int
class C(B):
    b: int
A(a=1)._replace(a=2), C(b=1), C({"b": 1})
A(b=1) #!
def f(c: C) -> C:
    c["a"], c.get("gone")
    c["gone"] #!
    if "other" in c:
        c["other"]
    spread: C = {**c}
    wrong: C = {"b": 1, "gone": 2} #!
    return {"a": 1} #!`,
    ],
  ]);
});

describe("a type checker is sure", () => {
  const UNANNOTATED = "def f():\n    Pen().write(1)";
  cases([
    [
      "of assert_never",
      `
from typing import assert_never
class Tone(enum.Enum):
    DARK = 1
    PALE = 2
    LIGHT = 2
Tool = Pen | Box | None
def a(tone: Tone):
    if tone is Tone.DARK:
        return
    if tone in (Tone.PALE,):
        return
    assert_never(tone)
def b(tone: Tone, flag):
    match tone:
        case Tone.DARK: ...
        case Tone.PALE if flag: ...
        case other: assert_never(other) #!
def c(tool: Tool):
    match tool:
        case Pen() | Box() | None: ...
        case _: assert_never(tool)
def d(tool: Tool):
    if isinstance(tool, Pen): ...
    elif tool is None: ...
    else: assert_never(tool) #!`,
    ],
    [
      "of types that have nothing in common",
      `
def f(pen: Pen, unknown) -> Pen:
    pen.write("a", 2), pen.write(unknown)
    pen.write(1) #!
    pen.write("a", size="b") #!
    pen.write(1)  # type: ignore[arg-type]
    pen.ink = 1 #!
    text: str = pen.write("a") #!
    if unknown:
        return Quill()
    return Box() #!`,
    ],
    [
      "of None, until the code tests for it",
      `
def f(box: Box) -> Pen:
    box.find().ink #!
    if pen := box.find():
        pen.ink
    other = box.find()
    other and other.ink
    if other is None:
        other = Pen()
    return other`,
    ],
    [
      "of a new value that narrows a variable",
      `
def f(pen: Pen, box: Box | None = None) -> None:
    box.first #!
    box = None
    pen = Quill()
    pen.trim()
    pen = Box() #!`,
    ],
    ["of nothing in a function without annotations", UNANNOTATED],
    ["of that too when it is strict", `${UNANNOTATED} #!`, { "mypy.ini": "[mypy]\nstrict = True\n" }],
    [
      "of that too when it is strict for the module",
      `${UNANNOTATED} #!`,
      { "setup.cfg": "[mypy-shop.*,test_it]\ncheck_untyped_defs = True\n" },
    ],
    [
      "of that too when an override lists it",
      `${UNANNOTATED} #!`,
      {
        "pyproject.toml":
          '[[tool.mypy.overrides]]\nmodule = [\n "test_it.*",\n]\ncheck_untyped_defs = true\n',
      },
    ],
    [
      "of nothing when it is strict for other modules",
      UNANNOTATED,
      { "setup.cfg": "[mypy-shop.*]\ncheck_untyped_defs = True\n[mypy-test_it]\nwarn_unreachable = True\n" },
    ],
    [
      "of classes, tuples and what is awaited",
      `
from typing import Awaitable
def hold(pen: Pen, later: Awaitable[Pen], pair: tuple[int, str]) -> None: ...
async def pack() -> Box: ...
def f(box: Box, pair: tuple[int, str], longer: tuple[int, str, str], swapped: tuple[str, int]) -> None:
    hold(Pen(), box.take(), pair)
    hold(Pen, box.take(), pair) #!
    hold(Pen(), pack(), pair) #!
    hold(Pen(), Pen(), pair) #!
    hold(Pen(), box.take(), longer) #!
    hold(Pen(), box.take(), swapped) #!`,
    ],
  ]);
});

describe("special methods", () => {
  cases([
    [
      "of a class",
      `
class Row:
    def __getitem__(self, key): ...
    def __call__(self): ...
class Remote(unknown.Base): ... #!
async def f(box: Box, pen: Pen, row: Row, remote: Remote):
    with pen, remote: pass
    with box: pass #!
    async with pen: pass #!
    for _ in box: pass
    for _ in row: pass
    for _ in pen: pass #!
    print([one async for one in box]) #!
    print(row["a"], remote["a"], row())
    print(pen["a"]) #!
    row["a"] = 1 #!
    box.first() #!
    with pytest.raises(TypeError):
        box.first()`,
    ],
    [
      "that a subclass has",
      `
class Shape: ...
class Circle(Shape):
    def __enter__(self): ...
def make() -> Shape: ...
def f():
    with make(): pass
def g() -> None:
    with make(): pass #!`,
    ],
    [
      "of generators and context managers",
      `
from typing import AsyncIterator
async def later() -> AsyncIterator[Pen]:
    yield Pen()
def now() -> Iterator[Pen]:
    yield Pen()
@contextlib.asynccontextmanager
async def lend():
    yield Pen()
async def f():
    async for pen in later(): pen.write("a")
    for _ in later(): pass #!
    async for _ in now(): pass #!
    await later() #!
    async with lend() as pen: pen.nib #!
    async with lend(): pass
    with lend(): pass #!`,
    ],
    [
      "of a method that is not called",
      `
def f(pen: Pen):
    print(pen.copy().ink, pen.copy.__name__, pen.copy.call_count)
    print(pen.copy.ink) #!
    for _ in pen.copy: pass #!`,
    ],
  ]);
});
