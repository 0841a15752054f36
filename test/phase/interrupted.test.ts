/** A crash cuts a step short, and something else happens before the next beat. The simulation found each of these. */
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { BoardRepo, boardOf, PHASE_FILE } from "../support/board-repo.ts";
import { onPush } from "../support/git-host.ts";
import { useService } from "../support/service.ts";

const service = useService();
const WAITING = { ...boardOf(1, { 1: "**Depends on:** 99\n" }), "tasks/to-do/99-card.md": "# 99 — Card\n" };

test.for([
  ["runs the phase again", (repo) => repo.run()],
  ["holds the phase", (repo) => repo.post("phases/10/hold")],
  [
    "moves the phase's card",
    async (repo) => {
      repo.repository.commit("main", {
        [PHASE_FILE]: null,
        [PHASE_FILE.replace("in-progress", "to-do")]: repo.show(PHASE_FILE),
      });
    },
  ],
])("a halt that was logged and not filed is announced though a person %s", async ([, act]) => {
  const repo = await BoardRepo.open(service, WAITING);
  await repo.run();
  await service.post("/v1/tick", {});
  const halt = "- 2027-01-04 09:00 · halted at 1 — it went wrong.\n";
  repo.repository.commit("main", { [PHASE_FILE]: repo.show(PHASE_FILE) + halt });

  await act(repo);
  await service.post("/v1/tick", {});
  expect(await repo.inbox("halt")).toMatchObject([
    { title: "phase 10: halted at 1", body: "it went wrong." },
  ]);
});

test("a launch whose log line arrives after a later pass has looked goes ahead", async () => {
  let isCutOff = false;
  const late = [];
  const wrap = onPush(async (request, response) => {
    if (!isCutOff) return true;
    const body = await buffer(request);
    if (body.includes("refs/heads/main")) late.push(body);
    response.writeHead(503).end();
    return false;
  });
  const repo = await BoardRepo.open(service, WAITING, { host: { wrap } });
  await repo.run();
  repo.repository.commit("main", {
    "tasks/to-do/99-card.md": null,
    "tasks/done/99-card.md": "# 99 — Card\n",
  });
  repo.git.run(["branch", "task/1-card", "phase/10-checkout"]);
  isCutOff = true;
  await repo.beat();
  // Without the branch, the next pass fails before it has stored a run of its own.
  repo.git.run(["branch", "--delete", "--force", "task/1-card"]);
  await repo.beat();
  isCutOff = false;

  repo.git.run(["branch", "task/1-card", "phase/10-checkout"]);
  const headers = { "Content-Type": "application/x-git-receive-pack-request" };
  const pushed = await fetch(`${repo.remote.url}/git-receive-pack`, {
    method: "POST",
    headers,
    body: late[0],
  });
  expect(await pushed.text()).toContain("ok refs/heads/main");
  expect(await repo.beat()).toMatchObject({ state: "running", members: [{ state: "running" }] });
  expect((await repo.complete()).log.filter((entry) => entry === "1 started")).toHaveLength(1);
});

test.for([
  ["plan", "**Plan:** required\n"],
  ["work", ""],
])(
  "a card that is moved back just as its %s run is logged halts the phase for that reason",
  async ([, fields]) => {
    const taken = "tasks/in-progress/1-card.md";
    const wrap = (handler) => (request, response) => {
      if (repo.repository.sha(`main:${taken}`))
        repo.repository.commit("main", { [taken]: null, "tasks/backlog/1-card.md": repo.show(taken) });
      handler(request, response);
    };
    const repo = await BoardRepo.open(service, boardOf(1, { 1: fields }), { host: { wrap } });
    expect(await repo.run()).toMatchObject({
      state: "halted",
      haltedWhy: expect.stringContaining("it was moved back to backlog"),
    });
    expect(await repo.claim()).toBeFalsy();
  },
);
