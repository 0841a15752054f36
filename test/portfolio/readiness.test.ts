/** Checks and reviews in the report, against stand-ins for GitHub and GitLab. Gitea is tested with the other servers. */
import { describe, expect, test } from "vitest";
import { openShop } from "../support/pull-requests.ts";
import { branchOf } from "../support/repository.ts";
import { lastingService, succeeded, useService } from "../support/service.ts";

const service = useService();

const apart = (...names) => Object.fromEntries(names.map((name) => [name, { [`${name}.txt`]: name }]));
const run = (name, conclusion, more) => ({
  name,
  status: conclusion ? "completed" : "queued",
  conclusion,
  ...more,
});
const byName = (report, pick) =>
  Object.fromEntries(report.branches.map((branch) => [branch.name, pick(branch)]));

const RESULTS = {
  github: { green: run("ci", "success"), red: run("ci", "failure"), running: run("ci") },
  gitlab: {
    green: { name: "ci", status: "success" },
    red: { name: "ci", status: "failed" },
    running: { name: "ci", status: "running" },
  },
};

describe.each(["github", "gitlab"])("on %s", (kind) => {
  const { green, red, running } = RESULTS[kind];

  test("each branch has its pull request, checks and reviews, and the step that follows from them", async () => {
    const names = ["ready", "red", "running", "posted", "draft", "rejected", "outdated", "stranger", "alone"];
    const { forge, remote, sha, pull } = await openShop(service, kind, apart(...names));
    const approval = (name, more) => ({ by: "reviewer", state: "APPROVED", sha: sha(name), ...more });
    forge.approvalsNeeded = 1;
    for (const name of ["ready", "draft", "alone"]) forge.checks[sha(name)] = [green];
    Object.assign(forge.checks, { [sha("red")]: [red], [sha("running")]: [running] });
    await service.post(`${remote.path}/checks/${sha("posted")}`, { name: "lint", state: "failure" });
    pull("ready").reviews = [approval("ready", { state: "CHANGES_REQUESTED" }), approval("ready")];
    pull("draft").draft = true;
    pull("rejected").reviews = [
      approval("rejected"),
      approval("main", { by: "owner", state: "CHANGES_REQUESTED" }),
    ];
    pull("outdated").reviews = [approval("main")];
    pull("stranger").reviews = [approval("stranger", { mayWrite: false })];
    pull("alone").state = "closed";

    const report = await remote.report();
    expect(byName(report, ({ checks, pulls, next }) => [checks, pulls[0]?.review, next.step])).toEqual({
      ready: ["green", "approved", "land"],
      red: ["red", "required", "fix"],
      running: ["pending", "required", "wait"],
      posted: ["red", "required", "fix"],
      draft: ["green", "required", "review"],
      rejected: ["none", "changes_requested", "fix"],
      outdated: ["none", "required", "review"],
      stranger: ["none", "required", "review"],
      alone: ["green", undefined, "review"],
    });
    expect(branchOf(report, "ready").pulls).toEqual([
      {
        ...{ number: 1, title: "About ready", author: "author", url: `${forge.api}/pull/1` },
        ...{ draft: false, review: "approved", reviewers: ["reviewer"] },
      },
    ]);
    expect(byName(report, ({ next }) => next.text)).toMatchObject({
      posted: expect.stringContaining("lint"),
      rejected: expect.stringContaining("owner"),
      draft: expect.stringContaining("draft"),
    });
    expect(report.order.land).toHaveLength(names.length);
  });

  test("a webhook, an updated pull request and a push each end what was known of that head alone", async () => {
    const { forge, remote, sha, pull, push, webhook } = await openShop(service, kind, apart("one", "two"));
    const states = async () =>
      byName(await remote.report(), ({ checks, pulls }) => `${checks} ${pulls[0].review}`);
    const setAll = (result) =>
      Object.assign(forge.checks, { [sha("one")]: [result], [sha("two")]: [result] });
    setAll(green);
    expect(await states()).toEqual({ one: "green none", two: "green none" });
    setAll(red);
    await webhook({ check_run: { head_sha: sha("one") } });
    expect(await states()).toEqual({ one: "red none", two: "green none" });
    await webhook({ action: "edited" });
    expect(await states()).toEqual({ one: "red none", two: "red none" });
    pull("two").reviews = [{ by: "reviewer", state: "APPROVED", sha: sha("two") }];
    expect(await states()).toEqual({ one: "red none", two: "red approved" });
    push("two", { "more.txt": "" });
    expect(await states()).toEqual({ one: "red none", two: "none none" });
  });

  test("a forge that fails makes checks and reviews unknown, and a posted failure stays red", async () => {
    const { forge, remote, sha } = await openShop(service, kind, apart("one", "two"));
    await service.post(`${remote.path}/checks/${sha("one")}`, { name: "lint", state: "success" });
    await service.post(`${remote.path}/checks/${sha("two")}`, { name: "lint", state: "failure" });
    const states = async () =>
      byName(await remote.report(), ({ checks, pulls }) => [checks, pulls[0]?.review]);
    forge.intercept = ({ path }) =>
      path.endsWith("graphql") ? [200, { errors: [{ message: "No." }] }] : undefined;
    expect(await states()).toEqual({ one: ["unknown", "unknown"], two: ["red", "unknown"] });
    forge.intercept = undefined;
    expect(await states()).toEqual({ one: ["green", "none"], two: ["red", "none"] });
    forge.intercept = () => [503];
    expect(await states()).toEqual({ one: ["unknown", undefined], two: ["red", undefined] });
    expect(branchOf(await remote.report(), "one").next).toMatchObject({
      step: "wait",
      text: expect.stringContaining("answered HTTP 503"),
    });
  });
});

