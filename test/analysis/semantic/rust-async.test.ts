import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "pub async fn rest() -> u8 {\n    1\n}",
    "pub fn dig() -> Option<u8> {\n    None\n}",
    "macro_rules! later {\n    ($e:expr) => { async { $e } };\n}",
    "pub async fn run() {",
    "    // run\n}",
    "pub struct Bed;\nimpl Bed {\n    pub async fn water(&self) {",
    "        // water\n    }\n}",
    "// The end",
  ),
};

const lib = (...edit) => ({ "src/lib.rs": edit });
const runs = (code) => lib("// run", code);
const adds = (text) => ({ "src/lib.rs": append(`${text}\n`) });
const plainRun = lib("async fn run", "fn run");
const asyncDig = lib("fn dig", "async fn dig");

testSemanticConflicts(service, main, [
  ["async dropped, and an await added", plainRun, runs("rest().await;"), "signature_changed run"],
  [
    "the same, in a method",
    lib("async fn water", "fn water"),
    lib("// water", "if true { struct Can; assert_eq!(rest().await, 1); }"),
    "signature_changed Bed.water",
  ],
  ["the same, in another function", plainRun, lib("// water", "rest().await;")],
  ["the same, in an async block", plainRun, runs("let _ = async { rest().await };")],
  ["the same, in an async closure", plainRun, runs("let _ = async || rest().await;")],
  ["the same, in an inner function", plainRun, runs("async fn inner() { rest().await; }")],
  ["the same, in the input of a macro", plainRun, runs("let _ = later!(rest().await);")],
]);

test.each([
  ["a value that is now a future", asyncDig, adds("fn f() -> Option<u8> { Some(dig()? + 1) }"), "add .await"],
  ["an argument that is now a future", asyncDig, adds("fn f(_: Option<u8>) { f(dig()) }"), "add .await"],
  [
    "a value that is no longer a future",
    lib("async fn rest", "fn rest"),
    runs("rest().await;"),
    "remove the .await",
  ],
])("the fix for %s", async (_, a, b, advice) => {
  const repository = TestRepository.of({ main, a: applyEdits(main, a), b: applyEdits(main, b) });
  const { pairs } = await (await repository.registerWith(service)).report();
  expect(pairs[0].findings.map(({ fix }) => fix.text)).toEqual([expect.stringContaining(advice)]);
});
