/** Each kind of inbox entry closes when its cause is gone, and stays open while that is not known. */
import { expect, onTestFinished, test } from "vitest";
import { BRANCH, openAgent } from "../support/agent.ts";
import { BoardRepo, boardOf, PHASE_BRANCH, PHASE_FILE } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { onPush } from "../support/git-host.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { useService } from "../support/service.ts";

const service = useService();
const tick = () => service.post("/v1/tick", {});

/** Gives a repository the means to read its open entries, and removes it afterwards, so that no tick waits for it. */
function watch(repo) {
  onTestFinished(() => service.delete(repo.remote.path));
  const open = async () => {
    const { entries, unacked } = await repo.get("inbox");
    const kinds = entries.filter(({ acked }) => !acked).map(({ kind }) => kind);
    expect(kinds).toHaveLength(unacked);
    return kinds.sort();
  };
  return Object.assign(repo, {
    open,
    ticksLeave: (...kinds) => expect.poll(() => tick().then(open)).toEqual(kinds),
    set: (settings) => service.patch(repo.remote.path, settings),
  });
}

const openRepo = async (files, settings) => watch(await BoardRepo.open(service, files, settings));

function collide({ repository }, ...branches) {
  for (const branch of branches) repository.commit(branch, { "notes.txt": branch }, { from: "main" });
}

test("a halt and a declined card close when the phase runs again, and its review when it lands", async () => {
  const repo = await openRepo(boardOf(1));
  await repo.run();
  await repo.work({ files: null, output: "NOT READY: which currency?" });
  await repo.ticksLeave("declined", "halt");
  await repo.run();
  expect(await repo.open()).toEqual([]);
  expect(await repo.inbox("halt")).toMatchObject([{ acked: true, closedAt: expect.any(String) }]);
  await repo.work();
  expect(await repo.open()).toEqual(["review"]);
  repo.land();
  await repo.beat();
  expect(await repo.open()).toEqual([]);
});

test.each([
  ["its declined card is done by hand", (repo) => repo.move(1, "done"), ["halt"]],
  ["its card is put back", (repo) => repo.move(10, "to-do"), []],
  ["its card is deleted", ({ repository }) => repository.commit("main", { [PHASE_FILE]: null }), []],
])("a halted phase's entries follow when %s", async (_, change, left) => {
  const repo = await openRepo(boardOf(1));
  await repo.run();
  await repo.work({ files: null, output: "NOT READY: which currency?" });
  await change(repo);
  await repo.ticksLeave(...left);
});

test("a finished phase's entries follow its pull request, and an outage of the forge closes none", async () => {
  const forge = await startForge("github");
  const repo = await openRepo(boardOf(1), forge.settings);
  await repo.run();
  await repo.work({ files: { "notes.txt": "mine\n" } });
  const afterBeat = () => repo.beat().then(repo.open);
  const red = { name: "ci", status: "completed", conclusion: "failure" };
  forge.checks[repo.repository.sha(PHASE_BRANCH)] = [red];
  repo.repository.commit("main", { "notes.txt": "theirs\n" });
  expect(await afterBeat()).toEqual(["checks", "conflict", "review"]);
  forge.intercept = () => [503, {}];
  expect(await afterBeat()).toEqual(["checks", "conflict", "review"]);
  forge.intercept = undefined;
  forge.pulls[1].state = "closed";
  expect(await afterBeat()).toEqual(["closed"]);
  forge.pulls[1].state = "open";
  expect(await afterBeat()).toEqual(["checks", "conflict", "review"]);
  repo.repository.commit(PHASE_BRANCH, { "notes.txt": "theirs\n" });
  expect(await afterBeat()).toEqual(["review"]);
});

test("a refusal closes when the push goes through", async () => {
  let isRefused = false;
  const wrap = onPush((_, response) => !isRefused || !response.writeHead(403).end());
  const repo = await openRepo(boardOf(1), { host: { wrap } });
  await repo.run();
  isRefused = true;
  await repo.work();
  expect(await repo.open()).toEqual(["refusal"]);
  isRefused = false;
  await repo.beat();
  expect(await repo.open()).toEqual(["review"]);
});

test("only the plan that awaits a verdict is open", async () => {
  const repo = await openRepo({});
  const propose = async (text) =>
    (await service.put(`${repo.remote.path}/sessions/7/pending`, { text })).body;
  const acked = async () => (await repo.inbox("plan")).map((entry) => entry.acked);
  await propose("First.");
  await propose("Second.");
  expect(await acked()).toEqual([false, true]);
  const { digest } = await propose("First.");
  await tick();
  expect(await acked()).toEqual([true, false]);
  await repo.post("sessions/7/pending/resolve", { digest, verdict: "approved" });
  expect(await repo.open()).toEqual([]);
});

