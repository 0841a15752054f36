import { expect, test } from "vitest";
import { ScoreTable, UNSCORED } from "../../src/git/rename/score-table.ts";

const ids = (count) => Array.from({ length: count }, (_, index) => `added ${index}`);

function scoresOf(table, source, targets) {
  const { rows, columns } = table.open([source], targets);
  return columns.map((column) => rows[0][column]);
}

test("a score is found again among other targets, until the table is full", () => {
  const table = new ScoreTable();
  const { rows, columns } = table.open(["old", "other"], ["first", "second"]);
  rows[0][columns[1]] = 31_000;
  expect(scoresOf(table, "old", [...ids(500), "second", "first"]).slice(-3)).toEqual([
    UNSCORED,
    31_000,
    UNSCORED,
  ]);
  expect(scoresOf(table, "other", ["second"])).toEqual([UNSCORED]);
  table.open(["other"], ids(20_000));
  expect(scoresOf(table, "old", ["second"])).toEqual([UNSCORED]);
});

test("many deleted files do not each get room for the added files of an earlier merge", () => {
  const table = new ScoreTable();
  table.open(["old"], ids(9000));
  const { rows } = table.open(ids(5000), ["new"]);
  expect(rows.reduce((sum, { byteLength }) => sum + byteLength, 0)).toBeLessThan(2 ** 20);
});
