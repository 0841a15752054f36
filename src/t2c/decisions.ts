/** The two decision tables of the `t2c.branch/v1` format. In each, the first matching row wins. */
import type { Ordering, SemanticEvidence, TextualMerge } from "./evidence.ts";

export const CLASSIFICATIONS = [
  "disjoint",
  "overlap",
  "duplicate",
  "ordered_after",
  "textual_conflict",
  "semantic_conflict",
  "unknown",
] as const;

export const RECOMMENDATIONS = [
  "merge_ready",
  "merge_after",
  "conflict",
  "duplicate",
  "stale",
  "rebase_required",
  "manual_review",
] as const;

export type Classification = (typeof CLASSIFICATIONS)[number];
export type Recommendation = (typeof RECOMMENDATIONS)[number];

export interface PairFacts {
  /** Whether `semanticConflict` cites an assertion. */
  readonly semanticConflict: boolean;
  readonly textualMerge: TextualMerge;
  readonly twins: boolean;
  readonly ordering: Ordering;
  readonly semanticEvidence: SemanticEvidence;
  /** Whether some assertion is changed by both branches. */
  readonly sharesAssertion: boolean;
}

export interface BranchFacts {
  readonly aheadBy: number;
  readonly behindBy: number;
  readonly baseTextualMerge: TextualMerge;
  /** Whether `baseSemanticConflict` cites an assertion. */
  readonly baseSemanticConflict: boolean;
  readonly semanticEvidence: SemanticEvidence;
  /** Whether the branch changes any assertion. */
  readonly hasChanges: boolean;
  /** The classifications of the branch's pairs. `disjoint`, `overlap` and `ordered_after` may be left out. */
  readonly pairs: ReadonlySet<Classification>;
  /** Whether some pair orders this branch after the other one, however that pair is classified. */
  readonly orderedAfter: boolean;
}

export interface Advice {
  readonly recommendation: Recommendation;
  /** The reasons of all the matching rows, sorted. */
  readonly reasons: Reason[];
}

interface ChangeIdentity {
  readonly treeSha: string;
  readonly patchId: string | null;
}

/** Two branches are twins when they make the same change: they have the same tree or the same patch id. */
export function areTwins(a: ChangeIdentity, b: ChangeIdentity): boolean {
  return a.treeSha === b.treeSha || (a.patchId !== null && a.patchId === b.patchId);
}

export function isOrdered(ordering: Ordering): boolean {
  return ordering === "left_after_right" || ordering === "right_after_left";
}

export function classifyPair(facts: PairFacts): Classification {
  if (facts.semanticConflict) return "semantic_conflict";
  if (facts.textualMerge === "conflict") return "textual_conflict";
  if (facts.twins) return "duplicate";
  if (isOrdered(facts.ordering)) return "ordered_after";
  if (facts.semanticEvidence === "unknown") return "unknown";
  if (facts.sharesAssertion) return "overlap";
  return facts.textualMerge === "clean" && facts.ordering === "independent" ? "disjoint" : "unknown";
}

type Row = readonly [Recommendation, string, (facts: BranchFacts) => boolean];

const RECOMMENDATION_ROWS = [
  ["conflict", "BASE_TEXTUAL_CONFLICT", (facts) => facts.baseTextualMerge === "conflict"],
  ["conflict", "BASE_SEMANTIC_CONFLICT", (facts) => facts.baseSemanticConflict],
  ["conflict", "PAIR_TEXTUAL_CONFLICT", (facts) => facts.pairs.has("textual_conflict")],
  ["conflict", "PAIR_SEMANTIC_CONFLICT", (facts) => facts.pairs.has("semantic_conflict")],
  ["stale", "NO_UNIQUE_COMMITS", (facts) => facts.aheadBy === 0],
  ["stale", "NO_UNIQUE_ASSERTIONS", (facts) => facts.semanticEvidence === "complete" && !facts.hasChanges],
  ["duplicate", "EQUIVALENT_CHANGESET", (facts) => facts.pairs.has("duplicate")],
  ["rebase_required", "BASE_AHEAD_OF_BRANCH", (facts) => facts.behindBy > 0],
  ["merge_after", "ORDERED_AFTER_CANDIDATE", (facts) => facts.orderedAfter],
  ["manual_review", "TEXTUAL_EVIDENCE_UNKNOWN", (facts) => facts.baseTextualMerge === "unknown"],
  ["manual_review", "SEMANTIC_EVIDENCE_UNKNOWN", (facts) => facts.semanticEvidence === "unknown"],
  ["manual_review", "PAIR_EVIDENCE_UNKNOWN", (facts) => facts.pairs.has("unknown")],
] as const satisfies readonly Row[];

export const REASONS = [
  ...RECOMMENDATION_ROWS.map(([, reason]) => reason),
  "COMPLETE_DISJOINT_EVIDENCE",
] as const;

export type Reason = (typeof REASONS)[number];

export function recommend(facts: BranchFacts): Advice {
  const rows = RECOMMENDATION_ROWS.filter(([, , applies]) => applies(facts));
  if (rows.length === 0) return { recommendation: "merge_ready", reasons: ["COMPLETE_DISJOINT_EVIDENCE"] };
  return { recommendation: rows[0][0], reasons: rows.map(([, reason]) => reason).sort() };
}
