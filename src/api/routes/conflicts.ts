import { z } from "zod";
import { Collisions, Conflict } from "../../features/portfolio/conflict-schema.ts";
import { BranchName } from "../../git/branch-name.ts";
import { CommitId, jsonContent, REPOSITORY_PATH, route } from "../route.ts";
import { analysisRoute, OtherBase, respondWithAnalysis, stillWorking } from "./analysis-route.ts";

const conflict = route({
  ...analysisRoute,
  operationId: "getConflict",
  path: `${REPOSITORY_PATH}/conflict`,
  summary: "The source lines on both sides of each conflict between two branches, or one and the base",
  query: z
    .object({
      left: BranchName,
      right: BranchName,
      base: OtherBase,
    })
    .refine(({ left, right }) => left !== right, {
      path: ["right"],
      error: "must be another branch than left",
    }),
  responses: { 200: jsonContent("Empty lists when nothing was found", Conflict), 202: stillWorking },
  handle: (context, { query }) => respondWithAnalysis(context, { kind: "conflict", ...query }),
});

const collisions = route({
  ...analysisRoute,
  operationId: "getCollisions",
  path: `${REPOSITORY_PATH}/collisions`,
  summary:
    "Every conflict of one branch, with the source lines. It can be asked of a commit before the branch moves there",
  query: z.object({
    branch: BranchName,
    at: CommitId.optional().describe("Take the branch to be at this commit, which the remote must have"),
    base: OtherBase,
  }),
  responses: { 200: jsonContent("The branch is the left side of each", Collisions), 202: stillWorking },
  handle: (context, { query }) => respondWithAnalysis(context, { kind: "collisions", ...query }),
});

export const conflictRoutes = [conflict, collisions];
