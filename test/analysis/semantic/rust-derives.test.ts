import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file("pub mod bed;", "pub mod soil;"),
  "src/bed.rs": file(
    "use crate::soil::*;\nuse std::collections::HashMap;",
    "// Bed\npub struct Bed {\n    pub depth: u8,\n    pub width: u8,\n    // fields\n}",
    "// Crop\npub enum Crop {\n    Pea,\n    Bean,\n    // variants\n}",
    "#[derive(Debug)]\npub struct Plot {\n    pub size: u8,\n    // plots\n}",
  ),
  "src/soil.rs": file(
    "#[derive(Debug)]\npub struct Clay;",
    "#[derive(Clone, PartialEq)]\npub struct Sand;",
    "pub struct Loam;",
    "macro_rules! alike {\n    ($t:ty) => { impl PartialEq for $t { fn eq(&self, _: &Self) -> bool { true } } };\n}\nalike!(Loam);",
    "pub type Ratio = f32;",
  ),
};

const bed = (...edit) => ({ "src/bed.rs": edit });
const derives = (traits) => bed("// Bed", `#[derive(${traits})]`);
const field = (type, attribute = "") => bed("// fields", `${attribute}pub more: ${type},`);
const withSoil = (edits, text) => ({ ...edits, "src/soil.rs": append(`${text}\n`) });
const [eq, copy] = [derives("PartialEq, Eq"), derives("Clone, Copy")];
const unixEq = bed("// Bed", "#[cfg_attr(unix, derive(PartialEq, Eq))]");
const cropEq = bed("// Crop", "#[derive(PartialEq, Eq)]");
const BED = "signature_changed Bed";

testSemanticConflicts(useService(), main, [
  ["Eq and a float", eq, field("f64"), BED],
  ["the same, with PartialEq alone", derives("PartialEq"), field("f64")],
  ["the same, with an integer", eq, field("u64")],
  ["the same, with a pointer", eq, field("*const f64")],
  ["the same, with a marker", eq, field("std::marker::PhantomData<f64>")],
  ["the same, deep inside", eq, field("Option<Vec<(u8, Ratio)>>"), BED],
  ["the same, by a change of type", eq, bed("width: u8", "width: f32"), BED],
  ["the same, in another type", eq, bed("// plots", "pub more: f64,")],
  ["the same, in a variant", cropEq, bed("// variants", "Kale(f32),"), "signature_changed Crop"],
  ["the same, in some builds", unixEq, field("f64"), BED],
  ["the same, in builds that differ", unixEq, field("f64", "#[cfg(not(unix))] ")],
  [
    "the same, with Eq written out",
    withSoil(derives("PartialEq"), "impl Eq for crate::bed::Bed {}"),
    field("f64"),
  ],
  ["Copy and text", copy, field("String"), BED],
  ["the same, borrowed", copy, field("&'static String")],
  ["the same, with Clone alone", derives("Clone"), field("String")],
  ["Hash and a map", derives("Hash"), field("HashMap<u8, u8>"), BED],
  ["the same, with an ordered map", derives("Hash"), field("std::collections::BTreeMap<u8, u8>")],
  ["Debug and a closure", derives("Debug"), field("Box<dyn Fn(u8) + Send>"), BED],
  ["Clone and a shared closure", derives("Clone"), field("std::rc::Rc<dyn Fn(u8)>")],
  ["a trait that an own type lacks", derives("PartialEq"), field("Clay"), BED],
  ["the same, derived for it", derives("PartialEq"), field("Sand")],
  ["the same, written by a macro", derives("PartialEq"), field("Loam")],
  [
    "the same, implemented along with the derive",
    withSoil(derives("Clone"), "impl Clone for Clay {\n    fn clone(&self) -> Clay { Clay }\n}"),
    field("Clay"),
  ],
  [
    "the same, implemented for its box",
    derives("Clone"),
    withSoil(
      field("Box<Clay>"),
      "impl Clone for Box<Clay> {\n    fn clone(&self) -> Self { Box::new(Clay) }\n}",
    ),
  ],
  ["Default and an own type", derives("Default"), field("Clay"), BED],
  ["the same, in an Option", derives("Default"), field("Option<Clay>")],
  [
    "the same, in a variant",
    bed("// Crop\npub enum Crop {", "#[derive(Default)]\npub enum Crop {\n    #[default]"),
    bed("// variants", "Kale(Clay),"),
  ],
  [
    "a field whose type loses the trait",
    { "src/soil.rs": ["#[derive(Debug)]\n", ""] },
    bed("// plots", "pub soil: Clay,"),
    "missing_symbol impl Debug for Clay",
  ],
]);
