import { describe, expect, test } from "vitest";
import { comparePortfolio, landInOrder } from "../../bench/oracle/compare-portfolio.ts";
import { isCurrentGit } from "../../bench/oracle/git.ts";
import { addRandomHistory } from "../../bench/oracle/random-history.ts";
import { Report } from "../../src/analysis/report/schema.ts";
import { BRANCH_FILES_MAX } from "../../src/limits.ts";
import { branchOf, lines, reportOn, TestRepository } from "../support/repository.ts";
import { succeeded, useService } from "../support/service.ts";

const service = useService();
const main = { "a.txt": lines() };
const edit = (edits) => ({ "a.txt": lines(edits) });
const names = ({ branches }) => branches.map(({ name }) => name);

/** The document, once the evidence behind it has passed every input rule and given the same one. */
async function checkedDocument(remote) {
  const document = await remote.get("portfolio");
  const projected = await service.post(
    `/v1/portfolios?generatedAt=${document.generatedAt}`,
    await remote.get("evidence"),
  );
  expect(succeeded(projected)).toEqual(document);
  return document;
}

describe("candidates", () => {
  const files = {
    main,
    "work/a": { a: "a" },
    "work/old": { b: "b" },
    "config/x": { c: "c" },
    board: { d: "d" },
    other: { e: "e" },
  };

  test("none is no error", async () => {
    const repository = TestRepository.of({ main });
    const remote = await repository.registerWith(service);
    expect(await remote.report()).toMatchObject({
      branches: [],
      pairs: [],
      order: { land: [], held: [], treeSha: repository.sha("main^{tree}") },
    });
    expect((await checkedDocument(remote)).candidates).toEqual([]);
  });

  test("follow the settings, and the query narrows them", async () => {
    const settings = { branches: { exclude: ["*/old"] }, board: { branch: "board" } };
    const remote = await TestRepository.of(files).registerWith(service, settings);
    expect(names(await remote.report())).toEqual(["config/x", "other", "work/a"]);
    await service.patch(remote.path, { compaction: { branches: ["agents/*"] } });
    expect(names(await remote.report())).toEqual(["other", "work/a"]);
    expect(names(await remote.report("?branches=other"))).toEqual(["other"]);
    expect(await remote.report("?base=other&branches=work/a")).toMatchObject({
      base: { name: "other" },
      branches: [{ behindBy: 1 }],
    });
    expect((await service.get(`${remote.path}/report?branches=nope`)).problem.code).toBe("branch_not_found");
  });

  test("past 128 the document keeps the newest, and the report keeps all", async () => {
    const repository = TestRepository.of({ main });
    const parents = [repository.sha("main")];
    repository.git.import((stream) => {
      for (let index = 0; index < 130; index++)
        stream.commit({
          branch: `b${index}`,
          parents,
          time: 1_800_000_000 + index,
          files: [[`f${index}`, { mode: "100644", content: `${index}` }]],
        });
    });
    const remote = await repository.registerWith(service);
    const { body, headers } = await service.get(`${remote.path}/portfolio`);
    expect(headers.get("Branchyard-Omitted")).toBe("2");
    expect(body.candidates.filter(({ name }) => /^b[012]$/.test(name))).toMatchObject([{ name: "b2" }]);
    expect((await remote.report()).order.land).toHaveLength(130);
  });
});

test("the ETag is the fingerprint, and holds until a branch moves", async () => {
  const repository = TestRepository.of({ main, one: edit({ 1: "x" }) });
  const { path } = await repository.registerWith(service);
  const { body, headers } = await service.get(`${path}/portfolio`);
  expect(headers.get("ETag")).toBe(`"${body.fingerprint}"`);
  const again = () => service.get(`${path}/portfolio`, { headers: { "If-None-Match": headers.get("ETag") } });
  expect((await again()).status).toBe(304);
  repository.commit("one", edit({ 1: "y" }));
  expect((await again()).status).toBe(200);
});

