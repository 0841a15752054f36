import type { Arrival, Outcome } from "./day.ts";
import { CI_MS, isRed } from "./day.ts";
/**
 * A queue that knows nothing of its branches. It tests up to `size` at once, and lands them if they pass. A red batch is
 * halved, and each half is tested in turn on the base as it then is. With a size of 1, that is one at a time.
 */
export function replayBlind(day: readonly Arrival[], size: number): Outcome {
  const waiting = [...day];
  const halves: Arrival[][] = [];
  const outcome = { runs: 0, landed: [] as number[], waitsMs: [] as number[] };
  for (let nowMs = 0; waiting.length + halves.length > 0; ) {
    if (halves.length === 0) nowMs = Math.max(nowMs, waiting[0].atMs);
    const batch =
      halves.shift() ?? waiting.splice(0, Math.min(size, waiting.filter(({ atMs }) => atMs <= nowMs).length));
    outcome.runs++;
    nowMs += CI_MS;
    if (!isRed(batch, outcome.landed)) {
      outcome.landed.push(...batch.map(({ id }) => id));
      outcome.waitsMs.push(...batch.map(({ atMs }) => nowMs - atMs));
    } else if (batch.length > 1)
      halves.unshift(batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1));
  }
  return outcome;
}
