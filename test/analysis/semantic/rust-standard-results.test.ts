/** A parameter gets another type, while the other branch passes it what a function of the standard library returns. */
import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

const HEAD =
  "use std::{borrow::Cow, collections::HashMap, iter::Peekable, ops::Range, path::{Path, PathBuf}, str::Chars};";
const GIVEN = `text: &str, name: &String, bytes: &[u8], map: &HashMap<String, u8>, path: &Path, span: Range<usize>,
    chars: &mut Peekable<Chars>, deep: &&String`;

/** The parameter has the type `was` and then `is`. */
function row(value, was, is, ...expected) {
  const main = {
    "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
    "src/lib.rs": file(HEAD, `pub fn take(_: ${was}) {}`, `pub fn run(${GIVEN}) {\n    // run\n}`),
  };
  const edits = [
    { "src/lib.rs": [`(_: ${was})`, `(_: ${is})`] },
    { "src/lib.rs": ["// run", `take(${value});`] },
  ];
  testSemanticConflicts(service, main, [[`${value} for ${is}`, ...edits, ...expected]], { inBase: false });
}
const breaks = (value, was, is) => row(value, was, is, "signature_changed take");

breaks("name.clone()", "String", "&str");
breaks("map.keys().next().unwrap().clone()", "String", "&str");
breaks("map.values().next().unwrap()", "&u8", "u8");
breaks("text.split(',').next().unwrap()", "&str", "String");
breaks("text.split_once(',').unwrap().1", "&str", "char");
breaks("text.find(',')", "Option<usize>", "Option<u32>");
breaks("bytes.split_at(1).0", "&[u8]", "Vec<u8>");
breaks("bytes.iter().position(|byte| *byte == 0)", "Option<usize>", "usize");
breaks('path.join("seeds")', "PathBuf", "&Path");
breaks("span.end", "usize", "u32");
breaks("chars.next()", "Option<char>", "Option<u8>");
breaks("chars.peek()", "Option<&char>", "Option<char>");
breaks("Cow::Borrowed(text)", "Cow<str>", "&str");
breaks("std::mem::size_of::<u8>()", "usize", "u32");

row("deep.clone()", "&String", "&str");
row('&path.join("seeds")', "&PathBuf", "&Path");
row("text.lines()", "std::str::Lines", "impl Iterator");
row("text.bytes()", "impl Iterator", "std::str::Bytes");
row("map.keys().next().unwrap()", "&String", "&str");

const shapes = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "pub enum Plot { Bed(u8), Row { seeds: Vec<u8> } }",
    "pub fn weigh(_: &u8) {}\npub fn count(_: u8) {}",
    "pub fn crops() -> Result<Vec<u8>, ()> { todo!() }",
    "pub mod paint {\n    pub trait Plain { fn tint(&self, _: u8) {} }\n    impl<T> Plain for T {}\n}",
    "use paint::Plain;",
    "pub fn run(plot: &Plot) {\n    // run\n}",
  ),
};
const lib = (...edit) => ({ "src/lib.rs": edit });
const runs = (code) => lib("// run", code);

testSemanticConflicts(service, shapes, [
  [
    "a field that a pattern borrows, for a parameter that is no longer a reference",
    lib("weigh(_: &u8)", "weigh(_: u8)"),
    runs("if let Plot::Bed(rows) = plot { weigh(rows); }"),
    "signature_changed weigh",
  ],
  [
    "the same, with ref",
    lib("weigh(_: &u8)", "weigh(_: u8)"),
    runs("if let Plot::Bed(ref rows) = *plot { weigh(rows); }"),
    "signature_changed weigh",
  ],
  [
    "a field that a mut binding copies",
    lib("count(_: u8)", "count(_: impl Into<u64>)"),
    runs("if let Plot::Bed(mut rows) = plot { count(rows); }"),
  ],
  [
    "a Result that becomes an iterator",
    lib("Result<Vec<u8>, ()> { todo!() }", "impl Iterator<Item = u8> { 0..1 }"),
    runs("crops().unwrap();"),
    "signature_changed crops",
  ],
  [
    "an import that brings another trait with the method",
    {
      "src/lib.rs": (text) =>
        text.replace(
          "use paint::Plain;",
          "pub trait Rich { fn tint(&self, _: u8, _: u8) {} }\nimpl<T> Rich for T {}",
        ),
    },
    runs("String::new().tint(1);"),
    "signature_changed Rich.tint",
  ],
]);

test.each([
  ["2 * width()", ["usize { 0 }", "String { todo!() }"], "give an integer in place of String"],
  ["let _ = Plot::Bed", ["{ Bed }", "{ Bed { rows: u8 } }"], "make the use fit the fields that Plot.Bed has"],
])("the advice for %s can be followed", async (code, edit, advice) => {
  const main = {
    "Cargo.toml": shapes["Cargo.toml"],
    "src/lib.rs": file(
      "pub enum Plot { Bed }",
      "pub fn width() -> usize { 0 }",
      "pub fn run() {\n    // run\n}",
    ),
  };
  const [a, b] = [lib(...edit), runs(`${code};`)].map((edits) => applyEdits(main, edits));
  const remote = await TestRepository.of({ main, a, b }).registerWith(service);
  expect(JSON.stringify((await remote.report()).pairs[0].findings[0].fix)).toContain(advice);
});
