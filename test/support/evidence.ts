/** Evidence for the projector's tests: a small valid example, and a generator of arbitrary valid evidence. */
import fc from "fast-check";

export const TIME = "2026-01-31T09:00:00.000Z";

export const hex = (seed, digits = 40) => seed.toString(16).padStart(digits, "0");
export const truth = (seed) => `TRUTH-${hex(seed, 20)}`;
export const cite = (assertionIds = [], recordIds = [], relationIds = []) => ({
  assertionIds,
  recordIds,
  relationIds,
});
export const change = (seed) => ({
  ...cite([truth(seed)], [`REC-${seed}`], [`REL-${seed}`]),
  kind: "modified",
});

const fingerprints = { graphFingerprint: hex(1, 64), truthMapFingerprint: hex(2, 64) };

export function candidate(name, seed, fields = {}) {
  return {
    name,
    headSha: hex(0x100 + seed),
    treeSha: hex(0x200 + seed),
    mergeBaseSha: hex(1),
    aheadBy: 1,
    behindBy: 0,
    pullRequests: [],
    patchId: hex(0x300 + seed),
    baseTextualMerge: "clean",
    semanticEvidence: "complete",
    ...fingerprints,
    assertionChanges: [change(seed)],
    baseSemanticConflict: cite(),
    ...fields,
  };
}

export function pair(left, right, fields = {}) {
  return {
    left,
    right,
    textualMerge: "clean",
    semanticEvidence: "complete",
    ordering: "independent",
    orderingEvidence: cite(),
    semanticConflict: cite(),
    ...fields,
  };
}

export function evidence(candidates = [candidate("a", 1), candidate("b", 2)], pairs = [pair("a", "b")]) {
  return {
    schemaVersion: "t2c.branch-evidence/v1",
    repository: "acme/shop",
    toolVersion: "1.0.0",
    base: { sha: hex(1), treeSha: hex(2), ...fingerprints },
    candidates,
    pairs,
  };
}

const merges = fc.constantFrom("clean", "conflict", "unknown");
const completeness = fc.constantFrom("complete", "unknown");
const anyCandidate = fc.record({
  aheadBy: fc.nat(2),
  behindBy: fc.nat(1),
  pullRequests: fc.uniqueArray(fc.integer({ min: 1, max: 200 }), { maxLength: 3 }),
  baseTextualMerge: merges,
  semanticEvidence: completeness,
  assertionChanges: fc.uniqueArray(fc.nat(5), { maxLength: 4 }).map((seeds) => seeds.map(change)),
});
const anyPair = fc.record({
  textualMerge: merges,
  semanticEvidence: completeness,
  ordering: fc.constantFrom("independent", "left_after_right", "right_after_left", "unknown"),
  clash: fc.boolean(),
});
const NAMES = ["b", "B", "a/1", "a/10", "fix/#12", "función", "𝒳", "ｚ"];

export const anyEvidence = fc
  .tuple(
    fc.shuffledSubarray(NAMES),
    fc.array(anyCandidate, { minLength: 8, maxLength: 8 }),
    fc.array(anyPair, { minLength: 28, maxLength: 28 }),
  )
  .map(([names, fields, choices]) => {
    const candidates = names.map((name, index) => candidate(name, index, fields[index]));
    const couples = candidates.flatMap((left, index) =>
      candidates.slice(index + 1).map((right) => [left, right]),
    );
    return evidence(
      candidates,
      couples.map(([left, right], index) => validPair(left, right, choices[index])),
    );
  });

function validPair(left, right, { clash, ordering, ...fields }) {
  const citing = (changes) => cite(...Object.keys(cite()).map((list) => changes.flatMap((one) => one[list])));
  const shared = left.assertionChanges.filter(({ assertionIds }) =>
    right.assertionChanges.some((other) => other.assertionIds[0] === assertionIds[0]),
  );
  const ordered = ordering.includes("after") && left.assertionChanges.length > 0;
  return pair(left.name, right.name, {
    ...fields,
    ordering: ordered || !ordering.includes("after") ? ordering : "independent",
    orderingEvidence: citing(ordered ? left.assertionChanges : []),
    semanticConflict: citing(clash ? shared : []),
  });
}
