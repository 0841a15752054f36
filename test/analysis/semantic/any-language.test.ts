/** What the semantic rules do in any language, and with data. */
import { describe, expect, test } from "vitest";
import { branchOf, reportOn, TestRepository } from "../../support/repository.ts";
import { append, GAP, prepend, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const code = `export function total() {}${GAP}export const zero = 0;\n`;
const main = { "a.ts": code };

describe("a use in a function that the other side moves code past", () => {
  const define = (name, lines, last = "") =>
    `def ${name}():\n${Array.from({ length: lines }, (_, at) => `    print("${name}", ${at})\n`).join("")}${last}`;
  // The merge keeps the one long function in place, and a diff keeps the many short ones.
  const short = (last) =>
    ["a", "b", "c", "d", "e"].map((name) => define(name, 4, `    ${last}("${name}")\n`));
  const oven = (...functions) => ({ "oven.py": functions.join("") });
  const bake = define("bake", 12);
  testSemanticConflicts(service, oven("def heat(): pass\n", bake, ...short("str")), [
    [
      "is found",
      oven("def warm(): pass\n", ...short("repr"), bake),
      { "oven.py": ['print("bake", 6)', "heat()"] },
      "missing_symbol heat",
    ],
  ]);
});

describe("data and numbered files", () => {
  const data = {
    "a.json": `{\n  "one": { "x": 1 },${GAP}  "two": {\n    "y": 2\n  }\n}\n`,
    "a.yml": `one: 1${GAP}two: 2\n`,
    "a.toml": `one = 1${GAP}two = 2\n`,
    "migrations/0001_start.sql": "",
    "tasks/to-do/7-old.md": "# Old\n",
  };
  const first = { "a.json": ['  "one"', '  "key": 1,\n  "one"'] };
  testSemanticConflicts(service, data, [
    ["a JSON key twice", first, { "a.json": ["  }\n}", '  },\n  "key": 2\n}'] }, "duplicate_definition key"],
    ["not at two depths", first, { "a.json": ['"y": 2', '"y": 2, "key": 2'] }],
    [
      "a YAML key twice",
      { "a.yml": prepend("key: 1\n") },
      { "a.yml": append("key: 2\n") },
      "duplicate_definition key",
    ],
    ["not in two documents", { "a.yml": prepend("key: 1\n") }, { "a.yml": append("---\nkey: 2\n") }],
    [
      "a TOML key twice",
      { "a.toml": prepend("key = 1\n") },
      { "a.toml": append("key = 2\n") },
      "duplicate_definition key",
    ],
    ["not in two tables", { "a.toml": prepend("key = 1\n") }, { "a.toml": append("[more]\nkey = 2\n") }],
    [
      "two migrations of one number",
      { "migrations/0002_a.sql": "a" },
      { "migrations/0002_b.sql": "b" },
      "sequence_clash 2",
    ],
    [
      "two cards of one number",
      { "tasks/to-do/8-a.md": "a" },
      { "tasks/backlog/08-b.md": "b" },
      "sequence_clash 8",
    ],
    ["not two numbers", { "migrations/0002_a.sql": "a" }, { "migrations/0003_b.sql": "b" }],
    ["not two folders", { "migrations/0002_a.sql": "a" }, { "other/migrations/0002_b.sql": "b" }],
    [
      "not the halves of one migration",
      { "migrations/0002_a.up.sql": "a" },
      { "migrations/0002_a.down.sql": "b" },
    ],
    ["not dated posts", { "posts/2026-01-31-a.md": "a" }, { "posts/2026-01-31-b.md": "b" }],
  ]);
});

test("a finding has one sentence, and the line on each branch", async () => {
  const key = "function key() {}\n";
  const { pairs } = await reportOn(service, {
    main,
    top: { "a.ts": key + code },
    end: { "a.ts": code + key },
  });
  expect(pairs).toMatchObject([{ classification: "semantic_conflict", paths: [] }]);
  expect(pairs[0].findings).toEqual([
    {
      kind: "duplicate_definition",
      fix: {
        branch: "top",
        path: "a.ts",
        line: 1,
        text: "At a.ts:1 of top, rename this key, or remove it if the other one serves.",
        to: null,
      },
      symbol: "key",
      message: "end adds key to a.ts, and top adds another key at another place there.",
      locations: [
        { branch: "end", path: "a.ts", line: 6 },
        { branch: "top", path: "a.ts", line: 1 },
      ],
    },
  ]);
});

test("a branch that conflicts with the base answers for its own work, and not for its age", async () => {
  const repository = TestRepository.of({
    main,
    old: { "a.ts": "export const zero = 1;\n" },
    later: { "a.ts": `${code}export const one = 1;\n` },
  });
  repository.commit("uses-one", { "b.ts": 'import { one } from "./a";\n' }, { from: "main" });
  repository.commit("uses-total", { "c.ts": 'import { total } from "./a";\n' }, { from: "main" });
  const report = await (await repository.registerWith(service)).report();
  expect(branchOf(report, "old").baseConflicts).toEqual(["a.ts"]);
  expect(report.pairs).toMatchObject([{ right: "uses-total", findings: [{ symbol: "total" }] }]);
});

test("a stack does not clash with itself", async () => {
  const repository = TestRepository.of({
    main,
    first: { "a.ts": `${code}function key() {}\n`, "migrations/2_a.sql": "" },
  });
  repository.commit("second", { "b.ts": "" }, { from: "first" });
  const { pairs } = await (await repository.registerWith(service)).report();
  expect(pairs).toMatchObject([{ classification: "ordered_after", after: "second" }]);
});

test.each([
  ["symbol", { "a.ts": `${code}export const one = 1;\n` }, { "b.ts": 'import { one } from "./a";\n' }],
  ["file", { "c.ts": "export {};\n" }, { "b.ts": 'import "./c";\n' }],
  ["Python module", { "c.py": "one = 1\n" }, { "b.py": "from c import one\n" }],
  ["Go function", { "c.go": "package p\nfunc one() {}\n" }, { "b.go": "package p\nvar f = one\n" }],
])("a branch lands after the one whose new %s it uses", async (_, provider, consumer) => {
  const remote = await TestRepository.of({ main, provider, consumer }).registerWith(service);
  expect(await remote.report()).toMatchObject({
    pairs: [{ after: "consumer" }],
    order: { land: ["provider", "consumer"] },
  });
  const { body } = await service.post("/v1/portfolios", await remote.get("evidence"));
  expect(body.candidates[0]).toMatchObject({ name: "consumer", recommendation: "merge_after" });
});

describe("source that cannot be read is unknown, and named", () => {
  test.each(
    [
      ["b.ts", "export const = ;\n", "does not parse at line 1"],
      ["b.py", "x = 1\ndef (:\n", "does not parse at line 2"],
      ["b.go", "package p\nfunc (\n", "does not parse"],
      ["b.zig", "fn main() void {}\n", "Zig source is not read"],
      ["b.js", `//${"x".repeat(8 * 2 ** 20)}`, "larger than 8 MiB"],
      ["b.js", "a+".repeat(200_000), "too many to parse"],
      ["b.js", `${"[".repeat(50_000)}${"]".repeat(50_000)}`, "nested too deeply"],
    ].map(([path, text, why]) => ({ path, text, why })),
  )("$path: $why", async ({ path, text, why }) => {
    const report = await reportOn(service, { main, odd: { [path]: text }, prose: { "README.md": "Hello" } });
    expect(branchOf(report, "odd")).toMatchObject({
      recommendation: "manual_review",
      unknown: [{ path, why: expect.stringContaining(why) }],
    });
    expect(branchOf(report, "prose").recommendation).toBe("merge_ready");
    // Only a proven syntax error holds a branch back.
    expect(report.order.land).toEqual(why.startsWith("does not parse") ? ["prose"] : ["odd", "prose"]);
  });

  test.each(["[{}]", "[[]]", "null", '{"dependencies": [{}]}', '{"dependencies": {"a"}}'])(
    "a package.json of %s fails no report",
    async (text) => {
      const report = await reportOn(service, { main, odd: { "fixture/package.json": text } });
      expect(report.order.land).toEqual(["odd"]);
    },
  );
});

test("a fingerprint does not depend on what was cached", async () => {
  const repository = TestRepository.of({
    main,
    one: { "a.ts": "" },
    two: { "b.ts": 'import { total } from "./a";\n' },
  });
  const warm = await repository.registerWith(service);
  await warm.report("?branches=two");
  await warm.report();
  repository.commit("main", { "c.ts": 'import { zero } from "./a";\n' });
  const cold = await repository.registerWith(service);
  expect({ ...(await warm.get("evidence")), repository: "" }).toEqual({
    ...(await cold.get("evidence")),
    repository: "",
  });
});
