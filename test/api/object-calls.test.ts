import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { TestService } from "../support/service.ts";

/** These go through all of a repository's objects or phases, in an order that matters. */
const WALKS = ["exportRepository", "importRepository", "forgetRepository", "listPhases"];

/** Wraps the Worker, and says in a header how many calls to objects it made one after another. */
const COUNTING_WORKER = (bundle) => `
  import worker from ${JSON.stringify(bundle)};
  export * from ${JSON.stringify(bundle)};
  export default {
    async fetch(request, env, context) {
      let inSeries = 0;
      const counted = (stub, path = []) => new Proxy(() => {}, {
        get: (_, name) => (name === "then" ? undefined : counted(stub, [...path, name])),
        async apply(_, __, values) {
          const position = inSeries + 1;
          const owner = path.slice(0, -1).reduce((member, name) => member[name], stub);
          try {
            return await owner[path.at(-1)](...values);
          } finally {
            inSeries = Math.max(inSeries, position);
          }
        },
      });
      const bindings = Object.entries(env).map(([name, binding]) => [
        name,
        binding.constructor.name === "DurableObjectNamespace"
          ? { getByName: (id) => counted(binding.getByName(id)) }
          : binding,
      ]);
      const answer = await worker.fetch(request, Object.fromEntries(bindings), context);
      const response = new Response(answer.body, answer);
      response.headers.set("Calls-In-Series", inSeries);
      return response;
    },
  };`;

const folder = scratchFolder("counting");
const service = new TestService({ bundle: join(folder.path, "index.js") });

beforeAll(async () => {
  await build({
    stdin: { contents: COUNTING_WORKER(inject("bundle")), resolveDir: folder.path },
    bundle: true,
    format: "esm",
    external: ["node:*", "cloudflare:*"],
    outfile: join(folder.path, "index.js"),
    logLevel: "error",
  });
  await service.start();
});
afterAll(() => service.stop().finally(folder.remove));

test("the Worker makes at most two calls to objects in series for a request", async () => {
  const repo = await BoardRepo.open(service, undefined, { compaction: { branches: ["agents/**"] } });
  repo.repository.commit(
    "agents/one",
    { "a.txt": "a" },
    { from: "main", message: "step 001: dispatch [one]" },
  );
  const { path } = repo.remote;
  const { token } = await service.issueToken(path, "write");
  const spare = await service.issueToken(path, "read");
  await repo.run();
  const run = await repo.claim();
  const { digest } = (await service.put(`${path}/sessions/one/pending`, { text: "A plan." })).body;
  const atHead = { branches: [{ name: "agents/one", headSha: repo.repository.sha("agents/one") }] };
  const lone = await repo.post("cards", { title: "Alone" });
  const other = await repo.post("cards", { title: "Edited" });
  const { blobSha } = await repo.get(`cards/${other.number}`);
  const parameters = {
    ...{ owner: path.split("/")[3], name: path.split("/")[4], number: 10, agentId: "one" },
    ...{ sha: repo.repository.sha("main"), id: "1" },
  };
  const inputs = {
    putSettings: { json: (await service.get(path)).body },
    issueToken: { json: { name: "bot", scope: "read" } },
    revokeToken: { id: spare.id },
    previewMerge: { json: { ours: "main", theirs: "agents/one" } },
    getConflict: { query: "?left=main&right=agents/one" },
    getTouches: { query: "?paths=a.ts" },
    getCollisions: { query: "?branch=agents/one" },
    queueBranches: { json: atHead },
    unqueueBranch: { branch: "agents%2Fone" },
    landTrain: { json: { headSha: repo.repository.sha("main") } },
    editCard: { number: other.number, json: { blobSha, text: "# Edited\n" } },
    runCard: { number: lone.number },
    stopRun: { id: run.id },
    appendRunLog: { id: run.id, json: { offset: 0, text: "A line." } },
    getRunLog: { id: run.id },
    repairBranch: { json: { branch: "agents/one", headSha: atHead.branches[0].headSha } },
    acknowledgeEntries: { json: { ids: ["1"] } },
    createCard: { json: { title: "Another" } },
    moveCard: { number: 2, json: { to: "done" } },
    claimRun: { json: { runner: "test" } },
    getRun: { id: run.id },
    renewRun: { id: run.id },
    finishRun: { id: run.id, json: { exitCode: 1 } },
    postCheck: { json: { name: "ci", state: "success" } },
    appendPlan: { json: { text: "A plan.", verdict: "approved" } },
    proposePlan: { json: { text: "A plan." } },
    resolvePlan: { id: "one", json: { digest, verdict: "approved" } },
  };

  const calls = {};
  const refused = [];
  const { paths } = (await service.get("/openapi.json")).body;
  const routes = Object.entries(paths)
    .flatMap(([template, operations]) =>
      Object.entries(operations).map(([method, operation]) => ({ template, method, ...operation })),
    )
    .filter(({ template, operationId }) => template.includes("{owner}") && !WALKS.includes(operationId))
    // A hold stops the run that other routes need.
    .sort((a, b) => Number(a.operationId === "holdPhase") - Number(b.operationId === "holdPhase"));
  for (const { template, method, operationId, description } of routes) {
    const { json = method === "get" ? undefined : {}, query = "", ...own } = inputs[operationId] ?? {};
    const url = template.replace(/\{(\w+)\}/g, (_, name) => own[name] ?? parameters[name]) + query;
    const call = { json, token: description.includes("scope") ? token : service.token };
    const { status, headers } = await service.request(method.toUpperCase(), url, call);
    calls[operationId] = Number(headers.get("Calls-In-Series"));
    if (status >= 400) refused.push(operationId);
  }

  expect(refused).toEqual(["landTrain", "stopRun", "repairBranch", "retryDelivery", "forgeWebhook"]);
  expect(calls).toMatchObject({ getSettings: 1, getReport: 2, finishRun: 2, moveCard: 2 });
  expect(Object.entries(calls).filter(([, count]) => count > 2)).toEqual([]);
});
