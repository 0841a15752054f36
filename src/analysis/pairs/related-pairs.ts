/** Finds the few pairs of branches that may interact. All other pairs are independent, and cost nothing. */

import { RELATED_PAIRS_MAX } from "../../limits.ts";
import { hashText } from "../../util/hash.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import type { Omission } from "../branches/omission.ts";
import { type TouchHashes, TouchIndex } from "../touch-index.ts";

export interface RelatedPair {
  /** The branch whose name sorts first. */
  readonly left: AnalyzedBranch;
  readonly right: AnalyzedBranch;
  /** Whether their footprints overlap, so that they may conflict in a merge. */
  readonly textually: boolean;
  /** Whether one may break what the other uses. */
  readonly semantically: boolean;
}

export interface RelatedPairs {
  readonly kept: readonly AnalyzedBranch[];
  readonly related: readonly RelatedPair[];
  readonly omitted: readonly Omission[];
}

/** `branches` must be sorted newest first. When too many pairs overlap, the older branches are omitted. */
export function findRelatedPairs(branches: readonly AnalyzedBranch[]): RelatedPairs {
  const indexes = [
    new TouchIndex<AnalyzedBranch>(),
    new TouchIndex<AnalyzedBranch>(),
    new TouchIndex<AnalyzedBranch>(),
  ];
  const kept: AnalyzedBranch[] = [];
  const related: RelatedPair[] = [];
  const omitted: Omission[] = [];
  for (const branch of branches) {
    if (!branch.landed) {
      const touches = [branch.footprint, branch.summary, orderingTouches(branch)];
      const [textual, semantic, ordering] = indexes.map((index, at) => index.overlapping(touches[at]));
      const others = new Set([...textual, ...semantic, ...ordering]);
      if (related.length + others.size > RELATED_PAIRS_MAX) {
        const count = RELATED_PAIRS_MAX.toLocaleString("en");
        omitted.push({
          name: branch.name,
          why: `With the newer branches, over ${count} pairs would overlap.`,
        });
        continue;
      }
      for (const other of others) {
        const [left, right] = branch.name < other.name ? [branch, other] : [other, branch];
        related.push({ left, right, textually: textual.has(other), semantically: semantic.has(other) });
      }
      for (const [at, index] of indexes.entries()) index.add(branch, touches[at]);
    }
    kept.push(branch);
  }
  return { kept, related, omitted };
}

/**
 * Returns hashes that overlap for two branches that make the same change, for a branch that adds what another
 * lacks, and for a branch whose card another's card depends on.
 */
function orderingTouches({ tree, patchId, summary, card }: AnalyzedBranch): TouchHashes {
  const identities = [tree, patchId ?? tree].map((id) => hashText(id));
  const cards = (numbers: readonly string[]): number[] => numbers.map((number) => hashText(`card:${number}`));
  return {
    disturbs: [...identities, ...summary.offerHashes, ...cards(card ? [card.number] : [])],
    relies: [...identities, ...summary.wantHashes, ...cards(card?.dependsOn ?? [])],
  };
}
