import { expect, test } from "vitest";
import { namesFound } from "../../src/web/pages/portfolio/search.ts";

test("a pull request's number finds it even when it was not compared", () => {
  const omitted = ["pull/12", "pull/123"].map((name) => ({ name, why: "The limit was reached." }));
  expect([...namesFound({ branches: [], omitted }, "#12")]).toEqual(["pull/12"]);
});
