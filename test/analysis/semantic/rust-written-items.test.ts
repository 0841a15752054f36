/** No macro is expanded, but a function that a rule spells out and a name that a macro is given are followed. */
import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file("#[macro_use]\nmod macros;", "pub mod bed;", "pub mod work;"),
  "src/macros.rs": file(
    "macro_rules! numbered {\n    ($name:ident) => {\n        pub struct $name(pub u32);",
    "        impl $name {\n            pub fn new(number: u32) -> $name { todo!() }\n        }\n    };\n}",
    "macro_rules! shown {\n    ($($name:ty),*) => { $(\n        impl std::fmt::Display for $name {",
    "            fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) }\n        }\n    )* };\n}",
    "macro_rules! table {\n    ($name:ident { $($field:ident: $type:ty),* }) => {",
    "        #[derive(Default)]\n        pub struct $name { $(pub $field: $type),* }\n    };\n}",
    "macro_rules! tools {\n    () => { pub fn sharpen(times: u8) {} };\n}",
    "macro_rules! sized {\n    () => { pub fn area(&self, metres: bool) {} };\n}",
    "macro_rules! pair {\n    ($one:ident, $two:ident) => {\n        pub struct $one;\n        pub struct $two;",
    "        impl $one { pub fn make(left: u8) {} }\n        impl $two { pub fn make(_: u8) {} }\n    };\n}",
  ),
  "src/bed.rs": file(
    "numbered!(Row);",
    "numbered!(Plot);",
    "pub struct Bed;\npub struct Pot;\nimpl Bed { sized!(); }",
    "shown!(Bed, Pot);",
    "tools!();",
    "table!(Soil { depth: u8, grain: u8 });",
    "pair!(Glove, Boot);",
    "pub trait Tool {\n    type Grip;\n    fn hang(&self) {}\n}",
    "impl<T> Tool for Vec<T> {\n    type Grip = u8;\n}",
    "pub struct Shed;\nimpl Shed { pub fn open(&self) {} }",
  ),
  "src/work.rs": file("use crate::bed::*;", "use std::collections::*;", "// The end"),
};

const macros = (...edit) => ({ "src/macros.rs": edit });
const bed = (...edit) => ({ "src/bed.rs": edit });
const adds = (text) => ({ "src/work.rs": append(`${text}\n`) });
const runs = (code) => adds(`fn run() { ${code} }`);
const noRow = bed("numbered!(Row);", "");
const unshown = bed("Bed, Pot", "Bed");
const placed = macros("number: u32", "number: u32, place: u8");

testSemanticConflicts(service, main, [
  ["a type whose invocation is removed", noRow, runs("crate::bed::Row(1);"), "missing_symbol numbered!.Row"],
  ["another type of that macro", noRow, runs("Plot(1);")],
  ["a type that is now written by hand", bed("numbered!(Row);", "pub struct Row(pub u32);"), runs("Row(1);")],
  [
    "a type that a macro is no longer given",
    unshown,
    runs('format!("{}", Pot);'),
    "missing_symbol shown!.Pot",
  ],
  [
    "a renamed type, and a new invocation for it",
    bed("Shed", "Barn"),
    adds("shown!(Shed);\nfn run(_: Shed) {}"),
    "missing_symbol Shed",
  ],
  [
    "a field in the input",
    bed("depth", "height"),
    adds("fn run(soil: Soil) { soil.depth; }"),
    "missing_symbol table!.Soil.depth",
  ],
  ["another field there", bed("depth", "height"), adds("fn run(soil: Soil) { soil.grain; }")],
  [
    "a derive that a rule drops",
    macros("#[derive(Default)]", ""),
    runs("Soil::default();"),
    "missing_symbol table",
  ],
  ["a type that it is still given", unshown, runs('format!("{}", Bed);')],
  ["a new parameter in a rule", placed, runs("Row::new(1);"), "signature_changed numbered!.new"],
  [
    "another type of a parameter there",
    macros("number: u32", "number: u64"),
    runs("Row::new(1u32);"),
    "signature_changed numbered!.new",
  ],
  ["a renamed parameter there", macros("number: u32", "count: u32"), runs("Row::new(1);")],
  [
    "a renamed function there",
    macros("fn new", "fn at"),
    runs("Row::new(1);"),
    "missing_symbol numbered!.new",
  ],
  [
    "a free function in a rule",
    macros("times: u8", ""),
    runs("sharpen(1);"),
    "signature_changed tools!.sharpen",
  ],
  [
    "a method from a macro in an impl block",
    macros(", metres: bool", ""),
    runs("Bed.area(true);"),
    "signature_changed sized!.area",
  ],
  ["the function of another type in that rule", macros("left: u8", ""), runs("Boot::make(1);")],
  [
    "an associated type that is removed, and a blanket impl of it",
    { "src/bed.rs": (text) => text.replace(/ +type Grip.*\n/g, "") },
    adds("impl<T> Tool for Box<T> { type Grip = T; }"),
    "missing_symbol Tool.Grip",
  ],
  [
    "a glob that cannot be followed is dropped",
    { "src/work.rs": ["use std::collections::*;", ""] },
    runs("let _: HashSet<u8>;"),
    "missing_symbol HashSet",
  ],
  [
    "the same, and replaced by an import of the name",
    { "src/work.rs": ["collections::*", "collections::HashSet"] },
    runs("let _: HashSet<u8>;"),
  ],
  [
    "a method with a standard name, behind a pointer",
    bed("fn open", "fn unlock"),
    adds("fn run(shed: Box<Shed>) { shed.open(); }"),
    "missing_symbol Shed.open",
  ],
]);

const byHand = {
  "Cargo.toml": main["Cargo.toml"],
  "src/lib.rs": file(
    "pub struct Fault;",
    "macro_rules! failing { ($name:ident) => { impl $name { pub fn fail(_: Fault) {} } } }",
    "macro_rules! counted { ($name:ident { $($most:ident: $value:expr),* }) => { pub struct $name(pub u8); } }",
    "macro_rules! made {\n    ($name:ident) => { impl $name { pub fn new() {} } };",
    "    ($name:ident, $maker:ident) => { impl $name { pub fn $maker(_: u8) {} } };\n}",
    "pub mod bed;",
  ),
  "src/bed.rs": file(
    "pub struct Fault;\npub struct Row(pub u8);",
    "impl Row { pub fn fail(_: Fault) {} }",
    "impl Row { pub fn new(_: u8) {} }",
    "// The end",
  ),
};
const uses = (code) => bed("// The end", `fn run(row: Row) { ${code} }`);

testSemanticConflicts(service, byHand, [
  [
    "a function moves into a macro, whose names mean what they do where it is invoked",
    bed("impl Row { pub fn fail(_: Fault) {} }", "failing!(Row);"),
    uses("Row::fail(Fault);"),
  ],
  [
    "a tuple struct moves into a macro",
    bed("pub struct Row(pub u8);", "counted!(Row { most: 3 });"),
    uses("row.0;"),
  ],
  [
    "a function moves into a macro that is given its name",
    bed("impl Row { pub fn new(_: u8) {} }", "made!(Row, new);"),
    uses("Row::new(1);"),
  ],
]);
