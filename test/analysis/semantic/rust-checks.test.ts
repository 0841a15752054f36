import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const DISPLAY =
  "impl std::fmt::Display for Frost {\n    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {\n        Ok(())\n    }\n}";
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file("pub mod bed;", "mod work;"),
  "src/bed.rs": file(
    "use std::collections::VecDeque;",
    "#[derive(Debug, PartialEq)]\npub struct Row(pub u8);",
    "#[derive(Debug)]\npub struct Frost;",
    "impl Frost {\n    pub const DAYS: u8 = 1;\n}",
    "pub mod size {\n    pub trait Measured {\n        const SIZE: u8;\n    }\n    impl Measured for u16 {\n        const SIZE: u8 = 2;\n    }\n}",
    DISPLAY,
    "pub struct Bed;",
    "pub struct Rows;",
    "pub trait Tool {\n    fn clean(&self) {}\n}",
    "pub trait Heap {\n    fn collect(&self) {}\n}",
    "impl Heap for VecDeque<u8> {}",
    "impl Iterator for Rows {\n    type Item = Row;\n    fn next(&mut self) -> Option<Row> {\n        None\n    }\n}",
    "impl Rows {\n    pub fn is_empty(&self) -> bool {\n        true\n    }",
    "    pub fn to_string(&self) {}",
    "    pub fn count(self) -> usize {\n        0\n    }\n}",
    "impl Bed {\n    pub fn dig(&self, depth: u8) {}",
    "    pub fn first(&self) -> Row {\n        todo!()\n    }",
    "    pub fn width(&self) -> u8 {\n        todo!()\n    }",
    "    pub fn name(&self) -> &str {\n        todo!()\n    }",
    "    pub fn thaw(&self) -> Result<u8, Frost> {\n        todo!()\n    }",
    "    pub fn each<F: Fn((u8, u8), &Row)>(&self, visit: F) {}",
    "    pub fn rest(&self, time: core::time::Duration) {}",
    "    pub fn wait(&self, seconds: u64) {}",
    "    pub fn depth(&self) -> Option<u8> {\n        todo!()\n    }\n}",
    "#[macro_export]\nmacro_rules! sow {\n    ($($key:expr => $value:expr),*) => { $(drop(($key, $value));)* };\n}",
  ),
  "src/work.rs": file(
    "use crate::bed::*;",
    "use crate::bed::size::Measured;",
    "use std::time::Duration as Wait;",
    "// The work",
  ),
};

const bed = (...edit) => ({ "src/bed.rs": edit });
const items = (text) => ({ "src/work.rs": append(`${text}\n`) });
const work = (body) => items(`fn work(bed: &Bed, rows: Rows) {\n    ${body}\n}`);
const unsafeTool = bed("pub trait Tool", "pub unsafe trait Tool");
const unsafeDig = bed("pub fn dig", "pub unsafe fn dig");
const mutableDig = bed("dig(&self", "dig(&mut self");
const mutableClean = bed("clean(&self", "clean(&mut self");
const rowWidth = (more = "") => ({
  "src/bed.rs": (text) => text.replace("width(&self) -> u8", "width(&self) -> Row") + more,
});
const sureDepth = bed("-> Option<u8>", "-> u8");
const inRule = (call) =>
  items(`macro_rules! deep {\n    ($bed:ident) => { $bed.${call} };\n}\nfn work(bed: Bed) { deep!(bed) }`);
const ownWait = {
  "src/bed.rs": append("pub struct Pause;\nimpl Pause {\n    pub const ZERO: Pause = Pause;\n}\n"),
  "src/work.rs": ["std::time::Duration as", "crate::bed::Pause as"],
};
const privateField = bed("Row(pub u8)", "Row(u8)");
const fewerDays = bed("const DAYS", "const NIGHTS");
const listing = (code) => `macro_rules! list {\n    (for bed; $($e:expr)+) => {{ ${code} }};\n}\n`;
const checking =
  'macro_rules! check {\n    ($($n:expr),*) => {{\n        let bed = Bed;\n        $(assert_eq!(bed.width(), 1, "{}", $n);)*\n    }};\n}\n';
const rowOf = "macro_rules! row {\n    ($n:expr) => { Row($n) };\n}\n";
const noMeasured = { "src/work.rs": ["use crate::bed::size::Measured;", ""] };
const noDisplay = bed(DISPLAY, "");
const plainRest = bed("time: core::time::Duration", "millis: u32");
const duration = bed("seconds: u64", "time: std::time::Duration");

