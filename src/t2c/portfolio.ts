/** The schema of `t2c.branch/v1`, the portfolio document, a format of the todo2code project. */
import { z } from "zod";
import { CLASSIFICATIONS, REASONS, RECOMMENDATIONS } from "./decisions.ts";
import { Base, Candidate, Count, EvidencePair, Fingerprint, Sha } from "./evidence.ts";

export const PORTFOLIO_VERSION = "t2c.branch/v1";

const Ids = z.array(z.string());

export const ProjectedCandidate = Candidate.omit({ assertionChanges: true }).extend({
  id: z.string(),
  baseSha: Sha,
  changedAssertionIds: Ids,
  recordIds: Ids,
  relationIds: Ids,
  recommendation: z.enum(RECOMMENDATIONS),
  reasons: z.array(z.enum(REASONS)),
});

export const Interaction = EvidencePair.extend({
  id: z.string(),
  baseSha: Sha,
  leftHeadSha: Sha,
  rightHeadSha: Sha,
  leftMergeBaseSha: Sha,
  rightMergeBaseSha: Sha,
  classification: z.enum(CLASSIFICATIONS),
  sharedAssertionIds: Ids,
});

export const Portfolio = z
  .strictObject({
    schemaVersion: z.literal(PORTFOLIO_VERSION),
    generatedAt: z.iso.datetime(),
    repository: z.string(),
    toolVersion: z.string(),
    base: Base,
    fingerprint: Fingerprint,
    candidates: z.array(ProjectedCandidate),
    interactions: z.array(Interaction),
    stats: z.strictObject({
      candidates: Count,
      interactions: Count,
      byClassification: z.record(z.enum(CLASSIFICATIONS), Count),
      byRecommendation: z.record(z.enum(RECOMMENDATIONS), Count),
    }),
  })
  .meta({ id: "Portfolio" });

export type ProjectedCandidate = z.infer<typeof ProjectedCandidate>;
export type Interaction = z.infer<typeof Interaction>;
export type Portfolio = z.infer<typeof Portfolio>;
