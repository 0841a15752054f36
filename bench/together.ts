/** Measures the memory of one isolate while several repositories are asked for a cold report at once. */
import { serveGit } from "../cli/git/http-server.ts";
import type { BenchRepository } from "./layout.ts";
import { Rig } from "./rig.ts";
import { megabytes, printTable, seconds } from "./table.ts";

export async function measureTogether(
  [first, ...others]: readonly BenchRepository[],
  heapLimit?: number,
): Promise<void> {
  const rig = await Rig.start(first.git.path, { watched: true, heapLimit });
  const hosts = await Promise.all(others.map(({ git }) => serveGit(git.path)));
  for (const [index, { url }] of hosts.entries())
    await rig.client.putSettings(`bench/other-${index}`, { url });
  const { ms, peakBytes = 0 } = await rig.meter(() =>
    Promise.all([
      rig.get("report"),
      ...hosts.map((_, index) => rig.client.request("GET", `/v1/repos/bench/other-${index}/report`)),
    ]),
  );
  await Promise.all([rig.stop(), ...hosts.map((host) => host.close())]);
  printTable([
    {
      Repositories: 1 + others.length,
      "All answered after": seconds(ms),
      "Peak memory": megabytes(peakBytes),
    },
  ]);
}
