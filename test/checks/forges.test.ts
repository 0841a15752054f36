/** How GitHub's and GitLab's answers become checks, against the stand-ins. */
import { expect, test } from "vitest";
import { connectForge } from "../../src/forge/kinds/index.ts";
import { startForge } from "../support/forge.ts";

const SHA = "1".repeat(40);

async function connect(kind, state) {
  const forge = Object.assign(await startForge(kind), state);
  return connectForge(
    { forge: kind, forgeApi: forge.api, url: `${forge.api}/acme/shop.git` },
    { untilMs: 0 },
  );
}

async function statesOf(kind, checks, state) {
  const client = await connect(kind, { checks: { [SHA]: checks }, ...state });
  return (await client.checks(SHA)).map((check) => check.state).join(" ");
}

/** Runs of the job `test`, oldest first, each in a suite of its own. */
const runs = (conclusions) =>
  conclusions.split(" ").map((conclusion, index) => ({
    name: "test",
    suite: index + 1,
    ...(conclusion === "running" ? { status: "in_progress" } : { status: "completed", conclusion }),
  }));

test.each([
  ["cancelled success", "success"],
  ["success cancelled", "success"],
  ["running cancelled", "pending"],
  ["cancelled cancelled", "cancelled"],
  ["failure cancelled", "failure"],
  ["failure success", "success"],
  ["success failure", "failure"],
  ["failure running", "pending"],
  ["failure skipped", "failure"],
  ["skipped", "skipped"],
  ["stale", "failure"],
])("on GitHub, the runs %j of one job count as %s", async (conclusions, state) => {
  expect(await statesOf("github", runs(conclusions))).toBe(state);
});

test("on GitHub, a failure is not hidden by a namesake from another workflow or app", async () => {
  const [failed, passed] = runs("failure success");
  expect(await statesOf("github", [failed, passed], { workflows: { 2: 2 } })).toBe("success failure");
  expect(await statesOf("github", [failed, { ...passed, app: "bot" }])).toBe("success failure");
});

test("on GitHub, Branchyard's own status is no check", async () => {
  const statuses = { [SHA]: [{ context: "branchyard/merge", state: "failure" }] };
  expect(await statesOf("github", [], { statuses })).toBe("");
});

test("GitHub's required checks come from classic protection and from every page of rulesets", async () => {
  const rule = {
    type: "required_status_checks",
    parameters: { required_status_checks: [{ context: "test" }] },
  };
  const rules = [...Array(30).fill({ type: "pull_request", parameters: {} }), rule];
  const github = await connect("github", { required: ["lint"], rules });
  expect(await github.requiredChecks("main")).toEqual([{ name: "lint" }, { name: "test" }]);
  expect(await github.requiredChecks("other")).toEqual([]);
});

test("a plan without rulesets has no rules, but any other refusal leaves them unknown", async () => {
  const refusing = (message) =>
    connect("github", {
      intercept: ({ path }) => (path.startsWith("/rules") ? [403, { message }] : undefined),
    });
  const free = await refusing("Upgrade to GitHub Pro or make this repository public to enable this feature.");
  expect(await free.requiredChecks("main")).toEqual([]);
  await expect((await refusing("Resource not accessible")).requiredChecks("main")).rejects.toThrow(
    "HTTP 403",
  );
});

const own = (status) => ({ name: "branchyard/merge", status });
const job = (status, allow_failure = false) => ({ name: "test", status, allow_failure });

test.each([
  ["a skipped pipeline", [{ status: "skipped" }], "skipped"],
  ["a skipped pipeline that Branchyard's success joined", [{ jobs: [own("success")] }], "skipped"],
  ["a pass that Branchyard's failure joined", [{ jobs: [job("success"), own("failed")] }], "success"],
  ["a failure that Branchyard's status joined", [{ jobs: [job("failed"), own("pending")] }], "failure"],
  [
    "a running pipeline that it joined",
    [{ jobs: [job("success"), job("created"), own("success")] }],
    "pending",
  ],
  ["an allowed failure", [{ jobs: [job("success"), job("failed", true), own("pending")] }], "success"],
  ["a pipeline of Branchyard's status alone", [{ source: "external", jobs: [own("success")] }], ""],
  [
    "a cancelled twin",
    [
      { status: "canceled", ref: "a" },
      { status: "success", ref: "b" },
    ],
    "success",
  ],
  [
    "a failure for another ref",
    [
      { status: "success", ref: "a" },
      { status: "failed", ref: "b" },
    ],
    "success failure",
  ],
  ["a failure that was run again", [{ status: "success" }, { status: "failed" }], "success"],
])("on GitLab, %s is read rightly", async (_, pipelines, states) => {
  expect(await statesOf("gitlab", pipelines)).toBe(states);
});
