/** A dependency's glob may bring any name, and yet it does not excuse one that the other branch has plainly taken away. */
import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n\n[dependencies]\nengine = "1"\n',
  "src/lib.rs": file(
    "use engine::prelude::*;",
    "use engine::math::Vector;",
    "const SPEED: u8 = 1;",
    "struct Timer;",
    "pub fn wait() {\n    // wait\n}",
    "pub fn run() {\n    let steps = 1;",
    "    // run\n}",
  ),
};
const lib = (...edit) => ({ "src/lib.rs": edit });
const runs = (code) => lib("// run", code);
const edits = (...all) => ({
  "src/lib.rs": (text) => all.reduce((edited, one) => edited.replace(...one), text),
});
const noTimer = ["struct Timer;", ""];

testSemanticConflicts(service, main, [
  ["a renamed constant", lib("SPEED", "TOP_SPEED"), runs("let _ = SPEED;"), "missing_symbol SPEED"],
  ["a removed type", lib(...noTimer), runs("let _: Timer;"), "missing_symbol Timer"],
  [
    "a removed type that only comments still name",
    lib("struct Timer;", "/*\nThere is no Timer.\n*/\n// Nor is a Timer needed."),
    runs("let _: Timer;"),
    "missing_symbol Timer",
  ],
  ["a renamed local", lib("let steps", "let paces"), runs("let _ = steps;"), "missing_symbol steps"],
  ["a name that only the glob has", lib(...noTimer), runs("let _ = Transform::default();")],
  [
    "a type that is removed and still used",
    edits(noTimer, ["// wait", "let _: Timer;"]),
    runs("let _: Timer;"),
  ],
  [
    "a type that gives way to a new glob",
    lib("struct Timer;", "use engine::time::*;"),
    runs("let _: Timer;"),
  ],
  ["a type that gives way to a macro", lib("struct Timer;", "engine::timers!();"), runs("let _: Timer;")],
  ["a dropped import that the glob may repeat", lib("use engine::math::Vector;", ""), runs("let _: Vector;")],
]);

const spread = {
  "Cargo.toml": main["Cargo.toml"],
  "src/lib.rs":
    "mod kinds;\nmod prelude;\nuse kinds::{Job, Kind::*};\nuse prelude::*;\n\npub fn run() {\n    // run\n}\n",
  "src/prelude.rs": "pub use crate::kinds::*;\n",
  "src/kinds.rs": file(
    "pub struct Duration;",
    "pub enum Kind { Less }",
    "pub struct Job;",
    "pub struct JobBuilder;",
  ),
};
const kinds = (...edit) => ({ "src/kinds.rs": edit });

testSemanticConflicts(service, spread, [
  [
    "a type that now comes through a glob of a third file",
    { ...kinds("pub struct Duration;", ""), "src/prelude.rs": append("pub use std::time::*;\n") },
    runs("let _: Duration;"),
  ],
  [
    "a variant whose enum is now another crate's",
    kinds("pub enum Kind { Less }", "pub use std::cmp::Ordering as Kind;"),
    runs("let _ = Less;"),
  ],
  [
    "a type that a new derive may write",
    {
      "src/kinds.rs": (text) =>
        text
          .replace("pub struct JobBuilder;", "")
          .replace("pub struct Job;", "#[derive(engine::Builder)]\n$&"),
    },
    runs("let _: JobBuilder;"),
  ],
]);
