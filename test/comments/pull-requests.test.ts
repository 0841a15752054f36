/** The comment on each pull request, against stand-ins for GitHub and GitLab. Gitea is tested with the other servers. */
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, test } from "vitest";
import { updateComments } from "../../src/features/comments/update.ts";
import { COMMENT_MARKER, commentsFor } from "../../src/features/comments/wording.ts";
import { connectForge } from "../../src/forge/kinds/index.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { OWN_ID, startForge } from "../support/forge.ts";
import { succeeded, useService } from "../support/service.ts";

const service = useService();
const MINUTE = 60_000;
const writesTo = (forge) =>
  forge.requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("/graphql")).length;

test.each([
  ["github", "#"],
  ["gitlab", "!"],
])("on %s, cron posts one comment, edits it, and finds it again in erased storage", async (kind, sign) => {
  const forge = await startForge(kind);
  const settings = { ...forge.settings, forge: { ...forge.settings.forge, comments: true } };
  const repo = await BoardRepo.open(service, {}, forge.settings);
  const { repository, remote } = repo;
  const tick = () => service.post("/v1/tick", {});
  const own = (pull) =>
    forge.comments
      .filter((comment) => comment.by === OWN_ID && comment.pull === pull)
      .map(({ body }) => body);
  for (const [index, head] of ["one", "two", "apart"].entries()) {
    const sha = repository.commit(head, { [head === "apart" ? head : "notes.txt"]: head }, { from: "main" });
    forge.pulls.push({ number: index + 1, head, base: "main", state: "open", sha });
  }
  repository.commit("gh-pages", { "index.html": "" }, { from: null });
  // A whole page of another user's, each made to look like ours.
  for (let id = 1; id <= 30; id++) forge.comments.push({ id, pull: 1, by: 99, body: COMMENT_MARKER });
  await tick();
  expect(writesTo(forge)).toBe(0);

  succeeded(await service.patch(remote.path, { forge: { comments: true } }));
  await expect
    .poll(() => tick().then(() => [1, 2, 3].map(own)), { timeout: 60_000 })
    .toEqual([
      [expect.stringContaining(`- ${sign}2, \`two\`\n  - Git cannot merge \`notes.txt\`.`)],
      [expect.stringContaining(`- ${sign}1, \`one\``)],
      [],
    ]);
  await service.delete(remote.path);
  succeeded(await service.put(remote.path, { url: remote.url, ...settings }));
  await tick();
  expect(writesTo(forge)).toBe(2);

  const after = async (files, words) => {
    repository.commit("two", files);
    await expect
      .poll(() => tick().then(() => own(2)), { timeout: 60_000 })
      .toEqual([expect.stringContaining(words)]);
  };
  await after({ "notes.txt": "one\n", "a.ts": "export function (" }, "is not known");
  repository.commit("one", { "b.ts": 'import { total } from "./a";\ntotal();\n' });
  await after({ "a.ts": "export function sum() {}\n" }, "The merge is clean, but breaks: `two ");
  await after({ "a.ts": "export function total() {}\n" }, "are gone");
  expect([own(1), own(3)]).toEqual([[expect.stringContaining("are gone")], []]);
  expect(forge.comments.filter(({ body }) => body === COMMENT_MARKER)).toHaveLength(30);
  await service.delete(remote.path);
});

test("the setting needs a forge", async () => {
  const { problem } = await service.put("/v1/repos/acme/plain", {
    url: "https://git.example/shop.git",
    forge: { comments: true },
  });
  expect(problem.detail).toContain("forge.comments needs a forge");
});

/** Branch `b<n>` has pull request n, and conflicts with the base in `paths`. */
function reportOf(paths, { count = 1, ...more } = {}) {
  const branches = Array.from({ length: count }, (_, index) => ({
    name: `b${index + 1}`,
    pullRequests: [index + 1],
    baseConflicts: paths,
    findings: [],
    reasons: [],
    next: { step: "update" },
    unknown: [],
    broken: [],
  }));
  return { base: { name: "main" }, branches, pairs: [], omitted: [], ...more };
}

