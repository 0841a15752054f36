/** How the API shows a run, and what it sends to the runner that claims one. */
import { z } from "zod";
import { RUN_KINDS, RUN_STATES, type Run, runSubject } from "./run.ts";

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
    session: z.string(),
    mode: z.enum(["default", "plan"]).describe("In mode plan, the agent must only read"),
    prompt: z.string(),
    leaseSeconds: z.int(),
  })
  .meta({ id: "Claim" });

export type Claim = z.infer<typeof Claim>;

export function runView(run: Run): z.infer<typeof RunView> {
  const { id, kind, branch, state, runner = null, leaseUntilMs = 0, exitCode = null, output = null } = run;
  const subject = runSubject(run);
  const { phase, card } = subject.kind === "card" ? subject : { phase: null, card: null };
  const leaseUntil = state === "running" ? new Date(leaseUntilMs).toISOString() : null;
  return { id, kind, phase, card, branch, state, runner, leaseUntil, exitCode, output };
}
