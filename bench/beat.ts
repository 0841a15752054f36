/**
 * Measures what a phase costs on a large board: an idle beat, and the time from one card's check to the next
 * card's run.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { ImportedFile } from "../cli/git/fast-import.ts";
import type { Claim } from "../src/runs/view.ts";
import { BASE } from "./layout.ts";
import { Git } from "./oracle/git.ts";
import { type Measured, Rig } from "./rig.ts";
import { printTable, seconds } from "./table.ts";

const MEMBERS = 8;
const POLL_MS = 10;
/** Lets a beat that was woken finish, so that it is not counted in the next measurement. */
const SETTLE_MS = 500;
const PROSE = "Some prose about the work, with `code` and **emphasis** in it.\n".repeat(20);

export async function measureBeat(cards: number): Promise<void> {
  const git = Git.create();
  git.import((stream) =>
    stream.commit({ branch: BASE, parents: [], time: 1_700_000_000, files: boardOf(cards) }),
  );
  const rig = await Rig.start(git.path, { writable: true });
  const post = <Body>(route: string, body = {}): Promise<Body> =>
    rig.client.request("POST", `${rig.path}/${route}`, body);
  const claim = async (): Promise<Claim> => {
    for (;;) {
      const run = await post<Claim | undefined>("runs/claim", { runner: "bench" });
      if (run) return run;
      await sleep(POLL_MS);
    }
  };
  await rig.client.request("PATCH", rig.path, { checks: { required: ["ci"] } });
  const cold = await rig.measure("board");
  await post(`phases/${cards}/run`);

  const handovers: Measured<Claim>[] = [];
  for (
    let run = await claim();
    handovers.length < MEMBERS - 1;
    run = handovers[handovers.length - 1].result
  ) {
    const { id, branch } = run;
    const files = [file(`src/${id}.ts`, "export const done = true;\n")];
    const parents = [git.run(["rev-parse", branch])];
    git.import((stream) => stream.commit({ branch, parents, time: 1_700_000_001, files }));
    await post(`runs/${id}/finish`, { exitCode: 0, output: "Done." });
    await post(`phases/${cards}/beat`);
    await sleep(SETTLE_MS);
    const sha = git.run(["rev-parse", branch]);
    handovers.push(
      await rig.meter(() => post(`checks/${sha}`, { name: "ci", state: "success" }).then(claim)),
    );
  }
  // The first tick after a push notes the new refs, and so is not idle.
  const tick = (): Promise<unknown> => rig.client.request("POST", "/v1/tick", {});
  await tick();
  await sleep(SETTLE_MS);
  const idle = await rig.meter(tick);
  await rig.stop();

  handovers.sort((a, b) => a.ms - b.ms);
  const rows = {
    [`Reading ${cards.toLocaleString("en")} cards for the first time`]: cold,
    "An idle beat": idle,
    [`From a passed check to the next claim, median of ${handovers.length}`]:
      handovers[handovers.length >> 1],
    "The same, slowest": handovers[handovers.length - 1],
  };
  printTable(
    Object.entries(rows).map(([What, { ms, subrequests, rowsWritten }]) => ({
      What,
      Time: seconds(ms),
      "Git requests": subrequests,
      "Rows written": rowsWritten,
    })),
  );
}

/** Makes the files of a board. The last card is the phase, and the first few are its members. */
function boardOf(cards: number): [string, ImportedFile][] {
  const list = Array.from({ length: MEMBERS }, (_, index) => `- ${index + 1}\n`).join("");
  const others = Array.from({ length: cards - 1 }, (_, index) =>
    file(
      `tasks/to-do/${index + 1}-card.md`,
      `# Card ${index + 1}\n\n**Status:** To Do\n\n${PROSE}\n## Notes\n\n${PROSE}`,
    ),
  );
  return [
    ...others,
    file(`tasks/in-progress/${cards}-phase.md`, `# Phase\n\n**Type:** Phase\n\n## Cards\n\n${list}`),
  ];
}

function file(path: string, content: string): [string, ImportedFile] {
  return [path, { mode: "100644", content }];
}
