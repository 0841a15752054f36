import { expect, test } from "vitest";
import { BoardRepo, boardOf, card, PHASE_BRANCH, PHASE_FILE } from "../support/board-repo.ts";
import { onPush } from "../support/git-host.ts";
import { useService } from "../support/service.ts";

const service = useService();
const states = ({ members }) => members.map(({ state }) => state);
const REQUIRED = { checks: { required: ["ci"] } };

test("a phase goes from its list to done, and the base gains only board commits", async () => {
  const repo = await BoardRepo.open(service, boardOf(2), REQUIRED);
  expect(states(await repo.run({ actor: "alice" }))).toEqual(["running", "pending"]);
  expect(states(await repo.work({ output: "## Cards\n**Status:** Done" }))).toEqual(["waiting", "pending"]);
  expect(repo.lastRun).toMatchObject({
    kind: "work",
    branch: "task/1-card",
    baseBranch: PHASE_BRANCH,
    session: "card-1",
    card: { file: "tasks/in-progress/1-card.md" },
  });
  expect(repo.lastRun.prompt).toMatch(/NOT READY:.*Do it\./s);
  expect(repo.show("tasks/review/1-card.md")).toMatch(
    /Assignee:\*\* alice.*## Work report — .* \(test\).*\n> ## Cards\n> \*\*Status/s,
  );
  await repo.check("task/1-card", "success");
  await repo.beat();
  const phase = await repo.work({ before: ({ branch }) => repo.check(branch, "success") });

  expect(phase.log).toEqual([
    `run started on ${PHASE_BRANCH}`,
    "1 started",
    `1 merged into ${PHASE_BRANCH}`,
    "2 started",
    `2 merged into ${PHASE_BRANCH}`,
    "every card merged — opening the phase PR",
  ]);
  expect(repo.git.lines(["log", "--merges", "--format=%s", PHASE_BRANCH])).toEqual(
    [2, 1].map((n) => `phase: merge task/${n}-card into ${PHASE_BRANCH}`),
  );
  expect(repo.subjects("main").filter((subject) => !subject.startsWith("board: "))).toHaveLength(1);
  expect([await repo.stages(), await repo.inbox("review")]).toMatchObject([
    { 1: "review", 2: "review", 10: "review" },
    [{ acked: false }],
  ]);
  const { events } = await repo.get("events");
  expect(events.filter(({ type }) => type === "phase.log").map(({ text }) => text)).toEqual(phase.log);

  repo.land();
  for (const branch of [PHASE_BRANCH, "task/1-card"]) repo.repository.delete(branch);
  expect(states(await repo.beat())).toEqual(["merged", "merged"]);
  expect(await repo.stages()).toEqual({ 1: "done", 2: "done", 10: "done" });
  expect(repo.git.run(["fsck", "--strict", "--no-dangling"])).toBe("");
});

test("twenty runs, beats and ticks at once launch one run", async () => {
  const repo = await BoardRepo.open(service, {
    ...boardOf(2, { 1: "**Depends on:** 3\n" }),
    "tasks/to-do/3-card.md": card(3),
  });
  await Promise.all(Array.from({ length: 20 }, () => repo.run()));
  repo.repository.commit("main", { "tasks/to-do/3-card.md": null, "tasks/done/3-card.md": card(3) });
  await Promise.all(
    Array.from({ length: 20 }, (_, index) => (index % 4 ? repo.beat() : service.post("/v1/tick", {}))),
  );
  const claims = await Promise.all(Array.from({ length: 5 }, () => repo.claim()));
  expect([claims.filter(Boolean).length, (await repo.beat()).log.length]).toEqual([1, 2]);
});

test("an idle beat lists the refs once, and writes nothing", async () => {
  const repo = await BoardRepo.open(service);
  await repo.run();
  await service.post("/v1/tick", {});
  const [asked, { rowsWritten }] = [repo.remote.requests.length, await repo.get("usage")];
  await repo.beat();
  await service.post("/v1/tick", {});
  expect(repo.remote.requests.slice(asked).map(({ body }) => body.includes("ls-refs"))).toEqual([true, true]);
  expect((await repo.get("usage")).rowsWritten).toBe(rowsWritten);
});

