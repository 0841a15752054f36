/** The versions of a file store the pieces that they share only once. */
import { describe, expect, test } from "vitest";
import { Memo } from "../../src/cache/memo.ts";
import { encodeText } from "../../src/git/bytes.ts";
import { EMPTY_TREE } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { sourceAt } from "../../src/symbols/languages/registry.ts";
import { SourceTree } from "../../src/symbols/source-tree.ts";

const FILES = [
  ["shop.ts", "", (name) => `export interface ${name} {\n  size: number;\n}\n`],
  ["shop.py", "import os\n\n", (name) => `class ${name}:\n    size: int\n\n`],
  ["shop.go", "package shop\n\n", (name) => `type ${name} struct {\n\tsize int\n}\n\n`],
  ["shop.rs", "", (name) => `pub enum ${name} {\n    Small,\n}\n`],
];
const NAMES = Array.from({ length: 60 }, (_, index) => `Cart${"s".repeat(index)}`);

describe.each(FILES)("%s", (path, head, declare) => {
  const [first, second, third] = [NAMES, ["Bag", ...NAMES], ["Box", "Tin", ...NAMES]].map(
    (names) => head + names.map(declare).join(""),
  );
  const expected = (text) => sourceAt(path).extractor.partial.outline.read(text);

  function setUp() {
    const objects = new Objects({ has: () => false, read: () => undefined });
    const rows = new Map();
    const memo = new Memo({ get: (key) => rows.get(key), put: (key, json) => rows.set(key, json) });
    const outlineOf = (text) => {
      const entry = { mode: Mode.file, oid: objects.write("blob", encodeText(text)) };
      memo.cache.clear();
      return new SourceTree(objects, memo, editTree(objects, EMPTY_TREE, [[path, entry]])).facts(path);
    };
    return { rows, outlineOf };
  }

  test("a second version stores little, and has its own lines", () => {
    const { rows, outlineOf } = setUp();
    for (const text of [first, second, first, second]) expect(outlineOf(text)).toEqual(expected(text));
    const [lender, borrower] = rows.values();
    expect(borrower.length).toBeLessThan(lender.length / 4);
  });

  test("a version is read again if the one from which it borrows is lost", () => {
    const { rows, outlineOf } = setUp();
    for (const text of [first, second]) outlineOf(text);
    rows.delete([...rows.keys()][0]);
    expect(outlineOf(second)).toEqual(expected(second));
  });

  test("or if that one has come to borrow the pieces itself", () => {
    const { rows, outlineOf } = setUp();
    for (const text of [first, second]) outlineOf(text);
    rows.delete([...rows.keys()][0]);
    for (const text of [third, first, second]) expect(outlineOf(text)).toEqual(expected(text));
  });
});
