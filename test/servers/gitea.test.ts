/** Phases against a real Gitea, with the real runner. Once started, only cron and webhooks drive them. */
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { COMMENT_MARKER } from "../../src/features/comments/wording.ts";
import { boardOf, PHASE_BRANCH, SHOP } from "../support/board-repo.ts";
import { TestRepository } from "../support/repository.ts";
import { startRunner } from "../support/runner.ts";
import { succeeded, TestService } from "../support/service.ts";
import { OWNER, startGitea } from "./gitea.ts";

const PATIENT = { timeout: 150_000, interval: 500 };
const LONG = { timeout: 400_000 };
let gitea = {};

beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea.stop?.());

async function openShop(name, { cards = 3, crons, settings = {}, protect = false }) {
  const service = await new TestService({ crons }).start();
  onTestFinished(() => service.stop());
  const api = (method, path, body) => gitea.api(method, `/repos/${OWNER}/${name}${path}`, body);
  await gitea.api("POST", "/user/repos", { name, private: true, default_branch: "main" });
  const url = `${gitea.url}/${OWNER}/${name}.git`;
  const login = url.replace("://", `://bot:${gitea.token}@`);
  const { git } = TestRepository.of({ main: { ...SHOP, ...boardOf(cards) } });
  git.run(["push", "--quiet", login, "main"]);
  await vi.waitFor(() => api("GET", "/branches/main"), PATIENT);
  if (protect) await api("POST", "/branch_protections", { rule_name: "main", enable_push: false });
  else await api("PATCH", "", { has_pull_requests: true, allow_manual_merge: true });

  const path = `/v1/repos/${OWNER}/${name}`;
  const forge = { kind: "gitea", secret: "hook-secret" };
  const registered = succeeded(
    await service.put(path, { url, token: gitea.token, forge, checks: { required: ["ci"] }, ...settings }),
  );
  const config = { url: `${service.url}${path}/forge/webhook`, content_type: "json", secret: forge.secret };
  if (!crons)
    await api("POST", "/hooks", {
      type: "gitea",
      active: true,
      events: ["push", "pull_request", "status"],
      config,
    });
  // The runner's own git credentials.
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: `url.${login}.insteadOf`, GIT_CONFIG_VALUE_0: url };
  await startRunner(
    service,
    path,
    ["--command", 'echo work > "card-$BRANCHYARD_CARD.txt"; echo "Added a file."'],
    env,
  );
  const pulls = (state = "all") => api("GET", `/pulls?state=${state}`);
  return {
    service,
    path,
    api,
    registered,
    pulls,
    get: async (route) => succeeded(await service.get(`${path}/${route}`)),
    pullFrom: (branch) =>
      vi.waitUntil(async () => (await pulls("open")).find(({ head }) => head.ref === branch), PATIENT),
    subjects(branch) {
      git.run(["fetch", "--quiet", login, branch]);
      return git.lines(["log", "--format=%s", "main..FETCH_HEAD"]);
    },
  };
}

