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
