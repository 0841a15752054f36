/** Measures the hook and `watch` as whole processes, in a clone with ten dirty worktrees. */

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT_ROOT, resolveUserPath } from "../cli/paths.js";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import { Git } from "./oracle/git.ts";
import { printTable, spreadOf } from "./table.ts";

const LAUNCH = join(PROJECT_ROOT, "cli/launch.js");
const WORKTREES = 10;
const FILES_EDITED = 5;
const SAVES = 10;
const IDLE_MS = 10_000;

/** The clone has the base alone, as well as the worktrees' branches. */
export async function measureWorktrees(source: string, edits: number): Promise<void> {
  const folder = scratchFolder("worktrees").path;
  const clone = new Git(join(folder, "clone"));
  new Git(folder).run(["clone", "--quiet", "--single-branch", resolveUserPath(source), clone.path]);
  const sources = clone.lines(["ls-files", "*.ts", "*.js"]);
  const fileOf = (turn: number): string => sources[(turn * 37) % sources.length];
  const roots = Array.from({ length: WORKTREES }, (_, index) => join(folder, `agent-${index}`));
  for (const [index, root] of roots.entries()) {
    clone.run(["worktree", "add", "--quiet", root]);
    // Neighbours share two files, and add different lines at the end of each.
    for (let step = 0; step < FILES_EDITED; step++) save(root, fileOf(3 * index + step), `own${index}`);
  }

  const hook = (turn: number): { ms: number; isDenied: boolean } => {
    const [cwd, path] = [roots[turn % WORKTREES], fileOf(turn % (4 * WORKTREES + 1))];
    const content = withExport(cwd, path, `edit${turn}`);
    const input = JSON.stringify({
      cwd,
      tool_name: "Write",
      tool_input: { file_path: join(cwd, path), content },
    });
    const { ms, stdout } = timed([LAUNCH, "hook", "claude"], input);
    if (stdout.includes("systemMessage")) throw new Error(stdout);
    // An edit that passes is made, so the next call finds a worktree changed.
    if (!stdout) writeFileSync(join(cwd, path), content);
    return { ms, isDenied: !!stdout };
  };
  const cold = hook(0);
  const warm = Array.from({ length: edits }, (_, turn) => hook(turn + 1));
  const bare = warm.map(() => timed(["--eval", ""], "").ms);
  spawnSync(process.execPath, [LAUNCH, "stop"], { cwd: clone.path });
  const { shownMs, idleSeconds } = await measureWatch(clone.path, (turn) =>
    save(roots[turn], fileOf(turn), `saved${turn}`),
  );

  const rows = {
    "A bare start of Node": bare,
    "The first hook, which starts the service": [cold.ms],
    [`A warm hook, ${warm.filter(({ isDenied }) => isDenied).length} of ${edits} denied`]: warm.map(
      ({ ms }) => ms,
    ),
    "From a save until `watch` shows it": shownMs,
  };
  printTable(Object.entries(rows).map(([What, times]) => ({ What, ...spreadOf(times) })));
  console.log(
    `In ${IDLE_MS / 1000} idle seconds, watch and its Worker used ${idleSeconds.toFixed(2)} s of CPU time.`,
  );
}

function withExport(root: string, path: string, name: string): string {
  return `${readFileSync(join(root, path), "utf8")}\nexport const ${name} = 1;\n`;
}

function save(root: string, path: string, name: string): void {
  writeFileSync(join(root, path), withExport(root, path, name));
}

function timed(args: readonly string[], input: string): { ms: number; stdout: string } {
  const env = { ...process.env, BRANCHYARD_HOOK_SECONDS: "120" };
  const startMs = performance.now();
  const { stdout } = spawnSync(process.execPath, args, { input, env, encoding: "utf8" });
  return { ms: performance.now() - startMs, stdout };
}

async function measureWatch(cwd: string, change: (turn: number) => void) {
  const child = spawn(process.execPath, [LAUNCH, "watch", "--json"], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const reports = createInterface(child.stdout);
  await once(reports, "line");
  const shownMs: number[] = [];
  for (let turn = 0; turn < SAVES; turn++) {
    await sleep(500);
    const startMs = performance.now();
    change(turn);
    await once(reports, "line");
    shownMs.push(performance.now() - startMs);
  }
  await sleep(2000);
  const before = cpuSecondsOf(child.pid ?? 0);
  await sleep(IDLE_MS);
  const idleSeconds = cpuSecondsOf(child.pid ?? 0) - before;
  child.kill();
  return { shownMs, idleSeconds };
}

/** Of a process and its children, as Linux counts it in hundredths of a second. */
function cpuSecondsOf(pid: number): number {
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15).map(Number);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8")
    .split(" ")
    .filter(Boolean)
    .map(Number);
  return [...ticks.map((each) => each / 100), ...children.map(cpuSecondsOf)].reduce(
    (sum, each) => sum + each,
    0,
  );
}
