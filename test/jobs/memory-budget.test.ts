import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MemoryBudget } from "../../src/jobs/memory-budget.ts";
import { MIB } from "../../src/limits.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const WAITING = "waiting for another repository";

/** Starts a job of three steps, each of which stores `bytes`. `step` takes one, and returns its stage. */
function start(budget, bytes) {
  const mirror = {
    stored: 0,
    fetching: false,
    packBytes: () => mirror.stored,
    storedBytes: () => mirror.stored,
    isFetching: () => mirror.fetching,
    dropCaches: vi.fn(),
  };
  async function* work() {
    for (const done of [1, 2, 3]) {
      mirror.stored += bytes;
      yield { stage: `step ${done}`, done, total: 3 };
    }
  }
  const job = budget.inTurn(mirror, work());
  const step = async () => {
    const next = job.next();
    await vi.advanceTimersByTimeAsync(50);
    return (await next).value?.stage ?? "ended";
  };
  return { mirror, job, step };
}

/** Returns two jobs, of which the first is heavy and has the turn, and the second has taken one step. */
async function twoJobs(bytesOfSecond) {
  const budget = new MemoryBudget();
  const [first, second] = [start(budget, MIB), start(budget, bytesOfSecond)];
  for (const job of [first, first, second]) await job.step();
  return [first, second];
}

test("a second heavy job waits without its caches until the first has ended", async () => {
  const [first, second] = await twoJobs(MIB);
  expect([await second.step(), await first.step(), await second.step()]).toEqual([
    WAITING,
    "step 3",
    WAITING,
  ]);
  expect(second.mirror.dropCaches).toHaveBeenCalled();
  expect(first.mirror.dropCaches).not.toHaveBeenCalled();
  expect([await first.step(), await second.step()]).toEqual(["ended", "step 2"]);
  expect(first.mirror.dropCaches).toHaveBeenCalledOnce();
});

test("a job that stores little waits for nobody", async () => {
  const [, second] = await twoJobs(1000);
  expect(await second.step()).toBe("step 2");
});

test("a fetch is never kept waiting", async () => {
  const [, second] = await twoJobs(MIB);
  second.mirror.fetching = true;
  expect(await second.step()).toBe("step 2");
});

test("a job that hangs or was killed holds up nobody for long", async () => {
  const [, second] = await twoJobs(MIB);
  expect(await second.step()).toBe(WAITING);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await second.step()).toBe("step 2");
});

test("a job that is cancelled gives up its turn at once", async () => {
  const [first, second] = await twoJobs(MIB);
  await expect(first.job.throw(new Error("cancelled"))).rejects.toThrow("cancelled");
  expect(await second.step()).toBe("step 2");
});

test("small mirrors keep their caches side by side", () => {
  const budget = new MemoryBudget();
  const mirrors = Array.from({ length: 100 }, () => ({ packBytes: () => 10_000, dropCaches: vi.fn() }));
  for (const mirror of [...mirrors, ...mirrors]) budget.makeRoomFor(mirror);
  expect(mirrors.flatMap(({ dropCaches }) => dropCaches.mock.calls)).toEqual([]);
});
