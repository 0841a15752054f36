/** A day of branches that arrive at a queue, and what the queue made of it. */

export const CI_MS = 10 * 60_000;
export const BATCH_MAX = 16;

export interface Arrival {
  readonly id: number;
  readonly atMs: number;
  /** Whether any train that holds it is red. */
  readonly fails: boolean;
  /** The branches with which it merges cleanly and breaks. The rules see this, and a blind queue learns it from CI. */
  readonly rivals: readonly number[];
  /** The branch whose file its failure's log names. */
  readonly blames?: number;
}

export interface Outcome {
  readonly runs: number;
  readonly landed: readonly number[];
  /** From arrival to landing, for each branch that landed. */
  readonly waitsMs: readonly number[];
}

/** Whether these branches fail CI on a base that holds `landed`. */
export function isRed(batch: readonly Arrival[], landed: readonly number[]): boolean {
  const present = new Set([...landed, ...batch.map(({ id }) => id)]);
  return batch.some(({ fails, rivals }) => fails || rivals.some((id) => present.has(id)));
}
