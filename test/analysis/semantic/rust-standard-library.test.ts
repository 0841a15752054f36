import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const FROM_IO = "impl From<std::io::Error> for Fault { fn from(_: std::io::Error) -> Fault { Fault } }";
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "use std::collections::{HashMap, HashSet};\nuse std::{path::PathBuf, sync::Mutex, time::Duration};",
    "#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]\npub struct Seed { pub age: u8 }",
    "pub struct Bed { pub rows: Vec<u8>, pub name: String, pub wait: u64, pub seeds: HashMap<u32, Seed> }",
    "#[derive(Debug)]\npub struct Fault;",
    FROM_IO,
    "impl From<std::num::ParseIntError> for Fault { fn from(_: std::num::ParseIntError) -> Fault { Fault } }",
    "macro_rules! attempt { ($body:block) => { (|| -> Result<(), Fault> { $body })() }; }",
    "pub const MAX: usize = 3;",
    "pub fn sow() -> Result<u8, Fault> { Ok(1) }",
    "pub fn all() -> Vec<u8> { Vec::new() }",
    "pub fn run() -> Result<(), Fault> {",
    "    // run",
    "    Ok(()) }",
    "// The end",
  ),
};

const lib = (...edit) => ({ "src/lib.rs": edit });
const adds = (text) => ({ "src/lib.rs": append(`${text}\n`) });
const withBed = (code) => adds(`fn f(bed: &mut Bed) { ${code} }`);
const withSeeds = (code) => adds(`fn f(seeds: &mut Vec<Seed>) { ${code} }`);
const lost = (trait, type = "Seed") => `missing_symbol impl ${trait} for ${type}`;
const noOrder = lib(", PartialOrd, Ord", "");
const noClone = lib("Clone, ", "");
const set = lib("rows: Vec", "rows: HashSet");
const path = lib("name: String", "name: PathBuf");
const textKeys = lib("HashMap<u32", "HashMap<String");
const renamed = lib("pub age", "pub days");
const returning = (type) => lib("Vec<u8> { Vec::new() }", `impl ${type}<Item = u8> { 0..1 }`);
const noResult = {
  "src/lib.rs": (text) => text.replace("run() -> Result<(), Fault>", "run()").replace("Ok(()) }", "}"),
};

testSemanticConflicts(service, main, [
  ["a sort without Ord", noOrder, withSeeds("seeds.sort();"), lost("Ord")],
  ["a sort by a key", noOrder, withSeeds("seeds.sort_by_key(|seed| seed.age);")],
  [
    "a key without Hash",
    lib(", Hash)", ")"),
    adds("fn f(set: &mut HashSet<Seed>, seed: Seed) { set.insert(seed); }"),
    lost("Hash"),
  ],
  ["a value without Hash", lib(", Hash)", ")"), withBed("bed.seeds.insert(1, Seed { age: 1 });")],
  ["cloned items without Clone", noClone, withSeeds("seeds.iter().cloned();"), lost("Clone")],
  [
    "a clone that is now a reference",
    noClone,
    adds("fn f(seed: &Seed) -> Seed { seed.clone() }"),
    lost("Clone"),
  ],
  ["cloned references", noClone, adds("fn f(seeds: &[&Seed]) { seeds.to_vec(); seeds.iter().cloned(); }")],
  [
    "an unwrap without Debug",
    lib("#[derive(Debug)]", ""),
    withBed("sow().unwrap();"),
    lost("Debug", "Fault"),
  ],
  ["a fallback without Debug", lib("#[derive(Debug)]", ""), withBed("sow().unwrap_or(1);")],
  ["a push to what is now a set", set, withBed("bed.rows.push(1);"), "signature_changed Bed.rows"],
  ["the length of that set", set, withBed("bed.rows.len();")],
  [
    "the length of what is now locked",
    lib("rows: Vec<u8>", "rows: Mutex<Vec<u8>>"),
    withBed("bed.rows.len();"),
    "signature_changed Bed.rows",
  ],
  [
    "the length of what is now an iterator",
    returning("Iterator"),
    withBed("all().len();"),
    "signature_changed all",
  ],
  ["the same, with an exact size", returning("ExactSizeIterator"), withBed("all().len();")],
  ["a path that is displayed", path, withBed('println!("{}", bed.name);'), "signature_changed Bed.name"],
  ["a path that is debugged", path, withBed('println!("{:?}", bed.name);')],
  [
    "a path that is borrowed as text",
    path,
    withBed("let _: &str = &bed.name;"),
    "signature_changed Bed.name",
  ],
  [
    "text for what is now an Option",
    lib("name: String", "name: Option<String>"),
    withBed('bed.name = "a".into();'),
    "signature_changed Bed.name",
  ],
  [
    "owned text for that Option",
    lib("name: String", "name: Option<String>"),
    withBed("bed.name = String::new().into();"),
  ],
  [
    "seconds that are now a Duration",
    lib("wait: u64", "wait: Duration"),
    withBed("Duration::from_secs(bed.wait);"),
    "signature_changed Bed.wait",
  ],
  [
    "a count of another type",
    lib("MAX: usize", "MAX: u32"),
    withSeeds("seeds.truncate(MAX);"),
    "signature_changed MAX",
  ],
  ["a key of the old type", textKeys, withBed("bed.seeds.get(&1);"), "signature_changed Bed.seeds"],
  ["a value of that map", textKeys, withBed("bed.seeds.values();")],
  [
    "a renamed field of an entry",
    renamed,
    withBed("bed.seeds.entry(1).or_default().age += 1;"),
    "missing_symbol Seed.age",
  ],
  [
    "the same, in a comparison",
    renamed,
    withSeeds("seeds.sort_by(|_, b| b.age.cmp(&1));"),
    "missing_symbol Seed.age",
  ],
  [
    "the same, in a closure for an own method with a standard name",
    renamed,
    adds(
      "impl Bed { fn fold(&self, _: u8, _: impl Fn(u8, &Seed) -> u8) {} }\nfn f(bed: Bed) { bed.fold(0, |_, seed| seed.age); }",
    ),
    "missing_symbol Seed.age",
  ],
  [
    "the same, in a loop over a field",
    renamed,
    withBed("for (_, seed) in &bed.seeds { let _ = seed.age; }"),
    "missing_symbol Seed.age",
  ],
  [
    "a lost conversion of an input error",
    lib(FROM_IO, ""),
    lib("// run", 'std::fs::read("a")?;'),
    "signature_changed impl From for Fault",
  ],
  ["the same, with another error", lib(FROM_IO, ""), lib("// run", '"1".parse::<u8>()?;')],
  ["a ? in a function that has lost its result", noResult, lib("// run", "sow()?;"), "signature_changed run"],
  ["the same, in a closure", noResult, lib("// run", "let _ = || Ok::<u8, Fault>(sow()?);")],
  [
    "the same, in a macro that makes a closure",
    noResult,
    lib("// run", "let _ = attempt!({ sow()?; Ok(()) });"),
  ],
]);

