import { z } from "zod";
import { askMirror } from "../../durable/services/analysis.ts";
import type { AnalysisRequest } from "../features/portfolio/request.ts";
import { BranchName } from "../git/branch-name.ts";
import { Count } from "../t2c/evidence.ts";
import { preferredWaitMs, WAIT_SECONDS_DEFAULT, WAIT_SECONDS_MAX } from "./headers.ts";
import { type Context, jsonContent, RepositoryParams, repositoryName } from "./route.ts";

export const AS_JSON = { "Content-Type": "application/json" };

export const OtherBase = BranchName.optional().describe("Compare with this branch instead of the usual base");

export const WaitHeader = z.object({
  Prefer: z
    .string()
    .optional()
    .describe(
      `wait=N: answer 202 after N seconds, from 0 to ${WAIT_SECONDS_MAX}. Default: ${WAIT_SECONDS_DEFAULT}`,
    ),
});

export const analysisRoute = {
  method: "get",
  params: RepositoryParams,
  access: "read",
  headers: WaitHeader,
} as const;

export const stillWorking = {
  ...jsonContent(
    "Still working: ask again",
    z
      .object({ stage: z.string(), done: Count, total: Count.describe("0 while it is not known") })
      .meta({ id: "Progress" }),
  ),
  headers: z.object({ "Retry-After": Count }),
};

/** The mirror's answer or what `respond` makes of it, or 202 when that takes longer than the client will wait. */
export async function respondWithAnalysis(
  context: Context,
  question: AnalysisRequest,
  respond = (json: string): Response | Promise<Response> => context.body(json, 200, AS_JSON),
): Promise<Response> {
  const answer = await askMirror(
    context.env,
    repositoryName(context),
    question,
    preferredWaitMs(context.req.header("Prefer")),
  );
  context.header("Cache-Control", "private, no-cache");
  if (answer.state === "pending") return context.json(answer.progress, 202, { "Retry-After": "1" });
  context.header("Branchyard-Omitted", String(answer.omitted));
  return respond(answer.json);
}
