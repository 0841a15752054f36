import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "#[derive(Clone, Copy)]\npub struct Tag(u8);\npub fn hang(_: Tag) {}",
    "pub struct Bed { pub tag: Tag, pub depth: u32, pub seed: Option<u32>, pub rows: Vec<u8>, pub raw: *mut u8 }",
    "pub fn rows() -> Vec<u8> { Vec::new() }",
    "pub struct Hose<'a> { pub bed: &'a mut Bed }",
    "impl Bed {\n    pub fn dig(&mut self) {",
    "        // dig\n    }\n}",
    "pub fn water(mut bed: Bed, mut hose: Hose, mut cans: Vec<u8>) {",
    "    // water\n}",
    "// The end",
  ),
};

const lib = (...edit) => ({ "src/lib.rs": edit });
const adds = (text) => ({ "src/lib.rs": append(`${text}\n`) });
const digs = (code) => lib("// dig", code);
const waters = (code) => lib("// water", code);
const notCopy = lib("Clone, Copy", "Clone");
const textDepth = lib("depth: u32", "depth: String");
const textSeed = lib("Option<u32>", "Option<String>");
const slice = lib("Vec<u8> { Vec::new() }", "&'static [u8] { &[] }");
const shared = lib("dig(&mut self)", "dig(&self)");
const fixed = lib("mut bed: Bed, mut hose: Hose, mut cans", "bed: Bed, hose: Hose, cans");

testSemanticConflicts(service, main, [
  [
    "a field that is no longer Copy, as an argument",
    notCopy,
    digs("hang(self.tag);"),
    "missing_symbol impl Copy for Tag",
  ],
  [
    "the same, behind a star",
    notCopy,
    adds("fn f(tag: &Tag) -> Tag { *tag }"),
    "missing_symbol impl Copy for Tag",
  ],
  ["the same, cloned", notCopy, digs("hang(self.tag.clone());")],
  ["the same, of an owned value", notCopy, waters("hang(bed.tag);")],
  [
    "a field that has become text, in a variable",
    textDepth,
    digs("let depth = self.depth;"),
    "signature_changed Bed.depth",
  ],
  [
    "the same, not moved",
    textDepth,
    digs('let _ = self.depth; let ref depth = self.depth; println!("{}", self.depth);'),
  ],
  [
    "an Option that now holds text, unwrapped",
    textSeed,
    digs("self.seed.unwrap();"),
    "signature_changed Bed.seed",
  ],
  [
    "the same, with a trait's method that borrows it",
    textSeed,
    adds(
      "trait Log { fn unwrap_or_log(&self) {} }\nimpl<T> Log for Option<T> {}\nfn f(bed: &Bed) { bed.seed.unwrap_or_log() }",
    ),
  ],
  ["the same, borrowed first", textSeed, digs("self.seed.as_ref().unwrap();")],
  [
    "a borrow of a field of another type",
    textDepth,
    adds("fn f(bed: &Bed) -> &u32 { &bed.depth }"),
    "signature_changed Bed.depth",
  ],
  [
    "a field of another type in an Ok",
    lib("depth: u32", "depth: u64"),
    adds("fn f(bed: &Bed) -> Result<u32, ()> { Ok(bed.depth) }"),
    "signature_changed Bed.depth",
  ],
  [
    "a borrow that another arm coerces",
    lib("rows: Vec<u8>", "rows: Box<[u8]>"),
    adds(
      "fn f<'a>(beds: &'a [Bed], none: &'a [u8]) -> impl Iterator<Item = &'a [u8]> { beds.iter().map(move |bed| if true { &bed.rows } else { none }) }",
    ),
  ],
  ["self made shared, and a field assigned", shared, digs("self.depth += 1;"), "signature_changed Bed.dig"],
  ["the same, and a field borrowed", shared, digs("let _ = &mut self.rows;"), "signature_changed Bed.dig"],
  ["the same, and a list changed", shared, digs("self.rows.push(1);"), "signature_changed Bed.dig"],
  ["the same, and a copy of the list changed", shared, digs("self.rows.clone().push(1);")],
  ["the same, and a write through a pointer", shared, digs("unsafe { *self.raw = 1; }")],
  [
    "a list that becomes a slice, and a trait's method that is named like one of a list",
    slice,
    adds(
      "trait Cut { fn truncate(&mut self, _: usize) {} }\nimpl Cut for &[u8] {}\nfn f() { let mut all = rows(); all.truncate(1); }",
    ),
  ],
  [
    "the same, and a sort",
    slice,
    adds("fn f() { let mut all = rows(); all.sort(); }"),
    "signature_changed rows",
  ],
  ["mut dropped, and a field assigned", fixed, waters("bed.depth = 1;"), "signature_changed water"],
  ["the same, and a list changed", fixed, waters("cans.push(1);"), "signature_changed water"],
  ["the same, through a mutable reference", fixed, waters("hose.bed.depth = 1; hose.bed.rows.push(1);")],
]);
