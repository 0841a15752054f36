import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { TestService, useService } from "../support/service.ts";

const service = useService();
const url = "https://git.example/acme/shop.git";
const WITH_SECRETS = {
  url: "https://bot:s3cret-password@git.example/acme/shop.git",
  token: "s3cret-token",
  forge: { secret: "s3cret-hook" },
  chat: [{ kind: "slack", url: "https://chat.example/s3cret-path", secret: "s3cret-signing" }],
  model: { provider: "anthropic", name: "small", apiKey: "s3cret-key" },
};

test("only url is required, and the rest has its defaults", async () => {
  const { status, body } = await service.put("/v1/repos/acme/defaults", { url });
  expect(status).toBe(201);
  expect(body).toEqual({
    url,
    branches: { include: ["**"], exclude: [] },
    forge: { kind: "none" },
    guard: { enabled: false },
    board: { dir: "tasks", actors: [] },
    checks: { required: [], graceSeconds: 120, timeoutSeconds: 7200, allowNone: false },
    trains: { maxBranches: 16, label: null, land: "person", method: "merge", retries: 0 },
    runs: { leaseSeconds: 120, timeoutSeconds: null, maxDayUsd: null },
    repair: { attempts: 0, on: ["checks", "conflict", "review", "failure"], maxUsd: null, branches: [] },
    chat: [],
    heartbeat: {
      enabled: false,
      intervalSeconds: 1800,
      cron: null,
      maxFindings: 3,
      timezone: "UTC",
      model: null,
    },
  });
});

test("PATCH merges, null restores a default, and PUT replaces", async () => {
  const path = await service.register({ url, base: "trunk", checks: { graceSeconds: 5 } });
  expect((await service.patch(path, { checks: { required: ["ci"] } })).body).toMatchObject({
    base: "trunk",
    checks: { graceSeconds: 5, required: ["ci"] },
  });
  expect((await service.patch(path, { checks: { graceSeconds: null } })).body.checks).toMatchObject({
    graceSeconds: 120,
    required: ["ci"],
  });
  const replaced = await service.put(path, { url });
  expect([replaced.status, replaced.body.base]).toEqual([200, undefined]);
});

test.each([
  [{}, "url is required"],
  [{ url: "git@git.example:acme/shop.git" }, "must be a URL that starts with https://"],
  [{ url, tokn: "x" }, 'unknown key "tokn"'],
  [{ url, constructor: null }, 'unknown key "constructor"'],
  [{ url, checks: { required: "ci" } }, "checks.required must be a list"],
  [{ url, base: "two words" }, "base"],
  [{ url, board: { dir: "../outside" } }, "a folder inside the repository"],
  [{ url, heartbeat: { timezone: "Mars/Olympus" } }, "IANA time zone"],
  [{ url, heartbeat: { cron: "61 * * * *" } }, "heartbeat.cron must be a cron expression"],
  [{ url, heartbeat: { cron: "0 0 30 2 *" } }, "that can occur"],
  [{ url, heartbeat: { quietHours: "22-7" } }, "heartbeat.quietHours"],
  [{ url, heartbeat: { intervalSeconds: 299 } }, "heartbeat.intervalSeconds"],
  [{ url, heartbeat: { model: "small" } }, "heartbeat.model names no provider"],
  [{ url, budget: { maxDayUsd: 1 } }, "budget needs model.usdPerMillionInput"],
  [{ url, chat: [{ kind: "slack", url: "hooks.example" }] }, "chat[0].url"],
  [{ url, chat: [{ kind: "ntfy", url: "https://ntfy.example" }] }, "chat[0].url must end in its topic"],
  [{ url, chat: [{ kind: "telegram", url: "https://chat.example/bot1" }] }, "chat[0].url must name its chat"],
  [{ url, chat: [{ kind: "webhook", url, secret: "whsec_?" }] }, "chat[0].secret"],
  [{ url, token: "one\ntwo" }, "must be one line"],
])("%j is refused, and the settings stay", async (settings, words) => {
  const path = await service.register({ url, base: "trunk" });
  const { status, problem } = await service.put(path, settings);
  expect([status, problem.code]).toEqual([422, "invalid_settings"]);
  expect(problem.detail).toContain(words);
  expect((await service.get(path)).body.base).toBe("trunk");
});

test("a body past 1 MiB is refused", async () => {
  expect((await service.put("/v1/repos/acme/large", { url, base: "x".repeat(2 ** 20) })).status).toBe(413);
});

test("the list comes in pages, and loses what is forgotten", async () => {
  for (const name of ["zz/a", "zz/b", "zz/c"]) await service.register({ url }, name);
  expect((await service.delete("/v1/repos/zz/b")).status).toBe(204);
  expect((await service.get("/v1/repos/zz/b")).problem.code).toBe("repository_not_found");
  const first = (await service.get("/v1/repos?limit=1&cursor=zz")).body;
  expect(first.repos).toEqual([{ repository: "zz/a" }]);
  expect((await service.get(`/v1/repos?limit=1&cursor=${first.cursor}`)).body).toEqual({
    repos: [{ repository: "zz/c" }],
    cursor: null,
  });
});

test("no secret comes back, and an answer can be sent back as it is", async () => {
  const path = await service.register(WITH_SECRETS);
  const shown = await service.get(path);
  const replies = [shown, await service.put(path, shown.body), await service.patch(path, { base: "trunk" })];
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
  replies.push(await service.put(path, { ...WITH_SECRETS, base: ["s3cret-misplaced"] }));
  replies.push(await service.request("PUT", path, { body: '{"token": s3cret-unquoted}' }));
  expect(replies.map(({ text }) => text).join() + service.log).not.toContain("s3cret");
});

test("a stored token does not follow the url to another host", async () => {
  const path = await service.register({ url, token: "s3cret-token" });
  expect((await service.patch(path, { url: "https://other.example/shop.git" })).problem.code).toBe(
    "secret_host_changed",
  );
});

test("settings and tokens outlive a restart, with the secrets encrypted on disk", async () => {
  const data = scratchFolder("test").path;
  const lasting = await new TestService({ data }).start();
  onTestFinished(() => lasting.stop());
  const path = await lasting.register(WITH_SECRETS);
  const { token } = await lasting.issueToken(path, "read");
  const before = await lasting.get(path);
  await lasting.start();
  expect((await lasting.get(path, { token })).body).toEqual(before.body);

  const files = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  expect(["git.example", "s3cret", token].map((text) => stored.includes(text))).toEqual([true, false, false]);

  await lasting.start({ key: "another key, of which the secrets know nothing" });
  expect((await lasting.get(`${path}/report`)).problem.detail).toContain("BRANCHYARD_KEY");
  expect((await lasting.put(path, WITH_SECRETS)).status).toBe(200);
});
