import { expect, test } from "vitest";
import { DoesNotParse, siteLine } from "../../src/symbols/facts.ts";
import { compareFacts } from "../../src/symbols/file-changes.ts";
import { outlineRust } from "../../src/symbols/languages/rust/extract.ts";
import { RUST } from "../../src/symbols/languages/rust/index.ts";
import { withoutSharedItems } from "../../src/symbols/languages/rust/syntax/abridge.ts";

const { read, partial } = RUST.extractor("a.rs");

const SOURCE = String.raw`use std::fmt;

/// A brace in a comment: }
#[derive(Debug)]
struct Bed {
    rows: [Row; 2],
}

const SIGN: &str = r#"
}
fn painted() {
    in_sign("\");
}
"#;

impl Bed {
    fn dig(&self) -> char {
        spade('}', "\"}"); /* } /* } */ */
        '{'
    }

    fn rake<'a>(&'a self) {
        use tools::Rake;
        rake(Rake);
    }
}

impl Tool for Bed {
    fn weight(&self) -> u32 {
        weigh(1)
    }

    fn rake(&self) {
        use tools::Comb;
        comb(Comb);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn grows() {
        grow(1);
    }
}
`;

test.each([
  ["a method", "spade(", "fork("],
  ["a method of a trait's impl", "weigh(1)", "weigh(1, 2)"],
  ["the members of a trait's impl", "fn weight", "fn mass"],
  ["the second body of its name that holds an item", "comb(Comb)", "brush(Comb)"],
  ["a test", "grow(1);", "let tall = grow(1);\n        cut(tall);"],
  ["a string that looks like a function", "in_sign", "on_sign"],
  ["the head of a block", "impl Bed", "impl Plot"],
  [
    "a module, which gains a test",
    "mod tests {\n",
    "mod tests {\n    fn wilts() {\n        wilt(2);\n    }\n\n",
  ],
  ["a module, which gains an item on its last line", "    }\n}\n", "    }\n} fn late() { sow(); }\n"],
  ["a function that gains an item", "grow(1);", "use tools::Hoe;\n        grow(Hoe);"],
  ["a constant that gains a block with an item", "const SIGN", "const N: u8 = { use a::B; B };\nconst SIGN"],
])("an edit of %s gives the same changes when the shared items are left out", (_, old, now) => {
  for (const lineEnd of ["\n", "\r\n"]) {
    const texts = [SOURCE, SOURCE.replace(old, now)].map((text) => text.replaceAll("\n", lineEnd));
    expect(partial.readChanges(...texts)).toEqual(compareFacts(...texts.map(read)));
  }
});

test("a copy of an item is new, and the outline has it as a repeat", () => {
  const doubled = `use std::fmt;\n${SOURCE}`;
  expect(partial.readChanges(SOURCE, doubled).uses).toMatchObject([{ name: "std.fmt" }]);
  expect(partial.outline.read(doubled).repeats).toEqual([{ name: "fmt", lines: [1, 2] }]);
});

test("only the edited function is left to parse", () => {
  const [, rest] = withoutSharedItems([SOURCE, SOURCE.replace("grow(1)", "grow(2)")], []);
  expect(rest.replace(/\/\/.*|\s/g, "")).toBe("#[cfg(test)]modtests{#[test]fngrows(){grow(2);}}");
});

test("a new line that repeats a later one is found where it was added", () => {
  const later = "fn b() {\n    dig();\n}\n";
  const { uses } = partial.readChanges(later, `fn a() {\n    dig();\n}\n${later}`);
  expect(uses.flatMap(({ sites }) => sites.map(siteLine))).toEqual([2]);
});

test("an outline has the declarations of the whole file, and its digests change with the bodies", () => {
  const outline = (text) => partial.outline.read(text).declarations;
  const withoutDigests = (declarations) => declarations.map(({ digest, ...rest }) => rest);
  const [before, after] = [outline(SOURCE), outline(SOURCE.replace("weigh(1)", "weigh(2)"))];
  expect(withoutDigests(before)).toEqual(withoutDigests(read(SOURCE).declarations));
  const changed = after.filter(({ digest }, index) => digest !== before[index].digest);
  expect(changed.map(({ name }) => name)).toEqual(["Bed:weight", "impl Tool for Bed"]);
});

test("a brace that is never closed is refused by the partial readers too", () => {
  const broken = SOURCE.replace("impl Bed {", "impl Bed {\nimpl Bed {");
  expect(() => partial.outline.read(broken)).toThrow(DoesNotParse);
  expect(() => partial.readChanges(SOURCE, broken)).toThrow(DoesNotParse);
});

const LONG = `/// ${"A long comment. ".repeat(150)}\n`;

test.each([
  [
    "bodies of one name are numbered through the file",
    `impl Hoe {\n    fn rake() {\n        use a::B;\n    }\n}\n`,
  ],
  ["an item is repeated", "struct Bed;\n"],
  ["a method is repeated in another block", "impl Bed {\n    fn dig() {}\n}\n"],
  ["items of one name are for different builds", `#[cfg(a)]\nfn f() {}\n${LONG}#[cfg(b)]\nfn f() {}\n`],
  ["a module has a file, and so sees the imports", "mod rows;\n"],
  ["a macro may write items", "make!(Hoe);\nuse tools::*;\nenum Size {\n    Small,\n}\n"],
])("an outline that is read in pieces is that of the whole file when %s", (_, more) => {
  const text = `#![no_std]\n${SOURCE}${LONG}${more}`;
  expect(partial.outline.read(text)).toEqual(outlineRust(text));
});
