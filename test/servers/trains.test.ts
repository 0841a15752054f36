/** Trains against a real Gitea, with a protected base and real commit statuses. A script stands in for CI. */
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { TestRepository } from "../support/repository.ts";
import { succeeded, useService } from "../support/service.ts";
import { manyBranches } from "../support/train-repo.ts";
import { OWNER, startGitea } from "./gitea.ts";

const PATIENT = { timeout: 120_000, interval: 250 };
const service = useService({ crons: [] });
let gitea = {};

beforeAll(async () => {
  gitea = await startGitea();
  gitea.addUser("reader");
});
afterAll(() => gitea.stop?.());

/** Opens a pull request with a passed check for each branch. Nobody may push to main, unless `rule` says so. */
async function openShop(name, branches, { rule, repo, ...settings } = {}) {
  const api = (method, path, body, as) => gitea.api(method, `/repos/${OWNER}/${name}${path}`, body, as);
  await gitea.api("POST", "/user/repos", { name, default_branch: "main" });
  const url = `${gitea.url}/${OWNER}/${name}.git`;
  const repository = TestRepository.of({ main: { "a.ts": "export function total() {}\n" }, ...branches });
  const push = (refs) =>
    repository.git.run(["push", "--quiet", url.replace("://", `://bot:${gitea.token}@`), refs]);
  const status = (sha, state, description) =>
    api("POST", `/statuses/${sha}`, { context: "ci", state, description });
  push("--all");
  for (const head of Object.keys(branches)) {
    await vi.waitFor(() => api("POST", "/pulls", { head, base: "main", title: `About ${head}` }), PATIENT);
    await status(repository.sha(head), "success");
  }
  if (repo) await api("PATCH", "", { has_pull_requests: true, ...repo });
  await api("POST", "/branch_protections", {
    rule_name: "main",
    enable_status_check: true,
    status_check_contexts: ["ci"],
    ...rule,
  });
  const path = await service.register({
    url,
    base: "main",
    token: gitea.token,
    forge: { kind: "gitea" },
    ...settings,
  });
  onTestFinished(() => service.delete(path));
  const get = async (route) => succeeded(await service.get(`${path}/${route}`));
  const tick = async () => {
    await service.post("/v1/tick", {});
    return (await get("trains")).trains[0];
  };
  const treeOf = async (sha) =>
    (await api("GET", `/git/trees/${sha}`)).tree.map((entry) => entry.path + entry.sha);
  return {
    ...{ api, path, repository, push, status, get, tick, treeOf },
    queue: (names) =>
      service.post(`${path}/queue`, {
        branches: names.map((name) => ({ name, headSha: repository.sha(name) })),
      }),
    land: ({ number, headSha }) => service.post(`${path}/trains/${number}/land`, { headSha }),
    entries: async () => Object.fromEntries((await get("queue")).entries.map((entry) => [entry.name, entry])),
    pulls: async () =>
      Object.fromEntries(
        (await api("GET", "/pulls?state=all&limit=50")).map((pull) => [
          pull.head.label,
          pull.merged ? "merged" : pull.state,
        ]),
      ),
    comments: async (number) => (await api("GET", `/issues/${number}/comments`)).map(({ body }) => body),
    async runCi(culprit) {
      const runs = [];
      for (let train = await vi.waitUntil(tick, PATIENT); train.state === "testing"; train = await tick()) {
        if (!runs.some(({ number }) => number === train.number)) runs.push(train);
        await status(
          train.headSha,
          train.members.includes(culprit) ? "failure" : "success",
          "expected 3, got 4",
        );
      }
      return runs;
    },
  };
}

