/** Safeguards and lists as people type them, through a real phase. */
import { expect, test } from "vitest";
import { BoardRepo, boardOf, card, PHASE_FILE } from "../support/board-repo.ts";
import { useService } from "../support/service.ts";

const service = useService();
const FIRST = "tasks/to-do/1-card.md";

test("a plan that is asked for low on a card, and without asterisks, comes first", async () => {
  const repo = await BoardRepo.open(service, {
    ...boardOf(1),
    [FIRST]: `${card(1)}\n## Notes\n\n- Plan: required.\n`,
  });
  await repo.run();
  expect((await repo.claim()).kind).toBe("plan");
});

test("Plan on the phase card gates each member, and the approved plan reaches the agent", async () => {
  const repo = await BoardRepo.open(service, boardOf(2, { 2: "**Plan:** no\n", 10: "**Plan:** required\n" }));
  await repo.run();
  await repo.work({ files: null, output: "Add a column.\nPlan: two steps\nDepends on: 99" });
  const { digest } = (await repo.get("sessions/card-1/plans")).pending;
  await repo.post("sessions/card-1/pending/resolve", { digest, verdict: "approved" });
  await repo.beat();
  await repo.work();
  expect(repo.lastRun).toMatchObject({ kind: "work", prompt: expect.stringContaining("approved this plan") });
  expect(await repo.claim()).toMatchObject({ kind: "plan", card: { number: "2" } });
  expect((await repo.get("board")).problems).toEqual([]);
});

test("a member waits for a range, for a list below the field, and for what its phase depends on", async () => {
  const others = [4, 5, 6, 7, 8, 9].map((number) => [`tasks/backlog/${number}-a.md`, card(number)]);
  const repo = await BoardRepo.open(service, {
    ...boardOf(1, { 1: "**Depends on:**\n- 5-7\n- #8\n", 10: "Depends on: 9\n" }),
    ...Object.fromEntries(others),
  });
  expect((await repo.run()).waitingOn).toEqual(["5", "6", "7", "8", "9"]);
  for (const number of [5, 6, 7, 8]) await repo.move(number, "done");
  expect([(await repo.beat()).waitingOn, await repo.claim()]).toEqual([["9"], undefined]);
  await repo.move(9, "done");
  await repo.beat();
  expect((await repo.claim()).kind).toBe("work");
});

test.each([
  [FIRST, 4, { 1: "**Depends on:** 99\n" }, "does not exist: 99; correct the number"],
  [FIRST, 4, { 1: "Depends on: 1\n" }, "depends on itself"],
  [PHASE_FILE, 5, { 10: "Depends on: 1\n" }, "which is on its own list"],
  [PHASE_FILE, 5, { 10: "Plan: perhaps\n" }, 'Plan is "perhaps"'],
])("%s, line %i, with %j is a problem, and its phase does not run", async (file, line, fields, words) => {
  const repo = await BoardRepo.open(service, boardOf(1, fields));
  const { problems } = await repo.get("board");
  expect(problems).toEqual([{ file, line, why: expect.stringContaining(words) }]);
  expect((await repo.call("phases/10/run")).problem).toMatchObject({
    code: "phase_drift",
    detail: expect.stringContaining(`${file}, ${problems[0].why}`),
  });
});

test("a safeguard that becomes unreadable halts the phase, which goes on once it is mended", async () => {
  const repo = await BoardRepo.open(service, boardOf(2));
  const write = (plan) =>
    repo.repository.commit("main", { "tasks/to-do/2-card.md": card(2, `**Plan:** ${plan}\n`) });
  await repo.run();
  const why = 'tasks/to-do/2-card.md, line 4: Plan is "requried"; make it "required" or "no"';
  expect(await repo.work({ before: () => write("requried") })).toMatchObject({
    state: "halted",
    haltedWhy: expect.stringContaining(why),
  });
  expect([await repo.claim(), await repo.inbox("halt")]).toMatchObject([
    undefined,
    [{ body: expect.stringContaining(why) }],
  ]);
  write("required");
  await repo.run();
  expect((await repo.claim()).kind).toBe("plan");
});

test("a phase in plain text, with a table under a smaller heading, runs to its end", async () => {
  const text =
    "# 10 — Checkout\n\nStatus: In Progress\nType: Phase\n\n### Cards\n\n| Card | Title |\n|-|-|\n| 1 | Cart |\n| 2-3 | Pay |\n";
  const repo = await BoardRepo.open(service, {
    ...boardOf(3),
    [PHASE_FILE]: text,
    [FIRST]: "# 1\n\n- Status: To Do\n\nDo it.\n",
  });
  await repo.run();
  expect(await repo.complete()).toMatchObject({
    state: "finished",
    members: Array(3).fill({ state: "merged" }),
  });
  expect(repo.show("tasks/review/10-checkout.md")).toContain(
    text.replace("In Progress\nType: Phase", "Review\nType: Phase\nAssignee: admin"),
  );
  expect(repo.show("tasks/review/1-card.md")).toContain("- Status: Review\n- Assignee: admin\n\nDo it.");
});

test("a phase with no list is a problem until it is done", async () => {
  const repo = await BoardRepo.open(service, {
    [PHASE_FILE]: "# 10\n\nType: Phase\n",
    "tasks/to-do/11-empty.md": "**Type:** Phase\n\n## Cards\n",
    "tasks/done/12-old.md": "**Type:** Phase\n**Depends on:** 99\n",
  });
  expect((await repo.get("board")).problems).toMatchObject([
    { file: PHASE_FILE, line: 3 },
    { file: "tasks/to-do/11-empty.md", line: 3 },
  ]);
  expect((await repo.call("phases/10/run")).problem.detail).toContain(`${PHASE_FILE}, line 3: no cards`);
});

test("a member's title adds nothing to a new phase", async () => {
  const titles = ["Totals and #9", "Plan: required", "Step 2"];
  const files = titles.map((title, index) => [
    `tasks/to-do/${index + 1}-a.md`,
    `# ${index + 1} — ${title}\n`,
  ]);
  const repo = await BoardRepo.open(service, Object.fromEntries(files));
  const { file, drift } = await repo.post("cards", { title: "All", members: [1, 2, 3] });
  expect([drift, repo.show(file)]).toEqual([[], expect.stringContaining("- 1\n- 2\n- 3 — Step 2\n")]);
});
