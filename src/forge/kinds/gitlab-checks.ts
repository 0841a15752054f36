/** GitLab's pipelines, each of which is one check. */
import { z } from "zod";
import { currentChecks, isOwnCheck, type ListedCheck } from "../current-checks.ts";
import type { Check } from "../forge.ts";

const FINAL_STATES = new Map<string, Check["state"]>([
  ["success", "success"],
  ["failed", "failure"],
  ["canceled", "cancelled"],
  ["skipped", "skipped"],
]);

/** A pipeline has the first of these states that one of its jobs has. */
const PRECEDENCE = ["failure", "cancelled", "pending", "success"] as const;

export const Pipelines = z.array(
  z.object({
    id: z.int().optional(),
    status: z.string(),
    name: z.string().nullish(),
    ref: z.string().nullish(),
    source: z.string().nullish(),
    web_url: z.string().nullish(),
  }),
);

export const Jobs = z.array(
  z.object({
    name: z.string(),
    status: z.string(),
    pipeline_id: z.int().optional(),
    allow_failure: z.boolean().nullish(),
  }),
);

type Jobs = z.infer<typeof Jobs>;

/**
 * A status that Branchyard writes joins a pipeline as a job, or makes a pipeline of its own. The state of such a
 * pipeline is worked out from its other jobs.
 */
export function pipelineChecks(newestFirst: z.infer<typeof Pipelines>, jobs: Jobs): Check[] {
  const listed = newestFirst.flatMap(({ id, status, name, ref, source, web_url }): ListedCheck[] => {
    const all = jobs.filter(({ pipeline_id }) => pipeline_id === id);
    const theirs = all.filter((job) => !isOwnCheck(job.name));
    const isJoined = theirs.length < all.length;
    const service = source === "external" ? source : undefined;
    if (service && isJoined && theirs.length === 0) return [];
    const state = isJoined ? combinedState(theirs) : stateOf(status);
    return [
      { name: name ?? "pipeline", state, url: web_url ?? undefined, service, origin: ref ?? undefined },
    ];
  });
  return currentChecks(listed);
}

function combinedState(jobs: Jobs): Check["state"] {
  const states = jobs
    .filter(
      ({ status, allow_failure }) => !(allow_failure && ["failed", "canceled", "manual"].includes(status)),
    )
    .map(({ status }) => stateOf(status));
  return PRECEDENCE.find((state) => states.includes(state)) ?? "skipped";
}

function stateOf(status: string): Check["state"] {
  return FINAL_STATES.get(status) ?? "pending";
}
