/** A branch of many files is read in several steps, so that a small question need not wait for all of them. */
import { expect, test } from "vitest";
import { findClashes } from "../../../src/analysis/semantic/find-clashes.ts";
import { FinishedSearches } from "../../../src/analysis/semantic/finished-searches.ts";
import { readChangeSet } from "../../../src/analysis/semantic/read-change-set.ts";
import { EVERY_FILE } from "../../../src/analysis/semantic/search-scope.ts";
import { Memo } from "../../../src/cache/memo.ts";
import { encodeText } from "../../../src/git/bytes.ts";
import { MissingObjects, mapAllInSteps } from "../../../src/git/errors.ts";
import { EMPTY_TREE } from "../../../src/git/object.ts";
import { Objects } from "../../../src/git/objects.ts";
import { Mode } from "../../../src/git/tree.ts";
import { editTree } from "../../../src/git/tree-edit.ts";
import { withoutPause } from "../../../src/util/steps.ts";

const objects = new Objects({ has: () => false, read: () => undefined });
const withFiles = (tree, files) =>
  editTree(
    objects,
    tree,
    files.map(([path, text]) => [path, { mode: Mode.file, oid: objects.write("blob", encodeText(text)) }]),
  );
const users = Array.from({ length: 80 }, (_, index) => [
  `user${index}.py`,
  `from cart import total\nsize = ${index}\n`,
]);
const base = withFiles(EMPTY_TREE, [["cart.py", "def total():\n    pass\n"]]);
const renamed = withFiles(base, [["cart.py", "def amount():\n    pass\n"]]);
const [large, merged] = [base, renamed].map((tree) => withFiles(tree, users));

/** Returns the result, and the most results that any one step has stored. */
function takeSteps(start) {
  let stored = 0;
  const steps = start({ objects, memo: new Memo({ get: () => undefined, put: () => stored++ }) });
  for (let most = 0; ; stored = 0) {
    const { done, value } = steps.next();
    most = Math.max(most, stored);
    if (done) return { value, most };
  }
}

test("no step parses all the files of a large branch", () => {
  const { value, most } = takeSteps((context) => readChangeSet(context, [base, large], large, true));
  expect(value.summary.files).toHaveLength(users.length);
  expect(most).toBeLessThan(users.length);
});

test("nor does a step of the search for its clashes", () => {
  const sides = { left: { tree: renamed, head: renamed }, right: { tree: large, head: large }, merged };
  const { value, most } = takeSteps((context) => findClashes(context, sides, EVERY_FILE));
  expect(value.clashes).toHaveLength(users.length);
  expect(most).toBeLessThan(users.length);
});

test("the objects that different steps lack are asked for together", () => {
  const steps = mapAllInSteps(users, ([path]) => {
    if (path.endsWith("79.py") || path === "user0.py") throw new MissingObjects([[path]]);
  });
  expect(() => withoutPause(steps)).toThrow(expect.objectContaining({ oids: ["user0.py", "user79.py"] }));
});

test("a search that had to wait for one file goes through no other again, apart from a gap and those after it", () => {
  const late = ["late.py", "from cart import total\n"];
  const [right, both] = [large, merged].map((tree) => withFiles(tree, [late, ["wrong.py", "def (\n"]]));
  const sides = { left: { tree: renamed, head: renamed }, right: { tree: right, head: right }, merged: both };
  let absent = objects.entry(right, "late.py").oid;
  const waiting = new Objects({
    has: (oid) => oid !== absent && objects.has(oid),
    read: (oid) => (oid === absent ? undefined : objects.read(oid)),
  });
  const searched = [];
  const scope = { ...EVERY_FILE, isExposed: (_, path) => searched.push(path) > 0 };
  const finished = new FinishedSearches();
  const search = () =>
    withoutPause(findClashes({ objects: waiting, memo: new Memo() }, sides, scope, finished));
  expect(search).toThrow(MissingObjects);
  absent = undefined;
  searched.length = 0;
  const { clashes, gaps } = search();
  expect(searched).toEqual(["late.py", "wrong.py", "cart.py"]);
  expect(clashes).toHaveLength(users.length + 1);
  expect(gaps.map(({ path }) => path)).toEqual(["wrong.py"]);
});
