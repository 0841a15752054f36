import { execFile } from "node:child_process";
import { expect, test } from "vitest";
import { bundleService } from "../../sim/bundle.ts";

const SEEDS = 300;
/** The search ends at the first seed that breaks what the safeguard keeps. Without fencing, few seeds do. */
const SEARCHED_SEEDS_MAX = 10_000;
/** The simulation makes much short-lived garbage, and other tests need the other cores. */
const GC_FLAGS = ["--min-semi-space-size=64", "--max-semi-space-size=64", "--single-threaded-gc"];
const SLOW = { timeout: 900_000 };

/** Runs the simulation in a process of its own, since it takes over the event loop. */
function simulate(...options) {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [...GC_FLAGS, "--import", "tsx", "sim/main.ts", ...options.map(String)],
      { maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

function traceOf(seed, { output }) {
  return output
    .split(/^(?=00:00\.000 {2}seed )/m)
    .find((part) => part.startsWith(`00:00.000  seed ${seed} `))
    .split("\n")
    .filter((line) => /^\d\d:\d\d\./.test(line));
}

test.for(["phases", "trains", "repairs"])(
  `${SEEDS} seeds of %s keep every promise, and reach every kind of fault`,
  SLOW,
  async (story) => {
    const { code, output } = await simulate("--story", story, "--seeds", SEEDS);
    expect(output).toContain(`${SEEDS} of ${SEEDS} seeds passed`);
    expect(code, output).toBe(0);
  },
);

test("a seed has the same trace alone as after others", SLOW, async () => {
  const batch = await simulate("--seeds", 6, "--calls");
  const alone = traceOf(6, await simulate("--seed", 6, "--calls"));
  expect(alone).toContainEqual(expect.stringContaining("FAULT"));
  expect(alone).toEqual(traceOf(6, batch));
  expect(alone).not.toEqual(traceOf(5, batch));
});

test.for([
  ["record-before-act", /recorded before it is launched|launched once/],
  ["fencing", /launched once|a halt has its cause/],
  ["compare-and-swap", /no commit is lost/],
  ["tested-tree", /only a tested tree lands/],
  ["queued-commit", /only a queued commit lands/],
  ["green-prefix", /for a true reason/],
  ["announced-once", /nothing is done twice/],
  ["built-once", /nothing is done twice/],
  ["one-count", /exactly its attempts/],
  ["budget", /within the budget/],
])("a seed fails without %s, and its replay says why", SLOW, async ([safeguard, check]) => {
  const { code, output } = await simulate("--seeds", SEARCHED_SEEDS_MAX, "--without", safeguard);
  const failure = output.match(/^Seed \d+ breaks .*/gm)?.at(-1) ?? output;
  expect(failure).toMatch(check);
  expect(code).toBe(1);

  const replay = await simulate(...output.split("npm run simulate -- ").at(-1).split("\n")[0].split(" "));
  expect(replay.output).toContain(failure);
  expect(replay.output).toMatch(/BROKEN/);
});

test("a patch that no longer matches the source is an error", async () => {
  const patch = { file: "durable/coordinator.ts", find: "no such words", put: "" };
  await expect(bundleService([patch])).rejects.toThrow("0 times, not once");
});
