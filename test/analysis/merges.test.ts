/** Each kind of merge by name, through the service. The random histories cover how they combine. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Git, isCurrentGit } from "../../bench/oracle/git.ts";
import { branchOf, lines, TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();
const text = lines();
const png = (byte) => Buffer.from([0x89, 0x50, 0, byte]);
const link = (content) => ({ mode: "120000", content });
const submodule = (digit) => ({ mode: "160000", content: digit.repeat(40) });
const crlf = (edits) => lines(edits).replaceAll("\n", "\r\n");
const folder = (name, file = (letter) => lines({ 1: letter })) => ({
  [`${name}/a`]: file("a"),
  [`${name}/b`]: file("b"),
});

async function previewOf(main, ours, theirs) {
  const repository = TestRepository.of({ main, ours, theirs });
  const preview = await (await repository.registerWith(service)).preview("ours", "theirs");
  return { repository, preview };
}

/** The base, our changes, their changes, and then the whole merged tree. */
test.each([
  [
    "one empties a folder, and the other adds to it",
    { "src/a": "a" },
    { "src/a": null },
    { "src/b": "b" },
    { "src/b": "b" },
  ],
  ["both delete one file", { a: "a", b: "b" }, { a: null }, { a: null, c: "c" }, { b: "b", c: "c" }],
  [
    "a rename and an edit",
    { a: text },
    { a: null, b: text },
    { a: lines({ 5: "x" }) },
    { b: lines({ 5: "x" }) },
  ],
  [
    "a rename with edits, and an edit",
    { a: text },
    { a: null, b: lines({ 1: "x" }) },
    { a: lines({ 9: "y" }) },
    { b: lines({ 1: "x", 9: "y" }) },
  ],
  ["both add the same file", { a: "a" }, { b: text }, { b: text }, { a: "a", b: text }],
  [
    "a mode change and an edit",
    { a: text },
    { a: { mode: "100755", content: text } },
    { a: "new" },
    { a: { mode: "100755", content: "new" } },
  ],
  ["CRLF", { a: crlf() }, { a: crlf({ 1: "x" }) }, { a: crlf({ 9: "y" }) }, { a: crlf({ 1: "x", 9: "y" }) }],
  [
    "no final newline",
    { a: text },
    { a: text.trimEnd() },
    { a: lines({ 1: "x" }) },
    { a: lines({ 1: "x" }).trimEnd() },
  ],
  [
    "a moved submodule and an edit beside it",
    { s: submodule("1"), a: "a" },
    { s: submodule("2") },
    { a: "" },
    { s: submodule("2"), a: "" },
  ],
])("clean: %s", async (_, main, ours, theirs, merged) => {
  const { repository, preview } = await previewOf(main, ours, theirs);
  repository.commit("expected", merged, { from: null });
  expect(preview).toEqual({ result: "clean", treeSha: repository.sha("expected^{tree}") });
});

test.each([
  [
    "a text file beside a picture",
    { a: text, "p.png": png(1) },
    { a: lines({ 1: "x" }) },
    { a: lines({ 1: "y" }), "p.png": png(2) },
    ["a"],
  ],
  ["edits on neighbouring lines", { a: text }, { a: lines({ 1: "x" }) }, { a: lines({ 2: "y" }) }, ["a"]],
  ["a binary file", { "p.png": png(1) }, { "p.png": png(2) }, { "p.png": png(3) }, ["p.png"]],
  ["an empty file that both fill", { a: "" }, { a: "x\n" }, { a: "y\n" }, ["a"]],
  ["add and add", { a: "a" }, { b: "x\n" }, { b: "y\n" }, ["b"]],
  ["delete and edit", { a: text, b: "b" }, { a: null }, { a: lines({ 1: "x" }) }, ["a"]],
  ["rename and rename", { a: text }, { a: null, b: text }, { a: null, c: text }, ["a", "b", "c"]],
  ["rename and delete", { a: text, z: "z" }, { a: null, b: text }, { a: null }, ["b"]],
  [
    "a moved folder, and a new file in the old one",
    folder("old"),
    { ...folder("old", () => null), ...folder("new") },
    { "old/c": "c" },
    ["new/c"],
  ],
  ["a file where the other has a folder", { z: "z" }, { a: "file" }, { "a/b": "b" }, ["a~ours"]],
  ["a symlink", { l: link("a") }, { l: link("b") }, { l: link("c") }, ["l"]],
  ["a submodule", { s: submodule("1") }, { s: submodule("2") }, { s: submodule("3") }, ["s"]],
])("conflict: %s", async (_, main, ours, theirs, paths) => {
  expect((await previewOf(main, ours, theirs)).preview).toEqual({ result: "conflict", paths });
});

