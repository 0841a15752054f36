import { z } from "zod";
/** What the routes that ask a repository's mirror for an analysis have in common. */
import type { AnalysisRequest } from "../../features/portfolio/request.ts";
import { BranchName } from "../../git/branch-name.ts";
import { Count } from "../../t2c/evidence.ts";
import { preferredWaitMs, WAIT_SECONDS_DEFAULT, WAIT_SECONDS_MAX } from "../headers.ts";
import { type Context, jsonContent, RepositoryParams, settingsOf } from "../route.ts";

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

/** Answers with the mirror's result, through `respond` if given, or with 202 if that takes longer than the client waits. */
export async function respondWithAnalysis(
  context: Context,
  request: AnalysisRequest,
  respond = (json: string): Response | Promise<Response> => context.body(json, 200, AS_JSON),
): Promise<Response> {
  const { repository, config } = await settingsOf(context);
  const waitMs = preferredWaitMs(context.req.header("Prefer"));
  const result = await context.env.MIRROR.getByName(repository).analyze(config, request, waitMs);
  context.header("Cache-Control", "private, no-cache");
  if (result.state === "pending") return context.json(result.progress, 202, { "Retry-After": "1" });
  context.header("Branchyard-Omitted", String(result.omitted));
  return respond(result.json);
}
