/** Credentials go only to the host that they were given for. Every host here is a listener on loopback. */
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chooseModel } from "../../src/model/choice.ts";
import { requireHttps } from "../../src/settings/require-https.ts";
import { Settings } from "../../src/settings/schema.ts";
import { restoreSecrets } from "../../src/settings/secrets.ts";
import { fetchOut, redact, redactProse } from "../../src/util/outbound.ts";
import { BoardRepo } from "../support/board-repo.ts";
import { startForge } from "../support/forge.ts";
import { listen } from "../support/listener.ts";
import { startModel } from "../support/model.ts";
import { useService } from "../support/service.ts";

const service = useService();
const redirectingTo = (target) =>
  listen(({ url }, response) => response.writeHead(307, { Location: target + url }).end());

test.each(["github", "gitlab"])("%s's token follows no redirect or link to another host", async (kind) => {
  const [forge, stranger] = [await startForge(kind), await listen()];
  const repo = await BoardRepo.open(service, {}, forge.settings);
  forge.intercept = () => [307, {}, { Location: stranger.url }];
  expect((await repo.remote.report()).omitted[0].why).toContain("redirected to another host");
  forge.intercept = ({ query }) =>
    query.has("page") ? undefined : [200, [], { Link: `<${stranger.url}/pulls?page=2>; rel="next"` }];
  expect((await repo.remote.report()).omitted).toEqual([]);
  expect([forge.requests.at(-1).query.get("page"), stranger.calls]).toEqual(["2", []]);
});

test.each(["openai-compatible", "anthropic"])(
  "%s's key follows no redirect to another host",
  async (provider) => {
    const stranger = await startModel(() => ({ say: ["nothing"] }), provider);
    const model = { ...stranger.choice, baseUrl: (await redirectingTo(stranger.url)).url };
    const repo = await BoardRepo.open(service, {}, { model, heartbeat: { enabled: true } });
    expect([(await repo.post("heartbeat/run")).error, stranger.calls]).toEqual([
      expect.stringContaining("redirected to another host"),
      [],
    ]);
  },
);

test("git, the forge and chat read a URL's credentials alike, a stray % too", async () => {
  const [forge, chat] = [await startForge("github"), await listen()];
  const repo = await BoardRepo.open(service, {});
  const withLogin = (url) => url.replace("://", "://a%40b:100%+%2F%zz@");
  await service.patch(repo.remote.path, {
    url: withLogin(repo.remote.url),
    forge: forge.settings.forge,
    chat: [{ kind: "slack", url: withLogin(chat.url) }],
  });
  await repo.remote.report();
  expect((await repo.post("chat/test")).deliveries).toMatchObject([{ state: "delivered" }]);
  const basic = `Basic ${btoa("a@b:100%+/%zz")}`;
  expect(
    [repo.remote.requests, chat.calls, forge.requests].map((calls) => calls.at(-1).headers.authorization),
  ).toEqual([basic, basic, "Bearer 100%+/%zz"]);
});

test("a secret is hidden in each form that a host may quote, and a short one leaves prose alone", () => {
  const secret = "s3/cr+et";
  expect(redact(`${secret} ${encodeURIComponent(secret)} ${btoa(secret)}`, [undefined, secret])).toBe(
    "*** *** ***=",
  );
  expect(redactProse(`nothing ${secret}`, ["no", secret])).toBe("nothing ***");
});

// No certificate is at hand, so a function stands in for the network.
test.each([
  ["https://a.test", 302, "http://a.test/", ["key"], "to an address that is not HTTPS"],
  ["http://a.test", 301, "https://a.test/", ["key", "key"], undefined],
  ["https://a.test", 301, "https://a.test:8443/", ["key", null], undefined],
  ["https://a.test", 307, "https://b.a.test/", ["key", null], undefined],
  ["https://a.test", 303, "/done", ["key"], "to another path"],
])("a write to %s that gets a %i to %s carries %j", async (url, status, Location, carried, unfollowed) => {
  const sent = [];
  vi.stubGlobal("fetch", async (_, { headers }) =>
    sent.push(headers.get("Authorization")) > 1
      ? new Response()
      : new Response(null, { status, headers: { Location } }),
  );
  onTestFinished(() => vi.unstubAllGlobals());
  const authorization = { value: "key", givenFor: new URL(url) };
  const reached = await fetchOut(new URL(url), {
    method: "POST",
    body: "x",
    follow: "any-host",
    authorization,
  });
  expect([sent, reached.unfollowed]).toEqual([carried, unfollowed]);
});

describe("a stored secret", () => {
  const url = "https://git.example/acme/shop.git";
  const gitea = { kind: "gitea" };
  const elsewhere = { kind: "gitea", api: "https://other.example" };
  const login = url.replace("://", "://SECRET@");
  const token = "SECRET";
  const model = { provider: "anthropic", name: "small", apiKey: "SECRET" };
  const settingsOf = (json, secret) =>
    Settings.parse(JSON.parse(JSON.stringify(json).replaceAll("SECRET", secret)));
  const change = (before, changes) =>
    restoreSecrets(settingsOf({ url, ...before, ...changes }, "***"), () =>
      settingsOf({ url, ...before }, "s3cret"),
    );

  test.each([
    [{ token }, { url: "https://other.example/shop.git" }],
    [{ token }, { url: "http://git.example/acme/shop.git" }],
    [{ token }, { url: "https://git.example:8443/acme/shop.git" }],
    [{ token, forge: gitea }, { forge: elsewhere }],
    [{ token, forge: { ...elsewhere, kind: "none" } }, { forge: elsewhere }],
    [{ url: login }, { url: "https://SECRET@other.example/shop.git" }],
    [{ url: login, forge: gitea }, { forge: elsewhere }],
    [{ url: login, token, forge: elsewhere }, { token: null }],
    [{ model }, { model: { ...model, baseUrl: "https://other.example" } }],
    [{ model: { ...model, baseUrl: "https://other.example" } }, { model }],
    [{ model: { ...model, provider: "workers-ai" } }, { model }],
  ])("of %j does not follow %j", (before, changes) => {
    expect(() => change(before, changes)).toThrow("would go to another host");
  });

  test.each([
    [{ token }, { url: "https://git.example/acme/renamed.git", forge: gitea }],
    [{ token, url: "http://git.example/acme/shop.git" }, { url }],
    [
      { url: login, forge: gitea },
      { forge: elsewhere, token: "another" },
    ],
    [{ model }, { model: { ...model, name: "large" } }],
  ])("of %j is kept through %j", (before, changes) => {
    expect(JSON.stringify(change(before, changes))).toContain("s3cret");
  });

  test("is not handed to another provider that heartbeat.model names", () => {
    const keys = [model, { ...model, provider: "workers-ai" }].map(
      (own) => chooseModel(own, "anthropic/large").apiKey,
    );
    expect(keys).toEqual(["SECRET", undefined]);
  });
});

test.each([
  ["url", { url: "HTTP://git.example/shop.git" }],
  ["forge.api", { forge: { api: "http://git.example" } }],
  ["model.baseUrl", { model: { provider: "anthropic", name: "small", baseUrl: "http://model.example" } }],
  ["chat[0].url", { chat: [{ kind: "slack", url: "http://chat.example" }] }],
])("%s takes plain HTTP only when that is allowed", (field, given) => {
  const settings = Settings.parse({ url: "https://git.example/shop.git", ...given });
  for (const unset of [undefined, "", "false"])
    expect(() => requireHttps(settings, unset)).toThrow(`${field} must start with https://`);
  for (const set of ["true", true]) expect(() => requireHttps(settings, set)).not.toThrow();
});
