/** Shared methods are left out before two versions are compared, which must change no answer. */
import { expect, test } from "vitest";
import { useIdentity } from "../../src/symbols/facts.ts";
import { compareFacts } from "../../src/symbols/file-changes.ts";
import { sourceAt } from "../../src/symbols/languages/registry.ts";

const { extractor } = sourceAt("Cart.java");
const LABEL = `        @Override
        public Label label() {
        }
`;
const SHARED = `class Cart extends Base {
    /** The sum of the prices. */
    @Deprecated // For now.
    public Price total(Rate rate) {
        return add(rate);
    }

    @Cases({
        "a"
    })
    void fill(Item item) {
        items.add(item);
    }

    void later() {
        run(new Task() { });
    }

    enum Size implements Sized {
        SMALL;

        int width() {
            return 1;
        }
    }

    static class Lid extends Part {
    }

    static class Wheel extends Part {
${LABEL}    }

    static class Plain {
        Shape shape() {
        }
    }
}
`;

const added = (code: string): string => SHARED.replace(/\}\n$/, `${code}\n}\n`);
const withLid = (text: string): string => text.replace("Lid extends Part {\n", `$&${LABEL}`);

test.each([
  ["a new method", added("    void empty() {\n        items.clear();\n    }")],
  ["a new method of an enum", SHARED.replace("SMALL;", "SMALL;\n        int depth() { return 2; }")],
  ["a lost method", SHARED.replace(/ {4}@Deprecated[^}]*\}\n/, "")],
  ["a new annotation", SHARED.replace("@Deprecated", "@Override")],
  ["a new annotation above a long one", SHARED.replace("@Cases", "@Override\n    @Cases")],
  ["a comment below an annotation", SHARED.replace("public Price", "// Slow.\n    public Cost")],
  ["a second anonymous class", added("    void later(int by) {\n        run(new Task() { });\n    }")],
  ["a method that is copied to another class", withLid(SHARED)],
  ["a method that moves to another class", withLid(SHARED.replace(LABEL, ""))],
  ["the first base of a class", SHARED.replace("class Plain", "class Plain extends Part")],
])("%s is seen as in the whole file", (_, text) => {
  const { outline, readChanges } = extractor.partial;
  const changes = readChanges(SHARED, text, () => outline.read(text));
  const whole = compareFacts(extractor.read(SHARED), extractor.read(text));
  expect(whole.uses).not.toEqual([]);
  expect(changes.uses.map(useIdentity).sort()).toEqual(whole.uses.map(useIdentity).sort());
  expect(changes.losesNames).toBe(whole.losesNames);
});

test("two classes that swap their methods are seen as in the whole file", () => {
  const source = (first, second) =>
    `class A implements I {\n    void ${first}() {\n    }\n}\nclass B implements I {\n    void ${second}() {\n    }\n}\n`;
  const [before, after] = [source("open", "shut"), source("shut", "open")];
  const { outline, readChanges } = extractor.partial;
  const whole = compareFacts(extractor.read(before), extractor.read(after));
  expect(whole.uses).not.toEqual([]);
  expect(readChanges(before, after, () => outline.read(after)).uses.map(useIdentity)).toEqual(
    expect.arrayContaining(whole.uses.map(useIdentity)),
  );
});

test("a second method of one signature shows in the outline", () => {
  const text = added("    Price total(Rate other) {\n        return null;\n    }");
  expect(extractor.partial.outline.read(text).repeats).toMatchObject([{ name: "Cart:total" }]);
});
