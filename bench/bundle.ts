/** Measures the Worker's bundle, on whose size and start-up time Cloudflare sets limits. */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildWorker } from "../cli/build/worker.ts";
import { startService } from "../cli/service/local.ts";
import { median, megabytes, printTable, seconds } from "./table.ts";

/** The time includes starting workerd itself, so the bundle's own start-up is shorter. */
export async function measureBundle(runs: number): Promise<void> {
  const bundle = await buildWorker();
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const startMs = performance.now();
    const service = await startService({ bundle });
    await (await fetch(`${service.url}/healthz`)).arrayBuffer();
    times.push(performance.now() - startMs);
    await service.stop();
  }
  const bytes = readFileSync(bundle);
  printTable([
    {
      Size: megabytes(bytes.length),
      "With gzip": megabytes(gzipSync(bytes).length),
      "From launch to the first answer": seconds(median(times)),
    },
  ]);
}
