import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { packet } from "../../src/git/remote/packets.ts";
import { BoardRepo, boardOf } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { succeeded, TestService } from "../support/service.ts";
import { operationsOf } from "./support/openapi.ts";

/** Letters and digits, so that it stays as it is when a secret is percent-encoded or escaped. */
const MARKER = "Zq7hushXw4";
const secret = (name) => `${name}+/=${MARKER}${MARKER}`;

/** The ways in which a text shows inside a longer one. In base64 there are three, by where it starts. */
function formsOf(text) {
  const encoded = [0, 1, 2].map((shift) =>
    Buffer.from("-".repeat(shift) + text)
      .toString("base64")
      .slice(4, -4),
  );
  return [text, text.toLowerCase(), Buffer.from(text).toString("hex"), ...encoded];
}

/** What a careless server says back: all that it was sent, as it came, decoded and encoded. */
function echoOf(url, headers) {
  const { authorization = "", "x-api-key": key = "" } = headers;
  const [scheme, value = key] = authorization.split(" ");
  const plain = scheme === "Basic" ? atob(value) : value;
  return `sent ${encodeURIComponent(plain)} ${btoa(plain)} ${plain} ${authorization} ${url.slice(-60)}`;
}

/** The ways in which the git host fails. Each returns `false` for a request that it leaves to git. */
const GIT_FAILURES = {
  refuses: (echo, _, response) => response.writeHead(401, { "WWW-Authenticate": echo }).end(echo),
  redirects: (echo, _, response) => response.writeHead(302, { Location: `/${encodeURI(echo)}` }).end(),
  errs(echo, { method }, response) {
    const type = `application/x-git-upload-pack-${method === "GET" ? "advertisement" : "result"}`;
    response.writeHead(200, { "Content-Type": type }).end(packet(`ERR ${echo}`));
  },
  rejectsPushes: (echo, { url }, response) =>
    url.endsWith("/git-receive-pack") &&
    response
      .writeHead(200, { "Content-Type": "application/x-git-receive-pack-result" })
      .end(`${packet(`unpack ${echo}`)}0000`),
};

async function startServers() {
  const failing = { git: undefined, others: false };
  const forge = await startForge("github");
  forge.intercept = ({ path, headers }) =>
    failing.others ? [403, { message: echoOf(path, headers) }] : undefined;
  const chat = await listen(({ url, headers }, response) =>
    failing.others ? response.writeHead(400).end(echoOf(url, headers)) : response.end('{"ok": true}'),
  );
  const model = await startModel(() => ({ say: [`URGENT: ${echoOf("", model.calls.at(-1).headers)}`] }));
  const brokenModel = await listen(({ url, headers }, response) =>
    response.writeHead(401).end(JSON.stringify({ error: { message: echoOf(url, headers) } })),
  );
  const wrap = (handler) => (request, response) => {
    const fail = GIT_FAILURES[failing.git] ?? (() => false);
    if (fail(echoOf("", request.headers), request, response) === false) handler(request, response);
  };
  const chatUrl = new URL(
    `${chat.url}/${MARKER}${MARKER}?chat_id=1&key=${encodeURIComponent(secret("chat"))}`,
  );
  const settings = {
    forge: { kind: "github", api: forge.api, secret: secret("hook"), comments: true },
    chat: [
      { kind: "webhook", url: chatUrl.href, secret: `whsec_${btoa(secret("signing"))}` },
      { kind: "ntfy", url: chatUrl.href, secret: secret("ntfy") },
      { kind: "telegram", url: chatUrl.href.replace("//", `//me:${MARKER}@`), events: ["conflict"] },
    ],
    heartbeat: { enabled: true },
    model: { ...model.choice, apiKey: secret("model") },
  };
  /** A request's address and headers carry its own server's secret. Its body has no reason to carry any. */
  const bodies = () => ({
    chat: chat.calls.map(({ raw }) => raw.replaceAll(`"topic":"${MARKER}${MARKER}"`, "")).join("\n"),
    prompts: [...model.calls, ...brokenModel.calls].map(({ raw }) => raw).join("\n"),
    forge: JSON.stringify(forge.requests.map(({ body }) => body)),
  });
  return { failing, forge, chat, model, brokenModel, wrap, settings, bodies };
}

