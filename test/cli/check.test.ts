import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { judgeBranch } from "../../cli/commands/check-verdict.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { branchyard, commandFor } from "../support/command.ts";
import { lines, reportOn, TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();

function shop() {
  const repository = TestRepository.of({
    main: { "a.txt": lines(), "b.txt": lines(), "cart.ts": "export function total() {}\n" },
    one: { "a.txt": lines({ 1: "one" }) },
    two: { "a.txt": lines({ 1: "two" }) },
    apart: { "b.txt": lines({ 1: "apart" }) },
    renames: { "cart.ts": "export function sum() {}\n" },
    calls: { "pay.ts": 'import { total } from "./cart";\ntotal();\n' },
    script: { "deploy.sh": "echo\n" },
  });
  repository.commit("pages", { "index.html": "<p>" }, { from: null });
  return repository;
}

function cloneOf({ git }, branch) {
  const clone = new Git(join(scratchFolder("test").path, "clone"));
  git.run(["clone", "--quiet", "--branch", branch, git.path, clone.path]);
  return clone;
}

test("against a service, each verdict has its exit code", async () => {
  const remote = await shop().registerWith(service, { branches: { exclude: ["two"] } });
  const { run } = commandFor(service, remote.path);
  const rows = [
    [
      ["refs/heads/apart"],
      0,
      /^clean: apart \w{7}, against main \w{7} and 4 other branches\nNext: land\. It can land.*\n$/,
    ],
    [["calls"], 2, /^conflict: .*calls × renames .*missing_symbol/s],
    [["calls", "--base-only"], 0, /^clean: .* 0 other branches/],
    [["script"], 3, /^unknown: .*deploy\.sh +Shell source is not read/s],
    [["script", "--allow-unknown"], 0, /^unknown: /],
    [["two", "--allow-unknown"], 3, /^unknown: two was not compared.*settings leave it out/s],
    [["pages"], 3, /shares no history/],
    [["main"], 0, /^main is the base/],
    [["aprat"], 1, /"aprat", which the remote does not have/],
  ];
  for (const [args, code, words] of rows) {
    const { status, stdout, stderr } = await run(["check", ...args]);
    expect([args, status, stdout || stderr]).toEqual([args, code, expect.stringMatching(words)]);
  }
});

test("a branch that was left out of the comparison makes a clean one unknown", async () => {
  const report = await (await shop().registerWith(service)).report();
  expect(judgeBranch(report, "apart").result).toBe("clean");
  report.omitted.push({ name: "old", why: "The git host would not send its commit." });
  expect(judgeBranch(report, "apart")).toMatchObject({ result: "unknown", unknown: [{ about: "old" }] });
});

test("a branch with conflict markers is not clean, and its own gap hides no other's", async () => {
  const report = await reportOn(service, {
    main: { "a.ts": "export function total() {}\n" },
    marked: { "prices.csv": `${"<".repeat(7)} ours\n1\n${"=".repeat(7)}\n2\n${">".repeat(7)} theirs\n` },
    renames: { "a.ts": "export function sum() {}\n", "deploy.sh": "echo\n" },
    script: { "report.rb": "total\n" },
  });
  expect(judgeBranch(report, "marked")).toMatchObject({
    result: "unknown",
    unknown: [{ about: "prices.csv", why: expect.stringContaining("broken at line 1") }],
  });
  expect(judgeBranch(report, "renames").unknown).toMatchObject([
    { about: "deploy.sh" },
    { about: "report.rb" },
  ]);
});

test("a service's verdict does not pass for one on commits that are not pushed", async () => {
  const repository = shop();
  const { run } = commandFor(service, (await repository.registerWith(service)).path);
  const clone = cloneOf(repository, "apart");
  const cwd = clone.path;
  expect((await run(["check"], { cwd })).status).toBe(0);
  writeFileSync(join(cwd, "a.txt"), lines({ 1: "mine" }));
  clone.run(["commit", "--quiet", "--all", "--message", "Collide"]);
  for (const args of [[], ["apart"]]) {
    expect(await run(["check", ...args], { cwd })).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("Push or pull it"),
    });
  }
  const { status, stdout } = await run(["check", "--in", ".", "--json"], { cwd });
  expect([status, JSON.parse(stdout).conflicts.map((one) => one.with)]).toEqual([2, ["one", "two"]]);
});

test("as a git hook with no service, it compares with origin's newer branches, even with no origin/HEAD", async () => {
  const repository = shop();
  const clone = cloneOf(repository, "main");
  for (const name of ["one", "apart"]) clone.run(["switch", "--quiet", name]);
  repository.commit("one", { "b.txt": lines({ 1: "one" }) });
  repository.commit("main", { "a.txt": lines({ 20: "main" }) });
  clone.run(["fetch", "--quiet"]);
  clone.run(["remote", "set-head", "origin", "--delete"]);
  const { status, stdout } = await branchyard(["check"], {
    cwd: clone.path,
    env: { GIT_DIR: ".git", GIT_INDEX_FILE: ".git/index" },
  });
  expect([status, stdout]).toEqual([2, expect.stringMatching(/apart × one +b\.txt/)]);
  expect(stdout).toContain(`against main ${repository.sha("main").slice(0, 7)}`);
});

test("where it cannot know the base or the branch, it asks", async () => {
  const clone = cloneOf(shop(), "one");
  clone.run(["remote", "remove", "origin"]);
  const check = () => branchyard(["check"], { cwd: clone.path });
  expect(await check()).toMatchObject({ status: 1, stderr: expect.stringContaining("--base") });
  clone.run(["switch", "--quiet", "--detach"]);
  expect(await check()).toMatchObject({ status: 1, stderr: expect.stringContaining("Name the branch") });
});