test("16 pull requests with one culprit end as 15 landed and one removed with its log, in at most 6 CI runs", async () => {
  const branches = {
    ...manyBranches(15),
    rename: { "a.ts": "export function sum() {}\n" },
    cart: { "cart.ts": 'import { total } from "./a";\ntotal();\n' },
  };
  const shop = await openShop("sixteen", branches, { repo: { allow_manual_merge: true } });
  succeeded(await shop.queue(Object.keys(branches)));
  const runs = await shop.runCi("b11");
  expect(runs[0].members).toHaveLength(16);
  expect(runs.length).toBeLessThanOrEqual(6);
  expect(runs.flatMap(({ members }) => members)).not.toContain("cart");

  const ready = runs.at(-1);
  expect(succeeded(await shop.land(ready)).state).toBe("landed");
  expect(await shop.treeOf("main")).toEqual(await shop.treeOf(ready.headSha));
  await shop.tick();
  const { b11, cart, ...others } = await shop.entries();
  expect(Object.values(others).map(({ state }) => state)).toEqual(Array(15).fill("landed"));
  expect([b11.state, cart.state]).toEqual(["removed", "removed"]);
  expect(await shop.comments(11)).toEqual([expect.stringMatching(/rode behind b01.*expected 3, got 4/s)]);
  const pulls = await shop.pulls();
  expect(
    Object.keys(pulls)
      .filter((name) => pulls[name] === "open")
      .sort(),
  ).toEqual(["b11", "cart"]);
  expect(Object.keys(others).map((name) => pulls[name])).toEqual(Array(15).fill("merged"));
  expect((await shop.api("GET", "/branches?limit=50")).map(({ name }) => name).sort()).toEqual(
    ["main", ...Object.keys(branches)].sort(),
  );
}, 600_000);

test.each([
  ["through the forge", {}],
  ["by a push", { enable_push: true }],
])("with no culprit it takes one run, and lands squashed %s, past the guard", async (how, rule) => {
  const shop = await openShop(how.replaceAll(" ", "-"), manyBranches(2), {
    rule: { ...rule, status_check_contexts: ["ci", "branchyard/merge"] },
    trains: { method: "squash", land: "auto" },
    guard: { enabled: true },
  });
  await shop.queue(["b01", "b02"]);
  const [train, ...more] = await shop.runCi();
  expect(more).toEqual([]);
  await expect.poll(shop.tick, PATIENT).toMatchObject({ number: 1, state: "landed" });
  expect(await shop.treeOf("main")).toEqual(await shop.treeOf(train.headSha));
  const commits = await shop.api("GET", "/commits?sha=main&limit=2");
  expect(commits.map(({ commit }) => commit.message.trim())).toEqual(["About b02 (#2)", "About b01 (#1)"]);
  expect(await shop.pulls()).toMatchObject({ b01: "closed", b02: "closed" });
  expect(await shop.comments(1)).toEqual([expect.stringContaining("landed this as")]);
});

test("a base that wants an approval of the train lands nothing and says so, and a withdrawn approval removes", async () => {
  const shop = await openShop("approved", manyBranches(1), { rule: { required_approvals: 1 } });
  const token = gitea.tokenFor("reader", "write:repository");
  await shop.api("PUT", "/collaborators/reader", { permission: "write" });
  await shop.queue(["b01"]);
  expect(await shop.tick()).toBeUndefined();
  expect((await shop.entries()).b01.why).toMatch(/lacks a required approval/);
  const review = await shop.api(
    "POST",
    "/pulls/1/reviews",
    { event: "APPROVED", commit_id: shop.repository.sha("b01") },
    token,
  );
  const [train] = await shop.runCi();
  expect((await shop.land(train)).problem).toMatchObject({
    code: "landing_refused",
    detail: expect.stringMatching(/approval/),
  });
  expect((await shop.entries()).b01.state).toBe("ready");
  await shop.api("POST", `/pulls/1/reviews/${review.id}/dismissals`, { message: "No." });
  expect((await shop.land(train)).status).toBe(409);
  expect((await shop.entries()).b01).toMatchObject({
    state: "removed",
    why: expect.stringContaining("withdrawn"),
  });
  const { statuses } = await shop.api("GET", `/commits/${train.headSha}/status`);
  expect(statuses.find(({ context }) => context === "branchyard/train").description).toMatch(/^Superseded/);
});

