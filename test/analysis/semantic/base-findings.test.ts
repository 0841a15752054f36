/** The breaks that stand in the base because two branches both got in. */
import { describe, expect, test } from "vitest";
import { Report } from "../../../src/analysis/report/schema.ts";
import { BASE_COMMITS_MAX } from "../../../src/limits.ts";
import { TestRepository } from "../../support/repository.ts";
import { GAP } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const cart = (name, more = "") => ({
  "cart.ts": `export function ${name}() {}${GAP}${more}export const zero = 0;\n`,
});
const receipt = (name) => `import { ${name} } from "./cart";\n${name}();\n`;
const changes = { rename: cart("sum"), use: { "receipt.ts": receipt("total") } };

const findingsOf = async (remote, query) => Report.parse(await remote.report(query)).base.findings;

function addCommits(repository, count) {
  let parents = [repository.sha("main")];
  repository.git.import((stream) => {
    for (let index = 0; index < count; index++) {
      const files = [["notes.txt", { mode: "100644", content: `${count} ${index}` }]];
      parents = [stream.commit({ branch: "main", parents, time: 1_700_001_000 + index, files })];
    }
  });
}

const METHODS = {
  merge: (repository, name) => repository.commit("main", changes[name], { merge: name, message: name }),
  squash: (repository, name) => repository.commit("main", changes[name], { message: name }),
  rebase(repository, name) {
    repository.commit("main", { [`${name}.md`]: "Before" });
    const sha = METHODS.squash(repository, name);
    repository.commit("main", { [`${name}.md`]: "After" });
    return sha;
  },
};

describe.each(Object.keys(METHODS))("two branches that get in by %s", (method) => {
  test.each([
    ["rename", "use"],
    ["use", "rename"],
  ])("%s and then %s, are a finding until the base is mended", async (...order) => {
    const repository = TestRepository.of({ main: cart("total"), ...changes });
    const remote = await repository.registerWith(service);
    const commits = order.map((subject) => ({ sha: METHODS[method](repository, subject), subject }));
    const [rename, use] = ["rename", "use"].map((name) => commits[order.indexOf(name)].sha.slice(0, 7));
    expect(await findingsOf(remote)).toEqual([
      {
        kind: "missing_symbol",
        fix: {
          branch: "main",
          path: "receipt.ts",
          line: 1,
          text: "At receipt.ts:1 of main, use sum in place of total.",
          to: "sum",
        },
        symbol: "total",
        message: `${rename} (rename) removes or renames total in cart.ts, and ${use} (use) adds a use of it.`,
        locations: [
          { branch: "main", path: "cart.ts", line: 1 },
          { branch: "main", path: "receipt.ts", line: 1 },
        ],
        commits,
      },
    ]);
    repository.commit("main", { "receipt.ts": receipt("sum") });
    expect(await findingsOf(remote)).toEqual([]);
  });
});

test("a break is mended by a `declare module` that gives the name back", async () => {
  const repository = TestRepository.of({ main: cart("total") });
  const remote = await repository.registerWith(service);
  for (const name of ["rename", "use"]) METHODS.squash(repository, name);
  expect(await findingsOf(remote)).toMatchObject([{ symbol: "total" }]);
  repository.commit("main", {
    "old.ts": 'export {};\ndeclare module "./cart" {\n  export function total(): void;\n}\n',
  });
  expect(await findingsOf(remote)).toEqual([]);
});

test("a break is followed through later edits and a move, for 50 commits", async () => {
  const repository = TestRepository.of({ main: cart("total") });
  const remote = await repository.registerWith(service);
  METHODS.squash(repository, "rename");
  addCommits(repository, 20);
  repository.commit("main", cart("sum", "export const one = 1;\n"));
  const sha = METHODS.squash(repository, "use");
  repository.commit("main", { "receipt.ts": null, "bill.ts": `//\n${receipt("total")}` });
  addCommits(repository, BASE_COMMITS_MAX - 2);
  expect(await findingsOf(remote)).toMatchObject([
    {
      locations: [{ path: "cart.ts" }, { path: "bill.ts", line: 2 }],
      commits: [{ subject: "rename" }, { sha }],
    },
  ]);
  expect(await findingsOf(remote, "?semantic=false")).toEqual([]);
  addCommits(repository, 1);
  expect(await findingsOf(remote)).toEqual([]);
});

test.each([0, 70])(
  "an old branch can break a file that has long been unchanged, among %i others",
  async (length) => {
    const others = Array.from({ length }, (_, index) => [`other${index}.ts`, ""]);
    const later = { ...changes.use, ...Object.fromEntries(others) };
    const repository = TestRepository.of({ main: cart("total"), rename: changes.rename, later });
    addCommits(repository, BASE_COMMITS_MAX + 10);
    const sha = METHODS.merge(repository, "rename");
    expect(await findingsOf(await repository.registerWith(service))).toMatchObject([
      { message: expect.stringContaining(`main before ${sha.slice(0, 7)} adds a use`), commits: [{ sha }] },
    ]);
  },
);

test("what one commit breaks alone is no finding, and neither is a global", async () => {
  const repository = TestRepository.of({ main: { ...cart("total"), ...changes.use } });
  repository.commit("main", { "receipt.ts": `// A comment.\n${receipt("total")}` });
  repository.commit("main", changes.rename);
  repository.commit("main", { "other.ts": `${receipt("never")}describe();\n` });
  expect(await findingsOf(await repository.registerWith(service))).toEqual([]);
});

test("a commit that changes a function, and miscalls it on purpose, blames no earlier one", async () => {
  const check = (parameters) => ({ "check.ts": `export function check(${parameters}) {}\n` });
  const repository = TestRepository.of({ main: check("a?"), later: check("token?") });
  const miscall = 'import { check } from "./check";\n// @ts-expect-error\ncheck();\n';
  repository.commit("main", { ...check("token"), "check.test.ts": miscall });
  expect(await findingsOf(await repository.registerWith(service))).toEqual([]);
});

test.each([
  ["", 1],
  ["# This file is autogenerated by pip-compile\n", 0],
])("a package that leaves a list headed %j makes %i findings", async (header, count) => {
  const list = (packages) => ({ "requirements.txt": header + packages });
  const repository = TestRepository.of({ main: list("colorama==1\n"), later: list("") });
  repository.commit("main", { "a.py": "import colorama\nimport os\n" });
  expect(await findingsOf(await repository.registerWith(service))).toHaveLength(count);
});

test("the base is not read again when only a branch moves", async () => {
  const repository = TestRepository.of({ main: cart("total"), rename: changes.rename });
  for (const name of ["rename", "use"]) METHODS.squash(repository, name);
  const remote = await repository.registerWith(service);
  const findings = await findingsOf(remote);
  repository.delete("rename");
  remote.requests.length = 0;
  expect(await findingsOf(remote)).toEqual(findings);
  expect(remote.requests.length).toBeLessThanOrEqual(2);
});

test("a commit is not blamed for what a later one, which rewrote its line, did to the same file", async () => {
  const repository = TestRepository.of({
    main: { "cart.ts": cart("total", "export const one = 0;\n")["cart.ts"] },
  });
  const remote = await repository.registerWith(service);
  repository.commit("main", cart("total", "export const one = 1;\n"), { message: "innocent" });
  const note = (text) => ({ "notes.txt": text });
  repository.commit(
    "main",
    { ...cart("sum", "export const one = 2;\n"), ...note("new") },
    { message: "rename" },
  );
  repository.commit("main", { ...changes.use, ...note("newer") }, { message: "use, knowing of the rename" });
  expect(await findingsOf(remote)).toEqual([]);
});