test("without a forge, the posted checks and checks.required decide", async () => {
  const { remote, sha } = await openShop(service, "github", apart("one", "two"), { forge: { kind: "none" } });
  await service.post(`${remote.path}/checks/${sha("one")}`, { name: "test", state: "success" });
  const states = async () => byName(await remote.report(), ({ checks, next }) => `${checks} ${next.step}`);
  expect(await states()).toEqual({ one: "green land", two: "none land" });
  succeeded(await service.patch(remote.path, { checks: { required: ["test"] } }));
  expect(await states()).toEqual({ one: "green land", two: "pending wait" });
});

describe("on GitHub", () => {
  test("checks count as they do for a phase", async () => {
    const cases = {
      twin: [[run("ci", "success"), run("ci", "cancelled", { suite: 2 })], "green"],
      rerun: [[run("ci", "failure"), run("ci", "success", { suite: 2 })], "green"],
      namesake: [[run("ci", "failure"), run("ci", "success", { suite: 3 })], "red"],
      skipped: [[run("ci", "skipped")], "none"],
      awaited: [[run("label", "success")], "pending"],
      long: [
        [run("first", "failure"), ...Array.from({ length: 150 }, (_, n) => run(`${n}`, "success"))],
        "red",
      ],
      guarded: [[run("ci", "success")], "green"],
      elsewhere: [[run("label", "success")], "green"],
    };
    const { forge, remote, sha, pull } = await openShop(service, "github", apart(...Object.keys(cases)));
    for (const [name, [runs]] of Object.entries(cases)) forge.checks[sha(name)] = runs;
    Object.assign(forge, { required: ["ci", "branchyard/merge"], workflows: { 3: 2 } });
    forge.statuses[sha("guarded")] = [{ context: "branchyard/merge", state: "failure" }];
    pull("elsewhere").base = "twin";
    expect(byName(await remote.report(), ({ checks }) => checks)).toEqual(
      Object.fromEntries(Object.entries(cases).map(([name, [, expected]]) => [name, expected])),
    );
  });

  test("a first report of 128 pull requests takes at most 10 requests, and a repeat spends nothing", async () => {
    const { service } = await lastingService();
    const names = Array.from({ length: 128 }, (_, index) => `branch-${index}`);
    const { forge, remote, sha, pull } = await openShop(service, "github", apart(...names));
    for (const name of names) forge.checks[sha(name)] = [run("ci", "success")];
    Object.assign(forge, { requests: [], spent: 0 });
    const first = await remote.report();
    expect(
      first.branches.filter(({ checks, pulls }) => checks === "green" && pulls.length === 1),
    ).toHaveLength(128);
    expect(forge.requests.length).toBeLessThanOrEqual(10);
    expect(forge.spent).toBe(forge.requests.length);

    // An idle object loses its memory within seconds, as it does in a restart.
    await service.start();
    forge.spent = 0;
    expect(await remote.report()).toEqual(first);
    await remote.get("portfolio");
    expect(forge.spent).toBe(0);

    pull("branch-5").title = "Renamed";
    expect(branchOf(await remote.report(), "branch-5").pulls[0].title).toBe("Renamed");
    expect(forge.spent).toBe(2);
  });

  test("a pull request that starts a new page is seen, though the page before it has not changed", async () => {
    const { forge, remote, sha } = await openShop(service, "github", apart("one"));
    const [first] = forge.pulls;
    for (let number = 2; number <= 100; number++) forge.pulls.push({ ...first, number });
    await remote.report();
    forge.pulls.push({ ...first, number: 101, sha: sha("one") });
    expect(branchOf(await remote.report(), "one").pulls).toHaveLength(101);
  });

  test("a spent GraphQL limit is kept to, and pauses nothing else", async () => {
    const { forge, remote } = await openShop(service, "github", apart("one"));
    const headers = {
      "X-RateLimit-Remaining": "0",
      "X-RateLimit-Reset": Math.round(Date.now() / 1000) + 900,
    };
    const errors = [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }];
    forge.intercept = ({ path }) => (path === "/graphql" ? [200, { errors }, headers] : undefined);
    await remote.report();
    expect(branchOf(await remote.report(), "one")).toMatchObject({
      checks: "unknown",
      pulls: [{ title: "About one" }],
      next: { text: expect.stringContaining("is limiting requests") },
    });
    expect(forge.requests.filter(({ path }) => path === "/graphql")).toHaveLength(1);
  });

  test("a query that hangs does not hold the report, and its late answer serves the next", async () => {
    const { forge, remote } = await openShop(service, "github", apart("one"));
    const released = new Promise((resolve) => Object.assign(forge, { release: resolve }));
    forge.beforeAnswer = ({ path }) => path === "/graphql" && released;
    const checks = async () => branchOf(await remote.report(), "one").checks;
    expect(await checks()).toBe("unknown");
    forge.release();
    await expect.poll(checks).toBe("none");
    expect(forge.requests.filter(({ path }) => path === "/graphql")).toHaveLength(1);
  });

  test("without a token, the step says to set one", async () => {
    const { remote } = await openShop(service, "github", apart("one"), { token: undefined });
    expect(branchOf(await remote.report(), "one").next.text).toContain("Set token");
  });
});
