import { append, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const manifest = (name, more = "") => `[package]\nname = "${name}"\nedition = "2021"\n${more}`;

const main = {
  "Cargo.toml": '[workspace]\nmembers = ["yard", "shed"]\n',
  "yard/Cargo.toml": manifest("back-yard"),
  "yard/src/lib.rs": file("pub mod soil;", "pub fn dig() {}"),
  "yard/src/soil.rs": file("pub fn sample() {}"),
  "yard/src/main.rs": file("mod soil;", "fn main() {}"),
  "shed/Cargo.toml": manifest("shed", '[dependencies]\nback-yard = { path = "../yard" }\n'),
  "shed/src/lib.rs": file("pub fn open() {}"),
};

const check = (call) => `#[test]\nfn check() {\n    ${call};\n}\n`;
const ownTest = (call, head = "") => ({ "yard/tests/check.rs": head + check(call) });
const rename = { "yard/Cargo.toml": ["back-yard", "garden"], "shed/Cargo.toml": ["back-yard", "garden"] };
const hideModule = (condition) => ({ "yard/src/lib.rs": ["pub mod", `#[cfg(${condition})]\npub mod`] });
const hideFunction = { "yard/src/soil.rs": ["pub fn", "#[cfg(test)]\npub fn"] };
const inShed = { "shed/src/lib.rs": append(check("back_yard::soil::sample()")) };

testSemanticConflicts(useService(), main, [
  ["a renamed crate and a use in another", rename, inShed, "dependency_removed back-yard"],
  ["the same, in its own test", rename, ownTest("back_yard::dig()"), "missing_symbol back_yard"],
  [
    "the same, where the library keeps its name",
    { "shed/Cargo.toml": ['"shed"\nedition = "2021"\n', '"hut"\nedition = "2021"\n[lib]\nname = "shed"\n'] },
    { "shed/tests/check.rs": check("shed::open()") },
  ],

  ["a module for tests and a use in another package", hideModule("test"), inShed, "missing_symbol soil"],
  ["the same, in a build that has it", hideModule("any(test, unix)"), inShed],
  [
    "a function for tests and a use in tests/",
    hideFunction,
    ownTest("back_yard::soil::sample()"),
    "missing_symbol sample",
  ],
  ["the same, in the library's tests", hideFunction, { "yard/src/lib.rs": append(check("soil::sample()")) }],
  [
    "the same, in a program that shares the file",
    hideFunction,
    { "yard/src/main.rs": append(check("soil::sample()")) },
  ],
  [
    "the same, in a test that includes the file",
    hideFunction,
    ownTest("soil::sample()", '#[path = "../src/soil.rs"]\nmod soil;\n'),
  ],
]);
