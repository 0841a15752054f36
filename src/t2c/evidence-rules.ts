/** Checks the rules that span several fields, in submitted evidence that already fits the schema. */
import { Problem } from "../util/problem.ts";
import { areTwins, isOrdered } from "./decisions.ts";
import type { AssertionChange, Candidate, Citations, Evidence, EvidencePair } from "./evidence.ts";

export const INVALID_EVIDENCE = "invalid_evidence";

/** A candidate, with its changes indexed for the checks. */
interface Side {
  readonly candidate: Candidate;
  readonly changes: ReadonlyMap<string, AssertionChange>;
  readonly recordIds: ReadonlySet<string>;
  readonly relationIds: ReadonlySet<string>;
}

export function checkEvidenceRules(evidence: Evidence): void {
  const sides = new Map<string, Side>();
  for (const [index, candidate] of evidence.candidates.entries()) {
    const field = `candidates[${index}]`;
    if (sides.has(candidate.name)) refuse(`${field}.name repeats "${candidate.name}"; names must be unique`);
    const side = sideOf(candidate, field);
    checkConflict(candidate.baseSemanticConflict, [side], `${field}.baseSemanticConflict`);
    sides.set(candidate.name, side);
  }

  const seen = new Set<string>();
  for (const [index, pair] of evidence.pairs.entries()) {
    const field = `pairs[${index}]`;
    const left = sides.get(pair.left) ?? refuse(`${field}.left names no candidate`);
    const right = sides.get(pair.right) ?? refuse(`${field}.right names no candidate`);
    if (left === right) refuse(`${field} pairs "${pair.left}" with itself`);
    const label = pairLabel(pair.left, pair.right);
    if (seen.has(label)) refuse(`${field} repeats the pair ${label}; list each pair once`);
    seen.add(label);
    checkPair(pair, left, right, field);
  }

  for (const a of sides.keys()) {
    for (const b of sides.keys()) {
      if (a < b && !seen.has(pairLabel(a, b))) {
        refuse(`pairs lacks ${pairLabel(a, b)}; list every pair of candidates`);
      }
    }
  }
}

function sideOf(candidate: Candidate, field: string): Side {
  const changes = new Map<string, AssertionChange>();
  for (const [index, change] of candidate.assertionChanges.entries()) {
    const [id] = change.assertionIds;
    if (changes.has(id))
      refuse(`${field}.assertionChanges[${index}] repeats ${id}; list each assertion once`);
    changes.set(id, change);
  }
  return {
    candidate,
    changes,
    recordIds: new Set(candidate.assertionChanges.flatMap((change) => change.recordIds)),
    relationIds: new Set(candidate.assertionChanges.flatMap((change) => change.relationIds)),
  };
}

function checkPair(pair: EvidencePair, left: Side, right: Side, field: string): void {
  checkConflict(pair.semanticConflict, [left, right], `${field}.semanticConflict`);
  checkOrdering(pair, left, right, field);
  const conflicts = pair.textualMerge === "conflict" || pair.semanticConflict.assertionIds.length > 0;
  if (conflicts && areTwins(left.candidate, right.candidate)) {
    refuse(`${field} says that twins conflict; branches with one treeSha or patchId cannot`);
  }
}

/** A conflict may cite only assertions that every side changed, and those changes' records and relations. */
function checkConflict(conflict: Citations, sides: readonly Side[], field: string): void {
  const cited = conflict.assertionIds.flatMap((id) =>
    sides.map(
      ({ changes, candidate }) =>
        changes.get(id) ??
        refuse(`${field}.assertionIds cites ${id}, which "${candidate.name}" did not change`),
    ),
  );
  for (const list of ["recordIds", "relationIds"] as const) {
    if (conflict[list].length === 0) continue;
    const known = new Set(cited.flatMap((change) => change[list]));
    const stray = conflict[list].find((id) => !known.has(id));
    if (stray) refuse(`${field}.${list} cites ${stray}, which belongs to no change of a cited assertion`);
  }
}

function checkOrdering(
  { ordering, orderingEvidence }: EvidencePair,
  left: Side,
  right: Side,
  field: string,
): void {
  for (const [list, known] of [
    ["assertionIds", "changes"],
    ["recordIds", "recordIds"],
    ["relationIds", "relationIds"],
  ] as const) {
    const stray = orderingEvidence[list].find((id) => !left[known].has(id) && !right[known].has(id));
    if (stray) refuse(`${field}.orderingEvidence.${list} cites ${stray}, which neither branch changed`);
  }
  if (isOrdered(ordering) === orderingEvidence.relationIds.length > 0) return;
  const rule = isOrdered(ordering) ? "cite a relation" : "be empty";
  refuse(`${field}.orderingEvidence.relationIds must ${rule} when ordering is ${ordering}`);
}

/** Names a pair, the same way in either order. It is unambiguous because no branch name holds a space. */
function pairLabel(a: string, b: string): string {
  return a < b ? `"${a}" and "${b}"` : `"${b}" and "${a}"`;
}

function refuse(fault: string): never {
  throw new Problem(422, INVALID_EVIDENCE, `${fault}.`);
}