const plain = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file("pub mod shed;", "pub mod work;"),
  "src/shed.rs": file(
    "use std::{ffi::OsStr, path::Path, ptr::NonNull, sync::Arc, time::{Duration, Instant}};",
    "pub fn hold(pointer: *mut u8) {}",
    "pub fn wait(time: Duration) {}",
    "pub fn read(path: &str) {}",
    "pub fn name() -> Arc<str> { todo!() }",
    "pub fn span() -> std::ops::Range<usize> { todo!() }",
  ),
  "src/work.rs": file(
    "use crate::shed::*;",
    "pub fn run(bytes: &mut [u8], size: usize, pointer: *mut u8) {\n    let left = size;",
    "    let mut rows = Vec::<u8>::new();",
    "    rows.clear();",
    "    // run\n}",
  ),
};
const shed = (...edit) => ({ "src/shed.rs": edit });
const works = (code) => ({ "src/work.rs": ["// run", code] });

testSemanticConflicts(service, plain, [
  [
    "a pointer for a NonNull",
    shed("*mut u8", "NonNull<u8>"),
    works("hold(pointer);"),
    "signature_changed hold",
  ],
  ["a reference for a pointer", shed("*mut u8", "*const u8"), works("hold(&bytes[0]);")],
  [
    "a Duration for an Instant",
    shed("time: Duration", "time: Instant"),
    works("wait(std::time::Duration::from_secs(1));"),
    "signature_changed wait",
  ],
  ["text for a Path", shed("&str", "&Path"), works('read("a");'), "signature_changed read"],
  [
    "a shared OsStr in a format",
    shed("Arc<str>", "Arc<OsStr>"),
    works('println!("{}", name());'),
    "signature_changed name",
  ],
  ["a shared String in a format", shed("Arc<str>", "Arc<String>"), works('println!("{}", name());')],
  [
    "an Option as an index",
    shed("std::ops::Range<usize>", "Option<usize>"),
    works("bytes.get(span());"),
    "signature_changed span",
  ],
  [
    "a local that becomes another kind of number",
    { "src/work.rs": ["left = size", "left = size as isize"] },
    works("let _ = left - size;"),
    "signature_changed run",
  ],
  [
    "a local that moves into an inner block",
    { "src/work.rs": (text) => text.replace("let mut rows", "{ $&").replace("rows.clear();", "$& }") },
    works("rows.push(1);"),
    "missing_symbol rows",
  ],
]);

