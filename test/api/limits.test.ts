import { beforeAll, expect, test } from "vitest";
import { OVERSIZED, send } from "../../bench/oversized.ts";
import { useService } from "../support/service.ts";

const service = useService();
let path = "";

beforeAll(async () => {
  path = await service.register({ url: "http://127.0.0.1:9/never-called.git" });
});

test.each(OVERSIZED)("$input is refused", async (trial) => {
  const body = trial.body && Buffer.from(trial.body());
  // Building a body can take so long that workerd closes the idle connection. This request opens another.
  await service.get("/healthz");
  const { status, text } = await send(service, path, trial, body);
  expect([413, 422]).toContain(status);
  expect(text).toMatch(trial.expected);
});

test.each([
  ["bytes", 2 ** 20, (size) => `{"a":"${"x".repeat(size - 8)}"}`],
  ["depth", 64, (size) => "[".repeat(size) + "]".repeat(size)],
])("a body at its limit of %s is read, and one past it is not", async (_, limit, bodyOf) => {
  const status = async (size) =>
    (await service.request("POST", `${path}/tokens`, { body: bodyOf(size) })).status;
  expect([await status(limit), await status(limit + 1)]).toEqual([422, 413]);
});

test("brackets in a text are no nesting", async () => {
  const name = `\\"${"[{".repeat(100)}`;
  expect((await service.post(`${path}/tokens`, { name, scope: "read" })).body.name).toBe(name);
});

test("a list with too many faults to count names its first", async () => {
  const { problem } = await service.post(`${path}/cards`, { title: "A", members: Array(5000).fill("x") });
  expect(problem.detail).toMatch(/^members\[0\] must be a card's number.*too many faults/);
});

test("faults of every kind are counted, in lists within lists", async () => {
  const candidates = Array(128).fill({ pullRequests: Array(1000).fill(0.5) });
  const { problem } = await service.post("/v1/portfolios", { candidates });
  expect(problem.detail).toContain("too many faults");
});
