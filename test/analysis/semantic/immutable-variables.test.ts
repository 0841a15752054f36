/** One branch makes a variable immutable, as a linter asks once its last write is gone, and the other adds a write. */
import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

async function findingsOf(main, fixes, writes) {
  const branches = { main, fixes: applyEdits(main, fixes), writes: applyEdits(main, writes) };
  const { pairs } = await (await TestRepository.of(branches).registerWith(service)).report();
  return pairs.flatMap(({ findings }) => findings);
}

describe.each(["ts", "js"])("in a .%s file", (extension) => {
  const path = `till.${extension}`;
  const main = {
    [`state.${extension}`]: "export let opened = 0;\n",
    [path]: file(
      "let opened = 0;",
      "export function sum(items) {\n  let total = 0;",
      "  let { tax } = items;",
      "  // sum\n  return total + tax + opened;\n}",
      "export function open() {\n  // open\n}",
      'describe("a till", () => {\n  let coins = [];',
      '  it("opens", () => {\n    // test\n  });\n});',
      "let last = 0;",
    ),
  };
  const edit = (...change) => ({ [path]: change });
  const constant = (name) => edit(`let ${name}`, `const ${name}`);
  const sums = (code) => edit("// sum", code);
  const opens = (code) => edit("// open", code);

  testSemanticConflicts(service, main, [
    ["a local made const, and assigned", constant("total"), sums("total = 1;"), "signature_changed total"],
    ["the same, added to", constant("total"), sums("total += 1;"), "signature_changed total"],
    [
      "the same, in a callback",
      constant("total"),
      sums("items.map(() => total++);"),
      "signature_changed total",
    ],
    ["the same, of a pattern", constant("{ tax"), sums("tax = 1;"), "signature_changed tax"],
    ["the same, of a suite", constant("coins"), edit("// test", "coins = [];"), "signature_changed coins"],
    ["the same, at the top", constant("opened"), opens("opened++;"), "signature_changed opened"],
    ["the same, further down", constant("last"), opens("last = 1;"), "signature_changed last"],
    [
      "a variable made an import, and assigned",
      edit("let opened = 0;", 'import { opened } from "./state.js";'),
      opens("opened++;"),
      "signature_changed opened",
    ],
    ["a local made const, and read", constant("total"), sums("items.push(total);")],
    ["the same, and its member assigned", constant("coins"), edit("// test", "coins.length = 0;")],
    ["the same, and another local assigned", constant("total"), sums("tax = 1;")],
    ["the same, and hidden by a variable", constant("total"), sums("{ let total = 0; total++; }")],
    ["the same, and hidden by a parameter", constant("opened"), opens("[1].map((opened) => opened++);")],
    ["the same, with an excuse", constant("total"), sums("// @ts-expect-error\n  total = 1;")],
    ["a variable made var, and assigned", edit("let opened", "var opened"), opens("opened++;")],
  ]);

  test("the finding gives both lines, and the remedy", async () => {
    expect(await findingsOf(main, constant("total"), sums("total = 1;"))).toMatchObject([
      {
        message: `fixes makes total a constant in ${path}, and writes adds an assignment to it.`,
        locations: [{ line: 6 }, { line: 14 }],
        fix: { text: `At ${path}:14 of writes, declare total with let again.` },
      },
    ]);
  });
});

describe("in Rust", () => {
  const main = {
    "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
    "src/lib.rs": file(
      "macro_rules! thaw {\n    ($x:ident) => { let mut $x = $x; };\n}",
      "pub fn sum(mut tax: u8, mut out: &mut u8) -> u8 {",
      "    let mut total = 0;",
      "    // sum\n    total + tax + *out\n}",
    ),
  };
  const edit = (...change) => ({ "src/lib.rs": change });
  const fixed = (name) => edit(`mut ${name}`, name);
  const sums = (code) => edit("// sum", code);

  testSemanticConflicts(service, main, [
    ["mut dropped, and an assignment", fixed("total"), sums("total = 1;"), "signature_changed total"],
    ["the same, of a parameter", fixed("tax"), sums("if tax > 1 { tax >>= 1; }"), "signature_changed tax"],
    [
      "the same, and a borrow",
      fixed("total"),
      sums("std::mem::swap(&mut total, out);"),
      "signature_changed total",
    ],
    [
      "a variable frozen by a second let",
      edit("total = 0;", "total = 0;\n    let total = total;"),
      sums('println!("{}", total);\n    total += 1;'),
      "signature_changed total",
    ],
    ["mut dropped, and a comparison", fixed("total"), sums("assert!(total == 0 || total >= 1);")],
    ["the same, and a write through it", fixed("out"), sums("*out = 1; *out += 1; let _ = &mut *out;")],
    ["the same, and a new variable", fixed("total"), sums("let mut total = total; total += 1;")],
    ["the same, and a deferred value", fixed("total"), sums("let _ = total; let total; total = 1;")],
    ["the same, and a named argument", fixed("total"), sums('println!("{total}", total = 1);')],
    ["the same, and a macro that binds it again", fixed("total"), sums("thaw!(total); total += 1;")],
  ]);

  test("the finding gives both lines, and the remedy", async () => {
    expect(await findingsOf(main, fixed("total"), sums("total = 1;"))).toMatchObject([
      {
        message: "fixes declares total without mut in src/lib.rs, and writes adds an assignment to it.",
        locations: [{ line: 11 }, { line: 15 }],
        fix: { text: "At src/lib.rs:15 of writes, declare total with mut." },
      },
    ]);
  });
});
