/** Lists what is unknown about a branch. What is unknown about a pair is charged to the branch that causes it. */
import { displayPath } from "../../git/path.ts";
import { getOrInsert } from "../../util/collections.ts";
import { type AnalyzedBranch, gapsOf } from "../analyzed-branch.ts";
import type { EvidenceGap } from "../semantic/gaps.ts";
import { type ClassifiedPair, otherOf } from "./classify-pairs.ts";
import type { ReportBranch } from "./schema.ts";

const OTHERS_NAMED_MAX = 100;

type UnknownEntry = ReportBranch["unknown"][number];

export function unknownsOf(
  branch: AnalyzedBranch,
  pairs: readonly ClassifiedPair[],
): ReportBranch["unknown"] {
  const entries = new Map<string, UnknownEntry>();
  const entryFor = ({ path, why }: EvidenceGap): UnknownEntry =>
    getOrInsert<string, UnknownEntry>(entries, `${path}\0${why}`, () => ({ path: displayPath(path), why }));
  const charge = (gap: EvidenceGap, other: string): void => {
    const entry = entryFor(gap);
    entry.with ??= [];
    if (entry.with.length < OTHERS_NAMED_MAX && !entry.with.includes(other)) entry.with.push(other);
  };
  if (branch.unknown) entryFor(branch.unknown);
  for (const gap of gapsOf(branch)) entryFor(gap);
  for (const [other, gap] of branch.unreadMeets ?? []) charge(gap, other);
  for (const pair of pairs) {
    const gap = pair.classification === "unknown" && causeIn(pair, branch);
    if (gap) charge(gap, otherOf(pair, branch).name);
  }
  return [...entries.values()].map((entry) => ({ ...entry, with: entry.with?.sort() }));
}

/** Returns the part that `branch` has in making the pair unknown, if it has any. */
function causeIn(
  { left, right, merge, gaps }: ClassifiedPair,
  branch: AnalyzedBranch,
): EvidenceGap | undefined {
  // A conflict with the base also hides how the pair would merge. The branch is charged with that conflict already.
  if (merge.unknown && (left.merge !== "clean" || right.merge !== "clean")) return branch.unknown;
  const joint = merge.unknown ?? gaps.at(0);
  return joint && { path: joint.path, why: `together with another branch, ${joint.why}` };
}
