import { expect, test } from "vitest";
import { extractGo } from "../../src/symbols/languages/go/extract/file.ts";

const inBody = (statements) => `func f() {\n${statements}\n}`;
const isUsed = (text, name) => extractGo(text).uses.some((use) => use.name === name);

test.each([
  "type Set[T comparable] map[T]Marker",
  "type Tree[K ~int | ~string, V *Marker,] struct{ left *Tree[K, V] }",
  "type Row [N * 2]Marker",
  "type Alias[T any] = List[T, Marker]",
  'type S struct {\n\tList[Marker]\n\t*p.T `json:"t"`\n\ta, b [2]int\n\tc []int\n}',
  "type Number interface{ ~int | Marker; Add(Number) Number }",
  "func g(List[int], ...Marker) (n int, _ error)",
  "func (c *Cache[_, V]) get(chan<- <-chan Marker) func() func() {}",
  "var größe, _1 = 0x1p-2 + 0b1_0 + 0o7 + .5e3i + '\\'' + '😀', Marker",
  "const (\n\ta = Marker /* a line's end\n\t*/ b\n)",
  inBody("p := new(Marker + 1)"),
  inBody("make, nil := 1, true\n_ = Marker"),
  inBody("for range Marker {\n}\nfor ; ; {\n}\nfor x = range (T{}) {\n}"),
  inBody("if v := []int{1}[0]; v == (T{}).x && func() bool { return T{} == Marker }() {\n} else if ok {\n}"),
  inBody("switch x := 1; y := z.(type) {\ncase nil, []Marker:\n\tfallthrough\ndefault:\n}"),
  inBody("select {\ncase v, ok := <-Marker:\ncase c <- 1:\ndefault:\n}"),
  inBody("outer:\n\tfor {\n\t\tcontinue outer\n\t}\n\t_ = s[:1:Marker]\nend:"),
  inBody("_ = (<-chan int)(Map[int, []string](Marker, xs...))"),
  inBody(`_ = ${'"a" + '.repeat(20_000)}Marker`),
])("valid source is read to its end: %#", (declaration) => {
  const text = `package p\n${declaration}`;
  for (const saved of [text, `${text}\n`.replaceAll("\n", "\r\n")])
    expect(isUsed(saved, "Marker")).toBe(true);
});

test.each([
  ["func f() {", 2],
  ["x := 1", 2],
  ['var a = 1\nimport "fmt"', 3],
  ["var a", 2],
  ['var a = "one\n"', 2],
  ['var a = "\\q"', 2],
  ["var a = 'ab'", 2],
  ["var a = 1 /* open", 2],
  ["var a = []int{\n\t1\n}", 3],
  ["var a = f(1 2)", 2],
  ["var a = b[]", 2],
  ["var a = b ? 1 : 2", 2],
  ["func f(a int, b)", 2],
  ["func f()\n{\n}", 3],
  [inBody("if a {\n}\nelse {\n}"), 5],
  [inBody("if a := 1 {\n}"), 3],
  [inBody("defer a"), 3],
  [inBody("a, b"), 3],
  [inBody("case 1:"), 3],
  ["<<<<<<< HEAD\nvar a int", 2],
])("invalid source is refused: %j", (declaration, line) => {
  expect(() => extractGo(`package p\n${declaration}`)).toThrow(`it does not parse at line ${line}`);
});

test("a file needs its package clause", () => {
  expect(() => extractGo("func f() {}\n")).toThrow("it does not parse at line 1");
});

test.each([
  ["a := 1\na = 2", ["a"]],
  ["a, b := 1, 2\na, c := b, 3\nprintln(c)", ["a"]],
  ["for i, v := range xs {\n\tprintln(v)\n}", ["i"]],
  ["switch v := x.(type) {\ncase int:\n}", ["v"]],
  ["switch v := x.(type) {\ncase int:\ndefault:\n\tprintln(v)\n}", []],
  ["a := 1\n{\n\ta := 2\n\tprintln(a)\n}", ["a"]],
  ["a, b, c := 1, T{}, 2\na++\nb.x = 1\n_ = M{c: 1}", []],
  ["const a = 1\ntype b int", []],
])("the unused locals of %j", (statements, names) => {
  expect(extractGo(`package p\n${inBody(statements)}`).unused.map(({ name }) => name)).toEqual(names);
});
