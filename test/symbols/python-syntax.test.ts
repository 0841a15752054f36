import { expect, test } from "vitest";
import { DoesNotParse } from "../../src/symbols/facts.ts";
import { extractPython } from "../../src/symbols/languages/python/extract/index.ts";

test.each([
  "match a:\n    case {}: pass\n    case [] | (-1+2j, *_) | A.B(c=None) as d if e: used()\n",
  "match = type = case = print = used\nmatch(a)\nmatch[a]: int = 1\n",
  "x: tuple[int, *used]\n",
  "def f[T: int = int, *Ts, **P](a, /, *args: *Ts, b=1, **c): used(*args)\n",
  "type Pair[T] = tuple[T, used]\n",
  "codes = {\n    A.B: lambda a: f'\\x1b[{a+1}G',\n    A.C: lambda a, /: f\"\\x1b]0;{used}\\x07\",\n}\n",
  'x = f"{a["b"]!r:>{used}} {{ \\N{EM DASH} {c = } {(lambda: 1)()} {d:%H:%M} {e!=f}"\n',
  "x = t'{used}' rt'\\{a}'\ny = f'''{\n  a # note\n}'''\n",
  "with (a as b, used as c,): pass\nwith (a, b) as c, (d): pass\n",
  "try: pass\nexcept* A: pass\ntry: pass\nexcept A, used: pass\n",
  "async def f():\n    yield\n    return [a async for a, *b in await used if a if not b]\n",
  "@a[0].b or used\nclass A(*b, c=1): x = 1.; y = 1if a else.5e-3j; z = 0x_f,\n",
  "x = a[::, b:=1, ...] @ -used ** ~b not in c is not d\ndel (a), [b.c]\n",
  "\uFEFFif a:\r\n\tb = 1 + \\\r\n 2\r\n  # note\r\n\f\r\n\tgröße = used",
  "from ... import (a as b,)\nprint 'old', used\n",
])("valid Python is read: %j", (text) => {
  expect(extractPython(text).uses.map(({ name }) => name)).toContain("used");
});

test.each([
  "f(a b)",
  "f(a=1, b)",
  "f(a for a in b, c)",
  "f() = 1",
  "a, b += 1",
  "def f(a=1, b): pass",
  "def f(*): pass",
  "if a: pass\\ ",
  "  b = 1",
  "else: pass",
  "x = 'one",
  "x = f'{a'",
  "x = f'}'",
  "x = f'{}'",
  "x = b'a' 'b'",
  "x = 0777",
  "x = (1]",
  "x = a if b",
  "x = $a",
  "import a.b as c.d",
  "from a import",
  "class: pass",
  "<<<<<<< HEAD",
])("invalid Python is refused at its line: %j", (line) => {
  expect(() => extractPython(`a = 1\n${line}\nb = 2\n`)).toThrow(new DoesNotParse(2));
});

test("tabs and spaces that Python cannot compare are refused", () => {
  expect(() => extractPython("if a:\n\tb\n        c\n")).toThrow(new DoesNotParse(3));
});
