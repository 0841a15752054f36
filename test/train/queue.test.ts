import { EventEmitter, once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { card } from "../support/board-repo.ts";
import { commandFor } from "../support/command.ts";
import { onPush } from "../support/git-host.ts";
import { lastingService, succeeded, useService } from "../support/service.ts";
import { exportAll } from "../support/stored-state.ts";
import { manyBranches, openTrainRepo } from "../support/train-repo.ts";

const service = useService({ crons: [] });
const like = (pattern) => expect.stringMatching(pattern);
const holds =
  (name) =>
  ({ members }) =>
    members.includes(name);

/** A tick covers every repository, so each test's own is forgotten after it. */
async function open(...args) {
  const repo = await openTrainRepo(service, ...args);
  onTestFinished(() => service.delete(repo.remote.path));
  return repo;
}

describe("with no forge", () => {
  test.each(["merge", "squash"])(
    "16 branches with one culprit land as 15 by %s, in at most 6 CI runs",
    async (method) => {
      const branches = manyBranches(16);
      const repo = await open(branches, { trains: { method } });
      const before = repo.repository.sha("main");
      await repo.queue(...Object.keys(branches));
      const runs = await repo.runCi((train) => holds("b06")(train) && "\x1b[31mexpected 3, got 4\x1b[0m");
      expect(runs.length).toBeLessThanOrEqual(6);
      expect(repo.repository.sha("main")).toBe(before);
      expect((await repo.remote.report()).branches).toHaveLength(16);

      const ready = await repo.ready();
      expect(succeeded(await repo.landTrain(ready))).toMatchObject({ state: "landed" });
      expect(repo.repository.sha("main")).toBe(runs.at(-1).headSha);
      const { b06, ...others } = await repo.entries();
      expect(Object.values(others).map(({ state }) => state)).toEqual(Array(15).fill("landed"));
      expect(b06).toMatchObject({
        state: "removed",
        why: like(/check ci.*rode behind b01/),
        failures: [{ log: "expected 3, got 4" }],
      });
      expect(
        repo.git.lines([
          "rev-list",
          "--first-parent",
          method === "merge" ? "--merges" : "--no-merges",
          `${before}..main`,
        ]),
      ).toHaveLength(15);
      expect(repo.git.lines(["for-each-ref"])).toHaveLength(17);
      repo.git.run(["fsck", "--strict", "--no-dangling"]);
      expect(await repo.inbox("train")).toMatchObject([
        { title: `train ${ready.number} is ready`, acked: true },
        { title: "b06 was removed from the queue", body: like(/expected 3/), acked: false },
      ]);
      expect((await repo.landTrain(ready)).status).toBe(409);
    },
  );

  test("a squashed commit has its branch's author and title, and no marker that skips CI", async () => {
    const repo = await open({}, { trains: { method: "squash", land: "auto" } });
    repo.repository.commit(
      "one",
      { "one.txt": "1" },
      { from: "main", message: "Add [skip [ci skip]ci] one [no ci]" },
    );
    await repo.queue("one");
    expect(await repo.runCi()).toHaveLength(1);
    const format = (revision) => repo.git.run(["log", "-1", "--format=%an %ae", revision]);
    expect(repo.subjects("main").at(-1)).toBe("Add one");
    expect(format("main")).toBe(format("one"));
  });

  test("a log that names a member's file finds it in two runs", async () => {
    const branches = manyBranches(8);
    const repo = await open(branches);
    await repo.queue(...Object.keys(branches));
    expect(await repo.runCi((train) => holds("b03")(train) && "Error at /build/b03.txt:1")).toHaveLength(2);
    expect((await repo.entries()).b03.state).toBe("removed");
    expect((await repo.ready()).members).toHaveLength(7);
  });

  test("two that clash in meaning never share a train, and the later is removed when the earlier lands", async () => {
    const rivals = {
      rename: { "a.ts": "export function sum() {}\n" },
      cart: { "cart.ts": 'import { total } from "./a";\ntotal();\n' },
    };
    const repo = await open(rivals, { trains: { land: "auto" } });
    await repo.queue("rename", "cart");
    await repo.tick();
    expect((await repo.entries()).cart).toMatchObject({
      state: "queued",
      why: like(/cannot ride with rename/),
    });
    expect((await repo.runCi()).map(({ members }) => members)).toEqual([["rename"]]);
    expect((await repo.entries()).cart).toMatchObject({ state: "removed", why: like(/total/) });

    const other = await open(rivals, { trains: { land: "auto" } });
    await other.queue("rename", "cart");
    expect((await other.runCi(holds("rename"))).map(({ members }) => members)).toEqual([
      ["rename"],
      ["cart"],
    ]);
    expect((await other.entries()).cart.state).toBe("landed");
  });

  test("a stack rides only when it is queued whole, and goes when its base does", async () => {
    const repo = await open(manyBranches(1));
    repo.repository.commit("top", { "top.txt": "" }, { from: "b01" });
    await repo.queue("top");
    expect(await repo.tick()).toBeUndefined();
    expect((await repo.entries()).top.why).toMatch(/builds on b01.*Queue that too/);
    await repo.queue("b01");
    expect((await repo.runCi(holds("b01"))).map(({ members }) => members)).toEqual([["b01", "top"], ["b01"]]);
    expect((await repo.entries()).top).toMatchObject({
      state: "removed",
      why: like(/builds on b01, which was removed/),
    });
  });

  test("a moved head queues nothing, and a push removes what is queued", async () => {
    const repo = await open(manyBranches(2));
    const branches = ["b01", "b02"].map((name) => ({ name, headSha: repo.repository.sha("b01") }));
    expect((await repo.call("queue", { branches })).problem).toMatchObject({
      status: 409,
      code: "head_moved",
    });
    expect(await repo.entries()).toEqual({});
    await repo.queue("b01", "b02");
    const [first] = await repo.runCi();
    repo.repository.commit("b02", { "more.txt": "" });
    expect((await repo.landTrain(first)).status).toBe(409);
    expect((await repo.entries()).b02).toMatchObject({ state: "removed", why: like(/a push has moved it/) });
    expect(await repo.trains()).toMatchObject([{ members: ["b01"] }, { state: "superseded" }]);
  });

  test("a base that moves supersedes the train and blames nobody, unless only cards changed", async () => {
    const repo = await open(manyBranches(2), {}, { "tasks/to-do/1-card.md": card(1) });
    await repo.queue("b01", "b02");
    const first = await repo.tick();
    repo.repository.commit("main", { "tasks/deploy.yml": "This is code." });
    await repo.report(first, "failure");
    const [second, ...more] = await repo.runCi();
    expect([second.members, more]).toEqual([["b01", "b02"], []]);
    expect((await repo.trains())[1]).toMatchObject({ state: "superseded", why: like(/main has moved/) });

    await repo.move(1, "backlog");
    const moved = repo.repository.sha("main");
    expect(await repo.tick()).toMatchObject({ number: second.number, state: "ready" });
    succeeded(await repo.landTrain(second));
    repo.git.run(["merge-base", "--is-ancestor", moved, "main"]);
    expect(repo.git.lines(["diff", "--name-only", "--no-renames", second.headSha, "main"])).toEqual([
      "tasks/backlog/1-card.md",
      "tasks/to-do/1-card.md",
    ]);
    expect((await repo.inbox("train")).filter(({ title }) => title.includes("urgent"))).toEqual([]);
  });

  test("a branch that is taken off at any moment of a landing is removed or lands, and never both", async () => {
    const outcomes = [];
    for (let moment = 0, isPush = false; !isPush; moment++) {
      let [left, removal] = [Infinity, undefined];
      const wrap = (handler) => async (request, response) => {
        if (left-- === 0) {
          isPush = request.url.endsWith("git-receive-pack");
          removal = service.delete(`${repo.remote.path}/queue/b01`);
          await repo.entries();
        }
        handler(request, response);
      };
      const repo = await open(manyBranches(1), { host: { wrap } });
      await repo.queue("b01");
      const [train] = await repo.runCi();
      left = moment;
      await repo.landTrain(train);
      outcomes.push(
        `${(await removal).status} ${repo.repository.sha("main") === train.headSha ? "landed" : "stayed"}`,
      );
    }
    expect(outcomes.filter((each) => !["200 stayed", "404 landed"].includes(each))).toEqual([]);
    expect(outcomes.at(-1)).toBe("404 landed");
  });

  test("a push that wins the race for the base is kept, and nothing lands", async () => {
    let race = null;
    const repo = await open(manyBranches(1), { host: { wrap: onPush(() => void race?.()) } });
    await repo.queue("b01");
    const [train] = await repo.runCi();
    race = () => {
      race = undefined;
      repo.repository.commit("main", { "late.txt": "" }, { message: "Late" });
    };
    expect((await repo.landTrain(train)).status).toBe(409);
    expect(repo.subjects("main").at(-1)).toBe("Late");
    expect((await repo.trains()).map(({ state }) => state)).toEqual(["testing", "superseded"]);
  });

  test.each([0, 1])(
    "with retries, a flaky check removes nobody, whichever train then passes (%i)",
    async (which) => {
      const repo = await open(manyBranches(2), { trains: { retries: 1 } });
      await repo.queue("b01", "b02");
      await repo.report(await repo.tick(), "failure");
      await repo.tick();
      const trains = await repo.trains();
      expect(trains.map(({ headSha }) => repo.tree(headSha))).toEqual([
        repo.tree("train/1"),
        repo.tree("train/1"),
      ]);
      await repo.report(trains[which], "success");
      await repo.tick();
      expect(await repo.ready()).toMatchObject({ number: trains[which].number, members: ["b01", "b02"] });
    },
  );

  test("one branch that is red costs one CI run, however many ticks pass and however often it is queued", async () => {
    const repo = await open(manyBranches(1));
    for (const _ of [1, 2]) {
      await repo.queue("b01");
      await repo.runCi(() => true);
      await repo.tick();
      expect((await repo.entries()).b01).toMatchObject({
        state: "removed",
        why: like(/^It failed the check ci/),
      });
    }
    expect(await repo.trains()).toHaveLength(1);
  });

  test("a red base blames nobody and is told once, and a fix can go through alone", async () => {
    const repo = await open(manyBranches(3), { trains: { land: "auto" } });
    await repo.check("main", "failure");
    await repo.queue("b01", "b02");
    const lacksFix = ({ headSha }) =>
      !repo.git.lines(["ls-tree", "--name-only", headSha]).includes("b03.txt");
    expect(await repo.runCi(lacksFix)).toHaveLength(1);
    await repo.tick();
    expect((await repo.entries()).b01).toMatchObject({ state: "queued", why: like(/waits for main/) });
    expect(await repo.inbox("train")).toMatchObject([{ title: like(/waits for main/), acked: false }]);
    await repo.queue("b03");
    expect((await repo.runCi(lacksFix)).map(({ members }) => members)).toEqual([["b03"], ["b01", "b02"]]);
    expect((await repo.inbox("train")).every(({ acked }) => acked)).toBe(true);
  });

  test("CI that never reports times out, blames nobody and names the pattern", async () => {
    const repo = await open(manyBranches(2), {
      checks: { graceSeconds: 0, timeoutSeconds: 1 },
      trains: { land: "auto" },
    });
    await repo.queue("b01", "b02");
    await expect
      .poll(repo.tick)
      .toMatchObject({ number: 1, state: "red", why: like(/Nobody is blamed.*train\/\*/) });
    expect(await repo.tick()).toMatchObject({ number: 1 });
    expect(Object.values(await repo.entries()).map(({ state }) => state)).toEqual(["queued", "queued"]);
    const doctor = (await repo.post("doctor")).checks.find(({ name }) => name === "train checks");
    expect(doctor).toMatchObject({ state: "failed", detail: like(/train\/\*/) });

    await service.patch(repo.remote.path, { checks: { allowNone: true } });
    expect(await repo.tick()).toMatchObject({ state: "landed" });
  });

  test("a train that is merged by hand has landed, and a tree that was not tested is urgent news", async () => {
    const repo = await open(manyBranches(1));
    await repo.queue("b01");
    await repo.runCi();
    repo.repository.commit("main", { "late.txt": "" });
    repo.land("train/1");
    expect(await repo.tick()).toMatchObject({ number: 1, state: "landed" });
    expect((await repo.inbox("train"))[0]).toMatchObject({ title: like(/^urgent/), body: like(/late\.txt/) });
  });

  test("a person's own train/1 is compared, and is never deleted", async () => {
    const repo = await open(
      { ...manyBranches(1), "train/1": { "model.txt": "" } },
      { trains: { land: "auto" } },
    );
    await repo.queue("b01");
    expect(await repo.runCi()).toMatchObject([{ branch: "train/2" }]);
    expect((await repo.remote.report()).branches.map(({ name }) => name)).toEqual(["b01", "train/1"]);
  });

  test("an agent's token can read the queue, and can neither queue nor land", async () => {
    const repo = await open({ "a/b": { "b.txt": "" } });
    await repo.queue("a/b");
    const [train] = await repo.runCi();
    const { token } = await service.issueToken(repo.remote.path, "runner");
    const entry = `${repo.remote.path}/queue/a%2Fb`;
    expect((await service.get(`${repo.remote.path}/queue`, { token })).status).toBe(200);
    for (const call of [
      repo.call("queue", {}, { token }),
      repo.call("trains/1/land", train, { token }),
      service.delete(entry, { token }),
    ])
      expect((await call).status).toBe(403);
    expect(succeeded(await service.delete(entry)).entries).toMatchObject([{ state: "removed" }]);
    expect((await repo.landTrain(train)).status).toBe(409);
  });

  test("the queue goes on after an import, and with storage erased nothing lands", async () => {
    const repo = await open(manyBranches(1));
    const { path, url } = repo.remote;
    await repo.queue("b01");
    const [train] = await repo.runCi();
    const pages = await exportAll(service, path);
    await service.delete(path);
    await service.put(path, { url, trains: { land: "auto" }, checks: { allowNone: true, graceSeconds: 0 } });
    expect(await repo.tick()).toBeUndefined();
    await service.delete(path);
    for (const page of pages) await repo.post("import", page);
    expect(succeeded(await repo.landTrain(train)).state).toBe("landed");
  });

  test("the command line queues, shows and lands", async () => {
    const repo = await open(manyBranches(2));
    const { run } = commandFor(service, repo.remote.path);
    expect((await run(["queue", "add", "b01@0000000"])).stderr).toMatch(/b01 is now at/);
    expect((await run(["queue", "add", "--all"])).stdout).toMatch(/b01 .* queued.*b02 /s);
    await repo.runCi();
    const [, command] = /branchyard (land 1 \w{7})/.exec((await run(["queue"])).stdout);
    expect(await run(["land"])).toMatchObject({ status: 1, stderr: like(command) });
    expect((await run(command.split(" "))).stdout).toMatch(/with 2 branches. It landed on main/);
  });
});

test.each(
  [0, 1, 2].flatMap((push) => [
    [push, "before"],
    [push, "after"],
  ]),
)("kill -9 at push %i (build, land, delete), %s the host takes it, lands once", async (nth, when) => {
  const { service } = await lastingService();
  const killed = new EventEmitter();
  let pushes = 0;
  const wrap = onPush((_, response) => {
    if (pushes++ !== nth) return true;
    const kill = () => {
      service.kill();
      killed.emit("done");
    };
    if (when === "before") {
      kill();
      response.destroy();
      return false;
    }
    // The host's answer is held back, so the service dies without it.
    response.write = () => true;
    response.end = kill;
    return true;
  });
  const repo = await openTrainRepo(service, manyBranches(2), { host: { wrap }, trains: { land: "auto" } });
  const before = repo.repository.sha("main");
  await repo.queue("b01", "b02");
  await Promise.all([repo.runCi().catch(() => {}), once(killed, "done")]);
  await service.start();
  await repo.runCi();
  await repo.tick();
  expect(await repo.trains()).toMatchObject([{ number: 1, state: "landed" }]);
  expect(repo.git.lines(["rev-list", "--first-parent", `${before}..main`])).toHaveLength(2);
  expect(repo.refs()).not.toContain("train/");
  expect(await repo.inbox("train")).toHaveLength(1);
});
