import { expect, test } from "vitest";
import { judgeChecks } from "../../src/checks/judge.ts";
import { readBaseChecks, readChecks } from "../../src/checks/read.ts";
import { ANY_CHECK } from "../../src/forge/forge.ts";
import { Problem } from "../../src/util/problem.ts";

const SETTINGS = { required: [], graceSeconds: 120, timeoutSeconds: 7200, allowNone: false };

/** Reads `test=success, preview@bot=success`, in which `@` names an outside service. */
function checksOf(text) {
  return [...text.matchAll(/ ?([^,@=]+)(?:@(\w+))?=(\w+)/g)].map(([, name, service, state]) => ({
    name,
    service,
    state,
  }));
}

function verdictOn(text, { base = "", forge = [], seconds = 200, wasRed = false, ...settings }) {
  const requiredByForge = forge.map((each) =>
    each.name ? each : { name: each, isPattern: /[*{]/.test(each) },
  );
  const {
    kind,
    instead,
    names = instead?.names,
  } = judgeChecks(
    { checks: checksOf(text), seenMs: 0, requiredByForge },
    {
      settings: { ...SETTINGS, ...settings },
      nowMs: 1000 * seconds,
      wasRed,
      baseChecks: base === null ? undefined : checksOf(base),
    },
  );
  return [kind, instead?.kind, names?.join("+")].filter(Boolean).join(" ");
}

const tested = { base: "test=success" };

test.each([
  // Skipped jobs.
  ["test=skipped", {}, "unchecked"],
  ["test=skipped", tested, "missing skipped test"],
  ["test=skipped", { ...tested, allowNone: true }, "unchecked"],
  ["test=skipped", { wasRed: true }, "vanished"],
  ["test=success, deploy=skipped", tested, "green"],
  ["test=skipped, lint=success", { required: ["lint", "test"] }, "missing required-skipped test"],
  ["test=skipped", { required: ["test"], allowNone: true }, "missing required-skipped test"],
  ["test=skipped", { required: ["test"], seconds: 1 }, "in-grace"],
  // Outside services.
  ["preview@bot=success", tested, "missing other-service preview"],
  ["preview@bot=success", { base: "test=success, preview@bot=success" }, "missing other-service preview"],
  ["preview@bot=success", { base: "build@jenkins=failure" }, "missing other-service preview"],
  ["preview@bot=success", { ...tested, allowNone: true }, "unchecked"],
  ["preview@bot=success", { ...tested, forge: [ANY_CHECK] }, "missing other-service preview"],
  ["preview@bot=success", { base: null }, "base-unknown"],
  ["pull@jenkins=success", { base: "branch@jenkins=success" }, "green"],
  ["pull@jenkins=success", {}, "green"],
  ["pull@jenkins=success", { ...tested, required: ["pull"] }, "green"],
  ["test=success", { base: "deploy=success" }, "green"],
  // The forge's required checks.
  ["lint=success", { forge: ["test"] }, "unfinished test"],
  ["lint=success", { forge: ["test"], seconds: 7200 }, "timed-out test"],
  ["lint=success", { forge: ["test"], required: ["lint"] }, "green"],
  ["lint=success", { forge: ["test"], allowNone: true }, "unchecked"],
  ["lint=success", { forge: ["test"], allowNone: true, seconds: 1 }, "in-grace"],
  ["test=skipped, lint=success", { forge: ["test"] }, "missing required-skipped test"],
  ["test=success", { forge: ["test", "branchyard/merge"], seconds: 1 }, "green"],
  ["", { forge: ["branchyard/merge"] }, "unchecked"],
  ["", { forge: [ANY_CHECK] }, "unfinished CI"],
  ["CI / unit (push)=success", { forge: ["CI*"] }, "green"],
  ["CI / unit (push)=success", { forge: ["CI*"], seconds: 1 }, "in-grace"],
  ["CI / unit (push)=success", { forge: ["* / {lint,unit} ({push,pull_request})"] }, "green"],
  ["CI / unit (push)=success", { forge: ["* / lint*"] }, "unfinished * / lint*"],
  // A cancelled run with no other of its name.
  ["test=cancelled", {}, "red test"],
  ["test=cancelled", { seconds: 1 }, "in-grace"],
  ["test=cancelled, build=pending", {}, "unfinished build"],
  ["test=cancelled, lint=success", { required: ["lint"], seconds: 1 }, "in-grace"],
  ["test=failure, build=pending", { seconds: 1 }, "red test"],
])("%j with %j is %s", (checks, situation, verdict) => {
  expect(verdictOn(checks, situation)).toBe(verdict);
});

const sourcesOf = (fromForge, posted = "") => ({
  posted: async (shas) => shas.map(() => ({ checks: checksOf(posted), seenMs: 0 })),
  fromForge: async (sha) => checksOf(fromForge[sha] ?? ""),
});

test("a posted check under Branchyard's own name is left out", async () => {
  const [{ checks }] = await readChecks(sourcesOf({}, "branchyard/merge=failure, ci=success"), ["a"]);
  expect(checks).toEqual(checksOf("ci=success"));
});

test("a commit is not judged while the forge's required checks cannot be read", async () => {
  const requiredByForge = () => Promise.reject(new Problem(502, "forge_unavailable", "It is down."));
  const [commit] = await readChecks({ ...sourcesOf({ a: "ci=success" }), requiredByForge }, ["a"]);
  expect(judgeChecks(commit, { settings: SETTINGS, nowMs: 1e6 })).toEqual({
    kind: "forge-unreadable",
    why: "It is down.",
  });
});

test("the base's CI is found behind commits that it skipped, or that only a bot saw", async () => {
  const sources = sourcesOf({ a: "test=skipped", b: "preview@bot=success", c: "test=success" });
  expect(await readBaseChecks(sources, ["a", "b", "c"])).toEqual(
    checksOf("preview@bot=success, test=success"),
  );
});
