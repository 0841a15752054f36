import { append, file, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const rule = (name, matcher, body) => `macro_rules! ${name} {\n    (${matcher}) => { ${body} };\n}`;
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "#![no_std]\nextern crate alloc;",
    "#[macro_use]\nmod macros;",
    "pub mod bed;",
    "mod work;",
  ),
  "src/macros.rs": file(
    rule("check", "$value:expr", "assert!($value, stringify!($value))"),
    rule("case", "$name:ident, $value:expr", "fn $name() { $value; }"),
    rule("tokens", "$($token:tt)*", "$($token)*"),
    rule("importing", "$value:expr", "{ use crate::bed::spare::ripe; $value }"),
    rule("getter", "$name:ident", "pub fn $name(&self) {}"),
    rule("tools", "", "pub fn hoe(&self) {}"),
    rule("sizes", "$($name:ident = $value:expr),*", "$(pub const $name: u8 = $value;)*"),
    rule("kinds", "pub enum $name:ident { $($case:ident),* }", "pub enum $name { $($case),* }"),
    rule("fresh", "", "{ static SEED: u8 = 0; $crate::bed::new_bed() }"),
  ),
  "src/bed.rs": file(
    "pub struct Bed {\n    pub rows: u8,\n}",
    "impl Bed {\n    getter!(take);\n    tools!();\n    pub fn dig(&self) {}\n}",
    "impl core::str::FromStr for Bed {\n    type Err = ();\n    fn from_str(_: &str) -> Result<Bed, ()> { Err(()) }\n}",
    "pub trait Seeds {\n    fn sow(&self);\n}\nimpl Seeds for [u8] {\n    fn sow(&self) {}\n}",
    "sizes!(SMALL = 1, LARGE = 2);",
    "kinds! { pub enum Crop { Bean } }",
    "pub fn new_bed() -> Bed { todo!() }",
    "pub fn ripe() -> bool { true }",
    "pub fn plant(crop: u8) {}",
    "pub type Result<T, E = ()> = core::result::Result<T, E>;",
    "pub struct Duration;\nimpl Duration {\n    pub fn weeks(_: u64) {}\n    pub fn from_secs(_: u64) {}\n}",
    "pub mod spare {\n    pub const ripe: fn() -> bool = || true;\n}",
  ),
  "src/plan.txt": "Beans\n",
  "src/work.rs": file(
    "use crate::bed::{self, new_bed, plant, Bed};",
    "use crate::bed::ripe;",
    "use crate::bed::Seeds;",
    "use alloc::vec::Vec;",
    "use crate::bed::Duration;",
    "use crate::bed::Result;",
    "use core::str::FromStr;",
    "fn rest() {}",
  ),
};

const bed = (...edit) => ({ "src/bed.rs": edit });
const macros = (...edit) => ({ "src/macros.rs": edit });
const items = (text) => ({ "src/work.rs": append(`${GAP}${text}\n`) });
const work = (body) => items(`fn work(bed: &Bed) {\n    ${body}\n}`);
const dropped = (path) => ({ "src/work.rs": [`use ${path};`, ""] });
const noRipe = dropped("crate::bed::ripe");
const standardDuration = { "src/work.rs": ["crate::bed::Duration", "core::time::Duration"] };
const noDig = bed("fn dig", "fn turn");
const suite = rule(
  "suite",
  "$name:ident $(, $mode:ident)?",
  "mod $name { use crate::bed::new_bed; $($mode)? fn digs() { new_bed().dig(); } }",
);

const service = useService();

