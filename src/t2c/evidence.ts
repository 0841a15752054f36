/** The schema of `t2c.branch-evidence/v1`, a format of the todo2code project. */
import { z } from "zod";
import { BranchName } from "../git/branch-name.ts";
import {
  ASSERTION_CHANGES_MAX,
  CITED_IDS_MAX,
  DOCUMENT_BRANCHES_MAX,
  PATH_CHARACTERS_MAX,
  PULL_REQUESTS_MAX,
} from "../limits.ts";
import { boundedList } from "../util/validation.ts";

export const EVIDENCE_VERSION = "t2c.branch-evidence/v1";

const PAIRS_MAX = (DOCUMENT_BRANCHES_MAX * (DOCUMENT_BRANCHES_MAX - 1)) / 2;

export const Sha = z.string().regex(/^[0-9a-f]{40}$/, "must be 40 lower-case hex digits");
export const Fingerprint = z.string().regex(/^[0-9a-f]{64}$/, "must be 64 lower-case hex digits");
export const Count = z.int().min(0);
export const PatchId = z
  .string()
  .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be 40 or 64 lower-case hex digits, or null")
  .nullable();

const AssertionId = z.string().regex(/^TRUTH-[0-9a-f]{20}$/, "must be TRUTH- and 20 lower-case hex digits");
const CitedId = z
  .string()
  .regex(/^[A-Za-z][A-Za-z0-9._:-]{1,159}$/, "must be a letter and then 1 to 159 of A-Z a-z 0-9 . _ : -");

export const TextualMerge = z.enum(["clean", "conflict", "unknown"]);
export const SemanticEvidence = z.enum(["complete", "unknown"]);
export const Ordering = z.enum(["independent", "left_after_right", "right_after_left", "unknown"]);

function setOf<Item extends z.ZodType>(item: Item, max: number) {
  return boundedList(item, max).refine(
    (items) => items.length < 2 || new Set(items).size === items.length,
    "must not repeat an item",
  );
}

export const Citations = z
  .strictObject({
    assertionIds: setOf(AssertionId, CITED_IDS_MAX),
    recordIds: setOf(CitedId, CITED_IDS_MAX),
    relationIds: setOf(CitedId, CITED_IDS_MAX),
  })
  .meta({ id: "Citations" });

export const AssertionChange = z.strictObject({
  ...Citations.shape,
  assertionIds: boundedList(AssertionId, CITED_IDS_MAX).refine(
    (ids) => ids.length === 1,
    "must hold exactly one assertion",
  ),
  kind: z.enum(["added", "modified", "removed"]),
});

export const Base = z.strictObject({
  sha: Sha,
  treeSha: Sha,
  graphFingerprint: Fingerprint,
  truthMapFingerprint: Fingerprint,
});

export const Candidate = z.strictObject({
  name: BranchName,
  headSha: Sha,
  treeSha: Sha,
  mergeBaseSha: Sha,
  aheadBy: Count,
  behindBy: Count,
  pullRequests: setOf(z.int().min(1), PULL_REQUESTS_MAX),
  patchId: PatchId,
  baseTextualMerge: TextualMerge,
  semanticEvidence: SemanticEvidence,
  graphFingerprint: Fingerprint,
  truthMapFingerprint: Fingerprint,
  assertionChanges: boundedList(AssertionChange, ASSERTION_CHANGES_MAX),
  baseSemanticConflict: Citations,
});

export const EvidencePair = z.strictObject({
  left: z.string().max(PATH_CHARACTERS_MAX),
  right: z.string().max(PATH_CHARACTERS_MAX),
  textualMerge: TextualMerge,
  semanticEvidence: SemanticEvidence,
  ordering: Ordering,
  orderingEvidence: Citations,
  semanticConflict: Citations,
});

/** The rules that span fields are in `evidence-rules.ts`. */
export const Evidence = z
  .strictObject({
    schemaVersion: z.literal(EVIDENCE_VERSION),
    repository: z
      .string()
      .max(PATH_CHARACTERS_MAX)
      .regex(/^[\w.-]+\/[\w.-]+$/, "must be owner/name, in letters, digits and . _ -")
      .refine((name) => !name.includes(".."), 'must not hold ".."'),
    toolVersion: z
      .string()
      .min(1)
      .max(128)
      .refine((version) => version === version.trim(), "must not start or end with white space"),
    base: Base,
    candidates: boundedList(Candidate, DOCUMENT_BRANCHES_MAX),
    pairs: boundedList(EvidencePair, PAIRS_MAX),
  })
  .meta({ id: "Evidence" });

export type TextualMerge = z.infer<typeof TextualMerge>;
export type SemanticEvidence = z.infer<typeof SemanticEvidence>;
export type Ordering = z.infer<typeof Ordering>;
export type Citations = z.infer<typeof Citations>;
export type AssertionChange = z.infer<typeof AssertionChange>;
export type Candidate = z.infer<typeof Candidate>;
export type EvidencePair = z.infer<typeof EvidencePair>;
export type Evidence = z.infer<typeof Evidence>;
