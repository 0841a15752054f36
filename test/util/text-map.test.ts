import { expect, test } from "vitest";
import { TextMap } from "../../src/util/text-map.ts";

test("keys that differ only at their end keep their own values, in the order of insertion", () => {
  const long = (end) => "a".repeat(1000) + end;
  const keys = [long("a"), "b", long("b"), long("c")];
  const map = new TextMap();
  for (const [index, key] of [...keys, ...keys].entries()) map.getOrInsert(key, () => index);
  expect(keys.map((key) => map.get(key))).toEqual([0, 1, 2, 3]);
  expect([map.values, map.get(long("d"))]).toEqual([[0, 1, 2, 3], undefined]);
});
