import { expect, test } from "vitest";
import { BRANCH, EVERY_FOUR, messageFile, openAgent } from "../support/agent.ts";
import { startForge } from "../support/forge.ts";
import { onPush } from "../support/git-host.ts";
import { lastingService, useService } from "../support/service.ts";

const service = useService();
const SUMMARY = "summary/001.md";

/** Returns an agent whose compactor has been dispatched. */
async function dispatched(settings) {
  const agent = await openAgent(service, settings);
  expect((await agent.boundary()).action).toBe("dispatched");
  return agent;
}

test("boundaries that overlap start one compactor, and land it once", async () => {
  const agent = await openAgent(service);
  const { repository, git } = agent;
  const actions = async () =>
    (await Promise.all([1, 2, 3, 4].map(() => agent.boundary()))).map(({ action }) => action).sort();
  expect(await actions()).toEqual(["dispatched", "waiting", "waiting", "waiting"]);
  const old = repository.sha(BRANCH);
  const run = await agent.compact();
  expect(run).toMatchObject({
    kind: "compact",
    card: null,
    baseBranch: BRANCH,
    baseSha: repository.sha(`${BRANCH}~1`),
  });
  expect(agent.subjects(`${BRANCH}..${run.branch}~1`)).toEqual([`dispatch: compactor [${run.session}]`]);
  expect((await agent.get(`checkpoints/${run.session}`)).isCompactor).toBe(true);
  expect((await agent.remote.report()).branches.map(({ name }) => name)).toEqual([BRANCH]);

  expect((await actions()).filter((action) => action !== "none")).toEqual(expect.arrayContaining(["landed"]));
  expect(agent.subjects(`main..${BRANCH}`)).toEqual([
    "step 001: dispatch [a]",
    `compaction base [${run.session}]`,
    git.run(["log", "-1", "--format=%s", old]),
  ]);
  expect([agent.backups(), await agent.claim()]).toEqual([[old], undefined]);
});

test("only new summaries and deletions land, the first message stays, and the agent's edit wins", async () => {
  const agent = await dispatched();
  await agent.compact({
    changes: {
      [SUMMARY]: "So far.\n",
      "notes.txt": "meddled",
      "other.txt": "",
      "a.ts": null,
      ...Object.fromEntries([1, 2, 3].map((step) => [messageFile(step), null])),
    },
  });
  agent.step({ [messageFile(2)]: "edited\n", "a.ts": null });
  agent.step({ [SUMMARY]: "So far.\n" });
  agent.step({ [SUMMARY]: "So far, and more.\n" });
  const { action, tip } = await agent.boundary();
  expect([action, tip]).toEqual(["landed", agent.repository.sha(BRANCH)]);
  expect(agent.files()).toEqual([messageFile(1), messageFile(2), messageFile(4), "notes.txt", SUMMARY]);
  expect([messageFile(2), "notes.txt", SUMMARY].map((path) => agent.show(path, BRANCH))).toEqual([
    "edited\n",
    "one\n",
    "So far, and more.\n",
  ]);
});

test("a replayed commit keeps the bytes of its author and message, and loses its signature", async () => {
  const agent = await dispatched();
  await agent.compact();
  const { git, repository } = agent;
  const [author, message] = [
    "author Ren\xe9 <r@example.invalid> 1234567890 +0530\n",
    "\ncaf\xe9\n\ntree 0\n",
  ];
  const headers = `committer C <c@example.invalid> 1 +0000\nencoding ISO-8859-1\ngpgsig -----BEGIN-----\n author x\n -----END-----\n`;
  const text = `tree ${repository.sha(`${BRANCH}^{tree}`)}\nparent ${repository.sha(BRANCH)}\n${author}${headers}${message}`;
  git.run([
    "update-ref",
    `refs/heads/${BRANCH}`,
    git.run(["hash-object", "-t", "commit", "-w", "--stdin"], Buffer.from(text, "latin1")),
  ]);
  await agent.boundary();
  const replayed = git.bytes(["cat-file", "commit", BRANCH]).toString("latin1");
  expect(replayed.replace(/^(tree|parent) \w{40}\n|^committer .*\n/gm, "")).toBe(
    `${author}encoding ISO-8859-1\n${message}`,
  );
});

const rewind = ({ git }) => git.run(["update-ref", `refs/heads/${BRANCH}`, `${BRANCH}~2`]);
const mergeIn = ({ repository }) =>
  repository.commit(BRANCH, {}, { merge: repository.commit("side", { s: "" }, { from: "main" }) });

test.each([
  ["the point was dropped", "superseded", {}, rewind, "none"],
  [
    "another compaction landed",
    "superseded",
    {},
    ({ repository }) => repository.commit(BRANCH, {}, { message: "compaction merge [x]" }),
    "none",
  ],
  [
    "the agent wrote the same summary",
    "conflicted",
    {},
    (agent) => agent.step({ [SUMMARY]: "Mine." }),
    "dispatched",
  ],
  [
    "a file stands in the folder's place",
    "conflicted",
    {},
    (agent) => agent.step({ summary: "" }),
    "dispatched",
  ],
  ["a merge lies after the origin", "conflicted", {}, mergeIn, "none"],
  ["the run failed", "failed", { exitCode: 1 }, () => {}, "none"],
  ["it wrote no summary", "failed", { changes: { [messageFile(2)]: null } }, () => {}, "none"],
  ["its branch is gone", "failed", {}, ({ repository }, run) => repository.delete(run.branch), "none"],
])("when %s, it is %s and nothing changes", async (_, action, how, meanwhile, next) => {
  const agent = await dispatched();
  meanwhile(agent, await agent.compact(how));
  const refs = agent.refs();
  expect(await agent.boundary()).toMatchObject({ action, tip: agent.repository.sha(BRANCH) });
  expect([agent.refs(), (await agent.inbox("compaction")).length]).toEqual([
    refs,
    Number(action !== "superseded"),
  ]);
  expect((await agent.boundary()).action).toBe(next);
});