test("a stacked pull request needs as many approvals as the base, and a backport stays open", async () => {
  const shop = await openShop("stacked", manyBranches(1), {
    rule: { required_approvals: 2, enable_push: true },
    trains: { method: "squash" },
  });
  for (const user of ["first", "second"]) gitea.addUser(user);
  const approve = async (user, number, branch) => {
    await shop.api("PUT", `/collaborators/${user}`, { permission: "write" });
    const review = { event: "APPROVED", commit_id: shop.repository.sha(branch) };
    await shop.api("POST", `/pulls/${number}/reviews`, review, tokens[user]);
  };
  const tokens = { first: gitea.tokenFor("first", "all"), second: gitea.tokenFor("second", "all") };
  shop.repository.commit("upper", { "upper.txt": "" }, { from: "b01" });
  shop.push("upper");
  await shop.status(shop.repository.sha("upper"), "success");
  shop.push("main:refs/heads/release");
  const open = (head, base) =>
    vi.waitFor(() => shop.api("POST", "/pulls", { head, base, title: head }), PATIENT);
  await open("upper", "b01");
  for (const user of ["first", "second"]) await approve(user, 1, "b01");
  await approve("first", 2, "upper");
  await shop.queue(["b01", "upper"]);
  const [train] = await shop.runCi();
  expect([train.members, (await shop.entries()).upper.why]).toEqual([
    ["b01"],
    expect.stringContaining("Get 2 approvals"),
  ]);

  const backport = await open("b01", "release");
  for (const user of ["first", "second"]) await approve(user, backport.number, "b01");
  succeeded(await shop.land(train));
  await shop.tick();
  const stateOf = async (number) => (await shop.api("GET", `/pulls/${number}`)).state;
  expect([await stateOf(1), await stateOf(backport.number)]).toEqual(["closed", "open"]);
});

test("the label queues the head of that moment, and never a fork that nobody vouched for", async () => {
  const shop = await openShop("labelled", manyBranches(3), { trains: { label: "land" } });
  const token = gitea.tokenFor("reader", "all");
  await shop.api("POST", "/forks", {}, token);
  const file = { content: "eA==", new_branch: "theirs" };
  const { commit } = await gitea.api("POST", "/repos/reader/labelled/contents/theirs.txt", file, token);
  await vi.waitFor(
    () => shop.api("POST", "/pulls", { head: "reader:theirs", base: "main", title: "Theirs" }, token),
    PATIENT,
  );
  await shop.status(commit.sha, "success");
  const { id } = await shop.api("POST", "/labels", { name: "land", color: "#00aa00" });
  for (const number of [1, 2, 3, 4]) await shop.api("POST", `/issues/${number}/labels`, { labels: [id] });
  const moved = shop.repository.commit("b02", { "more.txt": "" });
  shop.push("b02");
  await expect.poll(async () => (await shop.api("GET", "/pulls/2")).head.sha, PATIENT).toBe(moved);

  await expect.poll(async () => (await shop.tick())?.members, PATIENT).toEqual(["b01", "b03"]);
  expect(await shop.entries()).toMatchObject({
    b01: { state: "testing", actor: OWNER },
    b02: { state: "removed", why: expect.stringContaining("since the label") },
    "pull/4": { state: "queued", why: expect.stringContaining("comes from a fork") },
  });
  expect(await shop.api("GET", "/issues/2/labels")).toEqual([]);

  await shop.api("DELETE", `/issues/3/labels/${id}`);
  await shop.api("PATCH", "/pulls/1", { state: "closed" });
  succeeded(
    await service.post(`${shop.path}/queue`, { branches: [{ name: "pull/4", headSha: commit.sha }] }),
  );
  await expect.poll(async () => (await shop.tick()).members, PATIENT).toEqual(["pull/4"]);
  expect(await shop.entries()).toMatchObject({
    b01: { why: expect.stringContaining("closed") },
    b03: { why: expect.stringContaining("taken off") },
  });
});
