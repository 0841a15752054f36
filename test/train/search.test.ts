import { expect, test } from "vitest";
import { replayQueue } from "../../bench/trains/branchyard.ts";
import { coversTrains } from "../../src/features/train/coverage.ts";

const sixteen = Array.from({ length: 16 }, (_, index) => index);
const day = (culprits, namesFile = () => undefined) =>
  sixteen.map((id) => ({ id, atMs: 0, fails: culprits.includes(id), rivals: [], blames: namesFile(id) }));

test("16 branches cost one CI run with no culprit", () => {
  expect(replayQueue(day([]))).toMatchObject({ runs: 1, landed: sixteen });
});

test.each(sixteen)("with branch %i as the culprit, they cost at most 6", (culprit) => {
  const { runs, landed } = replayQueue(day([culprit]));
  expect(landed).toEqual(sixteen.filter((id) => id !== culprit));
  expect(runs).toBeLessThanOrEqual(6);
});

test("a log that names the culprit's file makes it 2, and one that misleads at most 7", () => {
  for (const culprit of sixteen) {
    expect(replayQueue(day([culprit], () => culprit)).runs).toBe(2);
    const misled = replayQueue(day([culprit], () => (culprit + 5) % 16));
    expect(misled.runs).toBeLessThanOrEqual(7);
    expect(misled.landed).not.toContain(culprit);
    expect(misled.landed).toHaveLength(15);
  }
});

test("every culprit is found", () => {
  expect(replayQueue(day([0, 7, 8, 15])).landed).toEqual(sixteen.filter((id) => ![0, 7, 8, 15].includes(id)));
});

test.each([
  ["on: push", true],
  ["on: [issues, pull_request]", true],
  ["on:\n  push:\n    branches: [main]", false],
  ["on:\n  push:\n    branches: ['train/**']", true],
  ["on:\n  push:\n    branches: ['**', '!train/*']", false],
  ["on:\n  push:\n    branches-ignore: [docs]", true],
  ["on:\n  push:\n    tags: ['*']", false],
  ["\ufeffon:\r\n  pull_request:\r\n    branches: main\r\n", true],
  ["on:\n  pull_request:\n    branches: [release]", false],
  ["on: [", false],
])("the workflow %j runs for a train: %s", (text, expected) => {
  expect(coversTrains(text, "main")).toBe(expected);
});
