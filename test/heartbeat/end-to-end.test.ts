import { describe, expect, onTestFinished, test } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { pageText } from "../support/page-text.ts";
import { useService } from "../support/service.ts";

const service = useService();
const PATIENT = { timeout: 30_000 };
const heartbeat = { enabled: true };
const force = (repo) => repo.post("heartbeat/run", { force: true });
const counts = async (repo) => [
  (await repo.inbox("heartbeat")).length,
  (await repo.get("deliveries")).deliveries.length,
];

/** The heartbeat is switched on last, so that no beat's wake takes its first turn. */
async function watched(settings, prepare) {
  const repo = await BoardRepo.open(service, boardOf(1));
  await prepare?.(repo);
  await service.post("/v1/tick", {});
  await service.patch(repo.remote.path, { heartbeat, ...settings });
  onTestFinished(() => service.delete(repo.remote.path));
  return repo;
}

test("with no model, the rules report a run that no runner takes, once", async () => {
  const repo = await watched({}, (each) => each.run());
  await service.post("/v1/tick", {});
  await expect
    .poll(() => repo.inbox("heartbeat"), PATIENT)
    .toMatchObject([
      {
        title: "heartbeat: 1 finding",
        body: expect.stringContaining("No runner has taken the run of card 1"),
      },
    ]);
  expect([(await repo.post("heartbeat/run")).outcome, await counts(repo)]).toEqual(["not_due", [1, 0]]);
  expect(await repo.get("heartbeat")).toMatchObject({ lastOutcome: "findings", spentTodayUsd: 0 });
});

test("the rules report conflicts, landed branches and a repository that cannot be read", async () => {
  const repo = await watched({}, ({ repository }) => {
    for (const branch of ["a", "b"]) repository.commit(branch, { "notes.txt": branch }, { from: "main" });
    repository.commit("squashed", { "new.txt": "" }, { from: "main" });
    repository.commit("main", { "new.txt": "" });
  });
  await service.patch(repo.remote.path, { heartbeat: { maxFindings: 9 } });
  expect((await force(repo)).findings).toEqual(
    expect.arrayContaining([
      "a conflicts with b in notes.txt. Next step: choose.",
      "squashed has landed in main, and is still there.",
      "a has had no commit for over 30 days.",
    ]),
  );
  await service.patch(repo.remote.path, { base: "gone" });
  expect((await force(repo)).findings).toEqual([expect.stringContaining("The repository cannot be read")]);
});

describe.each(["openai-compatible", "anthropic"])("%s", (provider) => {
  test("nothing is silence, findings are one entry, and an urgent one reaches each target", async () => {
    const replies = [["noth", "ing"], ["One.\n\nTwo.\nThree.\nURGENT: Four."], ["- **URGENT:** Fix main."]];
    const [model, chat] = [
      await startModel((_, count) => ({ say: replies[count - 1] }), provider),
      await listen(),
    ];
    const repo = await watched({
      model: { ...model.choice, maxOutputTokens: 9000 },
      heartbeat: { ...heartbeat, model: "org/pinned" },
      chat: ["slack", "mattermost"].map((kind) => ({ kind, url: `${chat.url}/${kind}` })),
    });
    expect([await force(repo), await counts(repo)]).toEqual([
      { outcome: "nothing", findings: [], urgent: false },
      [0, 0],
    ]);
    expect([await force(repo), await counts(repo)]).toEqual([
      { outcome: "findings", findings: ["One.", "Two.", "Three."], urgent: false },
      [1, 0],
    ]);
    expect([await force(repo), await counts(repo)]).toEqual([
      { outcome: "findings", findings: ["- Fix main."], urgent: true },
      [2, 2],
    ]);
    await expect
      .poll(() => chat.calls.map(({ url }) => url).sort(), PATIENT)
      .toEqual(["/mattermost", "/slack"]);
    expect(chat.calls.find(({ url }) => url === "/slack").body.text).toBe(
      "heartbeat: 1 finding\n- Fix main.",
    );
    expect(model.calls[2].body).toMatchObject({ model: "org/pinned", max_tokens: 9000 });
    expect(model.calls[2].raw).toContain("Three.");
    expect((await repo.get("heartbeat")).spentTodayUsd).toBeCloseTo(0.6);
  });

  test("its tools read the repository and the session, and any other is denied", async () => {
    const calls = [
      ["write", { path: "notes.txt", text: "gone" }],
      ["read", { path: "work-1.txt", branch: "no/such" }],
      ["read", { path: "notes.txt" }],
      ["glob", { pattern: "work-*", branch: "task/1-card" }],
      ["grep", { pattern: "FUNCTION total(|zzz" }],
      ["session_search", { query: 'flaky" (zebra' }],
    ];
    const model = await startModel(
      (_, count) => (calls[count - 1] ? { call: calls[count - 1] } : { say: ["nothing"] }),
      provider,
    );
    const repo = await watched({ model: model.choice }, async (each) => {
      await each.run();
      await each.work({ output: "The zebra test is flaky.\nDone." });
    });
    const refs = repo.refs();
    expect([(await force(repo)).outcome, repo.refs()]).toEqual(["nothing", refs]);
    expect(model.calls[0].body.tools.map((tool) => tool.name ?? tool.function.name)).toEqual([
      "session_search",
      "read",
      "glob",
      "grep",
    ]);
    expect(model.calls.slice(1).map(({ body }) => JSON.stringify(body.messages.at(-1)))).toEqual(
      [
        "unavailable tool",
        "does not exist",
        "1: one",
        "work-1.txt",
        "a.ts:1: export function total",
        "The zebra test is flaky",
      ].map((words) => expect.stringContaining(words)),
    );
  });
});

