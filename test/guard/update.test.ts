/** When the guard writes, over hours of a clock that the test moves. */
import { expect, test } from "vitest";
import { NO_GUARD_RECORDS, updateStatuses } from "../../src/features/guard/update.ts";
import { ForgeRefusal } from "../../src/forge/http.ts";
import { connectForge } from "../../src/forge/kinds/index.ts";
import { startForge } from "../support/forge.ts";

const MINUTE = 60_000;

async function setUp(kind) {
  const forge = await startForge(kind);
  const address = { forge: kind, forgeApi: forge.api, url: `${forge.api}/acme/shop.git`, token: "s3cret" };
  const world = { nowMs: 100 * MINUTE, records: NO_GUARD_RECORDS };
  const ports = {
    statuses: connectForge(address, { untilMs: 0 }).ownStatuses,
    repositoryAddress: address.url,
    now: () => world.nowMs,
    readRecords: () => structuredClone(world.records),
    writeRecords: (records) => Object.assign(world, { records: structuredClone(records) }),
  };
  async function tick(all) {
    world.nowMs += MINUTE;
    for (let more = true; more; ) {
      const before = forge.requests.length;
      more = await updateStatuses(all, ports);
      expect(forge.requests.length - before).toBeLessThanOrEqual(50);
    }
  }
  return { forge, tick };
}

const wanted = (number, state, description = "Words.") => ({
  number,
  branch: `branch-${number}`,
  sha: number.toString(16).padStart(40, "a"),
  status: { state, description },
});

test("new words stop long before GitHub's hourly limit, which leaves room to take back every success", async () => {
  const { forge, tick } = await setUp("github");
  const all = (state, words) => Array.from({ length: 50 }, (_, index) => wanted(index + 1, state, words));
  for (let round = 0; round < 10; round++) await tick(all("success", `Round ${round}.`));
  expect(forge.written).toHaveLength(160);
  await tick(all("failure"));
  expect(forge.written.slice(160).map(({ state }) => state)).toEqual(Array(50).fill("failure"));
});

test("after a write whose reply was lost, the forge is asked what it holds", async () => {
  const { forge, tick } = await setUp("github");
  await tick([wanted(1, "failure")]);
  forge.intercept = ({ method, body }) => {
    if (method === "GET") return undefined;
    forge.statuses[wanted(1).sha] = [body];
    return [502];
  };
  await expect(tick([wanted(1, "success")])).rejects.toThrow("HTTP 502");
  forge.intercept = undefined;
  await tick([wanted(1, "failure")]);
  expect(forge.statuses[wanted(1).sha]).toMatchObject([{ state: "failure" }]);
});

test("a head that is refused keeps no other waiting", async () => {
  const { forge, tick } = await setUp("github");
  const all = [wanted(1, "failure"), wanted(2, "success")];
  forge.intercept = ({ path }) =>
    path === `/statuses/${all[0].sha}` ? [422, { message: "Too many" }] : undefined;
  for (let round = 0; round < 2; round++) await expect(tick(all)).rejects.toThrow(ForgeRefusal);
  expect(forge.written).toMatchObject([{ sha: all[1].sha }]);
});

test("on GitLab, a failure is written again into each new pipeline of its commit", async () => {
  const { forge, tick } = await setUp("gitlab");
  const all = [wanted(1, "failure")];
  await tick(all);
  await tick(all);
  forge.checks[all[0].sha].unshift({
    ref: "refs/merge-requests/1/head",
    jobs: [{ name: "test", status: "success" }],
  });
  await tick(all);
  expect(forge.written).toHaveLength(2);
  expect(forge.checks[all[0].sha][0].jobs).toMatchObject([{ name: "test" }, { status: "failed" }]);
});
