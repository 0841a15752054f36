/** A run for which the runner's workflow was dispatched does not stay queued once that workflow has failed. */
import { expect, test } from "vitest";
import { whyUnclaimed } from "../../src/runs/dispatch.ts";
import { openAgent } from "../support/agent.ts";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { useService } from "../support/service.ts";

const service = useService();
const WORKFLOW = { ".github/workflows/branchyard-runner.yml": "" };

test("a workflow that fails before its claim halts the phase, and running it again dispatches anew", async () => {
  const forge = await startForge("github");
  const repo = await BoardRepo.open(
    service,
    { ...boardOf(2, { 10: "**Parallel:** 2\n" }), ...WORKFLOW },
    forge.settings,
  );
  await repo.run();
  Object.assign(forge.workflowRuns[0], { status: "completed", conclusion: "failure" });
  expect((await repo.beat()).state).toBe("running");

  Object.assign(forge.workflowRuns[1], { status: "completed", conclusion: "failure" });
  const why = `the runner's workflow ended with failure before it claimed the run (${forge.api}/actions/runs/2)`;
  expect(await repo.beat()).toMatchObject({ haltedAt: "1", haltedWhy: expect.stringContaining(why) });
  expect([await repo.claim(), await repo.inbox("halt"), forge.dispatches]).toMatchObject([
    undefined,
    [{}],
    [{}, {}],
  ]);

  forge.workflowRuns.length = 0;
  expect((await repo.run()).state).toBe("running");
  expect(forge.dispatches).toHaveLength(4);
  expect((await repo.claim()).prompt).not.toContain("workflow");
});

test("no workflow is started while the day's budget is spent", async () => {
  const forge = await startForge("github");
  const repo = await BoardRepo.open(
    service,
    { ...boardOf(1), ...WORKFLOW },
    { ...forge.settings, runs: { maxDayUsd: 1 } },
  );
  await repo.run();
  await repo.post(`runs/${(await repo.claim()).id}/finish`, { exitCode: 1, usage: { usd: 1 } });
  await repo.beat();
  expect([(await repo.run()).state, forge.dispatches.length]).toEqual(["running", 1]);
  await service.request("PATCH", repo.remote.path, { json: { runs: { maxDayUsd: 2 } } });
  expect([(await repo.beat()).state, forge.dispatches.length]).toEqual(["running", 2]);
});

test("a workflow that fails before its claim fails the compaction", async () => {
  const forge = await startForge("github");
  const agent = await openAgent(service, forge.settings, WORKFLOW);
  await agent.boundary();
  expect((await agent.boundary()).action).toBe("waiting");
  Object.assign(forge.workflowRuns[0], { status: "completed", conclusion: "startup_failure" });
  expect(await agent.boundary()).toMatchObject({
    action: "failed",
    why: expect.stringContaining("startup_failure"),
  });
  expect([await agent.claim(), await agent.inbox("compaction")]).toMatchObject([undefined, [{}]]);
});

const DISPATCHED_MS = 1_000_500;
const job = (createdMs, conclusion) => ({ createdMs, conclusion, url: "u" });

test.for([
  ["is not listed yet", {}, [], 9, undefined],
  ["is never listed", {}, [], 10, "had not begun 10 minutes"],
  ["waits long for a machine", {}, [job(1_000_000)], 600, undefined],
  ["ended for an earlier dispatch", {}, [job(999_000, "failure")], 1, undefined],
  ["was cancelled", {}, [job(1_000_000, "cancelled")], 1, "ended with cancelled"],
  [
    "took another run, whose own failed",
    {},
    [job(1_002_000, "success"), job(1_000_000, "failure")],
    1,
    "with failure",
  ],
  ["failed after another runner's claim", { state: "running" }, [job(1_000_000, "failure")], 1, undefined],
  ["was never dispatched", { dispatched: undefined }, [], 60, undefined],
  [
    "failed, and only the time of queuing was stored",
    { dispatchedMs: undefined },
    [job(1_000_000, "failure")],
    1,
    "with failure",
  ],
])("a workflow that %s", ([, fields, jobs, minutes, words]) => {
  const run = {
    state: "queued",
    dispatched: true,
    queuedMs: 1_000_000,
    dispatchedMs: DISPATCHED_MS,
    ...fields,
  };
  expect(whyUnclaimed(run, jobs, DISPATCHED_MS + 60_000 * minutes)).toEqual(
    words && expect.stringContaining(words),
  );
});
