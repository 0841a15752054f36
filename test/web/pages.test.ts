import { describe, expect, test } from "vitest";
import { TestRepository } from "../support/repository.ts";
import { crowd, shop } from "../support/sample-repositories.ts";
import { TestService, useService } from "../support/service.ts";

const service = useService();

const SAME_ORIGIN = { "Sec-Fetch-Site": "same-origin" };
const PAGES = [
  "",
  "/board",
  "/phases",
  "/phases/10",
  "/plans",
  "/plans/s",
  "/checkpoints",
  "/inbox",
  "/queue",
  "/runs",
  "/settings",
];

/** A GET, or with `form` a POST. It follows no redirect, and asks again after a 202. */
async function visit(path, { cookie = "", form, headers = SAME_ORIGIN } = {}) {
  const response = await fetch(service.url + path, {
    method: form ? "POST" : "GET",
    body: form && new URLSearchParams(form),
    headers: { Cookie: cookie, Connection: "close", ...headers },
    redirect: "manual",
  });
  const html = await response.text();
  if (response.status === 202) return visit(path, { cookie });
  return { status: response.status, headers: response.headers, to: response.headers.get("Location"), html };
}

async function signIn(token = service.token) {
  return (await visit("/", { form: { token } })).headers.get("Set-Cookie").split(";")[0];
}

async function register(repository = shop(), settings = {}) {
  const remote = await repository.registerWith(service, { host: { writable: true }, ...settings });
  return { ...remote, home: remote.path.replace("/v1/repos", "/ui") };
}

describe("signing in", () => {
  test("the cookie hides the token, and opens the dashboard alone", async () => {
    const { headers, to } = await visit("/", { form: { token: ` ${service.token}\n` } });
    const [cookie, ...flags] = headers.get("Set-Cookie").split("; ");
    expect([to, flags]).toEqual(["/", ["Max-Age=604800", "Path=/", "HttpOnly", "SameSite=Lax"]]);
    const value = decodeURIComponent(cookie.split("=")[1]);
    expect(value + Buffer.from(value, "base64")).not.toContain(service.token);
    expect((await visit("/", { cookie })).html).toContain("Add a repository");
    expect((await visit("/", { cookie: cookie.replace(/=..../, "=AAAA") })).html).toContain("<h1>Sign in");
    expect(JSON.parse((await visit("/v1/repos", { cookie })).html)).toMatchObject({
      status: 401,
      code: "unauthorized",
    });
    for (const path of ["/ui/nothing", "/ui/a/b/nothing"])
      expect(await visit(path, { cookie })).toMatchObject({
        status: 404,
        html: expect.stringContaining("<h1>Not found"),
      });
  });

  test("over HTTPS the cookie is bound to the host", async () => {
    const { headers } = await visit("/", {
      form: { token: service.token },
      headers: { ...SAME_ORIGIN, "X-Forwarded-Proto": "https" },
    });
    expect(headers.get("Set-Cookie")).toMatch(/^__Host-.*; Secure/);
  });

  test.each(["wrong-token", "", "a\nb", "€"])(
    "the token %j is refused, and not shown again",
    async (token) => {
      const { status, headers, html } = await visit("/", { form: { token } });
      expect([status, headers.get("Set-Cookie")]).toEqual([401, null]);
      expect(html).toContain('role="alert"');
      expect(html).not.toContain("wrong-token");
    },
  );

  test("wrong tokens count against their address, and a service with no key says what it lacks", async ({
    onTestFinished,
  }) => {
    const vars = { BRANCHYARD_SIGN_IN_RATE: "1", BRANCHYARD_ADDRESS_HEADER: "CF-Connecting-IP" };
    const strict = await new TestService({ key: "", vars }).start();
    onTestFinished(() => strict.stop());
    const attempt = (address, token = "wrong") =>
      strict.request("POST", "/", {
        token: null,
        body: `token=${token}`,
        headers: { ...SAME_ORIGIN, "CF-Connecting-IP": address },
      });
    expect((await attempt("192.0.2.1")).status).toBe(401);
    const refused = await attempt("192.0.2.1");
    expect([refused.status, refused.headers.has("Retry-After")]).toEqual([429, true]);
    expect((await attempt("192.0.2.2")).status).toBe(401);
    expect((await attempt("192.0.2.3", strict.token)).text).toContain("BRANCHYARD_KEY is not set");
  });

  test("a visitor returns to the page that was asked for, and never to another site", async () => {
    const form = { token: service.token };
    const { to } = await visit("/ui/acme/shop/inbox?cursor=4");
    expect((await visit(to, { form })).to).toBe("/ui/acme/shop/inbox?cursor=4");
    for (const next of [
      "//other.invalid",
      "https://other.invalid/",
      "/\\other.invalid",
      "/ui/..//other.invalid",
      "javascript:1",
    ])
      expect((await visit(`/?${new URLSearchParams({ next })}`, { form })).to).toBe("/");
  });
});

