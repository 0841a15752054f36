import { expect, test } from "vitest";
import { JobCache } from "../../src/cache/job-cache.ts";

test("a full cache takes more only for a task, until jobs have stopped needing what it holds", () => {
  const cache = new JobCache(10);
  for (const key of ["used", "idle", "late"]) cache.set(key, key, 5);
  expect(cache.get("late")).toBe("late");
  cache.endJob();
  expect(["used", "idle", "late"].map((key) => cache.get(key))).toEqual(["used", "idle", undefined]);
  for (let job = 0; job < 5; job++) {
    cache.get("used");
    cache.endJob();
  }
  cache.set("late", "late", 5);
  cache.endJob();
  expect(["used", "idle", "late"].map((key) => cache.get(key))).toEqual(["used", undefined, "late"]);
});
