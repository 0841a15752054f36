/** Times Branchyard beside a good git script, on the same repository in one run. */
import type { Report } from "../src/analysis/report/schema.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import { type Git, gitVersion } from "./oracle/git.ts";
import { type Measured, Rig } from "./rig.ts";
import { runScript } from "./script.ts";
import { median, megabytes, printTable, seconds } from "./table.ts";

export const REPORT_ROUTES = ["report?semantic=false", "report"];
const STAGES = ["Cold", "Nothing changed", "One branch moved", "The base moved", "A branch landed"];

/** Prints a row for each repository and route. Each time is the median of `runs`. */
export async function measureSpeed(
  subjects: Iterable<readonly [name: string, layout: BenchRepository]>,
  routes: readonly string[],
  runs: number,
): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  for (const [name, layout] of subjects) {
    const scriptMs: number[] = [];
    const measured = routes.map((): Measured<unknown>[][] => []);
    // The script and Branchyard take turns, so that a spell in which the machine is slow affects both.
    for (let run = 0; run < runs; run++) {
      scriptMs.push((await runScript(layout)).ms);
      for (const [index, route] of routes.entries())
        measured[index].push(await runStages(layout, route, false));
    }
    for (const [index, route] of routes.entries()) {
      const watched = await runStages(layout, route, true);
      const times = STAGES.map((stage, at) => {
        const ms = median(measured[index].map((run) => run[at].ms));
        return [stage, `${seconds(ms)}, ${(ms / median(scriptMs)).toFixed(2)}×`];
      });
      const eachStage = (figure: (stage: Measured<unknown>) => string | number): string =>
        measured[index][0].map(figure).join(" / ");
      rows.push({
        Repository: name,
        Script: seconds(median(scriptMs)),
        Route: route,
        ...Object.fromEntries(times),
        "Peak memory": megabytes(Math.max(...watched.map(({ peakBytes = 0 }) => peakBytes))),
        Fetched: megabytes(measured[index][0][0].bytesFetched),
        Requests: eachStage(({ subrequests }) => subrequests),
        "Rows written": eachStage(({ rowsWritten }) => rowsWritten),
      });
    }
  }
  console.log(`The script runs git ${gitVersion()}. Each time is the median of ${runs}.`);
  printTable(rows);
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
  landBranch(git, (await rig.get<Report>(route.replace("portfolio", "report"))).order.land);
  results.push(await rig.measure(route));
  await rig.stop();
  for (const [index, branch] of [moved, BASE].entries())
    git.run(["update-ref", `refs/heads/${branch}`, tips[index]]);
  return results;
}

/** Adds a line to the file that the branch has edited last, and still has. */
function pushCommit(git: Git, branch: string): void {
  const files = new Set(git.lines(["ls-tree", "-r", "--name-only", branch]));
  const edited = git.lines([
    "log",
    "--first-parent",
    "--max-count=20",
    "--format=",
    "--name-only",
    "--diff-filter=AM",
    branch,
  ]);
  const path = edited.find((one) => files.has(one));
  if (!path) throw new Error(`The last commits of ${branch} edit no file that it still has.`);
  const content = `${git.bytes(["show", `${branch}:${path}`]).toString("latin1")}\n`;
  const parents = [git.run(["rev-parse", branch])];
  git.import((stream) =>
    stream.commit({ branch, parents, time: 2_000_000_000, files: [[path, { mode: "100644", content }]] }),
  );
}

/** Squashes a branch from the middle of the landing order into the base, which is a move with real changes. */
function landBranch(git: Git, order: readonly string[]): void {
  const [{ tree }] = git.mergeAll([[BASE, order[order.length >> 1] ?? BASE]]);
  git.run(["update-ref", `refs/heads/${BASE}`, git.run(["commit-tree", "-m", "Land", "-p", BASE, tree])]);
}
