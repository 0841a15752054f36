import { describe } from "vitest";
import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const IMPORTS = `import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
`;
const CLASSES = `class Tray:\n    pass${GAP}class Rack:\n    def __iter__(self): ...${GAP}`;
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
    row("str", "read().decode()", true),
    row("bytes", "read().decode()", false),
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
    ["not on a line that is ignored", declares("str"), sets("heat = 5  # type: ignore")],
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
