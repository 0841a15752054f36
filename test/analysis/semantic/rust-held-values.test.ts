/** A value keeps its type inside a pointer, a cell or an iterator, and an associated type must meet its bounds. */
import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "use std::{cell::RefCell, collections::HashMap, mem, rc::Rc};",
    "#[derive(Default)]\npub struct Bed { pub depth: u8, pub name: String }",
    "pub struct Labels;\nimpl Labels { pub fn set(&mut self) {} }",
    "pub fn labels() -> Labels { Labels }",
    "pub trait Tool {}",
    "pub trait Shed {\n    type Kept;\n}",
    "pub enum Plan { Dig(Box<Bed>), Rest }",
    "pub fn dig(_: Bed) {}",
    "pub fn dig_all(_: Vec<Bed>) {}",
    "pub fn name(_: &str) {}",
    "impl std::ops::Index<Labels> for Plan { type Output = Bed; fn index(&self, _: Labels) -> &Bed { todo!() } }",
    "// The end",
  ),
};

const lib = (...edit) => ({ "src/lib.rs": edit });
const adds = (text) => ({ "src/lib.rs": append(`${text}\n`) });
const renamed = lib("depth", "height");
const LOST = "missing_symbol Bed.depth";
const bounded = lib("type Kept;", "type Kept: Tool;");
const mapped = lib("-> Labels { Labels }", "-> HashMap<u8, u8> { HashMap::new() }");

testSemanticConflicts(service, main, [
  ["a field in a shared cell", renamed, adds("fn f(bed: Rc<RefCell<Bed>>) { bed.borrow().depth; }"), LOST],
  ["a field behind as_ref", renamed, adds("fn f(bed: Box<Bed>) { bed.as_ref().depth; }"), LOST],
  ["a field behind Rc::clone", renamed, adds("fn f(bed: Rc<Bed>) { Rc::clone(&bed).depth; }"), LOST],
  ["a field of what is taken", renamed, adds("fn f(bed: &mut Bed) { mem::take(bed).depth; }"), LOST],
  ["a field behind a raw pointer", renamed, adds("unsafe fn f(bed: *const Bed) { (*bed).depth; }"), LOST],
  [
    "a field in flattened lists",
    renamed,
    adds("fn f(rows: &[Vec<Bed>]) { for bed in rows.iter().flatten() { bed.depth; } }"),
    LOST,
  ],
  [
    "as_str on what has become a str",
    lib("name: String", "name: &'static str"),
    adds("fn f(bed: &Bed) { bed.name.as_str(); }"),
    "signature_changed Bed.name",
  ],
  [
    "a field that a pattern takes from a value",
    lib("dig(_: Bed)", "dig(_: Box<Bed>)"),
    adds("fn f(plan: Plan) { if let Plan::Dig(bed) = plan { dig(*bed) } }"),
    "signature_changed dig",
  ],
  [
    "a field that a pattern takes from a reference",
    lib("Dig(Box<Bed>)", "Dig(Bed)"),
    adds(
      "fn f(plans: &[Plan]) { for plan in plans { if let Plan::Dig(bed) = plan { let _: &Bed = bed; } } }",
    ),
  ],
  [
    "a list whose first push tells its type",
    lib("Vec<Bed>", "Vec<Box<Bed>>"),
    adds("fn f(bed: Bed) { let mut all = Vec::new(); all.push(bed); dig_all(all); }"),
    "signature_changed dig_all",
  ],
  [
    "an index that is not known",
    renamed,
    adds("fn f(plan: &Plan) { plan[std::convert::identity(Labels)].depth; }"),
    LOST,
  ],
  [
    "a list whose type was settled before that",
    lib("name: String", "name: Box<str>"),
    adds(
      'fn f(bed: &Bed) { let mut all = Vec::new(); all.extend("a b".split(" ")); all.push(&bed.name); all.push("c"); }',
    ),
  ],
  [
    "a conversion from a reference to a reference",
    lib("name(_: &str)", "name(_: impl Into<String>)"),
    adds("fn f(text: &&str) { name(text); }"),
    "signature_changed name",
  ],
  ["a method that a map lacks", mapped, adds("fn f() { labels().set(); }"), "signature_changed labels"],
  [
    "the same, given by a trait",
    mapped,
    adds("trait Set { fn set(&mut self) {} }\nimpl Set for HashMap<u8, u8> {}\nfn f() { labels().set(); }"),
  ],
  [
    "a new bound on an associated type",
    bounded,
    adds("impl Shed for Bed { type Kept = Labels; }"),
    "signature_changed Shed.Kept",
  ],
  ["the same, met", bounded, adds("impl Tool for Labels {}\nimpl Shed for Bed { type Kept = Labels; }")],
]);
