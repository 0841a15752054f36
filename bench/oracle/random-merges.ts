/** Has git merge pairs of commits, to give the results that the engine must match. */
import { Git, type GitMerge } from "./git.ts";
import { addRandomHistory } from "./random-history.ts";

export interface JudgedMerge {
  readonly ours: string;
  readonly theirs: string;
  /** The names that git was given, which it puts in the paths of files that it moves aside. */
  readonly labels: readonly [string, string];
  readonly expected: GitMerge;
}

export interface Judged {
  readonly git: Git;
  readonly merges: readonly JudgedMerge[];
  /** Merges on which git itself crashed, so that there is no answer to compare with. */
  readonly unjudged: readonly string[];
}

/** Makes a two-branch history for each seed, all in one new repository, and has git merge each. */
export function judgeRandomMerges(firstSeed: number, count: number, withAttributes = false): Judged {
  const seeds = Array.from({ length: count }, (_, index) => firstSeed + index);
  const pairs = seeds.map((seed) => [`${seed}/ours`, `${seed}/theirs`] as const);
  const git = Git.create();
  git.import((stream) => {
    for (const [index, seed] of seeds.entries()) addRandomHistory(stream, seed, pairs[index], withAttributes);
  });
  return judgeMerges(git, pairs, withAttributes);
}

export function judgeMerges(
  git: Git,
  pairs: readonly (readonly [string, string])[],
  withAttributes = true,
): Judged {
  const ids = git.lines(["cat-file", "--batch-check=%(objectname)"], `${pairs.flat().join("\n")}\n`);
  const answers = withAttributes ? git.mergeWithAttributes(pairs) : git.mergeEach(pairs);
  return {
    git,
    merges: pairs.flatMap((labels, index) => {
      const expected = answers[index];
      return expected ? [{ ours: ids[2 * index], theirs: ids[2 * index + 1], labels, expected }] : [];
    }),
    unjudged: pairs.filter((_, index) => !answers[index]).map((pair) => pair.join(" ")),
  };
}