describe("landed work", () => {
  test("is known by ancestry, by a merge that changes nothing, or by its patch", async () => {
    const repository = TestRepository.of({
      main,
      merged: { m: "m" },
      squashed: { s: "s" },
      picked: edit({ 1: "x" }),
    });
    repository.commit("main", { m: "m" }, { merge: "merged" });
    for (const files of [{ s: "s" }, edit({ 1: "x" }), edit({ 1: "x, then more" })])
      repository.commit("main", files);
    const report = await (await repository.registerWith(service)).report();
    expect(report.branches).toMatchObject([
      { name: "merged", recommendation: "stale", landed: { by: "ancestry" } },
      { name: "picked", recommendation: "stale", landed: { by: "patch-id" }, baseConflicts: ["a.txt"] },
      { name: "squashed", recommendation: "stale", landed: { by: "same-tree" } },
    ]);
    expect(report.order).toMatchObject({ land: [], held: [] });
  });

  test.each([
    ["alone", main],
    ["inside a larger commit", { ...main, other: "other" }],
  ])("is not work that was reverted %s", async (_, revert) => {
    const repository = TestRepository.of({ main, picked: edit({ 1: "x" }), later: edit({ 1: "x" }) });
    repository.commit("main", revert);
    expect((await (await repository.registerWith(service)).report()).branches[0].landed).toBeNull();
  });

  test("is blamed by no pair, nor awaited by the branch stacked on it", async () => {
    const repository = TestRepository.of({ main, first: edit({ 1: "x" }), later: edit({ 1: "x" }) });
    repository.commit("second", edit({ 1: "x", 9: "y" }), { from: "first" });
    const report = await (await repository.registerWith(service)).report();
    expect(report).toMatchObject({ pairs: [], order: { land: ["second"], held: [] } });
  });
});

describe("pairs", () => {
  test("do not blame a branch for what the base did", async () => {
    const repository = TestRepository.of({ main, old: edit({ 1: "old" }), later: edit({ 1: "main" }) });
    repository.commit("new", { b: "b" }, { from: "main" });
    const report = await (await repository.registerWith(service)).report();
    expect(report).toMatchObject({
      pairs: [],
      order: { land: ["new"], held: [{ name: "old", why: "base_conflict" }] },
    });
  });

  test("that differ only in white space are no twins", async () => {
    const report = await reportOn(service, {
      main,
      one: { "b.yml": "a:\n  b: 1\n" },
      two: { "b.yml": "a:\nb: 1\n" },
    });
    expect(report.branches.map(({ patchId }) => patchId)).toEqual([null, null]);
    expect(report.pairs[0].classification).toBe("textual_conflict");
  });

  test("that are stacked are ordered, with a relation to cite", async () => {
    const repository = TestRepository.of({ main, z: edit({ 1: "x" }) });
    repository.commit("a", edit({ 1: "xx" }), { from: "z" });
    const remote = await repository.registerWith(service);
    expect(await remote.report()).toMatchObject({
      pairs: [{ classification: "ordered_after", after: "a" }],
      order: { land: ["z", "a"] },
    });
    const [{ ordering, orderingEvidence }] = (await checkedDocument(remote)).interactions;
    expect([ordering, orderingEvidence.relationIds]).toEqual([
      "left_after_right",
      [`stack:${repository.sha("z")}`],
    ]);
  });
});

describe("the landing order", () => {
  const files = { main, one: edit({ 1: "one" }), two: edit({ 1: "two" }), free: edit({ 9: "free" }) };

  test("holds both rivals, until a person prefers one", async () => {
    const repository = TestRepository.of(files);
    repository.commit("on-two", { b: "b" }, { from: "two" });
    const remote = await repository.registerWith(service);
    const report = Report.parse(await remote.report());
    expect(report.order.land).toEqual(["free"]);
    expect(report.order.held.find(({ name }) => name === "one")).toMatchObject({
      why: "conflict",
      with: ["on-two", "two"],
    });
    expect(report.hotFiles).toEqual([{ path: "a.txt", branches: 4 }]);
    expect((await remote.report("?prefer=on-two")).order).toMatchObject({
      land: ["two", "on-two", "free"],
      held: [{ name: "one" }],
    });
    expect((await remote.report("?prefer=one,two")).order.land).toEqual(["one", "free"]);
  });

  test("lands one of two twins", async () => {
    const { order } = await reportOn(service, { main, one: edit({ 1: "x" }), two: edit({ 1: "x" }) });
    expect(order).toMatchObject({ land: ["one"], held: [{ name: "two", why: "duplicate", with: ["one"] }] });
  });

  test("holds the branch that completes a break of three", async () => {
    const { pairs, order } = await reportOn(service, {
      main: {
        "a.ts": "export const x = 1;\n",
        "b.ts": "export const x = 1;\n",
        "all.ts": 'export * from "./a";\nexport * from "./b";\n',
      },
      "drop-a": { "a.ts": "export {};\n" },
      "drop-b": { "b.ts": "export {};\n" },
      use: { "use.ts": 'import { x } from "./all";\n' },
    });
    expect(pairs).toEqual([]);
    expect(order).toMatchObject({
      land: ["drop-a", "drop-b"],
      held: [{ name: "use", why: "rehearsal_conflict" }],
    });
  });

  test.skipIf(!isCurrentGit())("ends at the tree that git ends at", async () => {
    const repository = TestRepository.of({
      ...files,
      late: edit({ 15: "late" }),
      later: edit({ 20: "main" }),
    });
    const { order } = await (await repository.registerWith(service)).report("?prefer=two");
    expect(order.land).toHaveLength(3);
    expect(order.treeSha).toBe(landInOrder(repository.git, "main", order.land));
  });
});

