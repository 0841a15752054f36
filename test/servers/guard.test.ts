/** The guard and the report's reviews against a real Gitea. Only its webhooks wake the service. */
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { listen } from "../support/listener.ts";
import { branchOf, TestRepository } from "../support/repository.ts";
import { succeeded, useService } from "../support/service.ts";
import { OWNER, startGitea } from "./gitea.ts";

const WITHIN_A_MINUTE = { timeout: 60_000, interval: 250 };
const service = useService({ crons: [], publicUrl: "https://yard.example" });
let gitea = {};

beforeAll(async () => {
  gitea = await startGitea();
  gitea.addUser("bot");
});
afterAll(() => gitea.stop?.());

/** Opens the pull requests 1, `rename`, and 2, `cart`, which git merges cleanly and which break together. */
async function openShop(name, settings) {
  const api = (method, path, body, as) => gitea.api(method, `/repos/${OWNER}/${name}${path}`, body, as);
  await gitea.api("POST", "/user/repos", { name, private: true, default_branch: "main" });
  const url = `${gitea.url}/${OWNER}/${name}.git`;
  const repository = TestRepository.of({
    main: { "price.ts": "export function total() {}\n" },
    rename: { "price.ts": "export function sum() {}\n" },
    cart: { "cart.ts": 'import { total } from "./price";\ntotal();\n' },
  });
  const push = (refs) =>
    repository.git.run(["push", "--quiet", url.replace("://", `://bot:${gitea.token}@`), refs]);
  push("--all");
  for (const head of ["rename", "cart"])
    await vi.waitFor(
      () => api("POST", "/pulls", { head, base: "main", title: `About ${head}` }),
      WITHIN_A_MINUTE,
    );
  const rule = { rule_name: "main", enable_status_check: true, status_check_contexts: ["branchyard/merge"] };
  await api("POST", "/branch_protections", rule);
  const forge = { kind: "gitea", secret: "hook-secret" };
  const path = await service.register({
    url,
    base: "main",
    token: gitea.token,
    forge,
    guard: { enabled: true },
    ...settings,
  });
  const config = { url: `${service.url}${path}/forge/webhook`, content_type: "json", secret: forge.secret };
  await api("POST", "/hooks", {
    type: "gitea",
    active: true,
    events: ["push", "pull_request", "status"],
    config,
  });
  await service.post("/v1/tick", {});
  const history = (branch) => api("GET", `/statuses/${repository.sha(branch)}?sort=highestindex`);
  const status = async (branch) => {
    const { statuses } = await api("GET", `/commits/${repository.sha(branch)}/status`);
    const own = statuses?.find(({ context }) => context === "branchyard/merge");
    return `${own?.status}: ${own?.description}`;
  };
  return {
    ...{ api, path, repository, push, history },
    turns: (branch, words) => expect.poll(() => status(branch), WITHIN_A_MINUTE).toMatch(words),
    // Gitea refuses any merge for a moment after a push, while it tries the merge itself.
    merge: (number, form) =>
      vi.waitFor(() => api("POST", `/pulls/${number}/merge`, { Do: "merge", ...form }), WITHIN_A_MINUTE),
    report: async () => succeeded(await service.get(`${path}/report`)),
  };
}

test("once the first has merged, Gitea refuses the second, until a push mends it", async () => {
  const { api, path, repository, push, history, turns, merge } = await openShop("guarded");
  await turns("cart", "success: Merges cleanly into main. Collides with 1 open branch.");
  await merge(1);
  await turns("cart", /^failure: Breaks when merged: main .*total.*price\.ts.*cart/);
  await expect
    .poll(() => api("POST", "/pulls/2/merge", { Do: "merge" }).catch(String), WITHIN_A_MINUTE)
    .toMatch(/405 .*required status checks/i);

  // Lost records are read back from Gitea, so nothing is written again.
  const settings = {
    ...(await service.get(path)).body,
    token: gitea.token,
    forge: { kind: "gitea", secret: "hook-secret" },
  };
  await service.delete(path);
  succeeded(await service.put(path, settings));
  await service.post("/v1/tick", {});
  expect(await history("cart")).toHaveLength(2);

  repository.commit("cart", { "cart.ts": 'import { sum } from "./price";\nsum();\n' });
  push("cart");
  await turns("cart", /^success/);
  await merge(2);
});

test("the doctor tries the token and the rule, and the report has Gitea's reviews and checks", async () => {
  const { api, path, repository, push, report } = await openShop("reviewed");
  const doctor = async () =>
    succeeded(await service.post(`${path}/doctor`, {})).checks.find(({ name }) => name === "guard");
  expect(await doctor()).toMatchObject({ state: "ok" });
  await api("PATCH", "/branch_protections/main", { status_check_contexts: ["ci"], required_approvals: 1 });
  expect(await doctor()).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("does not require"),
  });
  const token = gitea.tokenFor("bot", "all");
  await api("PUT", "/collaborators/bot", { permission: "read" });
  succeeded(await service.patch(path, { token }));
  expect(await doctor()).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("write commit statuses"),
  });
  await api("PUT", "/collaborators/bot", { permission: "write" });

  const shows = (checks, pull, step) =>
    expect
      .poll(async () => branchOf(await report(), "cart"), WITHIN_A_MINUTE)
      .toMatchObject({ checks, pulls: [pull], ...(step && { next: { step } }) });
  const review = (event) =>
    api("POST", "/pulls/2/reviews", { event, body: "Words.", commit_id: repository.sha("cart") }, token);
  await shows("pending", { number: 2, title: "About cart", author: OWNER, draft: false, review: "required" });
  await review("REQUEST_CHANGES");
  await shows("pending", { review: "changes_requested", reviewers: ["bot"] }, "fix");
  await review("APPROVED");
  await review("COMMENT");
  await api("POST", `/statuses/${repository.sha("cart")}`, { context: "ci", state: "success" });
  await shows("green", { review: "approved", reviewers: ["bot"] });
  repository.commit("cart", { "more.txt": "" });
  push("cart");
  await api("PATCH", "/pulls/2", { title: "WIP: Cart" });
  await shows("pending", { review: "required", draft: true });
});

test.each(["merge", "squash", "rebase"])(
  "forced in by %s, the break is in the base, and chat hears once",
  async (Do) => {
    const chat = await listen();
    const { path, turns, merge, report } = await openShop(Do, { chat: [{ kind: "webhook", url: chat.url }] });
    await merge(1, { Do });
    await turns("cart", /^failure/);
    await merge(2, { Do, force_merge: true });
    await expect.poll(() => chat.calls.length, WITHIN_A_MINUTE).toBe(1);
    expect((await report()).base.findings).toMatchObject([{ kind: "missing_symbol", symbol: "total" }]);
    await service.post("/v1/tick", {});
    expect((await service.get(`${path}/deliveries`)).body.deliveries).toHaveLength(1);
    expect(chat.calls[0].raw).toContain("total");
  },
);
