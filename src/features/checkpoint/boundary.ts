/**
 * A boundary is the call that an agent makes between two of its steps. It starts a compaction that is due, or lands
 * one that has ended.
 *
 * Boundaries take no lock, and may overlap or be cut short. That is safe because a branch has at most one live
 * compaction, which is stored before anything is pushed, and because each push is a compare-and-swap.
 */

import {
  compactionNoticeKey,
  failedCompactionNoticeKey,
  lastingCompactionNoticeKey,
} from "../../chat/notice-keys.ts";
import { awaitsWorkflowSince, whyUnclaimed } from "../../runs/dispatch.ts";
import { type CompactionRun, hasEnded, newHeldRun } from "../../runs/run.ts";
import { isProblem, keepProblem, problemFrom } from "../../util/problem.ts";
import type { AgentBranch } from "./agent-branch.ts";
import { due } from "./due.ts";
import { failureOf, runFailureOf } from "./failure.ts";
import type { CompactionLanding } from "./land.ts";
import { defaultAgentBranch } from "./names.ts";
import type { BoundaryPorts } from "./ports.ts";
import { compactorPrompt } from "./prompt.ts";
import { type BoundaryView, checkpointStateOf } from "./view.ts";

/** How many times one boundary tries to land a compaction while the agent keeps pushing. */
const LANDINGS_MAX = 8;
const BACKOFF_MS = { first: 60_000, max: 6 * 3_600_000 };

export async function takeBoundary(ports: BoundaryPorts, flush: boolean): Promise<BoundaryView> {
  // The run is read first, so that the refs, which are listed afterwards, hold all that it pushed.
  const last = await ports.lastRun();
  const agentBranch = await ports.readBranch();
  const { agentId, branch, tip, origin, point, policy, refusal } = agentBranch;
  if (refusal) throw problemFrom(refusal);
  if (last?.live && hasEnded(last)) return conclude(ports, last, tip);
  if (last?.live) return (await followDispatch(ports, last, agentBranch)) ?? launch(ports, last, agentBranch);

  if (!due(policy, checkpointStateOf(agentBranch, flush, Date.now())) || !origin || !point)
    return { action: "none", tip, why: policy.problem };
  const { failures = 0, retryMs = 0 } = last ?? {};
  if (last && Date.now() < retryMs)
    return {
      action: "none",
      tip,
      why: `The last compaction did not land, so the next waits until ${new Date(retryMs).toISOString()}. ${failureOf(last)}`,
    };
  const run = newCompaction({ agentId, agentBranch: branch, point, origin, failures });
  return (await ports.holdRun(run, last?.id)) ? launch(ports, run, agentBranch) : { action: "waiting", tip };
}

function newCompaction(
  fields: Pick<CompactionRun, "agentId" | "agentBranch" | "point" | "origin" | "failures">,
): CompactionRun {
  const held = newHeldRun();
  const compactor = `compactor-${held.id.slice(0, 12)}`;
  return { ...fields, ...held, kind: "compact", compactor, branch: defaultAgentBranch(compactor) };
}

/** Takes whichever steps of a compaction's launch are left, so it also completes one that a crash interrupted. */
async function launch(
  ports: BoundaryPorts,
  run: CompactionRun,
  { tip, workflow }: AgentBranch,
): Promise<BoundaryView> {
  const { compactor, agentBranch, point } = run;
  const instructions = {
    card: null,
    baseBranch: agentBranch,
    baseSha: point,
    session: compactor,
    mode: "default",
    prompt: compactorPrompt(run),
  } as const;
  const start = run.state === "held" && (await ports.createCompactorBranch(run));
  if (start === "superseded") {
    await ports.changeRun(run, { kind: "close", outcome: start, failures: 0 });
    return { action: start, tip, compactor };
  }
  const isReleased = start === "pushed" && (await ports.changeRun(run, { kind: "release", instructions }));
  const why =
    workflow && (isReleased || (run.state === "queued" && !run.dispatched))
      ? await startWorkflow(ports, run, workflow)
      : undefined;
  return { action: isReleased ? "dispatched" : "waiting", tip, compactor, why };
}

