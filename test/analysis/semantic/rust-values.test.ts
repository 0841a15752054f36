import { append, file, GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const FROM = "impl From<u8> for Depth {\n    fn from(cm: u8) -> Self {\n        Depth(cm)\n    }\n}";
const ADD = "impl Add for Depth {\n    type Output = Depth;\n    fn add(self, _: Self) -> Depth { self }\n}";
const BAG =
  "struct Bag;\nimpl std::ops::Deref for Bag {\n    type Target = [u8];\n    fn deref(&self) -> &[u8] { &[] }\n}";
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file("pub mod bed;", "pub mod shed;", "mod work;"),
  "src/bed.rs": file(
    "use std::{borrow::Cow, ops::Add};",
    "#[derive(Clone, Copy, Debug, PartialEq)]\npub struct Depth(pub u8);",
    FROM,
    ADD,
    "#[derive(Clone, Default)]\npub struct Bed {\n    pub rows: Vec<u32>,\n    pub soil: Soil,\n}",
    "#[derive(Clone, Default)]\npub struct Soil;",
    "impl Soil {\n    pub fn rake(&self) {}\n    pub fn source(&self) {}\n}",
    "pub enum Crop {\n    Bean,\n    Pea(u8),\n}",
    "pub struct Dry;\npub struct Wet;",
    "pub type Label = u32;",
    "pub trait Tool {\n    fn fill(&self, can: &mut u8) {}\n}",
    "impl Tool for u8 {}",
    "pub fn lift(tool: impl Tool) {}",
    "pub fn mark(corners: [u8; 4]) {}",
    "pub fn sow(seeds: &[u8]) {}",
    "pub fn dig(depth: u64) {}",
    "pub fn tag(label: Label) {}",
    "pub fn turn(soil: Soil) {}",
    "pub fn each<F: Fn(u8) -> bool>(visit: F) {}",
    "pub fn name() -> String { todo!() }",
    "pub fn count() -> usize { 0 }",
    "pub fn water() -> Result<(), Dry> { Ok(()) }",
  ),
  "src/shed.rs": "",
  "src/work.rs": file("use crate::bed::*;", "fn plan(size: u64) {", "    // steps", "}"),
  "tests/work.rs": "",
};

const bed = (...edit) => ({ "src/bed.rs": edit });
const items = (text) => ({ "src/work.rs": append(`${GAP}${text}\n`) });
const work = (body, result = "") => items(`fn work(bed: &Bed)${result} {\n    ${body}\n}`);
const outside = (body) => ({ "tests/work.rs": `use yard::bed::*;\n\nfn work() {\n    ${body}\n}\n` });
const intoDepth = bed("depth: u64", "depth: impl Into<Depth>");
const textSeeds = bed("seeds: &[u8]", "seeds: &str");
const deepCount = bed("usize { 0 }", "Depth { Depth(0) }");
const maybeCount = bed("usize { 0 }", "Option<usize> { None }");
const borrowedSoil = bed("turn(soil: Soil)", "turn(soil: &Soil)");
const wet = bed("(), Dry>", "(), Wet>");
const consuming = bed("rake(&self)", "rake(self)");
const sealed = bed("pub enum", "#[non_exhaustive]\npub enum");
const matched = "match Crop::Bean { Crop::Bean | Crop::Pea(_) => {} }";

