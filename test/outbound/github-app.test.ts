import { generateKeyPairSync } from "node:crypto";
import { jwtVerify } from "jose";
import { expect, test } from "vitest";
import { startForge } from "../support/forge.ts";
import { TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();
const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
/** As GitHub issues it. */
const PEM = privateKey.export({ type: "pkcs1", format: "pem" });

/** The stand-in for GitHub, with an app. Its API and its git host take only the tokens that it has issued. */
async function withApp({ appKey = PEM, minutes = 60 } = {}) {
  const forge = await startForge("github");
  const app = { issued: [], revoked: [], isInstalled: true };
  const isCurrent = (token) => app.issued.includes(token) && !app.revoked.includes(token);
  forge.intercept = async ({ path, headers, body }) => {
    const bearer = headers.authorization?.replace("Bearer ", "");
    if (!/installation/.test(path))
      return isCurrent(bearer) ? undefined : [401, { message: "Bad credentials" }];
    const claims = await jwtVerify(bearer, publicKey, { issuer: "42", algorithms: ["RS256"] }).catch(
      () => {},
    );
    if (!claims || claims.payload.exp > Date.now() / 1000 + 600) return [401, { message: "Bad JWT" }];
    if (path === "/installation") return app.isInstalled ? [200, { id: 5 }] : [404, { message: "Not Found" }];
    expect([path, body.repositories.length]).toEqual(["/app/installations/5/access_tokens", 1]);
    app.issued.push(`ghs_${app.issued.length}`);
    return [201, { token: app.issued.at(-1), expires_at: new Date(Date.now() + 60_000 * minutes) }];
  };
  const wrap = (handler) => (request, response) => {
    const [user, token] = atob(request.headers.authorization?.split(" ")[1] ?? "").split(":");
    if (user === "x-access-token" && isCurrent(token)) handler(request, response);
    else response.writeHead(401).end();
  };
  const remote = await TestRepository.of({ main: { "a.txt": "a\n" } }).registerWith(service, {
    host: { wrap, writable: true },
    forge: { kind: "github", api: forge.api, appId: "42", appKey },
  });
  const doctor = async () => {
    const { checks } = (await service.post(`${remote.path}/doctor`, {})).body;
    return checks.filter(({ name }) => ["git", "push", "forge"].includes(name));
  };
  return { app, remote, doctor };
}

const ALL_WELL = Array(3).fill({ state: "ok" });

test.each([
  ["as GitHub issues it", PEM],
  ["pasted into one line", PEM.replaceAll("\n", "")],
  ["as PKCS#8 with CRLF", privateKey.export({ type: "pkcs8", format: "pem" }).replaceAll("\n", "\r\n")],
])("with a key %s, git and the API get the installation's token", async (_, appKey) => {
  const { app, remote, doctor } = await withApp({ appKey });
  expect(await doctor()).toMatchObject(ALL_WELL);
  expect((await remote.report()).base.name).toBe("main");
  expect(app.issued).toHaveLength(1);
  expect((await service.get(remote.path)).body.forge).toMatchObject({ appId: "42", appKey: "***" });
  expect(service.log).not.toMatch(/ghs_|PRIVATE/);
});

test("a token is renewed before it runs out, and after it was refused", async () => {
  const brief = await withApp({ minutes: 5 });
  await brief.doctor();
  brief.app.revoked.push(...brief.app.issued);
  expect(await brief.doctor()).toMatchObject(ALL_WELL);

  const { app, doctor } = await withApp();
  await doctor();
  app.revoked.push(...app.issued);
  await doctor();
  expect(await doctor()).toMatchObject(ALL_WELL);
});

test("an app that is not installed, or a key of another, is named", async () => {
  const { app, doctor } = await withApp({ minutes: 5 });
  app.isInstalled = false;
  expect((await doctor())[0].detail).toMatch(/Install the app on/);
  const other = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs1",
    format: "pem",
  });
  expect((await (await withApp({ appKey: other })).doctor())[0].detail).toMatch(
    /forge\.appKey is a current key/,
  );
});

test("a key is refused unless it is whole, has its id, and stays with its host", async () => {
  const { remote } = await withApp();
  const faultOf = async (forge) => (await service.patch(remote.path, { forge })).problem.detail;
  expect(await faultOf({ appKey: PEM.slice(0, 300) })).toMatch(/^forge\.appKey must be the whole text/);
  expect(await faultOf({ appId: null })).toMatch(/^forge\.appId is required/);
  expect(await faultOf({ api: "https://elsewhere.invalid" })).toMatch(
    /forge\.appKey would go to another host/,
  );
});
