/** Finds the few pairs that need a closer look. All others are independent, and cost nothing. */

import { RELATED_PAIRS_MAX } from "../limits.ts";
import { hashText } from "../util/hash.ts";
import type { AnalyzedBranch } from "./branch.ts";
import type { Omission } from "./omission.ts";
import { type TouchHashes, TouchIndex } from "./touch-index.ts";

export interface Related {
  /** Its name sorts first. */
  readonly left: AnalyzedBranch;
  readonly right: AnalyzedBranch;
  /** Their merge may differ from the two alone. */
  readonly textually: boolean;
  /** One may break what the other uses. */
  readonly semantically: boolean;
}

export interface Relations {
  readonly kept: readonly AnalyzedBranch[];
  readonly related: readonly Related[];
  readonly omitted: readonly Omission[];
}

/** `branches` come newest first, which is the order in which they are kept. */
export function relate(branches: readonly AnalyzedBranch[]): Relations {
  const indexes = [
    new TouchIndex<AnalyzedBranch>(),
    new TouchIndex<AnalyzedBranch>(),
    new TouchIndex<AnalyzedBranch>(),
  ];
  const kept: AnalyzedBranch[] = [];
  const related: Related[] = [];
  const omitted: Omission[] = [];
  for (const branch of branches) {
    if (!branch.landed) {
      const topics = [branch.footprint, branch.summary, kinship(branch)];
      const [textual, semantic, kin] = indexes.map((index, at) => index.meeting(topics[at]));
      const others = new Set([...textual, ...semantic, ...kin]);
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
      for (const [at, index] of indexes.entries()) index.add(branch, topics[at]);
    }
    kept.push(branch);
  }
  return { kept, related, omitted };
}

/** Twins meet here, and so do a branch that adds something and one that lacks it, or whose card waits for it. */
function kinship({ tree, patchId, summary, card }: AnalyzedBranch): TouchHashes {
  const identities = [tree, patchId ?? tree].map((id) => hashText(id));
  const cards = (numbers: readonly string[]): number[] => numbers.map((number) => hashText(`card:${number}`));
  return {
    disturbs: [...identities, ...summary.provides, ...cards(card ? [card.number] : [])],
    relies: [...identities, ...summary.lacks, ...cards(card?.dependsOn ?? [])],
  };
}
