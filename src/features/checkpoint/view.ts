/** How the API shows a checkpoint and the result of a boundary. */
import { z } from "zod";
import { type CompactionRun, hasEnded, RUN_STATES } from "../../runs/run.ts";
import type { AgentBranch } from "./agent-branch.ts";
import { type CheckpointState, due, TRIGGERS } from "./due.ts";
import { failureOf } from "./failure.ts";

export const CheckpointView = z
  .object({
    agentId: z.string(),
    branch: z.string(),
    due: z.boolean(),
    commitsSinceCheckpoint: z.int(),
    secondsSinceCheckpoint: z.int(),
    flushRequested: z.boolean(),
    isCompactor: z.boolean(),
    origin: z.string().nullable().describe("The commit that the clock runs from"),
    tip: z.string(),
    trigger: z.enum(TRIGGERS).nullable(),
    n: z.int().nullable(),
    problem: z.string().nullable().describe("Why a boundary cannot compact this branch"),
    overdue: z.string().nullable().describe("When it is due and no compactor is at work: what it waits for"),
    compaction: z
      .object({ compactor: z.string(), state: z.enum(RUN_STATES) })
      .nullable()
      .describe("The one in flight. The state is its run's, so see `failure` too"),
    failure: z
      .object({
        why: z.string(),
        retryAt: z.iso.datetime().nullable().describe("No compaction starts before then"),
      })
      .nullable()
      .describe("Set while the newest compaction since the origin is one that failed"),
  })
  .meta({ id: "Checkpoint" });

export const BoundaryView = z
  .object({
    action: z.enum(["none", "dispatched", "waiting", "landed", "superseded", "conflicted", "failed"]),
    tip: z.string().describe("Where the branch stands now. After `landed`, the agent must reset to it"),
    compactor: z.string().optional(),
    why: z.string().optional(),
  })
  .meta({ id: "Boundary" });

export type CheckpointView = z.infer<typeof CheckpointView>;
export type BoundaryView = z.infer<typeof BoundaryView>;

export function checkpointStateOf(
  { commits, startSeconds, isCompactor }: AgentBranch,
  flushRequested: boolean,
  nowMs: number,
): CheckpointState {
  return {
    commitsSinceCheckpoint: commits,
    secondsSinceCheckpoint: Math.max(0, Math.floor(nowMs / 1000) - startSeconds),
    flushRequested,
    isCompactor,
  };
}

/** `last` is the branch's newest compaction run. */
export function checkpointView(
  agentBranch: AgentBranch,
  last: CompactionRun | undefined,
  flush: boolean,
  nowMs: number,
): CheckpointView {
  const { agentId, branch, origin, tip, policy, refusal } = agentBranch;
  const state = checkpointStateOf(agentBranch, flush, nowMs);
  const isDue = due(policy, state);
  const whyFailed = last?.origin === origin ? failureOf(last) : undefined;
  const retryAt = last?.retryMs && last.retryMs > nowMs ? new Date(last.retryMs).toISOString() : null;
  return {
    agentId,
    branch,
    due: isDue,
    ...state,
    origin,
    tip,
    trigger: policy.trigger ?? null,
    n: policy.n ?? null,
    problem: refusal?.detail ?? policy.problem ?? null,
    overdue: isDue ? whyOverdue(agentBranch, last, whyFailed) : null,
    compaction: last?.live ? { compactor: last.compactor, state: last.state } : null,
    failure: whyFailed ? { why: whyFailed, retryAt } : null,
  };
}

/** Returns what a due checkpoint is waiting for, or `null` if it needs nothing from anyone. */
function whyOverdue(
  { origin, point, refusal }: AgentBranch,
  last: CompactionRun | undefined,
  whyFailed?: string,
): string | null {
  // A branch whose origin is in the base has landed, and needs nothing.
  if (refusal) return refusal.code === "no_origin" && !origin ? refusal.detail : null;
  if (whyFailed) return `Its last compaction failed. ${whyFailed}`;
  if (last?.live)
    return hasEnded(last) || last.state === "held"
      ? "Its compaction waits for the agent to call branchyard checkpoint."
      : null;
  return point ? "Have the agent call branchyard checkpoint between its steps." : null;
}
