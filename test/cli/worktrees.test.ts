import { spawn } from "node:child_process";
import { chmodSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { openLocalRepository } from "../../cli/git/local-repository.ts";
import { Checkout, write } from "../support/checkout.ts";
import { CLEAN_ENVIRONMENT, LAUNCH } from "../support/command.ts";
import { branchOf, lines } from "../support/repository.ts";

const SHOP = { "a.txt": lines(), "cart.ts": "export function total() {}\n", ".gitignore": "*.log\n" };
const pairsOf = (report) =>
  report.pairs
    .filter(({ classification }) => classification.endsWith("_conflict"))
    .map(({ left, right }) => [left, right].sort().join(" × "))
    .sort();

async function reportOf(checkout, ...flags) {
  const { stdout, stderr } = await checkout.run(["report", ".", "--json", ...flags]);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

test("uncommitted work collides in text and in meaning, and no byte changes", async () => {
  const checkout = new Checkout({ main: SHOP });
  const one = checkout.worktree("one", { "a.txt": lines({ 3: "one" }), "both.log": "1" });
  const two = checkout.worktree("two", { "a.txt": lines({ 3: "two" }), "both.log": "2" });
  new Git(two).run(["add", "a.txt"]);
  checkout.worktree("renames", { "cart.ts": "export function sum() {}\n" });
  checkout.worktree("calls", { "pay.ts": 'import { total } from "./cart";\ntotal();\n' });
  const before = checkout.digests();

  const report = await reportOf(checkout, "--worktrees");
  expect(pairsOf(report)).toEqual(["calls × renames", "one × two"]);
  expect(branchOf(report, "one")).toMatchObject({ uncommitted: true, path: one });

  const check = await checkout.run(["check", "--worktrees"], { cwd: one });
  expect([check.status, check.stdout]).toEqual([2, expect.stringMatching(/one × two.*a\.txt/s)]);
  const touches = await checkout.run(["touches", "a.txt", "--worktrees"], { cwd: one });
  expect(touches.stdout).toMatch(/^Branch.*\ntwo +a\.txt +line 3 +uncommitted, in \S+\n$/);

  const plain = await checkout.run(["report", "."]);
  expect(plain.stdout).toMatch(/\n +one +\S+ +.*--worktrees/);
  expect(checkout.digests()).toEqual(before);
});

test.each([
  "a.txt",
  "run.sh",
  "new.txt",
  "src/deep/b.txt",
  "src/deep/er/still/c.txt",
  "src/dos.bat",
  ":odd [name]/café\n*.txt",
])("the commit of an edit to %j is the one that saving it makes", (path) => {
  const files = { "src/deep/b.txt": "b\n", "src/deep.txt": "d\n", "src/other/e.txt": "e\n" };
  const checkout = new Checkout({ main: { ...SHOP, ...files, ".gitattributes": "*.bat text eol=crlf\n" } });
  const root = checkout.worktree("one", { "run.sh": "true\n", ":odd [name]/ü.txt": "u\n" });
  chmodSync(join(root, "run.sh"), 0o755);
  const view = openLocalRepository(root, { worktrees: true });
  onTestFinished(() => view.close());
  const state = () => view.worktrees.states.find((each) => each.path === root);

  const foreseen = view.worktrees.withFile(state(), path, "edited\r\n");
  expect(foreseen).not.toBe(view.worktrees.commitOf(state()));
  write(root, { [path]: "edited\r\n" });
  view.refresh();
  expect(view.worktrees.commitOf(state())).toBe(foreseen);
});

test("each odd worktree gets a clear word", async () => {
  const checkout = new Checkout({ main: SHOP, theirs: { "a.txt": lines({ 1: "theirs" }) } });
  write(checkout.git.path, { "a.txt": lines({ 9: "on main" }) });
  checkout.worktree("loose", { "a.txt": lines({ 9: "loose" }) }, ["--detach"]);
  rmSync(checkout.worktree("gone"), { recursive: true });
  truncateSync(join(checkout.worktree("huge", { "dump.bin": "" }), "dump.bin"), 200 * 2 ** 20);
  const rebasing = new Git(checkout.worktree("rebasing", { "a.txt": lines({ 1: "ours" }) }));
  rebasing.run(["commit", "--quiet", "--all", "--message=Ours"]);
  rebasing.run(["rebase", "origin/theirs"], undefined, 1);

  const report = await reportOf(checkout, "--worktrees");
  const notes = Object.fromEntries(report.worktrees.map(({ branch, notes }) => [branch, notes.join(" ")]));
  expect(notes).toMatchObject({
    gone: expect.stringMatching(/git worktree prune/),
    huge: expect.stringMatching(/dump\.bin/),
    rebasing: expect.stringMatching(/rebase/),
  });
  expect(report.base.name).toBe("main");
  expect(pairsOf(report)).toContainEqual(expect.stringMatching(/clone.* × .*loose|loose.* × .*main/));
  const outside = await checkout.run(["touches", "../elsewhere.txt"]);
  expect([outside.status, outside.stderr]).toEqual([1, expect.stringMatching(/outside the repository/)]);
});

test("on a feature branch with no origin, report and check take the same base", async () => {
  const checkout = new Checkout({ main: SHOP, feature: { "a.txt": lines({ 1: "feature" }) } });
  for (const command of ["branch --move main master", "switch --quiet feature", "remote remove origin"])
    checkout.git.run(command.split(" "));
  expect((await reportOf(checkout)).base.name).toBe("master");
  expect((await checkout.run(["check"])).stdout).toMatch(/^clean: feature \w+, against master/);
});

test("a trunk of no usual name is found by the reflog, and else is the branch that is checked out", async () => {
  const checkout = new Checkout({ main: SHOP, feature: { "a.txt": lines({ 1: "feature" }) } });
  for (const command of ["branch --move main dev", "switch --quiet feature", "remote remove origin"])
    checkout.git.run(command.split(" "));
  expect((await reportOf(checkout)).base.name).toBe("dev");
  expect((await checkout.run(["check"])).stdout).toMatch(/^clean: feature \w+, against dev/);

  checkout.git.run(["reflog", "expire", "--expire=all", "--all"]);
  expect(await checkout.run(["check"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/--base/) });
  checkout.git.run(["branch", "--force", "dev", "feature"]);
  checkout.git.run(["branch", "--force", "merged", "feature^"]);
  checkout.git.run(["switch", "--quiet", "dev"]);
  expect((await reportOf(checkout)).base.name).toBe("dev");
});

test("a bare repository's HEAD is the base, with --worktrees and from a worktree too", async () => {
  const checkout = new Checkout({ main: SHOP, release: { "a.txt": lines({ 1: "release" }) } }, "--bare");
  checkout.git.run(["symbolic-ref", "HEAD", "refs/heads/release"]);
  const linked = checkout.worktree("mine");
  for (const args of [["."], [".", "--worktrees"], [linked]])
    expect(JSON.parse((await checkout.run(["report", ...args, "--json"])).stdout).base.name).toBe("release");
});

describe("a clone as CI makes it", () => {
  const branches = {
    main: SHOP,
    one: { "a.txt": lines({ 3: "one" }) },
    two: { "a.txt": lines({ 3: "two" }) },
    later: { "b.txt": "b\n" },
  };

  test.each([
    [["--depth=1", "--no-single-branch"], /git fetch --unshallow/],
    [["--filter=blob:none"], /git fetch --refetch/],
  ])("%j is answered while its origin can be read", async (options, remedy) => {
    const checkout = new Checkout(branches, ...options);
    const before = checkout.digests();
    expect(pairsOf(await reportOf(checkout))).toEqual([expect.stringMatching(/one × .*two/)]);
    expect(checkout.digests()).toEqual(before);

    checkout.origin.git.remove();
    const { status, stderr } = await checkout.run(["report", "."]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(remedy)]);
  });
});

test("watch shows a change that is saved, and serves the dashboard", async () => {
  const checkout = new Checkout({ main: SHOP });
  checkout.worktree("one", { "a.txt": lines({ 3: "one" }) });
  const two = checkout.worktree("two");
  const child = spawn(process.execPath, [LAUNCH, "watch", "--serve", "--json"], {
    cwd: checkout.git.path,
    env: CLEAN_ENVIRONMENT,
  });
  onTestFinished(() => void child.kill());
  let latest: { dashboard: string; token: string };
  createInterface(child.stdout).on("line", (line) => {
    latest = JSON.parse(line);
  });
  await expect.poll(() => latest && pairsOf(latest)).toEqual([]);
  write(two, { "a.txt": lines({ 3: "two" }) });
  await expect.poll(() => pairsOf(latest)).toEqual(["one × two"]);
  const page = await fetch(latest.dashboard.replace("/ui/", "/v1/repos/").concat("/report"), {
    headers: { authorization: `Bearer ${latest.token}` },
  });
  expect(pairsOf(await page.json())).toEqual(["one × two"]);
});
