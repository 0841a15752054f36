import { append, file, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n\n[dependencies]\nhose = "1"\nrake = "1"\n',
  "src/lib.rs": file("pub mod bed;", "mod care;", "mod pot;", "mod work;"),
  "src/bed.rs": file(
    "#[derive(Clone, Default)]\npub struct Bed {\n    pub rows: u32,\n    pub soil: Soil,\n}",
    "#[derive(Clone, Default)]\npub struct Soil(pub u8);",
    "#[derive(Debug)]\npub enum Crop {\n    Bean,\n    Pea(u8),\n    Kale { curly: bool },\n}",
    "pub trait Tool {\n    fn weight(&self) -> u32;\n\n    fn clean(&self) {}\n}",
    "impl Bed {\n    pub const MAX: u32 = 9;",
    "    pub fn new() -> Self {\n        Self::default()\n    }",
    "    pub fn rows(&self) -> u32 {\n        0\n    }",
    "    pub fn find(&self, row: u32) -> Option<&Soil> {\n        None\n    }\n}",
  ),
  "src/care.rs": file(
    "use crate::bed::{Bed, Soil, Tool};",
    "pub fn lift(tool: &impl Tool) {}",
    "impl Soil {\n    pub fn water(&self, litres: u32) {}\n}",
    "impl Tool for Bed {\n    fn weight(&self) -> u32 {\n        1\n    }\n}",
  ),
  "src/pot.rs": file(
    "#[derive(hose::Care)]\npub struct Pot;",
    "impl hose::Wet for Pot {}",
    "pub trait Coil {\n    fn coil(self);\n}\nimpl Coil for hose::Hose {\n    fn coil(self) {}\n}",
    "impl Pot {\n    pub fn tip(&self) {}\n}",
  ),
  "src/work.rs": "",
};

const bed = (edit) => ({ "src/bed.rs": edit });
const care = (edit) => ({ "src/care.rs": edit });
const items = (text) => ({ "src/work.rs": `use crate::bed::*;\n\n${text}\n` });
const work = (body, result = "") => items(`fn work(bed: &Bed, crop: Crop)${result} {\n    ${body}\n}`);
const soak = care(["fn water", "fn soak"]);
const noRows = bed(["pub rows: u32", "pub lines: u32"]);
const shade = bed(["    pub soil", "    pub shade: bool,\n    pub soil"]);
const leek = bed(["    Bean,", "    Bean,\n    Leek,"]);
const arms = "Crop::Bean | Crop::Pea(_) => {} Crop::Kale { .. } => {}";
const hoe = items(
  "struct Hoe;\n\nimpl Tool for Hoe {\n    fn weight(&self) -> u32 { 2 }\n    fn clean(&self) {}\n}",
);
const fallible = bed(["Option<&Soil>", "Result<&Soil, ()>"]);
const noTool = care((text) => text.replace(/impl Tool for[\s\S]*/, ""));
const noDebug = bed(["#[derive(Debug)]\n", ""]);
const dig = (type) => `impl ${type} {\n    fn dig(&self) {}\n}\n`;

