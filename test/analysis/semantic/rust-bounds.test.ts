import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const BLANKET = "impl<R: Read> Source for R {}";
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "use std::io::{Cursor, Read};",
    "pub trait Source {}\npub struct Well;",
    BLANKET,
    "pub fn pump<S: Source>(_: S) {}",
    "// The end",
  ),
};

const narrows = (text) => ({ "src/lib.rs": [BLANKET, text] });
const pumps = { "src/lib.rs": append("pub fn run() {\n    pump(Cursor::new([1u8]));\n}\n") };

testSemanticConflicts(useService(), main, [
  [
    "a blanket impl lost, and a value of the standard library that had the trait by it",
    narrows("impl Source for Well {}"),
    pumps,
    "missing_symbol impl Source for R",
  ],
  ["the same, where that type keeps an impl", narrows("impl<T> Source for Cursor<T> {}"), pumps],
  ["the same, where the blanket impl gets another bound", narrows("impl<R: Clone> Source for R {}"), pumps],
  [
    "the same, where a macro writes the impl",
    narrows("macro_rules! source { ($t:ty) => { impl Source for $t {} }; }\nsource!(Cursor<[u8; 1]>);"),
    pumps,
  ],
]);
