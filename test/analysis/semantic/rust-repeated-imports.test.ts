import { file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n\n[dependencies]\nengine = "1"\n',
  "src/lib.rs": file(
    "pub mod bed { pub fn water() {} }",
    "pub mod pot { pub fn water() {} }",
    "pub mod hose { pub mod water { pub fn flow() {} } }",
    "pub mod work;",
  ),
  "src/work.rs": file("// top", "// middle", "// end"),
};

const top = (code) => ({ "src/work.rs": ["// top", code] });
const end = (code) => ({ "src/work.rs": ["// end", code] });
const ofBed = top("use crate::bed::water;");

testSemanticConflicts(service, main, [
  ["two functions under one name", ofBed, end("use crate::pot::water;"), "duplicate_definition water"],
  ["an import, and a function of its name", ofBed, end("fn water() {}"), "duplicate_definition water"],
  ["a function and a module", ofBed, end("use crate::hose::water;")],
  ["an import, and a struct of its name", ofBed, end("struct water { depth: u8 }")],
  [
    "a module that is imported as self",
    top("use std::env::{self, Args};"),
    end("fn env() {}\nfn run() { env() }"),
  ],
  ["a module that only an import uses", top("use std::env;\nuse env::var;"), end("fn env() {}")],
  ["a crate and a function", top("extern crate engine;"), end("fn engine() {}\nfn run() { engine() }")],
  ["one of them under another name", ofBed, end("use crate::pot::water as pour;")],
  ["one of them in a function", ofBed, end("fn run() { use crate::pot::water; }")],
  [
    "one for each platform",
    top("#[cfg(unix)]\nuse crate::bed::water;"),
    end("#[cfg(not(unix))]\nuse crate::pot::water;"),
  ],
  [
    "two modules of other crates",
    top("use std::io;\nfn open() -> io::Result<()> { Ok(()) }"),
    end("use engine::io;\nfn shut() { io::flush() }"),
    "duplicate_definition io",
  ],
  [
    "two types of other crates",
    top("use std::time::Duration;\nfn wait(_: Duration) {}"),
    end("use engine::Duration;\nfn rest(_: Duration) {}"),
    "duplicate_definition Duration",
  ],
  [
    "a trait and a derive",
    top("use std::error::Error;\nfn fail(_: &dyn Error) {}"),
    end("use engine::Error;\n#[derive(Debug, Error)]\nstruct Dry;"),
  ],
  [
    "a module and a dependency's macro",
    top("use crate::hose::water;\nfn open() { water::flow() }"),
    end("use engine::water;\nfn shut() { water!() }"),
  ],
  [
    "a module and a dependency's function",
    top("use crate::hose::water;\nfn open() { water::flow() }"),
    end("use engine::water;\nfn shut() { water() }"),
  ],
  ["a dependency's name that is only exported", top("pub struct Error;"), end("pub use engine::Error;")],
]);