const converting = {
  ...plain,
  "src/shed.rs": file(
    "pub fn label(text: String) {}",
    "pub fn count(amount: u64) {}",
    "pub struct Fault;",
    "impl From<std::io::ErrorKind> for Fault { fn from(_: std::io::ErrorKind) -> Fault { Fault } }",
    "pub fn fail(fault: Fault) {}",
  ),
};

testSemanticConflicts(service, converting, [
  ["text into bytes", shed("String", "&[u8]"), works('label("a".into());'), "signature_changed label"],
  ["text into itself", shed("String", "&str"), works('label("a".into());')],
  [
    "a number into a narrower one",
    shed("u64", "u16"),
    works("count(1u32.into());"),
    "signature_changed count",
  ],
  [
    "a number into a signed one of its size",
    shed("u64", "i32"),
    works("count(1u32.into());"),
    "signature_changed count",
  ],
  ["a number into usize", shed("u64", "usize"), works("count(1u32.into());"), "signature_changed count"],
  ["a number into a wider signed one", shed("u64", "i64"), works("count(1u32.into());")],
  ["a small number into usize", shed("u64", "usize"), works("count(1u16.into());")],
  ["a number into a float that holds it", shed("u64", "f64"), works("count(1u32.into());")],
  [
    "a kind of error that loses its conversion",
    shed("ErrorKind", "Error"),
    works("fail(std::io::ErrorKind::Other.into());"),
    "signature_changed impl From for Fault",
  ],
]);

const bounded = {
  ...plain,
  "src/shed.rs": file(
    "use std::{fmt, io};",
    "pub fn print(out: impl Sized) {}",
    "pub struct Fault;\nimpl fmt::Display for Fault { fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result { Ok(()) } }",
    "impl fmt::Debug for Fault { fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result { Ok(()) } }",
    "impl std::error::Error for Fault {}",
    "pub fn check() -> Result<(), Fault> { Ok(()) }",
    "pub struct Rows;\nimpl Iterator for Rows { type Item = u8; fn next(&mut self) -> Option<Self::Item> { None } }",
    "pub fn total(rows: impl Iterator<Item = u8>) {}",
    "pub fn span() -> (usize, usize) { todo!() }",
    "pub fn mark() -> &'static [u8] { todo!() }",
  ),
};
const PRINT = "signature_changed print";

testSemanticConflicts(service, bounded, [
  ...[
    ["io::Write", "&mut String::new()", PRINT],
    ["io::Write", "&mut rows"],
    ["fmt::Write", "&mut rows", PRINT],
    ["fmt::Write", "&mut String::new()"],
    ["io::Read", '"text"', PRINT],
    ["io::Read", "&rows", PRINT],
    ["io::Read", "&rows[..]"],
    ["io::Read", "&*rows"],
    ["AsRef<str>", 'b"text"', PRINT],
    ["AsRef<[u8]>", '"text"'],
  ].map(([bound, value, ...expected]) => [
    `${value} for impl ${bound}`,
    shed("Sized", bound),
    works(`print(${value});`),
    ...expected,
  ]),
  [
    "an iterator whose items change",
    shed("type Item = u8", "type Item = (u8, u8)"),
    works("total(Rows);"),
    "signature_changed Rows.Item",
  ],
  [
    "a boxed error that is no longer one",
    shed("impl std::error::Error for Fault {}", ""),
    works("fn inner() -> Result<(), Box<dyn std::error::Error>> { check()?; Ok(()) }"),
    "missing_symbol impl Error for Fault",
  ],
  [
    "a boxed error that comes to be derived",
    {
      "src/shed.rs": (text) =>
        text.replace(/impl std::error.*/, "").replace("pub struct Fault", "#[derive(thiserror::Error)]\n$&"),
    },
    works("fn inner() -> Result<(), Box<dyn std::error::Error>> { check()?; Ok(()) }"),
  ],
  [
    "a pair that becomes a range",
    shed("(usize, usize)", "std::ops::Range<usize>"),
    works("assert_eq!(span(), (0, 1));"),
    "signature_changed span",
  ],
  [
    "bytes to write that become text",
    shed("'static [u8]", "'static str"),
    works("use std::io::Write;\nrows.write_all(mark());"),
    "signature_changed mark",
  ],
]);

test("a finding about a narrower integer suggests try_into", async () => {
  const [a, b] = [shed("u64", "u8"), works("count(1u32.into());")].map((edits) =>
    applyEdits(converting, edits),
  );
  const remote = await TestRepository.of({ main: converting, a, b }).registerWith(service);
  const [{ message, fix }] = (await remote.report()).pairs[0].findings;
  expect(message).toBe(
    "a changes the type of count, and b adds an into() from u32, which may not fit in u8.",
  );
  expect(fix.text).toContain("try_into(), and handle a value that does not fit");
});
