/** Times Branchyard beside native git and isomorphic-git, on the same repository in one run. */
import { serveGit } from "../cli/git/http-server.ts";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import type { Report } from "../src/analysis/report/schema.ts";
import { IsomorphicGit } from "./isomorphic-git.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import { disagreement, Git, gitVersion, runGit } from "./oracle/git.ts";
import { type Measured, Rig } from "./rig.ts";
import { megabytes, printTable, seconds } from "./table.ts";

const RUNS = 5;
const SAMPLED_MERGES = 32;
const STAGES = ["Cold", "Nothing changed", "One branch moved", "The base moved"];

export async function measureSpeed(layout: BenchRepository): Promise<void> {
  for (const route of ["report?semantic=false", "report", "portfolio"]) {
    const natives = [];
    const runs: Measured<unknown>[][] = [];
    // Git and Branchyard take turns, so that a spell in which the machine is slow affects both.
    for (let run = 0; run < RUNS; run++) {
      natives.push(await timeGit(layout));
      runs.push(await runStages(layout, route, false));
    }
    const native = natives.sort((a, b) => a.cloneMs + a.mergeMs - b.cloneMs - b.mergeMs)[RUNS >> 1];
    const watched = await runStages(layout, route, true);
    console.log(`\nGET …/${route} on ${layout.branches.length} branches, the median of ${RUNS} runs.`);
    console.log(
      `git ${gitVersion()}: clone ${seconds(native.cloneMs)}, every head and pair ${seconds(native.mergeMs)}`,
    );
    printTable(
      STAGES.map((stage, index) => {
        const median = runs.map((run) => run[index]).sort((a, b) => a.ms - b.ms)[RUNS >> 1];
        return {
          When: stage,
          Time: seconds(median.ms),
          "Against git": `${(median.ms / (native.cloneMs + native.mergeMs)).toFixed(3)}×`,
          "Peak memory": megabytes(watched[index].peakBytes ?? 0),
          Fetched: megabytes(median.bytesFetched),
          Subrequests: median.subrequests,
          "Rows written": median.rowsWritten,
        };
      }),
    );
  }
  await measureIsomorphicGit(layout);
}

/** Times git's job as isomorphic-git does it. Its merges are too slow to run them all, so a sample is scaled up. */
export async function measureIsomorphicGit({ git, branches }: BenchRepository): Promise<void> {
  const library = new IsomorphicGit(Git.create().path);
  const host = await serveGit(git.path);
  const startMs = performance.now();
  await library.fetchAll(host.url);
  const cloneMs = performance.now() - startMs;
  await host.close();

  const pairs = headsAndPairs(branches);
  const sample = pairs.filter((_, index) => index % Math.ceil(pairs.length / SAMPLED_MERGES) === 0);
  const expected = git.mergeAll(sample);
  let agreed = 0;
  const mergingMs = performance.now();
  for (const [index, [left, right]] of sample.entries()) {
    const actual = await library.merge(`origin/${left}`, `origin/${right}`).catch(() => undefined);
    if (actual && !disagreement(actual, expected[index])) agreed++;
  }
  const mergeMs = (performance.now() - mergingMs) / sample.length;
  console.log(`\nThe same job as git's, from a sample of ${sample.length} of its ${pairs.length} merges.`);
  printTable([
    {
      Library: "isomorphic-git",
      Clone: seconds(cloneMs),
      "One merge": seconds(mergeMs),
      "Every head and pair, estimated": seconds(mergeMs * pairs.length),
      "Agree with git": `${agreed} of ${sample.length}`,
    },
  ]);
}

/** Pairs each branch with the base, and with each later branch. */
function headsAndPairs(branches: readonly string[]): (readonly [string, string])[] {
  return branches.flatMap((left, index) =>
    [BASE, ...branches.slice(index + 1)].map((right) => [left, right] as const),
  );
}

/**
 * Measures each stage in a new workerd with empty storage, so that a cold run also pays for code that is not yet
 * compiled.
 */
async function runStages(
  { git, branches }: BenchRepository,
  route: string,
  watched: boolean,
): Promise<Measured<unknown>[]> {
  const rig = await Rig.start(git.path, { watched });
  const cold = await rig.measure(route);
  const unchanged = await rig.measure(route);
  // The branch that lands first is the one to move, so that all of the rehearsal is done again.
  const moved = (await rig.get<Report>(route.replace("portfolio", "report"))).order.land[0] ?? branches[0];
  const tips = git.lines(["rev-parse", moved, BASE]);
  const results = [cold, unchanged];
  for (const branch of [moved, BASE]) {
    pushCommit(git, branch);
    results.push(await rig.measure(route));
  }
  await rig.stop();
  for (const [index, branch] of [moved, BASE].entries())
    git.run(["update-ref", `refs/heads/${branch}`, tips[index]]);
  return results;
}

/** Adds a line to the file that the branch's last commit changed. */
function pushCommit(git: Git, branch: string): void {
  const [path] = git.lines(["diff", "--name-only", "--diff-filter=AM", `${branch}^`, branch]);
  const content = `${git.bytes(["show", `${branch}:${path}`]).toString("latin1")}\n`;
  const parents = [git.run(["rev-parse", branch])];
  git.import((stream) =>
    stream.commit({ branch, parents, time: 2_000_000_000, files: [[path, { mode: "100644", content }]] }),
  );
}

async function timeGit({ git, branches }: BenchRepository): Promise<{ cloneMs: number; mergeMs: number }> {
  const rig = await Rig.start(git.path);
  const clone = new Git(scratchFolder("clone").path);
  const startMs = performance.now();
  await runGit(["clone", "--quiet", "--bare", rig.host.url, clone.path]);
  const clonedMs = performance.now();
  await rig.stop();
  const pairs = headsAndPairs(branches);
  const mergingMs = performance.now();
  clone.mergeAll(pairs);
  return { cloneMs: clonedMs - startMs, mergeMs: performance.now() - mergingMs };
}