testSemanticConflicts(useService(), main, [
  ["a trait that becomes unsafe", unsafeTool, items("impl Tool for Bed {}"), "signature_changed Tool"],
  ["the same, used as a bound", unsafeTool, items("fn work(tool: impl Tool) { tool.clean() }")],
  ["a function that becomes unsafe", unsafeDig, work("bed.dig(1);"), "signature_changed Bed.dig"],
  ["the same, in a closure in an unsafe block", unsafeDig, work("unsafe { let f = || bed.dig(1); }")],
  ["the same, in an unsafe function", unsafeDig, items("unsafe fn work() { Bed::dig(&Bed, 1) }")],
  ["a new &mut self, through &", mutableDig, work("bed.dig(1);"), "signature_changed Bed.dig"],
  ["the same, on a variable", mutableDig, work("let b = Bed;\n    b.dig(1);"), "signature_changed Bed.dig"],
  [
    "the same, where it may change",
    mutableDig,
    work("let mut b = Bed;\n    b.dig(1);\n    let c = &mut b;\n    c.dig(1);\n    Bed.dig(1);"),
  ],
  [
    "a trait's new &mut self",
    mutableClean,
    items("impl Tool for Bed {\n    fn clean(&self) {}\n}"),
    "signature_changed Tool.clean",
  ],
  ["the same, left to the default", mutableClean, items("impl Tool for Bed {}")],
  [
    "a number that is now a struct, compared",
    rowWidth(),
    work("assert_eq!(bed.width(), 1);"),
    "signature_changed Bed.width",
  ],
  [
    "the same, with an impl for that comparison",
    rowWidth("impl PartialEq<u8> for Row {\n    fn eq(&self, other: &u8) -> bool { true }\n}\n"),
    work("assert_eq!(bed.width(), 1);"),
  ],
  [
    "a struct that is now an Option, compared",
    bed("first(&self) -> Row", "first(&self) -> Option<Row>"),
    work("if bed.first() == Row(1) {}"),
    "signature_changed Bed.first",
  ],
  [
    "a number that is now borrowed, compared",
    bed("-> u8", "-> &u8"),
    work("assert_eq!(bed.width(), 1);"),
    "signature_changed Bed.width",
  ],
  ["the same, in a sum", bed("-> u8", "-> &u8"), work("assert_eq!(bed.width() + 1, 1);")],
  ["a text that is now owned, compared", bed("-> &str", "-> String"), work('assert_eq!(bed.name(), "a");')],
  [
    "a text that is now an Option, compared",
    bed("-> &str", "-> Option<&str>"),
    work('assert_eq!(bed.name(), "a");'),
    "signature_changed Bed.name",
  ],
  [
    "a Result whose error cannot be compared",
    bed("-> u8", "-> Result<u8, Frost>"),
    work("assert!(bed.width() == bed.width());"),
    "signature_changed Bed.width",
  ],
  [
    "a Result whose error can be compared",
    bed("-> u8", "-> Result<u8, Row>"),
    work("assert!(bed.width() == bed.width());"),
  ],
  [
    "an Option that is now a number, unwrapped",
    sureDepth,
    work("bed.depth().unwrap();"),
    "signature_changed Bed.depth",
  ],
  ["the same, with a method of both", sureDepth, work("bed.depth().max(bed.depth());")],
  [
    "an Option that is now a Result",
    bed("-> Option<u8>", "-> Result<u8, Row>"),
    work("bed.depth().is_some();"),
    "signature_changed Bed.depth",
  ],
  [
    "an iterator's own method with a standard name",
    bed("fn is_empty", "fn is_bare"),
    work("rows.is_empty();"),
    "missing_symbol Rows.is_empty",
  ],
  ["the same, where Iterator has it", bed("fn count", "fn tally"), work("rows.count();")],
  [
    "a trait's method that only iterators have besides",
    bed("fn collect", "fn gather"),
    work("std::collections::VecDeque::<u8>::new().collect();"),
    "missing_symbol Heap.collect",
  ],
  ["the same, on an iterator", bed("fn collect", "fn gather"), work("rows.collect::<Vec<_>>();")],
  [
    "a field of what an iterator yields",
    privateField,
    work("for row in rows { row.0; }"),
    "missing_symbol Row.0",
  ],
  ["the same, through an adapter", privateField, work("rows.last().unwrap().0;"), "missing_symbol Row.0"],
  ["the same, where the field is a tuple's", privateField, work("for pair in rows.enumerate() { pair.0; }")],
  ["a number that is now a Duration", duration, work("bed.wait(1);"), "signature_changed Bed.wait"],
  ["the same, given a default", duration, work("bed.wait(Default::default());")],
  [
    "a call in a macro's rule",
    bed("depth: u8", "depth: u8, wet: bool"),
    inRule("dig(1)"),
    "signature_changed Bed.dig",
  ],
  ["the same, with a new name for its parameter", bed("depth: u8", "inches: u8"), inRule("dig(1)")],
  [
    "a pair in a macro's input",
    bed("fn width", "fn span"),
    work("crate::sow!(1 => bed.width());"),
    "missing_symbol Bed.width",
  ],
  ["an import that now brings another type", ownWait, work("Wait::from_secs(1);"), "signature_changed Wait"],
  ["the same, with a member of both", ownWait, work("Wait::ZERO;")],
  [
    "a number that is now a struct, in a sum",
    rowWidth(),
    work("let _ = bed.width() + 1;"),
    "signature_changed Bed.width",
  ],
  [
    "the same, with an impl for that sum",
    rowWidth(
      "impl std::ops::Add<u8> for Row {\n    type Output = u8;\n    fn add(self, more: u8) -> u8 { more }\n}\n",
    ),
    work("let _ = bed.width() + 1;"),
  ],
  [
    "a number that is now a struct, cast",
    rowWidth(),
    work("let _ = bed.width() as u32;"),
    "signature_changed Bed.width",
  ],
  ["a number that is now a bool, cast", bed("-> u8", "-> bool"), work("let _ = bed.width() as u32;")],
  [
    "a reference that is now a number, dereferenced",
    bed("-> &str", "-> u8"),
    work("let _ = &*bed.name();"),
    "signature_changed Bed.name",
  ],
  [
    "a reference that is now a String, dereferenced",
    bed("-> &str", "-> String"),
    work("let _ = &*bed.name();"),
  ],
  [
    "a new error type, matched where Result is an alias",
    bed("Result<u8, Frost>", "Result<u8, Row>"),
    items(
      "type Result<T> = std::result::Result<T, Frost>;\nfn work(bed: Bed) { if let Ok(_) = bed.thaw() {} }",
    ),
  ],
  [
    "a constant that a macro now writes",
    bed(
      "impl Frost {\n    pub const DAYS: u8 = 1;\n}",
      "macro_rules! days {\n    ($name:ident) => { impl Frost { pub const $name: u8 = 1; } };\n}\ndays!(DAYS);",
    ),
    work("Frost::DAYS;"),
  ],
  [
    "a field of a closure's parameter",
    privateField,
    work("bed.each(|_, row| drop(row.0));"),
    "missing_symbol Row.0",
  ],
  ["the same, of its other parameter", privateField, work("bed.each(|pair, _| drop(pair.0));")],
  [
    "a path in a macro with a grammar of its own",
    fewerDays,
    items(`${listing("$(drop($e);)+")}fn work() { list!(for bed; 1 Frost::DAYS) }`),
    "missing_symbol Frost.DAYS",
  ],
  [
    "the same, where the macro only quotes it",
    fewerDays,
    items(`${listing("$(stringify!($e);)+")}fn work() { list!(for bed; 1 Frost::DAYS) }`),
  ],
  [
    "a type in a macro's rule",
    rowWidth(),
    items(`${checking}fn work() { check!(1, 2) }`),
    "signature_changed Bed.width",
  ],
  ["the same, where the macro is never invoked", rowWidth(), items(checking)],
  [
    "a value that a macro writes",
    bed("depth: u8", "depth: Frost"),
    items(`${rowOf}fn work(bed: Bed) { bed.dig(row!(1).0) }`),
    "signature_changed Bed.dig",
  ],
  [
    "the same, where it still fits",
    bed("depth: u8", "depth: impl Sized"),
    items(`${rowOf}fn work(bed: Bed) { bed.dig(row!(1).0) }`),
  ],
  [
    "a constant of a number, without its trait",
    noMeasured,
    work("let _ = u16::SIZE;"),
    "missing_symbol Measured",
  ],
  ["a constant that numbers have of their own", noMeasured, work("let _ = u16::BITS;")],
  [
    "a lost Display, where another type has to_string",
    noDisplay,
    work("Frost.to_string();"),
    "missing_symbol impl Display for Frost",
  ],
  ["the same, on that other type", noDisplay, work("rows.to_string();")],
  [
    "a Duration that is now a number",
    plainRest,
    work("bed.rest(Wait::from_secs(1));"),
    "signature_changed Bed.rest",
  ],
  ["the same, given a default", plainRest, work("bed.rest(Default::default());")],
]);