test("a push that races the landing loses no commit", async () => {
  let races = 0;
  const agent = await dispatched({ host: { wrap: onPush(() => void (races-- > 0 && agent.step())) } });
  await agent.compact();
  races = 2;
  expect((await agent.boundary()).action).toBe("landed");
  expect(agent.files().filter((path) => path.startsWith("messages/"))).toEqual([1, 4, 5, 6].map(messageFile));
  expect(agent.backups().map((sha) => agent.files(sha).includes(messageFile(6)))).toEqual([true]);
});

test("kill -9 before and after each push leaves one compactor and one landing", async () => {
  const lasting = (await lastingService()).service;
  let pushes = 0;
  const wrap = onPush((_, response) => {
    const lose = () => {
      lasting.kill();
      response.destroy();
      return false;
    };
    if (pushes++ % 2 === 0) return lose();
    Object.assign(response, { write: () => true, end: lose });
  });
  const agent = await openAgent(lasting, { host: { wrap } });
  const insist = () => agent.boundary().catch(() => lasting.start().then(insist));
  expect((await insist()).action).toBe("dispatched");
  await agent.compact();
  expect(await insist()).toMatchObject({ action: "landed", tip: agent.repository.sha(BRANCH) });
  expect([pushes, agent.backups().length, agent.git.lines(["branch", "--list", "agents/*"]).length]).toEqual([
    4, 1, 2,
  ]);
});

test.each([
  [{ "receive.denyNonFastForwards": "true" }, "push_rejected"],
  [{ "receive.hideRefs": "refs/branchyard" }, "push_rejected"],
  [{ "receive.advertiseAtomic": "false" }, "atomic_push_unsupported"],
])("a host with %j changes no ref", async (config, code) => {
  const agent = await dispatched({ host: { config } });
  await agent.compact();
  const refs = agent.refs();
  expect((await agent.call("checkpoints/a/boundary")).problem).toMatchObject({ status: 502, code });
  expect(agent.refs()).toBe(refs);
});

test("what may not be compacted is refused, and no branch changes", async () => {
  const agent = await openAgent(service, {
    compaction: { ...EVERY_FOUR, branches: ["agents/*", "main", "phase/*", "board"] },
    board: { branch: "board" },
  });
  for (const name of ["phase/1-x", "board", "work"]) agent.repository.commit(name, {}, { from: BRANCH });
  const refs = agent.refs();
  const refusal = async (id, branch) => {
    const { status, code } = (await agent.call(`checkpoints/${id}/boundary`, { branch })).problem;
    return `${status} ${code}`;
  };
  expect(await refusal("nobody")).toBe("404 branch_not_found");
  expect(await refusal("a", "a..b")).toBe("422 invalid_request");
  expect(await refusal("a", "work")).toBe("409 not_opted_in");
  for (const name of ["main", "phase/1-x", "board"])
    expect(await refusal("a", name)).toBe("409 branch_reserved");
  expect(await refusal(".*", BRANCH)).toBe("409 no_origin");
  expect(agent.refs()).toBe(refs);
  agent.land(`${BRANCH}~3`);
  expect(await refusal("a")).toBe("409 no_origin");
});

test("a flush counts only for on_flush, and nothing is due within keepRecent", async () => {
  const agent = await openAgent(service, {
    compaction: { ...EVERY_FOUR, trigger: "on_flush", keepRecent: 4 },
  });
  expect((await agent.boundary({ flush: true })).action).toBe("none");
  agent.step();
  expect([(await agent.boundary()).action, (await agent.boundary({ flush: true })).action]).toEqual([
    "none",
    "dispatched",
  ]);
});

test("an overdue checkpoint is a fact for the heartbeat until a compactor has it", async () => {
  const agent = await openAgent(service, { heartbeat: { enabled: true } });
  const findings = async () => (await agent.post("heartbeat/run", { force: true })).findings.join("\n");
  expect(await findings()).toContain("The checkpoint of agents/a is overdue, after 4 commits");
  await agent.boundary();
  expect(await findings()).toMatch(/^No runner has taken the compaction of agents\/a.*$/m);
  expect(await findings()).not.toContain("overdue");
});

test("the runner's workflow is dispatched once for a compaction", async () => {
  const forge = await startForge("github");
  const agent = await openAgent(service, forge.settings, { ".github/workflows/branchyard-runner.yml": "" });
  await agent.boundary();
  await agent.boundary();
  expect(forge.dispatches).toEqual([{ workflow: "branchyard-runner.yml", ref: "main" }]);
});