test.each([
  ["it is compacted again", (agent) => agent.boundary()],
  ["it is deleted", ({ repository }) => repository.delete(BRANCH)],
])("a branch's compaction conflict closes when %s", async (_, change) => {
  const agent = watch(await openAgent(service));
  await agent.boundary();
  await agent.compact();
  agent.step({ "summary/001.md": "Mine." });
  await agent.boundary();
  await agent.ticksLeave("compaction");
  await change(agent);
  await agent.ticksLeave();
});

test("a failed compaction stays open until the branch has a new checkpoint", async () => {
  const agent = watch(await openAgent(service));
  await agent.boundary();
  await agent.compact({ exitCode: 1 });
  await agent.boundary();
  await tick();
  expect(await agent.open()).toEqual(["compaction"]);
  agent.repository.commit(BRANCH, {}, { message: "compaction merge [x]" });
  await agent.ticksLeave();
});

test("a collision and a refused comment close once they are over, and not in an outage of the forge", async () => {
  const [forge, chat] = [await startForge("github"), await listen()];
  const repo = await openRepo({}, forge.settings);
  collide(repo, "a", "b");
  forge.pulls.push({ number: 1, head: "a", base: "main", state: "open", sha: repo.repository.sha("a") });
  forge.intercept = ({ method }) => (method === "POST" ? [403, { message: "Locked" }] : undefined);
  await repo.set({
    forge: { comments: true },
    chat: [{ kind: "slack", url: chat.url, events: ["conflict"] }],
  });
  await repo.ticksLeave("conflict", "refusal");
  forge.intercept = () => [503, {}];
  await tick();
  expect(await repo.open()).toEqual(["conflict", "refusal"]);
  forge.intercept = undefined;
  forge.pulls[0].state = "closed";
  repo.repository.delete("b");
  await repo.ticksLeave();
  expect((await repo.get("inbox")).entries).toHaveLength(2);
});

test("findings close when the last of their facts is gone, also between turns, and not in an outage", async () => {
  const repo = await openRepo({}, { heartbeat: { enabled: true } });
  collide(repo, "a", "b");
  await repo.ticksLeave("heartbeat");
  await repo.set({ base: "gone" });
  await tick();
  await repo.set({ base: null });
  repo.repository.delete("b");
  await tick();
  expect([await repo.open(), await repo.inbox("heartbeat")]).toMatchObject([
    ["heartbeat"],
    [{ body: expect.stringContaining("a has had no commit") }],
  ]);
  repo.repository.delete("a");
  await repo.ticksLeave();
});

test("the finding about a failed run closes when its card is merged", async () => {
  const repo = await openRepo(boardOf(1));
  await repo.run();
  await repo.work({ files: null, exitCode: 1 });
  await repo.run();
  await repo.set({ heartbeat: { enabled: true } });
  await repo.ticksLeave("heartbeat");
  await tick();
  expect(await repo.inbox("heartbeat")).toMatchObject([
    { acked: false, body: expect.stringContaining("exit code 1") },
  ]);
  await repo.work();
  await repo.ticksLeave("review");
});

test("an urgent finding that is forced again takes the place of its earlier entry", async () => {
  const repo = await openRepo(boardOf(1));
  await repo.run();
  await repo.work({ files: null, exitCode: 1 });
  await repo.set({ heartbeat: { enabled: true } });
  const force = async () => (await repo.post("heartbeat/run", { force: true })).outcome;
  for (let turns = 0; turns < 3; turns++) await expect.poll(force).toBe("findings");
  expect(await repo.open()).toEqual(["halt", "heartbeat"]);
});

test("the entry about failing turns closes with the first that works", async () => {
  const model = await startModel((_, count) => (count <= 3 ? { status: 500 } : { say: ["nothing"] }));
  const repo = await openRepo({}, { model: model.choice, heartbeat: { enabled: true } });
  const afterTurn = () => repo.post("heartbeat/run", { force: true }).then(repo.open);
  expect([await afterTurn(), await afterTurn(), await afterTurn(), await afterTurn()]).toEqual([
    [],
    [],
    ["heartbeat_failing"],
    [],
  ]);
  expect((await repo.get("inbox")).entries).toMatchObject([
    { page: "/settings#model", body: expect.stringContaining('"Run now"') },
  ]);
});
