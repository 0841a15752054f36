import { createHash } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { lines, TestRepository } from "../support/repository.ts";
import { TestService, useService } from "../support/service.ts";

const service = useService();
const BRANCHES = {
  main: { "a.ts": "export const a = 1;\n" },
  one: { "b.ts": 'import { a } from "./a";\n' },
  two: { "a.ts": "" },
};
const AT_ONCE = { headers: { Prefer: "wait=0" } };
const fetches = (requests) =>
  requests.filter(({ body }) => body.includes("command=fetch")).map(({ body }) => body);

/** A host that sends no pack until `open` is called. */
function gated() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const wrap = (handler) => (request, response) => {
    const isFetch = Number(request.headers["content-length"]) > 150;
    (isFetch ? opened : Promise.resolve()).then(() => handler(request, response));
  };
  return { open, host: { wrap } };
}

test("slow work answers 202 with its progress, and those who ask meanwhile share it", async () => {
  const { open, host } = gated();
  const remote = await TestRepository.of(BRANCHES).registerWith(service, { host });
  const ask = () => service.request("GET", `${remote.path}/report`, AT_ONCE);
  for (const { status, headers, body } of await Promise.all([ask(), ask(), ask()])) {
    expect([status, headers.get("Retry-After")]).toEqual([202, "1"]);
    expect(body).toEqual({ stage: expect.any(String), done: expect.any(Number), total: expect.any(Number) });
  }
  const waiting = [remote.report(), remote.report()];
  open();
  const [first, second] = await Promise.all(waiting);
  expect(first.pairs).toMatchObject([{ classification: "semantic_conflict" }]);
  expect(second).toEqual(first);
  expect(fetches(remote.requests).filter((body) => body.includes("filter"))).toHaveLength(1);
});

test("one request brings the files of both sides, and the base's .gitattributes", async () => {
  const repository = TestRepository.of({
    main: { "a.txt": lines({}), ".gitattributes": "* text=auto\n" },
    one: { "a.txt": lines({ 2: "one" }) },
  });
  repository.commit("main", { "a.txt": lines({ 18: "main" }), "b.txt": "Other" });
  const remote = await repository.registerWith(service);
  expect((await remote.report("?semantic=false")).order.land).toEqual(["one"]);
  expect(fetches(remote.requests).filter((body) => !body.includes("filter"))).toHaveLength(1);
});

test("a repository that is forgotten during its work is gone", async () => {
  const { open, host } = gated();
  const remote = await TestRepository.of(BRANCHES).registerWith(service, { host });
  await service.request("GET", `${remote.path}/report`, AT_ONCE);
  const forgetting = service.delete(remote.path);
  open();
  expect((await forgetting).status).toBe(204);
  expect((await service.get(`${remote.path}/report`)).status).toBe(404);
});

test("a restart loses nothing that was fetched or computed, and changes no fingerprint", async () => {
  const lasting = await new TestService({ data: scratchFolder("test").path }).start();
  onTestFinished(() => lasting.stop());
  const remote = await TestRepository.of(BRANCHES).registerWith(lasting);
  const cold = await remote.get("portfolio");
  await lasting.start();
  remote.requests.length = 0;
  expect((await remote.get("portfolio")).fingerprint).toBe(cold.fingerprint);
  expect(fetches(remote.requests)).toEqual([]);
  expect((await remote.get("usage")).rowsWritten).toBeLessThan(3);
});

test("a restart in the middle of a fetch is mended by asking again", async () => {
  const lasting = await new TestService({ data: scratchFolder("test").path }).start();
  onTestFinished(() => lasting.stop());
  const { open, host } = gated();
  const remote = await TestRepository.of(BRANCHES).registerWith(lasting, { host });
  expect((await lasting.request("GET", `${remote.path}/report`, AT_ONCE)).status).toBe(202);
  await lasting.start();
  open();
  expect((await remote.report()).pairs).toHaveLength(1);
});

