import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n\n[dependencies]\nitertools = "0.14"\n',
  "src/lib.rs": file(
    "mod soil;",
    "pub mod made;\npub mod builds;",
    "pub fn dig() {}",
    "pub struct Step(pub fn(u8) -> u8);",
    "pub trait Walk { type Iter; fn walk(self) -> Self::Iter; }\npub struct Path;",
    "pub fn path() -> <Path as Walk>::Iter { Path }",
    "impl Walk for Path { type Iter = Path; fn walk(self) -> Path { self } }",
    "pub struct Rows;\nimpl Iterator for Rows { type Item = u8; fn next(&mut self) -> Option<u8> { None } }",
    "impl Rows { pub fn width(&self) {} }",
    "pub fn rows() -> impl Iterator<Item = u8> { Rows }",
    "pub struct Cans;\npub fn cans() -> impl Iterator<Item = u8> { Cans }",
    "macro_rules! empty {\n    ($t:ty) => { impl Iterator for $t { type Item = u8; fn next(&mut self) -> Option<u8> { None } } };\n}\nempty!(Cans);",
    "// The end",
  ),
  "src/soil.rs": "pub fn turn() {}\n",
  "src/made.rs": file(
    'pub struct Seed;\ninclude!(concat!(env!("OUT_DIR"), "/seed.rs"));',
    "pub struct Bulb;\nimpl Bulb { pub fn sow(&self) {} }",
    "pub fn pick() -> Bulb { Bulb }",
  ),
  "src/builds.rs": file(
    "#[cfg(not(test))]\npub use off::*;\n#[cfg(test)]\npub use on::*;",
    "mod off { pub enum Mode { Wet } }",
    "mod on { pub enum Mode { Wet } pub enum Kind { Dry } }",
  ),
  "tests/soil.rs": '#[path = "../src/soil.rs"]\nmod soil;\n',
};

const lib = (...edit) => ({ "src/lib.rs": edit });
const adds = (text) => ({ "src/lib.rs": append(`${text}\n`) });
const renamed = lib("fn dig", "fn delve");
const turns = { "tests/soil.rs": append("fn f() { soil::turn() }\n") };

testSemanticConflicts(service, main, [
  ["a call in an item that no build has", renamed, adds("#[cfg(any())]\nfn f() { dig() }")],
  ["a call in a statement that no build has", renamed, adds("fn f() { #[cfg(false)] dig(); }")],
  [
    "a call that every build has",
    renamed,
    adds("#[cfg(not(any()))]\nfn f() { dig() }"),
    "missing_symbol dig",
  ],
  [
    "a second definition that no build has",
    lib("mod soil;", "mod soil;\nfn f() {}"),
    adds("#[cfg(any())]\nfn f() {}"),
  ],
  [
    "a function that is switched off",
    lib("pub fn dig", "#[cfg(any())]\npub fn dig"),
    adds("fn f() { dig() }"),
    "missing_symbol dig",
  ],
  [
    "an associated type of a standard type",
    lib("path() -> <Path as Walk>::Iter", "path() -> Path"),
    adds("impl Walk for std::ops::Range<u8> { type Iter = Path; fn walk(self) -> Self::Iter { path() } }"),
  ],
  [
    "a call of a numbered field that is gone",
    lib("Step(pub fn(u8) -> u8);", "Step { pub run: fn(u8) -> u8 }"),
    adds("fn f(step: Step) -> u8 { step.0(1) }"),
    "missing_symbol Step.0",
  ],
  [
    "a method that a dependency's trait adds to an iterator",
    lib("rows() -> impl Iterator<Item = u8>", "rows() -> Rows"),
    adds("use itertools::Itertools as _;\nfn f() { rows().collect_vec(); }"),
  ],
  [
    "an iterator's own method beside that trait",
    lib("fn width", "fn span"),
    adds("use itertools::Itertools as _;\nfn f(rows: Rows) { rows.width(); }"),
    "missing_symbol Rows.width",
  ],
  [
    "a method of an iterator that a macro implements",
    lib("cans() -> impl Iterator<Item = u8>", "cans() -> Cans"),
    adds("fn f() { cans().count(); }"),
  ],
  [
    "a method that a build script may write",
    { "src/made.rs": ["Bulb { Bulb }", "Seed { Seed }"] },
    adds("fn f() { made::pick().sow() }"),
  ],
  [
    "a method that is renamed beside such code",
    { "src/made.rs": ["fn sow", "fn plant"] },
    adds("fn f() { made::pick().sow() }"),
    "missing_symbol Bulb.sow",
  ],
  [
    "a variant of an enum that only some builds bring",
    { "src/builds.rs": ["mod off { pub enum Mode { Wet } }", "mod off { pub enum Mode {} }"] },
    adds("#[cfg(test)]\nfn f() { let _ = builds::Mode::Wet; }"),
  ],
  [
    "a variant of an enum that one glob brings",
    { "src/builds.rs": ["Kind { Dry }", "Kind {}"] },
    adds("#[cfg(test)]\nfn f() { let _ = builds::Kind::Dry; }"),
    "missing_symbol on.Kind.Dry",
  ],
  ["a file that a test takes in as its own", { "src/soil.rs": ["pub fn", "pub(crate) fn"] }, turns],
  ["a rename in that file", { "src/soil.rs": ["turn", "till"] }, turns, "missing_symbol turn"],
  [
    "a module that is named after a primitive type",
    lib("mod soil;", "mod soil;\npub mod char {}"),
    adds("fn f() -> bool { char::is_alphabetic('a') }"),
  ],
]);
