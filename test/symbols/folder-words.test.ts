import { expect, test } from "vitest";
import { Memo } from "../../src/cache/memo.ts";
import { encodeText } from "../../src/git/bytes.ts";
import { MissingObjects } from "../../src/git/errors.ts";
import { EMPTY_TREE, hashObject } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { Mode } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { SourceTree } from "../../src/symbols/source-tree.ts";

const LAYOUT = { extension: ".rs", manifest: "Cargo.toml", words: { id: "words", read: (text) => text } };
const FILES = {
  "Cargo.toml": "root",
  "build.rs": "build",
  "docs/notes.md": "notes",
  "inner/Cargo.toml": "inner",
  "inner/lib.rs": "inner lib",
  "src/lib.rs": "lib",
  "tests/deep/case.rs": "case",
};

const idOf = (text) => hashObject("blob", encodeText(text));

/** The trees are there, and a file is missing until it is fetched. */
function mirror() {
  const objects = new Objects({ has: () => false, read: () => undefined });
  const open = (files) => {
    const entries = Object.entries(files).map(([path, text]) => [path, { mode: Mode.file, oid: idOf(text) }]);
    return new SourceTree(objects, new Memo(), editTree(objects, EMPTY_TREE, entries));
  };
  const fetch = (...texts) => texts.map((text) => objects.write("blob", encodeText(text)));
  return { open, fetch };
}

function listed({ files, folders }, above = "") {
  return [
    ...files.map(({ name, words }) => `${above}${name}: ${words}`),
    ...folders.flatMap(({ name, inner }) => listed(inner, `${above}${name}/`)),
  ];
}

function missingOf(tree) {
  try {
    tree.wordsIn("", LAYOUT);
    return [];
  } catch (error) {
    expect(error).toBeInstanceOf(MissingObjects);
    return error.oids;
  }
}

test("a package has the source below its folder, without that of the packages inside it", () => {
  const { open, fetch } = mirror();
  fetch(...Object.values(FILES));
  const tree = open(FILES);
  expect(listed(tree.wordsIn("", LAYOUT))).toEqual([
    "build.rs: build",
    "src/lib.rs: lib",
    "tests/deep/case.rs: case",
  ]);
  expect(listed(tree.wordsIn("inner", LAYOUT))).toEqual(["lib.rs: inner lib"]);
  expect(listed(tree.wordsIn("absent", LAYOUT))).toEqual([]);
  expect([...tree.consulted]).toEqual([]);
});

test("two trees share the words of the folders that they have in common", () => {
  const { open, fetch } = mirror();
  fetch(...Object.values(FILES), "edited");
  const [base, branch] = [FILES, { ...FILES, "src/lib.rs": "edited" }].map((files) =>
    open(files).wordsIn("", LAYOUT),
  );
  expect(listed(branch)).toContain("src/lib.rs: edited");
  expect(branch.folders[1].inner).toBe(base.folders[1].inner);
});

test("all the missing files are asked for at once, each time, until they have come", () => {
  const { open, fetch } = mirror();
  const all = ["build", "lib", "case"].map(idOf);
  expect([missingOf(open(FILES)), missingOf(open(FILES))]).toEqual([all, all]);
  fetch("build", "case");
  expect(missingOf(open(FILES))).toEqual([idOf("lib")]);
  fetch("lib");
  expect(missingOf(open(FILES))).toEqual([]);
});
