import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { landInOrder } from "../../bench/oracle/compare-portfolio.ts";
import { GIT_ENVIRONMENT, Git, isCurrentGit } from "../../bench/oracle/git.ts";
import { Random } from "../../bench/oracle/random.ts";
import { renderReport } from "../../cli/terminal/render-report.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { advise } from "../../src/analysis/next/advise.ts";
import { Report } from "../../src/analysis/report/schema.ts";
import { reportMarkdown } from "../../src/features/portfolio/markdown.ts";
import { boardOf, PHASE_BRANCH } from "../support/board-repo.ts";
import { branchOf, lines, reportOn, TestRepository } from "../support/repository.ts";
import { crowd } from "../support/sample-repositories.ts";
import { useService } from "../support/service.ts";

const service = useService();
const main = { "a.txt": lines() };
const edit = (edits) => ({ "a.txt": lines(edits) });
const stepsOf = ({ branches }) => Object.fromEntries(branches.map(({ name, next }) => [name, next.step]));

/** Branches that conflict exactly where `edges` say, each edge in a file of its own. */
function conflicting(names, edges) {
  const own = (name) => [
    [`${name}.txt`, name],
    ...edges.filter((edge) => edge.includes(name)).map((edge) => [`${edge.join("-")}.txt`, name]),
  ];
  return TestRepository.of({
    main,
    ...Object.fromEntries(names.map((name) => [name, Object.fromEntries(own(name))])),
  });
}

test("each branch gets the first step that fits", async () => {
  const repository = TestRepository.of({
    main,
    free: { "free.txt": "x" },
    same: { "free.txt": "x" },
    one: edit({ 1: "one" }),
    two: edit({ 1: "two" }),
    old: edit({ 20: "old" }),
    merged: edit({ 20: "main" }),
    later: edit({ 20: "main" }),
  });
  repository.commit("stacked", { "more.txt": "x" }, { from: "free", message: "Add more\n\nA body." });
  repository.commit("stacked", edit({ 20: "main" }), { merge: "main", message: "Merge branch 'main'" });
  const remote = await repository.registerWith(service);
  const report = Report.parse(await remote.report());
  expect(branchOf(report, "same").next.text).toContain("Prefer it");
  expect(stepsOf(await remote.report("?prefer=same"))).toMatchObject({ same: "land", free: "duplicate" });
  expect(stepsOf(report)).toEqual({
    free: "land",
    same: "duplicate",
    one: "choose",
    two: "choose",
    old: "update",
    merged: "landed",
    stacked: "wait",
  });
  expect(branchOf(report, "stacked")).toMatchObject({
    subject: "Add more",
    author: repository.git.run(["log", "-1", "--format=%an", "stacked^"]),
    next: { with: ["free"] },
    checks: "none",
    pulls: [],
  });
  expect(branchOf(report, "free").next.text).toContain("number 1 of 2");
  expect(branchOf(report, "two").next).toMatchObject({
    with: ["one"],
    text: expect.stringContaining("choice 1"),
  });
  expect(report.choices).toMatchObject([
    { branches: ["one", "two"], paths: ["a.txt"], suggestion: { prefer: ["one"] } },
  ]);
});

test("the command of an update starts the merge, whatever the branch is called", async () => {
  const name = "it's;$(id>hit)`id`#1";
  const repository = TestRepository.of({ main, [name]: edit({ 1: "x" }), later: edit({ 1: "y" }) });
  const { next } = branchOf(await (await repository.registerWith(service)).report(), name);
  expect(next.text).toBe(`It conflicts with main in a.txt. Run: ${next.command}`);
  const clone = new Git(join(scratchFolder("test").path, "clone"));
  repository.git.run(["clone", "--quiet", repository.git.path, clone.path]);
  execFileSync("sh", ["-c", `${next.command}; true`], {
    cwd: clone.path,
    env: GIT_ENVIRONMENT,
    stdio: "ignore",
  });
  expect(clone.lines(["status", "--short", "--branch"])).toEqual([`## ${name}...origin/${name}`, "UU a.txt"]);
});

