import { expect, test } from "vitest";
import { DoesNotParse } from "../../src/symbols/facts.ts";
import { extractJava } from "../../src/symbols/languages/java/extract.ts";
import { findJavaFault } from "../../src/symbols/languages/java/second-opinion.ts";

const inMethod = (code) => `class A {\n  void f() {\n    ${code}\n  }\n}\n`;

function refusalOf(text) {
  try {
    extractJava(text);
  } catch (error) {
    if (error instanceof DoesNotParse) return error;
    throw error;
  }
}

test.each([
  'String s = """\n  a "b" \\""" // c\n  """ + used;',
  "long n = 0x1.8p-1 + 1_000L + .5e+3f + 0b10 + '\\'' + '\\u005c\\u005c' + used;",
  "Map<String, List<int[]>> m = a >>> b >= c ? (Runnable & Serializable) () -> {} : used;",
  "n >>>= (a) - (int) -b + (c < d ? e : used);",
  "f(a < b, c > used);",
  "g(List<String>::new, int[]::new, int[].class, this::<A>f, A.super::f, used);",
  "Object o = outer.new Inner<>() {}, p = new int @X [2][], q = new int[] {,}, r = used;",
  "int n = switch (o) { case Dot(var x, _) when x > (y) -> 1; case null, default -> { yield (used); } };",
  "switch (n) { case A: case B: r = () -> used; break; default: }",
  "if (!(o instanceof final Dot dot)) return; else used++;",
  "record Pair<T>(T a, T... b) { Pair { used = 1; } } enum E {,} interface I {}",
  "int record = 1, sealed = 2, when = 3, non = 4; record = non-sealed; yield(); yield = used;",
  "outer: for (final var x : xs) try (a; var b = c;) { continue outer; } catch (A | B _) { assert used : 1; }",
  "java.util.@X List<@X(1) ? extends @X A> größe = used;",
])("valid Java is read: %s", (code) => {
  expect(extractJava(inMethod(code)).uses.map(({ name }) => name)).toContain("used");
});

test.each([
  "@Deprecated open module a.b { requires transitive c; provides d.E with f.G; }",
  "@Marked package a;",
  "import module java.base;\nvoid main() { IO.println(1); }",
  "public abstract sealed class A permits B { non-sealed class B extends A { B(A A.this) { int n; super(); } } }",
  "@interface A { int[] n()[] default {{1}, {2},}; }",
  "enum A { B { }, C(1), ; <T> A(T t) {} };;",
  "",
])("a whole file is read: %s", (text) => {
  expect(extractJava(text).repeats).toEqual([]);
});

test.each([
  ["g(1;", 4, "} does not close the ( of line 3"],
  ["int n = ;", 3, "nothing follows ="],
  ['String s = "a;', 3, '" is never closed'],
  ["int n = 1\n    int m = 2;", 3, "a semicolon is missing"],
  ["g()\n    return;", 3, "a semicolon is missing"],
])("a fault is proven: %s", (code, line, why) => {
  const text = inMethod(code);
  expect(findJavaFault(text, refusalOf(text))).toEqual({ line, why: `syntax error: ${why}` });
});

test.each(['String s = STR."\\{a}";', "with (a) { b = 1; }"])(
  "syntax that may be another version's is not: %s",
  (code) => {
    const text = inMethod(code);
    expect(findJavaFault(text, refusalOf(text))).toBeUndefined();
  },
);
