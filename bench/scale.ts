/** Measures time and memory as the branches, and then the history, grow. */
import type { Report } from "../src/analysis/report/schema.ts";
import { generate } from "./generate.ts";
import type { BenchRepository } from "./layout.ts";
import { Rig } from "./rig.ts";
import { megabytes, printTable, seconds } from "./table.ts";

const SIZES = [
  { commits: 1000, files: 5000, branches: 100 },
  { commits: 1000, files: 5000, branches: 1000 },
  { commits: 100_000, files: 100_000, branches: 128 },
];

export async function measureScale(layout?: BenchRepository, heapLimit?: number): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  const measure = async (name: string, subject: BenchRepository): Promise<void> => {
    for (const semantic of [false, true]) rows.push(await measureCold(name, subject, semantic, heapLimit));
  };
  if (layout) await measure("The given one", layout);
  for (const size of layout ? [] : SIZES) {
    const generated = generate(size);
    await measure(
      `${size.commits.toLocaleString("en")} commits, ${size.files.toLocaleString("en")} files`,
      generated,
    );
    generated.git.remove();
  }
  printTable(rows);
}

async function measureCold(
  name: string,
  { git }: BenchRepository,
  semantic: boolean,
  heapLimit: number | undefined,
): Promise<Record<string, string | number>> {
  const runs = [];
  for (const watched of [false, true]) {
    const rig = await Rig.start(git.path, { watched, heapLimit });
    runs.push(await rig.measure<Report>(`report?semantic=${semantic}`));
    await rig.stop();
  }
  const [{ result, ms, bytesFetched, subrequests, rowsWritten }, { peakBytes = 0 }] = runs;
  return {
    Repository: name,
    Branches: result.branches.length,
    Semantic: semantic ? "on" : "off",
    "Cold report": seconds(ms),
    "Peak memory": megabytes(peakBytes),
    Fetched: megabytes(bytesFetched),
    Subrequests: subrequests,
    "Rows written": rowsWritten,
  };
}
