import { expect, test } from "vitest";
import { migrate } from "../../durable/stores/migrate.ts";
import { GIT_COPY_MIGRATIONS } from "../../durable/stores/migrations.ts";
import { SqlMemo } from "../../durable/stores/mirror-storage.ts";
import { Tables } from "../../durable/stores/tables.ts";
import { Disk } from "../../sim/runtime/disk.ts";
import { KIB, MIB } from "../../src/limits.ts";

/** Returns a function that opens the memo on the same storage each time, as after a restart. */
function storedMemo(packBytes = 0) {
  const storage = new Disk(() => {}).storage(() => {});
  migrate(storage, GIT_COPY_MIGRATIONS);
  return (build = "first") => new SqlMemo(new Tables(storage.sql), build, () => packBytes);
}

test("a result can be read at once, and is stored with its batch or when the job ends", () => {
  const open = storedMemo();
  const memo = open();
  memo.put("small", "1");
  expect([memo.get("small"), open().get("small")]).toEqual(["1", undefined]);
  memo.put("large", "2".repeat(128 * KIB));
  memo.put("last", "3");
  expect([open().get("small"), open().get("last")]).toEqual(["1", undefined]);
  memo.save();
  expect([open().get("last"), open("second").get("last")]).toEqual(["3", undefined]);
});

test.each([
  [128, 0],
  [160, 5],
])(
  "past %i Mi characters, with packs of %i MiB, the older results are dropped despite restarts",
  (room, packs) => {
    const open = storedMemo(packs * MIB);
    const last = 2 * room - 1;
    const put = (index) => open().put(String(index), "1".repeat(512 * KIB));
    const held = () => [0, last - 1, last].map((index) => open().get(String(index)) !== undefined);
    for (let index = 0; index < last; index++) put(index);
    expect(held()).toEqual([true, true, false]);
    put(last);
    expect(held()).toEqual([false, false, true]);
  },
);

test("a result that is too long for one row is stored whole, wherever a character is cut", () => {
  const open = storedMemo();
  const memo = open();
  const results = ["", "a"].map((start) => JSON.stringify(start + "🌳".repeat(700_000)));
  for (const [index, json] of results.entries()) memo.put(String(index), json);
  memo.save();
  expect(results.map((json, index) => open().get(String(index)) === json)).toEqual([true, true]);
});
