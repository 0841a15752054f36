/** Decides whether a checkpoint is due. */

export const TRIGGERS = ["every_n_commits", "every_t_seconds", "on_flush"] as const;

export interface CheckpointPolicy {
  readonly trigger?: (typeof TRIGGERS)[number];
  /** The number of commits or seconds after which the trigger fires. */
  readonly n?: number;
  /** How many of the newest commits a compaction leaves as they are. */
  readonly keepRecent?: number;
}

export interface CheckpointState {
  readonly commitsSinceCheckpoint: number;
  readonly secondsSinceCheckpoint: number;
  readonly flushRequested: boolean;
  readonly isCompactor: boolean;
}

/** A compactor's own branch is never due, or each compactor would start another, without end. */
export function due({ trigger, n = 0 }: CheckpointPolicy, state: CheckpointState): boolean {
  if (state.isCompactor) return false;
  switch (trigger) {
    case "every_n_commits":
      return n > 0 && state.commitsSinceCheckpoint >= n;
    case "every_t_seconds":
      return n > 0 && state.secondsSinceCheckpoint >= n;
    case "on_flush":
      return state.flushRequested;
    default:
      return false;
  }
}
