/** The schemas of the report and of a merge preview. */
import { z } from "zod";
import { CLASSIFICATIONS, REASONS, RECOMMENDATIONS } from "../../t2c/decisions.ts";
import { Count, PatchId, SemanticEvidence, Sha, TextualMerge } from "../../t2c/evidence.ts";
import { FINDING_KINDS } from "../semantic/finding-kinds.ts";

const Names = z.array(z.string());
const Paths = z.array(z.string());

export const Finding = z
  .object({
    kind: z.enum(FINDING_KINDS),
    symbol: z.string(),
    message: z.string(),
    locations: z.array(z.object({ branch: z.string(), path: z.string(), line: z.int().min(1) })),
    fix: z
      .object({
        branch: z.string().describe("The branch that has the line"),
        path: z.string(),
        line: z.int().min(1),
        text: z.string().describe("The line and what to do there, as a sentence"),
        to: z.string().nullable().describe("What the line should name instead, where that is known"),
      })
      .describe("The line that must change once both sides are merged"),
  })
  .meta({ id: "Finding", description: "A break that git merges cleanly" });

export const BaseFinding = Finding.extend({
  commits: z
    .array(z.object({ sha: Sha, subject: z.string() }))
    .describe("The commits that clash, oldest first. The break arose in the last"),
}).meta({ id: "BaseFinding", description: "A break that stands in the base. Its locations are in the base" });

export const Landed = z.object({ by: z.enum(["ancestry", "same-tree", "patch-id"]) });

/** In the order in which they are tried. The first that fits is a branch's step. */
export const STEPS = [
  "landed",
  "fix",
  "update",
  "duplicate",
  "choose",
  "wait",
  "review",
  "inspect",
  "land",
] as const;

export const NextStep = z
  .object({
    step: z.enum(STEPS),
    text: z.string().describe("The cause and what to do about it, in whole sentences"),
    cause: z.string().describe("The cause in a few words, for a table. It may be empty for `land`"),
    with: Names.describe("The other branches concerned"),
    command: z.string().optional().describe("The shell command with which `text` ends"),
  })
  .meta({ id: "NextStep", description: "Advice, which authorises nothing" });

export const ReportPull = z.object({
  number: z.int(),
  title: z.string(),
  author: z.string(),
  url: z.string(),
  draft: z.boolean(),
  review: z.enum(["approved", "changes_requested", "required", "none", "unknown"]),
  reviewers: z.array(z.string()).describe("Who approved, or who requested changes"),
});

export const ReportBranch = z.object({
  name: z.string(),
  headSha: Sha,
  subject: z.string().describe("Of its newest commit that is not a merge, or else its card's title"),
  author: z.string().describe("Of the same commit"),
  next: NextStep,
  checks: z
    .enum(["green", "red", "pending", "none", "unknown"])
    .describe("The forge's checks, and posted ones"),
  pulls: z.array(ReportPull).describe("Its open pull requests"),
  committedAt: z.iso.datetime(),
  mergeBaseSha: Sha,
  treeSha: Sha,
  patchId: PatchId,
  pullRequests: z.array(z.int()),
  aheadBy: Count,
  behindBy: Count,
  recommendation: z.enum(RECOMMENDATIONS),
  reasons: z.array(z.enum(REASONS)),
  baseMerge: TextualMerge,
  baseConflicts: Paths,
  semanticEvidence: SemanticEvidence,
  findings: z.array(Finding).describe("Breaks between this branch and what the base has gained"),
  landed: Landed.nullable().describe("How its work is already in the base"),
  mergedAs: Sha.nullable().describe("If it has not landed: a commit of the base that once held all its work"),
  unknown: z.array(
    z.object({
      path: z.string(),
      why: z.string(),
      with: Names.optional().describe("Up to 100 other branches whose pair with this one it makes unknown"),
    }),
  ),
  broken: z
    .array(z.object({ path: z.string(), line: z.int().min(1), why: z.string() }))
    .describe("Source that it has certainly broken"),
});

export const ReportPair = z.object({
  left: z.string(),
  right: z.string(),
  classification: z.enum(CLASSIFICATIONS),
  after: z.string().nullable().describe("The one of the two that must land later"),
  paths: Paths.describe("Textual conflicts"),
  findings: z.array(Finding),
});

export const HeldBranch = z.object({
  name: z.string(),
  why: z.enum([
    "base_conflict",
    "conflict",
    "duplicate",
    "waits_for",
    "unknown",
    "rehearsal_conflict",
    "phase_member",
    "broken",
  ]),
  detail: z.string().describe("One plain sentence"),
  with: Names,
});

export const Choice = z
  .object({
    branches: Names,
    paths: Paths.describe("The files that cause most of their conflicts"),
    suggestion: z.object({ prefer: Names.describe("A largest set that can land together"), why: z.string() }),
  })
  .meta({ id: "Choice", description: "Branches that are held because they conflict with each other" });

export const Report = z
  .object({
    repository: z.string(),
    base: z.object({ name: z.string(), sha: Sha, findings: z.array(BaseFinding) }),
    branches: z.array(ReportBranch),
    pairs: z.array(ReportPair).describe("Only those that conflict, are duplicates or are ordered"),
    order: z.object({
      land: Names.describe("Rehearsed: each was merged onto the result of those before it"),
      treeSha: Sha.describe("The final tree, which is the base's when nothing lands"),
      held: z.array(HeldBranch),
      preferred: Names.describe("The open branches named by `prefer`, and then by `suggest`"),
      passedOver: z
        .array(z.object({ name: z.string(), why: z.string() }))
        .describe("The names in `prefer` that have landed, are gone or were not compared"),
    }),
    choices: z.array(Choice).describe("Largest first. A step's text counts them from 1"),
    hotFiles: z.array(z.object({ path: z.string(), branches: Count })),
    omitted: z.array(z.object({ name: z.string(), why: z.string() })),
  })
  .meta({ id: "Report" });

export const Preview = z
  .discriminatedUnion("result", [
    z.object({ result: z.literal("clean"), treeSha: Sha }),
    z.object({ result: z.literal("conflict"), paths: Paths }),
    z.object({ result: z.literal("unknown"), why: z.string() }),
  ])
  .meta({ id: "Preview" });

export type BaseFinding = z.infer<typeof BaseFinding>;
export type Finding = z.infer<typeof Finding>;
export type Landed = z.infer<typeof Landed>;
export type NextStep = z.infer<typeof NextStep>;
export type ReportPull = z.infer<typeof ReportPull>;
export type Choice = z.infer<typeof Choice>;
export type ReportBranch = z.infer<typeof ReportBranch>;
export type ReportPair = z.infer<typeof ReportPair>;
export type HeldBranch = z.infer<typeof HeldBranch>;
export type Report = z.infer<typeof Report>;
export type Preview = z.infer<typeof Preview>;
