/** Measures a cold report by this checkout and by another build of the Worker, such as that of a release. */
import type { BenchRepository } from "./layout.ts";
import { type Measured, Rig } from "./rig.ts";
import { median, megabytes, printTable, seconds } from "./table.ts";

/** Watching memory slows the isolate, so it takes runs of its own. */
const WATCHED_RUNS = 3;

export async function measureBeside({ git }: BenchRepository, other: string, runs: number): Promise<void> {
  const builds = [other, undefined].map((bundle) => ({ bundle, measured: [] as Measured<unknown>[] }));
  for (let run = 0; run < runs + WATCHED_RUNS; run++) {
    // The two take turns, so that a spell in which the machine is slow affects both.
    for (const { bundle, measured } of run % 2 === 0 ? builds : builds.toReversed()) {
      const rig = await Rig.start(git.path, { bundle, watched: run >= runs });
      measured.push(await rig.measure("report"));
      await rig.stop();
    }
  }
  printTable(
    builds.map(({ bundle = "This checkout", measured }) => {
      const times = measured.slice(0, runs).map(({ ms }) => ms);
      return {
        Build: bundle,
        [`Median of ${runs}`]: seconds(median(times)),
        Range: `${seconds(Math.min(...times))} to ${seconds(Math.max(...times))}`,
        [`Peak memory, median of ${WATCHED_RUNS}`]: megabytes(
          median(measured.flatMap(({ peakBytes }) => peakBytes ?? [])),
        ),
      };
    }),
  );
}
