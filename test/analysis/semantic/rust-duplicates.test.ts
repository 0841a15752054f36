import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const USE = "use crate::bed::*;";
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "pub mod bed;\npub mod dig;\npub mod sow;\nmod rain;\nmod snow;",
    "#[cfg(unix)]\nmod unix;\n#[cfg(not(unix))]\nmod other;",
  ),
  "src/bed.rs": file(
    "// Bed\npub struct Bed;",
    "pub struct Row<T>(pub T);",
    "pub struct Tray<const N: usize>;",
    "pub trait Mix<A, B> {}",
    "pub trait Tool {}",
  ),
  "src/dig.rs": file(USE),
  "src/sow.rs": file(USE),
  "src/unix.rs": file(USE),
  "src/other.rs": file(USE),
  "src/rain.rs": file("#![cfg(unix)]", USE),
  "src/snow.rs": file("#![cfg(not(unix))]", USE),
};

const into = (name) => (text) => ({ [`src/${name}.rs`]: append(`${text}\n`) });
const [bed, dig, sow] = ["bed", "dig", "sow"].map(into);
const method = (head = "impl Bed", name = "water") => `${head} {\n    pub fn ${name}(&self) {}\n}`;
const from = (type) => `impl From<${type}> for Bed {\n    fn from(_: ${type}) -> Bed { Bed }\n}`;
const water = method();
const under = (condition) => `#[cfg(${condition})]\n${water}`;
const writes = (module, body) => `impl std::${module}::Write for Bed {\n    ${body}\n}`;
const [WATER, FROM] = ["duplicate_definition Bed.water", "duplicate_definition impl From for Bed"];

testSemanticConflicts(service, main, [
  ["one method in two files", bed(water), dig(water), WATER],
  ["the same, both away from the type", sow(water), dig(method("impl crate::bed::Bed")), WATER],
  [
    "the same, in a new file",
    sow(water),
    { ...dig("mod deep;"), "src/dig/deep.rs": file(USE, water) },
    WATER,
  ],
  ["the same, in a file that no crate includes", sow(water), { "src/spare.rs": file(USE, water) }],
  ["the same, under another name", bed(water), dig(method("impl Bed", "weed"))],
  ["the same, for another type of that name", bed(water), dig(`pub struct Bed;\n${water}`)],
  [
    "the same, through a trait",
    bed(water),
    dig("pub trait Wet {\n    fn water(&self);\n}\nimpl Wet for Bed {\n    fn water(&self) {}\n}"),
  ],
  [
    "the same, in a macro that nothing invokes",
    bed(water),
    dig(`macro_rules! wet {\n    () => { ${water} };\n}`),
  ],
  ["the same, once under a condition", bed(water), dig(under("unix")), WATER],
  ["the same, under one condition", sow(under("unix")), into("unix")(water), WATER],
  ["the same, under conditions that differ", sow(under("unix")), dig(under("not(unix)"))],
  ["the same, in modules for different builds", into("unix")(water), into("other")(water)],
  ["the same, in files for different builds", into("rain")(water), into("snow")(water)],
  [
    "one method of a generic type",
    sow(method("impl<T> Row<T>")),
    dig(method("impl<U> Row<U>")),
    "duplicate_definition Row.water",
  ],
  ["the same, for different arguments", sow(method("impl Row<u8>")), dig(method("impl Row<u16>"))],
  ["the same, for different constants", sow(method("impl Tray<1>")), dig(method("impl Tray<2>"))],
  [
    "one conversion in two files",
    bed(from("std::io::Error")),
    dig(`use std::io;\n${from("io::Error")}`),
    FROM,
  ],
  ["the same, from different types", bed(from("std::io::Error")), dig(from("std::fmt::Error"))],
  [
    "the same, from different results",
    bed(from("std::io::Result<u8>")),
    dig(from("std::thread::Result<u8>")),
  ],
  ["the same, from different pointers", bed(from("*const u8")), dig(from("*mut u8"))],
  ["the same, from different arrays", bed(from("[u8; 2]")), dig(from("[u8; 3]"))],
  ["the same, from different references", bed(from("&u8")), dig(from("&mut u8"))],
  [
    "one trait of the repository",
    sow("impl Tool for u8 {}"),
    dig("impl Tool for u8 {}"),
    "duplicate_definition impl Tool for u8",
  ],
  ["the same, for a type and its reference", sow("impl Tool for Bed {}"), dig("impl Tool for &Bed {}")],
  [
    "a trait whose second argument differs",
    sow("impl Mix<u8, u8> for Bed {}"),
    dig("impl Mix<u8, i8> for Bed {}"),
  ],
  [
    "two traits of one name",
    sow(writes("fmt", "fn write_str(&mut self, _: &str) -> std::fmt::Result { Ok(()) }")),
    dig(
      writes(
        "io",
        "fn write(&mut self, _: &[u8]) -> std::io::Result<usize> { Ok(0) }\n    fn flush(&mut self) -> std::io::Result<()> { Ok(()) }",
      ),
    ),
  ],
  [
    "a derive and an impl",
    { "src/bed.rs": ["// Bed", "#[derive(Default)]"] },
    dig("impl Default for Bed {\n    fn default() -> Bed { Bed }\n}"),
    "duplicate_definition impl Default for Bed",
  ],
]);

testSemanticConflicts(
  service,
  {
    ...main,
    "src/lib.rs": "pub mod bed;\ncfg_if::cfg_if! {\n    if #[cfg(unix)] { mod dig; } else { mod sow; }\n}\n",
  },
  [
    [
      "modules that stand in two arms on one line are never built together",
      { "src/dig.rs": append("impl Bed {\n    pub fn water(&self) {}\n}\n") },
      { "src/sow.rs": append("impl Bed {\n    pub fn water(&self) {}\n}\n") },
    ],
  ],
);

const wide = (names) => `use crate::kinds::{\n    ${names},\n};\n`;
const gated = (names) => `#[cfg(feature = "wide")]\n${wide(names)}`;
const library = (...lines) => ({ "src/lib.rs": `mod kinds;\n${lines.join("")}` });
const imports = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n\n[features]\nwide = []\n',
  "src/kinds.rs": file(
    ..."Bed Row Plot Path Farm Barn Seed Tool".split(" ").map((name) => `pub struct ${name};`),
  ),
  ...library("use crate::kinds::Bed;\n", gated("Plot"), gated("Farm")),
};

testSemanticConflicts(service, imports, [
  [
    "an import added twice, where git puts one of them higher up than its branch did",
    library("use crate::kinds::Bed;\n", gated("Plot"), "use crate::kinds::Seed;\n", gated("Farm")),
    library(wide("Bed, Row"), gated("Path, Plot"), wide("Seed, Tool"), gated("Barn, Farm")),
    "duplicate_definition Seed",
  ],
]);

const generic = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file("pub struct Tray<'a, T>(&'a T);", "pub struct Seed;", "// The end"),
};
const derived = { "src/lib.rs": ["pub struct Tray", "#[derive(Clone)]\npub struct Tray"] };
const byHand = (head) => ({
  "src/lib.rs": ["// The end", `${head} { fn clone(&self) -> Self { todo!() } }`],
});

testSemanticConflicts(service, generic, [
  [
    "a derive, and a written impl for every argument",
    derived,
    byHand("impl<'a, T: Copy> Clone for Tray<'a, T>"),
    "duplicate_definition impl Clone for Tray",
  ],
  [
    "a derive, and a written impl for one that lacks the trait",
    derived,
    byHand("impl<'a> Clone for Tray<'a, Seed>"),
  ],
]);
