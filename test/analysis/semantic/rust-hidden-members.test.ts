/** A dependency's trait, a derive or a module for each platform may give a name, which excuses only the names that it may give. */
import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n\n[dependencies]\nengine = "1"\n',
  "src/lib.rs": file("pub mod seed;", "pub mod system;", "pub mod work;"),
  "src/seed.rs": file(
    "#[derive(engine::Reflect)]\npub struct Seed;",
    "impl engine::Value for Seed {}",
    "impl Seed {\n    pub fn to_label(&self) {}\n}",
    "pub fn find() -> Option<Seed> { None }",
    "pub struct Row;",
    "#[derive(engine::Builder)]\npub struct Tray;",
    "impl ToOwned for Row { type Owned = Box<Row>; fn to_owned(&self) -> Box<Row> { Box::new(Row) } }",
    "impl Row {\n    pub fn trim(&self) {}\n}",
  ),
  "src/system.rs": file(
    "#[cfg(unix)]\npub mod native {\n    pub fn open(path: &str) {}\n}",
    "#[cfg(not(unix))]\npub mod native {\n    pub fn open(_path: &str) {}\n}",
  ),
  "src/work.rs": file(
    "use crate::seed::*;\nuse crate::system::native;\nuse engine::Value;",
    "pub fn run(seed: &Seed, row: &Row) {\n    // run\n}",
  ),
};
const seed = (...edit) => ({ "src/seed.rs": edit });
const system = (...edit) => ({ "src/system.rs": edit });
const runs = (code) => ({ "src/work.rs": ["// run", code] });
const builds = { "src/system.rs": append("fn build() { crate::seed::Tray::builder(); }\n") };
const OPEN = 'native::open("");';

testSemanticConflicts(service, main, [
  ["a renamed method", seed("to_label", "label"), runs("seed.to_label();"), "missing_symbol Seed.to_label"],
  [
    "a method that the other branch removes and still calls",
    {
      ...seed("pub fn to_label(&self) {}", ""),
      "src/system.rs": append(
        "use engine::Value;\npub fn show(seed: &crate::seed::Seed) { seed.to_label(); }\n",
      ),
    },
    runs("seed.to_label();"),
  ],
  ["a derive that is dropped", seed("#[derive(engine::Builder)]", ""), builds, "missing_symbol Tray"],
  ["the same, beside a dependency's trait", seed("#[derive(engine::Builder)]", ""), runs("Tray::builder();")],
  ["a derive that is replaced", seed("engine::Builder", "engine::Maker"), builds],
  [
    "a result that is no longer an Option",
    seed("Option<Seed> { None }", "Seed { Seed }"),
    runs("find().unwrap();"),
    "signature_changed find",
  ],
  [
    "a standard name beside ToOwned",
    seed("fn trim", "fn thin"),
    runs("row.trim();"),
    "missing_symbol Row.trim",
  ],
  [
    "a new parameter in the module of each platform",
    system("path: &str", "path: &str, _mode: u8"),
    runs(OPEN),
    "signature_changed native.open",
  ],
  ["a function that no platform has", system("fn open", "fn load"), runs(OPEN), "missing_symbol native.open"],
  [
    "a function that one platform keeps",
    system("fn open(_path", "fn load(_path"),
    runs(`#[cfg(unix)]\n${OPEN}`),
  ],
]);

const spread = {
  "Cargo.toml": main["Cargo.toml"],
  "src/lib.rs": file("mod seed;", "mod tray;", "pub use seed::*;", "// exports"),
  "src/tray.rs": "pub struct Tray;\n",
  "src/seed.rs": file(
    "pub trait Sow {}\n// blocks",
    "pub enum Stage { Young(u8) }",
    '#[cfg_attr(feature = "engine", engine::timed)]\npub fn sow(depth: u8) {}',
    "#[engine::command]\npub fn reap(depth: u8) {}",
    "macro_rules! expect { ($value:expr, $stage:pat) => { match $value { $stage => () } } }",
    "#[cfg(test)]\nmod tests {\n    use super::{*, Stage::*};\n    // items\n    fn run() {\n        // run\n    }\n}",
  ),
};

testSemanticConflicts(service, spread, [
  [
    "a function that an attribute rewrites only in some builds",
    seed("sow(depth: u8)", "sow()"),
    seed("// run", "sow(1);"),
    "signature_changed sow",
  ],
  [
    "a function that an attribute always rewrites",
    seed("reap(depth: u8)", "reap()"),
    seed("// run", "reap(1);"),
  ],
  [
    "a variant in a pattern that a macro is given",
    seed("Young", "Ripe"),
    seed("// run", "expect!(todo!(), Young(..));"),
    "missing_symbol Stage.Young",
  ],
  [
    "a glob of a module that is removed",
    { "src/lib.rs": ["mod tray;", ""], "src/tray.rs": null },
    { "src/lib.rs": ["// exports", "pub use tray::*;"] },
    "missing_module src/tray.rs",
  ],
]);

test("one impl in two modules of a file", async () => {
  const [a, b] = ["// blocks", "// items"].map((place) =>
    applyEdits(spread, seed(place, "impl Sow for u8 {}")),
  );
  const remote = await TestRepository.of({ main: spread, a, b }).registerWith(service);
  expect((await remote.report()).pairs[0].findings).toMatchObject([
    { kind: "duplicate_definition", symbol: "impl Sow for u8" },
  ]);
});
