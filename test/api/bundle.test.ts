import { readFileSync } from "node:fs";
import { expect, inject, test } from "vitest";

// The bundler escapes other characters in strings, but not in a regular expression or in `String.raw`.
test("the bundle is ASCII, so that V8 holds its text in one byte for each character and not in two", () => {
  expect(readFileSync(inject("bundle"), "utf8").match(/\P{ASCII}.{0,40}/gu)).toBeNull();
});