test("a scoped token sees its own repository, is offered its own actions, and ends with its revocation", async () => {
  const [mine, other] = [await register(), await register()];
  await service.put(`${mine.path}/sessions/s/pending`, { text: "A plan" });
  const offered = async (cookie) => {
    const pages = await Promise.all(
      ["/", ...PAGES.map((path) => mine.home + path)].map((path) => visit(path, { cookie })),
    );
    expect(pages.map(({ status }) => status)).toEqual(pages.map(() => 200));
    const html = pages.map((page) => page.html).join();
    expect(html).not.toContain(other.home);
    const forms = html.matchAll(/name="do" value="(\w+)"(?:(?!<\/form>).)*<button/gs);
    return [...new Set([...forms].map(([, action]) => action))];
  };
  const writer = await signIn((await service.issueToken(mine.path, "write")).token);
  expect(await offered(writer)).toEqual(["queue", "create", "move", "run", "resolve", "acknowledge", "test"]);
  expect(
    (await visit("/", { cookie: writer, form: { do: "add", url: mine.url, repository: "a/b" } })).status,
  ).toBe(403);

  const { id, token } = await service.issueToken(mine.path, "runner");
  const cookie = await signIn(token);
  expect(await offered(cookie)).toEqual([]);
  const { digest } = (await mine.get("sessions/s/plans")).pending;
  const form = { do: "resolve", digest, verdict: "approved" };
  expect((await visit(`${mine.home}/plans/s`, { cookie, form })).status).toBe(403);
  for (const path of ["", "/events"]) expect((await visit(other.home + path, { cookie })).status).toBe(403);

  await service.delete(`${mine.path}/tokens/${id}`);
  const after = await visit(mine.home, { cookie });
  expect([after.to, after.headers.get("Set-Cookie")]).toEqual([
    `/?next=${encodeURIComponent(mine.home)}`,
    expect.stringContaining("Max-Age=0"),
  ]);
});

test("a form from another origin changes nothing", async () => {
  const { home, get } = await register();
  const cookie = await signIn();
  const forms = {
    [`${home}/board`]: { do: "create", title: "Sent" },
    "/": { token: service.token },
    "/ui/sign-out": {},
  };
  const strangers = [
    {},
    { Origin: "null" },
    { Origin: "http://other.invalid" },
    { "Sec-Fetch-Site": "same-site", Origin: service.url },
  ];
  for (const [path, form] of Object.entries(forms)) {
    for (const headers of strangers) {
      const refused = await visit(path, { cookie, form, headers });
      expect([refused.status, refused.headers.get("Set-Cookie")]).toEqual([403, null]);
    }
  }
  expect((await get("board")).cards).toHaveLength(3);
  await visit(`${home}/board`, { cookie, form: forms[`${home}/board`], headers: { Origin: service.url } });
  expect((await get("board")).cards).toHaveLength(4);
});