test("a path that is not UTF-8 is shown in git's quotes", async () => {
  const { git } = new TestRepository();
  git.import((stream) => {
    const commit = (branch, parents) =>
      stream.commit({ branch, parents, time: 1, files: [["caf\xe9", { mode: "100644", content: branch }]] });
    const main = commit("main", []);
    for (const branch of ["ours", "theirs"]) commit(branch, [main]);
  });
  const remote = await Object.assign(new TestRepository(), { git }).registerWith(service);
  expect(await remote.preview("ours", "theirs")).toEqual({ result: "conflict", paths: ['"caf\\351"'] });
});

describe("a merge attribute gets git's answer", () => {
  const pointer = (digit) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 9\n`;
  const [overlapping, apart] = [1, 20].map((line) => [text, lines({ 1: "x" }), lines({ [line]: "y" })]);

  test.each([
    ["*.md merge=union", overlapping, "clean"],
    ["\ufeff*.md\tmerge=union\r\n", overlapping, "clean"],
    ["*.md merge=union", [png(1), png(2), png(3)], "conflict"],
    ["*.md -merge", apart, "conflict"],
    ["*.md merge=binary", apart, "conflict"],
    ["*.md binary", apart, "conflict"],
    ["* binary\n*.md -binary", apart, "clean"],
    ["*.md filter=lfs diff=lfs merge=lfs -text", ["1", "2", "3"].map(pointer), "conflict"],
    ["*.md filter=lfs diff=lfs merge=lfs -text", apart, "clean"],
  ])("%j", async (attributes, [base, ours, theirs], result) => {
    const main = { ".gitattributes": attributes, "a.md": base };
    const { repository, preview } = await previewOf(main, { "a.md": ours }, { "a.md": theirs });
    const { git } = repository;
    const checkout = new Git(join(git.path, "checkout"));
    git.run(["worktree", "add", "--quiet", checkout.path, "ours"]);
    const [{ clean, tree, paths }] = checkout.mergeAll([["ours", "theirs"]]);
    expect(preview).toEqual(clean ? { result, treeSha: tree } : { result, paths });
  });

  test("so that two entries of a changelog land together, and a conflict names the attribute", async () => {
    const edits = (name, line) => ({
      "NEWS.md": `${name}\n${text}`,
      ...(line && { lock: lines({ [line]: name }) }),
    });
    const remote = await TestRepository.of({
      main: { ".gitattributes": "NEWS.md merge=union\nlock -merge\n", "NEWS.md": text, lock: text },
      ...{ a: edits("a"), b: edits("b"), c: edits("c", 1), d: edits("d", 20) },
    }).registerWith(service);
    expect(await remote.report()).toMatchObject({
      order: { land: ["a", "b"] },
      pairs: [{ left: "c", right: "d", paths: ["lock"] }],
    });
    expect(JSON.stringify(await remote.get("conflict?left=c&right=d"))).toContain("tells git not to merge");
  });
});

describe("what the engine does not reproduce is unknown", () => {
  test("a custom merge driver on a path that both changed", async () => {
    const { preview } = await previewOf(
      { ".gitattributes": "*.md merge=changelog\n", "a.md": text },
      { "a.md": lines({ 1: "x" }) },
      { "a.md": lines({ 1: "y" }) },
    );
    expect(preview).toEqual({ result: "unknown", why: expect.stringMatching(/^a\.md: .*merge=changelog/) });
  });

  test("a file past 8 MiB that both changed, though not one that only one changed", async () => {
    const large = (edits) => lines(edits) + `${"x".repeat(999)}\n`.repeat(8400);
    const repository = TestRepository.of({
      main: { "large.txt": large() },
      ours: { "large.txt": large({ 1: "x" }) },
      theirs: { "large.txt": large({ 9: "y" }) },
      other: { "small.txt": "s" },
    });
    const remote = await repository.registerWith(service);
    expect(await remote.preview("ours", "theirs")).toEqual({
      result: "unknown",
      why: "large.txt: the file is larger than 8 MiB.",
    });
    expect((await remote.preview("ours", "other")).result).toBe("clean");
    expect(branchOf(await remote.report(), "ours")).toMatchObject({
      recommendation: "manual_review",
      unknown: [{ path: "large.txt" }],
    });
  });

  test("two histories with nothing in common", async () => {
    const repository = TestRepository.of({ main: { a: "a" } });
    repository.commit("pages", { b: "b" }, { from: null });
    const remote = await repository.registerWith(service);
    expect((await remote.preview("main", "pages")).result).toBe("unknown");
    expect((await remote.report()).omitted).toEqual([
      { name: "pages", why: "It shares no history with main." },
    ]);
  });
});

test("a branch that merged the base in has one merge base", async () => {
  const repository = TestRepository.of({ main: { a: "a" }, first: { b: "b" }, later: { c: "c" } });
  repository.commit("first", { c: "c" }, { merge: "main" });
  repository.commit("second", { d: "d" }, { from: "main" });
  const report = await (await repository.registerWith(service)).report();
  expect(branchOf(report, "first")).toMatchObject({
    mergeBaseSha: repository.sha("main"),
    aheadBy: 2,
    behindBy: 0,
  });
  expect(report.order.land).toEqual(["first", "second"]);
});

test.skipIf(!isCurrentGit())("criss-cross bases are merged first, as git does", async () => {
  const repository = TestRepository.of({
    main: { a: text },
    ours: { a: lines({ 1: "x" }) },
    theirs: { a: lines({ 9: "y" }) },
  });
  const [ours, theirs] = [repository.sha("ours"), repository.sha("theirs")];
  repository.commit("ours", { a: lines({ 1: "xx", 9: "y" }) }, { merge: theirs });
  repository.commit("theirs", { a: lines({ 1: "x", 9: "yy" }) }, { merge: ours });
  const [{ tree }] = repository.git.mergeAll([["ours", "theirs"]]);
  expect(await (await repository.registerWith(service)).preview("ours", "theirs")).toEqual({
    result: "clean",
    treeSha: tree,
  });
});

test("a preview takes commit ids, and names what it cannot find", async () => {
  const repository = TestRepository.of({ main: { a: "a" }, one: { b: "b" } });
  const remote = await repository.registerWith(service);
  expect(await remote.preview(repository.sha("main"), repository.sha("one"))).toEqual({
    result: "clean",
    treeSha: repository.sha("one^{tree}"),
  });
  const codeFor = async (theirs) =>
    (await service.post(`${remote.path}/merges/preview`, { ours: "main", theirs })).problem.code;
  expect(await codeFor("two")).toBe("branch_not_found");
  expect(await codeFor("1".repeat(40))).toBe("commit_not_found");
  expect(await codeFor(repository.sha("one^{tree}"))).toBe("commit_not_found");
});

test("where a rename is followed, an empty folder that one side adds is left out, as git does", async () => {
  const repository = TestRepository.of({
    main: { "a/x": text },
    ours: { "a/x": null, "a/y": text },
    theirs: { "a/x": lines({ 5: "x" }) },
  });
  const { git } = repository;
  const treeOf = (listing) => git.run(["mktree"], listing);
  const inFolder = (name, tree) => `040000 tree ${tree}\t${name}\n`;
  const nested = treeOf(inFolder("c", treeOf(inFolder("d", treeOf("")))));
  const tree = treeOf(inFolder("a", repository.sha("ours:a")) + inFolder("b", nested));
  git.run(["update-ref", "refs/heads/ours", git.run(["commit-tree", "-m", "Empty", "-p", "ours", tree])]);
  repository.commit("expected", { "a/y": lines({ 5: "x" }) }, { from: null });
  const treeSha = repository.sha("expected^{tree}");
  expect(await (await repository.registerWith(service)).preview("ours", "theirs")).toEqual({
    result: "clean",
    treeSha,
  });
  if (isCurrentGit()) expect(git.mergeAll([["ours", "theirs"]])[0].tree).toBe(treeSha);
});
