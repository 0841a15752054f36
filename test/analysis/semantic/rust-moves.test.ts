import { expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
  "src/lib.rs": file(
    "#[derive(Clone, Copy)]\npub struct Tag(u8);\npub fn hang(_: Tag) {}",
    "#[derive(Clone, Default)]\npub struct Seed(u8);\npub fn sow(_: Seed) -> Seed { Seed(0) }",
    "pub fn show<T>(_: T) {}\nmacro_rules! look { ($value:expr) => { show(&$value) } }",
    "pub fn work(tag: Tag, seed: Seed, mut spare: Seed, seeds: Vec<Seed>, row: &mut Seed, depth: u8, dry: bool) {",
    "    // first",
    "    // then\n}",
  ),
};

const lib = (...edit) => ({ "src/lib.rs": edit });
const first = (code) => lib("// first", code);
const then = (code) => lib("// then", code);
const notCopy = lib("Clone, Copy", "Clone");
const LOST_COPY = "missing_symbol impl Copy for Tag";
const MOVED = "signature_changed seed";
const reads = then("let _ = seed.0 + 1;");

testSemanticConflicts(service, main, [
  ["a type that is no longer Copy, passed twice", notCopy, first("hang(tag); hang(tag);"), LOST_COPY],
  ["the same, read after it was assigned", notCopy, first("let kept = tag; show(&tag);"), LOST_COPY],
  ["the same, passed once", notCopy, first("show(&tag); hang(tag);")],
  ["the same, once in each branch", notCopy, first("if dry { hang(tag) } else { hang(tag) }")],
  ["the same, once in each arm", notCopy, first("match dry { true => hang(tag), false => hang(tag) }")],
  ["the same, before a return", notCopy, first("if dry { hang(tag); return; } hang(tag);")],
  ["the same, once in each build", notCopy, first("#[cfg(unix)]\nhang(tag);\n#[cfg(not(unix))]\nhang(tag);")],
  [
    "the same, in arguments for different builds",
    notCopy,
    first("show((|_| ())(#[cfg(unix)] tag, #[cfg(not(unix))] tag));"),
  ],
  ["the same, in what is returned", notCopy, first("let _ = dry || return hang(tag); show(&tag);")],
  [
    "a number that becomes text, passed twice",
    lib("depth: u8", "depth: String"),
    first("show(depth); show(depth);"),
    "signature_changed work",
  ],
  ["a move, and a later use", first("sow(seed);"), reads, MOVED],
  ["a move into a list, and a later use", first("let mut all = Vec::new(); all.push(seed);"), reads, MOVED],
  [
    "a loop over a list, and a later use",
    first("for _ in seeds {}"),
    then("seeds.len();"),
    "signature_changed seeds",
  ],
  ["a loop over a borrowed list", first("for _ in &seeds {}"), then("seeds.len();")],
  ["a move, and an earlier use", then("sow(seed);"), first("let _ = seed.0 + 1;")],
  ["a move of a clone", first("sow(seed.clone());"), reads],
  ["a move into a variable of the same name", first("let seed = sow(seed);"), reads],
  ["a variable that is given a new value", first("spare = sow(spare);"), then("show(&spare);")],
  ["a wildcard after a move", first("sow(seed);"), then("let _ = seed;")],
  [
    "a macro that binds the name again",
    first("macro_rules! fresh { ($name:ident) => { let $name = Seed(1); } }\nsow(seed); fresh!(seed);"),
    reads,
  ],
  ["a macro that only borrows", first("look!(seed);"), reads],
  ["a mutable reference that is borrowed again", first("Seed::clone_from(row, &spare);"), then("row.0 = 1;")],
  ["a copy, and a later use", first("hang(tag);"), then("hang(tag);")],
]);

test("a finding about a move says what to do at the later use", async () => {
  const [a, b] = [first("sow(seed);"), reads].map((edits) => applyEdits(main, edits));
  const remote = await TestRepository.of({ main, a, b }).registerWith(service);
  const [{ message, fix }] = (await remote.report()).pairs[0].findings;
  expect(message).toBe("a moves the value of seed away in src/lib.rs, and b adds a later use of it.");
  expect(fix).toMatchObject({ branch: "b", line: 26 });
  expect(fix.text).toContain("seed before it is moved, or move a clone of it");
});