test("a clash in meaning with the base names the line to mend", async () => {
  const report = await reportOn(service, {
    main: { "cart.ts": "export function total() {}\n" },
    pay: { "pay.ts": 'import { total } from "./cart";\ntotal();\n' },
    later: { "cart.ts": "export function sum() {}\n" },
  });
  expect(report.branches[0].next).toMatchObject({
    step: "update",
    text: expect.stringContaining("Merge main first. At pay.ts:1 of pay, use sum in place of total."),
  });
});

test("a branch that cannot land even alone holds back no other, nor does one that builds on it", async () => {
  const repository = TestRepository.of({
    main,
    good: { "b.txt": "good", "c.txt": "good" },
    old: { ...edit({ 1: "old" }), "b.txt": "old" },
    later: edit({ 1: "main" }),
  });
  repository.commit("on-old", { ...edit({ 1: "main" }), "b.txt": null, "c.txt": "old" }, { from: "old" });
  const report = await (await repository.registerWith(service)).report();
  expect(report.pairs.filter(({ paths }) => paths.length > 0)).toHaveLength(2);
  expect(report).toMatchObject({ order: { land: ["good"] }, choices: [] });
  expect(stepsOf(report)).toEqual({ good: "land", old: "update", "on-old": "wait" });
});

test("two branches that build on each other are told how to get out, and that works", async () => {
  const repository = TestRepository.of({
    main,
    cart: { "cart.ts": 'import { pay } from "./pay";\nexport const cart = () => pay;\n' },
    pay: { "pay.ts": 'import { cart } from "./cart";\nexport const pay = () => cart;\n' },
  });
  const remote = await repository.registerWith(service);
  expect(branchOf(await remote.report(), "pay").next.text).toBe(
    "It and cart build on each other, so none of them can land first. Merge cart into it.",
  );
  repository.commit(
    "pay",
    { "cart.ts": `${repository.git.run(["show", "cart:cart.ts"])}\n` },
    { merge: "cart" },
  );
  const report = await remote.report();
  expect(report.order).toMatchObject({ land: ["pay", "cart"], treeSha: repository.sha("pay^{tree}") });
  expect(stepsOf(report)).toEqual({ pay: "land", cart: "wait" });
});

test("a broken branch is held, names its line, and troubles no other", async () => {
  const report = await reportOn(service, {
    main: { "a.ts": "export const a = 1;\n" },
    marked: {
      "b.ts": `${"<".repeat(7)} ours\nlet b = 1;\n${"=".repeat(7)}\nlet b = 2;\n${">".repeat(7)} theirs\n`,
      "c.txt": "x",
    },
    sound: { "a.ts": "export const a = 2;\n", "c.txt": "y" },
  });
  expect(report.order).toMatchObject({ land: ["sound"], held: [{ name: "marked", why: "broken" }] });
  expect(report.branches).toMatchObject([
    { next: { step: "fix", text: expect.stringContaining("b.ts:1") } },
    { next: { step: "land" }, unknown: [] },
  ]);
});

test("a branch that was merged before, and whose lines have changed since, is not told to land again", async () => {
  const repository = TestRepository.of({
    main,
    rebased: { "b.txt": "b" },
    squashed: edit({ 5: "x" }),
    half: { "d.txt": "d" },
  });
  repository.commit("rebased", { "c.txt": "c" });
  repository.commit("half", { "c.txt": "c" });
  const commits = [
    edit({ 3: "context" }),
    { "b.txt": "b" },
    { "c.txt": "c" },
    edit({ 3: "context", 5: "x" }),
  ].map((files) => repository.commit("main", files));
  repository.commit("main", { "b.txt": null, ...edit({ 3: "context", 5: "x, improved" }) });
  const report = await (await repository.registerWith(service)).report();
  expect(report.branches).toMatchObject([
    { name: "half", mergedAs: null, next: { step: "land" } },
    { name: "rebased", mergedAs: commits[2], landed: null, next: { step: "inspect" } },
    { name: "squashed", mergedAs: commits[3], landed: null, next: { step: "inspect" } },
  ]);
});

