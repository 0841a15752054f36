/** A parameter gets another type, while the other branch passes it what a function of the standard library returns. */
import { file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

const HEAD =
  "use std::{borrow::Cow, collections::HashMap, iter::Peekable, ops::Range, path::{Path, PathBuf}, str::Chars};";
const GIVEN = `text: &str, name: &String, bytes: &[u8], map: &HashMap<String, u8>, path: &Path, span: Range<usize>,
    chars: &mut Peekable<Chars>, deep: &&String`;

/** The parameter has the type `was` and then `is`. */
function row(value, was, is, ...expected) {
  const main = {
    "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
    "src/lib.rs": file(HEAD, `pub fn take(_: ${was}) {}`, `pub fn run(${GIVEN}) {\n    // run\n}`),
  };
  const edits = [
    { "src/lib.rs": [`(_: ${was})`, `(_: ${is})`] },
    { "src/lib.rs": ["// run", `take(${value});`] },
  ];
  testSemanticConflicts(service, main, [[`${value} for ${is}`, ...edits, ...expected]], { inBase: false });
}
const breaks = (value, was, is) => row(value, was, is, "signature_changed take");

breaks("name.clone()", "String", "&str");
breaks("map.keys().next().unwrap().clone()", "String", "&str");
breaks("map.values().next().unwrap()", "&u8", "u8");
breaks("text.split(',').next().unwrap()", "&str", "String");
breaks("text.split_once(',').unwrap().1", "&str", "char");
breaks("text.find(',')", "Option<usize>", "Option<u32>");
breaks("bytes.split_at(1).0", "&[u8]", "Vec<u8>");
breaks("bytes.iter().position(|byte| *byte == 0)", "Option<usize>", "usize");
breaks('path.join("seeds")', "PathBuf", "&Path");
breaks("span.end", "usize", "u32");
breaks("chars.next()", "Option<char>", "Option<u8>");
breaks("chars.peek()", "Option<&char>", "Option<char>");
breaks("Cow::Borrowed(text)", "Cow<str>", "&str");
breaks("std::mem::size_of::<u8>()", "usize", "u32");

row("deep.clone()", "&String", "&str");
row('&path.join("seeds")', "&PathBuf", "&Path");
row("text.lines()", "std::str::Lines", "impl Iterator");
row("text.bytes()", "impl Iterator", "std::str::Bytes");
row("map.keys().next().unwrap()", "&String", "&str");
