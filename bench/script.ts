/**
 * The baseline: what a good script does with git. It clones, merges each head into the base, and then merges only the
 * pairs that change a path in common. Each of the three steps after the clone is a single git process.
 */
import { serveGit } from "../cli/git/http-server.ts";
import { scratchFolder } from "../cli/util/scratch-folder.ts";
import { getOrInsert } from "../src/util/collections.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import { Git, runGit } from "./oracle/git.ts";

export interface ScriptRun {
  readonly ms: number;
  readonly cloneMs: number;
  readonly pairs: number;
}

export async function runScript({ git, branches }: BenchRepository): Promise<ScriptRun> {
  const host = await serveGit(git.path);
  const clone = new Git(scratchFolder("clone").path);
  const startMs = performance.now();
  await runGit(["clone", "--quiet", "--bare", host.url, clone.path]);
  const cloneMs = performance.now() - startMs;
  const merges = clone.mergeAll(branches.map((branch) => [BASE, branch]));
  const pairs = pairsSharingAPath(
    branches,
    changedPaths(
      clone,
      merges.map(({ tree }) => tree),
    ),
  );
  clone.mergeAll(pairs);
  const ms = performance.now() - startMs;
  await host.close();
  clone.remove();
  return { ms, cloneMs, pairs: pairs.length };
}

/** Returns the paths in which each tree differs from the base. */
function changedPaths(git: Git, trees: readonly string[]): string[][] {
  const base = git.run(["rev-parse", `${BASE}^{tree}`]);
  const input = trees.map((tree) => `${base} ${tree}\n`).join("");
  const paths: string[][] = [];
  // Git repeats each line of its input before that line's paths.
  for (const line of git.lines(["diff-tree", "--stdin", "-r", "--name-only"], input))
    if (line.startsWith(`${base} `)) paths.push([]);
    else paths[paths.length - 1].push(line);
  return paths;
}

function pairsSharingAPath(branches: readonly string[], paths: readonly string[][]): [string, string][] {
  const changers = new Map<string, string[]>();
  return branches.flatMap((branch, index) => {
    const earlier = new Set(paths[index].flatMap((path) => changers.get(path) ?? []));
    for (const path of paths[index]) getOrInsert(changers, path, () => []).push(branch);
    return [...earlier].map((other): [string, string] => [other, branch]);
  });
}
