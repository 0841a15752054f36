/** The trees that have one file share what is known of its text. */
import { expect, test, vi } from "vitest";
import { sourceTreeOf } from "../support/files-in-memory.ts";

test("a second tree reads a file neither for its lines nor for a word that was sought", () => {
  const files = sourceTreeOf({ "cart.ts": "total\nsize", "bag.ts": "tax" });
  const ask = (tree) => [
    tree.lines("cart.ts"),
    tree.mentions("cart.ts", "size"),
    tree.mentions("cart.ts", "tax"),
    tree.mentions("bag.ts", "tax"),
  ];
  ask(files);
  const reads = vi.spyOn(files.objects, "withBlobs");
  expect(ask(files.fork())).toEqual([["total", "size"], true, false, true]);
  expect(reads).not.toHaveBeenCalled();
});

test("the lines of a very long file are kept only by the tree that read them", () => {
  const files = sourceTreeOf({ "cart.ts": "total\n".repeat(50_000) });
  expect(files.lines("cart.ts")).toBe(files.lines("cart.ts"));
  expect(files.objects.derived.lines.get(files.entry("cart.ts").oid)).toBeUndefined();
});
