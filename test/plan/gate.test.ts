import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { BoardRepo } from "../support/board-repo.ts";
import { lastingService, succeeded, useService } from "../support/service.ts";

const service = useService();
const UP = { planActive: true, cliMode: "plan" };
const DOWN = { planActive: false, cliMode: "default" };

const propose = async (repo, id, text) =>
  succeeded(await repo.service.put(`${repo.remote.path}/sessions/${id}/pending`, { text })).digest;

test("the restore table holds across kill -9", async () => {
  const lasting = (await lastingService()).service;
  const repo = await BoardRepo.open(lasting);
  const logs = {
    unknown: [[], DOWN],
    rejected: [["approved", "rejected"], UP],
    approved: [["rejected", "approved"], DOWN],
    abandoned: [["rejected", "abandoned"], DOWN],
    awaiting: [["approved"], UP],
  };
  for (const [id, [verdicts]] of Object.entries(logs))
    for (const verdict of verdicts) await repo.post(`sessions/${id}/plans`, { text: verdict, verdict });
  const digest = await propose(repo, "awaiting", "Step één");
  expect(digest).toBe(createHash("sha256").update("Step één").digest("hex"));

  const holds = async () => {
    for (const [id, [verdicts, gate]] of Object.entries(logs)) {
      expect(await repo.get(`sessions/${id}/restore`), id).toEqual(gate);
      const { plans, pending } = await repo.get(`sessions/${id}/plans`);
      expect(plans.map(({ verdict }) => verdict)).toEqual(verdicts);
      expect(pending).toEqual(id === "awaiting" ? { text: "Step één", digest } : null);
    }
  };
  await holds();
  lasting.kill();
  await lasting.start();
  await holds();
  await repo.post("sessions/awaiting/pending/resolve", { digest, verdict: "approved" });
  expect(await repo.get("sessions/awaiting/restore")).toEqual(DOWN);
});

test("fifty verdicts appended at once are all kept, and page in order", async () => {
  const repo = await BoardRepo.open(service);
  const numbers = Array.from({ length: 50 }, (_, index) => index);
  await Promise.all(
    numbers.map((n) =>
      repo.post("sessions/s/plans", { text: `plan ${n}`, verdict: "rejected", afterUserMessage: n }),
    ),
  );
  const { plans } = await repo.get("sessions/s/plans");
  expect(plans.map(({ afterUserMessage }) => afterUserMessage).sort((a, b) => a - b)).toEqual(numbers);
  const first = await repo.get("sessions/s/plans?limit=30");
  const second = await repo.get(`sessions/s/plans?limit=30&cursor=${first.cursor}`);
  expect([[...first.plans, ...second.plans], second.cursor]).toEqual([plans, null]);
});

test("a verdict holds only for the text that was read, and only one of several counts", async () => {
  const repo = await BoardRepo.open(service);
  const stale = await propose(repo, "s", "Tidy up.");
  const digest = await propose(repo, "s", "Drop the database.");
  const resolve = (body) => repo.call("sessions/s/pending/resolve", { verdict: "approved", ...body });
  expect((await resolve({ digest: stale })).problem).toMatchObject({ status: 409, code: "stale_digest" });
  await repo.post("sessions/s/plans", { text: "Tidy up.", verdict: "approved" });
  expect(await repo.get("sessions/s/restore")).toEqual(UP);

  const replies = await Promise.all(
    [1, 2, 3].map(() => resolve({ digest, verdict: "rejected", comment: "No.", actor: "lead" })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  expect((await repo.get("sessions/s/plans")).plans).toMatchObject([
    { text: "Tidy up." },
    { text: "Drop the database.", verdict: "rejected", comment: "No.", actor: "lead" },
  ]);
});

test("a runner token proposes, which asks a person once, and can record no verdict", async () => {
  const repo = await BoardRepo.open(service);
  const { token } = await service.issueToken(repo.remote.path, "runner");
  const put = () => service.put(`${repo.remote.path}/sessions/s/pending`, { text: "Mine." }, { token });
  const [{ digest }] = [await put(), await put()].map(succeeded);
  for (const [route, body] of [
    ["pending/resolve", { digest }],
    ["plans", { text: "Mine." }],
  ])
    expect((await repo.call(`sessions/s/${route}`, { ...body, verdict: "approved" }, { token })).status).toBe(
      403,
    );
  expect(await repo.get("sessions?pending=true")).toMatchObject({
    sessions: [{ id: "s", plans: 0, pending: true }],
  });
  expect(await repo.inbox("plan")).toMatchObject([{ body: expect.stringContaining("Mine.") }]);

  await service.patch(repo.remote.path, { heartbeat: { enabled: true } });
  expect((await repo.post("heartbeat/run", { force: true })).findings).toEqual([
    expect.stringContaining("The plan of s has awaited a verdict"),
  ]);
});

test.each([
  [{ text: "x", verdict: "maybe" }, 'verdict must be one of "approved", "rejected", "abandoned"'],
  [{ text: "é".repeat(131_073), verdict: "approved" }, "text must be at most 256 KiB"],
  [{ text: "x", verdict: "approved", afterUserMessage: -1 }, "afterUserMessage must be at least 0"],
])("a bad entry is refused, and nothing is stored: %#", async (body, words) => {
  const repo = await BoardRepo.open(service);
  expect((await repo.call("sessions/s/plans", body)).problem).toMatchObject({
    status: 422,
    detail: expect.stringContaining(words),
  });
  expect((await repo.get("sessions")).sessions).toEqual([]);
});
