import { describe, expect, test } from "vitest";
import { Memo } from "../../src/cache/memo.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { findGoFault } from "../../src/symbols/languages/go/second-opinion.ts";
import { findPythonFault } from "../../src/symbols/languages/python/second-opinion.ts";
import { isFixture } from "../../src/symbols/proof/fixtures.ts";
import { provenFaultAt } from "../../src/symbols/proof/proven-fault.ts";
import { SourceTree } from "../../src/symbols/source-tree.ts";

const MARKERS = ["<<<<<<< HEAD", "one", "=======", "two", ">>>>>>> other", ""].join("\n");

function faultOf(path, text) {
  const objects = new Objects({ has: () => false, read: () => undefined });
  const entry = { mode: Mode.file, oid: objects.write("blob", Buffer.from(text)) };
  return provenFaultAt(
    new SourceTree(objects, new Memo(), editTree(objects, EMPTY_TREE, [[path, entry]])),
    path,
  );
}

describe("a file is proven broken", () => {
  test.each([
    ["a.ts", "let a;\nexport const = ;\n", 2, "unexpected token"],
    ["a.tsx", "export function f( {\n  return <p>Don't</p>;\n}\n", 2, "syntax error"],
    ["a.js", "const a = 'one\nconst b = 2;\n", 1, "unterminated string"],
    ["package.json", '{\n"a": 1\n"b": 2 }', 3, "not JSON"],
    ["a.py", "x = 1\ndef f(:\n    pass\n", 2, "( is never closed"],
    ["a.py", "def f()\n    pass\n", 1, "def lacks its colon"],
    ["a.py", "x = 1\ny =\n", 2, "nothing follows ="],
    ["a.py", "x = [1,\n  2\n  3]\n", 3, "no operator or comma"],
    ["a.py", "if x:\npass\n", 2, "not indented"],
    ["a.py", 'x = """one\n', 1, '""" is never closed'],
    ["a.py", '""``a`` is b."""\n', 1, '""" is never closed'],
    ["a.go", "package p\nfunc f() {\n\tg(1}\n", 3, "} does not close the ( of line 3"],
    ["a.go", "package p\nfunc f() {\n\tx :=\n}\n", 3, "nothing follows :="],
    ["a.go", "package p\nfnuc f() {}\n", 2, "outside any function"],
    ...["a.ts", "a.py", "a.go", "a.rs", "a.json", "a.yml", "yarn.lock", "go.mod", "requirements.txt"].map(
      (path) => [path, `\n${MARKERS}`, 2, "conflict markers"],
    ),
  ])("%s: %j", (path, text, line, why) => {
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`])
      expect(faultOf(path, saved)).toEqual({ line, why: expect.stringContaining(why) });
  });
});

describe("there is no proof", () => {
  test.each([
    ["Flow", "a.js", "function f(x: ?number): %checks { return !!x; }\n"],
    ["newer Flow", "a.js", "// @flow\ncomponent Title(text: string) {}\n"],
    ["a proposal", "a.js", "const a = do { 1; };\n"],
    ["a translation", "de.ts", '<?xml version="1.0"?>\n<TS></TS>\n'],
    ["a template", "a.js", "const a = <%= value %>;\n"],
    ["Python 2", "a.py", 'print "a" % 0777L\nexec "b" in c\n'],
    ["a Go file that no build includes", "a.go", "//go:build ignore\n\npackage p\nfunc (\n"],
    ["markers in a template string", "a.ts", `const a = \`\n${MARKERS}\`;\n`],
    ["markers in a string, before a fault of Babel's", "a.js", `const a: string = \`\n${MARKERS}\`;\n`],
    ["markers in a raw string", "a.rs", `const A: &str = r#"\n${MARKERS}"#;\n`],
    ["markers in a here document", "a.sh", `cat <<'END'\n${MARKERS}END\n`],
    ["markers in a comment", "a.c", `/*\n${MARKERS}*/\n`],
    ["markers in prose", "a.md", MARKERS],
    ["a line of arrows", "a.rs", "<<<<<<<\n"],
  ])("in %s", (_, path, text) => {
    expect(faultOf(path, text)).toBeUndefined();
  });

  test.each([
    'x = f"{a["b"]}"\n',
    "match a:\n    case b if c: pass\n    case _: type T = int\n",
    'x = 1if a else"b" "c"\ny = a or"b"\n',
    "def f(a, /, *, b): return a[::, ...]\nfrom . import (a, b,)\n",
    "x = (1 +\n  2) \\\n   + 3\n",
  ])("from the tokens of valid Python: %j", (text) => {
    expect(findPythonFault(text)).toBeUndefined();
  });

  test.each([
    'package p\nvar a = \'"\' +\n\t0x1p-2\ntype T[P ~int | *T] struct { a, b int `x:"("` }\n',
    "package p; func f(a ...int) { for i := 0; ; i++ { g(a...); <-c } }\n/* ( */\n",
  ])("from the tokens of valid Go: %j", (text) => {
    expect(findGoFault(text)).toBeUndefined();
  });
});

test("a fixture is told from a test and from source by its path", () => {
  const fixtures = ["test/fixtures/a.ts", "p/testdata/a.go", "tests/data/a.py", "tests/invalid_syntax.py"];
  const others = [
    "src/broken.ts",
    "tests/test_errors.py",
    "test/broken.test.ts",
    "tests/fixtures.py",
    "data/a.py",
  ];
  expect([...fixtures, ...others].filter(isFixture)).toEqual(fixtures);
});
