/** A git host that asks for a pause, or stalls. */
import { expect, test } from "vitest";
import { Client } from "../../client/generated/index.js";
import { boardOf } from "../support/board-repo.ts";
import { commandFor } from "../support/command.ts";
import { lines, TestRepository } from "../support/repository.ts";
import { lastingService, useService } from "../support/service.ts";

const service = useService();
const nameOf = ({ path }) => path.replace("/v1/repos/", "");

function shop() {
  return TestRepository.of({
    main: { ...boardOf(1), "a.txt": lines() },
    one: { "a.txt": lines({ 1: "one" }) },
  });
}

/** A host that answers 429 to its first request, and serves the rest. */
function limitingOnce(seconds) {
  let asked = 0;
  const wrap = (handler) => (request, response) =>
    asked++ === 0 ? response.writeHead(429, { "Retry-After": seconds }).end() : handler(request, response);
  return { host: { wrap } };
}

test("after a 429 nothing asks the host, not even after a restart, and each answer passes the wait on", async () => {
  const { service } = await lastingService();
  const remote = await shop().registerWith(service, limitingOnce(600));
  async function askEverything() {
    for (const [method, route, json] of [
      ["GET", "report"],
      ["GET", "touches?paths=a.txt"],
      ["GET", "board"],
      ["POST", "cards", { title: "Another" }],
      ["POST", "phases/10/beat", {}],
    ]) {
      const { status, problem, headers } = await service.request(method, `${remote.path}/${route}`, { json });
      expect([status, problem.detail], route).toEqual([
        502,
        expect.stringContaining("a pause of 600 seconds"),
      ]);
      expect(Number(headers.get("Retry-After")), route).toSatisfy(
        (seconds) => seconds > 300 && seconds <= 600,
      );
    }
    const { checks } = (await service.post(`${remote.path}/doctor`, {})).body;
    expect(checks[0]).toMatchObject({
      name: "git",
      state: "failed",
      detail: expect.stringContaining("pause"),
    });
  }
  await askEverything();
  await service.start();
  await askEverything();
  expect(remote.requests).toHaveLength(1);

  const elsewhere = await shop().registerWith(service);
  await service.patch(remote.path, { url: elsewhere.url });
  expect((await remote.report()).order.land).toEqual(["one"]);
});

test("the command says why it waits, and asks again when the pause is over", async () => {
  const remote = await shop().registerWith(service, limitingOnce(1));
  const { status, stdout, stderr } = await commandFor(service, remote.path).run(["report"]);
  expect(stderr).toMatch(/answered HTTP 429, and asks for a pause of 1 second\..*\nTrying again in 1 s\./);
  expect([status, stdout]).toEqual([0, expect.stringContaining("1 can land")]);
});

test("the client repeats no write that met a pause, and gives its caller the wait", async () => {
  const remote = await shop().registerWith(service, limitingOnce(60));
  const client = new Client({ url: service.url, token: service.token });
  await expect(client.createCard(nameOf(remote), { title: "Once" })).rejects.toMatchObject({
    code: "git_host_error",
    retryAfterSeconds: expect.toSatisfy((seconds) => seconds > 0 && seconds <= 60),
  });
});

test("a pack that stalls is said to, then fails, and the next question starts afresh", async () => {
  let stalling = true;
  const wrap = (handler) => (request, response) => {
    const write = response.write.bind(response);
    response.write = (chunk) => {
      if (!stalling || !chunk.includes("PACK")) return write(chunk);
      stalling = false;
      response.write = response.end = () => true;
      return write(chunk.subarray(0, chunk.indexOf("PACK") + 4));
    };
    handler(request, response);
  };
  const remote = await shop().registerWith(service, { host: { wrap } });
  const stages = new Set();
  const client = new Client({ url: service.url, token: service.token });
  const report = client.getReport(nameOf(remote), { onProgress: ({ stage }) => stages.add(stage) });
  await expect(report).rejects.toMatchObject({
    code: "git_host_timeout",
    detail: expect.stringMatching(/stalled after \d+ bytes of its answer, and sent nothing for 20 seconds/),
  });
  expect(stages).toContain("waiting for the git host");
  expect((await remote.report()).order.land).toEqual(["one"]);
});