test("a break that stands in the base leads the terminal's report and the Markdown", async () => {
  const repository = TestRepository.of({
    main: { "cart.ts": "export function total() {}\n" },
    later: { "cart.ts": "export function sum() {}\n" },
  });
  repository.commit("main", { "pay.ts": 'import { total } from "./cart";\ntotal();\n' });
  const report = await (await repository.registerWith(service)).report();
  expect(JSON.stringify(renderReport(report).slice(1, 5))).toMatch(/Broken in main.*pay\.ts:1/);
  expect(reportMarkdown(report)).toMatch(/## Broken in the base\n\n- .*`pay\.ts:1`/);
});

describe("a suggestion", () => {
  test("comes after the names in prefer, and those that have landed or gone are named", async () => {
    const repository = conflicting(
      [..."abcxy"],
      ["ab", "bc", "xy"].map((edge) => [...edge]),
    );
    repository.commit("done", {}, { from: "main" });
    const remote = await repository.registerWith(service);
    expect((await remote.report()).choices).toMatchObject([
      { branches: ["a", "b", "c"], suggestion: { prefer: ["a", "c"] } },
      { branches: ["x", "y"], suggestion: { prefer: ["x"] } },
    ]);
    const suggested = await remote.report("?suggest=true");
    expect(stepsOf(suggested)).toMatchObject({ a: "land", b: "choose", c: "land", x: "land", y: "choose" });
    expect(suggested.choices.flatMap(({ suggestion }) => suggestion.prefer)).toEqual([]);
    expect((await remote.report("?suggest=true&prefer=gone,b,done")).order).toMatchObject({
      land: ["b", "x"],
      preferred: ["b", "x"],
      passedOver: [
        { name: "gone", why: "The remote has no such branch." },
        { name: "done", why: "It has landed." },
      ],
    });
  });

  test("holds one of two twins, and the branch that a winner builds on", async () => {
    const repository = TestRepository.of({
      main,
      rival: edit({ 1: "rival" }),
      "twin-1": edit({ 1: "x" }),
      "twin-2": edit({ 1: "x" }),
    });
    repository.commit("on-twin", { "b.txt": "b" }, { from: "twin-2" });
    const report = await (await repository.registerWith(service)).report("?suggest=true");
    expect(report.order.land).toEqual(["twin-1", "on-twin"]);
    expect(stepsOf(report)).toMatchObject({ rival: "choose", "twin-2": "duplicate" });
  });

  test.skipIf(!isCurrentGit())("is as large as brute force finds, and git lands it", async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const random = new Random(seed);
      const names = [..."abcdefgh"];
      const edges = names.flatMap((a) => names.filter((b) => a < b && random.percent(30)).map((b) => [a, b]));
      const sizes = Array.from({ length: 2 ** names.length }, (_, bits) => {
        const subset = names.filter((_, place) => (bits >> place) & 1);
        return edges.some((edge) => edge.every((name) => subset.includes(name))) ? 0 : subset.length;
      });
      const repository = conflicting(names, edges);
      const { order } = await (await repository.registerWith(service)).report("?suggest=true");
      expect(order.land, `seed ${seed}`).toHaveLength(Math.max(...sizes));
      expect(order.treeSha).toBe(landInOrder(repository.git, "main", order.land));
    }
  });
});

