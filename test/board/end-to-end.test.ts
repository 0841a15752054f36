import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BoardRepo, boardOf, card, PHASE_FILE } from "../support/board-repo.ts";
import { onPush } from "../support/git-host.ts";
import { useService } from "../support/service.ts";

const service = useService();

test("a move is one commit that renames the file, and changes only its fields", async () => {
  const text = "\ufeff# 07 — Naïve\r\n\r\n**status:** To Do\r\n\r\nText  \r\nwith no end";
  const repo = await BoardRepo.open(service, { "tasks/to-do/07-two words.md": text });
  expect(await repo.move("007", "in-progress", "alice")).toMatchObject({
    number: "7",
    stage: "in-progress",
    assignee: "alice",
  });
  expect(repo.show("tasks/in-progress/07-two words.md")).toBe(
    text.replace("To Do", "In Progress\r\n**Assignee:** alice"),
  );
  await repo.move(7, "backlog");
  await repo.move(7, "backlog");
  expect(repo.show("tasks/backlog/07-two words.md")).toBe(text.replace("To Do", "Backlog"));
  expect(repo.subjects("main").slice(1)).toEqual([
    "board: 7 → in-progress (alice)",
    "board: 7 → backlog (admin)",
  ]);
  expect(repo.git.run(["fsck", "--strict"])).toBe("");
});

test("cards that are made at once get a number each, and the token's name is the actor", async () => {
  const repo = await BoardRepo.open(service, { ".task-manager/tasks/done/8-old.md": card(8) });
  const { token } = await service.issueToken(repo.remote.path, "write");
  const replies = await Promise.all(
    [1, 2, 3].map(() =>
      repo.call("cards", { title: "Größe: ../a", body: "Why.", dependsOn: [8] }, { token }),
    ),
  );
  expect(replies.map(({ status, body }) => `${status} ${body.number}`).sort()).toEqual([
    "201 10",
    "201 11",
    "201 9",
  ]);
  expect(repo.show(".task-manager/tasks/backlog/09-große-a.md")).toBe(
    "# 09 — Größe: ../a\n\n**Status:** Backlog\n**Depends on:** 8\n\nWhy.\n",
  );
  expect(repo.subjects("main").at(-1)).toBe("board: 11 created (write bot)");
  expect((await repo.call("cards", { title: "x", actor: "alice" }, { token })).status).toBe(403);
});

test("a board branch is made on the first write, with the base's cards", async () => {
  const repo = await BoardRepo.open(service, boardOf(1), { board: { branch: "board" } });
  const main = repo.repository.sha("main");
  await repo.move(1, "done");
  expect([repo.repository.sha("main"), await repo.stages()]).toEqual([
    main,
    { 1: "done", 10: "in-progress" },
  ]);
});

test("a write that loses a race is made again on top", async () => {
  let pushes = 0;
  const wrap = onPush(() => {
    if (pushes++ === 0) repo.repository.commit("main", { "tasks/to-do/1-card.md": `${card(1)}More.\n` });
  });
  const repo = await BoardRepo.open(service, boardOf(1), { host: { wrap } });
  await repo.move(1, "done");
  expect([pushes, repo.show("tasks/done/1-card.md").endsWith("More.\n")]).toEqual([2, true]);
});

test("an unreadable card is listed, and stops only the phase that needs it", async () => {
  const odd = {
    "tasks/to-do/5-a.md": Buffer.from([0xe9]),
    "tasks/to-do/6-a.md": "x".repeat(256 * 1024 + 1),
    "tasks/to-do/idea.md": "",
    "tasks/to-do/README.md": "",
  };
  const repo = await BoardRepo.open(service, {
    ...boardOf(1),
    ...odd,
    "tasks/in-progress/11-b.md": "**Type:** Phase\n## Cards\n- 5",
  });
  expect((await repo.get("board")).problems.map(({ why }) => why.split(";")[0])).toEqual([
    "it is not UTF-8 text",
    "it is larger than 256 KiB",
    "its name has no number",
  ]);
  expect((await repo.call("phases/11/run")).problem.detail).toContain("card 5 cannot be read");
  expect((await repo.run()).state).toBe("running");
});

const listing = (items) => ({ [PHASE_FILE]: `**Type:** Phase\n\n## Cards\n\n${items}` });

