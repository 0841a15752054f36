/** Rust that seems to lose a name, and has it from elsewhere. Each merge compiles in every build in which both branches do. */
import { file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const row = (title, main, a, b) => testSemanticConflicts(service, main, [[title, a, b]], { inBase: false });

const cargo = (more = "") => `[package]\nname = "yard"\nversion = "0.1.0"\nedition = "2021"\n\n${more}`;
const FEATURES = '[features]\ndefault = ["soil"]\nsoil = []\nfrost = []\n';
const [SOIL, FROST] = ["soil", "frost"].map((name) => `#[cfg(feature = "${name}")]`);
const [NO_SOIL, NO_FROST] = ["soil", "frost"].map((name) => `#[cfg(not(feature = "${name}"))]`);
const RUN = "pub fn run() {\n    // run\n}";
const TESTS = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {\n        // test\n    }\n}";
/** A library with some items in `src/lib.rs`, and a place for a use and one for a test. */
const library = (items, more = {}, manifest = FEATURES) => ({
  "Cargo.toml": cargo(manifest),
  "src/lib.rs": file(...items, RUN, TESTS),
  ...more,
});
const lib = (...edit) => ({ "src/lib.rs": edit });
const runs = (code) => lib("// run", code);
const tests = (code) => lib("// test", code);
const gate = (attribute, item) => lib(item, `${attribute}\n${item}`);

row(
  "a function moves into a module of its own name, behind a glob",
  library(["pub fn parse() {}"]),
  { ...lib("pub fn parse() {}", "mod parse;\npub use parse::*;"), "src/parse.rs": "pub fn parse() {}\n" },
  runs("crate::parse();"),
);
row(
  "the export of a function that is named after its module becomes a glob",
  library(["mod parse;\npub use parse::parse;"], { "src/parse.rs": "pub fn parse() {}\n" }),
  lib("parse::parse;", "parse::*;"),
  runs("parse();"),
);

row(
  "a module that a feature makes public",
  library(["mod beds;"], { "src/beds.rs": "pub fn water() {}\n" }),
  lib("mod beds;", `${FROST}\npub mod beds;\n${NO_FROST}\nmod beds;`),
  runs("beds::water();"),
);
row(
  "a module that is public for fuzzing, with an old call and a new test",
  library(["mod beds;", "pub fn old() { beds::water(); }"], { "src/beds.rs": "pub fn water() {}\n" }),
  lib("mod beds;", "#[cfg(fuzzing)]\npub mod beds;\n#[cfg(not(fuzzing))]\nmod beds;"),
  tests("crate::beds::water();"),
);

const TOOL = ["pub trait Tool {\n    fn depth(&self) -> u8 { 0 }\n}", "pub struct Spade;"];
row(
  "an override behind a feature, where the trait has a default",
  library([...TOOL, "impl Tool for Spade {\n    fn depth(&self) -> u8 { 1 }\n}"]),
  gate(FROST, "fn depth(&self) -> u8 { 1 }"),
  runs("Spade.depth();"),
);
row(
  "a new override behind a feature",
  library([...TOOL, "impl Tool for Spade {}", "pub fn old() { Spade.depth(); }"]),
  lib("for Spade {}", `for Spade {\n    ${FROST}\n    fn depth(&self) -> u8 { 1 }\n}`),
  tests("use crate::Tool;\ncrate::Spade.depth();"),
);

const LOG = '[dependencies]\nlog = "0.4"\n';
const optionalLog = { "Cargo.toml": ['"0.4"', '{ version = "0.4", optional = true }'] };
row(
  "a stub module that stands in for an optional package",
  library(["// stubs"], {}, LOG),
  {
    ...optionalLog,
    ...lib("// stubs", '#[cfg(not(feature = "log"))]\nmod log {\n    pub fn max_level() {}\n}'),
  },
  runs("log::max_level();"),
);
row(
  "core under the name std",
  library(["// top"]),
  lib("// top", `#![cfg_attr(not(feature = "soil"), no_std)]\n${NO_SOIL}\nuse core as std;`),
  runs("let _ = std::mem::size_of::<u8>();"),
);
row(
  "a mock that hides what a glob brings",
  library(["mod clock { pub fn now() {} }", "use clock::*;"]),
  lib(
    "use clock::*;",
    "use clock::*;\n#[cfg(test)]\nuse mock::now;\n#[cfg(test)]\nmod mock { pub fn now() {} }",
  ),
  runs("now();"),
);
row(
  "an import in a function that hides the module's item",
  {
    "Cargo.toml": cargo(FEATURES),
    "src/lib.rs": file(
      "pub fn sum() {}",
      "pub mod fast { pub fn sum() {} }",
      "pub fn run() {\n    // top",
      "    // run\n}",
    ),
  },
  lib("// top", `${FROST}\nuse fast::sum;`),
  runs("sum();"),
);
row(
  "the input of a logging macro that a feature switches off",
  library([
    `${FROST}\nmacro_rules! trace { ($($t:tt)*) => { println!($($t)*) } }\n${NO_FROST}\nmacro_rules! trace { ($($t:tt)*) => {} }`,
    "pub fn stats() -> u8 { 0 }",
  ]),
  gate(FROST, "pub fn stats"),
  runs('trace!("{}", stats());'),
);

row(
  "a method with a twin in another file",
  library(["// modules", "pub struct Bed;", "impl Bed {\n    pub fn dig(&self) {}\n}"]),
  {
    "src/lib.rs": (text) =>
      text.replace("// modules", `${NO_SOIL}\nmod stub;`).replace("impl Bed", `${SOIL}\nimpl Bed`),
    "src/stub.rs": "impl crate::Bed {\n    pub fn dig(&self) {}\n}\n",
  },
  runs("Bed.dig();"),
);
row(
  "a derive with a twin in another file",
  library(["// modules", "#[derive(Debug)]\npub struct Bed;"]),
  {
    "src/lib.rs": (text) =>
      text
        .replace("// modules", `${FROST}\nmod pretty;`)
        .replace("derive(Debug)", 'cfg_attr(not(feature = "frost"), derive(Debug))'),
    "src/pretty.rs":
      "use std::fmt;\nimpl fmt::Debug for crate::Bed {\n    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result { Ok(()) }\n}\n",
  },
  runs('println!("{:?}", Bed);'),
);
row(
  "a function with a twin that a macro writes",
  library(["macro_rules! stub { ($name:ident) => { pub fn $name() {} } }", "pub fn water() {}"]),
  gate(`${NO_SOIL}\nstub!(water);\n${SOIL}`, "pub fn water"),
  runs("water();"),
);
row(
  "twins behind two globs that have no condition",
  library(["mod real;\npub use real::*;"], { "src/real.rs": "pub fn water() {}\n" }),
  {
    ...lib("pub use real::*;", "pub use real::*;\nmod stub;\npub use stub::*;"),
    "src/real.rs": `${SOIL}\npub fn water() {}\n`,
    "src/stub.rs": `${NO_SOIL}\npub fn water() {}\n`,
  },
  runs("water();"),
);
row(
  "the field of a tuple struct, with one type for each build",
  library(["pub struct Depth(pub u32);", "pub fn depth() -> Depth { Depth(0) }"]),
  lib("(pub u32)", `(${FROST} pub u64, ${NO_FROST} pub u32)`),
  runs("let _ = depth().0;"),
);
row(
  "a method behind a feature that hides the one of the Deref target",
  library([
    "pub struct Row(pub Vec<u8>);",
    "impl std::ops::Deref for Row { type Target = [u8]; fn deref(&self) -> &[u8] { &self.0 } }",
    "// fast",
  ]),
  lib("// fast", `${FROST}\nimpl Row { pub fn contains(&self, _: &u8) -> bool { true } }`),
  runs("Row(vec![]).contains(&1);"),
);

row(
  "cfg(test) in an integration test",
  library([], {
    "tests/all.rs": file(
      "fn fixture() {}",
      "fn check() {\n    // check\n}",
      "#[test]\nfn works() { check(); fixture(); }",
    ),
  }),
  { "tests/all.rs": ["fn fixture", "#[cfg(test)]\nfn fixture"] },
  { "tests/all.rs": ["// check", "fixture();"] },
);
row(
  "a package that turns on its own feature for its tests",
  library(["pub fn fixture() {}"]),
  {
    "Cargo.toml": (text) => `${text}\n[dev-dependencies]\nyard = { path = ".", features = ["frost"] }\n`,
    ...gate(FROST, "pub fn fixture"),
  },
  tests("crate::fixture();"),
);
row(
  "a program with required-features",
  library(
    [],
    { "src/main.rs": file("fn water() {}", "fn main() {\n    // main\n}") },
    `${FEATURES}\n[[bin]]\nname = "yard"\npath = "src/main.rs"\nrequired-features = ["frost"]\n`,
  ),
  { "src/main.rs": ["fn water", `${FROST}\nfn water`] },
  { "src/main.rs": ["// main", "water();"] },
);
const NEEDS_ONE = '#[cfg(not(any(feature = "soil", feature = "frost")))]\ncompile_error!("choose one");';
const ONE_EACH = `${SOIL}\npub fn water() {}\n#[cfg(all(feature = "frost", not(feature = "soil")))]`;
row(
  "a crate that refuses its default build",
  library([NEEDS_ONE, "pub fn water() {}"], {}, "[features]\nsoil = []\nfrost = []\n"),
  gate(ONE_EACH, "pub fn water"),
  runs("water();"),
);
row(
  "a compile_error outside the root",
  library(["mod backend;", "pub fn water() {}"], { "src/backend.rs": `${NEEDS_ONE}\n` }),
  gate(ONE_EACH, "pub fn water"),
  runs("water();"),
);
row(
  "a build that never compiled, for want of another item",
  library([`${SOIL}\npub fn dig() {}`, "pub fn old() { dig(); }", "pub fn water() {}"]),
  gate(SOIL, "pub fn water"),
  runs("water();"),
);
row(
  "a feature that the build script sets",
  library(["pub fn water() {}"]),
  {
    "build.rs": 'fn main() { println!("cargo:rustc-cfg=feature=\\"wet\\""); }\n',
    ...gate('#[cfg(feature = "wet")]', "pub fn water"),
  },
  runs("water();"),
);

row(
  "a derive that writes is_none",
  library(
    [
      "pub enum Auth { None, Token }",
      "impl Auth {\n    pub fn is_none(&self) -> bool { matches!(self, Auth::None) }\n}",
    ],
    {},
    '[dependencies]\nstrum = "1"\n',
  ),
  {
    "src/lib.rs": (text) =>
      text.replace("pub enum", "#[derive(strum::EnumIs)]\n$&").replace(/impl Auth \{\n.*\n\}/, ""),
  },
  runs("Auth::Token.is_none();"),
);
row(
  "a function that an attribute makes blocking in the build of the call",
  library(["pub fn fetch() -> Option<u8> { None }"], {}, `[dependencies]\nmaybe-async = "1"\n${FEATURES}`),
  lib("pub fn fetch", '#[cfg_attr(feature = "soil", maybe_async::must_be_sync)]\npub async fn fetch'),
  runs(`${SOIL}\nfetch().unwrap();`),
);
row(
  "a cast of an Ordering",
  library(["pub fn compare() -> i8 { 0 }"]),
  lib("i8 { 0 }", "std::cmp::Ordering { std::cmp::Ordering::Equal }"),
  runs("let _ = compare() as i32;"),
);
row(
  "one impl in two modules with inner conditions",
  library(["pub trait Sow {}", "// first", "// second"]),
  lib("// first", "mod unix {\n    #![cfg(unix)]\n    impl crate::Sow for u8 {}\n}"),
  lib("// second", "mod windows {\n    #![cfg(windows)]\n    impl crate::Sow for u8 {}\n}"),
);

const pick = (code) =>
  file(
    "pub fn fast() -> Bed { Bed }",
    "pub fn plain() -> Bed { Bed }",
    "pub struct Bed;",
    "impl Bed { pub fn dig(&self) {} }",
    `pub fn run(kind: u8) {\n${code}`,
    "    // run\n}",
  );
const gatesFast = (item) => ({
  "src/lib.rs": (text) => text.replace("pub fn fast", `${FROST}\n$&`).replace(item, `${FROST}\n$&`),
});
row(
  "a value whose first arm goes behind a feature",
  {
    "Cargo.toml": cargo(FEATURES),
    "src/lib.rs": pick("let bed = match kind {\n1 => fast(),\n_ => plain(),\n};"),
  },
  gatesFast("1 => fast"),
  runs("bed.dig();"),
);
row(
  "a list whose first element goes behind a feature",
  { "Cargo.toml": cargo(FEATURES), "src/lib.rs": pick("let beds = vec![\nfast(),\nplain(),\n];") },
  gatesFast("fast(),"),
  runs("let _ = beds.len();"),
);
row(
  "a parameter with one type for each build",
  {
    "Cargo.toml": cargo(FEATURES),
    "src/lib.rs": file(
      "pub struct Bed;\nimpl Bed { pub fn dig(&self) {} }",
      "pub fn run(bed: Bed) {",
      "    // run\n}",
    ),
  },
  lib(
    "pub fn run(bed: Bed)",
    `${FROST}\npub struct Ice;\n${FROST}\nimpl Ice { pub fn dig(&self) {} }\npub fn run(${NO_FROST} bed: Bed, ${FROST} bed: Ice)`,
  ),
  runs("bed.dig();"),
);
const TRACING = '[dependencies]\ntracing = "1"\n';
const optionalTracing = { "Cargo.toml": ['"1"', '{ version = "1", optional = true }'] };
row(
  "macros of an optional package, with stubs for the other builds",
  library(["#[macro_use]\nextern crate tracing;"], {}, TRACING),
  {
    ...optionalTracing,
    ...lib(
      "#[macro_use]\nextern crate tracing;",
      '#[cfg(feature = "tracing")]\n#[macro_use]\nextern crate tracing;\n#[cfg(not(feature = "tracing"))]\nmacro_rules! event { ($($t:tt)*) => {} }',
    ),
  },
  runs('event!("dry");'),
);
row(
  "glob of a crate, function of the same name",
  library(["use glob::glob;"], {}, '[dependencies]\nglob = "1"\n'),
  lib("glob::glob;", "glob::*;"),
  runs('glob("no");'),
);
row(
  "glob of a crate, macro of the same name",
  library(["use quote::quote;"], {}, '[dependencies]\nquote = "1"\n'),
  lib("quote::quote;", "quote::*;"),
  runs('quote!("no");'),
);
row(
  "a redundant method that a derive gives too",
  library(
    [
      "use num_traits::FromPrimitive;",
      "#[derive(num_derive::FromPrimitive)]\npub enum Kind { A }",
      "impl Kind {\n    pub fn from_u8(_: u8) -> Option<Kind> { None }\n}",
      "pub fn old() { Some(1).and_then(Kind::from_u8); }",
    ],
    {},
    '[dependencies]\nnum-traits = "1"\nnum-derive = "1"\n',
  ),
  lib("pub fn from_u8(_: u8) -> Option<Kind> { None }", ""),
  runs("Kind::from_u8(1);"),
);
row(
  "a redundant method that a dependency's trait gives too",
  library(
    [
      "use engine::Value;",
      "pub struct Seed;\nimpl Value for Seed {}",
      "impl Seed {\n    pub fn is_empty(&self) -> bool { true }\n}",
    ],
    {},
    '[dependencies]\nengine = "1"\n',
  ),
  lib("pub fn is_empty(&self) -> bool { true }", ""),
  runs("Seed.is_empty();"),
);
row(
  "expect from a dependency's trait",
  library(
    ["use engine::Value;", "pub struct Seed;", "impl Seed {\n    pub fn expect(&self, _: u8) {}\n}"],
    {},
    '[dependencies]\nengine = "1"\n',
  ),
  lib("impl Seed {\n    pub fn expect(&self, _: u8) {}\n}", "impl Value for Seed {}"),
  runs("Seed.expect(1);"),
);
row(
  "a trait that is in scope inside its own impl",
  {
    "Cargo.toml": cargo('[dependencies]\nengine = "1"\n'),
    "src/lib.rs": file(
      "pub struct Seed { name: engine::Name }",
      "impl engine::Value for Seed {\n    fn show(&self) {\n        // run\n    }\n}",
    ),
  },
  lib("engine::Name", "String"),
  runs("self.name.byte_size();"),
);
row(
  "an extension that an attribute writes",
  library(
    [
      "trait Shout { fn shout(&self); }\nimpl Shout for str { fn shout(&self) {} }",
      "pub fn old(s: &str) { s.shout(); }",
    ],
    {},
    '[dependencies]\neasy-ext = "1"\n',
  ),
  lib(
    "trait Shout { fn shout(&self); }\nimpl Shout for str { fn shout(&self) {} }",
    "#[easy_ext::ext(Shout)]\nimpl str { fn shout(&self) {} }",
  ),
  runs('"a".shout();'),
);
row(
  "a dependency's trait through twin modules",
  library(
    ["mod ext {\n pub trait Value { fn byte_size(&self) {} }\nimpl Value for String {}\n}", "mod work;"],
    { "src/work.rs": file("use crate::ext::*;", "pub fn old(s: String) { s.byte_size(); }", RUN) },
    '[dependencies]\nengine = "1"\n',
  ),
  {
    ...lib(
      "mod ext {\n pub trait Value { fn byte_size(&self) {} }\nimpl Value for String {}\n}",
      '#[cfg(unix)]\n#[path = "u.rs"]\nmod ext;\n#[cfg(not(unix))]\n#[path = "w.rs"]\nmod ext;',
    ),
    "src/u.rs": "pub use engine::Value;\n",
    "src/w.rs": "pub use engine::Value;\n",
  },
  { "src/work.rs": ["// run", "String::new().byte_size();"] },
);
row(
  "a third twin of a module that a glob brings",
  library([
    '#[cfg(windows)]\nmod imp { pub fn open() { } }\n#[cfg(target_os = "none")]\nmod imp { pub fn open() {} }\nmod u { pub mod imp { pub fn open () {} } }\n#[cfg(unix)]\nuse u::*;',
  ]),
  lib("pub fn open()", "pub fn load()"),
  runs("#[cfg(unix)]\nimp::open();"),
);
row(
  "pointers that are coerced to one dyn type",
  library([
    "pub trait T {}\npub struct A;\npub struct B;\nimpl T for A {}\nimpl T for B {}",
    "pub fn a() -> *const A { &A }",
    "pub fn b() -> *const A { &A }",
  ]),
  lib("b() -> *const A { &A }", "b() -> *const B { &B }"),
  runs("let _: *const dyn T = if true { a() } else { b() };"),
);
row(
  "a trait of the repository that gives a Vec its own get",
  library(["pub struct Beds;\nimpl Beds { pub fn get(&self, _: u32) {} }", "pub fn beds() -> Beds { Beds }"]),
  lib(
    "pub fn beds() -> Beds { Beds }",
    "pub trait ById { fn get(&self, _: u32) {} }\nimpl ById for Vec<u8> {}\npub fn beds() -> Vec<u8> { vec![] }",
  ),
  runs("beds().get(1u32);"),
);
row(
  "Display for a box of an own type",
  library([
    "use std::fmt::{Display, Formatter, Result};\npub struct Bed;",
    "impl Display for Bed { fn fmt(&self, _: &mut Formatter) -> Result { Ok(()) } }",
    "pub fn bed() -> Box<Bed> { Box::new(Bed) }",
  ]),
  lib("for Bed", "for Box<Bed>"),
  runs('println!("{}", bed());'),
);
row(
  "a trait of the repository that gives a Vec its own sort",
  library([
    "#[derive(PartialEq, Eq, PartialOrd, Ord)]\npub struct Bed;",
    "pub trait Sorting { fn sort(&mut self) {} }\nimpl Sorting for Vec<Bed> {}",
    "pub fn beds() -> Vec<Bed> { vec![] }",
  ]),
  lib(", PartialOrd, Ord", ""),
  runs("beds().sort();"),
);

/** A parameter that took anything comes to take `type`, and the other branch passes it `value`. */
const takes = (title, items, type, value) =>
  row(
    title,
    library([...items, "pub fn take(_: impl Sized) {}"]),
    lib("impl Sized", type),
    runs(`take(${value});`),
  );

takes(
  "a trait that gives an iterator its own peek",
  [
    "pub trait Peek { fn peek(&self) -> char { 'a' } }\nimpl Peek for std::str::Chars<'_> {}",
    'pub fn letters() -> std::str::Chars<\'static> { "".chars() }',
  ],
  "char",
  "letters().peek()",
);
takes(
  "a trait that gives a String its own lines",
  ["pub trait Text { fn lines(&self) -> usize; }\nimpl Text for String { fn lines(&self) -> usize { 0 } }"],
  "usize",
  "String::new().lines()",
);
takes(
  "a position that a macro gives an iterator",
  [
    "macro_rules! getter { ($name:ident) => { pub fn $name(&self) -> usize { 0 } }; }",
    "pub struct Lexer;\nimpl Lexer { getter!(position); }",
    "impl Iterator for Lexer { type Item = u8; fn next(&mut self) -> Option<u8> { None } }",
  ],
  "usize",
  "(&Lexer).position()",
);
takes(
  "a conversion beside one that is written as TryInto",
  [
    "pub struct Seed;\npub struct Bed;",
    "impl TryInto<u8> for Seed { type Error = (); fn try_into(self) -> Result<u8, ()> { Ok(0) } }",
    "impl TryFrom<Seed> for Bed { type Error = (); fn try_from(_: Seed) -> Result<Bed, ()> { Ok(Bed) } }",
  ],
  "Result<Bed, ()>",
  "Seed.try_into()",
);
row(
  "a method that passes a call on to a dependency, beside a Deref that a macro writes",
  library(
    [
      "macro_rules! wraps { ($a:ty => $b:ty) => { impl std::ops::Deref for $a { type Target = $b; fn deref(&self) -> &$b { &self.0 } } }; }",
      "pub struct Tray(pots::Pots);\nwraps!(Tray => pots::Pots);\npub fn tray() -> Tray { todo!() }",
      "impl Tray {\n    pub fn spilled(&self) { self.0.spilled() }\n}",
    ],
    {},
    '[dependencies]\npots = "1"\n',
  ),
  lib("    pub fn spilled(&self) { self.0.spilled() }\n", ""),
  runs("tray().spilled();"),
);
row(
  "a type in a method that hides the name of Self",
  library([
    "pub struct Bed;\nimpl Bed {\n    fn dig(&self) {}\n    fn work(&self) {\n        // first\n\n\n\n        // second\n    }\n}",
  ]),
  lib("// first", "enum Bed { Raised }"),
  lib("// second", "self.dig();"),
);
row(
  "an import in a function that hides the name of a trait",
  library([
    "mod kinds {\n    pub trait Crop { const DAYS: u8; }\n    impl Crop for crate::Bean { const DAYS: u8 = 1; }\n}",
    "mod shop { pub struct Crop; }\nuse kinds::Crop;\npub struct Bean;",
    "fn work() {\n    // first\n\n\n\n    // second\n}",
  ]),
  lib("// first", "use shop::Crop;"),
  lib("// second", "Bean::DAYS;"),
);

const plots = library([
  "pub enum Plot { Bed(Option<u8>) }\npub fn plot() -> Plot { todo!() }",
  "pub fn take(_: impl Sized) {}",
]);
row(
  "a mut variable deep in a pattern",
  plots,
  lib("impl Sized", "u8"),
  runs("if let Plot::Bed(Some(mut rows)) = &plot() { rows += 1; take(rows); }"),
);
row(
  "a variable below a ref",
  plots,
  lib("impl Sized", "u8"),
  runs("if let Plot::Bed(ref _all @ Some(rows)) = plot() { take(rows); }"),
);
takes("the lesser of two references", [], "&u8", "(&1u8).min(&3)");
row(
  "a variable that a macro binds for its later arguments",
  library([
    "macro_rules! with { ($name:ident, $value:expr) => { (|$name: u8| $value)(1) }; }",
    "pub fn len() {}",
  ]),
  lib("pub fn len() {}", ""),
  runs("with!(len, len + 1);"),
);
row(
  "a trait that a prelude exports under another name",
  library(
    [
      "mod a { pub trait A { fn shout(&self) {} }\nimpl A for Vec<u8> {} }",
      "mod b { pub trait B { fn shout(&self) -> u8 { 0 } }\nimpl B for String {} }",
      "mod work;",
      "mod prelude { pub use crate::{a::A, b::B as Loud}; }",
    ],
    { "src/work.rs": "use crate::prelude::*;\n" },
  ),
  lib("shout(&self) {}", "shout(&self, _: u8) {}"),
  { "src/work.rs": (text) => `${text}pub fn call(text: &String) { text.shout(); }\n` },
);