test("checks and reviews change the step and the suggestion, and never the order", async () => {
  const report = await conflicting([..."abc"], [["a", "b"]])
    .registerWith(service)
    .then((remote) => remote.report());
  const constraints = [
    { name: "a", needs: [], excludes: ["b"] },
    { name: "b", needs: [], excludes: ["a"] },
    { name: "c", needs: [], excludes: [] },
  ];
  const readiness = ({ checks = "green", ...pull }) => ({
    checks,
    checkNames: ["test"],
    pulls: [{ review: "approved", reviewers: ["kim"], ...pull }],
  });
  const given = (changes) => {
    const branches = new Map([..."abc"].map((name) => [name, readiness(changes[name] ?? {})]));
    return advise({ ...report, constraints }, { hasForge: true, branches });
  };
  for (const [c, step, words] of [
    [{}, "land", "number 1 of 1"],
    [{ checks: "red", draft: true }, "fix", "failed checks: test"],
    [{ review: "changes_requested" }, "fix", "requested by kim"],
    [{ checks: "pending", draft: true }, "wait", "not finished: test"],
    [{ checks: "unknown" }, "wait", "cannot be read"],
    [{ draft: true }, "review", "draft"],
    [{ review: "required" }, "review", "approval"],
    [{ review: "unknown" }, "review", "cannot be read"],
  ]) {
    const advised = given({ c });
    expect(branchOf(advised, "c").next).toMatchObject({ step, text: expect.stringContaining(words) });
    expect(advised.order).toEqual(report.order);
  }
  expect(stepsOf(advise({ ...report, constraints }, { hasForge: true, branches: new Map() })).c).toBe(
    "review",
  );
  expect(given({}).choices[0].suggestion.prefer).toEqual(["a"]);
  for (const a of [{ draft: true }, { checks: "pending" }, { review: "required" }])
    expect(given({ a }).choices[0].suggestion.prefer).toEqual(["b"]);
  expect(given({ a: { checks: "red" } }).choices).toMatchObject([
    { branches: ["b"], suggestion: { prefer: ["b"] } },
  ]);
  const choicesWith = (a, branches = new Map()) =>
    advise({ ...report, constraints: constraints.with(0, { ...constraints[0], ...a }) }, { branches })
      .choices;
  expect(choicesWith({ unfinishedPhase: true })[0].suggestion.prefer).toEqual(["b"]);
  const redRival = new Map([["b", readiness({ checks: "red" })]]);
  expect(choicesWith({ excludes: ["b", "c"] }, redRival)[0].suggestion.why).toContain("beside c");
  expect(choicesWith({ needs: [["b"]] }, redRival)[0].suggestion.why).toContain("builds on a branch");
});

test("a phase's branch, which is all merges, goes by its card's title", async () => {
  const repository = TestRepository.of({
    main: { ...main, ...boardOf(1) },
    "task/1-card": edit({ 1: "one" }),
  });
  repository.commit(PHASE_BRANCH, edit({ 1: "one" }), {
    from: "main",
    merge: "task/1-card",
    message: "Merge it",
  });
  const remote = await repository.registerWith(service);
  const { cards } = await remote.get("board");
  expect(branchOf(await remote.report(), PHASE_BRANCH).subject).toBe(
    cards.find(({ number }) => number === "10").title,
  );
});

test("a crowded report fits one screen, and says how to see the rest", async () => {
  const report = await (await crowd(128, { files: 100 }).registerWith(service)).report();
  const screen = renderReport(report);
  expect(screen.length).toBe(40);
  expect(screen.at(-1)).toContain("--all shows everything");
  const everything = JSON.stringify(renderReport(report, true));
  expect(report.branches.filter(({ name }) => !everything.includes(`"${name}"`))).toEqual([]);

  const unread = { checks: "unknown", checkNames: [], pulls: [], whyUnknown: "Set token." };
  const constraints = report.branches.map(({ name }) => ({ name, needs: [], excludes: [] }));
  const branches = new Map(report.branches.map(({ name }) => [name, unread]));
  const waiting = renderReport(advise({ ...report, constraints }, { hasForge: true, branches }));
  expect(waiting.length).toBeLessThanOrEqual(40);
  expect(JSON.stringify(waiting)).toContain("Its checks cannot be read. Set token.");
});