/** Returns the forge's refusal, if any. The run then stays queued, and the next boundary tries again. */
async function startWorkflow(
  ports: BoundaryPorts,
  run: CompactionRun,
  { file, branch }: NonNullable<AgentBranch["workflow"]>,
): Promise<string | undefined> {
  const forge = await ports.forge();
  try {
    if (!forge?.dispatch) return undefined;
    const atMs = Date.now();
    await forge.dispatch(file, branch);
    await ports.changeRun(run, { kind: "dispatched", atMs });
    return undefined;
  } catch (error) {
    if (isProblem(error)) return error.message;
    throw error;
  }
}

/** For a run that waits for its workflow: fails the compaction if that will never claim it. */
async function followDispatch(
  ports: BoundaryPorts,
  run: CompactionRun,
  { tip, workflow }: AgentBranch,
): Promise<BoundaryView | undefined> {
  const sinceMs = awaitsWorkflowSince(run);
  if (!workflow || sinceMs === undefined) return undefined;
  const workflowRuns = await (await ports.forge())?.workflowRuns?.(workflow.file, sinceMs).catch(keepProblem);
  if (isProblem(workflowRuns))
    return { action: "waiting", tip, compactor: run.compactor, why: workflowRuns.message };
  const cause = workflowRuns && whyUnclaimed(run, workflowRuns, Date.now());
  return cause
    ? close(ports, run, { action: "failed", tip, why: `No compactor started: ${cause}.` })
    : undefined;
}

/** Lands a compaction whose run has ended, and closes the run with the outcome. */
async function conclude(ports: BoundaryPorts, run: CompactionRun, seenTip: string): Promise<BoundaryView> {
  const failure = runFailureOf(run);
  let landing: CompactionLanding = failure
    ? { action: "failed", tip: seenTip, why: failure }
    : await ports.land(run);
  for (let landings = 1; landing.action === "raced" && landings < LANDINGS_MAX; landings++)
    landing = await ports.land(run);
  return close(ports, run, landing);
}

/** Tells a person of a compaction that did not land, and closes its run. A landing that lost its race stays open. */
async function close(
  ports: BoundaryPorts,
  run: CompactionRun,
  landing: CompactionLanding,
): Promise<BoundaryView> {
  const { compactor } = run;
  const { action, tip, why, lasting } = landing;
  if (action === "raced")
    return {
      action: "waiting",
      tip,
      compactor,
      why: "The branch kept moving. The next boundary lands the compaction.",
    };

  if (action === "failed")
    await ports.fileNotice({
      // The attempts that follow are likely to fail alike, so this is filed once for the origin.
      key: failedCompactionNoticeKey(run.agentBranch, run.origin),
      kind: "compaction",
      title: `${run.agentBranch}: a compaction failed`,
      body: `${why} Nothing was changed. Put that right, and a later boundary tries again.`,
    });
  if (action === "conflicted")
    await ports.fileNotice({
      // A conflict that every later compaction will meet too is filed once for the origin.
      key: lasting ? lastingCompactionNoticeKey(run.agentBranch, run.origin) : compactionNoticeKey(compactor),
      kind: "compaction",
      title: `${run.agentBranch}: a compaction conflicts`,
      body: `Nothing was changed, and the compactor's work stays on ${run.branch}. ${why}`,
    });
  const failures = action === "failed" || lasting ? run.failures + 1 : 0;
  const retryMs =
    failures > 0 ? Date.now() + Math.min(BACKOFF_MS.first * 2 ** (failures - 1), BACKOFF_MS.max) : undefined;
  await ports.changeRun(run, { kind: "close", outcome: action, failures, retryMs, why });
  return { action, tip, compactor, why };
}