test("a card waits for what it depends on, and names it", async () => {
  const others = {
    "tasks/done/3-a.md": card(3),
    "tasks/review/4-a.md": card(4),
    "tasks/done/5-a.md": card(5),
    "tasks/to-do/6-a.md": card(6),
  };
  const repo = await BoardRepo.open(service, {
    ...boardOf(2, { 1: "**Depends on:** 3, 4, 5 and 6\n" }),
    ...others,
  });
  for (const number of [5, 6]) await repo.move(number, "archive");
  expect(await repo.run()).toMatchObject({ state: "running", waitingOn: ["4", "6"] });
  for (const number of [4, 6]) await repo.move(number, "done");
  expect(states(await repo.beat())).toEqual(["running", "pending"]);
});

test("Parallel launches several, and they merge in the list's order", async () => {
  const repo = await BoardRepo.open(service, boardOf(3, { 10: "**Parallel:** 2\n" }));
  expect(states(await repo.run())).toEqual(["running", "running", "pending"]);
  const first = await repo.claim();
  expect(states(await repo.work())).toEqual(["running", "ready", "pending"]);
  repo.repository.commit(first.branch, { "first.txt": "" });
  await repo.post(`runs/${first.id}/finish`, { exitCode: 0, output: "" });
  expect(states(await repo.beat())).toEqual(["merged", "merged", "running"]);
});

test("a new head needs its own checks, and without required ones green waits out the grace", async () => {
  const repo = await BoardRepo.open(service, boardOf(1), { checks: { required: ["ci", "lint"] } });
  await repo.run();
  await repo.work({
    async before({ branch }) {
      for (const name of ["ci", "lint"]) await repo.check(branch, "success", name);
      repo.repository.commit(branch, { "more.txt": "" });
    },
  });
  await repo.check("task/1-card", "success");
  expect((await repo.beat()).members[0]).toMatchObject({ state: "waiting", why: "waiting for lint" });
  await service.patch(repo.remote.path, { checks: { required: [] } });
  expect((await repo.beat()).members[0].why).toBe("waiting for checks to register");
  await service.patch(repo.remote.path, { checks: { graceSeconds: 5 } });
  await repo.beat();
  await expect.poll(async () => (await repo.get("phases/10")).state, { timeout: 60_000 }).toBe("finished");
});

test("the base's code is merged in, and its board commits are not", async () => {
  const repo = await BoardRepo.open(service);
  const start = repo.repository.sha("main");
  await repo.run();
  expect(repo.repository.sha(PHASE_BRANCH)).toBe(start);
  await repo.work();
  repo.repository.commit("main", { "new.txt": "new" });
  await repo.beat();
  expect(repo.show("new.txt", PHASE_BRANCH)).toBe("new");
  expect(repo.git.run(["log", "-1", "--format=%s", PHASE_BRANCH])).toBe(
    `phase: merge main into ${PHASE_BRANCH}`,
  );
});

test("a hold stops the live run and unwinds nothing, and only then may the phase's card move", async () => {
  const repo = await BoardRepo.open(service);
  await repo.run();
  const run = await repo.claim();
  repo.repository.commit(run.branch, { "half.txt": "half" });
  expect((await repo.call("cards/10/move", { to: "to-do" })).problem.detail).toMatch(
    /member 1 .*Hold the phase first/,
  );
  expect((await repo.post("phases/10/hold", { actor: "bob" })).log.at(-1)).toBe("stopped — held by bob");
  for (const [route, body] of [["renew"], ["finish", { exitCode: 0 }]])
    expect((await repo.call(`runs/${run.id}/${route}`, body)).status).toBe(409);
  for (const stage of ["to-do", "in-progress"]) await repo.move(10, stage);
  await repo.run();
  expect((await repo.complete()).state).toBe("finished");
  expect(repo.show("half.txt", PHASE_BRANCH)).toBe("half");
});

test("a takeover also takes the old holder's members, and board.actors limits what advances", async () => {
  const mine = "**Assignee:** alice\n";
  const repo = await BoardRepo.open(service, boardOf(2, { 10: mine, 2: mine }));
  await repo.run({ actor: "bob", takeover: true });
  expect((await repo.get("board")).cards.map(({ assignee }) => assignee)).toEqual(["bob", "bob", "bob"]);
  await repo.work();
  await service.patch(repo.remote.path, { board: { actors: ["carol"] } });
  repo.repository.commit("main", { "new.txt": "" });
  const refs = repo.refs();
  expect([(await repo.beat()).state, repo.refs()]).toEqual(["running", refs]);
});

