import { append, file, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const manifest = (name, dependencies) =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2024"\n\n[dependencies]\n${dependencies}\n`;

const main = {
  "Cargo.toml": `${manifest("shop", 'left-pad = "1"\ncoins = { workspace = true }')}
[workspace]\n\n[workspace.dependencies]\ncoins = { path = "crates/coins" }\n`,
  "crates/coins/Cargo.toml": manifest("coins", ""),
  "crates/coins/src/lib.rs": file("pub fn round(cents: u32) -> u32 {\n    cents\n}"),
  "src/lib.rs": file(
    "pub mod cart;",
    "pub mod tax;",
    "mod desk;",
    '#[path = "odd/place.rs"]\npub mod till;',
    "pub use cart::total;",
    "pub use tax::*;",
    "pub mod units {\n    pub const DOZEN: u32 = 12;\n}",
  ),
  "src/cart.rs": file(
    "use std::fmt;",
    "use std::str::FromStr;",
    "use crate::tax::rate;",
    "pub fn total(items: &[u32]) -> u32 {\n    let count = 3;\n    let a = 1;\n    let b = 2;\n    let c = 3;\n    a + b + c\n}",
    "pub(crate) fn empty() {}",
    "#[cfg(test)]\nmod tests;",
  ),
  "src/cart/tests.rs": "use super::*;\n",
  "src/tax/mod.rs": file("pub fn rate() {}"),
  "src/odd/place.rs": file("pub fn open() {}"),
  "src/desk.rs": "",
};

const cart = (edit) => ({ "src/cart.rs": edit });
const lib = (edit) => ({ "src/lib.rs": edit });
const desk = (body, head = "") => ({ "src/desk.rs": `${head}\nfn serve() {\n    ${body}\n}\n` });
const outside = (path, body) => ({ [path]: `fn main() {\n    ${body}\n}\n` });
const rename = { ...cart(["fn total", "fn sum"]), ...lib(["cart::total", "cart::sum"]) };
const call = desk("crate::cart::total(&[]);");
const noTax = { ...lib((text) => text.replace(/.* tax.*/g, "")), "src/tax/mod.rs": null };
const dropRate = cart(["use crate::tax::rate;", ""]);
const noPad = { "Cargo.toml": ['left-pad = "1"\n', ""] };
const limit = (type) => `const LIMIT: ${type} = 1;\n`;

testSemanticConflicts(useService(), main, [
  ["a renamed function, by its path", rename, call, "missing_symbol total"],
  [
    "the same, imported in a group under another name, in a file with a BOM and CRLF",
    rename,
    { "src/desk.rs": "\ufeffuse super::{cart::{self, total as add}};\r\nfn serve() { add(&[]); }" },
    "missing_symbol total",
  ],
  ["the same, through a glob", rename, desk("total(&[]);", "use crate::cart::*;"), "missing_symbol total"],
  [
    "the same, inside assert_eq! in an inline module",
    rename,
    cart(append("mod more {\n    use super::*;\n    fn a() { assert_eq!(total(&[]), 0); }\n}\n")),
    "missing_symbol total",
  ],
  [
    "the same, from an example through a re-export",
    rename,
    outside("examples/one.rs", "shop::total(&[]);"),
    "missing_symbol total",
  ],
  [
    "a closure, a comment and a string of that name",
    rename,
    desk('let total = || 1; total(); /* total() */ "total()";', "use crate::cart::*;"),
  ],
  ["a use in a file that no crate includes", rename, outside("tests/ui/one.rs", "shop::total(&[]);")],
  ["a use in a macro that is not known", rename, desk("left_pad::quote!(crate::cart::total(&[]));")],
  [
    "a use in a macro that takes only expressions",
    rename,
    desk("twice!(crate::cart::total(&[]));", "macro_rules! twice { ($e:expr) => { $e; $e }; }"),
    "missing_symbol total",
  ],
  [
    "a function that a macro now writes",
    { "src/tax/mod.rs": "macro_rules! make { ($n:ident) => { pub fn $n() {} }; }\nmake!(rate);\n" },
    desk("crate::tax::rate();"),
  ],
  [
    "a function that a build script now writes",
    { "src/tax/mod.rs": 'include!(concat!(env!("OUT_DIR"), "/tax.rs"));\n' },
    desk("crate::tax::rate();"),
  ],
  [
    "a function that a glob may now bring",
    { "src/tax/mod.rs": "pub use left_pad::*;\n" },
    desk("crate::rate();"),
  ],
  [
    "a constant of an inline module, named in a format string",
    lib(["DOZEN", "TWELVE"]),
    desk('println!("{DOZEN:>4}");', "use crate::units::*;"),
    "missing_symbol units.DOZEN",
  ],
  [
    "a module with #[path]",
    { "src/odd/place.rs": ["open", "unlock"] },
    outside("src/bin/tool.rs", "shop::till::open();"),
    "missing_symbol open",
  ],
  ["a glob that is dropped", lib(["pub use tax::*;", ""]), desk("crate::rate();"), "missing_symbol rate"],
  [
    "a function made private",
    cart(["pub(crate) fn", "fn"]),
    desk("crate::cart::empty();"),
    "missing_symbol empty",
  ],
  [
    "the same, used from a module below it",
    cart(["pub(crate) fn", "fn"]),
    { "src/cart/tests.rs": append("fn a() { empty() }") },
  ],
  [
    "a module kept to its crate, used by a test",
    lib(["pub mod tax", "pub(crate) mod tax"]),
    outside("tests/tax.rs", "shop::tax::rate();"),
    "missing_symbol tax",
  ],
  ["the same, used in its crate", lib(["pub mod tax", "pub(crate) mod tax"]), desk("crate::tax::rate();")],
  [
    "a deleted module",
    { ...noTax, ...dropRate },
    desk("", "use crate::tax::rate;"),
    "missing_module src/tax/mod.rs",
  ],
  [
    "a module that moves out of its folder",
    { "src/tax/mod.rs": null, "src/tax.rs": main["src/tax/mod.rs"] },
    desk("crate::tax::rate();"),
  ],
  [
    "a dropped import of a module",
    cart(["use std::fmt;", ""]),
    cart(append("type R = fmt::Result;\n")),
    "missing_symbol fmt",
  ],
  [
    "a dropped import that a module below relies on",
    dropRate,
    { "src/cart/tests.rs": append("fn a() { rate() }") },
    "missing_symbol rate",
  ],
  [
    "a dropped import of a standard trait",
    cart(["use std::str::FromStr;", ""]),
    cart(append('fn a() { u8::from_str("1"); }\n')),
    "missing_symbol FromStr",
  ],
  [
    "a removed local",
    cart(["    let count = 3;\n", ""]),
    cart(["a + b + c", "a + b + count"]),
    "missing_symbol count",
  ],
  ["a new parameter", cart(["&[u32]", "&[u32], off: u32"]), call, "signature_changed total"],
  [
    "a new parameter that only some builds have",
    cart(["&[u32]", '&[u32], #[cfg(feature = "x")] off: u32']),
    call,
  ],
  ["a removed dependency", noPad, desk("left_pad::pad();"), "dependency_removed left-pad"],
  [
    "the same, with a module of its name",
    noPad,
    desk("left_pad::pad();", "mod left_pad { pub fn pad() {} }"),
  ],
  [
    "a removed dependency of the workspace",
    { "Cargo.toml": ["coins = { workspace = true }", ""] },
    desk("coins::round(1);"),
    "dependency_removed coins",
  ],
  [
    "a function of another crate in the workspace",
    { "crates/coins/src/lib.rs": ["round", "trim"] },
    desk("coins::round(1);"),
    "missing_symbol round",
  ],
  [
    "a constant added twice",
    cart(prepend(limit("u8"))),
    cart(append(limit("u16"))),
    "duplicate_definition LIMIT",
  ],
  [
    "the same, for different builds",
    cart(prepend(`#[cfg(unix)]\n${limit("u8")}`)),
    cart(append(`#[cfg(windows)]\n${limit("u16")}`)),
  ],
  ["a module and a function of one name", cart(prepend("mod pay {}\n")), cart(append("fn pay() {}\n"))],
  [
    "an import added twice",
    cart(prepend("use std::collections::{HashMap, HashSet};\n")),
    cart(append("use std::collections::HashMap;\n")),
    "duplicate_definition HashMap",
  ],
  [
    "a trait and a derive of one name",
    cart(prepend("use std::error::Error;\n")),
    cart(append("use left_pad::Error;\n")),
  ],
]);
