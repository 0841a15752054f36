/** Repairs of any branch, asked for and unasked. */
import { expect, onTestFinished, test } from "vitest";
import { commandFor } from "../support/command.ts";
import { branchOf } from "../support/repository.ts";
import { savedRefs, takeOneRun } from "../support/runner.ts";
import { useService } from "../support/service.ts";
import { manyBranches, openTrainRepo } from "../support/train-repo.ts";

const service = useService({ crons: [] });
const like = (pattern) => expect.stringMatching(pattern);

async function open(...args) {
  const repo = await openTrainRepo(service, ...args);
  onTestFinished(() => service.delete(repo.remote.path));
  return Object.assign(repo, {
    send: (branch, more) => repo.call("repairs", { branch, headSha: repo.repository.sha(branch), ...more }),
    take: () => repo.post("runs/claim", { runner: "test", kinds: ["repair"] }),
    agent: (script) => takeOneRun(service, repo.remote.path, script),
    step: async (name) => branchOf(await repo.remote.report(), name).next.step,
  });
}

test("a person sends a branch to be updated, and it only gains commits", async () => {
  const repo = await open({ mine: { "notes.txt": "mine\n" } });
  const start = repo.repository.sha("mine");
  expect((await repo.send("mine")).problem.code).toBe("nothing_to_repair");
  repo.repository.commit("main", { "notes.txt": "theirs\n" }, { message: "Their intent" });
  expect((await repo.send("mine", { headSha: repo.repository.sha("main") })).problem.code).toBe("head_moved");
  expect((await repo.send("mine")).body).toMatchObject({
    kind: "repair",
    state: "queued",
    repair: { cause: "conflict" },
  });
  expect([(await repo.send("mine")).problem.code, await repo.claim()]).toEqual(["branch_running", undefined]);
  await repo.agent("grep -q 'Their intent' && echo both > notes.txt");
  await repo.tick();
  expect([repo.repository.sha("mine^1"), await repo.step("mine"), (await repo.get("runs")).runs]).toEqual([
    start,
    "land",
    [],
  ]);
});

test("it follows a rival, and a break of meaning that the agent leaves is not pushed", async () => {
  const repo = await open({
    rename: { "a.ts": "export function sum() {}\n" },
    cart: { "cart.ts": 'import { total } from "./a";\ntotal();\n' },
  });
  const start = repo.repository.sha("cart");
  await repo.send("cart", { with: "rename" });
  await repo.agent("true");
  await repo.tick();
  expect([repo.repository.sha("cart"), await repo.inbox("repair")]).toMatchObject([
    start,
    [{ body: like(/changed nothing/) }],
  ]);
  const { stdout } = await commandFor(service, repo.remote.path).run(["repair", "cart", "--with", "rename"]);
  expect(stdout).toContain("cart, repair 1 (conflict) waits for a runner");
  expect((await repo.get("events")).events).toContainEqual(
    expect.objectContaining({ type: "repair.asked", text: "admin sent cart to an agent" }),
  );
  await repo.agent("grep -q 'sum in place of total' && sed -i s/total/sum/ cart.ts");
  expect((await repo.remote.report()).order.land).toEqual(["rename", "cart"]);
});

test("the entry about a repair that failed stays until a person pushes to the branch", async () => {
  const repo = await open({ mine: { "notes.txt": "mine\n" } });
  repo.repository.commit("main", { "notes.txt": "theirs\n" });
  await repo.send("mine");
  await repo.post(`runs/${(await repo.take()).id}/finish`, { exitCode: 1 });
  await repo.tick();
  await repo.tick();
  expect(await repo.inbox("repair")).toMatchObject([{ acked: false }]);
  repo.repository.commit("mine", { "notes.txt": "theirs\n", "mine.txt": "mine\n" });
  await repo.tick();
  expect(await repo.inbox("repair")).toMatchObject([{ acked: true }]);
});

test("after a failure, the next repair gets the end of a long output", async () => {
  const repo = await open(manyBranches(1), {
    repair: { attempts: 2, branches: ["b*"], on: ["checks", "failure"] },
  });
  await repo.check("b01", "failure");
  await repo.tick();
  await repo.agent("seq 9000; echo The disk is full; echo Stopping; exit 1");
  await repo.tick();
  expect((await repo.take()).prompt).toContain("9000\nThe disk is full");
});

test("what a person pushes meanwhile stays the branch's tip", async () => {
  const repo = await open(manyBranches(1));
  await repo.check("b01", "failure");
  await repo.send("b01");
  const theirs = repo.repository.commit("other", { "theirs.txt": "" }, { from: "b01" });
  await repo.agent(`touch fix.txt; git --git-dir=${repo.git.path} update-ref refs/heads/b01 ${theirs}`);
  expect([repo.repository.sha("b01"), savedRefs(repo).length]).toEqual([theirs, 1]);
});

test("a matching branch is repaired unasked within one count, until a person pushes to it", async () => {
  const repo = await open(
    { "bot/one": { "one.txt": "" }, mine: { "mine.txt": "" } },
    { repair: { attempts: 2, branches: ["bot/*"] } },
  );
  await repo.check("mine", "failure");
  const attempts = [];
  for (let round = 0; round < 4; round++) {
    for (const state of ["pending", "failure"]) {
      await repo.check("bot/one", state);
      await repo.tick();
    }
    const run = await repo.take();
    if (!run) continue;
    attempts.push(`${run.branch} ${run.repair.attempt}`);
    repo.repository.commit(run.branch, { "try.txt": run.id });
    await repo.post(`runs/${run.id}/finish`, { exitCode: 0 });
  }
  expect(attempts).toEqual(["bot/one 1", "bot/one 2"]);
  expect(await repo.inbox("repair")).toMatchObject([
    { body: like(/all 2 attempts are spent/), acked: false },
  ]);
  repo.repository.commit("bot/one", { "by-a-person.txt": "" });
  for (const branch of ["main", "bot/one"]) await repo.check(branch, "failure");
  await repo.tick();
  expect(await repo.take()).toBeUndefined();
  await repo.check("main", "success");
  await repo.tick();
  expect([(await repo.take()).repair.attempt, await repo.inbox("repair")]).toMatchObject([
    1,
    [{ acked: true }],
  ]);
});

test.each([0, 1])("a member that a train removed goes to an agent with %i attempts", async (attempts) => {
  const repo = await open(manyBranches(2), { repair: { attempts } });
  await repo.queue("b01", "b02");
  await repo.runCi(({ members }) => members.includes("b02") && "FAIL: expected 3");
  await repo.tick();
  // Its failure may need the code of the member ahead, so that lands first.
  expect(await repo.take()).toBeUndefined();
  await repo.landTrain(await repo.ready());
  await repo.tick();
  expect(await repo.take()).toEqual(
    attempts ? expect.objectContaining({ branch: "b02", prompt: like(/expected 3/) }) : undefined,
  );
});
