/** `SEED=7 ROUNDS=200` tries other requests, and more of them. */
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/server/validators/ajv";
import { expect, test } from "vitest";
import { Random } from "../../bench/oracle/random.ts";
import { BoardRepo, boardOf, card } from "../support/board-repo.ts";
import { evidence } from "../support/evidence.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { succeeded, useService } from "../support/service.ts";
import { operationsOf } from "./support/openapi.ts";
import { Requests } from "./support/requests.ts";

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 12);
/** A route gets further valid requests until one is accepted. */
const EXTRA_ROUNDS_MAX = 40;
const HOOK_SECRET = "hook-secret";
const MOVED = "/v1/repos/acme/moved";
/** workerd itself answers 431 to a much longer one, before the Worker sees it. */
const URL_CHARACTERS_SURELY_READ = 100_000;

const service = useService();

/**
 * The Worker calls what its settings name, so each address in a body becomes one of the test's own servers. A model
 * always gets one, since without it the provider's would be called.
 */
function pinnedTo({ git, chat, model }) {
  const pin = (value, at) => {
    if (Array.isArray(value)) return value.map((item) => pin(item, at));
    if (typeof value === "object" && value) {
      const fields = Object.entries(value).map(([key, field]) => [key, pin(field, `${at}.${key}`)]);
      return { ...Object.fromEntries(fields), ...(at.endsWith(".model") && { baseUrl: model }) };
    }
    if (typeof value !== "string") return value;
    if (at.endsWith(".model")) return "small";
    if (at.endsWith(".chat.url")) return `${chat}/topic?chat_id=1`;
    if (at.endsWith(".url")) return git;
    return /(url|api)$/i.test(at) ? chat : value;
  };
  return (body) => pin(body, "");
}

/** A repository with something for every route to find. */
async function openRepo() {
  const chat = await listen((_, response) => response.writeHead(400).end());
  const model = await startModel(() => ({ say: ["Card 1 is late."] }));
  const repo = await BoardRepo.open(
    service,
    { ...boardOf(3), "tasks/to-do/4-card.md": card(4) },
    {
      forge: { kind: "none", secret: HOOK_SECRET },
      chat: [{ kind: "slack", url: chat.url }],
      runs: { leaseSeconds: 86_400 },
      compaction: { branches: ["agents/*"], trigger: "on_flush" },
    },
  );
  const { repository, remote, git } = repo;
  repository.commit("left", { "notes.txt": "left\n" }, { from: "main" });
  repository.commit("right", { "notes.txt": "right\n" }, { from: "main" });
  const founding = git.run(["commit-tree", "-p", "main", "-m", "step 001: dispatch [a]", "main:"]);
  git.run(["update-ref", "refs/heads/agents/a", founding]);
  const pin = pinnedTo({ git: remote.url, chat: chat.url, model: model.choice.baseUrl });
  const restore = () => service.put(remote.path, { url: remote.url, ...repo.settings });
  return Object.assign(repo, { pin, restore });
}

/** For each route that needs something to exist, a function that creates it and returns the values that name it. */
function preparations(repo) {
  const { path } = repo.remote;
  const firstBoard = repo.repository.sha("main");
  const atHead = (name) => ({ branches: [{ name, headSha: repo.repository.sha(name) }] });
  const running = async () => {
    await repo.call("phases/10/run", { takeover: true });
    while (await repo.claim());
    return { id: (await repo.get("runs")).runs.map(({ id }) => id) };
  };
  return {
    "/tokens/{id}": async () => ({ id: [(await service.issueToken(path, "read")).id] }),
    "/v1/tokens": () => ({ repositories: ["acme/*"] }),
    "/v1/tokens/{id}": async () => ({
      id: [
        succeeded(await service.post("/v1/tokens", { name: "team", scope: "read", repositories: ["a/*"] }))
          .id,
      ],
    }),
    "/queue": () => ({ body: atHead("left") }),
    "/queue/{branch}": async () => {
      await repo.post("queue", atHead("left"));
      return { branch: ["left"] };
    },
    "/trains/{number}/land": async () => {
      repo.repository.commit("rider", { "rider.txt": "\n" }, { from: "main" });
      await repo.post("queue", atHead("rider"));
      for (;;) {
        await service.post("/v1/tick", {});
        const [train] = (await repo.get("trains")).trains;
        if (train?.state === "ready") return { number: [String(train.number)], headSha: [train.headSha] };
        if (train) await repo.post(`checks/${train.headSha}`, { name: "ci", state: "success" });
      }
    },
    "/cards/{number}": async () => ({ number: ["4"], blobSha: [(await repo.get("cards/4")).blobSha] }),
    "/cards/{number}/run": async () => ({ number: [(await repo.post("cards", { title: "Alone" })).number] }),
    "/runs/{id}/stop": running,
    "/runs/{id}/log": running,
    "/repairs": () => ({ body: { branch: "right", headSha: repo.repository.sha("right"), with: "left" } }),
    "/v1/portfolios": () => ({ body: evidence() }),
    "/mcp": () => ({ body: { jsonrpc: "2.0", id: 1, method: "tools/list", params: {} } }),
    "/import": async () => {
      succeeded(await service.put(MOVED, { url: repo.remote.url }));
      succeeded(await service.put(`${MOVED}/sessions/s/pending`, { text: "A plan" }));
      const body = succeeded(await service.get(`${MOVED}/export?secrets=true`));
      await service.delete(MOVED);
      return { owner: ["acme"], name: ["moved"], body };
    },
    "/sessions/{id}/pending/resolve": async () => {
      const { digest } = succeeded(await service.put(`${path}/sessions/s/pending`, { text: "A plan" }));
      return { id: ["s"], digest: [digest] };
    },
    "/cards/{number}/move": () => ({ number: ["4"] }),
    // A generated card may list this phase's members too, and then it would not run.
    "/phases/{number}/run": () => void repo.git.run(["update-ref", "refs/heads/main", firstBoard]),
    "/runs/{id}": running,
    "/runs/{id}/renew": running,
    "/runs/{id}/finish": running,
    "/inbox/{id}/ack": async () => {
      succeeded(await service.put(`${path}/sessions/t/pending`, { text: "A plan" }));
      return { id: (await repo.get("inbox")).entries.map(({ id }) => id) };
    },
    "/deliveries/{id}/retry": async () => ({ id: [(await repo.post("chat/test")).deliveries[0].id] }),
  };
}

