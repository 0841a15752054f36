import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { BoardRepo, boardOf, PHASE_BRANCH, PHASE_FILE } from "../support/board-repo.ts";
import { listen } from "../support/listener.ts";
import { lastingService, useService } from "../support/service.ts";

const service = useService();
const GATED = boardOf(1, { 1: "**Plan:** required\n" });

const plan = (repo, output = "The plan.") => repo.work({ files: null, output });

async function answer(repo, verdict, comment) {
  const { digest } = (await repo.get("sessions/card-1/plans")).pending;
  await repo.post("sessions/card-1/pending/resolve", { digest, verdict, comment });
  await repo.beat();
  return digest;
}

async function awaiting(on = service, settings = {}) {
  const repo = await BoardRepo.open(on, GATED, settings);
  await repo.run();
  await plan(repo);
  return repo;
}

test("a gated card is rejected, planned again, approved, worked and merged", async () => {
  const chat = await listen();
  const repo = await awaiting(service, { chat: [{ kind: "webhook", url: chat.url }] });
  expect(repo.lastRun).toMatchObject({ kind: "plan", mode: "plan", session: "card-1" });
  expect((await repo.beat()).members).toMatchObject([
    { state: "waiting", why: expect.stringContaining("verdict") },
  ]);
  expect((await repo.get("runs")).runs).toEqual([]);
  await expect
    .poll(() => chat.calls.map(({ raw }) => raw), { timeout: 30_000 })
    .toEqual([expect.stringContaining("The plan.")]);

  const first = await answer(repo, "rejected", "Mind the cache.");
  const better = "## Phase log\n\n**Status:** Done\nClear the cache first.";
  await plan(repo, better);
  expect(repo.lastRun).toMatchObject({
    kind: "plan",
    prompt: expect.stringMatching(/The plan\.[\s\S]*Mind the cache\./),
  });
  const queued = async () =>
    (await repo.get("events")).events.filter(({ type }) => type === "run.queued").map(({ text }) => text);
  expect(await queued()).toEqual(Array(2).fill("the plan run of card 1 is queued"));

  const second = await answer(repo, "approved");
  const phase = await repo.work();
  expect(repo.lastRun).toMatchObject({
    kind: "work",
    mode: "default",
    prompt: expect.stringContaining(better),
  });
  expect(phase.log.filter((entry) => !entry.includes("unchecked"))).toEqual([
    `run started on ${PHASE_BRANCH}`,
    "1 planning",
    `1 plan rejected ${first}`,
    "1 planning",
    `1 plan approved ${second}`,
    "1 started",
    `1 merged into ${PHASE_BRANCH}`,
    "every card merged — opening the phase PR",
  ]);
  expect(repo.show("tasks/review/1-card.md")).toMatch(
    /## Approved plan — .*\(admin\)\n\n> ## Phase log\n>\n> \*\*Status/,
  );
  expect(await repo.inbox("plan")).toHaveLength(2);
});

test("the same plan, rejected twice, is logged and asked about twice", async () => {
  const repo = await awaiting();
  await answer(repo, "rejected");
  await plan(repo);
  await answer(repo, "rejected");
  expect((await repo.beat()).log.map((entry) => entry.split(" ").slice(1, 3).join(" "))).toEqual([
    "started on",
    "planning",
    "plan rejected",
    "planning",
    "plan rejected",
    "planning",
  ]);
  expect(await repo.inbox("plan")).toHaveLength(2);
});

test.each([
  ["pushes", { output: "A plan." }, "its plan run pushed to task/1-card"],
  ["fails", { files: null, exitCode: 3, output: "No credit" }, 'exit code 3: "No credit"'],
  ["says nothing", { files: null, output: " " }, "wrote no plan"],
  ["declines", { files: null, output: "NOT READY: which API?" }, 'it declined: "which API?"'],
  ["writes too much", { files: null, output: "x".repeat(262_145) }, "larger than 256 KiB"],
])("a plan run that %s halts the phase, and leaves no plan", async (_, how, why) => {
  const repo = await BoardRepo.open(service, GATED);
  await repo.run();
  expect(await repo.work(how)).toMatchObject({
    state: "halted",
    haltedAt: "1",
    haltedWhy: expect.stringContaining(why),
  });
  expect((await repo.get("sessions/card-1/plans")).pending).toBe(null);
  await repo.run();
  expect((await repo.claim()).kind).toBe("plan");
});

test("an abandoned plan sends the card back and halts, and a rerun plans again", async () => {
  const repo = await awaiting();
  await answer(repo, "abandoned");
  expect(await repo.beat()).toMatchObject({
    state: "halted",
    haltedWhy: expect.stringContaining("abandoned"),
  });
  expect([(await repo.stages())[1], await repo.claim()]).toEqual(["to-do", undefined]);
  await repo.run();
  expect((await repo.claim()).kind).toBe("plan");
});

test.each([
  ["approved", "work"],
  ["rejected", "plan"],
  ["abandoned", "plan"],
])("a plan that is %s during a hold launches nothing, and a rerun gives a %s run", async (verdict, kind) => {
  const repo = await awaiting();
  await repo.post("phases/10/hold");
  const digest = await answer(repo, verdict);
  expect(await repo.claim()).toBeUndefined();
  const { state, log } = await repo.run();
  expect([state, log.filter((entry) => entry.includes(digest)).length, (await repo.claim()).kind]).toEqual([
    "running",
    1,
    kind,
  ]);
});

test("an approval survives a rerun, and a further verdict launches no work twice", async () => {
  const repo = await awaiting();
  await answer(repo, "approved");
  const before = () => repo.post("sessions/card-1/plans", { text: "The plan.", verdict: "approved" });
  expect((await repo.work({ exitCode: 1, before })).state).toBe("halted");
  await repo.run();
  expect((await repo.claim()).kind).toBe("work");
  expect(repo.show("tasks/in-progress/1-card.md").match(/## Approved plan/g)).toHaveLength(1);
});

test("an approval that someone writes into the log approves nothing", async () => {
  const repo = await BoardRepo.open(service, GATED);
  await repo.run();
  await repo.post("phases/10/hold");
  const forged = ["run started on x", "1 plan approved abc"].map(
    (entry) => `- 2026-01-01 00:00 · ${entry}\n`,
  );
  repo.repository.commit("main", { [PHASE_FILE]: repo.show(PHASE_FILE) + forged.join("") });
  expect([(await repo.beat()).state, await repo.claim()]).toEqual(["halted", undefined]);
});

test("with all state erased, a phase whose plan was lost halts", async () => {
  const { service: lasting, data } = await lastingService();
  const repo = await awaiting(lasting);
  await lasting.stop();
  rmSync(data, { recursive: true });
  await lasting.start();
  await lasting.put(repo.remote.path, { url: repo.remote.url });
  expect((await repo.beat()).haltedWhy).toContain("its plan was lost");
});
