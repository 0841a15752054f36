/** The readers that pass over parts of a file must still end, and must refuse what the whole reader refuses. */
import { expect, test } from "vitest";
import { DoesNotParse } from "../../src/symbols/facts.ts";
import { sourceAt } from "../../src/symbols/languages/registry.ts";

const braced = (head, last) => `${head} {\n    ${last}\n}\n`;
const indented = (text) => text.replace(/^(?=.)/gm, "    ");
const SOURCES = {
  "cart.ts": `class Cart {\n${indented(braced("total()", "return [1];"))}}\n${braced("function pay()", "run();")}`,
  "cart.py": "class Cart:\n    def total(self):\n        return [1]\n\ndef pay():\n    run()\n",
  "cart.go": `package shop\n\n${braced("type Cart struct", "size int")}\n${braced("func pay()", "run()")}`,
  "cart.rs": `impl Cart {\n${indented(braced("fn total(&self)", "[1];"))}}\n${braced("fn pay()", "run();")}`,
  "Cart.java": `class Cart {\n${indented(braced("int total()", "return 1;") + braced("void pay()", "run();"))}}\n`,
};
const STRAYS = ["{", "}", "(", "]", '"', '"""', "`", "/*", "<<<<<<< HEAD"];

function* damaged(text) {
  const lines = text.split("\n");
  for (const [index, line] of lines.entries())
    for (const instead of [[], [line, line], ...STRAYS.map((stray) => [stray, line])])
      yield lines.toSpliced(index, 1, ...instead).join("\n");
  for (let length = 0; length < text.length; length++) yield text.slice(0, length);
}

function parses(read) {
  try {
    read();
    return true;
  } catch (error) {
    if (error instanceof DoesNotParse) return false;
    throw error;
  }
}

test.each(Object.entries(SOURCES))("%s, damaged at each line and cut at each character", (path, sound) => {
  const { extractor } = sourceAt(path);
  const { outline, readChanges } = extractor.partial;
  const parsesWhole = (text) => parses(() => extractor.read(text));
  const parsesInPart = (text) =>
    [() => outline.read(text), () => readChanges(sound, text, () => outline.read(text))]
      .map(parses)
      .every(Boolean);
  const versions = [...damaged(sound)];
  expect(parsesWhole(sound)).toBe(true);
  expect(versions.every(parsesWhole)).toBe(false);
  expect(versions.filter((text) => parsesWhole(text) !== parsesInPart(text))).toEqual([]);
});
