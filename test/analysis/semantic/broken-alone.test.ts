/** A branch that leaves out a member by itself is broken alone. It does not clash with one that edits the same block. */
import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

/** Each source has two marks in a type, and two in the block that must list that type's members. */
describe.each([
  [
    "a TypeScript literal",
    "words.ts",
    ["export interface Words {", "}", "export const words: Words = {", "};"],
    (name) => [`${name}: string;`, `${name}: "",`],
  ],
  [
    "a Rust literal",
    "src/lib.rs",
    ["pub struct Words {", "}", "pub const WORDS: Words = Words {", "};"],
    (name) => [`pub ${name}: u8,`, `${name}: 0,`],
  ],
  [
    "a Rust match",
    "src/lib.rs",
    ["pub enum Word {", "}", "pub fn say(word: Word) {\n    match word {", "    }\n}"],
    (name) => [`${name.toUpperCase()},`, `Word::${name.toUpperCase()} => {}`],
  ],
  [
    "a Java class",
    "Words.java",
    ["interface Words {", "}", "class English implements Words {", "}"],
    (name) => [`void ${name}();`, `public void ${name}() {}`],
  ],
])("%s", (_, path, [type, typeEnd, block, blockEnd], spell) => {
  const [declared, given] = spell("hello");
  const main = {
    "Cargo.toml": '[package]\nname = "yard"\nedition = "2021"\n',
    [path]: file(`${type}\n// first`, declared, `// last\n${typeEnd}`, block, given, `// more\n${blockEnd}`),
  };
  const [member, value] = spell("thanks");
  testSemanticConflicts(service, main, [
    [
      "lacks a member on one branch, and gains another on the other",
      { [path]: ["// first", spell("bye")[0]] },
      { [path]: (text) => text.replace("// last", member).replace("// more", value) },
    ],
  ]);
});

describe("a line that one side breaks alone, and the other moves", () => {
  const SENDS = "    send(order.trays)\n";
  const main = {
    "order.py": file(
      "class Order:\n    note: str | None\n    trays: list[int]",
      "def send(trays: list[int]) -> None: ...",
      `def push(order: Order) -> None:\n    print(1)\n    if order.note == "rush":\n        print(2)\n    print(3)\n${SENDS}`,
    ),
  };
  const moves = (text) => text.replace(SENDS, "").replace("    print(1)\n", `${SENDS}    print(1)\n`);
  const loosens = ["    trays: list[int]", "    trays: list[int] | None"];
  testSemanticConflicts(service, main, [["is no clash", { "order.py": loosens }, { "order.py": moves }]]);
});

test("a base is read although only one of a type's two impls of a trait is incomplete", async () => {
  const repository = TestRepository.of({
    main: { "Cargo.toml": '[package]\nname = "yard"\n', "src/lib.rs": "pub struct Pot;\n" },
    a: {
      "src/lib.rs": `pub struct Pot;
pub trait Fill<T> { fn fill(&self); }
impl Fill<u8> for Pot { fn fill(&self) {} }
impl Fill<u16> for Pot {}
`,
    },
  });
  const remote = await repository.registerWith(service);
  expect((await remote.report("?base=a")).base.findings).toEqual([]);
});
