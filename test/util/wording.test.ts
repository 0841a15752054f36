import { expect, test } from "vitest";
import { count } from "../../src/util/wording.ts";

test("only one of a thing is singular", () => {
  expect([0, 1, 1024].map((number) => count(number, "commit"))).toEqual([
    "0 commits",
    "1 commit",
    "1,024 commits",
  ]);
  expect([1, 2].map((number) => count(number, "branch", "branches"))).toEqual(["1 branch", "2 branches"]);
});