testSemanticConflicts(service, main, [
  ["an argument that a macro runs and also quotes", noRipe, work("check!(ripe());"), "missing_symbol ripe"],
  ["an argument of a macro among items", noRipe, items("case!(is_ripe, ripe());"), "missing_symbol ripe"],
  [
    "a macro among raw tokens",
    macros("! check", "! verify"),
    work("tokens!(check!(true); 1);"),
    "missing_symbol check",
  ],
  ["an argument of a macro that imports the name", noRipe, work("importing!(ripe());")],
  [
    "a path among raw tokens",
    bed("mod spare", "mod old"),
    work("tokens!(bed::spare::ripe());"),
    "missing_symbol spare",
  ],
  [
    "a macro that takes more",
    macros("check {\n    (", "check {\n    ($note:literal, "),
    work("check!(true);"),
    "signature_changed check",
  ],
  ["a test that a macro writes", noDig, items(`${suite}\nsuite!(beds);`), "missing_symbol Bed.dig"],
  ["the same, where the macro is never invoked", noDig, items(suite)],
  [
    "a method whose name a macro is given",
    bed("take", "give"),
    work("bed.take();"),
    "missing_symbol Bed.take",
  ],
  [
    "a method that a macro's rule names",
    macros("fn hoe", "fn rake"),
    work("bed.hoe();"),
    "missing_symbol tools!.hoe",
  ],
  ["a method that a macro now writes", bed("pub fn dig(&self) {}", "getter!(dig);"), work("bed.dig();")],
  ["a constant in a macro's table", bed("LARGE", "HUGE"), work("bed::LARGE;"), "missing_symbol LARGE"],
  [
    "an enum that a macro writes, for a number",
    bed("crop: u8", "crop: Crop"),
    work("plant(1);"),
    "signature_changed plant",
  ],
  [
    "the value of another file's macro",
    bed("pub rows", "pub lines"),
    work("fresh!().rows;"),
    "missing_symbol Bed.rows",
  ],
  [
    "a lost file that a macro includes",
    { "src/plan.txt": null },
    work('include_str!("plan.txt");'),
    "missing_module src/plan.txt",
  ],
  [
    "a dropped import that the prelude lacks",
    dropped("alloc::vec::Vec"),
    work("Vec::<u8>::new();"),
    "missing_symbol Vec",
  ],
  [
    "a dropped standard trait of a type",
    dropped("core::str::FromStr"),
    work('Bed::from_str("");'),
    "missing_symbol FromStr",
  ],
  ["the same, through parse", dropped("core::str::FromStr"), work('"".parse::<Bed>();')],
  [
    "a dropped alias of Result",
    dropped("crate::bed::Result"),
    work("let _: Result<u8>;"),
    "missing_symbol Result",
  ],
  ["the same, with both types", dropped("crate::bed::Result"), work("let _: Result<u8, u8>;")],
  [
    "a type that is now the standard library's",
    standardDuration,
    work("Duration::weeks(1);"),
    "missing_symbol Duration.weeks",
  ],
  ["the same, with a function of both", standardDuration, work("Duration::from_secs(1);")],
  [
    "a dropped trait of a slice",
    dropped("crate::bed::Seeds"),
    work('b"a"[..].sow();'),
    "missing_symbol Seeds",
  ],
]);

const old = {
  "Cargo.toml": '[package]\nname = "yard"\n',
  "src/lib.rs": file("pub mod bed;", "mod work;"),
  "src/bed.rs": "pub fn dig() -> Result<(), ()> { Ok(()) }\n",
  "src/work.rs": "",
};
const edition = { "Cargo.toml": append('edition = "2018"\n') };
const fallible = (body) => items(`fn work() -> Result<(), ()> {\n    ${body};\n    Ok(())\n}`);

testSemanticConflicts(service, old, [
  ["an import from the root, in a new edition", edition, items("use bed::dig;"), "missing_symbol edition"],
  [
    "the same, with a use of its name",
    edition,
    items("use bed::dig;\nfn work() { dig(); }"),
    "missing_symbol edition",
  ],
  ["a path from the root, in a new edition", edition, fallible("::bed::dig()?"), "missing_symbol edition"],
  ["the same, through crate", edition, fallible("crate::bed::dig()?")],
  [
    "a function that becomes private along with a new edition",
    { ...edition, "src/bed.rs": ["pub fn", "fn"] },
    items("use crate::bed;\nfn work() { bed::dig(); }"),
    "missing_symbol dig",
  ],
  ["try!, in a new edition", edition, fallible("try!(crate::bed::dig())"), "missing_symbol edition"],
  ["the same, as a raw name", edition, fallible("r#try!(crate::bed::dig())")],
]);

