import { serveGit } from "../cli/git/http-server.ts";
import { IsomorphicGit } from "./isomorphic-git.ts";
import { BASE, type BenchRepository } from "./layout.ts";
import { disagreement, Git } from "./oracle/git.ts";
import { printTable, seconds } from "./table.ts";

const SAMPLED_MERGES = 32;

/** Times isomorphic-git as it clones, and merges every head and pair. Its merges are too slow to run them all, so a sample is scaled up. */
export async function measureIsomorphicGit({ git, branches }: BenchRepository): Promise<void> {
  const library = new IsomorphicGit(Git.create().path);
  const host = await serveGit(git.path);
  const startMs = performance.now();
  await library.fetchAll(host.url);
  const cloneMs = performance.now() - startMs;
  await host.close();

  const pairs = headsAndPairs(branches);
  const sample = pairs.filter((_, index) => index % Math.ceil(pairs.length / SAMPLED_MERGES) === 0);
  const expected = git.mergeAll(sample);
  let agreed = 0;
  const mergingMs = performance.now();
  for (const [index, [left, right]] of sample.entries()) {
    const actual = await library.merge(`origin/${left}`, `origin/${right}`).catch(() => undefined);
    if (actual && !disagreement(actual, expected[index])) agreed++;
  }
  const mergeMs = (performance.now() - mergingMs) / sample.length;
  console.log(`\nFrom a sample of ${sample.length} of its ${pairs.length} merges.`);
  printTable([
    {
      Library: "isomorphic-git",
      Clone: seconds(cloneMs),
      "One merge": seconds(mergeMs),
      "Every head and pair, estimated": seconds(mergeMs * pairs.length),
      "Agree with git": `${agreed} of ${sample.length}`,
    },
  ]);
}

/** Pairs each branch with the base, and with each later branch. */
function headsAndPairs(branches: readonly string[]): (readonly [string, string])[] {
  return branches.flatMap((left, index) =>
    [BASE, ...branches.slice(index + 1)].map((right) => [left, right] as const),
  );
}