test("with the semantic rules off, git's verdicts stand and nothing is ready", async () => {
  const report = await reportOn(
    service,
    { main, one: edit({ 1: "x" }), two: edit({ 1: "y" }), free: { b: "b" } },
    "?semantic=false",
  );
  expect(report.pairs).toMatchObject([{ classification: "textual_conflict" }]);
  expect(branchOf(report, "free")).toMatchObject({
    recommendation: "manual_review",
    semanticEvidence: "unknown",
  });
});

test("with the semantic rules off, a branch of too many files has no conflict of meaning either", async () => {
  const notes = Array.from({ length: BRANCH_FILES_MAX }, (_, index) => [`notes/${index}.txt`, "x"]);
  const branches = {
    main,
    huge: { "db/migrations/0002_a.sql": "a", ...Object.fromEntries(notes) },
    small: { "db/migrations/0002_b.sql": "b" },
  };
  const remote = await TestRepository.of(branches).registerWith(service);
  const clashes = async (query) =>
    (await remote.report(query)).pairs.filter(({ classification }) => classification === "semantic_conflict");
  expect(await clashes("")).toHaveLength(1);
  expect(await clashes("?semantic=false")).toEqual([]);
});

test("a branch that is too large to check is told so in words", async () => {
  const notes = Array.from({ length: BRANCH_FILES_MAX + 1 }, (_, index) => [`notes/${index}.txt`, "x"]);
  const remote = await TestRepository.of({ main, huge: Object.fromEntries(notes) }).registerWith(service);
  expect(branchOf(await remote.report(), "huge")).toMatchObject({
    unknown: [{ path: "." }],
    next: { step: "land", cause: "not fully checked: the whole change" },
  });
  const { text } = await service.get(`${remote.path}/report`, { headers: { Accept: "text/markdown" } });
  expect(text).toContain("`huge`, `the whole change`: the branch changes more than");
});

test("versions of a long file, which the host sends as deltas of each other, are each read whole", async () => {
  const text = Array.from({ length: 30_000 }, (_, index) => `entry ${index} of a long list\n`).join("");
  const edit = (...changes) => ({
    "list.txt": changes.reduce((all, [index, to]) => all.replace(`entry ${index} `, `${to} `), text),
  });
  const repository = TestRepository.of({
    main: edit(),
    a: edit([100, "a"]),
    b: edit([100, "b"], [29_000, "b"]),
    c: edit([15_000, "c"]),
    d: edit([20_000, "d"], [29_000, "d"]),
  });
  repository.git.run(["repack", "-adfq"]);
  const { pairs } = await (await repository.registerWith(service)).report();
  expect(pairs.map(({ left, right, paths }) => `${left} ${right} ${paths}`)).toEqual([
    "a b list.txt",
    "b d list.txt",
  ]);
});

test("in Markdown, names and paths stay text", async () => {
  const path = "<img src=x>|`\n# [a](b).txt";
  const { path: route } = await TestRepository.of({
    main,
    "<b>one</b>": { [path]: "x" },
    "a|b": { [path]: "y" },
  }).registerWith(service);
  const { text, headers } = await service.get(`${route}/report`, { headers: { Accept: "text/markdown" } });
  expect(headers.get("Content-Type")).toBe("text/markdown; charset=utf-8");
  expect(text).toContain("- `<b>one</b>` and `a|b` in ``");
  expect(text).toContain("| a\\|b | conflict |");
  expect(text.replace(/(`+).*?[^`]\1(?!`)|\\./g, "")).not.toMatch(/[<>[]|^# (?!Branches)/m);
});

test.skipIf(!isCurrentGit()).each([0, 1, 2, 3, 4])(
  "random branches get git's verdicts and valid evidence (batch %i)",
  async (batch) => {
    for (let seed = 10 * batch; seed < 10 * batch + 10; seed++) {
      const repository = new TestRepository();
      const withAttributes = batch === 4;
      repository.git.import((stream) =>
        addRandomHistory(stream, seed, ["main", "a", "b", "c", "d", "e"], withAttributes),
      );
      const remote = await repository.registerWith(service);
      await checkedDocument(remote);
      const { disagreements } = comparePortfolio(
        repository.git,
        await remote.get("evidence"),
        await remote.report(),
      );
      expect(disagreements, `seed ${seed}`).toEqual([]);
    }
  },
);
