/** The changes that a feature makes to the runs that it launches. Runners claim, renew and finish runs instead. */
import type { Oid } from "../git/object.ts";
import type { CardRun, RunInstructions } from "./run.ts";

export type NewCardRun = Pick<
  CardRun,
  | "kind"
  | "card"
  | "branch"
  | "conflict"
  | "earlierFailure"
  | "verdicts"
  | "boardSha"
  | "repair"
  | "task"
  | "comments"
>;

export type CardRunChange =
  /** Stores a run that cannot be claimed yet. It replaces a run that the same phase holds for that card. */
  | { readonly kind: "hold"; readonly run: NewCardRun }
  /** Queues a held run. */
  | {
      readonly kind: "release";
      readonly id: string;
      readonly instructions: RunInstructions;
      readonly startSha?: Oid;
    }
  /** Removes a held run without a trace. */
  | { readonly kind: "discard"; readonly id: string }
  /** Notes that a CI workflow has been started to claim the run. */
  | { readonly kind: "dispatched"; readonly id: string; readonly atMs: number }
  /** Stops a run that its workflow will never claim, unless another runner has claimed it meanwhile. */
  | { readonly kind: "give-up"; readonly id: string; readonly fault: string }
  /** Stops the run, unless it has ended already. */
  | { readonly kind: "stop"; readonly id: string }
  /** Notes that the run's outcome is on its card, so the run is no longer live. */
  | { readonly kind: "recorded"; readonly id: string; readonly fault?: string }
  /** Proposes the run's output as the plan of `session`, so the run is no longer live. */
  | { readonly kind: "planned"; readonly id: string; readonly session: string };

export type CompactionChange =
  | { readonly kind: "release"; readonly instructions: RunInstructions }
  | { readonly kind: "dispatched"; readonly atMs: number }
  /** Notes how the compaction ended, so the run is no longer live. */
  | {
      readonly kind: "close";
      readonly outcome: "landed" | "superseded" | "conflicted" | "failed";
      readonly failures: number;
      readonly retryMs?: number;
      readonly why?: string;
    };
