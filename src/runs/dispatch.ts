/** Follows up the dispatch of a CI workflow. The forge's answer to it says only that the event was taken. */
import type { WorkflowRun } from "../forge/forge.ts";
import type { Run } from "./run.ts";

/** How long the forge may take to list a workflow's run after its dispatch. */
const LISTING_MINUTES_MAX = 10;

/** Returns when the workflow was dispatched for a run that is still queued, or else `undefined`. */
export function awaitsWorkflowSince({ state, dispatched, dispatchedMs, queuedMs }: Run): number | undefined {
  return state === "queued" && dispatched ? (dispatchedMs ?? queuedMs) : undefined;
}

/**
 * Says why the workflow will never claim this run, or returns `undefined` while it still may. A runner takes the oldest
 * queued run, whichever it was started for, so all of the workflow's runs since the dispatch count.
 */
export function whyUnclaimed(
  run: Run,
  newestFirst: readonly WorkflowRun[],
  nowMs: number,
): string | undefined {
  const sinceMs = awaitsWorkflowSince(run);
  if (sinceMs === undefined) return undefined;
  // The forge gives times in whole seconds.
  const since = newestFirst.filter(({ createdMs }) => createdMs > sinceMs - 1000);
  if (since.some(({ conclusion }) => !conclusion)) return undefined;
  const last = since.find(({ conclusion }) => conclusion !== "success") ?? since[0];
  if (last)
    return `the runner's workflow ended with ${last.conclusion} before it claimed the run (${last.url})`;
  return nowMs - sinceMs < 60_000 * LISTING_MINUTES_MAX
    ? undefined
    : `the runner's workflow had not begun ${LISTING_MINUTES_MAX} minutes after its dispatch`;
}
