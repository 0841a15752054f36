import { expect, test } from "vitest";
import { lines, TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function conflictOf(branches, left = "a", right = "b") {
  const remote = await TestRepository.of(branches).registerWith(service);
  return remote.get(`conflict?left=${left}&right=${right}`);
}

/** Returns each side of each conflict on the page: its marked lines, or else its note. */
function marks({ places }) {
  return places.map((sides) =>
    sides.map(({ path, lines, note }) => {
      const marked = lines.filter((line) => line.marked).map(({ number, text }) => `${number} ${text}`);
      return `${path}: ${marked.join(", ") || note}`;
    }),
  );
}

test("lines are numbered as each branch has them, whatever the base has gained since", async () => {
  const branches = {
    main: { f: lines({}, 40) },
    a: { f: lines({ 10: "a ten", 30: "a thirty" }, 40) },
    b: {
      f: lines({ 4: "line 4\nmore", 10: "b ten", 30: "b thirty\nand on" }, 40).replaceAll("b ten", "b ten\r"),
    },
    later: { f: `one\ntwo\nthree\n${lines({}, 40)}` },
  };
  const { files } = await conflictOf(branches);
  expect(marks(files[0])).toEqual([
    ["f: 10 a ten", "f: 11 b ten"],
    ["f: 30 a thirty", "f: 31 b thirty, 32 and on"],
  ]);
  expect(files[0].places[0][0].lines.map(({ number }) => number)).toEqual([7, 8, 9, 10, 11, 12, 13]);
  expect(marks((await conflictOf(branches, "b", "a")).files[0])[0]).toEqual(["f: 11 b ten", "f: 10 a ten"]);
});

test("the base can be a side", async () => {
  const branches = {
    main: { f: lines() },
    a: { f: lines({ 2: "ours" }) },
    later: { f: lines({ 2: "theirs" }) },
  };
  expect(marks((await conflictOf(branches, "a", "main")).files[0])).toEqual([["f: 2 ours", "f: 2 theirs"]]);
});

test("a conflict that is not two edits of one line says what each side did", async () => {
  const { files } = await conflictOf({
    main: {
      binary: "\0",
      cut: lines(),
      deleted: "x\ny\n",
      moved: lines({ 1: "m" }, 50),
      split: "only this\n",
    },
    a: {
      added: "a\n",
      binary: "\0a",
      cut: lines().replace("line 5\n", ""),
      deleted: null,
      moved: null,
      there: lines({ 1: "a" }, 50),
      split: null,
      "split-a": "only this\n",
    },
    b: {
      added: "b\n",
      binary: "\0b",
      cut: lines({ 5: "five" }),
      deleted: "x\nz\n",
      moved: lines({ 1: "b" }, 50),
      split: null,
      "split-b": "only this\n",
    },
  });
  const moves = ["split-a: It moves split here.", "split-b: It moves split here."];
  expect(Object.fromEntries(files.map((file) => [file.path, marks(file).flat()]))).toMatchObject({
    added: ["added: 1 a", "added: 1 b"],
    binary: Array(2).fill("binary: Its file is binary, or too large to show."),
    cut: ["cut: It has no lines after line 4, where the other has.", "cut: 5 five"],
    deleted: ["deleted: It deletes this file.", "deleted: 2 z"],
    there: ["there: 1 a", "moved: 1 b"],
    split: moves,
    "split-a": moves,
  });
});

test("a finding quotes the declaration and the use", async () => {
  const { files, findings } = await conflictOf({
    main: { "cart.ts": "\nexport function total() {}\n" },
    a: { "bill.ts": 'import { total } from "./cart";\ntotal();\n' },
    b: { "cart.ts": "\nexport function sum() {}\n" },
  });
  expect(files).toEqual([]);
  expect(findings).toMatchObject([{ kind: "missing_symbol", symbol: "total" }]);
  expect(marks({ places: [findings[0].sides] })).toEqual([
    ['bill.ts: 1 import { total } from "./cart";', "cart.ts: 2 export function sum() {}"],
  ]);
});

test("what is past a limit is counted, and what cannot be read stays unknown", async () => {
  const files = (word) => ({
    ...Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`many/${10 + index}.txt`, word])),
    "long.txt": `${word.repeat(400)}\n`.repeat(50),
    "run.sh": word === "a" ? "a" : "m",
    "spread.txt": Array.from(
      { length: 12 },
      (_, index) => `${word}\n${lines({}, 6).replaceAll("line", index)}`,
    ).join(""),
  });
  const found = await conflictOf({ main: files("m"), a: files("a"), b: files("b") });
  expect(found.files.map(({ places }) => places.length)).toEqual([...Array(20).fill(1), 0, 0, 0]);
  expect(found.files[0].places[0][0]).toMatchObject({ note: "It goes on for 20 more lines." });
  expect(found.files[0].places[0][0].lines[29].text).toBe(`${"a".repeat(300)}…`);
  expect(found.unknown).toMatchObject([{ path: "run.sh" }]);
  const only = (word) => ({ "spread.txt": files(word)["spread.txt"] });
  const [file] = (await conflictOf({ main: only("m"), a: only("a"), b: only("b") })).files;
  expect([file.places.length, file.placesOmitted]).toEqual([10, 2]);
});

test("a pair that does not exist is refused, and one that merges is empty", async () => {
  const remote = await TestRepository.of({
    main: { f: "" },
    a: { "g.txt": "" },
    b: { "h.txt": "" },
    c: { i: "" },
  }).registerWith(service, {
    branches: { exclude: ["c"] },
  });
  expect(await remote.get("conflict?left=a&right=b")).toMatchObject({ files: [], findings: [], unknown: [] });
  const refusals = {
    "left=a": "invalid_query",
    "left=a&right=a": "invalid_query",
    "left=a&right=z": "branch_not_found",
    "left=c&right=main": "branch_omitted",
  };
  for (const [query, code] of Object.entries(refusals))
    expect((await service.get(`${remote.path}/conflict?${query}`)).problem).toMatchObject({
      status: 422,
      code,
    });
});