test.each([
  ["webhooks, with the board on main", "open", {}],
  ["cron, with main protected", "guarded", { crons: ["*/2 * * * * *"], protect: true }],
])("a three-card phase ends in one pull request, driven by %s", LONG, async (_, name, options) => {
  const shop = await openShop(name, options);
  const { service, path, api } = shop;
  if (options.protect) {
    expect(shop.registered.warnings).toEqual([expect.stringContaining("main is protected")]);
    expect((await service.post(`${path}/cards/1/move`, { to: "backlog" })).problem.detail).toMatch(
      /Not allowed to push to protected branch main.*set board\.branch/,
    );
    succeeded(await service.patch(path, { board: { branch: "board" } }));
  }
  succeeded(await service.post(`${path}/phases/10/run`, {}));
  for (const number of [1, 2, 3]) {
    const { head, base } = await shop.pullFrom(`task/${number}-card`);
    expect(base.ref).toBe(PHASE_BRANCH);
    await api("POST", `/statuses/${head.sha}`, { context: "ci", state: "success" });
  }

  const pull = await shop.pullFrom(PHASE_BRANCH);
  expect(pull.body).toMatch(/## Cards in this phase(.*`ci` success.*Added a file.){3}/s);
  expect((await shop.pulls("open")).map(({ number }) => number)).toEqual([pull.number]);
  expect((await shop.pulls("closed")).map(({ merged }) => merged)).toEqual(Array(3).fill(!options.protect));
  const gained = shop.subjects("main");
  expect([gained.length > 0, gained.filter((subject) => !subject.startsWith("board: "))]).toEqual([
    !options.protect,
    [],
  ]);

  const merge = { Do: options.protect ? "squash" : "merge", delete_branch_after_merge: true };
  await vi.waitFor(() => api("POST", `/pulls/${pull.number}/merge`, merge), PATIENT);
  await expect
    .poll(async () => (await shop.get("board")).cards.map(({ stage }) => stage), PATIENT)
    .toEqual(Array(4).fill("done"));
  expect((await shop.pulls()).filter(({ base }) => base.ref === "main")).toMatchObject([{ merged: true }]);
  expect((await shop.get("phases/10")).pullRequest).toMatchObject({ number: pull.number, state: "merged" });
  expect((await api("GET", "/contents")).map((file) => file.name)).toEqual(
    expect.arrayContaining([1, 2, 3].map((n) => `card-${n}.txt`)),
  );
  expect((await shop.get("inbox")).entries.map(({ kind }) => kind)).toEqual(["review"]);
});

test(
  "a failure beyond the first page of statuses is red, and the portfolio knows the pull request",
  LONG,
  async () => {
    const shop = await openShop("paged", {
      cards: 1,
      crons: [],
      settings: { checks: { required: ["last"] } },
    });
    succeeded(await shop.service.post(`${shop.path}/phases/10/run`, {}));
    const { head, number } = await shop.pullFrom("task/1-card");
    // So that no beat halts at the first failure, before the last is there.
    await shop.service.patch(shop.path, { board: { actors: ["nobody"] } });
    await shop.service.post(`${shop.path}/phases/10/beat`, {});
    for (const context of [
      "oldest",
      ...Array.from({ length: 54 }, (_, index) => `job ${index}`),
      "newest",
      "last",
    ])
      await shop.api("POST", `/statuses/${head.sha}`, {
        context,
        state: context.endsWith("est") ? "failure" : "success",
      });
    await shop.service.patch(shop.path, { board: null });
    expect(succeeded(await shop.service.post(`${shop.path}/phases/10/beat`, {})).haltedWhy).toContain(
      "newest and oldest",
    );
    expect((await shop.get("report?branches=task/1-card")).branches).toMatchObject([
      { pullRequests: [number] },
    ]);
  },
);

test(
  "Gitea's own rules hold a card for its checks, and refuse unsigned commits with a remedy",
  LONG,
  async () => {
    const shop = await openShop("ruled", { cards: 1, crons: [], settings: { checks: { graceSeconds: 0 } } });
    const { service, path, api } = shop;
    const rule = {
      enable_push: true,
      enable_status_check: true,
      status_check_contexts: ["CI*", "branchyard/merge"],
    };
    await api("POST", "/branch_protections", { rule_name: "main", ...rule, require_signed_commits: true });
    const doctor = async (name) =>
      succeeded(await service.post(`${path}/doctor`, {})).checks.find((check) => check.name === name);
    expect(await doctor("push")).toMatchObject({
      state: "failed",
      detail: expect.stringContaining("only signed commits"),
    });
    const refused = await service.post(`${path}/cards/1/move`, { to: "backlog" });
    expect(refused.problem.detail).toMatch(/unverified commit.*does not sign/);

    succeeded(await service.patch(path, { board: { branch: "board" } }));
    await api("PATCH", "", { has_pull_requests: true, allow_manual_merge: false });
    expect(await doctor("push")).toMatchObject({
      state: "ok",
      detail: expect.stringContaining("one squashed commit"),
    });
    expect((await doctor("forge")).detail).toMatch(
      /must pass CI\*, as the forge requires.*"Manually merged"/,
    );
    await api("PATCH", "", { has_pull_requests: true, autodetect_manual_merge: true });
    succeeded(await service.post(`${path}/phases/10/run`, {}));
    const { head, number } = await shop.pullFrom("task/1-card");
    const beatAfter = async (context, state) => {
      await api("POST", `/statuses/${head.sha}`, { context, state });
      return succeeded(await service.post(`${path}/phases/10/beat`, {}));
    };
    await beatAfter("branchyard/merge", "failure");
    expect((await beatAfter("preview", "success")).members[0].why).toBe("waiting for CI*");
    expect((await beatAfter("CI / test (pull_request)", "success")).state).toBe("finished");
    await expect.poll(async () => (await api("GET", `/pulls/${number}`)).merged, PATIENT).toBe(true);
  },
);

test(
  "the doctor tells a reader from a writer, and a conflict's comment is posted once and edited",
  LONG,
  async () => {
    const service = await new TestService().start();
    onTestFinished(() => service.stop());
    const api = (method, path, body) => gitea.api(method, `/repos/${OWNER}/talk${path}`, body);
    await gitea.api("POST", "/user/repos", { name: "talk", private: true, default_branch: "main" });
    const url = `${gitea.url}/${OWNER}/talk.git`;
    const file = "` closes #1 @watcher .txt";
    const repository = TestRepository.of({
      main: { [file]: "" },
      one: { [file]: "one" },
      "@watcher": { [file]: "two" },
    });
    const push = () =>
      repository.git.run(["push", "--quiet", "--all", url.replace("://", `://bot:${gitea.token}@`)]);
    push();
    await vi.waitFor(() => api("GET", "/branches/one"), PATIENT);
    await api("POST", "/issues", { title: "An issue" });
    const { number } = await vi.waitFor(
      () => api("POST", "/pulls", { head: "one", base: "main", title: "One" }),
      PATIENT,
    );
    await api("POST", `/issues/${number}/comments`, { body: `${COMMENT_MARKER} by another user` });
    for (const name of ["bot", "watcher"]) {
      gitea.addUser(name);
      await api("PUT", `/collaborators/${name}`, { permission: "read" });
    }

    const path = `/v1/repos/${OWNER}/talk`;
    const register = async (scopes) =>
      succeeded(
        await service.put(path, {
          url,
          base: "main",
          token: gitea.tokenFor("bot", scopes),
          forge: { kind: "gitea", comments: true },
        }),
      );
    const failures = async () =>
      succeeded(await service.post(`${path}/doctor`, {})).checks.flatMap(({ name, state, detail }) =>
        state === "failed" ? `${name}: ${detail}` : [],
      );
    await register("read:repository");
    expect(await failures()).toEqual([
      expect.stringMatching(/^push: .*Set token/),
      expect.stringMatching(/^forge: .*read:user/),
    ]);
    await register("write:repository,write:issue,read:user");
    expect(await failures()).toEqual([expect.stringMatching(/^push: .*may only read/)]);
    await api("PUT", "/collaborators/bot", { permission: "write" });
    expect(await failures()).toEqual([]);

    const comments = async () => {
      await service.post("/v1/tick", {});
      return (await api("GET", `/issues/${number}/comments`)).map(
        ({ user, body }) => `${user.login}: ${body}`,
      );
    };
    const theirs = `${OWNER}: ${COMMENT_MARKER} by another user`;
    await expect.poll(comments, PATIENT).toEqual([theirs, expect.stringMatching(/^bot: .*watcher.*closes/s)]);
    await service.delete(path);
    await register("read:user,write:issue,write:repository");
    repository.commit("@watcher", { [file]: "", other: "" });
    push();
    await expect.poll(comments, PATIENT).toEqual([theirs, expect.stringMatching(/^bot: .*are gone/s)]);

    // Notifications are made in order, so once this one has come, any that the comment caused would have too.
    await api("POST", "/issues", { title: "Last", body: "@watcher" });
    const watcher = gitea.tokenFor("watcher", "all");
    const heard = async () =>
      (await gitea.api("GET", "/notifications", undefined, watcher)).map(({ subject }) => subject.title);
    await expect.poll(heard, PATIENT).toEqual(["Last"]);
    expect(await api("GET", "/issues/1/timeline")).toBeNull();
  },
);

test("the base is merged into a finished phase only while it has no approval", LONG, async () => {
  const shop = await openShop("approved", { cards: 1, crons: [] });
  const { api, service, path } = shop;
  const beat = async () => succeeded(await service.post(`${path}/phases/10/beat`, {}));
  const tip = async () => (await api("GET", `/git/refs/heads/${PHASE_BRANCH}`))[0].object.sha;
  succeeded(await service.post(`${path}/phases/10/run`, {}));
  const { head } = await shop.pullFrom("task/1-card");
  await api("POST", `/statuses/${head.sha}`, { context: "ci", state: "success" });
  await beat();
  const reviews = `/pulls/${(await shop.pullFrom(PHASE_BRANCH)).number}/reviews`;

  gitea.addUser("approver");
  await api("PUT", "/collaborators/approver", { permission: "write" });
  const token = gitea.tokenFor("approver", "all");
  const review = await gitea.api("POST", `/repos/${OWNER}/approved${reviews}`, { event: "APPROVED" }, token);
  const approvedTip = await tip();
  await api("POST", "/contents/new.txt", { content: btoa("new") });
  expect([(await beat()).trouble, await tip()]).toEqual([null, approvedTip]);

  await api("POST", `${reviews}/${review.id}/dismissals`, { message: "Outdated" });
  await beat();
  expect(await tip()).not.toBe(approvedTip);
});
