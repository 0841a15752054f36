import { constants, deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Cursor } from "../../src/git/pack/cursor.ts";
import { inflate } from "../../src/git/pack/inflate.ts";

function cursorOver(bytes, pageBytes) {
  const page = (index) => bytes.subarray(index * pageBytes, (index + 1) * pageBytes);
  return new Cursor({ length: bytes.length, pageBytes, page });
}

/** Runs of noise that recur at any distance, with some bytes far rarer than others, which makes long codes. */
const contents = fc
  .tuple(
    fc.array(fc.uint8Array({ maxLength: 300, size: "max" }), { minLength: 1, maxLength: 30 }),
    fc.array(fc.tuple(fc.nat(), fc.nat(900)), { maxLength: 200, size: "max" }),
  )
  .map(([runs, picks]) =>
    Buffer.concat(
      picks.flatMap(([pick, fill]) => [runs[pick % runs.length], Buffer.alloc(fill, Math.clz32(pick))]),
    ),
  );
const options = fc.record({
  level: fc.nat(9),
  memLevel: fc.integer({ min: 1, max: 9 }),
  strategy: fc.constantFrom(constants.Z_DEFAULT_STRATEGY, constants.Z_HUFFMAN_ONLY, constants.Z_FIXED),
});

test("what zlib deflates comes back, whole or in pieces, across pages of any size", () => {
  const property = fc.property(
    contents,
    options,
    fc.integer({ min: 1, max: 5000 }),
    (content, how, pageBytes) => {
      const deflated = deflateSync(content, how);
      const whole = Buffer.alloc(content.length);
      const cursor = cursorOver(deflated, pageBytes);
      inflate(cursor, content.length, whole);
      expect(whole.equals(content)).toBe(true);
      expect(cursor.offset).toBe(deflated.length);

      const pieces = [];
      const keep = (piece) => pieces.push(Buffer.from(piece));
      inflate(cursorOver(deflated, pageBytes), content.length, new Uint8Array(40_000), keep);
      expect(Buffer.concat(pieces).equals(content)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([4, 6])("five bytes that are stated to be %i are refused", (size) => {
  const cursor = cursorOver(deflateSync("hello"), 100);
  expect(() => inflate(cursor, size, new Uint8Array(size))).toThrow("not of the size that it states");
});
