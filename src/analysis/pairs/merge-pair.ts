/** Finds the textual conflicts of a pair: whether landing one branch stops the other from landing. */

import type { MergeVerdict, UndecidedMerge } from "../../git/merge/merge.ts";
import { foldersAbove } from "../../git/path.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { TextualMerge } from "../../t2c/evidence.ts";
import { sortedSet } from "../../util/collections.ts";
import type { ComparedBranch } from "../analyzed-branch.ts";
import { conflictsOf, type UndecidedPath } from "../base/base-status.ts";
import { inputsOfPair } from "../base/inputs-from-base.ts";
import { TrialMerges } from "../trial-merges.ts";

export interface PairMerge {
  readonly result: TextualMerge;
  readonly paths: readonly string[];
  readonly unknown?: UndecidedPath;
}

export const CLEAN_PAIR_MERGE: PairMerge = { result: "clean", paths: [] };

/** Merges two branches into the base together. Neither may have landed already. */
export function mergePair(
  repo: RepoReader,
  base: BranchHead,
  left: ComparedBranch,
  right: ComparedBranch,
): PairMerge {
  return repo.memo.remember(`pair ${inputsOfPair(repo, base, left, right)}`, () => {
    const trial = new TrialMerges(repo, base);
    const merges = [left.merge, right.merge];
    if (merges.includes("unknown") || !merges.includes("clean")) return compareByPaths(trial, left, right);
    if (left.merge === "conflict") return mergeInOrder(trial, right, left);
    if (right.merge === "conflict") return mergeInOrder(trial, left, right);
    return mergeInBothOrders(trial, left, right);
  });
}

function mergeInBothOrders(trial: TrialMerges, left: ComparedBranch, right: ComparedBranch): PairMerge {
  const merges = [trial.verdict(trial.after(left), right), trial.verdict(trial.after(right), left)];
  const conflicts = merges.filter((merged): merged is MergeVerdict => merged.result === "conflict");
  if (conflicts.length > 0) return { result: "conflict", paths: sortedSet(conflicts.flatMap(conflictsOf)) };
  const undecided = merges.find((merged): merged is UndecidedMerge => merged.result === "unknown");
  return undecided ? unknown(undecided) : CLEAN_PAIR_MERGE;
}

/**
 * Merges a pair whose `second` branch conflicts with the base. Only the conflicts that `first` adds count.
 */
function mergeInOrder(trial: TrialMerges, first: ComparedBranch, second: ComparedBranch): PairMerge {
  const merged = trial.verdict(trial.after(first), second);
  if (merged.result === "unknown") return unknown(merged);
  const further = conflictsOf(merged).filter((path) => !second.conflicts.includes(path));
  if (further.length > 0) return { result: "conflict", paths: further };
  const path = commonPath(trial.touchedPaths(first), second.conflicts);
  return path === undefined
    ? CLEAN_PAIR_MERGE
    : unknown({ path, why: "one changes it, and the other conflicts with the base there" });
}

/** For a pair that cannot be merged into the base: it is clean only if the two change no path in common. */
function compareByPaths(trial: TrialMerges, left: ComparedBranch, right: ComparedBranch): PairMerge {
  const path = commonPath(trial.touchedPaths(left), trial.touchedPaths(right));
  return path === undefined
    ? CLEAN_PAIR_MERGE
    : unknown({ path, why: "both change it, and they cannot be merged into the base to compare" });
}

/** Returns a path that is in both lists, or that lies in a folder where the other list has a file. */
function commonPath(a: readonly string[], b: readonly string[]): string | undefined {
  const under = (paths: readonly string[], others: ReadonlySet<string>): string | undefined =>
    paths.find((path) => others.has(path) || [...foldersAbove(path)].some((folder) => others.has(folder)));
  return under(a, new Set(b)) ?? under(b, new Set(a));
}

function unknown({ path, why }: UndecidedPath): PairMerge {
  return { result: "unknown", paths: [], unknown: { path, why } };
}
