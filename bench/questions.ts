/** Measures how long small questions take while a report is being worked out. */
import { setTimeout } from "node:timers/promises";
import type { BenchRepository } from "./layout.ts";
import { Rig } from "./rig.ts";
import { median, printTable, seconds } from "./table.ts";

const PAUSE_MS = 200;

export async function measureQuestions(
  subjects: Iterable<readonly [string, BenchRepository]>,
): Promise<void> {
  const rows = [];
  for (const [name, { git }] of subjects) {
    const rig = await Rig.start(git.path);
    let asked = 0;
    // Each question names another path, so that none is answered from memory.
    const ask = async (): Promise<number> => {
      const startMs = performance.now();
      await rig.get(`touches?paths=file-${asked++}`);
      return performance.now() - startMs;
    };
    // The first question pays for the fetch.
    await ask();
    const aloneMs = await ask();
    const report = rig.get("report");
    const times: number[] = [];
    do times.push(await ask());
    while (!(await Promise.race([report, setTimeout(PAUSE_MS)])));
    await rig.stop();
    rows.push({
      Repository: name,
      Alone: seconds(aloneMs),
      Questions: times.length,
      "Beside the report, median": seconds(median(times)),
      Slowest: seconds(Math.max(...times)),
    });
  }
  printTable(rows);
}
