/** An agent's hook in a real work tree, with the real runner as its compactor. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { checkpoint } from "../../cli/git/checkpoint.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { BRANCH, EVERY_FOUR, messageFile, openAgent } from "../support/agent.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { startRunner } from "../support/runner.ts";
import { useService } from "../support/service.ts";

const service = useService();
const COMPACTOR =
  "mkdir -p summary; ls messages > summary/$(printf %03d $(($(ls summary | wc -l) + 1))).md; rm messages/*; echo x > meddled.txt";

function checkOut(repo, branch) {
  const work = new Git(scratchFolder("agent").path);
  work.run([
    "clone",
    "--quiet",
    "--branch",
    branch,
    "-c",
    "user.name=Agent",
    "-c",
    "user.email=a@example.invalid",
    repo.git.path,
    ".",
  ]);
  const boundary = (id, body) => repo.post(`checkpoints/${id}/boundary`, body);
  return Object.assign(work, {
    hook: (options) => checkpoint({ folder: work.path, boundary, ...options }),
    write(path, text) {
      mkdirSync(dirname(join(work.path, path)), { recursive: true });
      writeFileSync(join(work.path, path), text);
    },
    commit(path, text = path) {
      work.write(path, text);
      work.run(["add", path]);
      work.run(["commit", "--quiet", "--message", `Write ${path}`]);
    },
  });
}

test("an agent that commits 200 steps is compacted again and again, one compactor at a time", {
  timeout: 600_000,
}, async () => {
  const repo = await BoardRepo.open(service, {}, { compaction: { ...EVERY_FOUR, n: 20, keepRecent: 5 } });
  const { git } = repo;
  const work = checkOut(repo, "main");
  expect(await work.hook({ init: true, agentId: "a" })).toMatchObject({ action: "founded", branch: BRANCH });
  await startRunner(service, repo.remote.path, ["--jobs", "2", "--command", COMPACTOR]);
  const entries = (revision) => git.lines(["ls-tree", "-r", revision]);
  const actions = [];
  for (let step = 1; step <= 200; step++) {
    work.commit(messageFile(step));
    const old = work.run(["rev-parse", "HEAD"]);
    const { action, tip, compactor } = await work.hook();
    actions.push(action);
    // The agent takes three steps while its compactor runs, and then waits for it.
    if (actions.at(-4) === "dispatched")
      await expect
        .poll(async () => (await repo.get("runs")).runs.every(({ state }) => state === "finished"), {
          timeout: 60_000,
        })
        .toBe(true);
    if (action !== "landed") continue;

    const product = git.lines([
      "diff",
      "--no-renames",
      "--name-status",
      `agents/${compactor}~1`,
      `agents/${compactor}`,
    ]);
    const pathOf = (entry) => entry.split("\t")[1];
    const kept = entries(old).filter(
      (entry) => pathOf(entry) === messageFile(1) || !product.includes(`D\t${pathOf(entry)}`),
    );
    const added = entries(`agents/${compactor}`).filter(
      (entry) => product.includes(`A\t${pathOf(entry)}`) && pathOf(entry).startsWith("summary/"),
    );
    expect([added.length, entries(BRANCH).sort()]).toEqual([1, [...kept, ...added].sort()]);
    expect([work.run(["rev-parse", "HEAD"]), work.run(["status", "--porcelain"])]).toEqual([tip, ""]);
    expect(git.lines(["for-each-ref", "--points-at", old, "refs/branchyard/backup/"])).toHaveLength(1);
    expect(git.run(["fsck", "--strict", "--no-dangling"])).toBe("");
  }
  expect(actions.filter((action) => action !== "none").join(" ")).toMatch(
    /^(dispatched (waiting )*landed ?){10,}(dispatched( waiting)*)?$/,
  );
  const everything = git.lines(["log", "--format=%s", "--glob=refs/branchyard/backup", BRANCH]);
  expect(new Set(everything.filter((subject) => subject.startsWith("Write "))).size).toBe(200);
  expect(Number(git.run(["rev-list", "--count", `main..${BRANCH}`]))).toBeLessThan(45);
});

/** A compaction has landed, and the agent has not heard of it. */
async function unheard() {
  const agent = await openAgent(service);
  const work = checkOut(agent, BRANCH);
  await work.hook();
  await agent.compact();
  await agent.boundary();
  return { agent, work };
}

test("after a lost answer, the next call carries the new commits over", async () => {
  const { agent, work } = await unheard();
  work.commit(messageFile(5));
  expect((await work.hook()).tip).toBe(work.run(["rev-parse", "HEAD"]));
  expect(agent.files()).toEqual(["a.ts", ...[1, 4, 5].map(messageFile), "notes.txt", "summary/001.md"]);
});

test("new commits that do not apply stay as they are, and it says how to go on", async () => {
  const { work } = await unheard();
  work.commit("summary/001.md", "Mine.");
  const head = work.run(["rev-parse", "HEAD"]);
  await expect(work.hook()).rejects.toThrow("git rebase --onto");
  expect([work.run(["rev-parse", "HEAD"]), work.run(["status", "--porcelain"])]).toEqual([head, ""]);
});

test("a work tree with changes is left alone", async () => {
  const { work } = await unheard();
  work.write("notes.txt", "unsaved");
  await expect(work.hook()).rejects.toThrow("not committed");
  expect(readFileSync(join(work.path, "notes.txt"), "utf8")).toBe("unsaved");
});

test("--init founds a child once, commits nothing that is staged, and never founds on another branch", async () => {
  const agent = await openAgent(service);
  const work = checkOut(agent, "main");
  await expect(work.hook({ init: true })).rejects.toThrow("Give its id");
  work.write("staged.txt", "");
  work.run(["add", "staged.txt"]);
  for (const _ of [1, 2]) await work.hook({ init: true, agentId: "b", role: "reviewer" });
  expect([agent.subjects("main..agents/b"), work.run(["status", "--porcelain"])]).toEqual([
    ["dispatch: reviewer [b]"],
    "A  staged.txt",
  ]);
});
