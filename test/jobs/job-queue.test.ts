import { afterEach, expect, test, vi } from "vitest";
import { addBuiltIns } from "../../sim/runtime/sandbox.ts";
import { JobQueue } from "../../src/jobs/job-queue.ts";

addBuiltIns();
afterEach(() => vi.useRealTimers());

/** Runs one job to its end, and returns how many steps each slice took. Only the steps move the clock. */
async function slicesOf(steps, msOfStep) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const queue = new JobQueue();
  const slices = [];
  const job = queue.join("key", async function* () {
    for (let done = 0; done < steps; done++) {
      slices[slices.length - 1]++;
      vi.setSystemTime(Date.now() + msOfStep(done));
      yield { stage: "merging", done, total: steps };
    }
    return "done";
  });
  while (!queue.idle) {
    slices.push(0);
    await queue.runSlice();
  }
  expect(await job.result).toBe("done");
  return slices;
}

test("where the clock runs, a slice ends after ten seconds", async () => {
  expect(await slicesOf(10, () => 2500)).toEqual([4, 4, 2]);
});

test("where the clock stands still, as on Cloudflare, a slice ends after 256 steps", async () => {
  expect(await slicesOf(600, () => 0)).toEqual([256, 256, 88]);
});

test("a fetch brings the clock up to date, so the steps before it are not counted", async () => {
  expect(await slicesOf(600, (done) => (done === 199 ? 5 : 0))).toEqual([456, 144]);
});

/** Takes a long job's first step, then queues a second job, and returns the order of all steps. */
async function orderOfSteps(lane, mustGoOn = (_steps) => false) {
  const steps = [];
  const queue = new JobQueue(() => mustGoOn(steps));
  const work = (name, afterFirst = () => {}) =>
    async function* () {
      for (const done of [1, 2, 3]) {
        steps.push(name + done);
        if (done === 1) afterFirst();
        yield { stage: name, done, total: 3 };
      }
    };
  const long = work("long", () => queue.join("other", work("other"), lane));
  queue.join("long", long, { origin: "shop", quick: false });
  await queue.runSlice();
  return steps.join(" ");
}

test("a quick job goes ahead of a long one that has begun", async () => {
  expect(await orderOfSteps({ origin: "shop", quick: true })).toBe("long1 other1 other2 other3 long2 long3");
});

test("a quick job waits for the end of a fetch", async () => {
  expect(await orderOfSteps({ origin: "shop", quick: true }, (steps) => steps.length < 2)).toBe(
    "long1 long2 other1 other2 other3 long3",
  );
});

test.each([
  ["is long too", { origin: "shop", quick: false }],
  ["reads another address", { origin: "elsewhere", quick: true }],
  ["has no lane", undefined],
])("a job that %s waits its turn", async (_, lane) => {
  expect(await orderOfSteps(lane)).toBe("long1 long2 long3 other1 other2 other3");
});
