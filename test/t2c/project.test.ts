import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../bench/oracle/random.ts";
import { Evidence } from "../../src/t2c/evidence.ts";
import { checkEvidenceRules } from "../../src/t2c/evidence-rules.ts";
import { Portfolio } from "../../src/t2c/portfolio.ts";
import { project } from "../../src/t2c/projector.ts";
import {
  anyEvidence,
  candidate,
  change,
  cite,
  evidence,
  hex,
  pair,
  TIME,
  truth,
} from "../support/evidence.ts";

const VECTORS = process.env.PORTFOLIO_VECTORS ?? "../shared/data/portfolio-vectors.json";
const SEEDED = { seed: 20_260_131, numRuns: 200 };

function checked(input, time = TIME) {
  const valid = Evidence.parse(input);
  checkEvidenceRules(valid);
  const steps = project(valid, time);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

function digest(value) {
  const sorted = (_, item) =>
    item && typeof item === "object" && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex");
}

/** The same evidence with every list and every object's keys in another order, and some pairs turned. */
function shuffled(value, random) {
  const mix = (items) =>
    items
      .map((item) => [random.below(1000), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  if (Array.isArray(value)) return mix(value.map((item) => shuffled(item, random)));
  if (!value || typeof value !== "object") return value;
  const copy = Object.fromEntries(
    mix(Object.entries(value).map(([key, item]) => [key, shuffled(item, random)])),
  );
  if (!copy.ordering || random.percent(50)) return copy;
  const ordering = copy.ordering.split("_").reverse().join("_");
  return { ...copy, left: copy.right, right: copy.left, ordering };
}

test.skipIf(!existsSync(VECTORS))("gives the documents that todo2code's own projector gave", () => {
  const { generatedAt, vectors } = JSON.parse(readFileSync(VECTORS, "utf8"));
  expect(vectors.length).toBeGreaterThan(0);
  for (const vector of vectors) expect(checked(vector.evidence, generatedAt)).toEqual(vector.portfolio);
});

describe("for any evidence", () => {
  test("input order and time change nothing but generatedAt", () => {
    const property = fc.property(anyEvidence, fc.nat(), (input, seed) => {
      const later = checked(shuffled(input, new Random(seed)), "2030-06-01T00:00:00.000Z");
      expect({ ...later, generatedAt: TIME }).toEqual(checked(input));
    });
    fc.assert(property, SEEDED);
  });

  test("another base changes every id and the fingerprint", () => {
    const ids = ({ fingerprint, candidates, interactions }) => [
      fingerprint,
      ...[...candidates, ...interactions].map(({ id }) => id),
    ];
    const property = fc.property(anyEvidence, (input) => {
      const before = ids(checked(input));
      const after = ids(checked({ ...input, base: { ...input.base, sha: hex(99) } }));
      expect(after.filter((id) => before.includes(id))).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test("ids and the fingerprint are digests of JSON with sorted keys", () => {
    const property = fc.property(anyEvidence, (input) => {
      const { generatedAt: _, fingerprint, ...rest } = Portfolio.parse(checked(input));
      expect(fingerprint).toBe(digest(rest));
      for (const { id, baseSha, name, headSha } of rest.candidates) {
        expect(id).toBe(`BRANCH-${digest({ repository: "acme/shop", baseSha, name, headSha }).slice(0, 20)}`);
      }
      for (const {
        id,
        baseSha,
        left,
        right,
        leftHeadSha,
        rightHeadSha,
        leftMergeBaseSha,
        rightMergeBaseSha,
      } of rest.interactions) {
        const identity = {
          baseSha,
          left,
          right,
          leftHeadSha,
          rightHeadSha,
          leftMergeBaseSha,
          rightMergeBaseSha,
        };
        expect(id).toBe(`BPAIR-${digest(identity).slice(0, 20)}`);
      }
    });
    fc.assert(property, SEEDED);
  });
});

const sharing = { assertionChanges: [change(1)] };
const after = { ordering: "left_after_right", orderingEvidence: cite([], [], ["REL-1"]) };

test.each([
  [
    "semantic_conflict",
    "conflict",
    sharing,
    { textualMerge: "conflict", semanticConflict: cite([truth(1)]) },
  ],
  ["textual_conflict", "conflict", {}, { textualMerge: "conflict", ...after }],
  ["duplicate", "duplicate", { patchId: hex(0x301) }, after],
  ["duplicate", "duplicate", { treeSha: hex(0x201) }, {}],
  ["ordered_after", "merge_after", {}, { semanticEvidence: "unknown", ...after }],
  ["unknown", "manual_review", sharing, { semanticEvidence: "unknown" }],
  ["overlap", "merge_ready", sharing, {}],
  ["disjoint", "merge_ready", {}, {}],
  ["unknown", "manual_review", {}, { ordering: "unknown" }],
  ["unknown", "manual_review", {}, { textualMerge: "unknown" }],
])("a pair is %s, and its first branch %s (row %#)", (classification, recommendation, second, fields) => {
  const document = checked(
    evidence([candidate("a", 1), candidate("b", 2, second)], [pair("a", "b", fields)]),
  );
  expect(document.interactions[0].classification).toBe(classification);
  expect(document.candidates[0].recommendation).toBe(recommendation);
});

test.each([
  [
    "conflict",
    ["BASE_AHEAD_OF_BRANCH", "BASE_TEXTUAL_CONFLICT"],
    { baseTextualMerge: "conflict", behindBy: 1 },
  ],
  ["conflict", ["BASE_SEMANTIC_CONFLICT"], { baseSemanticConflict: cite([truth(1)]) }],
  ["stale", ["NO_UNIQUE_COMMITS"], { aheadBy: 0 }],
  ["stale", ["NO_UNIQUE_ASSERTIONS"], { assertionChanges: [] }],
  ["rebase_required", ["BASE_AHEAD_OF_BRANCH"], { behindBy: 3 }],
  ["manual_review", ["SEMANTIC_EVIDENCE_UNKNOWN"], { semanticEvidence: "unknown", assertionChanges: [] }],
  ["manual_review", ["TEXTUAL_EVIDENCE_UNKNOWN"], { baseTextualMerge: "unknown" }],
  ["merge_ready", ["COMPLETE_DISJOINT_EVIDENCE"], {}],
])("a lone branch is %s for %j", (recommendation, reasons, fields) => {
  expect(checked(evidence([candidate("a", 1, fields)], [])).candidates[0]).toMatchObject({
    recommendation,
    reasons,
  });
});
