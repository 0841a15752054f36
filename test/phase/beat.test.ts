import { expect, test } from "vitest";
import { onPush } from "../support/git-host.ts";
import { useService } from "../support/service.ts";
import { boardOf, card, PHASE_BRANCH, PHASE_FILE, TestYard } from "../support/yard.ts";

const service = useService();
const states = ({ members }) => members.map(({ state }) => state);
const REQUIRED = { checks: { required: ["ci"] } };

test("a phase goes from its list to done, and the base gains only board commits", async () => {
  const yard = await TestYard.open(service, boardOf(2), REQUIRED);
  expect(states(await yard.run({ actor: "alice" }))).toEqual(["running", "pending"]);
  expect(states(await yard.work({ output: "## Cards\n**Status:** Done" }))).toEqual(["waiting", "pending"]);
  expect(yard.lastRun).toMatchObject({
    kind: "work",
    branch: "task/1-card",
    baseBranch: PHASE_BRANCH,
    session: "card-1",
    card: { file: "tasks/in-progress/1-card.md" },
  });
  expect(yard.lastRun.prompt).toMatch(/NOT READY:.*Do it\./s);
  expect(yard.show("tasks/review/1-card.md")).toMatch(
    /Assignee:\*\* alice.*## Work report — .* \(test\).*\n> ## Cards\n> \*\*Status/s,
  );
  await yard.check("task/1-card", "success");
  await yard.beat();
  const phase = await yard.work({ before: ({ branch }) => yard.check(branch, "success") });

  expect(phase.log).toEqual([
    `run started on ${PHASE_BRANCH}`,
    "1 started",
    `1 merged into ${PHASE_BRANCH}`,
    "2 started",
    `2 merged into ${PHASE_BRANCH}`,
    "every card merged — opening the phase PR",
  ]);
  expect(yard.git.lines(["log", "--merges", "--format=%s", PHASE_BRANCH])).toEqual(
    [2, 1].map((n) => `phase: merge task/${n}-card into ${PHASE_BRANCH}`),
  );
  expect(yard.subjects("main").filter((subject) => !subject.startsWith("board: "))).toHaveLength(1);
  expect([await yard.stages(), await yard.inbox("review")]).toMatchObject([
    { 1: "review", 2: "review", 10: "review" },
    [{ acked: false }],
  ]);
  const { events } = await yard.get("events");
  expect(events.filter(({ type }) => type === "phase.log").map(({ text }) => text)).toEqual(phase.log);

  yard.land();
  for (const branch of [PHASE_BRANCH, "task/1-card"]) yard.repository.delete(branch);
  expect(states(await yard.beat())).toEqual(["merged", "merged"]);
  expect(await yard.stages()).toEqual({ 1: "done", 2: "done", 10: "done" });
  expect(yard.git.run(["fsck", "--strict", "--no-dangling"])).toBe("");
});

test("twenty runs, beats and ticks at once launch one run", async () => {
  const yard = await TestYard.open(service, boardOf(2, { 1: "**Depends on:** 3\n" }));
  await Promise.all(Array.from({ length: 20 }, () => yard.run()));
  yard.repository.commit("main", { "tasks/done/3-card.md": card(3) });
  await Promise.all(
    Array.from({ length: 20 }, (_, index) => (index % 4 ? yard.beat() : service.post("/v1/tick", {}))),
  );
  const claims = await Promise.all(Array.from({ length: 5 }, () => yard.claim()));
  expect([claims.filter(Boolean).length, (await yard.beat()).log.length]).toEqual([1, 2]);
});

test("an idle beat lists the refs once, and writes nothing", async () => {
  const yard = await TestYard.open(service);
  await yard.run();
  await service.post("/v1/tick", {});
  const [asked, { rowsWritten }] = [yard.remote.requests.length, await yard.get("usage")];
  await yard.beat();
  await service.post("/v1/tick", {});
  expect(yard.remote.requests.slice(asked).map(({ body }) => body.includes("ls-refs"))).toEqual([true, true]);
  expect((await yard.get("usage")).rowsWritten).toBe(rowsWritten);
});

