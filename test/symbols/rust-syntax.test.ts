import { expect, test } from "vitest";
import { DoesNotParse } from "../../src/symbols/facts.ts";
import { RUST } from "../../src/symbols/languages/rust/index.ts";

const { read, secondOpinion } = RUST.extractor("a.rs");

function refusalOf(text) {
  try {
    read(text);
  } catch (error) {
    return error;
  }
}

const inBody = (text) => `async fn f() { ${text} }`;

test.each([
  ["a script's first lines", "#!/usr/bin/env cargo\n---\n[dependencies]\n---\n#![allow(unused)]"],
  ["nested comments", "/* a /* b */ ' */"],
  ["strings and characters", inBody(String.raw`(r##"a"#"##, b'\'', '"', c"x", "\\", '\u{1F600}', 'é');`)],
  ["numbers beside dots", inBody("(1..2, 1.max(2), t.0.1, 1., 1e-3f32, 0xfe_u8);")],
  ["raw and foreign names", "fn r#match(größe: u8) {}"],
  [
    "let chains and let else",
    inBody("if let A(b) = c && b > 1 && let [d, ..] = e {} let Some(x) = y else { return };"),
  ],
  ["closures", inBody("(async |a| a, move || {}, for<'a> |b: &'a u8| -> u8 { *b }, |_| ());")],
  [
    "shifts and comparisons beside generics",
    inBody("let a: Vec<Vec<u8>>= b::<u8>() >> 1 >= c << 2; a >>= 1;"),
  ],
  ["a block that ends its statement", inBody("match a {} *b = 1; if c {} [d] = e; unsafe { f }.g();")],
  [
    "labels, ranges and raw borrows",
    inBody("'a: for _ in 0.. { break 'a } (&raw const b, ..=c, const { 1 });"),
  ],
  [
    "patterns",
    inBody("match a { | -1..=2 | ..0 | 5.. => {} &(ref mut b, ..) => {} c @ [_, d @ ..] if e => {} }"),
  ],
  ["foreign items", 'unsafe extern "C" { pub safe fn a(b: u8, ...); safe static C: u8; }'],
  [
    "bounds",
    "fn a<'b, const N: usize, T: ?Sized + for<'c> Fn(&'c u8) -> u8>() -> impl A<B<'b>: C> + use<'b> {}",
  ],
  ["associated types", "trait A { type B<'c>: D where Self: 'c; fn e(u8, &str); }"],
  ["weak keywords", "union A { b: u8 } fn union(default: u8, dyn: u8) { auto(safe) }"],
  ["a macro whose input is no Rust", "a! { <b> => $ # } macro_rules! c { ($($d:tt)*) => {} }"],
])("%s parse, and the item after them is read", (_, text) => {
  const source = `${text}\nstruct Last;`;
  for (const saved of [source, `\ufeff${source.replaceAll("\n", "\r\n")}`])
    expect(read(saved).declarations.at(-1)).toMatchObject({ name: "Last", line: source.split("\n").length });
});

test.each([
  ["fn a() {\n  b(1];\n}", 2, "syntax error: ] does not close the ( of line 2"],
  ["\nfn a() {\n", 2, "syntax error: { is never closed"],
  ['const A: &str = "b;\n', 1, 'syntax error: " is never closed'],
  ["fn a() {\n  let b = ;\n}", 2, undefined],
])("%j is refused, and is called broken only for its tokens", (text, line, why) => {
  const refusal = refusalOf(text);
  expect(refusal).toBeInstanceOf(DoesNotParse);
  expect(refusal.line).toBe(line);
  expect(secondOpinion(text, refusal)?.why).toBe(why);
});

test("a macro's input that starts with `static` is not taken for a closure that runs on past its end", () => {
  const { uses } = read(
    "thread_local!(static LAST: u8 = 0);\nfn f() {\n    LAST.with(|last| show(last));\n}\n",
  );
  expect(uses.filter(({ name }) => name === "show").map(({ within }) => within)).toEqual([undefined]);
});
