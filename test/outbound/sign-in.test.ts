import { expect, test } from "vitest";
import { signInForge } from "../../src/forge/sign-in.ts";
import { listen } from "../support/listener.ts";

const PERSON = { name: "reader", accessToken: "token" };

function forgeAt(kind, url) {
  return signInForge({
    BRANCHYARD_OAUTH_KIND: kind,
    BRANCHYARD_OAUTH_URL: url,
    BRANCHYARD_OAUTH_CLIENT_ID: "id",
    BRANCHYARD_OAUTH_CLIENT_SECRET: "secret",
    BRANCHYARD_ALLOW_HTTP: "true",
  });
}

const level = (project, group) => ({
  permissions: {
    project_access: project && { access_level: project },
    group_access: group && { access_level: group },
  },
});

test.each([
  ["github", { private: true, permissions: { pull: true, push: true } }, "write"],
  ["github", { private: true, permissions: { pull: true, push: false } }, "read"],
  ["github", { private: false, permissions: { pull: true, push: false } }, undefined],
  ["github", { private: false, permissions: { pull: true, push: false, triage: true } }, "read"],
  ["gitlab", level(20, 30), "write"],
  ["gitlab", level(20, null), "read"],
  ["gitlab", level(10, null), undefined],
  ["gitlab", level(null, null), undefined],
])("on %s, %j gives the scope %s", async (kind, answer, scope) => {
  const { url, calls } = await listen((_, response) => response.end(JSON.stringify(answer)));
  expect(await forgeAt(kind, url).scopeOn(PERSON, `${url}/acme/shop.git`)).toBe(scope);
  const path = kind === "github" ? "/api/v3/repos/acme/shop" : "/api/v4/projects/acme%2Fshop";
  expect(calls).toMatchObject([{ url: path, headers: { authorization: "Bearer token" } }]);
});

test("a repository of the same name on another host gives no right, and an outage gives none either", async () => {
  const { url, calls } = await listen((_, response) => response.writeHead(503).end());
  const forge = forgeAt("gitea", url);
  expect([await forge.scopeOn(PERSON, "https://git.invalid/acme/shop.git"), calls]).toEqual([undefined, []]);
  await expect(forge.scopeOn(PERSON, `${url}/acme/shop.git`)).rejects.toMatchObject({
    code: "forge_unavailable",
  });
});

test("variables that are not whole are named", () => {
  expect(signInForge({})).toBeUndefined();
  expect(() => forgeAt("forgejo")).toThrow(/BRANCHYARD_OAUTH_KIND to github, gitea or gitlab/);
  expect(() => forgeAt("gitea")).toThrow(/BRANCHYARD_OAUTH_URL/);
  expect(() => signInForge({ BRANCHYARD_OAUTH_KIND: "github" })).toThrow(/BRANCHYARD_OAUTH_CLIENT_ID/);
});
