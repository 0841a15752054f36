/** Classifies the analyzed pairs for the report. */
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { type Classification, classifyPair, isOrdered } from "../../t2c/decisions.ts";
import type { Analysis } from "../analyze.ts";
import { type AnalyzedBranch, areTwinBranches } from "../analyzed-branch.ts";
import { type AnalyzedPair, orderingOf, semanticEvidenceOf } from "../pairs/analyze-pair.ts";
import { keyChangesOf } from "../semantic/analyze-branch.ts";

export interface ClassifiedPair extends AnalyzedPair {
  /** As in the portfolio document, except that an `overlap` may read `disjoint`. The report lists neither. */
  readonly classification: Classification;
}

export type PairsOf = ReadonlyMap<AnalyzedBranch, readonly ClassifiedPair[]>;

export function classifyPairs(repo: RepoReader, { base, pairs }: Analysis): Work<ClassifiedPair[]> {
  const keysOf = (branch: AnalyzedBranch): string[] => keyChangesOf(repo, base, branch).map(({ key }) => key);
  const shareKey = ({ left, right }: AnalyzedPair): boolean => {
    const known = new Set(keysOf(left));
    return keysOf(right).some((key) => known.has(key));
  };
  return repo.runEach("merging pairs", pairs, (pair) => ({
    ...pair,
    classification: classifyPair({
      semanticConflict: pair.clashes.length > 0,
      textualMerge: pair.merge.result,
      twins: areTwinBranches(pair.left, pair.right),
      ordering: orderingOf(pair),
      semanticEvidence: semanticEvidenceOf(pair),
      sharesAssertion: pair.dependencies.length > 1 && shareKey(pair),
    }),
  }));
}

/** Returns the pair's other branch. */
export function otherOf({ left, right }: AnalyzedPair, branch: AnalyzedBranch): AnalyzedBranch {
  return left === branch ? right : left;
}

/** Returns the branch of the pair that must land later, if the pair is ordered. */
export function laterOf(pair: ClassifiedPair): AnalyzedBranch | undefined {
  return isOrdered(orderingOf(pair)) ? pair.dependencies[0].later : undefined;
}