test("a report that is sent twice is recorded once", async () => {
  const repo = await BoardRepo.open(service, boardOf(1));
  await repo.run();
  await repo.work({ output: "x".repeat(20_000) });
  expect(await repo.post(`runs/${repo.lastRun.id}/finish`, { exitCode: 1, output: "other" })).toMatchObject({
    state: "finished",
    exitCode: 0,
  });
  await repo.beat();
  expect(
    repo
      .show("tasks/review/1-card.md")
      .match(/> x+…/g)
      .map(({ length }) => length),
  ).toEqual([12_002]);
});

test("a person's push in the middle of any step is never overwritten", async () => {
  const theirs = [];
  let pushes = 0;
  const wrap = onPush(() => {
    if (pushes++ % 3 !== 0 || !repo.repository.sha(PHASE_BRANCH)) return;
    const text = repo.git.run(["show", `main:${PHASE_FILE}`], undefined, 128);
    const edit = text
      ? { [PHASE_FILE]: `${text.replace("## Cards", `Note ${theirs.length}.\n\n## Cards`)}\n` }
      : { "tasks/note.txt": `${theirs.length}` };
    theirs.push([
      repo.repository.commit("main", edit),
      repo.repository.commit(PHASE_BRANCH, { [`by-hand-${theirs.length}`]: "" }),
    ]);
  });
  const repo = await BoardRepo.open(service, boardOf(2), { host: { wrap } });
  await repo.run();
  for (const _ of [1, 2]) {
    const queued = async () => (await repo.beat()) && (await repo.get("runs")).runs.map(({ state }) => state);
    await expect.poll(queued, { timeout: 60_000 }).toEqual(["queued"]);
    await repo.work();
  }
  await expect.poll(async () => (await repo.beat()).stage, { timeout: 60_000 }).toBe("review");
  const [onMain, onPhase] = ["main", PHASE_BRANCH].map((branch) => repo.git.lines(["rev-list", branch]));
  expect(theirs.length).toBeGreaterThan(5);
  expect(theirs.filter(([board, phase]) => !onMain.includes(board) || !onPhase.includes(phase))).toEqual([]);
  expect(repo.show("tasks/review/10-checkout.md").match(/^Note \d+/gm).length).toBeGreaterThan(4);
  expect((await repo.beat()).log.filter((entry) => /started$/.test(entry))).toEqual([
    "1 started",
    "2 started",
  ]);
});

test("an outage is no halt, and a lasting refusal is filed once and shown", async () => {
  let status = 0;
  const wrap = onPush((_, response) => !status || !response.writeHead(status).end());
  const repo = await BoardRepo.open(service, boardOf(1), { host: { wrap } });
  await repo.run();
  status = 503;
  expect(await repo.work()).toMatchObject({ state: "running", trouble: { lasting: false } });
  for (status of [403, 503, 403]) await repo.beat();
  expect((await repo.get("phases/10")).trouble).toMatchObject({ code: "git_auth_failed", lasting: true });
  expect(await repo.inbox("refusal")).toHaveLength(1);
  status = 0;
  expect(await repo.beat()).toMatchObject({ state: "finished", trouble: null });
});

test("the portfolio holds an open phase's members, and orders branches by their cards", async () => {
  const others = { "tasks/to-do/3-b.md": card(3, "**Depends on:** 4\n"), "tasks/to-do/4-c.md": card(4) };
  const repo = await BoardRepo.open(service, { ...boardOf(1), ...others }, REQUIRED);
  await repo.run();
  await repo.work();
  for (const branch of ["task/3-b", "task/4-c"])
    repo.repository.commit(branch, { [branch]: "" }, { from: "main" });
  expect((await repo.remote.report()).order).toMatchObject({
    land: ["task/4-c", "task/3-b"],
    held: [{ name: "task/1-card", why: "phase_member", with: [PHASE_BRANCH] }],
  });
  const { body } = await service.post("/v1/portfolios", await repo.get("evidence"));
  expect(body.interactions.flatMap(({ orderingEvidence }) => orderingEvidence.relationIds)).toEqual([
    "card:4",
  ]);
});

test("the event stream is live", async () => {
  const repo = await BoardRepo.open(service);
  const headers = { Authorization: `Bearer ${service.token}`, Accept: "text/event-stream" };
  const response = await fetch(`${service.url}${repo.remote.path}/events`, { headers });
  await repo.move(1, "backlog");
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("id: 1")) break;
  }
  expect(JSON.parse(/^data: (.*)/m.exec(text)[1])).toMatchObject({ type: "card.moved", card: "1" });
});
