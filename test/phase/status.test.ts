/** The API, the terminal and the dashboard say no more about a phase than is known. */
import { expect, test } from "vitest";
import { BoardRepo, boardOf, card, PHASE_BRANCH, PHASE_FILE } from "../support/board-repo.ts";
import { commandFor } from "../support/command.ts";
import { startForge } from "../support/forge.ts";
import { pageText } from "../support/page-text.ts";
import { useService } from "../support/service.ts";

const service = useService();
const statuses = ({ members }) => members.map(({ status }) => status);
const terminal = async (repo, ...args) =>
  (await commandFor(service, repo.remote.path).run(["phase", ...args])).stdout;

async function started(files, settings) {
  const repo = await BoardRepo.open(service, files, settings);
  await repo.run();
  return repo;
}

test("cards that a person moved on without work are skipped, and their phase has not landed", async () => {
  const repo = await started(boardOf(2));
  await repo.work({ files: null });
  await repo.move(1, "review");
  await repo.move(2, "done");
  const phase = await repo.run();
  expect(phase).toMatchObject({
    state: "finished",
    status: "closed",
    why: "every card was skipped, so it had nothing to land.",
    members: [
      { state: "merged", status: "skipped", why: expect.stringContaining("nothing on its branch") },
      { state: "merged", status: "skipped", why: expect.stringContaining("no branch") },
    ],
  });
  expect(phase.log.filter((entry) => /^\d (merged|skipped)/.test(entry))).toEqual([
    "1 skipped — its branch has no work to merge",
  ]);
  const page = await pageText(repo, "/phases/10");
  expect(page).toContain("0 of 2 merged, 2 skipped");
  expect(page).not.toMatch(/Merged|Landed/);
  expect(await terminal(repo)).toMatch(/10 +closed +0 of 2, 2 skipped/);

  repo.repository.delete("task/1-card");
  expect(statuses(await repo.get("phases/10"))).toEqual(["skipped", "skipped"]);
});

test("work that a person merged by fast-forward, or pushed after a skip, is merged", async () => {
  const repo = await started(boardOf(3));
  await repo.work({ exitCode: 1 });
  repo.git.run(["branch", "--force", PHASE_BRANCH, "task/1-card"]);
  repo.git.run(["branch", "task/2-card", PHASE_BRANCH]);
  for (const number of [1, 2]) await repo.move(number, "review");
  expect(statuses(await repo.run())).toEqual(["merged", "skipped", "queued"]);
  repo.repository.commit("task/2-card", { "late.txt": "" });
  const phase = await repo.beat();
  expect([statuses(phase), phase.log.at(-1)]).toEqual([
    ["merged", "merged", "queued"],
    `2 merged into ${PHASE_BRANCH}`,
  ]);
});

test("a phase whose card is moved to done has landed only once the base has its work", async () => {
  const repo = await started(boardOf(1));
  await repo.work();
  await repo.move(10, "done");
  expect(await repo.beat()).toMatchObject({ state: "finished", status: "closed" });
  const page = await pageText(repo, "/phases/10");
  expect(page).toContain(`${PHASE_BRANCH} is not known to have landed in main`);
  expect(page).not.toContain("Landed");

  repo.land();
  repo.repository.delete(PHASE_BRANCH);
  expect((await repo.get("phases/10")).status).toBe("landed");
  expect(await pageText(repo, "/phases/10")).toContain("Landed");
});

test("a running phase whose card leaves in-progress is paused until it comes back", async () => {
  const repo = await started(boardOf(1), { checks: { required: ["ci"] } });
  await repo.work();
  await repo.move(10, "to-do");
  expect(await repo.beat()).toMatchObject({ state: "running", status: "paused" });
  for (const path of ["/phases", "/phases/10"]) {
    const page = await pageText(repo, path);
    expect(page).toMatch(/Paused.*Its card is in to-do.*Move it to in-progress/);
    expect(page).not.toContain("Running");
  }
  expect(await terminal(repo, "show", "10")).toMatch(/Checkout: paused\n.*its card is in to-do/s);
  await repo.move(10, "in-progress");
  expect(await repo.beat()).toMatchObject({ status: "running", why: null });
});

test("a run is queued, and its launch does not read as started, until a runner takes it", async () => {
  const repo = await BoardRepo.open(service, boardOf(1));
  const phase = await repo.run();
  expect([phase.members[0], phase.log[1], phase.shownLog[1]]).toMatchObject([
    { state: "running", status: "queued" },
    "1 started",
    "1 queued, and waiting for a runner",
  ]);
  expect(await pageText(repo, "/phases/10")).toMatch(/Queued.*Card 1 queued, and waiting for a runner/);
  expect(await terminal(repo, "show", "10")).toMatch(/1 +queued +task.*\n {2}1 queued, and waiting/s);

  await repo.post("phases/10/hold");
  await repo.run();
  await repo.claim();
  const later = await repo.get("phases/10");
  expect([statuses(later), later.shownLog.filter((entry) => entry.startsWith("1 "))]).toEqual([
    ["running"],
    ["1 queued, and stopped before a runner took it", "1 started"],
  ]);
});

