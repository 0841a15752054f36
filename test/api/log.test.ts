import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { errorResponse } from "../../src/api/errors.ts";
import { trace } from "../../src/api/trace.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { TestService } from "../support/service.ts";

async function started(vars) {
  const service = await new TestService({ vars }).start();
  onTestFinished(() => service.stop());
  return service;
}

test("every answer has an id of its own, and polls and idle passes log nothing", async () => {
  const service = await started();
  const repo = await BoardRepo.open(service);
  await repo.run();
  const { path } = repo.remote;
  const replies = [
    await service.get("/healthz", { headers: { "X-Request-Id": "mine" } }),
    await service.get("/v1/nothing"),
    await service.get(path, { token: "wrong" }),
    await service.get(`${path}/report`),
    await service.get(`${path}/portfolio`),
    await repo.call("phases/10/beat"),
    await service.post("/v1/tick", {}),
    await service.delete(path),
  ];
  const ids = replies.map(({ headers }) => headers.get("X-Request-Id"));
  expect(new Set(ids.filter((id) => /^[0-9a-f-]{36}$/.test(id))).size).toBe(replies.length);
  await service.stop();
  expect(service.log).toBe("");
});

test("BRANCHYARD_LOG=requests logs each request by its route, and not by what was sent", async () => {
  const service = await started({ BRANCHYARD_LOG: "requests" });
  const { headers } = await service.delete("/v1/repos/a/b/tokens/pasted-secret?also=this");
  await expect.poll(() => service.log).toContain("\n");
  expect(JSON.parse(service.log)).toEqual({
    at: expect.any(String),
    level: "info",
    event: "request",
    requestId: headers.get("X-Request-Id"),
    route: "DELETE /v1/repos/:owner/:name/tokens/:id",
    status: 404,
    ms: expect.any(Number),
  });
});

test("a bug's answer and its log lines share one id, through an in-process call too", async () => {
  const lines = [];
  for (const level of ["log", "error"])
    vi.spyOn(console, level).mockImplementation((line) => lines.push(JSON.parse(line)));
  onTestFinished(() => vi.restoreAllMocks());
  const app = new Hono().use(trace).onError(errorResponse);
  app.get("/outer", ({ env }) => app.request("/inner", {}, env));
  app.get("/inner", () => {
    throw new Error("No way to https://me:hush@chat.example/hook/hush?key=hush with Bearer hush");
  });
  const response = await app.request("/outer", {}, {});
  const requestId = response.headers.get("X-Request-Id");
  expect(await response.json()).toMatchObject({ status: 500, code: "internal_error", requestId });
  expect(lines).toMatchObject([
    { level: "error", requestId, error: expect.stringContaining("chat.example") },
    { event: "request", requestId, route: "GET /outer", status: 500 },
  ]);
  expect(JSON.stringify(lines)).not.toContain("hush");
});