test("a card waits for what it depends on, and names it", async () => {
  const others = {
    "tasks/done/3-a.md": card(3),
    "tasks/review/4-a.md": card(4),
    "tasks/done/5-a.md": card(5),
    "tasks/to-do/6-a.md": card(6),
  };
  const yard = await TestYard.open(service, {
    ...boardOf(2, { 1: "**Depends on:** 3, 4, 5 and 6\n" }),
    ...others,
  });
  for (const number of [5, 6]) await yard.move(number, "archive");
  expect(await yard.run()).toMatchObject({ state: "running", waitingOn: ["4", "6"] });
  for (const number of [4, 6]) await yard.move(number, "done");
  expect(states(await yard.beat())).toEqual(["running", "pending"]);
});

test("Parallel launches several, and they merge in the list's order", async () => {
  const yard = await TestYard.open(service, boardOf(3, { 10: "**Parallel:** 2\n" }));
  expect(states(await yard.run())).toEqual(["running", "running", "pending"]);
  const first = await yard.claim();
  expect(states(await yard.work())).toEqual(["running", "ready", "pending"]);
  yard.repository.commit(first.branch, { "first.txt": "" });
  await yard.post(`runs/${first.id}/finish`, { exitCode: 0, output: "" });
  expect(states(await yard.beat())).toEqual(["merged", "merged", "running"]);
});

test("a new head needs its own checks, and without required ones green waits out the grace", async () => {
  const yard = await TestYard.open(service, boardOf(1), { checks: { required: ["ci", "lint"] } });
  await yard.run();
  await yard.work({
    async before({ branch }) {
      for (const name of ["ci", "lint"]) await yard.check(branch, "success", name);
      yard.repository.commit(branch, { "more.txt": "" });
    },
  });
  await yard.check("task/1-card", "success");
  expect((await yard.beat()).members[0]).toMatchObject({ state: "waiting", why: "waiting for lint" });
  await service.patch(yard.remote.path, { checks: { required: [] } });
  expect((await yard.beat()).members[0].why).toBe("waiting for checks to register");
  await service.patch(yard.remote.path, { checks: { graceSeconds: 5 } });
  await yard.beat();
  await expect.poll(async () => (await yard.get("phases/10")).state, { timeout: 60_000 }).toBe("finished");
});

test("the base's code is merged in, and its board commits are not", async () => {
  const yard = await TestYard.open(service);
  const start = yard.repository.sha("main");
  await yard.run();
  expect(yard.repository.sha(PHASE_BRANCH)).toBe(start);
  await yard.work();
  yard.repository.commit("main", { "new.txt": "new" });
  await yard.beat();
  expect(yard.show("new.txt", PHASE_BRANCH)).toBe("new");
  expect(yard.git.run(["log", "-1", "--format=%s", PHASE_BRANCH])).toBe(
    `phase: merge main into ${PHASE_BRANCH}`,
  );
});

test("a hold stops the live run and unwinds nothing, and only then may the phase's card move", async () => {
  const yard = await TestYard.open(service);
  await yard.run();
  const run = await yard.claim();
  yard.repository.commit(run.branch, { "half.txt": "half" });
  expect((await yard.call("cards/10/move", { to: "to-do" })).problem.detail).toMatch(
    /member 1 .*Hold the phase first/,
  );
  expect((await yard.post("phases/10/hold", { actor: "bob" })).log.at(-1)).toBe("stopped — held by bob");
  for (const [route, body] of [["renew"], ["finish", { exitCode: 0 }]])
    expect((await yard.call(`runs/${run.id}/${route}`, body)).status).toBe(409);
  for (const stage of ["to-do", "in-progress"]) await yard.move(10, stage);
  await yard.run();
  expect((await yard.complete()).state).toBe("finished");
  expect(yard.show("half.txt", PHASE_BRANCH)).toBe("half");
});

test("a takeover also takes the old holder's members, and board.actors limits what advances", async () => {
  const mine = "**Assignee:** alice\n";
  const yard = await TestYard.open(service, boardOf(2, { 10: mine, 2: mine }));
  await yard.run({ actor: "bob", takeover: true });
  expect((await yard.get("board")).cards.map(({ assignee }) => assignee)).toEqual(["bob", "bob", "bob"]);
  await yard.work();
  await service.patch(yard.remote.path, { board: { actors: ["carol"] } });
  yard.repository.commit("main", { "new.txt": "" });
  const refs = yard.refs();
  expect([(await yard.beat()).state, yard.refs()]).toEqual(["running", refs]);
});