describe("with a clock of its own", () => {
  async function open() {
    const forge = await startForge("github");
    const address = {
      forge: "github",
      forgeApi: forge.api,
      url: `${forge.api}/acme/shop.git`,
      token: "token",
    };
    const state = { nowMs: 0, memory: {}, notices: [] };
    const ports = {
      forge: connectForge(address, { untilMs: 0 }),
      repositoryAddress: "here",
      now: () => state.nowMs,
      readRecords: () => state.memory,
      writeRecords: (memory) => Object.assign(state, { memory }),
      file: (notice) => state.notices.push(notice),
    };
    const update = (report, minutes = 0) => {
      state.nowMs += minutes * MINUTE;
      return updateComments(report, ports);
    };
    return { forge, state, update };
  }

  test("a post that lands after its reply was lost is not made again", async () => {
    const { forge, update } = await open();
    forge.intercept = ({ method }) => (method === "POST" ? [504, {}] : undefined);
    await expect(update(reportOf(["a"]))).rejects.toThrow("HTTP 504");
    const { body } = forge.requests.at(-1).body;
    forge.intercept = undefined;
    await update(reportOf(["a"]), 1);
    forge.comments.push({ id: 1, pull: 1, by: OWN_ID, body });
    await update(reportOf(["a"]), 1);
    expect([forge.comments.length, writesTo(forge)]).toEqual([1, 1]);
    forge.requests.length = 0;
    await update(reportOf(["a"]), 1);
    expect(forge.requests).toEqual([]);
  });

  test("an edit whose reply was lost is undone when the conflict comes back as it was", async () => {
    const { forge, update } = await open();
    await update(reportOf(["a"]));
    forge.intercept = ({ method, body }) =>
      method === "PATCH" ? Object.assign(forge.comments[0], body) && [502, {}] : undefined;
    await expect(update(reportOf([]))).rejects.toThrow("HTTP 502");
    forge.intercept = undefined;
    await update(reportOf(["a"]), 2);
    expect(forge.comments).toMatchObject([{ body: expect.stringContaining("`a`") }]);
  });

  test("ten are written at once, and those that are refused crowd no other out", async () => {
    const { forge, state, update } = await open();
    forge.intercept = ({ method, path }) =>
      method === "POST" && Number(path.split("/")[2]) <= 10 ? [403, { message: "Locked" }] : undefined;
    const counts = [];
    for (const minutes of [0, 20, 0]) {
      await update(reportOf(["a"], { count: 22 }), minutes);
      counts.push(forge.comments.length);
    }
    expect(counts).toEqual([0, 10, 12]);
    expect([new Set(state.notices.map(({ key }) => key)).size, state.notices[0].body]).toEqual([
      1,
      expect.stringContaining("Locked"),
    ]);
  });

  test("an app's token, which GitHub refuses at /user, finds its own comment too", async () => {
    const { forge, update } = await open();
    forge.intercept = ({ path }) => (path === "/user" ? [403, {}] : undefined);
    for (const path of ["a", "b"]) await update(reportOf([path]));
    expect(forge.comments).toMatchObject([{ body: expect.stringContaining("`b`") }]);
  });
});

test("conflicts are not gone while a branch is left out", () => {
  const omitted = [{ name: "pull/9", why: "The git host would not send its commit." }];
  expect(commentsFor(reportOf([], { omitted }), "#")[0].body()).toContain("is not known");
});

test("conflicts are not gone while their markers are left in", () => {
  const report = reportOf([]);
  report.branches[0].broken = [{ path: "prices.csv", line: 4, why: "it has conflict markers" }];
  expect(commentsFor(report, "#")[0].body()).toContain(
    "is broken, so whether it still conflicts is not known.** See `prices.csv:4 (",
  );
});

test("text from a branch stands only in code, and a comment stays within GitHub's limit", () => {
  const evil = `evil @all closes #1\` \n/close <!-- [x](y) ${"`".repeat(200)} evil ${"😀".repeat(5000)}`;
  const findings = [{ message: evil, locations: [{ path: evil, line: 1 }], fix: { text: evil } }];
  const pair = { left: "b1", right: evil, classification: "textual_conflict", paths: [evil], findings };
  const report = reportOf(Array(500).fill(evil), {
    base: { name: `${evil} base` },
    pairs: Array(500).fill(pair),
  });
  const body = commentsFor(report, "#")[0].body();
  const prose = (node) =>
    node.type === "inlineCode" ? "" : (node.value ?? node.children.map(prose).join(""));
  expect(prose(fromMarkdown(body))).not.toMatch(/evil|close|😀/u);
  expect(body).toMatch(/evil.*And 490 more.*And \d+ more/s);
  expect(body).not.toMatch(/@\w|#\d|^\//m);
  expect([body.length < 65_536, body.isWellFormed()]).toEqual([true, true]);
});