test("markup, terminal escapes and direction controls show as text, under a strict policy", async () => {
  const markup = `<img/src=x/onerror="alert('1')">`;
  const text = `${markup}\x1b[31m\u202e\u{e0041}`;
  const branch = `${markup}\u202e`;
  const { home, path } = await register(
    TestRepository.of({
      main: {
        [`${text}.txt`]: "one\n",
        "tasks/in-progress/10-phase.md": `# 10 — ${text}\n\n**Type:** Phase\n**Assignee:** ${text}\n\n## Cards\n\n- 1\n`,
        "tasks/to-do/1-card.md": `# 1 — ${text}\n`,
      },
      [branch]: { [`${text}.txt`]: text },
      b: { [`${text}.txt`]: "two\n" },
      [`agents/${markup.replaceAll("/", "_")}\u202e`]: { c: "" },
    }),
    { compaction: { branches: ["agents/*"], trigger: "on_flush" } },
  );
  const session = `/${encodeURIComponent(branch)}`;
  await service.post(`${path}/sessions${session}/plans`, {
    text,
    verdict: "rejected",
    comment: text,
    actor: branch,
  });
  await service.put(`${path}/sessions${session}/pending`, { text });
  const cookie = await signIn();
  const sides = new URLSearchParams({ left: branch, right: "b" });
  const paths = [
    ...PAGES.filter((page) => !["/plans/s", "/queue", "/runs", "/settings"].includes(page)),
    "/cards/1",
    `/plans${session}`,
    `/conflict?${sides}`,
    `?q=${encodeURIComponent(text)}`,
  ];
  for (const page of paths) {
    const { status, headers, html } = await visit(home + page, { cookie });
    expect([page, status]).toEqual([page, 200]);
    expect(html, page).toMatch(/&lt;img.src=x.onerror=&quot;alert\(&#39;1&#39;\)&quot;&gt;.*\\u202e/);
    expect(html, page).not.toMatch(/<img.src=x|[^\P{C}\n]|<style|style=|<script(?![^>]* src=)/u);
    expect(headers.get("Content-Security-Policy")).toMatch(
      /^default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'$/,
    );
    expect(headers.get("Cache-Control")).toBe("no-store");
  }
});

test("a refused form comes back with the reason and what was typed, but no secret", async () => {
  const { home, path, url, get } = await register();
  const cookie = await signIn();
  const card = await visit(`${home}/board`, {
    cookie,
    form: { do: "create", title: "Kept", body: "\r\nAlso kept", members: "one" },
  });
  expect(card.status).toBe(422);
  for (const words of ["must be a card&#39;s number", 'value="Kept"', ">\n\nAlso kept<"])
    expect(card.html).toContain(words);
  for (const form of [{ do: "toString" }, { do: "move", card: "..", to: "done" }])
    expect((await visit(`${home}/board`, { cookie, form })).status).toBe(422);
  expect((await get("board")).cards).toHaveLength(3);

  const secrets = { do: "add", url: url.replace("//", "//me:hunter22@"), gitToken: "hunter22" };
  const refusals = {
    [home.slice("/ui/".length)]: 409,
    "a/b/tokens": 422,
    "../x": 422,
    "./x": 422,
    "a b/c": 422,
  };
  for (const [repository, status] of Object.entries(refusals)) {
    const refused = await visit("/", { cookie, form: { ...secrets, repository } });
    expect([repository, refused.status, refused.html.includes("hunter22")]).toEqual([
      repository,
      status,
      false,
    ]);
  }
  expect((await service.get(path)).body.url).toBe(url);
});

test("a form that outlives its sign-in is kept sealed, shows no secret, and is sent again whole", async () => {
  const { home, path } = await register();
  const page = `${home}/settings`;
  const secrets = ["gitToken", "token", "url", "forge.appKey", "model.apiKey", "chat.url", "chat.secret"];
  const typed = Object.fromEntries(secrets.map((name) => [name, "hunter22 "]));
  const { html } = await visit(page, { form: { ...typed, do: "save", comment: "Mind the tax." } });
  expect(html).toContain("Mind the tax.");
  expect(html).not.toContain("hunter22");

  const form = { do: "correct", url: "https://git.invalid/a.git", gitToken: "hunter22", base: "" };
  const [, unsent] = /name="unsent" value="([^"]+)"/.exec((await visit(home, { form })).html);
  expect(unsent + Buffer.from(unsent, "base64")).not.toContain("hunter22");
  const send = async (to, unsent) =>
    (await visit(to, { form: { unsent, signInToken: service.token } })).status;
  expect([await send(page, unsent), await send(home, "x"), await send(home, unsent)]).toEqual([
    422, 422, 303,
  ]);
  expect((await service.get(`${path}/export?secrets=true`)).body.registration.settings.token).toBe(
    "hunter22",
  );
});

