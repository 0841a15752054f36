import { expect, test } from "vitest";
import { hashText } from "../../src/util/hash.ts";
import { TextMap } from "../../src/util/text-map.ts";

test("keys with one hash keep their own values, in the order of insertion", () => {
  const keys = ["a\r\n", "b", "a\n", "\ra\n"];
  expect(hashText(keys[0])).toBe(hashText(keys[2]));
  const map = new TextMap();
  for (const [index, key] of [...keys, ...keys].entries()) map.getOrInsert(key, () => index);
  expect(keys.map((key) => map.get(key))).toEqual([0, 1, 2, 3]);
  expect([map.values, map.get("a\n\r")]).toEqual([[0, 1, 2, 3], undefined]);
});
