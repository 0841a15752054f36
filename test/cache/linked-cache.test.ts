import { expect, test } from "vitest";
import { LinkedCache } from "../../src/cache/linked-cache.ts";

test("past its budget it drops all that it had, however lately that was read", () => {
  const cache = new LinkedCache(10);
  const held = () => ["file", "folder", "next"].map((key) => cache.get(key));
  for (const key of ["file", "folder"]) cache.set(key, key, 5);
  expect(held()).toEqual(["file", "folder", undefined]);
  cache.set("next", "next", 1);
  expect(held()).toEqual([undefined, undefined, "next"]);
});
