/** Words the failure of a compaction. */
import { type CompactionRun, hasEnded } from "../../runs/run.ts";

/** Returns why the compactor's run failed, or `undefined` if it succeeded or has not ended. */
export function runFailureOf(run: CompactionRun): string | undefined {
  const { state, runner, exitCode, lastLine } = run;
  if (!hasEnded(run) || exitCode === 0) return undefined;
  if (state === "expired") return `The lease of ${runner} ran out.`;
  return `The compactor ended with exit code ${exitCode}${lastLine ? `: "${lastLine}"` : ""}.`;
}

/** Returns why a compaction has failed. A failed run is known before the boundary that closes the compaction. */
export function failureOf(run: CompactionRun): string | undefined {
  if (run.live) return runFailureOf(run);
  if (run.failures === 0) return undefined;
  return run.why ?? runFailureOf(run) ?? `The work on ${run.branch} could not be landed.`;
}
