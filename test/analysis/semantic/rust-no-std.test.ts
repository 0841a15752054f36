import { append, file, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n[features]\nstd = []\nbare = []\n',
  "src/lib.rs": file("// Head", "pub mod bed;", "pub mod shed;", "// The end"),
  "src/bed.rs": file("// Head", "pub fn dig() {}"),
  "src/shed.rs": file("pub fn open() {}"),
};

const head = (text) => ({ "src/lib.rs": ["// Head", text] });
const noStd = (more = "") => head(`#![no_std]\n${more}`);
const noStdIf = (condition) => head(`#![cfg_attr(${condition}, no_std)]`);
const adds = (text) => ({ "src/bed.rs": append(`${text}\n`) });
const runs = (code, attribute = "") => adds(`${attribute}\npub fn sow() {\n    ${code}\n}`);
const PRINT = 'println!("sown");';
const [prints, printsInTest] = [runs(PRINT), runs(PRINT, "#[test]")];
const [lists, swaps] = [runs("let _ = vec![1];"), runs("std::mem::swap(&mut 1, &mut 2);")];
const [PRINTLN, STD] = ["missing_symbol println!", "missing_symbol std"];
const STD_FOR_TESTS = "#[cfg(test)]\n#[macro_use]\nextern crate std;";
const ALLOC_MACROS = "#[macro_use]\nextern crate alloc;";
const WITHOUT_FEATURE = 'not(feature = "std")';
const importing = (path) => ({ ...noStd("extern crate alloc;"), "src/bed.rs": prepend(`use ${path};\n`) });

testSemanticConflicts(useService(), main, [
  ["no_std and a macro of std", noStd(), prints, PRINTLN],
  ["the same, in the root", noStd(), { "src/lib.rs": append(`pub fn sow() { ${PRINT} }\n`) }, PRINTLN],
  ["the same, in a test", noStd(), printsInTest, PRINTLN],
  ["the same, in a program", noStd(), { "src/main.rs": `fn main() { ${PRINT} }\n` }],
  ["the same, for a macro of core", noStd(), runs("assert_eq!(1, 1);")],
  ["the same, with the macros of std", noStd("#[macro_use]\nextern crate std;"), prints],
  ["the same, with those only for tests", noStd(STD_FOR_TESTS), prints, PRINTLN],
  ["the same, with those and in a test", noStd(STD_FOR_TESTS), printsInTest],
  ["the same, with the macros of alloc", noStd(ALLOC_MACROS), prints, PRINTLN],
  ["the same, with a macro of that name", noStd("macro_rules! println { ($t:tt) => {}; }"), prints],
  [
    "the same, where a macro links std",
    noStd("macro_rules! link { () => { extern crate alloc; use alloc::vec; }; }\nlink!();"),
    { "src/lib.rs": append("pub fn sow() { let _ = vec![1]; }\n") },
  ],
  ["no_std and a macro of alloc", noStd("extern crate alloc;"), lists, "missing_symbol vec!"],
  ["the same, with the macros of alloc", noStd(ALLOC_MACROS), lists],
  ["the same, with an import", importing("alloc::vec"), lists],

  ["no_std and a path into std", noStd(), swaps, STD],
  ["the same, in an import", noStd(), adds("pub use std::mem;"), STD],
  ["the same, where the root links std", noStd("extern crate std;"), swaps],
  ["the same, where a feature links it", noStd('#[cfg(feature = "std")]\nextern crate std;'), swaps, STD],
  ["the same, where the function links it", noStd(), runs("extern crate std; std::mem::drop(1);")],
  ["the same, where core has that name", importing("core as std"), swaps],

  ["no_std and a type of the prelude", noStd(), adds("pub fn sow(_: String) {}"), "missing_symbol String"],
  ["the same, with an import", importing("alloc::string::String"), adds("pub fn sow(_: String) {}")],

  ["no_std outside tests", noStdIf("not(test)"), prints, PRINTLN],
  ["the same, and a test", noStdIf("not(test)"), printsInTest],
  ["no_std with a feature, and a test", noStdIf('feature = "bare"'), printsInTest, PRINTLN],
  ["no_std without a feature", noStdIf(WITHOUT_FEATURE), prints, PRINTLN],
  [
    "the same, and a function that needs it",
    noStdIf(WITHOUT_FEATURE),
    runs(PRINT, '#[cfg(feature = "std")]'),
  ],
  ["the same, and a statement", noStdIf(WITHOUT_FEATURE), runs(`#[cfg(feature = "std")]\n${PRINT}`)],
  [
    "the same, and an arm",
    noStdIf(WITHOUT_FEATURE),
    runs('match 1 { #[cfg(feature = "std")] 0 => println!("sown"), _ => {} }'),
  ],
  [
    "the same, and a field",
    noStdIf(WITHOUT_FEATURE),
    adds('pub struct Bed { #[cfg(feature = "std")] pub name: std::string::String }'),
  ],
  [
    "the same, and a module",
    head(`#![cfg_attr(${WITHOUT_FEATURE}, no_std)]`),
    { ...prints, "src/lib.rs": ["pub mod bed", '#[cfg(feature = "std")]\npub mod bed'] },
  ],
  [
    "the same, and a file",
    { ...noStdIf(WITHOUT_FEATURE), "src/bed.rs": prepend('#![cfg(feature = "std")]\n') },
    prints,
  ],

  [
    "one module imported from std and from core",
    { "src/bed.rs": prepend("use std::{error, fmt};\n") },
    adds("use core::{fmt, mem};"),
    "duplicate_definition fmt",
  ],
  [
    "the same, for different builds",
    { "src/bed.rs": prepend('#[cfg(feature = "std")]\nuse std::fmt;\n') },
    adds(`#[cfg(${WITHOUT_FEATURE})]\nuse core::fmt;`),
  ],
]);