test.each([
  ['the item "- Totals" has no number', listing("- Totals")],
  ["there is no card 3", listing("- 3")],
  ["card 1 is listed twice", listing("- 1\n- #01")],
  ["card 10 is a phase itself", listing("- 10")],
  ["card 2 is in phase 11 too", { "tasks/backlog/11-b.md": "**Type:** Phase\n## Cards\n- 2" }],
  ["have one number", { "tasks/done/02-twin.md": card(2) }],
  ["card 1 depends on 2", { "tasks/to-do/1-card.md": card(1, "**Depends on:** 2\n") }],
  ['Parallel is "many"', boardOf(2, { 10: "**Parallel:** many\n" })],
])("drift: %s", async (words, files) => {
  const repo = await BoardRepo.open(service, { ...boardOf(2), ...files });
  expect((await repo.get("board")).cards.find(({ number }) => number === "10").drift).toEqual([
    expect.stringContaining(words),
  ]);
  expect((await repo.call("phases/10/run")).problem).toMatchObject({
    status: 409,
    code: "phase_drift",
    detail: expect.stringContaining(words),
  });
});

test("a wrong card, stage or holder is refused with the remedy", async () => {
  const repo = await BoardRepo.open(service, boardOf(1, { 10: "**Assignee:** alice\n" }));
  const refusal = async (route, body) => (await repo.call(route, body)).problem.code;
  expect(await refusal("phases/9/run")).toBe("card_not_found");
  expect(await refusal("phases/1/run")).toBe("not_a_phase");
  expect(await refusal("phases/10/hold")).toBe("phase_not_running");
  expect(await refusal("phases/10/run")).toBe("phase_claimed");
  expect(await refusal("cards/1/move", { to: "later" })).toBe("invalid_request");
  await repo.move(10, "to-do");
  expect((await repo.call("phases/10/run")).problem.detail).toContain("Move it to in-progress first");
});

test("a protected base says to set board.branch, and a token that cannot push says so", async () => {
  const repo = await BoardRepo.open(service, boardOf(1));
  const hook = join(repo.git.path, "hooks/pre-receive");
  mkdirSync(dirname(hook), { recursive: true });
  writeFileSync(hook, "#!/bin/sh\nexit 1\n");
  chmodSync(hook, 0o755);
  expect((await repo.call("cards/1/move", { to: "done" })).problem).toMatchObject({
    code: "push_rejected",
    detail: expect.stringContaining("set board.branch"),
  });
  const reader = await BoardRepo.open(service, boardOf(1), { host: { writable: false } });
  expect((await reader.call("phases/10/run")).problem.detail).toContain("Set token to one that can push");
});

test.each(["—", "-", "— nobody yet"])(
  "a card whose assignee is %j is claimed under a clean name",
  async (dash) => {
    const repo = await BoardRepo.open(service, {
      "tasks/to-do/1-card.md": card(1, `**Assignee:** ${dash}\n`),
    });
    expect((await repo.move(1, "in-progress", "ada")).assignee).toBe("ada");
    expect(repo.show("tasks/in-progress/1-card.md")).toContain(`**Assignee:** ada ${dash}\n`);
  },
);

test("a new phase keeps its members whatever its body holds, or is refused", async () => {
  const repo = await BoardRepo.open(service, { "tasks/to-do/1-card.md": card(1) });
  const phase = { title: "All", members: ["1"] };
  const { problem } = await repo.call("cards", { ...phase, body: "## Cards\n\nSee below." });
  expect(problem).toMatchObject({ status: 422, detail: expect.stringContaining("Rename that section") });
  expect(await repo.post("cards", { ...phase, body: "```sh\nnpm test" })).toMatchObject({
    number: "2",
    members: ["1"],
  });
});

test("paging loses no card that shares its number", async () => {
  const files = ["1-a", "2-b", "2-c", "3-d"].map((name) => [`tasks/to-do/${name}.md`, "# Card\n"]);
  const repo = await BoardRepo.open(service, Object.fromEntries(files));
  const first = await repo.get("board?limit=2&limit=");
  const second = await repo.get(`board?limit=2&cursor=${first.cursor}`);
  expect([...first.cards, ...second.cards].map(({ number }) => number)).toEqual(["1", "2", "2", "3"]);
});

test("files that are no cards count towards a full board, as they do when it is read", async () => {
  const cards = Array.from({ length: 9999 }, (_, index) => [`tasks/done/${index + 1}-a.md`, "# A\n"]);
  const repo = await BoardRepo.open(service, { ...Object.fromEntries(cards), "tasks/done/notes.md": "" });
  expect((await repo.call("cards", { title: "One more" })).problem.code).toBe("board_too_large");
  expect((await repo.get("board")).cards).toHaveLength(9999);
});