async function startService(options) {
  const folder = scratchFolder("state");
  const service = await new TestService({ data: folder.path, ...options }).start();
  onTestFinished(() => service.stop().then(folder.remove));
  const files = () =>
    readdirSync(folder.path, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
      .join("\n");
  return { service, files };
}

/** Calls every `GET` route and takes every action, whether or not it succeeds. */
async function useEverything(repo, token) {
  const { service, remote } = repo;
  await repo.call("phases/10/run", { takeover: true }, { token });
  const { body: run } = await repo.call("runs/claim", { runner: "test" }, { token });
  if (run?.id) {
    repo.repository.commit(run.branch, { [`${run.id}.txt`]: "work" });
    await repo.call(`runs/${run.id}/finish`, { exitCode: 0, output: "Done." }, { token });
  }
  await repo.call("phases/10/beat");
  await repo.call("cards", { title: "Another" }, { token });
  await repo.call("merges/preview", { ours: "left", theirs: "right" });
  await repo.call("heartbeat/run", { force: true });
  for (const route of ["doctor", "chat/test", "checkpoints/a/boundary"]) await repo.call(route);
  await repo.call("forge/webhook", {}, { token: null, headers: { "X-Gitlab-Token": secret("hook") } });
  const params = { name: "get_report", arguments: {} };
  const headers = { Accept: "application/json, text/event-stream" };
  await service.post("/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params }, { token, headers });
  await service.post("/v1/tick", {});
  for (const { method, path } of operationsOf((await service.get("/openapi.json")).body)) {
    const filled = path.replace("/v1/repos/{owner}/{name}", remote.path).replace("{number}", "10");
    if (method === "GET")
      await service.get(`${filled.replace(/\{\w+\}/, run?.id ?? "a")}?left=left&right=right&paths=.`);
  }
}

test.each(["token", "url"])("no secret shows anywhere, with git's in the setting %s", async (place) => {
  const { service, files } = await startService({
    token: secret("admin"),
    key: secret("key"),
    vars: { BRANCHYARD_LOG: "requests" },
  });
  const servers = await startServers();
  const repo = await BoardRepo.open(service, boardOf(2), { host: { wrap: servers.wrap } });
  const { path, url } = repo.remote;
  repo.repository.commit("left", { "notes.txt": "left\n" }, { from: "main" });
  repo.repository.commit("right", { "notes.txt": "right\n" }, { from: "main" });
  servers.forge.pulls.push({ number: 1, head: "left", base: "main", state: "open" });
  const { token } = await service.issueToken(path, "write");

  const answers = [];
  const request = service.request.bind(service);
  service.request = async (...call) => {
    const reply = await request(...call);
    answers.push(`${call[0]} ${call[1]} ${JSON.stringify([...reply.headers])} ${reply.text}`);
    return reply;
  };
  const settings = {
    ...repo.settings,
    ...servers.settings,
    ...(place === "token"
      ? { url, token: secret("git") }
      : { url: url.replace("//", `//me:${encodeURIComponent(secret("git"))}@`) }),
  };
  succeeded(await service.put(path, settings));
  await useEverything(repo, token);

  // Secrets in the wrong place, and with a fault beside them.
  for (const change of [{ base: `${secret("git")}~` }, { url: secret("git") }, { chat: secret("chat") }])
    expect((await service.put(path, { ...settings, ...change })).status).toBe(422);
  await service.request("PUT", path, { body: `{"token": ${secret("git")}}` });
  await service.get(path, { token: `${token}0` });

  servers.failing.others = true;
  succeeded(
    await service.patch(path, { model: { baseUrl: servers.brokenModel.url, apiKey: secret("model") } }),
  );
  for (const failure of [undefined, ...Object.keys(GIT_FAILURES)]) {
    servers.failing.git = failure;
    await useEverything(repo, token);
  }
  await service.stop();

  const places = {
    ...servers.bodies(),
    answers: answers.join("\n"),
    log: service.log,
    commits: repo.git.bytes(["cat-file", "--batch-all-objects", "--batch"]).toString("latin1"),
    files: files(),
  };
  const forms = [MARKER, token.split(".").at(-1)].flatMap(formsOf);
  const leaks = Object.entries(places).flatMap(([name, text]) =>
    forms
      .map((form) => text.indexOf(form))
      .filter((at) => at >= 0)
      .map((at) => `${name}: ${text.slice(Math.max(0, at - 200), at + 40)}`),
  );
  expect(leaks).toEqual([]);
  // The search had something to find: the secrets went out, and each kind of echo came back.
  expect(JSON.stringify(servers.chat.calls)).toContain(MARKER);
  for (const words of ["refused the request with", "HTTP 403 (sent", "HTTP 401: sent", "unpack sent"])
    expect(places.answers).toContain(words);
  for (const [name, text] of Object.entries(places)) expect(text.length, name).toBeGreaterThan(200);
});

test("a new admin token loses no stored secret, and a new key says what it cannot read", async () => {
  const { service } = await startService({ token: "before", key: "one" });
  const chat = await listen();
  const repo = await BoardRepo.open(
    service,
    {},
    {
      token: secret("git"),
      chat: [{ kind: "slack", url: `${chat.url}/${MARKER}` }],
    },
  );
  const { token } = await service.issueToken(repo.remote.path, "write");

  await service.start({ token: "after" });
  expect((await service.get(repo.remote.path, { token: "before" })).status).toBe(401);
  succeeded(await service.get(`${repo.remote.path}/report`, { token }));
  expect(repo.remote.requests.at(-1).headers.authorization).toBe(
    `Basic ${btoa(`x-access-token:${secret("git")}`)}`,
  );
  await repo.post("chat/test");
  await expect.poll(() => chat.calls).toMatchObject([{ url: `/${MARKER}` }]);

  await service.start({ token: "after", key: "two" });
  expect((await service.get(`${repo.remote.path}/report`)).problem.code).toBe("secrets_unreadable");
});