test("twenty ticks at once make one turn, and a model that hangs blocks no beat", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const model = await startModel(() => held.then(() => ({ say: ["nothing"] })));
  const repo = await watched({ model: model.choice });
  const ticks = Promise.all(Array.from({ length: 20 }, () => service.post("/v1/tick", {})));
  await expect.poll(() => model.calls.length, PATIENT).toBe(1);
  await repo.run();
  expect([(await repo.work()).state, (await force(repo)).outcome]).toEqual(["finished", "busy"]);
  release();
  await ticks;
  await expect.poll(async () => (await repo.get("heartbeat")).lastOutcome, PATIENT).toBe("nothing");
  expect(model.calls).toHaveLength(1);
});

test("a model that loops is stopped by its steps, or sooner by the cap, and makes no finding", async () => {
  const model = await startModel(() => ({ say: ["URGENT: thinking\n"], call: ["glob", { pattern: "*" }] }));
  const repo = await watched({ model: model.choice });
  expect([(await force(repo)).outcome, model.calls.length]).toEqual(["failed", 8]);
  await service.patch(repo.remote.path, { budget: { maxDayUsd: 1.9 } });
  expect([(await force(repo)).outcome, (await force(repo)).outcome, model.calls.length]).toEqual([
    "failed",
    "over_budget",
    10,
  ]);
  expect(await counts(repo)).toEqual([0, 0]);
});

test("the API and the dashboard say what the next turn waits for", async () => {
  const model = await startModel(() => ({ say: ["nothing"] }));
  const repo = await watched({ model: model.choice, budget: { maxDayUsd: 0 } });
  expect(await repo.get("heartbeat")).toMatchObject({ nextDueAt: null, waitsFor: "budget" });
  expect(await pageText(repo, "/inbox")).toContain("It takes no turn, since budget.maxDayUsd allows none.");
  const clock = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);
  const [start, end] = [clock(-1), clock(3)];
  await service.patch(repo.remote.path, { budget: null, heartbeat: { quietHours: `${start}-${end}` } });
  expect((await repo.get("heartbeat")).nextDueAt).toContain(`T${end}:00`);
  expect(await pageText(repo, "/inbox")).toMatch(/Next turn in 2 h\w* ?, when quiet hours end/);
});

test("a halt that chat has had is not sent again by the heartbeat", async () => {
  const model = await startModel(() => ({ say: ["URGENT: phase 10 is stuck"] }));
  const repo = await watched({ model: model.choice }, async (each) => {
    await each.run();
    await each.work({ files: null, exitCode: 1 });
  });
  await repo.post("heartbeat/run");
  await expect.poll(() => repo.inbox("heartbeat"), PATIENT).toHaveLength(1);
  expect((await repo.get("deliveries")).deliveries).toMatchObject([
    { kind: "log", state: "delivered", title: "phase 10: halted at 1" },
  ]);
  expect(model.calls[0].raw).toContain("Phase 10 is halted at card 1");
});

test("a target that opts in hears once of each new collision", async () => {
  const chat = await listen();
  const targets = [
    { kind: "slack", url: `${chat.url}/all`, events: ["conflict"] },
    { kind: "slack", url: `${chat.url}/quiet` },
  ];
  const repo = await watched({ heartbeat: {}, chat: targets });
  for (const text of ["a", "b", "b again", "a", "c"]) {
    repo.repository.commit(
      text === "a" && !repo.repository.sha("a") ? "a" : "b",
      { "notes.txt": text },
      { from: "main" },
    );
    await service.post("/v1/tick", {});
  }
  await expect
    .poll(() => chat.calls.map(({ url, body }) => `${url} ${body.text}`), PATIENT)
    .toEqual(Array(2).fill("/all two branches collide\na conflicts with b in notes.txt."));
  expect((await repo.get("deliveries")).deliveries).toHaveLength(2);
});