test("the mirror drops what no branch needs any more", async () => {
  const repository = TestRepository.of({
    main: { "a.txt": lines() },
    kept: { "a.txt": lines({ 1: "kept" }) },
  });
  const remote = await repository.registerWith(service);
  const before = await remote.report();
  const incompressible = createHash("shake256", { outputLength: 4_000_000 }).digest();
  repository.commit("large", { "large.bin": incompressible }, { from: "main" });
  await remote.report();
  expect((await remote.get("usage")).storedBytes).toBeGreaterThan(4_000_000);
  repository.delete("large");
  expect(await remote.report()).toEqual(before);
  await vi.waitFor(
    async () => expect((await remote.get("usage")).storedBytes).toBeLessThan(1_000_000),
    30_000,
  );

  repository.commit("main", { "a.txt": lines({ 20: "main" }) });
  remote.requests.length = 0;
  expect((await remote.report()).order.land).toEqual(["kept"]);
  expect(fetches(remote.requests).join()).not.toContain(`want ${repository.sha("kept:a.txt")}`);
});

test("heavy repositories that are asked at once, beside a small question, answer as each does alone", async () => {
  const large = createHash("shake256", { outputLength: 2_500_000 }).digest();
  const repository = TestRepository.of({ ...BRANCHES, three: { "large.bin": large } });
  const ask = async (remote) => {
    const [{ pairs, order }, touches] = await Promise.all([
      remote.report(),
      remote.get("touches?paths=a.ts"),
    ]);
    return { pairs, order, touches };
  };
  const [alone, ...others] = await Promise.all([1, 2, 3, 4].map(() => repository.registerWith(service)));
  const expected = await ask(alone);
  expect(expected.pairs).toMatchObject([{ classification: "semantic_conflict" }]);
  expect(await Promise.all(others.map(ask))).toEqual([expected, expected, expected]);
});

/** Waits until the host has been asked for this commit. */
const fetched = (remote, sha) => expect.poll(() => fetches(remote.requests).join()).toContain(`want ${sha}`);

test("a webhook starts the report before anyone asks", async () => {
  const repository = TestRepository.of(BRANCHES);
  const remote = await repository.registerWith(service, { forge: { secret: "a secret of some length" } });
  const headers = { "X-Gitlab-Token": "a secret of some length" };
  await service.request("POST", `${remote.path}/forge/webhook`, { body: "{}", headers, token: null });
  await fetched(remote, repository.sha("one:b.ts"));
});

test("a tick that sees a push starts the report, if one has been asked for", async () => {
  const own = await new TestService().start();
  onTestFinished(() => own.stop());
  const repository = TestRepository.of(BRANCHES);
  const [asked, unasked] = await Promise.all([1, 2].map(() => repository.registerWith(own)));
  await asked.report();
  const pushed = repository.commit("one", { "c.ts": "export const c = 1;\n" });
  await own.post("/v1/tick", {});
  await fetched(asked, pushed);
  expect(fetches(unasked.requests).join()).not.toContain(pushed);
});

const historyFetches = (remote) => fetches(remote.requests).filter((body) => body.includes("filter")).length;
const cardsOf = async (remote) => (await remote.get("board")).cards.map(({ title }) => title);

test("a repository with no board is fetched once for its report and its board, until a push adds one", async () => {
  const repository = TestRepository.of(BRANCHES);
  const remote = await repository.registerWith(service);
  await remote.report();
  expect([await cardsOf(remote), historyFetches(remote)]).toEqual([[], 1]);
  repository.commit("main", { "d.ts": "" });
  expect(await cardsOf(remote)).toEqual([]);
  await remote.report();
  expect(historyFetches(remote)).toBe(2);
  repository.commit("main", { "tasks/to-do/1-paint.md": "# Paint the fence\n" });
  expect(await cardsOf(remote)).toEqual(["Paint the fence"]);
});

test("a copy that was fetched only to look for a board is dropped, and not fetched again", async () => {
  const files = Object.fromEntries(Array.from({ length: 8000 }, (_, index) => [`${index}.txt`, `${index}`]));
  const remote = await TestRepository.of({ main: files }).registerWith(service);
  await cardsOf(remote);
  const { storedBytes } = await remote.get("usage");
  expect([await cardsOf(remote), historyFetches(remote)]).toEqual([[], 1]);
  expect(storedBytes).toBeLessThan(20 * 8000);
});
