import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { startForge } from "../support/forge.ts";
import { onPush } from "../support/git-host.ts";
import { lastingService } from "../support/service.ts";
import { boardOf, PHASE_BRANCH, TestYard } from "../support/yard.ts";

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
  const yard = await TestYard.open(service, boardOf(2), { host: { wrap }, ...forge.settings });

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
  await insist(() => yard.run());
  const launched = [];
  while (!(await insist(() => yard.beat())).pullRequest) {
    const run = await insist(() => yard.claim());
    if (!run) continue;
    launched.push(run.card.number);
    yard.repository.commit(run.branch, { [run.id]: "" });
    await insist(() => yard.post(`runs/${run.id}/finish`, { exitCode: 0, output: "Done." }));
  }

  expect(kills).toBeGreaterThan(28);
  expect(launched).toEqual(["1", "2"]);
  const { log } = await yard.beat();
  expect([log.length, new Set(log).size]).toEqual([8, 8]);
  expect(yard.git.lines(["rev-list", "--merges", PHASE_BRANCH])).toHaveLength(2);
  expect(forge.pulls.map(({ head }) => head)).toEqual(["task/1-card", "task/2-card", PHASE_BRANCH]);
  expect(yard.show("tasks/review/1-card.md").match(/## Work report/g)).toHaveLength(1);
});

test("with all state erased, a phase between members carries on, and one whose run was lost halts", async () => {
  const { service, data } = await lastingService();
  const yard = await TestYard.open(service, boardOf(2), { checks: { required: ["ci"] } });
  const erase = async () => {
    await service.stop();
    rmSync(data, { recursive: true });
    await service.start();
    await service.put(yard.remote.path, { url: yard.remote.url, checks: { graceSeconds: 0 } });
    await service.post("/v1/tick", {});
    return yard.get("phases/10");
  };
  await yard.run();
  await yard.work();
  expect((await erase()).members).toMatchObject([{ state: "merged" }, { state: "running" }]);
  expect(await erase()).toMatchObject({
    state: "halted",
    haltedAt: "2",
    haltedWhy: expect.stringContaining("its run was lost"),
  });
  await yard.run();
  expect((await yard.complete()).state).toBe("finished");
});
