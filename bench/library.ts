/** `npm run bench -- library`: how often the merges of two JavaScript git libraries differ from git's. */
import { isUtf8 } from "node:buffer";
import { mergeTrees } from "just-git/repo";
import { IsomorphicGit } from "./isomorphic-git.ts";
import { disagreement, type Git, type GitMerge, toMergePaths } from "./oracle/git.ts";
import { loadObjects } from "./oracle/load.ts";
import { type JudgedMerge, judgeRandomMerges } from "./oracle/random-merges.ts";
import { printTable } from "./table.ts";

type Merger = (merge: JudgedMerge) => Promise<GitMerge>;

export async function compareLibraries(count: number): Promise<void> {
  const { git, merges } = judgeRandomMerges(0, count);
  // Both libraries read every path as UTF-8, so histories with other names would count against them for that alone.
  const fair = merges.filter(({ labels }) =>
    isUtf8(git.bytes(["log", "-z", "-m", "--name-only", "--format=", ...labels])),
  );
  const isomorphicGit = new IsomorphicGit(git.path);
  const rows = [
    await compare("just-git", justGit(git), fair),
    await compare("isomorphic-git", ({ labels }) => isomorphicGit.merge(...labels), fair),
  ];
  console.log(`Against git, on the ${fair.length} of ${count} random histories whose paths are UTF-8:`);
  printTable(rows);
}

async function compare(library: string, merger: Merger, merges: readonly JudgedMerge[]) {
  const tally = { agreed: 0, verdict: 0, paths: 0, tree: 0, threw: 0 };
  for (const merge of merges) {
    try {
      tally[disagreement(await merger(merge), merge.expected) ?? "agreed"]++;
    } catch {
      tally.threw++;
    }
  }
  return {
    Library: library,
    Agreed: tally.agreed,
    "Another verdict": tally.verdict,
    "Other conflicted paths": tally.paths,
    "Another clean tree": tally.tree,
    Threw: tally.threw,
  };
}

function justGit(git: Git): Merger {
  const objects = loadObjects(git);
  const objectStore = {
    read: async (oid: string) => {
      const object = objects.read(oid);
      if (!object) throw new Error(`No object ${oid}`);
      return { type: object.type, content: object.bytes };
    },
    write: async (type: "blob" | "tree", bytes: Uint8Array) => objects.write(type, bytes),
    exists: async (oid: string) => objects.has(oid),
  };
  const repository = { objectStore } as unknown as Parameters<typeof mergeTrees>[0];
  return async ({ ours, theirs, labels }) => {
    const result = await mergeTrees(repository, ours, theirs, { ours: labels[0], theirs: labels[1] });
    const paths = toMergePaths(result.conflicts.map(({ path }) => path));
    return { clean: result.clean, tree: result.treeHash, paths };
  };
}
