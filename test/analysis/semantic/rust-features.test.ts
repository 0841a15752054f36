/** Rust code breaks in a build that has it, once the other branch has put what it names behind a `cfg` or a feature. */
import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": `[package]
name = "yard"
edition = "2021"

[dependencies]
rand = "0.8"

[features]
default = ["soil"]
soil = []
rain = ["soil"]
frost = []
`,
  "src/lib.rs": file("pub mod beds;", "pub mod tools;", "pub mod work;"),
  "src/beds.rs": file(
    "#[derive(Debug)]\npub struct Bed {\n    pub depth: u8,\n}",
    "impl Bed {\n    pub fn dig(&self) {}\n}",
    "pub fn water() {}",
  ),
  "src/tools.rs": "pub fn rake() {}\n",
  "src/work.rs": file(
    "use crate::beds::Bed;",
    "use std::vec::Vec;",
    "pub fn run(bed: &Bed) {\n    // run\n}",
    '#[cfg(feature = "rain")]\npub fn pour() {\n    let _wet = true;',
    "    // pour\n}",
    "#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {\n        // test\n    }\n}",
  ),
};
const SOIL = '#[cfg(feature = "soil")]';
const FROST = '#[cfg(feature = "frost")]';
const gates = (path, attribute, item) => ({ [path]: [item, `${attribute}\n${item}`] });
const water = (attribute) => gates("src/beds.rs", attribute, "pub fn water");
const at = (place) => (code) => ({ "src/work.rs": [place, code] });
const [runs, pours, tests] = ["// run", "// pour", "// test"].map(at);
const WATER = "crate::beds::water();";
const optional = (feature) => ({
  "Cargo.toml": (text) =>
    text.replace('"0.8"', '{ version = "0.8", optional = true }').replace(/^rain = \[/m, `$&"${feature}", `),
});

testSemanticConflicts(service, main, [
  ["a function behind a default feature", water(SOIL), runs(WATER), "missing_symbol water"],
  ["a function that is kept for tests", water("#[cfg(test)]"), runs(WATER), "missing_symbol water"],
  ["a test of a function that is kept for tests", water("#[cfg(test)]"), tests(WATER)],
  ["a test of a function behind a default feature", water(SOIL), tests(WATER)],
  ["a test of a function behind another feature", water(FROST), tests(WATER), "missing_symbol water"],
  ["a use under the same feature", water(SOIL), runs(`${SOIL}\n${WATER}`)],
  ["a use under a feature that turns it on", water(SOIL), pours(WATER)],
  ["a use under a feature that does not turn it on", water(FROST), pours(WATER), "missing_symbol water"],
  [
    "a use in an arm with a condition",
    water(SOIL),
    runs(`match 1 { ${SOIL} 1 => crate::beds::water(), _ => () }`),
  ],
  [
    "a use under a feature that is removed together with the function",
    { "Cargo.toml": ["frost = []", ""], "src/beds.rs": ["pub fn water() {}", ""] },
    runs(`${FROST}\n${WATER}`),
  ],
  ["a function for one platform", water("#[cfg(unix)]"), runs(WATER)],
  ["a function behind a flag", water("#[cfg(fuzzing)]"), runs(WATER), "missing_symbol water"],
  [
    "a flag that a build script may set",
    { ...water("#[cfg(has_water)]"), "build.rs": "fn main() {}\n" },
    runs(WATER),
  ],
  [
    "a function with a twin for the other builds",
    water('#[cfg(not(feature = "soil"))]\npub fn water() {}\n#[cfg(feature = "soil")]'),
    runs(WATER),
  ],
  [
    "a build that the other branch does not mend either",
    { ...water(SOIL), "src/tools.rs": ["{}", `{ ${WATER} }`] },
    runs(WATER),
  ],
  [
    "a build that already fails in the file of the use",
    {
      ...water(SOIL),
      ...gates("src/tools.rs", SOIL, "pub fn rake"),
      "src/work.rs": ["use std::vec::Vec;", "use crate::tools::rake;"],
    },
    runs(WATER),
  ],
  [
    "a set of features that the crate refuses",
    {
      ...water(SOIL),
      ...gates("src/lib.rs", '#[cfg(not(feature = "soil"))]\ncompile_error!("");', "pub mod beds"),
    },
    runs(WATER),
  ],
  [
    "a module",
    gates("src/lib.rs", SOIL, "pub mod tools"),
    runs("crate::tools::rake();"),
    "missing_symbol tools",
  ],
  ["a method", gates("src/beds.rs", SOIL, "impl Bed"), runs("bed.dig();"), "missing_symbol Bed.dig"],
  [
    "a field",
    gates("src/beds.rs", SOIL, "pub depth"),
    runs("let _ = bed.depth;"),
    "missing_symbol Bed.depth",
  ],
  [
    "a derive",
    { "src/beds.rs": ["derive(Debug)", "cfg_attr(test, derive(Debug))"] },
    runs('println!("{:?}", bed);'),
    "missing_symbol impl Debug for Bed",
  ],
  [
    "an import of what the prelude has too",
    gates("src/work.rs", SOIL, "use std::vec"),
    runs("let _: Vec<u8>;"),
  ],
  [
    "a package that becomes optional",
    optional("dep:rand"),
    runs("rand::random::<u8>();"),
    "missing_symbol rand",
  ],
  ["a use of that package under its feature", optional("dep:rand"), pours("rand::random::<u8>();")],
  ["a feature that turns on one of the package", optional("rand/std"), pours("rand::random::<u8>();")],
  [
    "a feature that does not turn on the package",
    optional("rand?/std"),
    pours("rand::random::<u8>();"),
    "missing_symbol rand",
  ],
]);

const gated = { ...main, ...applyEdits(main, water(SOIL)) };

testSemanticConflicts(service, gated, [
  [
    "a function that loses the condition which a new use in it relies on",
    { "src/work.rs": ['#[cfg(feature = "rain")]\n', ""] },
    pours(WATER),
    "signature_changed water",
  ],
  [
    "a feature that no longer turns on another",
    { "Cargo.toml": ['rain = ["soil"]', "rain = []"] },
    pours(WATER),
    "missing_symbol water",
  ],
  [
    "a use that already lacked it in one build, and now lacks it in all",
    { "src/beds.rs": ["fn water", "fn soak"] },
    runs(WATER),
    "missing_symbol water",
  ],
]);

const withExample = {
  ...main,
  "Cargo.toml": `${main["Cargo.toml"]}\n[[example]]\nname = "plot"\nrequired-features = ["soil"]\n`,
  "examples/plot.rs": file("fn mark() {}", "fn main() {\n    // run\n}"),
  "src/tools.rs": file(
    "pub trait Tend { fn tend(&self) {} }\npub struct Hoe;",
    "impl Tend for Hoe {\n    fn tend(&self) { () }\n}",
  ),
};
const marks = { "examples/plot.rs": ["// run", "mark();"] };
const tends = runs("use crate::tools::{Hoe, Tend};\nHoe.tend();");

testSemanticConflicts(service, withExample, [
  ["a feature that the example requires", gates("examples/plot.rs", SOIL, "fn mark"), marks],
  [
    "a feature that the example does not require",
    gates("examples/plot.rs", FROST, "fn mark"),
    marks,
    "missing_symbol mark",
  ],
  ["a method for which the trait has a default", gates("src/tools.rs", SOIL, "fn tend(&self) { ("), tends],
  ["a whole impl of a trait", gates("src/tools.rs", SOIL, "impl Tend"), tends, "missing_symbol Hoe.tend"],
]);

test("a finding names the build and the condition to add", async () => {
  const [a, b] = [water(SOIL), runs(WATER)].map((edits) => applyEdits(main, edits));
  const remote = await TestRepository.of({ main, a, b }).registerWith(service);
  const [finding] = (await remote.report()).pairs[0].findings;
  expect(finding.message).toBe(
    "a leaves water out of some builds, and b adds a use of water, which the build with no features then lacks.",
  );
  expect(JSON.stringify(finding.fix)).toContain(
    JSON.stringify(`build water there too, or put the use under ${SOIL}`).slice(1, -1),
  );
});

test("a finding points at the feature that turns on less", async () => {
  const narrowed = { "Cargo.toml": ['rain = ["soil"]', "rain = []"] };
  const [a, b] = [narrowed, pours(WATER)].map((edits) => applyEdits(gated, edits));
  const remote = await TestRepository.of({ main: gated, a, b }).registerWith(service);
  const [finding] = (await remote.report()).pairs[0].findings;
  expect(finding.locations[0]).toEqual({ branch: "a", path: "Cargo.toml", line: 11 });
});
