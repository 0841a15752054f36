import fc from "fast-check";
import { expect, test } from "vitest";
import { RecentObjects } from "../../src/git/pack/recent.ts";

const KIB = 1024;

test("a small mirror's recent objects take little memory", () => {
  expect(new RecentObjects().allocate(100).buffer.byteLength).toBe(32 * KIB);
});

test("as the ring grows and wraps, an object is whole or forgotten, and the last is never forgotten", () => {
  const size = fc.oneof(fc.nat(40 * KIB), fc.constantFrom(0, 64 * KIB, 512 * KIB, 512 * KIB + 1));
  const property = fc.property(fc.array(size, { maxLength: 60, size: "max" }), (sizes) => {
    const recent = new RecentObjects();
    const isWhole = ({ bytes }, offset) => Buffer.alloc(sizes[offset], offset).equals(bytes);
    for (const [offset, length] of sizes.entries()) {
      recent.keep(offset, "blob", recent.allocate(length).fill(offset), offset % 3 ? "built" : "inflated");
      expect(isWhole(recent.get(offset), offset)).toBe(true);
    }
    for (const offset of sizes.keys()) {
      const object = recent.get(offset);
      if (object) expect(isWhole(object, offset)).toBe(true);
    }
  });
  fc.assert(property, { numRuns: 50 });
});

test("a large object that was inflated outlasts those that are built on it", () => {
  const recent = new RecentObjects();
  for (const [offset, origin] of ["inflated", "built", "built"].entries())
    recent.keep(offset, "blob", recent.allocate(600 * KIB), origin);
  expect([0, 1, 2].map((offset) => recent.get(offset)?.bytes.length)).toEqual([
    600 * KIB,
    undefined,
    600 * KIB,
  ]);
});