test("generated requests get no 500, answers fit their schemas, and a refusal changes nothing", {
  timeout: 60_000 * ROUNDS,
}, async () => {
  const repo = await openRepo();
  const { path: root } = repo.remote;
  const document = (await service.get("/openapi.json")).body;
  const [owner, name] = root.split("/").slice(-2);
  const branches = ["main", "left", "right"];
  const known = {
    ...Object.fromEntries(["base", "branches", "prefer", "ours", "theirs"].map((key) => [key, branches])),
    ...{ owner: [owner], name: [name], number: ["10", "10", "1"], left: ["left"], right: ["right"] },
    ...{ sha: [repo.repository.sha("left")], paths: ["notes.txt", "."], agentId: ["a"], cursor: ["1"] },
    ...{ branch: ["agents/a"], timezone: ["Asia/Tokyo"], cron: ["0 9 * * *"], Prefer: ["wait=0", "wait=9"] },
  };
  const requests = new Requests(document, new Random(SEED), known, repo.pin);
  const prepare = preparations(repo);
  const validator = new AjvJsonSchemaValidator();
  const checkers = new Map();
  const faults = [];

  const stateNow = async () => {
    const routes = ["", "/tokens", "/events?limit=1000", "/inbox", "/deliveries", "/runs", "/heartbeat"];
    const replies = await Promise.all(
      ["/v1/repos", ...routes.map((route) => root + route)].map((each) => service.get(each)),
    );
    const { state } = succeeded(await service.get(`${root}/export`));
    const tables = JSON.stringify([state.yard, state.inbox, state.heartbeat]);
    return [repo.refs(), tables, ...replies.map(({ text }) => text)]
      .join("\n")
      .replace(/"elapsedSeconds":\d+/g, "");
  };
  /** Waits for the work that an accepted request started, so that its changes are not blamed on the next request. */
  const settledState = async () => {
    for (let before = await stateNow(); ; ) {
      succeeded(await service.post("/v1/tick", {}));
      const after = await stateNow();
      if (after === before) return after;
      before = after;
    }
  };
  const misfit = ({ responses }, { status, headers, body, text }) => {
    const { content } = responses[status] ?? (status >= 400 ? responses.default : { content: {} });
    if (!content) return text && "it has a body";
    const type = headers.get("Content-Type")?.split(";")[0];
    const { schema } = content[type] ?? {};
    if (!schema) return `${type} is not declared`;
    if (!checkers.has(schema))
      checkers.set(schema, validator.getValidator({ ...schema, components: document.components }));
    return checkers.get(schema)(body ?? text).errorMessage;
  };

  const isLast = ({ operationId }) => Number(operationId === "forgetRepository");
  for (const operation of operationsOf(document).sort((a, b) => isLast(a) - isLast(b))) {
    const { method, path } = operation;
    const given = await prepare[path.replace("/v1/repos/{owner}/{name}", "")]?.();
    const rounds = operation.inputs.length > 2 || operation.requestBody ? ROUNDS : 4;
    let state = await settledState();
    let accepted = false;
    for (let round = 0; round < rounds || (!accepted && round < rounds + EXTRA_ROUNDS_MAX); round++) {
      const { path: url, body, headers } = requests.make(operation, round < rounds && round % 3 < 2, given);
      const accept = path === "/mcp" ? "application/json, text/event-stream" : "application/json";
      Object.assign(headers, {
        Accept: accept,
        "Content-Type": "application/json",
        "X-Gitlab-Token": HOOK_SECRET,
      });
      const reply = await service.request(method, url, { body, headers });
      const fault = (what) =>
        faults.push(
          `${method} ${url.slice(0, 200)} ${String(body).slice(0, 300)} -> ${reply.status} ${reply.text.slice(0, 200)}: ${what}`,
        );
      if (reply.status >= 500 && reply.status !== 502) fault("a bug");
      const wrong = misfit(operation, reply);
      if (wrong && !(reply.status === 431 && url.length > URL_CHARACTERS_SURELY_READ)) fault(wrong);
      accepted ||= reply.status < 300;
      if (method === "GET" && round !== rounds - 1) continue;
      if (reply.status >= 400 || method === "GET") {
        const after = await stateNow();
        if (after !== state) fault("it changed what is stored");
        state = after;
        continue;
      }
      if (/^\/v1\/repos\/\{owner\}\/\{name\}$/.test(path)) {
        // The settings that were taken must also work.
        for (const route of ["report", "board", "phases", "heartbeat"])
          if ((await service.get(`${root}/${route}`)).status === 500) fault(`then ${route} failed`);
        if (url !== root) await service.delete(url);
        succeeded(await repo.restore());
      }
      if (path.endsWith("/import")) await service.delete(MOVED);
      state = await settledState();
    }
    if (!accepted)
      faults.push(`${operation.name} accepted nothing. Give it what it needs in \`preparations\`.`);
  }
  expect(faults).toEqual([]);
  expect(service.log).not.toContain('"level":"error"');
});
