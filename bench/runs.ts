/** Measures how soon an agent's output reaches `logs --follow`, and lease renewals while many runs stream. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT_ROOT } from "../cli/paths.js";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import { BASE } from "./layout.ts";
import { GIT_ENVIRONMENT, Git } from "./oracle/git.ts";
import { Rig } from "./rig.ts";
import { printTable, spreadOf } from "./table.ts";

const LAUNCH = join(PROJECT_ROOT, "cli/launch.js");
const MEASURED_MS = 20_000;
const RENEW_EVERY_MS = 100;
/** Each agent prints the time and 1,000 more characters, five times a second. */
const AGENT = `while :; do printf 'at %s %01000d\\n' "$(date +%s%3N)" 0; sleep 0.2; done`;

export async function measureRuns(count: number): Promise<void> {
  const git = Git.create();
  git.import((stream) => stream.commit({ branch: BASE, parents: [], time: 1_700_000_000, files: [] }));
  const rig = await Rig.start(git.path, { writable: true });
  const { client } = rig;
  const repository = rig.path.replace("/v1/repos/", "");
  const members: string[] = [];
  while (members.length < count)
    members.push((await client.createCard(repository, { title: "Talk", stage: "to-do" })).number);
  const phase = await client.createCard(repository, {
    title: "All",
    stage: "in-progress",
    members,
    parallel: count,
  });
  await client.runPhase(repository, phase.number, {});

  const env = {
    ...GIT_ENVIRONMENT,
    BRANCHYARD_URL: client.url,
    BRANCHYARD_TOKEN: rig.service.token,
    BRANCHYARD_REPO: repository,
    TMPDIR: scratchFolder("runs").path,
  };
  const start = (...args: string[]) =>
    spawn(process.execPath, [LAUNCH, ...args], { env, stdio: ["ignore", "pipe", "inherit"] });
  const runner = start("runner", "--jobs", String(count), "--command", AGENT);
  runner.stdout.resume();
  let ids: string[] = [];
  while (ids.length < count) {
    await sleep(1000);
    const { runs } = await client.listRuns(repository);
    const logs = await Promise.all(runs.map(({ id }) => client.getRunLog(repository, id)));
    ids = runs.filter((_, index) => logs[index].text.includes("at ")).map(({ id }) => id);
  }

  const follower = start("logs", "--follow", ids[0]);
  const lines = createInterface(follower.stdout);
  await once(lines, "line");
  const [startMs, delays, renewals] = [Date.now(), [] as number[], [] as number[]];
  lines.on("line", (line) => {
    const printedMs = Number(/^at (\d+) /.exec(line)?.[1]);
    if (printedMs > startMs) delays.push(Date.now() - printedMs);
  });
  while (Date.now() < startMs + MEASURED_MS) {
    const askedMs = performance.now();
    await client.renewRun(repository, ids[renewals.length % count]);
    renewals.push(performance.now() - askedMs);
    await sleep(RENEW_EVERY_MS);
  }
  for (const child of [follower, runner]) child.kill();
  await once(runner, "close");
  await rig.stop();
  printTable([
    { What: "From an agent's line to its follower", ...spreadOf(delays) },
    { What: `A lease renewal, while ${count} runs stream`, ...spreadOf(renewals) },
  ]);
}
