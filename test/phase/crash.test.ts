import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { BoardRepo, boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { onPush } from "../support/git-host.ts";
import { lastingService } from "../support/service.ts";

test("kill -9 before and after each write repeats no launch, merge or pull request", {
  timeout: 600_000,
}, async () => {
  const { service } = await lastingService();
  const forge = await startForge("github");
  let [kills, dead] = [0, false];
  const kill = () => {
    if (!dead) service.kill();
    kills += Number(!dead);
    dead = true;
  };
  // Each write is first lost on its way, and then made with its answer lost.
  let pushes = 0;
  const wrap = onPush((_, response) => {
    const lose = () => {
      kill();
      response.destroy();
      return false;
    };
    if (pushes++ % 2 === 0) return lose();
    Object.assign(response, { write: () => true, end: lose });
  });
  const opened = new Set();
  forge.beforeAnswer = ({ method, body }) => {
    if (method !== "POST" || opened.has(body.head)) return;
    opened.add(body.head);
    kill();
  };
  const repo = await BoardRepo.open(service, boardOf(2), { host: { wrap }, ...forge.settings });

  /** Asks until a living service has answered. */
  const insist = async (ask) => {
    for (;;) {
      if (dead) {
        await service.start();
        dead = false;
      }
      try {
        return await ask();
      } catch (error) {
        if (!dead) throw error;
      }
    }
  };
  await insist(() => repo.run());
  const launched = [];
  while (!(await insist(() => repo.beat())).pullRequest) {
    const run = await insist(() => repo.claim());
    if (!run) continue;
    launched.push(run.card.number);
    repo.repository.commit(run.branch, { [run.id]: "" });
    await insist(() => repo.post(`runs/${run.id}/finish`, { exitCode: 0, output: "Done." }));
  }

  expect(kills).toBeGreaterThan(24);
  expect(launched).toEqual(["1", "2"]);
  const { log } = await repo.beat();
  expect([log.length, new Set(log).size]).toEqual([8, 8]);
  expect(repo.git.lines(["rev-list", "--merges", PHASE_BRANCH])).toHaveLength(2);
  expect(forge.pulls.map(({ head }) => head)).toEqual(["task/1-card", "task/2-card", PHASE_BRANCH]);
  expect(repo.show("tasks/review/1-card.md").match(/## Work report/g)).toHaveLength(1);
});

test("with all state erased, a phase between members carries on, and one whose run was lost halts", async () => {
  const { service, data } = await lastingService();
  const repo = await BoardRepo.open(service, boardOf(2), { checks: { required: ["ci"] } });
  const erase = async () => {
    await service.stop();
    rmSync(data, { recursive: true });
    await service.start();
    await service.put(repo.remote.path, { url: repo.remote.url, checks: { graceSeconds: 0 } });
    await service.post("/v1/tick", {});
    return repo.get("phases/10");
  };
  await repo.run();
  await repo.work();
  expect((await erase()).members).toMatchObject([{ state: "merged" }, { state: "running" }]);
  expect(await erase()).toMatchObject({
    state: "halted",
    haltedAt: "2",
    haltedWhy: expect.stringContaining("its run was lost"),
  });
  await repo.run();
  expect((await repo.complete()).state).toBe("finished");
});
