/** Tests of code that makes a value: literals, defaults, converted errors and results. */
import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n[dependencies]\nthiserror = "1"\n',
  "src/lib.rs": file("pub mod bed;", "pub mod fault;", "pub mod work;"),
  "src/bed.rs": file(
    "#[derive(Default)]\npub struct Bed {\n    pub depth: u8,\n    // fields\n}",
    "pub type Plot = Bed;",
    "pub fn measure() -> Option<u8> {\n    None\n}",
    "pub fn rake(wet: bool) {",
    "    // raking",
    "    todo!()\n}",
  ),
  "src/fault.rs": file(
    '#[derive(Debug, thiserror::Error)]\n#[error("frost")]\npub struct Frost;',
    '#[derive(Debug, thiserror::Error)]\n#[error("blight")]\npub struct Blight;',
    "#[derive(Debug, thiserror::Error)]\npub enum Fault {",
    '    #[error("cold")]\n    Cold(#[from] Frost),',
    "    #[error(transparent)]\n    Sick(#[from] Blight),\n}",
    "pub fn sow() -> Result<(), Frost> {\n    Ok(())\n}",
  ),
  "src/work.rs": file("use crate::{bed::*, fault::*};"),
};

const bed = (...edit) => ({ "src/bed.rs": edit });
const fault = (...edit) => ({ "src/fault.rs": edit });
const work = (body) => ({
  "src/work.rs": append(`pub fn work() -> Result<(), Fault> {\n    ${body};\n    Ok(())\n}\n`),
});
const widen = bed("// fields", "pub width: u8,");
const underive = bed("#[derive(Default)]\n", "");
const handwritten = (from, impl) => (text) => `${text.replace(from, "")}${impl}\n`;
const makeAsync = bed("pub fn measure", "pub async fn measure");
const leave = bed("// raking", "if wet { return; }");
const FROM = "signature_changed impl From for Fault";

testSemanticConflicts(useService(), main, [
  ["a new field and a literal of an alias", widen, work("Plot { depth: 1 }"), "missing_member Bed.width"],
  ["the same, in a pattern", widen, work("let Plot { depth } = Bed::default()"), "missing_member Bed.width"],
  ["the same, with a base", widen, work("Plot { depth: 1, ..Default::default() }")],

  [
    "a lost Default and a base",
    underive,
    work("Bed { depth: 1, ..Default::default() }"),
    "missing_symbol impl Default for Bed",
  ],
  ["the same, in an Option", underive, work("let _bed: Option<Bed> = Default::default()")],
  [
    "the same, with an impl in its place",
    {
      "src/bed.rs": handwritten(
        "#[derive(Default)]\n",
        "impl Default for Bed { fn default() -> Self { todo!() } }",
      ),
    },
    work("Bed { depth: 1, ..Default::default() }"),
  ],

  ["a lost #[from] and a ?", fault("#[from] Frost", "#[source] Frost"), work("sow()?"), FROM],
  [
    "the same, with its variant",
    fault('    #[error("cold")]\n    Cold(#[from] Frost),', ""),
    work("sow()?"),
    FROM,
  ],
  ["the same, of another error", fault("#[from] Blight", "Blight"), work("sow()?")],
  ["the same, mapped by name", fault("#[from] Frost", "Frost"), work("sow().map_err(Fault::Cold)?")],
  ["the same, where it becomes an Option", fault("#[from] Frost", "#[from] Option<Frost>"), work("sow()?")],
  [
    "the same, with an impl in its place",
    {
      "src/fault.rs": handwritten(
        "#[from] ",
        "impl From<Frost> for Fault { fn from(frost: Frost) -> Self { Self::Cold(frost) } }",
      ),
    },
    work("sow()?"),
  ],

  ["a function made async and an unwrap", makeAsync, work("measure().unwrap()"), "signature_changed measure"],
  ["the same, with a method that crates give futures", makeAsync, work("measure().map(drop)")],

  [
    "a new result and a bare return",
    bed("bool) {", "bool) -> Option<u8> {"),
    leave,
    "signature_changed rake",
  ],
  ["the same, where the result is the unit", bed("bool) {", "bool) -> () {"), leave],
  [
    "the same, in a closure",
    bed("bool) {", "bool) -> Option<u8> {"),
    bed("// raking", "let _stop = || { return; };"),
  ],
]);
