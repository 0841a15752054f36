/** How the API shows a run, and what it sends to the runner that claims one. */

import { z } from "zod";
import type { Oid } from "../git/object.ts";
import type { Settings } from "../settings/schema.ts";
import { REPAIR_CAUSES } from "../settings/schema.ts";
import { withCredentials } from "../settings/secrets.ts";
import { type ClaimedRun, isCardRun, RUN_KINDS, RUN_STATES, type Run } from "./run.ts";
import { UNKNOWN_USAGE, Usage } from "./usage.ts";

export const RunView = z
  .object({
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    phase: z.string().nullable().describe("null unless it is a card's"),
    card: z.string().nullable(),
    branch: z.string(),
    state: z.enum(RUN_STATES),
    runner: z.string().nullable(),
    leaseUntil: z.iso.datetime().nullable(),
    exitCode: z.int().nullable(),
    output: z.string().nullable(),
    repair: z.object({ cause: z.enum(REPAIR_CAUSES), attempt: z.int() }).nullable(),
    startedAt: z.iso.datetime().nullable().describe("When a runner claimed it"),
    elapsedSeconds: z.int().nullable().describe("From then until its end, or until now"),
    usage: Usage,
  })
  .meta({ id: "Run" });
export type RunView = z.infer<typeof RunView>;

export const Claim = z
  .object({
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    card: z.object({ number: z.string(), file: z.string(), title: z.string(), text: z.string() }).nullable(),
    url: z.string().describe("The repository, without credentials"),
    branch: z.string().describe("It exists already"),
    baseBranch: z.string(),
    baseSha: z.string(),
    repositoryBase: z.string().optional().describe("For a card: the base on which its phase will land"),
    isMergeEnough: z.boolean().optional().describe("Whether a merge with no conflict may be pushed as it is"),
    session: z.string(),
    mode: z.enum(["default", "plan"]).describe("In mode plan, the agent must only read"),
    prompt: z.string(),
    leaseSeconds: z.int(),
    repository: z.string().describe("owner/name"),
    headSha: z
      .string()
      .optional()
      .describe("For the kind repair: push nothing unless the branch is still here"),
    repair: z
      .object({
        cause: z.enum(REPAIR_CAUSES),
        attempt: z.int().describe("Counts from 1 each time that a person starts the work"),
        merge: z.string().optional().describe("The commit to merge first"),
      })
      .optional()
      .describe("Present if the run is to put earlier work right"),
  })
  .meta({ id: "Claim" });

export type Claim = z.infer<typeof Claim>;

export function claimView(
  { run, instructions }: ClaimedRun,
  repository: string,
  { url, runs }: Settings,
): Claim {
  return {
    id: run.id,
    kind: run.kind,
    repository,
    // A runner brings its own credentials.
    url: withCredentials(url, { username: "", password: "" }),
    branch: run.branch,
    ...instructions,
    leaseSeconds: runs.leaseSeconds,
    headSha: run.kind === "repair" ? run.startSha : undefined,
    repair: repairOf(run, instructions.baseSha),
  };
}

/** A card whose branch could not catch up with its phase's branch needs that merge before anything else. */
function repairOf(run: Run, baseSha: Oid): Claim["repair"] {
  if (run.kind === "compact" || (run.kind === "plan" && !run.repair)) return undefined;
  const merge = run.kind === "repair" ? run.merge : run.conflict && baseSha;
  const { cause = "conflict", attempt = 1 } = run.repair ?? {};
  return run.repair || merge ? { cause, attempt, merge } : undefined;
}

export function runView(run: Run): RunView {
  const { id, kind, branch, state, runner = null, leaseUntilMs = 0, exitCode = null, output = null } = run;
  const { startedMs, endedMs = Date.now(), usage = UNKNOWN_USAGE } = run;
  const { phase = null, card = null } = isCardRun(run) ? run : {};
  const repair = run.kind !== "compact" && run.repair;
  return {
    ...{ id, kind, phase, card, branch, state, runner, exitCode, output, usage },
    leaseUntil: state === "running" ? new Date(leaseUntilMs).toISOString() : null,
    repair: repair ? { cause: repair.cause, attempt: repair.attempt } : null,
    startedAt: startedMs ? new Date(startedMs).toISOString() : null,
    elapsedSeconds: startedMs ? Math.round((endedMs - startedMs) / 1000) : null,
  };
}
