/** `npm run bench -- library`: how the best merge library that we found fares against git. */
import { isUtf8 } from "node:buffer";
import { mergeTrees } from "just-git/repo";
import { loadObjects } from "./oracle/load.ts";
import { judgeRandomMerges } from "./oracle/random-merges.ts";

export async function tryLibrary(count: number): Promise<void> {
  const { git, merges } = judgeRandomMerges(0, count);
  const objects = loadObjects(git);
  const wrong = { verdict: 0, paths: 0, tree: 0, threw: 0 };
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
  // It reads every path as UTF-8, so histories with other names would count against it for that alone.
  const fair = merges.filter(({ labels }) =>
    isUtf8(git.bytes(["log", "-z", "-m", "--name-only", "--format=", ...labels])),
  );
  for (const { ours, theirs, labels, expected } of fair) {
    try {
      const result = await mergeTrees(repository, ours, theirs, { ours: labels[0], theirs: labels[1] });
      const paths = new Set(result.conflicts.map(({ path }) => Buffer.from(path).toString("latin1")));
      if (result.clean !== expected.clean) wrong.verdict++;
      else if (result.clean && result.treeHash !== expected.tree) wrong.tree++;
      else if ([...paths].sort().join("\0") !== expected.paths.join("\0")) wrong.paths++;
    } catch {
      wrong.threw++;
    }
  }
  console.log(
    `just-git against git on the ${fair.length} of ${count} random histories whose paths are UTF-8:`,
    wrong,
  );
}