test("a repository is named after its URL, and a wrong URL can be corrected where it fails", async () => {
  const { url } = await register();
  const cookie = await signIn();
  const { to } = await visit("/", {
    cookie,
    form: { do: "add", url: ` ${new URL(url).origin}/team/store.git/ ` },
  });
  expect(to).toBe("/ui/team/store");
  expect(await visit(to, { cookie })).toMatchObject({
    status: 502,
    html: expect.stringContaining("Correct its settings"),
  });
  await visit(to, { cookie, form: { do: "correct", url, gitToken: "", base: "" } });
  expect((await visit(to, { cookie })).html).toContain("Conflict matrix");
});

test("the page of a repair that has ended leads to its branch, which can be sent again", async () => {
  const repository = TestRepository.of({ main: { "a.txt": "a\n" }, mine: { "a.txt": "mine\n" } });
  repository.commit("main", { "a.txt": "main\n" });
  const { home, path } = await register(repository);
  const cookie = await signIn();
  await visit(home, { cookie, form: { do: "repair", branch: "mine", headSha: repository.sha("mine") } });
  const [{ id }] = (await service.get(`${path}/runs`)).body.runs;
  const link = async () =>
    /href="([^"]+)">Open the branch/.exec((await visit(`${home}/runs/${id}`, { cookie })).html)?.[1];
  expect(await link()).toBeUndefined();
  await service.post(`${path}/runs/${id}/stop`, {});
  expect(await link()).toBe(`${home}?q=mine`);
  expect((await visit(await link(), { cookie })).html).toContain("Send to an agent");
});

test("plans stand at their place in the session, and those with none go last", async () => {
  const { home, path } = await register();
  for (const [text, afterUserMessage] of [["plan A"], ["plan B", 10], ["plan C", 0]])
    await service.post(`${path}/sessions/s/plans`, { text, verdict: "rejected", afterUserMessage });
  await service.put(`${path}/sessions/s/pending`, { text: "plan D", afterUserMessage: 2 });
  const { html } = await visit(`${home}/plans/s`, { cookie: await signIn() });
  expect(html.match(/plan [A-D]|message \d+/g)).toEqual([
    "plan C",
    "message 2",
    "plan D",
    "message 10",
    "plan B",
    "plan A",
  ]);
});

test("with 1,024 branches the page stays small, says what it leaves out, and pages through every conflict", async () => {
  const { home, report } = await register(crowd(1024, { files: 1500, edits: 2 }));
  const { pairs } = await report();
  const cookie = await signIn();
  const { html } = await visit(home, { cookie });
  expect(html.length).toBeLessThan(1_000_000);
  expect(html).toMatch(/\d+ more branches do not fit here/);
  const listed = new Set();
  for (let page = 1; page <= Math.ceil(pairs.length / 200); page++)
    for (const [, pair] of (await visit(`${home}?page=${page}`, { cookie })).html.matchAll(
      /<li data-key="([^" ]+ [^" ]+)">/g,
    ))
      listed.add(pair);
  expect(listed).toEqual(new Set(pairs.map(({ left, right }) => `${left} ${right}`)));
});
