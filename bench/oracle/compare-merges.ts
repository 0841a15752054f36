/** Runs the engine on merges that git has judged, and lists where the two disagree. */
import { CommitGraph } from "../../src/git/graph.ts";
import { merge, mergeVerdict } from "../../src/git/merge/merge.ts";
import { patchOf } from "../../src/git/patch-id.ts";
import { byteString } from "../../src/git/path.ts";
import { diffTrees } from "../../src/git/tree-diff.ts";
import { loadObjects } from "./load.ts";
import type { Judged } from "./random-merges.ts";

export interface Tally {
  clean: number;
  conflict: number;
  readonly unknown: string[];
  readonly disagreements: string[];
}

/** Compares verdicts, conflicted paths and clean trees. With `deep`, also merge bases, counts and patch ids. */
export function compareMerges({ git, merges }: Judged, deep = false): Tally {
  const objects = loadObjects(git);
  const graph = new CommitGraph();
  const tally: Tally = { clean: 0, conflict: 0, unknown: [], disagreements: [] };
  for (const { ours, theirs, labels, expected } of merges) {
    const check = (what: string, actual: unknown, wanted: unknown): void => {
      const [a, b] = [actual, wanted].map((value) => JSON.stringify(value));
      if (a !== b) tally.disagreements.push(`${labels.join(" ")}: ${what} ${a}, and git says ${b}`);
    };
    const [ourTip, theirTip] = [ours, theirs].map((oid, index) => {
      Array.from(graph.extend(objects, oid));
      return { name: labels[index], tree: objects.commit(oid).tree, commits: [oid] };
    });
    const merged = merge(objects.scratch(), graph, ourTip, theirTip);
    if (merged.result === "unknown") tally.unknown.push(`${labels.join(" ")}: ${merged.path}: ${merged.why}`);
    else {
      tally[merged.result]++;
      check(
        "merge",
        merged.result === "clean" ? merged.tree : merged.paths.map(byteString),
        expected.clean ? expected.tree : expected.paths,
      );
      const verdict = mergeVerdict(objects.scratch(), graph, ourTip, theirTip);
      const paths = "paths" in verdict && verdict.paths.map(byteString);
      check("verdict", [verdict.result === "clean", paths], [expected.clean, expected.paths]);
    }
    if (!deep) continue;
    const divergence = graph.diverge([ours], [theirs]);
    const counts = git.run(["rev-list", "--count", "--left-right", `${ours}...${theirs}`]);
    check("merge bases", divergence.mergeBases, git.lines(["merge-base", "--all", ours, theirs]));
    check("counts", `${divergence.ours}\t${divergence.theirs}`, counts);
    const patch = patchOf(objects, diffTrees(objects, ourTip.tree, theirTip.tree));
    check("patch id", patch?.id ?? null, git.patchId(ours, theirs));
  }
  return tally;
}
