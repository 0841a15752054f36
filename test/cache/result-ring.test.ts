import { expect, test } from "vitest";
import { ResultRing } from "../../src/cache/result-ring.ts";

test("a ring of results forgets the oldest, and never gives another input's", () => {
  const ring = new ResultRing(4096);
  let computed = 0;
  const ask = (number) => ring.remember(String(number), () => [number, "é".repeat(number % 90), computed++]);
  for (let turn = 0; turn < 2000; turn++) expect(ask((turn * turn) % 101)[0]).toBe((turn * turn) % 101);
  expect(computed).toBeGreaterThan(101);
  expect(ask(500)).toEqual(ask(500));
});
