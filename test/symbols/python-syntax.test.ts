import { expect, test } from "vitest";
import { extractPython } from "../../src/symbols/languages/python/extract.ts";

test.each([
  "match a:\n    case {}: pass\n    case []: used()\n",
  "x: tuple[*used] = {}\n",
  "x: tuple[int, *used]\n",
  "def f[*Ts](*args: *Ts): used(*args)\n",
])("valid Python that the grammar lacks is read: %j", (text) => {
  expect(extractPython(text).uses.map(({ name }) => name)).toContain("used");
});
