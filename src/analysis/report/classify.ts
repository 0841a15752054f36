import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { type Classification, classifyPair } from "../../t2c/decisions.ts";
import type { Analysis } from "../analyze.ts";
import { type AnalyzedBranch, areTwinBranches } from "../branch.ts";
import { changeSetOf } from "../branch-semantics.ts";
import { type AnalyzedPair, orderingOf, semanticEvidenceOf } from "../pair.ts";

export interface Classified extends AnalyzedPair {
  /** As in the document, except that an `overlap` may read `disjoint`: the report tells neither. */
  readonly classification: Classification;
}

export function classifyPairs(repo: RepoReader, { base, pairs }: Analysis): Work<Classified[]> {
  const keysOf = (branch: AnalyzedBranch): string[] =>
    changeSetOf(repo, base, branch).changes.map(({ key }) => key);
  const shareKey = ({ left, right }: AnalyzedPair): boolean => {
    const known = new Set(keysOf(left));
    return keysOf(right).some((key) => known.has(key));
  };
  return repo.each("merging pairs", pairs, (pair) => ({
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

export function otherOf({ left, right }: AnalyzedPair, branch: AnalyzedBranch): AnalyzedBranch {
  return left === branch ? right : left;
}
