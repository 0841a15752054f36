import { expect, test } from "vitest";
import { collect } from "../../cli/service/connect.ts";
import { ArgumentError, Client, ConnectionError, ProblemError } from "../../client/generated/index.js";
import { BoardRepo } from "../support/board-repo.ts";
import { listen } from "../support/listener.ts";
import { lines, TestRepository } from "../support/repository.ts";
import { useService } from "../support/service.ts";

const service = useService();
const admin = (options = {}) => new Client({ url: service.url, token: service.token, ...options });
const nameOf = ({ path }) => path.replace("/v1/repos/", "");

function answer(response, status, body, headers = {}) {
  response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(JSON.stringify(body));
}

test("every route has a method, which calls that route", async () => {
  const { paths } = await admin().getOpenApi();
  const operations = Object.entries(paths).flatMap(([path, verbs]) =>
    Object.entries(verbs).map(([verb, { operationId }]) => ({ path, verb, operationId })),
  );
  expect(operations.length).toBeGreaterThan(40);
  for (const { path, verb, operationId } of operations) {
    const calls = [];
    const client = admin({
      fetch: async (url, { method }) => calls.push(`${method} ${url}`) && Response.json({}),
    });
    const parts = path.replace("{owner}/{name}", "{owner/name}").match(/(?<=\{)[^}]+/g) ?? [];
    expect(client[operationId], `${operationId}: run npm run generate`).toBeTypeOf("function");
    await client[operationId](...parts);
    expect(calls).toEqual([`${verb.toUpperCase()} ${service.url}${path.replace(/[{}]/g, "")}`]);
  }
});

test("a report outlasts its 202s, comes as Markdown too, and takes a name with a comma", async () => {
  const progress = {};
  progress.promise = new Promise((resolve) => Object.assign(progress, { resolve }));
  const remote = await TestRepository.of({
    main: { "a.txt": lines() },
    "a,b": { "a.txt": lines({ 1: "one" }) },
    other: { "b.txt": "b\n" },
  }).registerWith(service, {
    // The fetch is held back until the client has heard a 202.
    host: {
      wrap: (handler) => async (request, response) => {
        if (remote.requests.length > 2) await progress.promise;
        handler(request, response);
      },
    },
  });
  const report = await admin().getReport(nameOf(remote), { branches: ["a,b"], onProgress: progress.resolve });
  expect(await progress.promise).toHaveProperty("stage");
  expect(report.branches.map(({ name }) => name)).toEqual(["a,b"]);
  expect(await admin().getReportAsMarkdown(nameOf(remote))).toMatch(/^# /);
  const { fingerprint } = await admin().getPortfolio(nameOf(remote));
  expect(
    await admin().getPortfolio(nameOf(remote), { headers: { "If-None-Match": `"${fingerprint}"` } }),
  ).toBeUndefined();
});

test("a list gives one page when awaited and all of them in a loop, and events stream", async () => {
  const repository = nameOf((await BoardRepo.open(service)).remote);
  const client = admin();
  for (const name of "abcde") await client.issueToken(repository, { name, scope: "read" });
  expect((await client.listTokens(repository, { limit: 2 })).tokens).toHaveLength(2);
  expect(
    (await collect(client.listTokens(repository, { limit: 2 })))
      .map(({ name }) => name)
      .sort()
      .join(""),
  ).toBe("abcde");

  const streamed = collect(client.streamEvents(repository), 2);
  await client.createCard(repository, { title: "New" });
  await client.moveCard(repository, "11", { to: "to-do" });
  expect((await streamed).map(({ type }) => type)).toEqual(["card.created", "card.moved"]);
});

test("a stream that breaks is taken up after its last whole event", async () => {
  const { url, calls } = await listen((_, response, count) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.write(`: waiting\n\ndata: {"id": "${count}"}\n\ndata: {"id": "cut`, () => response.socket.end());
  });
  expect(await collect(new Client({ url }).streamEvents("a/b"), 2)).toEqual([{ id: "1" }, { id: "2" }]);
  expect(calls[1].url).toBe("/v1/repos/a/b/events?cursor=1");
});

test("a refusal is a ProblemError with the service's code", async () => {
  const error = await admin()
    .getBoard("no/such")
    .catch((error) => error);
  expect(error).toBeInstanceOf(ProblemError);
  expect(error).toMatchObject({ status: 404, code: "repository_not_found", requestId: expect.any(String) });
});

test("a 429 is waited out for as long as Retry-After says, within the client's patience", async () => {
  const problem = { code: "too_fast", detail: "Slow down." };
  const { url, calls } = await listen((_, response, count) =>
    count === 2
      ? answer(response, 200, { number: "1" })
      : answer(response, 429, problem, { "Retry-After": count === 1 ? "2" : "3600" }),
  );
  const client = new Client({ url });
  expect(await client.createCard("a/b", { title: "Once" })).toEqual({ number: "1" });
  expect(calls[1].atMs - calls[0].atMs).toBeGreaterThan(1900);
  expect(calls[1].body).toEqual({ title: "Once" });
  await expect(client.getHealth()).rejects.toMatchObject({ code: "too_fast", retryAfterSeconds: 3600 });

  const stop = new AbortController();
  const patient = new Client({
    url,
    patienceSeconds: 7200,
    onThrottle: () => stop.abort(new Error("Enough")),
  });
  await expect(patient.getHealth({ signal: stop.signal })).rejects.toThrow("Enough");
});

test("a dropped GET is sent again, and a dropped POST is not", async () => {
  const { url, calls } = await listen((_, response, count) =>
    count === 2 ? answer(response, 200, { ok: true }) : response.destroy(),
  );
  expect(await new Client({ url }).getHealth()).toEqual({ ok: true });
  await expect(new Client({ url }).createCard("a/b", { title: "Once" })).rejects.toThrow(ConnectionError);
  await expect(new Client({ url }).request("post", "/v1/tick")).rejects.toThrow(ConnectionError);
  expect(calls).toHaveLength(4);
});

test("a redirect is not followed, and another server's page is no answer", async () => {
  const elsewhere = await listen((_, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end("<p>"),
  );
  const { url } = await listen((_, response) => response.writeHead(307, { Location: elsewhere.url }).end());
  await expect(new Client({ url, token: "secret" }).getHealth()).rejects.toThrow(
    `redirects to ${elsewhere.url}`,
  );
  expect(elsewhere.calls).toEqual([]);
  await expect(new Client(elsewhere).getHealth()).rejects.toThrow("not as Branchyard does");
});

test.each([
  ["a token with a line break", () => admin({ token: "hidden\nsecret" })],
  ["an address with credentials", () => admin({ url: service.url.replace("//", "//me:secret@") })],
  ["an id that would leave its route", () => admin().revokeToken("a/b", "..")],
  ["an empty id", () => admin().revokeToken("a/b", "")],
  ["a repository with no owner", () => admin().getSettings("shop")],
])("%s is refused before anything is sent", (_, call) => {
  expect(call).toThrow(ArgumentError);
  expect(call).not.toThrow("secret");
});