testSemanticConflicts(useService(), main, [
  ["a method of an impl in another file", soak, work("bed.soil.water(1);"), "missing_symbol Soil.water"],
  [
    "the same, through a constructor, an Option and a pattern",
    soak,
    work("let b = Bed::new();\n    if let Some(s) = b.find(0) { s.water(1) }"),
    "missing_symbol Soil.water",
  ],
  ["the same, on a value of unknown type", soak, work("pick(|s| s.water(1));"), "missing_symbol Soil.water"],
  ["a method of that name on a dependency's type", soak, items("fn work(h: hose::Hose) { h.water(1) }")],
  [
    "a method of that name that the other side still calls",
    care((text) => `${text.replace("fn water", "fn soak")}fn a() { hose::each(|h| h.water(1)) }\n`),
    work("hose::each(|h| h.water(2));"),
  ],
  [
    "a method that Deref now gives",
    care([
      "impl Soil {",
      "impl std::ops::Deref for Soil {\n    type Target = Mud;\n}\npub struct Mud;\nimpl Mud {",
    ]),
    work("bed.soil.water(1);"),
  ],
  [
    "a method of a type that can be fuzzed",
    care((text) => `${text.replace("fn water", "fn soak")}impl hose::Arbitrary for Soil {}\n`),
    work("bed.soil.water(1);"),
    "missing_symbol Soil.water",
  ],
  [
    "a method that another trait of a dependency may give",
    care((text) => `${text.replace("fn water", "fn soak")}impl hose::Wet for Soil {}\n`),
    work("use hose::Wet;\n    bed.soil.water(1);"),
  ],
  [
    "the same, where that trait is not in scope",
    care((text) => `${text.replace("fn water", "fn soak")}impl hose::Wet for Soil {}\n`),
    work("use rake::Rake;\n    bed.soil.water(1);"),
    "missing_symbol Soil.water",
  ],
  [
    "the same, where another crate may export that trait, and a block's import hides its name",
    care((text) => `${text.replace("fn water", "fn soak")}impl hose::Wet for Soil {}\n`),
    items(
      "use rake::Wet;\n\nfn work(bed: &Bed) {\n    use crate::pot::Pot as Wet;\n    bed.soil.water(1);\n}",
    ),
  ],
  [
    "the same, where another crate's trait may extend it",
    care((text) => `${text.replace("fn water", "fn soak")}impl hose::Wet for Soil {}\n`),
    work("use rake::WetExt;\n    bed.soil.water(1);"),
  ],
  [
    "a method that a trait adds to a dependency's type",
    { "src/pot.rs": ["coil(self)", "coil(self, turns: u8)"] },
    work("use crate::pot::Coil;\n    hose::Hose::new().drain().coil();"),
    "signature_changed Hose.coil",
  ],
  [
    "the same, where the trait is not in scope",
    { "src/pot.rs": ["coil(self)", "coil(self, turns: u8)"] },
    work("hose::Hose::new().coil();"),
  ],
  [
    "a method that stood beside a derive and a dependency's trait",
    { "src/pot.rs": ["fn tip", "fn pour"] },
    work("use hose::{Care, Wet};\n    crate::pot::Pot.tip();"),
    "missing_symbol Pot.tip",
  ],
  [
    "a method that a derive may now give",
    { ...soak, ...bed(["pub struct Soil", "#[derive(hose::Care)]\npub struct Soil"]) },
    work("bed.soil.water(1);\n    pick(|s| s.water(1));"),
  ],
  [
    "a method that a macro now writes",
    care(["pub fn water(&self, litres: u32) {}", "hose::methods!();"]),
    work("bed.soil.water(1);"),
  ],
  [
    "a method whose field stays",
    bed(["fn rows", "fn count"]),
    work("bed.rows();"),
    "missing_symbol Bed.rows",
  ],
  ["the field of that method", bed(["fn rows", "fn count"]), work("bed.rows;")],
  ["a field made private", bed(["pub rows", "rows"]), work("bed.rows;"), "missing_symbol Bed.rows"],
  ["an associated constant", bed(["MAX", "MOST"]), work("Bed::MAX;"), "missing_symbol Bed.MAX"],
  [
    "a dropped derive",
    bed(["Default)]\npub struct Bed", ")]\npub struct Bed"]),
    work("Bed::default();"),
    "missing_symbol Bed.default",
  ],
  [
    "a trait's method, through a bound",
    bed(["fn clean", "fn wipe"]),
    items("fn work<T>(tool: &T) where T: Tool { tool.clean() }"),
    "missing_symbol Tool.clean",
  ],
  ["the same, in an impl", bed(["fn clean", "fn wipe"]), hoe, "missing_symbol Tool.clean"],
  ["a removed impl", noTool, work("bed.clean();"), "missing_symbol impl Tool for Bed"],
  ["the same, for an argument", noTool, work("crate::care::lift(bed);"), "missing_symbol impl Tool for Bed"],
  [
    "a dropped derive that a format string needs",
    noDebug,
    work('println!("{} {crop:?}", 1);'),
    "missing_symbol impl Debug for Crop",
  ],
  [
    "the same, now written by hand",
    { ...noDebug, ...care(append("impl std::fmt::Debug for crate::bed::Crop {}\n")) },
    work('println!("{crop:?}");'),
  ],
  [
    "a method's new parameter",
    care(["litres: u32", "litres: u32, hot: bool"]),
    work("Soil::water(&bed.soil, 1);"),
    "signature_changed Soil.water",
  ],
  [
    "a trait's new parameter",
    bed(["clean(&self)", "clean(&self, well: bool)"]),
    hoe,
    "signature_changed Tool.clean",
  ],
  [
    "a tuple struct's new field",
    bed(["(pub u8)", "(pub u8, pub u8)"]),
    work("Soil(1);"),
    "signature_changed Soil",
  ],
  [
    "a variant that gains a field",
    bed(["Bean,", "Bean(u8),"]),
    work("matches!(crop, Crop::Bean);"),
    "signature_changed Crop.Bean",
  ],
  [
    "a parameter's new type",
    care(["litres: u32", "litres: u64"]),
    work("bed.soil.water(bed.rows);"),
    "signature_changed Soil.water",
  ],
  ["the same, given a literal", care(["litres: u32", "litres: u64"]), work("bed.soil.water(1);")],
  [
    "a parameter that is now borrowed",
    care(["litres: u32", "litres: &u32"]),
    work("bed.soil.water(1);"),
    "signature_changed Soil.water",
  ],
  [
    "a parameter that is now generic",
    care(["litres: u32", "litres: impl Into<u64>"]),
    work("bed.soil.water(bed.rows);"),
  ],
  [
    "an Option that is now a Result, with ?",
    fallible,
    work("bed.find(0)?;\n    None", " -> Option<()>"),
    "signature_changed Bed.find",
  ],
  ["the same, with a method of both", fallible, work("bed.find(0).unwrap();")],
  [
    "a new type parameter",
    bed(["struct Soil(pub u8)", "struct Soil<T>(pub T)"]),
    items("fn work(soil: Soil) {}"),
    "signature_changed Soil",
  ],
  [
    "the same, with a default",
    bed(["struct Soil(pub u8)", "struct Soil<T = u8>(pub T)"]),
    items("fn work(soil: Soil) {}"),
  ],
  [
    "a new lifetime, in a field",
    bed(["enum Crop {", "enum Crop<'a> {"]),
    items("struct Plan(Crop);"),
    "signature_changed Crop",
  ],
  ["the same, where it may be left out", bed(["enum Crop {", "enum Crop<'a> {"]), work("")],
  [
    "a renamed field, in a literal",
    noRows,
    work("Bed { rows: 1, ..Bed::new() };"),
    "unknown_member Bed.rows",
  ],
  [
    "a variant's field, in a pattern",
    bed(["curly", "flat"]),
    work("if let Crop::Kale { curly, .. } = crop {}"),
    "unknown_member Crop.Kale.curly",
  ],
  ["a new field", shade, work("Bed { rows: 1, soil: Soil(0) };"), "missing_member Bed.shade"],
  ["the same, with a rest", shade, work("let Bed { rows, .. } = Bed { rows: 1, ..Bed::new() };")],
  [
    "a trait's new required item",
    bed(["trait Tool {", "trait Tool {\n    const SHARP: bool;"]),
    hoe,
    "missing_member Tool.SHARP",
  ],
  ["the same, with a default", bed(["trait Tool {", "trait Tool {\n    const SHARP: bool = true;"]), hoe],
  ["a new variant", leek, work(`match crop { ${arms} }`), "missing_case Crop.Leek"],
  [
    "the same, imported and inside an Option, with a guarded wildcard",
    leek,
    work(
      "use Crop::*;\n    match Some(crop) { Some(Bean | Pea(_) | Kale { .. }) | None => {} _ if true => {} }",
    ),
    "missing_case Crop.Leek",
  ],
  ["the same, with a wildcard", leek, work(`match crop { ${arms} other => {} }`)],
  [
    "a new variant that only some builds have",
    bed(["    Bean,", "    Bean,\n    #[cfg(windows)]\n    Leek,"]),
    work(`match crop { ${arms} }`),
  ],
  [
    "a method added to two blocks",
    care(prepend(dig("Bed"))),
    care(append(dig("Bed"))),
    "duplicate_definition Bed.dig",
  ],

  ["a method added to two types", bed(append(dig("Soil"))), items(dig("Bed"))],
  [
    "a trait both derived and implemented",
    bed(["Default)]\npub struct Bed", "Default, Debug)]\npub struct Bed"]),
    bed(append("impl std::fmt::Debug for Bed {}\n")),
    "duplicate_definition impl Debug for Bed",
  ],
]);
