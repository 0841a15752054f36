import type { Work } from "../../work.ts";
import { type Classification, classifyPair } from "../document/decisions.ts";
import { areTwinBranches, type Branch } from "../survey/branch.ts";
import { orderingOf, type Pair, semanticEvidenceOf } from "../survey/pair.ts";
import { profileOf } from "../survey/profile.ts";
import type { Survey } from "../survey/survey.ts";
import type { Workshop } from "../workshop.ts";

export interface Classified extends Pair {
  /** As in the document, except that an `overlap` may read `disjoint`: the report tells neither. */
  readonly classification: Classification;
}

export function classifyPairs(workshop: Workshop, { base, pairs }: Survey): Work<Classified[]> {
  const keysOf = (branch: Branch): string[] =>
    profileOf(workshop, base, branch).changes.map(({ key }) => key);
  const shareKey = ({ left, right }: Pair): boolean => {
    const known = new Set(keysOf(left));
    return keysOf(right).some((key) => known.has(key));
  };
  return workshop.each("merging pairs", pairs, (pair) => ({
    ...pair,
    classification: classifyPair({
      semanticConflict: pair.clashes.length > 0,
      textualMerge: pair.merge.result,
      twins: areTwinBranches(pair.left, pair.right),
      ordering: orderingOf(pair),
      semanticEvidence: semanticEvidenceOf(pair),
      sharesAssertion: pair.needs.length > 1 && shareKey(pair),
    }),
  }));
}

export function otherOf({ left, right }: Pair, branch: Branch): Branch {
  return left === branch ? right : left;
}
