/** The schema of one conflict, with the source lines of both sides. */
import { z } from "zod";
import { Finding } from "../../analysis/report/schema.ts";
import { Count, Sha } from "../../t2c/evidence.ts";

const Excerpt = z
  .object({
    branch: z.string(),
    path: z.string(),
    lines: z.array(
      z.object({
        number: z.int().describe("In the file as the branch has it"),
        text: z.string(),
        marked: z.boolean().describe("It is at issue. The others surround it"),
      }),
    ),
    note: z.string().nullable().describe("What the lines do not show, as one sentence"),
  })
  .meta({ id: "Excerpt" });

const Side = z.object({ name: z.string(), sha: Sha });
const Sides = z.array(Excerpt).length(2).describe("The left side, then the right");

export const Conflict = z
  .object({
    base: z.string().describe("The name of the base branch"),
    left: Side,
    right: Side,
    files: z
      .array(
        z.object({
          path: z.string(),
          places: z.array(Sides).describe("Empty for the files past the limit"),
          placesOmitted: Count,
        }),
      )
      .describe("Textual conflicts"),
    findings: z.array(Finding.extend({ sides: Sides })),
    unknown: z.array(z.object({ path: z.string(), why: z.string() })),
  })
  .meta({ id: "Conflict" });

export type Excerpt = z.infer<typeof Excerpt>;
export type Conflict = z.infer<typeof Conflict>;

export const Collisions = z.object({
  conflicts: z.array(Conflict),
  conflictsOmitted: Count,
  undecided: z
    .array(z.object({ with: z.string(), path: z.string(), why: z.string() }))
    .describe("The merges, with the base or another branch, that could not be decided"),
});
export type Collisions = z.infer<typeof Collisions>;
