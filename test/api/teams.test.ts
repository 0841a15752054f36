import { expect, test } from "vitest";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { commandFor } from "../support/command.ts";
import { startRunner } from "../support/runner.ts";
import { succeeded, useService } from "../support/service.ts";

const service = useService();

const issue = async (scope, ...repositories) =>
  succeeded(await service.post("/v1/tokens", { name: "team", scope, repositories }));

/** Registers a repository under a name, with a queued run for each card. */
async function withBacklog(name, cards) {
  const repo = await BoardRepo.open(service, boardOf(cards, { 10: `**Parallel:** ${cards}\n` }));
  await service.delete(repo.remote.path);
  const path = await service.register({ url: repo.remote.url }, name);
  succeeded(await service.post(`${path}/phases/10/run`, {}));
  await expect.poll(async () => (await service.get(`${path}/runs`)).body.runs.length).toBe(cards);
  return path;
}

test("one runner serves three repositories in turn, and a fourth stays closed to it", async () => {
  for (const [name, cards] of [
    ["fleet/a", 4],
    ["fleet/b", 1],
    ["fleet/c", 2],
  ])
    await withBacklog(name, cards);
  const closed = await withBacklog("other/d", 1);
  const { token } = await commandFor(service).json([
    "tokens",
    "add",
    "fleet",
    "fleet/*",
    "--scope",
    "runner",
  ]);
  const runner = await startRunner(
    service,
    "",
    ["--command", "echo $BRANCHYARD_RUN > $BRANCHYARD_CARD.txt"],
    {
      BRANCHYARD_TOKEN: token,
    },
  );
  const ended = () => [...runner.output.matchAll(/^fleet\/(\w), card \d: ended with exit code 0/gm)];
  await expect.poll(() => ended().length, { timeout: 200_000 }).toBe(7);
  expect(
    ended()
      .map(([, name]) => name)
      .join(""),
  ).toBe("abcacaa");

  expect((await service.post("/v1/runs/claim", { runner: "r" }, { token })).status).toBe(204);
  expect((await service.post(`${closed}/runs/claim`, { runner: "r" }, { token })).status).toBe(403);
  expect((await service.get(`${closed}/runs`)).body.runs).toMatchObject([{ state: "queued" }]);
  const { body } = await service.get("/v1/repos?limit=2", { token });
  expect(body).toEqual({ repos: [{ repository: "fleet/a" }, { repository: "fleet/b" }], cursor: "fleet/b" });
  expect((await service.get("/v1/repos?cursor=fleet/b", { token })).body.repos).toHaveLength(1);
});

test("a team token keeps to its scope, and tells nothing of other repositories", async () => {
  const path = await service.register({ url: "https://git.invalid/a.git" }, "scoped/a");
  await service.register({ url: "https://git.invalid/b.git" }, "scoped-not/b");
  const { id, token } = await issue("read", "scoped/*");
  const as = async (method, route, json) => (await service.request(method, route, { token, json })).status;
  expect(await as("GET", path)).toBe(200);
  expect(await as("POST", `${path}/chat/test`, {})).toBe(403);
  expect(await as("POST", "/v1/runs/claim", { runner: "r" })).toBe(403);
  expect(await as("GET", "/v1/tokens")).toBe(403);
  const refusals = await Promise.all(
    ["b", "none"].map((name) => service.get(`/v1/repos/scoped-not/${name}`, { token })),
  );
  expect(refusals.map(({ problem }) => problem.detail)).toEqual(
    Array(2).fill(expect.stringMatching(/scoped\/\* alone/)),
  );
  const forged = token.replace(/.$/, (digit) => (digit === "0" ? "1" : "0"));
  expect((await service.get(path, { token: forged })).status).toBe(401);
  expect((await service.get("/v1/tokens")).text).not.toMatch(/digest|byt\./);

  expect((await service.delete(`/v1/tokens/${id}`)).status).toBe(204);
  expect([await as("GET", path), (await service.delete(`/v1/tokens/${id}`)).status]).toEqual([401, 404]);
});

test.each([[[]], [["acme"]], [["a/b/c"]]])("the patterns %j are refused", async (repositories) => {
  const { problem } = await service.post("/v1/tokens", { name: "team", scope: "read", repositories });
  expect(problem).toMatchObject({ status: 422, detail: expect.stringContaining("acme/*") });
});

test("an export carries its team tokens, and its import brings back none that was revoked", async () => {
  const path = await service.register({ url: "https://git.invalid/a.git" }, "moved/a");
  const [kept, revoked] = [await issue("read", "moved/*"), await issue("read", "moved/a")];
  const page = succeeded(await service.get(`${path}/export`));
  await service.delete(`/v1/tokens/${revoked.id}`);
  await service.delete(path);
  const statuses = () =>
    Promise.all([kept, revoked].map(async ({ token }) => (await service.get(path, { token })).status));
  succeeded(await service.post(`${path}/import`, page));
  expect(await statuses()).toEqual([200, 401]);

  await service.start();
  succeeded(await service.post(`${path}/import`, page));
  expect((await statuses())[0]).toBe(200);
});

test("an imported team token opens only the repositories that were imported with it", async () => {
  const register = (name) => service.register({ url: "https://git.invalid/a.git" }, name);
  const paths = [await register("sent/a"), await register("sent/b"), await register("other/c")];
  const { token } = await issue("read", "sent/*");
  const pages = await Promise.all(paths.map(async (path) => succeeded(await service.get(`${path}/export`))));
  pages[2].registration.teamTokens = pages[0].registration.teamTokens;

  await service.start();
  await register("sent/private");
  const opened = [];
  for (const [index, path] of paths.entries()) {
    succeeded(await service.post(`${path}/import`, pages[index]));
    opened.push((await service.get("/v1/repos", { token })).body.repos.map(({ repository }) => repository));
  }
  expect(opened).toEqual([["sent/a"], ["sent/a", "sent/b"], ["sent/a", "sent/b"]]);
  expect((await service.get("/v1/repos/sent/private", { token })).status).toBe(403);
});

test("the command line makes, lists and revokes a team's token", async () => {
  const { run, json } = commandFor(service);
  const token = (await run(["tokens", "add", "farm", "acme/*", "--scope", "runner"])).stdout.trim();
  const made = (await json(["tokens"])).tokens.find(({ name }) => name === "farm");
  expect(made).toMatchObject({ scope: "runner", repositories: ["acme/*"] });
  const status = async () => (await service.request("GET", "/v1/repos", { token })).status;
  expect(await status()).toBe(200);
  const doctor = await run(["doctor"], { env: { BRANCHYARD_TOKEN: token, BRANCHYARD_REPO: "" } });
  expect(doctor.stdout).toMatch(/^ok +token +It is a team token/m);
  await json(["tokens", "revoke", made.id]);
  expect(await status()).toBe(401);
});
