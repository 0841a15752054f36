/** A dependency's trait, a derive or a module for each platform may give a name, which excuses only the names that it may give. */
import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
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
