import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Checker, FATAL, formatError, kindOf, pathOf } from "../../bench/accuracy/checkers/checker.ts";
import { failuresIn } from "../../bench/accuracy/checkers/pytest.ts";
import { tsc } from "../../bench/accuracy/checkers/tsc.ts";
import { confirms, placedIn } from "../../bench/accuracy/confirmation.ts";
import { findCandidates } from "../../bench/accuracy/history/candidates.ts";
import { CaseSet } from "../../bench/accuracy/history/case-set.ts";
import { mine } from "../../bench/accuracy/history/mine.ts";
import { rowOf } from "../../bench/accuracy/history/score.ts";
import { judgeAgain } from "../../bench/accuracy/history/second-judge.ts";
import { timeline } from "../../bench/accuracy/history/timeline.ts";
import { Judge } from "../../bench/accuracy/judge.ts";
import { Git, isCurrentGit } from "../../bench/oracle/git.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { write } from "../support/checkout.ts";
import { TestRepository } from "../support/repository.ts";

const cart = (name: string, parameters = "items") => `def ${name}(${parameters}):\n    return sum(items)\n`;
const caller = (name: string, call: string) =>
  `def ${name}():\n    print("${name}")\n    ${call}\n    return 1\n\n`;

/** Stands in for a compiler. It knows one error: a call of a function that no file defines. */
const CALLS: Checker = {
  compile(folder) {
    const files = readdirSync(folder).map((path) => [path, readFileSync(join(folder, path), "utf8")]);
    return files.flatMap(([path, text]) =>
      [...text.matchAll(/^ {4}(?!print)(\w+)\(/gm)]
        .filter(([, name]) => !files.some(([, other]) => other.includes(`def ${name}(`)))
        .map(([, name]) => formatError(path, 1, "name", name)),
    );
  },
};

/** Commits each set of files on the one before, and mines that history. */
async function mined(commits: Record<string, string>[], checker = CALLS): Promise<CaseSet> {
  const clone = Git.create();
  clone.import((stream) => {
    let parents: string[] = [];
    for (const [time, texts] of commits.entries()) {
      const files = Object.entries(texts).map(
        ([path, content]) => [path, { mode: "100644", content }] as const,
      );
      parents = [stream.commit({ branch: "main", parents, time, message: `Commit ${time}`, files })];
    }
  });
  const set = CaseSet.of(clone, scratchFolder("set").path);
  const candidates = findCandidates(timeline(clone, "main", [".py"], () => true));
  await mine(set, new Judge(set.git, { checker, clone: clone.path }), candidates, {
    count: 9,
    untilMs: Infinity,
  });
  return new CaseSet(set.folder);
}

const RENAME: Record<string, string>[] = [
  { "cart.py": cart("total") },
  { "receipt.py": caller("receipt", "total([])") },
  { "cart.py": cart("cost"), "receipt.py": caller("receipt", "cost([])") },
];

describe.runIf(isCurrentGit())("mining", () => {
  test("replays a new call and a later rename as two branches that break together", async () => {
    const { cases, git } = await mined(RENAME);
    expect(cases).toMatchObject([
      {
        earlier: { subject: "Commit 1" },
        later: { subject: "Commit 2" },
        extent: "whole",
        errors: ["receipt.py:1: [name] total"],
      },
    ]);
    expect(git.changedPaths("1/base", "1/left")).toEqual(["receipt.py"]);
    expect(git.changedPaths("1/base", "1/right")).toEqual(["cart.py"]);
  });

  test("keeps a related pair that compiles as harmless", async () => {
    const later = {
      "cart.py": cart("total", "items, tax=0"),
      "receipt.py": caller("receipt", "total([], 1)"),
    };
    expect((await mined([...RENAME.slice(0, 2), later])).cases).toMatchObject([{ errors: [] }]);
  });

  test("takes back single functions, keeps line ends, and uses one commit at most three times", async () => {
    const names = ["a", "b", "c", "d", "e"];
    const tests = (count: number, call: string) =>
      `${names
        .slice(0, count)
        .map((name) => caller(`test_${name}`, call))
        .join("")}done = 1`.replaceAll("\n", "\r\n");
    const { cases, git } = await mined([
      { "cart.py": cart("total") },
      ...names.map((_, at) => ({
        "tests.py": tests(at + 1, "total([])"),
        "cart.py": `${cart("total")}\n\nversion = ${at}\n`,
      })),
      { "cart.py": `${cart("cost")}\n\nversion = 9\n`, "tests.py": tests(5, "cost([])") },
    ]);
    expect(cases.map(({ extent, errors }) => [extent, errors.length])).toEqual(Array(3).fill(["blocks", 1]));
    expect(git.run(["show", "1/right:tests.py"])).toBe(tests(4, "cost([])"));
  });

  test("does not count an error that the project had already", async () => {
    const { cases } = await mined([{ "old.py": caller("old", "gone()") }, ...RENAME]);
    expect(cases.map(({ errors }) => errors)).toEqual([["receipt.py:1: [name] total"]]);
  });

  test("does not call a pair harmless when its error is in the project's later commit too", async () => {
    const { cases, tried } = await mined([
      { "old.py": caller("old", "gone()") },
      ...RENAME.slice(0, 2),
      { "cart.py": cart("cost") },
    ]);
    expect([cases, Object.values(tried)]).toEqual([[], expect.arrayContaining(["doubtful"])]);
  });

  test("drops a pair with a side that fails alone", async () => {
    const { cases, tried } = await mined(RENAME, {
      compile: (folder) => (readdirSync(folder).length === 2 ? [] : [formatError("cart.py", 1, "name", "x")]),
    });
    expect([cases, Object.values(tried)]).toEqual([[], ["side fails", "side fails"]]);
  });

  test("never calls a pair harmless when the compiler gave up", async () => {
    const { cases, tried } = await mined(RENAME, { compile: () => [formatError(".", 0, FATAL, "no input")] });
    expect([cases, Object.values(tried)]).toEqual([[], ["no verdict"]]);
  });
});

test.each(["shop", "..", "src/index.ts"])("tsc follows an import of the package itself from %s", (from) => {
  const folder = scratchFolder("tsc").path;
  write(folder, {
    "package.json": '{ "name": "shop", "main": "dist/index.js" }',
    "src/index.ts": "export const cost = 1;",
    "src/cart.d.ts": "export const cart: Cart;",
    "test/cost.ts": `import { total } from "${from}";`,
  });
  const errors = tsc(["src", "test"], []).compile(folder) as string[];
  expect(errors.map((error) => [pathOf(error), kindOf(error)])).toEqual([
    ["src/cart.d.ts", "TS2304"],
    ["test/cost.ts", "TS2305"],
  ]);
});

test("a break counts as found only when every view points at a file with an error", () => {
  const at = (path: string) => [{ locations: [{ path }] }];
  const errors = [formatError("a.py", 1, "name", "total")];
  const cases = [
    { errors, views: [at("a.py"), at("a.py"), at("a.py")], unknown: [] },
    { errors, views: [at("a.py"), [], at("a.py")], unknown: [] },
    { errors, views: [at("b.py"), at("b.py"), at("b.py")], unknown: [] },
    { errors, views: [[], [], []], unknown: ["a.py: too large"] },
    { errors: [], views: [[], [], at("a.py")], unknown: [] },
    { errors: [], views: [[], [], []], unknown: [] },
  ];
  expect(rowOf("Shop", cases as never)).toEqual({
    Set: "Shop",
    Breaks: 4,
    Harmless: 2,
    Precision: "75.0% (3 of 4)",
    Recall: "25.0% (1 of 4)",
    "Missed but unknown": 1,
    Unknown: 1,
    "Findings in files with no error": "2 of 4",
  });
});

test("a test that fails is the same error whatever its parameters and its reason", () => {
  const summary = (...lines) => failuresIn(`${lines.join("\n")}\n=== 2 failed, 1 error in 0.12s ===\n`);
  expect(
    summary("FAILED a/test_b.py::TestC::test_d[tmux] - OSError", "FAILED a/test_b.py::TestC::test_d[x y]"),
  ).toEqual([formatError("a/test_b.py", 0, "test", "TestC::test_d")]);
  expect(summary("ERROR a/test_b.py::TestC::test_d")).toEqual(
    summary("FAILED a/test_b.py::TestC::test_d[1]"),
  );
  expect(summary("ERROR a/test_b.py - ImportError: no").map(kindOf)).toEqual([FATAL]);
  expect(failuresIn("ImportError while loading conftest").map(kindOf)).toEqual([FATAL]);
});

describe.skipIf(!isCurrentGit())("a second judge", () => {
  const fails = formatError("use.py", 0, "test", "test_use");
  test.each([
    ["confirms a pair that fails only in the merge", [], "100.0% (1 of 1)"],
    ["confirms nothing that fails on a side too", [fails], "0.0% (0 of 1)"],
    ["confirms nothing if it cannot get through a side", [formatError(".", 0, FATAL, "")], "0.0% (0 of 1)"],
  ])("%s", async (_, onSide, share) => {
    const { git } = TestRepository.of({
      main: { "a.py": "" },
      "1/left": { "use.py": "" },
      "1/right": { "b.py": "" },
    });
    const compile = (folder) => (readdirSync(folder).length === 3 ? [fails] : onSide);
    const judge = new Judge(git, { checker: { compile }, clone: git.path });
    const one = { id: 1, errors: [], views: [[{ locations: [{ path: "use.py" }] }]], unknown: [] };
    const judged = await judgeAgain({ git } as never, judge, one as never);
    expect(rowOf("Shop", [judged], true)).toMatchObject({
      Precision: "0.0% (0 of 1)",
      "With the second judge": share,
    });
  });
});

test("an error confirms a finding in a file that the merge has moved, and none in another file", () => {
  const [text, other] = [caller("receipt", "total([])"), cart("total")];
  const { git } = TestRepository.of({
    main: { "old.py": text, "cart.py": other },
    merged: { "old.py": null, "new.py": text },
  });
  const at = (path) => placedIn(git, "merged", { locations: [{ branch: "main", path, line: 3 }] });
  const errors = [formatError("new.py", 3, "name", "total")];
  expect(["old.py", "cart.py"].map((path) => confirms(errors, at(path)))).toEqual([true, false]);
});
