import { z } from "zod";
import { Conflict } from "../../features/portfolio/conflict-schema.ts";
import { BranchName } from "../../git/branch-name.ts";
import { jsonContent, REPOSITORY_PATH, route } from "../route.ts";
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

export const conflictRoutes = [conflict];
