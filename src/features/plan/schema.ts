/** The shapes of plans, as they are sent, stored and shown. */
import { Buffer } from "node:buffer";
import { z } from "zod";
import { COMMENT_CHARACTERS_MAX, KIB, PLAN_BYTES_MAX, SESSION_CHARACTERS_MAX } from "../../limits.ts";
import { VERDICTS } from "./gate.ts";

export const SessionId = z
  .string()
  .max(SESSION_CHARACTERS_MAX)
  .refine((id) => !/\p{Cc}/u.test(id), "must hold no control character");

const TOO_LARGE = { error: `must be at most ${PLAN_BYTES_MAX / KIB} KiB`, abort: true };

export const PlanText = z.string().max(PLAN_BYTES_MAX, TOO_LARGE).refine(fitsAsPlan, TOO_LARGE);

export const Digest = z.string().describe("The SHA-256 of the plan's text, in hex");
export const Verdict = z.enum(VERDICTS);
export const Comment = z.string().max(COMMENT_CHARACTERS_MAX);
export const AfterUserMessage = z.int().min(0).describe("How many of the user's messages came before it");

export const PendingPlan = z
  .object({ text: z.string(), digest: Digest, afterUserMessage: AfterUserMessage.optional() })
  .meta({ id: "PendingPlan" });

export const Plan = PendingPlan.extend({
  verdict: Verdict,
  comment: z.string().optional(),
  actor: z.string(),
  createdAt: z.iso.datetime(),
}).meta({ id: "Plan" });

export const SessionView = z
  .object({
    id: z.string(),
    plans: z.int().describe("How many have a verdict"),
    lastVerdict: Verdict.nullable(),
    pending: z.boolean(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: "Session" });

export type PendingPlan = z.infer<typeof PendingPlan>;
export type Plan = z.infer<typeof Plan>;
export type SessionView = z.infer<typeof SessionView>;

/** A plan as someone proposes it. */
export type PlanDraft = Omit<PendingPlan, "digest">;
/** A person's answer to a plan. */
export type PlanDecision = Pick<Plan, "verdict" | "comment" | "actor">;

export function fitsAsPlan(text: string): boolean {
  return text.length <= PLAN_BYTES_MAX && Buffer.byteLength(text) <= PLAN_BYTES_MAX;
}
