import { expect, test } from "vitest";
import { Random } from "../../bench/oracle/random.ts";
import { due, TRIGGERS } from "../../src/features/checkpoint/due.ts";
import { readWorkflow } from "../../src/features/checkpoint/policy.ts";
import { TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();
const IDS = ["a", "a.b", "a+(1)*", "[x]|^$", "ü/1 2"];
const clockOf = (remote, id, query = "") => remote.get(`checkpoints/${encodeURIComponent(id)}${query}`);

test.each([
  [{ trigger: "every_n_commits", n: 3 }, { commitsSinceCheckpoint: 2, flushRequested: true }, false],
  [{ trigger: "every_n_commits", n: 3 }, { commitsSinceCheckpoint: 3 }, true],
  [
    { trigger: "every_t_seconds", n: 60 },
    { secondsSinceCheckpoint: 59, commitsSinceCheckpoint: 99, flushRequested: true },
    false,
  ],
  [{ trigger: "every_t_seconds", n: 60 }, { secondsSinceCheckpoint: 60 }, true],
  [{ trigger: "on_flush", n: 1 }, { commitsSinceCheckpoint: 99 }, false],
  [{ trigger: "on_flush" }, { flushRequested: true }, true],
  [{ trigger: "every_n_commits", n: 0 }, { commitsSinceCheckpoint: 99 }, false],
  [{ trigger: "every_t_seconds" }, { secondsSinceCheckpoint: 99 }, false],
  [{ n: 1 }, { commitsSinceCheckpoint: 99, flushRequested: true }, false],
])("%j at %j is due: %s", (policy, state, expected) => {
  const rest = {
    commitsSinceCheckpoint: 0,
    secondsSinceCheckpoint: 0,
    flushRequested: false,
    isCompactor: false,
  };
  expect(due(policy, { ...rest, ...state })).toBe(expected);
});

const isSkewed = (seed) => seed % 4 === 0;

/** Writes one agent's history with side branches, decoys and wrong dates. Returns what its clock should find. */
function randomHistory(stream, seed) {
  const random = new Random(seed);
  const [id, branch] = [random.pick(IDS), `seed/${seed}`];
  const founding = [
    `step 001: dispatch [${id}]`,
    `dispatch: worker [${id}]\n\nWith a body.`,
    `dispatch: compactor [${id}]\r\n`,
  ];
  const compactions = ["compaction base [c1]", "compaction merge [c2] of old"];
  const decoys = [
    `step 002: dispatch [${id}]`,
    `merge child [${id}]`,
    `work\n\ndispatch: worker [${id}]\ncompaction base [c]`,
    `dispatch: worker [${id}x]`,
    `dispatch: worker [${id.replace(".", "-")}-2]`,
    `dispatch: worker [other] [${id}]`,
    `Revert "compaction base [c]"`,
    `dispatch: worker [${id}]\nand a second line`,
    "dispatch: compactor [aXb]",
  ];
  let clock = 0;
  const time = () => (isSkewed(seed) ? random.between(1, 2_000_000_000) : ++clock);
  const commit = (name, parents, message) =>
    stream.commit({
      branch: name,
      parents,
      time: time(),
      message: Buffer.from(message).toString("latin1"),
      files: [],
    });
  const line = [commit(branch, [], `root ${seed}`)];
  const known = { seed, id, branch, isCompactor: false };
  for (let steps = random.below(30); steps > 0; steps--) {
    const parents = [line.at(-1)];
    if (random.percent(20)) {
      let side = random.pick(line);
      for (let count = random.between(1, 3); count > 0; count--)
        side = commit("side", [side], random.pick(decoys));
      parents.splice(random.below(2), 0, side);
    }
    const message = random.pick(random.percent(12) ? [...founding, ...compactions] : decoys);
    line.push(commit(branch, parents, message));
    if (decoys.includes(message)) continue;
    known.origin = `origin/${seed}`;
    if (founding.includes(message)) known.isCompactor = message.includes("compactor");
    commit(known.origin, [line.at(-1)], "points to the origin");
  }
  return known;
}

test("on 200 random histories, the clock agrees with git rev-list --count", async () => {
  const repository = TestRepository.of({ main: { a: "" } });
  let histories = [];
  repository.git.import((stream) => {
    histories = Array.from({ length: 200 }, (_, seed) => randomHistory(stream, seed));
  });
  // Each request lists some 400 branches, which is far cheaper from one file.
  repository.git.run(["pack-refs", "--all"]);
  const remote = await repository.registerWith(service);
  for (const { seed, id, branch, origin, isCompactor } of histories) {
    const { git } = repository;
    const [sha, time] = git
      .run(["log", "-1", "--format=%H %ct", ...(origin ? [`${origin}^`] : ["--max-parents=0", branch])])
      .split(" ");
    const count = (range) => Number(git.run(["rev-list", "--count", range]));
    // Git ends its walk of a range by dates, so with wrong ones it is asked about each end alone.
    const commits = !origin
      ? count(branch)
      : isSkewed(seed)
        ? count(branch) - count(sha)
        : count(`${sha}..${branch}`);
    const seconds = () => Math.max(0, Math.floor(Date.now() / 1000) - Number(time));
    const [least, clock] = [seconds(), await clockOf(remote, id, `?branch=${branch}`)];
    expect(clock, branch).toMatchObject({
      origin: origin ? sha : null,
      commitsSinceCheckpoint: commits,
      secondsSinceCheckpoint: expect.toSatisfy((value) => value >= least && value <= seconds()),
      isCompactor,
    });
  }
  expect(new Set(histories.map(({ origin, isCompactor }) => `${!origin} ${isCompactor}`)).size).toBe(3);
});

test("a child of a parent with 1,000 commits starts at 0, and a compactor is never due", async () => {
  const repository = TestRepository.of({ main: { a: "" } });
  let parent = repository.commit(
    "agents/parent",
    {},
    { from: "main", message: "step 001: dispatch [parent]" },
  );
  repository.git.import((stream) => {
    for (let time = 1; time <= 1000; time++)
      parent = stream.commit({ branch: "agents/parent", parents: [parent], time, files: [] });
  });
  repository.commit("agents/child", {}, { from: "agents/parent", message: "dispatch: worker [child]" });
  repository.commit("agents/c", {}, { from: "agents/parent", message: "dispatch: compactor [c]" });
  for (const message of ["compaction base [d]", "one", "two"]) repository.commit("agents/c", {}, { message });
  const remote = await repository.registerWith(service, { host: { writable: true } });
  expect((await clockOf(remote, "parent")).commitsSinceCheckpoint).toBe(1000);
  expect((await clockOf(remote, "child")).commitsSinceCheckpoint).toBe(0);
  for (const trigger of TRIGGERS) {
    await service.patch(remote.path, { compaction: { branches: ["agents/*"], trigger, n: 1 } });
    expect((await clockOf(remote, "parent", "?flush=true")).due).toBe(true);
    expect(await clockOf(remote, "c", "?flush=true")).toMatchObject({
      due: false,
      isCompactor: true,
      commitsSinceCheckpoint: 2,
    });
    expect((await service.post(`${remote.path}/checkpoints/c/boundary`, { flush: true })).body.action).toBe(
      "none",
    );
  }
});

const workflow = (keys) => `compaction:\n  intermediate:\n${keys.map((key) => `    ${key}\n`).join("")}`;

test("without a trigger in the settings, it comes from the nearest config ancestor as the agent forked it", async () => {
  const repository = TestRepository.of({ main: { a: "" } });
  const configure = (branch, n, from) =>
    repository.commit(
      branch,
      { "workflow.yaml": workflow(["trigger: every_n_commits", `n: ${n}`]) },
      { from },
    );
  configure("config/far", 50, "main");
  configure("config/near", 2, "config/far");
  configure("config/zero", 0, "config/far");
  for (const id of ["near", "zero"]) {
    repository.commit(`agents/${id}`, {}, { from: `config/${id}`, message: `step 001: dispatch [${id}]` });
    for (const n of [70, 80]) configure(`agents/${id}`, n, `agents/${id}`);
  }
  configure("config/near", 90, "config/near");
  const remote = await repository.registerWith(service);
  expect(await clockOf(remote, "near")).toMatchObject({ due: true, n: 2 });
  expect(await clockOf(remote, "zero")).toMatchObject({ due: false, trigger: null });
  await service.patch(remote.path, { compaction: { branches: ["agents/*"] } });
  expect((await clockOf(remote, "zero")).problem).toContain("compaction.intermediate.n must be at least 1");
  await service.patch(remote.path, { compaction: { trigger: "every_n_commits", n: 3 } });
  expect((await remote.get("checkpoints")).checkpoints).toMatchObject([
    { agentId: "near", due: false, n: 3 },
    { agentId: "zero" },
  ]);
});

const CLEAN = workflow(["trigger: every_n_commits", "n: 40", "keep_recent: 10"]);

test.each([
  ["a byte order mark and CRLF", Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["quoted numbers, and other keys", Buffer.from(`---\nsteps: [a]\n${CLEAN.replace("40", '"40"')}`)],
  [
    "a merged anchor",
    Buffer.from(
      "x: &x {n: 40, keep_recent: 10}\ncompaction: {intermediate: {<<: *x, trigger: every_n_commits}}",
    ),
  ],
])("workflow.yaml with %s reads as the clean one", (_, bytes) => {
  expect(readWorkflow(bytes)).toEqual({ trigger: "every_n_commits", n: 40, keepRecent: 10 });
});

test.each([
  [workflow(["trigger: hourly"]), "trigger must be one of"],
  [workflow(["trigger: every_n_commits", "n: 5", "keep_recent: 5"]), "keep_recent must be below n"],
  ["a: 1\n\tb: [", "Line 2 is not valid YAML"],
  ["a: *nowhere", "names no anchor"],
  ["just words", "must be a mapping"],
  ["#".repeat(262_145), "larger than 256 KiB"],
])("a workflow.yaml that cannot be followed gives no trigger: %#", (text, words) => {
  expect(readWorkflow(Buffer.from(text))).toEqual({ problem: expect.stringContaining(words) });
});
