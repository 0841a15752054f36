import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { hashObject } from "../../src/git/object.ts";
import { sha256 } from "../../src/util/hash.ts";

test("digests equal OpenSSL's at every length around the short limit", () => {
  for (let length = 0; length < 1200; length++) {
    const bytes = Buffer.from(Array.from({ length }, (_, at) => (at * 131 + length) & 255));
    const id = createHash("sha1").update(`blob ${length}\0`).update(bytes).digest("hex");
    expect(hashObject("blob", bytes)).toBe(id);
    for (const text of ["k".repeat(length), bytes.toString("latin1")])
      expect(sha256(text)).toBe(createHash("sha256").update(text).digest("hex"));
  }
});