test("running a phase again logs no start for a run that has ended", async () => {
  const repo = await started(boardOf(2, { 10: "**Parallel:** 2\n" }));
  await service.patch(repo.remote.path, { runs: { leaseSeconds: 1 } });
  const lost = await repo.claim();
  const halt = "- 2027-01-04 09:00 · halted — it went wrong.\n";
  repo.repository.commit("main", { [PHASE_FILE]: repo.show(PHASE_FILE) + halt });
  await expect
    .poll(async () => (await repo.get(`runs/${lost.id}`)).state, { timeout: 30_000 })
    .toBe("expired");
  const phase = await repo.run();
  expect([phase.state, statuses(phase), phase.log.slice(-2)]).toEqual([
    "running",
    ["queued", "queued"],
    ["2 started", "1 started"],
  ]);
});

test("a member that conflicts is never ready, and its halt names it and the card that it conflicts with", async () => {
  const repo = await started(boardOf(3, { 10: "**Parallel:** 3\n" }));
  const [first, second] = [await repo.claim(), await repo.claim()];
  const finish = ({ id, branch }, files) => {
    repo.repository.commit(branch, files);
    return repo.post(`runs/${id}/finish`, { exitCode: 0, output: "Done." });
  };
  await finish(first, { "notes.txt": "first\n" });
  const conflict = `merging it into ${PHASE_BRANCH} conflicts in notes.txt, against the work of card 1`;
  expect(await repo.work({ files: { "notes.txt": "third\n" } })).toMatchObject({
    state: "running",
    members: [{}, {}, { state: "waiting", status: "conflict", why: expect.stringContaining(conflict) }],
  });

  await finish(second, { "second.txt": "" });
  await repo.beat();
  await service.patch(repo.remote.path, { checks: { graceSeconds: 120 } });
  expect(await repo.get("phases/10")).toMatchObject({
    haltedAt: "3",
    haltedWhy: expect.stringContaining(conflict),
    members: [{ state: "merged" }, { state: "merged" }, { state: "halt" }],
  });
  expect(await terminal(repo, "show", "10")).toContain(`Halted at card 3  ${conflict}`);
  expect(await pageText(repo, "/phases")).toContain(`Card 3: ${conflict}`);
});

test("a conflict with the base names the card whose work it meets", async () => {
  const repo = await started(boardOf(3));
  await repo.work();
  await repo.work({ files: { "notes.txt": "mine\n" } });
  repo.repository.commit("main", { "notes.txt": "theirs\n" });
  expect((await repo.beat()).haltedWhy).toContain("conflicts in notes.txt, against the work of card 2.");
});

test("a finished phase that is moved back stays there through beats, and runs again with its pull request", async () => {
  const forge = await startForge("github");
  const repo = await started(boardOf(1), forge.settings);
  await repo.work();
  await repo.move(10, "in-progress");
  await service.post("/v1/tick", {});
  expect(await repo.beat()).toMatchObject({ state: "finished", status: "reopened", stage: "in-progress" });

  repo.repository.commit("main", {
    [PHASE_FILE]: repo.show(PHASE_FILE).replace("- 1 — Card 1\n", "$&- 2 — Card 2\n"),
    "tasks/to-do/2-card.md": card(2),
  });
  expect((await repo.beat()).stage).toBe("in-progress");
  await repo.run();
  expect(await repo.work()).toMatchObject({
    status: "finished",
    stage: "review",
    pullRequest: { number: 2 },
  });
  expect(forge.into("main")).toHaveLength(1);
});

test("a log that finished while its card was in progress is no reopening", async () => {
  const repo = await started(boardOf(1), { checks: { required: ["ci"] } });
  await repo.work();
  await repo.post("phases/10/hold");
  for (const stage of ["to-do", "in-progress"]) await repo.move(10, stage);
  repo.git.run(["branch", "--force", PHASE_BRANCH, "task/1-card"]);
  const finish = "- 2027-01-04 09:00 · every card merged — opening the phase PR\n";
  repo.repository.commit("main", { [PHASE_FILE]: repo.show(PHASE_FILE) + finish });
  expect(await repo.beat()).toMatchObject({ status: "finished", stage: "review" });
});