const tokens = {
  "Cargo.toml": main["Cargo.toml"],
  "src/lib.rs": file(
    rule("case", "$name:ident, $value:expr", "fn $name() { let _ = $value; }"),
    rule("named", "$case:ident", "let _ = Token::$case;"),
    rule("shaped", "$value:expr, $case:path", "matches!($value, $case { .. })"),
    rule("passed", "$case:path", "shaped!(Word, $case)"),
    rule(
      "wraps",
      "$from:ty => $to:ty",
      "impl std::ops::Deref for $from { type Target = $to; fn deref(&self) -> &$to { &self.0 } }",
    ),
    "pub enum Token {\n    Colon,\n    Heading,\n    Word,\n}",
    "use Token::*;",
    "pub struct Dict;\nimpl Dict {\n    pub fn pair(&self) {}\n}",
    "pub struct Page(Dict);\nwraps!(Page => Dict);",
    "impl Page {\n    pub fn rotate(&self) {}\n}",
    "pub struct Tags;",
    "impl FromIterator<u8> for Tags { fn from_iter<I: IntoIterator<Item = u8>>(_: I) -> Tags { Tags } }",
    "pub fn tag(_: Tags) {}",
    "pub fn width() -> usize { 0 }",
    "bitflags::bitflags! {\n    pub struct Marks: u8 {\n        const SEEN = 1;\n        const KEPT = 2;\n    }\n}",
    "// more",
  ),
};
const lib = (...edit) => ({ "src/lib.rs": edit });
const runs = (code) => lib("// more", `fn run(page: &Page) {\n    ${code}\n}`);
const withFields = lib("    Heading,", "    Heading { level: u8 },");

testSemanticConflicts(service, tokens, [
  [
    "a removed variant, alone in the input of a macro that names a function",
    lib("    Colon,\n", ""),
    runs("case!(colon, Colon);"),
    "missing_symbol Token.Colon",
  ],
  [
    "a dropped glob, and a name that the macro puts in a path",
    lib("use Token::*;", ""),
    runs("named!(Colon);"),
  ],
  [
    "a variant that gains fields, as a value in the input",
    withFields,
    runs("case!(heading, Some(Heading));"),
    "signature_changed Token.Heading",
  ],
  [
    "a removed variant, as the name that the macro is given",
    lib("    Colon,\n", ""),
    runs("case!(Colon, 1);"),
  ],
  ["the same, where a second macro adds the braces", withFields, runs("passed!(Token::Heading);")],
  ["the same, where the macro adds the braces", withFields, runs("shaped!(Word, Token::Heading);")],
  [
    "a removed method of a type whose Deref a macro writes",
    lib("    pub fn rotate(&self) {}\n", ""),
    runs("page.rotate();"),
    "missing_symbol Page.rotate",
  ],
  [
    "the same method, moved to the target",
    {
      "src/lib.rs": (text) =>
        text.replace("    pub fn rotate(&self) {}\n", "").replace("pub fn pair", "pub fn rotate"),
    },
    runs("page.rotate();"),
  ],
  [
    "the same method, on a value whose type is not known",
    lib("    pub fn rotate(&self) {}\n", ""),
    runs("std::convert::identity(page).rotate();"),
    "missing_symbol Page.rotate",
  ],
  [
    "a removed flag",
    lib("        const KEPT = 2;\n", ""),
    runs("let _ = Marks::KEPT;"),
    "missing_symbol Marks.KEPT",
  ],
  [
    "a lost FromIterator, and a collect",
    { "src/lib.rs": (text) => text.replace(/impl FromIterator.*/, "") },
    runs("tag((0..1u8).collect());"),
    "missing_symbol impl FromIterator for Tags",
  ],
  [
    "a number that becomes a tuple, and a sum",
    lib("usize { 0 }", "(usize, bool) { (0, true) }"),
    runs("let _ = width() - 1;"),
    "signature_changed width",
  ],
]);

const local = (name, matcher, ...uses) =>
  `fn ${name}() {\n    ${rule("check", matcher, "")}\n    ${uses.join("\n    ")}\n}`;
const twice = {
  "Cargo.toml": main["Cargo.toml"],
  "src/lib.rs": file("mod work;", local("one", "$a:literal, $b:literal", "check!(1, 2);")),
  "src/work.rs": file(local("two", "$a:literal, $b:literal", "check!(1, 2);", "", "", "", "// more")),
};
const checks = { "src/work.rs": ["// more", "check!(3, 4);"] };
const takesOne = (text) => text.replace(", $b:literal", "").replace("1, 2", "1");

testSemanticConflicts(service, twice, [
  ["a macro inside a function", { "src/work.rs": takesOne }, checks, "signature_changed check"],
  ["its namesake inside another function", { "src/lib.rs": takesOne }, checks],
]);
