/** How the API shows a run, and what it sends to the runner that claims one. */
import { z } from "zod";
import { type ClaimedRun, RUN_KINDS, RUN_STATES, type Run, runSubject } from "./run.ts";

export const RunView = z
  .object({
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    phase: z.string().nullable().describe("null for a compaction"),
    card: z.string().nullable(),
    branch: z.string(),
    state: z.enum(RUN_STATES),
    runner: z.string().nullable(),
    leaseUntil: z.iso.datetime().nullable(),
    exitCode: z.int().nullable(),
    output: z.string().nullable(),
  })
  .meta({ id: "Run" });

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
    session: z.string(),
    mode: z.enum(["default", "plan"]).describe("In mode plan, the agent must only read"),
    prompt: z.string(),
    leaseSeconds: z.int(),
    repair: z
      .object({
        cause: z.enum(["checks", "conflict", "review", "failure"]),
        attempt: z.int().describe("Counts from 1 each time that a person starts the work"),
        merge: z.string().optional().describe("The commit to merge first"),
      })
      .optional()
      .describe("Present if the run is to put earlier work right"),
  })
  .meta({ id: "Claim" });

export type Claim = z.infer<typeof Claim>;

/** A card whose branch could not catch up with its phase's branch needs that merge before anything else. */
export function repairOf({ run, instructions }: ClaimedRun): Claim["repair"] {
  if (run.kind !== "work" || !run.conflict) return undefined;
  return { cause: "conflict", attempt: 1, merge: instructions.baseSha };
}

export function runView(run: Run): z.infer<typeof RunView> {
  const { id, kind, branch, state, runner = null, leaseUntilMs = 0, exitCode = null, output = null } = run;
  const subject = runSubject(run);
  const { phase, card } = subject.kind === "card" ? subject : { phase: null, card: null };
  const leaseUntil = state === "running" ? new Date(leaseUntilMs).toISOString() : null;
  return { id, kind, phase, card, branch, state, runner, leaseUntil, exitCode, output };
}
