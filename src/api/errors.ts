/** Every error leaves as `application/problem+json` (RFC 9457). */

import { z } from "zod";
import { currentRequest, logFailure } from "../util/log.ts";
import { internalError, isProblem, type Problem, type ProblemStatus, problemData } from "../util/problem.ts";

export const PROBLEM_TYPE = "application/problem+json";

export const ProblemBody = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Stable, for programs"),
    detail: z.string().describe("The cause and the remedy, for people"),
    requestId: z.string().optional().describe("With a 500: finds the request in the service's log"),
  })
  .meta({ id: "Problem" });

const TITLES: Readonly<Record<ProblemStatus, string>> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  413: "Content Too Large",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
  502: "Bad Gateway",
};

export function problemResponse(problem: Problem, headers: Record<string, string> = {}): Response {
  const { status } = problem;
  const requestId = status === 500 ? currentRequest.getStore()?.id : undefined;
  return new Response(JSON.stringify({ title: TITLES[status], ...problemData(problem), requestId }), {
    status,
    headers: { "Content-Type": PROBLEM_TYPE, ...adviceOn(problem), ...headers },
  });
}

/** The headers that tell a client what to do next. */
export function adviceOn(problem: Problem): Record<string, string> {
  if (problem.status === 401) return { "WWW-Authenticate": "Bearer" };
  const seconds = problem.retryAfterSeconds ?? (problem.status === 429 ? 1 : undefined);
  return seconds === undefined ? {} : { "Retry-After": String(seconds) };
}

export function errorResponse(error: Error): Response {
  if (isProblem(error)) return problemResponse(error);
  logFailure("bug", error);
  return problemResponse(internalError());
}
