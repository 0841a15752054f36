/**
 * What happens when an agent stands between two steps. It takes no lock: a branch has at most one live compaction,
 * which is recorded before anything is pushed, and each push is a compare-and-swap. So calls may overlap or be cut short.
 */

import { type CompactionRun, hasEnded, newHeldRun } from "../../runs/run.ts";
import { isProblem, problemFrom } from "../../util/problem.ts";
import type { AgentBranch } from "./agent-branch.ts";
import { due } from "./due.ts";
import type { CompactionLanding } from "./land.ts";
import type { BoundaryPorts } from "./ports.ts";
import { compactorPrompt } from "./prompt.ts";
import { usualBranch } from "./subjects.ts";
import { type BoundaryView, stateOf } from "./view.ts";

/** How often one boundary lands again after the agent has pushed. */
const LANDINGS_MAX = 8;
const BACKOFF_MS = { first: 60_000, most: 6 * 3_600_000 };

export async function takeBoundary(ports: BoundaryPorts, flush: boolean): Promise<BoundaryView> {
  // The run first: refs that are listed afterwards hold all that it pushed.
  const last = await ports.last();
  const reading = await ports.read();
  const { agentId, branch, tip, origin, point, policy, refusal } = reading;
  if (refusal) throw problemFrom(refusal);
  if (last?.live) return hasEnded(last) ? conclude(ports, last, tip) : carryOn(ports, last, reading);

  if (!due(policy, stateOf(reading, flush, Date.now())) || !origin || !point)
    return { action: "none", tip, why: policy.problem };
  const { failures = 0, retryMs = 0 } = last ?? {};
  if (Date.now() < retryMs)
    return {
      action: "none",
      tip,
      why: `The last compaction did not land, so the next waits until ${new Date(retryMs).toISOString()}.`,
    };
  const run = newCompaction({ agentId, agentBranch: branch, point, origin, failures });
  return (await ports.hold(run, last?.id)) ? carryOn(ports, run, reading) : { action: "waiting", tip };
}

function newCompaction(
  fields: Pick<CompactionRun, "agentId" | "agentBranch" | "point" | "origin" | "failures">,
): CompactionRun {
  const held = newHeldRun();
  const compactor = `compactor-${held.id.slice(0, 12)}`;
  return { ...fields, ...held, kind: "compact", compactor, branch: usualBranch(compactor) };
}

/** Also completes a dispatch that a crash interrupted. */
async function carryOn(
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
  const cut = run.state === "held" && (await ports.cut(run));
  if (cut === "superseded") {
    await ports.change(run, { kind: "close", outcome: cut, failures: 0 });
    return { action: cut, tip, compactor };
  }
  const released = cut === "pushed" && (await ports.change(run, { kind: "release", instructions }));
  const why =
    workflow && (released || (run.state === "queued" && !run.dispatched))
      ? await startWorkflow(ports, run, workflow)
      : undefined;
  return { action: released ? "dispatched" : "waiting", tip, compactor, why };
}

/** Gives the forge's refusal. The run stays queued then, and the next boundary asks again. */
async function startWorkflow(
  ports: BoundaryPorts,
  run: CompactionRun,
  { file, branch }: NonNullable<AgentBranch["workflow"]>,
): Promise<string | undefined> {
  const forge = await ports.forge();
  try {
    if (!forge?.dispatch) return undefined;
    await forge.dispatch(file, branch);
    await ports.change(run, { kind: "dispatched" });
    return undefined;
  } catch (error) {
    if (isProblem(error)) return error.message;
    throw error;
  }
}

async function conclude(ports: BoundaryPorts, run: CompactionRun, seenTip: string): Promise<BoundaryView> {
  const { compactor } = run;
  let landing: CompactionLanding =
    run.exitCode === 0 ? await ports.land(run) : { action: "failed", tip: seenTip, why: howItFailed(run) };
  for (let landings = 1; landing.action === "raced" && landings < LANDINGS_MAX; landings++)
    landing = await ports.land(run);
  const { action, tip, why, lasting } = landing;
  if (action === "raced")
    return {
      action: "waiting",
      tip,
      compactor,
      why: "The branch kept moving. The next boundary lands the compaction.",
    };

  if (action === "conflicted")
    await ports.file({
      // What will happen again is said once.
      key: `compaction ${lasting ? `${run.agentBranch} ${run.origin}` : compactor}`,
      kind: "compaction",
      title: `${run.agentBranch}: a compaction conflicts`,
      body: `Nothing was changed, and the compactor's work stays on ${run.branch}. ${why}`,
    });
  const failures = action === "failed" || lasting ? run.failures + 1 : 0;
  const retryMs =
    failures > 0 ? Date.now() + Math.min(BACKOFF_MS.first * 2 ** (failures - 1), BACKOFF_MS.most) : undefined;
  await ports.change(run, { kind: "close", outcome: action, failures, retryMs });
  return { action, tip, compactor, why };
}

function howItFailed({ state, runner, exitCode, lastLine }: CompactionRun): string {
  if (state === "expired") return `The lease of ${runner} ran out.`;
  return `The compactor ended with exit code ${exitCode}${lastLine ? `: "${lastLine}"` : ""}.`;
}
