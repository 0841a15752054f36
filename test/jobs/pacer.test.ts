import { afterEach, expect, test, vi } from "vitest";
import { paced } from "../../src/jobs/pacer.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Returns how many steps had been taken at each pause for other work. */
async function turnsBetween(steps, stepMs) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const turns = [];
  let taken = 0;
  vi.stubGlobal("setTimeout", (resume) => resume(turns.push(taken)));
  function* work() {
    while (taken < steps) {
      taken++;
      vi.setSystemTime(Date.now() + stepMs);
      yield;
    }
    return "done";
  }
  expect(await paced(work())).toBe("done");
  return turns;
}

test("where the clock runs, others get several turns after each 10 ms of work", async () => {
  expect(await turnsBetween(7, 4)).toEqual([...Array(8).fill(3), ...Array(8).fill(6)]);
});

test("where the clock stands still, others get a turn after each 32 steps", async () => {
  expect(await turnsBetween(70, 0)).toEqual([32, 64]);
});
