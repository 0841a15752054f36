/** The textual question of a pair: does landing one stop the other from landing? */

import type { Merged, Undecided } from "../git/merge/merge.ts";
import { foldersAbove } from "../git/path.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import type { TextualMerge } from "../t2c/evidence.ts";
import { sortedSet } from "../util/collections.ts";
import { conflictsOf, type Unknown } from "./base-status.ts";
import type { ComparedBranch } from "./branch.ts";
import { TrialMerges } from "./landing.ts";

export interface PairMerge {
  readonly result: TextualMerge;
  readonly paths: readonly string[];
  readonly unknown?: Unknown;
}

export const CLEAN: PairMerge = { result: "clean", paths: [] };

/** Neither branch has landed. */
export function mergePair(
  repo: RepoReader,
  base: BranchHead,
  left: ComparedBranch,
  right: ComparedBranch,
): PairMerge {
  const key = `pair ${base.name} ${base.sha} ${left.name} ${left.sha} ${right.name} ${right.sha}`;
  return repo.memo.remember(key, () => {
    const landing = new TrialMerges(repo, base);
    const merges = [left.merge, right.merge];
    if (merges.includes("unknown") || !merges.includes("clean")) return byPaths(landing, left, right);
    if (left.merge === "conflict") return oneAfterTheOther(landing, right, left);
    if (right.merge === "conflict") return oneAfterTheOther(landing, left, right);
    return inBothOrders(landing, left, right);
  });
}

function inBothOrders(landing: TrialMerges, left: ComparedBranch, right: ComparedBranch): PairMerge {
  const merges = [landing.merge(landing.after(left), right), landing.merge(landing.after(right), left)];
  const conflicts = merges.filter((merged): merged is Merged => merged.result === "conflict");
  if (conflicts.length > 0) return { result: "conflict", paths: sortedSet(conflicts.flatMap(conflictsOf)) };
  const undecided = merges.find((merged): merged is Undecided => merged.result === "unknown");
  return undecided ? unknown(undecided) : CLEAN;
}

/** `second` conflicts with the base, and only what `first` adds to that counts. */
function oneAfterTheOther(landing: TrialMerges, first: ComparedBranch, second: ComparedBranch): PairMerge {
  const merged = landing.merge(landing.after(first), second);
  if (merged.result === "unknown") return unknown(merged);
  const further = conflictsOf(merged).filter((path) => !second.conflicts.includes(path));
  if (further.length > 0) return { result: "conflict", paths: further };
  const path = commonPath(landing.touchedPaths(first), second.conflicts);
  return path === undefined
    ? CLEAN
    : unknown({ path, why: "one changes it, and the other conflicts with the base there" });
}

function byPaths(landing: TrialMerges, left: ComparedBranch, right: ComparedBranch): PairMerge {
  const path = commonPath(landing.touchedPaths(left), landing.touchedPaths(right));
  return path === undefined
    ? CLEAN
    : unknown({ path, why: "both change it, and they cannot be merged into the base to compare" });
}

/** A path in both lists, or a file of one that stands where the other has a folder. */
function commonPath(a: readonly string[], b: readonly string[]): string | undefined {
  const under = (paths: readonly string[], others: ReadonlySet<string>): string | undefined =>
    paths.find((path) => others.has(path) || [...foldersAbove(path)].some((folder) => others.has(folder)));
  return under(a, new Set(b)) ?? under(b, new Set(a));
}

function unknown({ path, why }: Unknown): PairMerge {
  return { result: "unknown", paths: [], unknown: { path, why } };
}