testSemanticConflicts(useService(), main, [
  ["an array of another length", bed("u8; 4", "u8; 6"), work("mark([0; 4]);"), "signature_changed mark"],
  ["a Vec where text is now wanted", textSeeds, work("sow(&vec![1]);"), "signature_changed sow"],
  [
    "a type that dereferences to bytes, where text is now wanted",
    textSeeds,
    items(`${BAG}\nfn work() { sow(&Bag) }`),
    "signature_changed sow",
  ],
  [
    "a statement that now has a value",
    bed("dig(depth: u64) {}", "dig(depth: u64) -> bool { true }"),
    work("match 1 { _ => dig(1) }\n    count();"),
    "signature_changed dig",
  ],
  ["a Vec where a Vec is now wanted", bed("&[u8]", "&Vec<u8>"), work("sow(&vec![1]);")],
  [
    "a Cow for a String",
    bed("-> String", "-> Cow<'static, str>"),
    work("name()", " -> String"),
    "signature_changed name",
  ],
  [
    "the same, compared with text",
    bed("-> String", "-> Cow<'static, str>"),
    work('assert_eq!(name(), "a");'),
  ],
  [
    "an alias that is now a struct",
    bed("type Label = u32", "struct Label(u32)"),
    work("tag(1);"),
    "signature_changed Label",
  ],
  [
    "a function that moves and takes another type",
    {
      ...bed("pub fn dig(depth: u64) {}", "pub use crate::shed::dig;"),
      "src/shed.rs": "pub fn dig(deep: bool) {}\n",
    },
    work("dig(60 * 2);"),
    "signature_changed dig",
  ],
  [
    "a parameter of another type, used in its function",
    { "src/work.rs": ["size: u64", "size: bool"] },
    { "src/work.rs": ["// steps", "dig(size);"] },
    "signature_changed plan",
  ],
  ["an Into bound that a value does not meet", intoDepth, work("dig(1u64);"), "signature_changed dig"],
  ["the same, with a literal that does", intoDepth, work("dig(1);")],
  [
    "a lost From, in into()",
    bed(FROM, ""),
    work("1u8.into()", " -> Depth"),
    "missing_symbol impl From for Depth",
  ],
  ["a lost From, in from()", bed(FROM, ""), work("Depth::from(1);"), "missing_symbol impl From for Depth"],
  ["the same, from the type itself", bed(FROM, ""), work("Depth::from(Depth(1));")],
  [
    "an error that ? cannot convert",
    wet,
    work("water()?;\n    Ok(())", " -> Result<(), Dry>"),
    "signature_changed water",
  ],
  [
    "the same, with a From",
    {
      ...wet,
      "src/shed.rs": "use crate::bed::*;\nimpl From<Wet> for Dry {\n    fn from(_: Wet) -> Dry { Dry }\n}\n",
    },
    work("water()?;\n    Ok(())", " -> Result<(), Dry>"),
  ],
  [
    "a number that loses a trait",
    bed("Tool for u8", "Tool for u16"),
    work("lift(1u8);"),
    "missing_symbol impl Tool for u8",
  ],
  ["the same, with a literal", bed("Tool for u8", "Tool for u16"), work("lift(1);")],
  [
    "a new supertrait",
    bed("trait Tool", "trait Tool: Clone"),
    items("impl Tool for Dry {}"),
    "signature_changed Tool",
  ],
  ["the same, which the type has", bed("trait Tool", "trait Tool: Clone"), items("impl Tool for Bed {}")],
  [
    "a trait's parameter that is no longer mut",
    bed("can: &mut u8", "can: &u8"),
    items("impl Tool for Dry {\n    fn fill(&self, can: &mut u8) {}\n}"),
    "signature_changed Tool.fill",
  ],
  [
    "a closure with too few parameters",
    bed("Fn(u8)", "Fn(u8, u8)"),
    work("each(|row| true);"),
    "signature_changed each",
  ],
  ["a closure with another result", bed(" -> bool", ""), work("each(|row| true);"), "signature_changed each"],
  ["a closure that still fits", bed("Fn(u8)", "FnMut(u16)"), work("each(|row| row > 1);")],
  [
    "a function in a variable",
    bed("depth: u64", ""),
    work("let go = dig;\n    go(1);"),
    "signature_changed dig",
  ],
  [
    "arms that now differ",
    maybeCount,
    work("let n = if true { count() } else { 0 };"),
    "signature_changed count",
  ],
  [
    "arms that a coercion unites",
    bed("usize { 0 }", "u8 { 0 }"),
    work("let n: &dyn Send = if true { &count() } else { &0usize };"),
  ],
  [
    "an iterator of other items",
    bed("Vec<u32>", "Vec<u64>"),
    work("bed.rows.iter()", " -> impl Iterator<Item = &u32>"),
    "signature_changed Bed.rows",
  ],
  [
    "a field of what a bound converts to",
    bed("(pub u8)", "(u8)"),
    items("fn work(depth: impl Into<Depth>) {\n    depth.into().0;\n}"),
    "missing_symbol Depth.0",
  ],
  ["a lost operator", bed(ADD, ""), work("Depth(1) + Depth(2);"), "missing_symbol impl Add for Depth"],
  ["a sum with a type that adds only its own", deepCount, work("count() + 1;"), "signature_changed count"],
  ["the same, with its own", deepCount, work("count() + count();")],
  [
    "a field of a sum",
    bed("(pub u8)", "(u8)"),
    work("(Depth::from(1) + Depth::from(2)).0;"),
    "missing_symbol Depth.0",
  ],
  [
    "an index that is no usize",
    bed("usize { 0 }", "u32 { 0 }"),
    work("bed.rows[count()];"),
    "signature_changed count",
  ],
  ["an Option in a format string", maybeCount, work('println!("{}", count());'), "signature_changed count"],
  ["a literal in a pattern", deepCount, work("if let 0 = count() {}"), "signature_changed count"],
  [
    "an element of another type",
    bed("Vec<u32>", "Vec<Depth>"),
    work("bed.clone().rows.push(1);"),
    "signature_changed Bed.rows",
  ],
  [
    "a method of text on bytes",
    bed("-> String", "-> Vec<u8>"),
    work("name().chars();"),
    "signature_changed name",
  ],
  ["the same, with a method of both", bed("-> String", "-> Vec<u8>"), work("name().len();")],
  [
    "a value where a reference is now wanted",
    borrowedSoil,
    work("for soil in vec![Soil] { turn(soil) }"),
    "signature_changed turn",
  ],
  ["the same, with a clone", borrowedSoil, work("turn(bed.soil.clone());"), "signature_changed turn"],
  [
    "a method with a name that many traits have",
    bed("fn source", "fn origin"),
    work("bed.soil.source();"),
    "missing_symbol Soil.source",
  ],
  [
    "a variant that gains named fields",
    bed("Bean,", "Bean { tall: bool },"),
    work("Crop::Bean;"),
    "signature_changed Crop.Bean",
  ],
  [
    "a constructor that is now private",
    bed("(pub u8)", "(u8)"),
    work("Depth(1);"),
    "signature_changed Depth",
  ],
  ["an enum that may now grow, matched in another crate", sealed, outside(matched), "signature_changed Crop"],
  ["the same, in its own crate", sealed, work(matched)],
  [
    "a method that now changes a field of a shared value",
    bed("rake(&self)", "rake(&mut self)"),
    work("bed.soil.rake();"),
    "signature_changed Soil.rake",
  ],
  [
    "a method that now moves a value that is used again",
    consuming,
    work("let soil = Soil;\n    soil.rake();\n    soil.source();"),
    "signature_changed Soil.rake",
  ],
  [
    "the same, used for the last time",
    consuming,
    work("let soil = Soil;\n    soil.source();\n    soil.rake();"),
  ],
]);
