import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { TestService, useService } from "../support/service.ts";

const service = useService();
const SETTINGS = { url: "https://git.example/acme/shop.git" };
let routes = [];

beforeAll(async () => {
  const { paths } = (await service.get("/openapi.json", { token: null })).body;
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { security }]) => ({
      method: method.toUpperCase(),
      path,
      open: security.length === 0,
    })),
  );
});

/** The status of every route that is not public, as `METHOD path`, for one repository and token. */
async function statuses(target, repository, token) {
  const found = {};
  for (const { method, path } of routes.filter(({ open }) => !open)) {
    const filled = path.replace("/v1/repos/{owner}/{name}", repository).replace("{id}", "0");
    found[`${method} ${path}`] = (await target.request(method, filled, { token })).status;
  }
  return found;
}

const distinct = (found) => [...new Set(Object.values(found))];

test("only the health check, the API's description and the signed webhook need no token", () => {
  expect(routes.filter(({ open }) => open).map(({ path }) => path)).toEqual([
    "/healthz",
    "/openapi.json",
    "/v1/repos/{owner}/{name}/forge/webhook",
  ]);
  expect(routes.length).toBeGreaterThan(14);
});

test.each([null, "wrong", ""])("every other route refuses the token %j", async (token) => {
  expect(distinct(await statuses(service, await service.register(SETTINGS), token))).toEqual([401]);
  const { status, headers } = await service.get("/no/such/route", { token });
  expect([status, headers.get("Content-Type"), headers.get("WWW-Authenticate")]).toEqual([
    401,
    "application/problem+json",
    "Bearer",
  ]);
});

test("with no admin token set, everything is refused", async () => {
  const unset = await new TestService({ token: "" }).start();
  onTestFinished(() => unset.stop());
  for (const token of ["", "undefined", null])
    expect(distinct(await statuses(unset, "/v1/repos/a/b", token))).toEqual([401]);
  expect((await unset.get("/v1/repos")).problem.detail).toContain("BRANCHYARD_TOKEN");
  expect((await unset.get("/healthz")).status).toBe(200);
});

describe.each(["read", "runner", "write"])("a %s token", (scope) => {
  test("opens no other repository", async () => {
    const { token } = await service.issueToken(await service.register(SETTINGS), scope);
    for (const other of [await service.register(SETTINGS), "/v1/repos/not/registered"]) {
      // These take any token, and then keep to its repositories.
      const {
        "POST /mcp": _,
        "GET /v1/repos": __,
        "POST /v1/runs/claim": ___,
        ...found
      } = await statuses(service, other, token);
      expect(distinct(found)).toEqual([403]);
    }
  });

  test("reads its own, and changes no setting or token", async () => {
    const path = await service.register(SETTINGS);
    const { id, token } = await service.issueToken(path, scope);
    expect((await service.get(path, { token })).status).toBe(200);
    expect((await service.get("/v1/repos", { token })).body.repos).toEqual([
      { repository: path.replace("/v1/repos/", "") },
    ]);
    const refused = await Promise.all([
      service.put(path, SETTINGS, { token }),
      service.patch(path, {}, { token }),
      service.delete(path, { token }),
      service.get(`${path}/tokens`, { token }),
      service.post(`${path}/tokens`, { name: "more", scope: "write" }, { token }),
      service.delete(`${path}/tokens/${id}`, { token }),
    ]);
    expect(refused.map(({ status }) => status)).toEqual(Array(6).fill(403));
  });
});

test("a scope opens its own routes, and none above it", async () => {
  const path = await service.register(SETTINGS);
  const refused = async (scope) => {
    const { token } = await service.issueToken(path, scope);
    // Each body is invalid, so that nothing goes on to the git host.
    const routes = [
      "runs/claim",
      "checks/0",
      "cards",
      "phases/x/run",
      "phases/x/hold",
      "cards/x/move",
      "queue",
      "trains/x/land",
      "repairs",
    ];
    const replies = await Promise.all(routes.map((route) => service.post(`${path}/${route}`, {}, { token })));
    return replies.filter(({ status }) => status === 403).length;
  };
  expect([await refused("read"), await refused("runner"), await refused("write")]).toEqual([9, 7, 0]);
});

test("a token is shown once, and stops working when it is revoked", async () => {
  const path = await service.register(SETTINGS);
  const { id, token } = await service.issueToken(path, "read");
  const listed = await service.get(`${path}/tokens`);
  expect(listed.body.tokens).toMatchObject([{ id, scope: "read" }]);
  expect(listed.text).not.toContain(token);
  expect((await service.get(path, { token: `${token.slice(0, -4)}0000` })).status).toBe(401);
  expect((await service.delete(`${path}/tokens/${id}`)).status).toBe(204);
  expect((await service.get(path, { token })).status).toBe(401);
  expect((await service.delete(`${path}/tokens/${id}`)).problem.code).toBe("token_not_found");
});

test("a token does not outlive its repository", async () => {
  const path = await service.register(SETTINGS, "acme/again");
  const { token } = await service.issueToken(path, "write");
  await service.delete(path);
  await service.register(SETTINGS, "acme/again");
  expect((await service.get(path, { token })).status).toBe(401);
});

test("a wrong route or method says where to look", async () => {
  expect((await service.get("/v1/nothing")).problem.code).toBe("route_not_found");
  const { status, headers } = await service.post("/v1/repos", {});
  expect([status, headers.get("Allow")]).toEqual([405, "GET"]);
});

test("unless a variable allows it, settings hold no http URL", async () => {
  const deployed = await new TestService({ vars: { BRANCHYARD_ALLOW_HTTP: "false" } }).start();
  onTestFinished(() => deployed.stop());
  const { problem } = await deployed.put("/v1/repos/a/b", { url: "http://127.0.0.1:9/shop.git" });
  expect(problem).toMatchObject({ status: 422, detail: expect.stringContaining("BRANCHYARD_ALLOW_HTTP") });
  expect((await deployed.get("/v1/repos/a/b")).status).toBe(404);
});
