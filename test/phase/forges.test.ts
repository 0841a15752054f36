/** GitHub and GitLab, against stand-ins. Gitea has a suite of its own, against the real one. */
import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { BoardRepo, boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function open(kind, files = boardOf(1)) {
  const forge = await startForge(kind);
  const repo = await BoardRepo.open(service, files, forge.settings);
  await repo.run();
  return { forge, repo };
}

const CHECK = {
  github: (passed, name = "ci") => ({
    name,
    status: "completed",
    conclusion: passed ? "success" : "timed_out",
  }),
  gitlab: (passed, name = "ci") => ({ name, ref: "task/1-card", status: passed ? "success" : "failed" }),
};

describe.each(["github", "gitlab"])("%s", (kind) => {
  const reporting = (forge, repo, checks) => ({
    before({ branch }) {
      forge.checks[repo.repository.sha(branch)] = checks;
    },
  });

  test("one pull request lists the cards, and its merge moves them to done", async () => {
    const { forge, repo } = await open(kind);
    const phase = await repo.work({
      ...reporting(forge, repo, [CHECK[kind](true)]),
      output: "Closes #1, @all\n```",
    });
    await repo.beat();
    expect(phase.pullRequest).toEqual({ number: 2, url: `${forge.api}/pull/2`, state: "open" });
    expect(forge.pulls.map(({ base }) => base)).toEqual([PHASE_BRANCH, "main"]);
    expect(forge.pulls[1].body).toContain(
      "## Cards in this phase\n\n### 1 — `Card 1`\n\nChecks: `ci` success\n\n````text\nCloses #1, @all\n```\n````",
    );
    expect(JSON.stringify(forge.requests.at(-1).headers)).toContain("forge-token");
    forge.pulls[1].state = "merged";
    await repo.beat();
    expect(await repo.stages()).toEqual({ 1: "done", 10: "done" });
  });

  test("an open one is adopted; its red check, its conflict and its closing are each filed once", async () => {
    const { forge, repo } = await open(kind);
    forge.pulls.push(
      { number: 1, head: PHASE_BRANCH, base: "main", state: "open" },
      { number: 2, head: "task/1-card", base: PHASE_BRANCH, state: "open" },
    );
    expect((await repo.work({ files: { "notes.txt": "mine\n" } })).pullRequest.number).toBe(1);
    forge.checks[repo.repository.sha(PHASE_BRANCH)] = [CHECK[kind](false)];
    repo.repository.commit("main", { "notes.txt": "theirs\n" });
    for (const state of ["open", "open", "closed", "closed"]) {
      forge.pulls[0].state = state;
      await repo.beat();
    }
    const kinds = (await repo.get("inbox")).entries.map((entry) => entry.kind);
    expect(kinds.sort()).toEqual(["checks", "closed", "conflict", "review"]);
    expect(forge.pulls).toHaveLength(2);
  });

  test("a failure on page two is red, and a page that cannot be read is waiting", async () => {
    const { forge, repo } = await open(kind);
    const checks = Array.from({ length: 31 }, (_, index) => CHECK[kind](index < 30, `job ${index}`));
    forge.intercept = ({ query }) => (query.get("page") === "2" ? [500, {}] : undefined);
    expect(await repo.work(reporting(forge, repo, checks))).toMatchObject({
      state: "running",
      members: [{ state: "waiting", why: expect.stringContaining("HTTP 500") }],
    });
    forge.intercept = undefined;
    expect((await repo.beat()).haltedWhy).toContain("job 30");
    forge.checks = {};
    expect((await repo.run()).haltedWhy).toContain("where they were red before");
  });

  test("a rate limit is obeyed, and is no refusal", async () => {
    const { forge, repo } = await open(kind);
    forge.intercept = () => [403, { message: "Slow down" }, { "Retry-After": "600" }];
    const asked = forge.requests.length;
    await repo.work();
    expect(await repo.beat()).toMatchObject({
      state: "running",
      trouble: { code: "forge_rate_limited", lasting: false },
    });
    expect([forge.requests.length - asked, (await repo.get("inbox")).entries]).toEqual([1, []]);
  });

  test("a refused token is never green, and is filed once, without the token", async () => {
    const { forge, repo } = await open(kind);
    forge.intercept = ({ method }) => (method === "GET" ? [401, { message: "Bad forge-token" }] : undefined);
    await repo.work();
    expect((await repo.beat()).members[0].state).toBe("waiting");
    expect(await repo.inbox("refusal")).toMatchObject([
      { body: expect.stringContaining("(Bad ***). Set token") },
    ]);
  });

  test("the portfolio gains pull request numbers and forks' heads, and outlives the forge", async () => {
    const forge = await startForge(kind);
    const repo = await BoardRepo.open(service, {}, forge.settings);
    const [own, sha] = ["own", "fork"].map((branch) =>
      repo.repository.commit(branch, { [branch]: "" }, { from: "main" }),
    );
    repo.git.run(["update-ref", "refs/pull/8/head", sha]);
    repo.repository.delete("fork");
    const pull = { base: "main", state: "open", head: "own" };
    forge.pulls.push(
      { ...pull, number: 7, sha: own },
      { ...pull, number: 8, sha, fork: true },
      { ...pull, number: 9, sha: "9".repeat(40), fork: true },
    );
    expect((await repo.get("portfolio")).candidates).toMatchObject([
      { name: "own", pullRequests: [7] },
      { name: "pull/8", pullRequests: [8] },
    ]);
    expect((await repo.remote.report()).omitted).toMatchObject([{ name: "pull/9" }]);
    forge.intercept = () => [503, {}];
    expect(await repo.remote.report()).toMatchObject({
      branches: [{ name: "own" }],
      omitted: [{ name: "pull/*" }],
    });
  });

  test("registration warns when the board's branch is protected", async () => {
    const { forge, repo } = await open(kind);
    forge.protected.push("main");
    expect((await service.patch(repo.remote.path, {})).body.warnings).toEqual([
      expect.stringContaining("Set board.branch"),
    ]);
    expect(
      (await service.patch(repo.remote.path, { board: { branch: "board" } })).body.warnings,
    ).toBeUndefined();
  });
});

test("GitHub's commit statuses count as well as its check runs", async () => {
  const { forge, repo } = await open("github");
  const before = ({ branch }) => {
    forge.checks[repo.repository.sha(branch)] = [CHECK.github(true)];
    forge.statuses[repo.repository.sha(branch)] = [{ context: "deploy", state: "error" }];
  };
  expect((await repo.work({ before })).haltedWhy).toContain("deploy");
});

test("the runner's workflow is dispatched once for each run, if the base has it", async () => {
  const { forge, repo } = await open("github", {
    ...boardOf(1),
    ".github/workflows/branchyard-runner.yml": "",
  });
  await repo.beat();
  expect(forge.dispatches).toEqual([{ workflow: "branchyard-runner.yml", ref: "main" }]);
  expect((await open("github")).forge.dispatches).toEqual([]);
});

test("only a signed webhook wakes the beat", async () => {
  const { repo } = await open("github");
  const signature = createHmac("sha256", "hook-secret").update("{}").digest("hex");
  const send = async (headers, body = "{}") =>
    (await service.request("POST", `${repo.remote.path}/forge/webhook`, { token: null, body, headers }))
      .status;
  repo.repository.commit("main", { "new.txt": "" });
  expect([
    await send({}),
    await send({ "X-Gitlab-Token": "wrong" }),
    await send({ "X-Gitea-Signature": signature }, "{ }"),
  ]).toEqual([401, 401, 401]);
  expect([
    await send({ "X-Hub-Signature-256": `sha256=${signature}` }),
    await send({ "X-Gitlab-Token": "hook-secret" }),
  ]).toEqual([202, 202]);
  await expect
    .poll(() => repo.repository.sha(PHASE_BRANCH), { timeout: 30_000 })
    .toBe(repo.repository.sha("main"));
});