test("a report that is sent twice is recorded once", async () => {
  const yard = await TestYard.open(service, boardOf(1));
  await yard.run();
  await yard.work({ output: "x".repeat(20_000) });
  expect(await yard.post(`runs/${yard.lastRun.id}/finish`, { exitCode: 1, output: "other" })).toMatchObject({
    state: "finished",
    exitCode: 0,
  });
  await yard.beat();
  expect(
    yard
      .show("tasks/review/1-card.md")
      .match(/> x+…/g)
      .map(({ length }) => length),
  ).toEqual([12_002]);
});

test("a person's push in the middle of any step is never overwritten", async () => {
  const theirs = [];
  let pushes = 0;
  const wrap = onPush(() => {
    if (pushes++ % 3 !== 0 || !yard.repository.sha(PHASE_BRANCH)) return;
    const text = yard.git.run(["show", `main:${PHASE_FILE}`], undefined, 128);
    const edit = text
      ? { [PHASE_FILE]: `${text.replace("## Cards", `Note ${theirs.length}.\n\n## Cards`)}\n` }
      : { "tasks/note.txt": `${theirs.length}` };
    theirs.push([
      yard.repository.commit("main", edit),
      yard.repository.commit(PHASE_BRANCH, { [`by-hand-${theirs.length}`]: "" }),
    ]);
  });
  const yard = await TestYard.open(service, boardOf(2), { host: { wrap } });
  await yard.run();
  for (const _ of [1, 2]) {
    const queued = async () => (await yard.beat()) && (await yard.get("runs")).runs.map(({ state }) => state);
    await expect.poll(queued, { timeout: 60_000 }).toEqual(["queued"]);
    await yard.work();
  }
  await expect.poll(async () => (await yard.beat()).stage, { timeout: 60_000 }).toBe("review");
  const [onMain, onPhase] = ["main", PHASE_BRANCH].map((branch) => yard.git.lines(["rev-list", branch]));
  expect(theirs.length).toBeGreaterThan(5);
  expect(theirs.filter(([board, phase]) => !onMain.includes(board) || !onPhase.includes(phase))).toEqual([]);
  expect(yard.show("tasks/review/10-checkout.md").match(/^Note \d+/gm).length).toBeGreaterThan(4);
  expect((await yard.beat()).log.filter((entry) => /started$/.test(entry))).toEqual([
    "1 started",
    "2 started",
  ]);
});

test("an outage is no halt, and a lasting refusal is filed once and shown", async () => {
  let status = 0;
  const wrap = onPush((_, response) => !status || !response.writeHead(status).end());
  const yard = await TestYard.open(service, boardOf(1), { host: { wrap } });
  await yard.run();
  status = 503;
  expect(await yard.work()).toMatchObject({ state: "running", trouble: { lasting: false } });
  for (status of [403, 503, 403]) await yard.beat();
  expect((await yard.get("phases/10")).trouble).toMatchObject({ code: "git_auth_failed", lasting: true });
  expect(await yard.inbox("refusal")).toHaveLength(1);
  status = 0;
  expect(await yard.beat()).toMatchObject({ state: "finished", trouble: null });
});

test("the portfolio holds an open phase's members, and orders branches by their cards", async () => {
  const others = { "tasks/to-do/3-b.md": card(3, "**Depends on:** 4\n"), "tasks/to-do/4-c.md": card(4) };
  const yard = await TestYard.open(service, { ...boardOf(1), ...others }, REQUIRED);
  await yard.run();
  await yard.work();
  for (const branch of ["task/3-b", "task/4-c"])
    yard.repository.commit(branch, { [branch]: "" }, { from: "main" });
  expect((await yard.remote.report()).order).toMatchObject({
    land: ["task/4-c", "task/3-b"],
    held: [{ name: "task/1-card", why: "phase_member", with: [PHASE_BRANCH] }],
  });
  const { body } = await service.post("/v1/portfolios", await yard.get("evidence"));
  expect(body.interactions.flatMap(({ orderingEvidence }) => orderingEvidence.relationIds)).toEqual([
    "card:4",
  ]);
});

test("the event stream is live", async () => {
  const yard = await TestYard.open(service);
  const headers = { Authorization: `Bearer ${service.token}`, Accept: "text/event-stream" };
  const response = await fetch(`${service.url}${yard.remote.path}/events`, { headers });
  await yard.move(1, "backlog");
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("id: 1")) break;
  }
  expect(JSON.parse(/^data: (.*)/m.exec(text)[1])).toMatchObject({ type: "card.moved", card: "1" });
});
