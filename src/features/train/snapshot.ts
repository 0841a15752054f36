/** All that is known when the queue's next step is decided. It is plain data, so the decision can be pure. */
import type { ReportBranch } from "../../analysis/report/schema.ts";
import type { CommitChecks } from "../../checks/read.ts";
import type { OpenPull } from "../../forge/forge.ts";
import type { Labelling } from "../../forge/landing/landing.ts";
import type { Oid } from "../../git/object.ts";
import type { BranchTip } from "../../repo/writer.ts";
import type { Settings } from "../../settings/schema.ts";
import type { MemberPlan, QueueChange, QueueEntry, QueueState, TrainRecord } from "./records.ts";

/** What the report says of a queued branch, as if all that it builds on had landed. */
export interface QueuedBranch extends Pick<ReportBranch, "headSha" | "next" | "checks" | "pulls"> {
  /** The subject of its squashed commit. */
  readonly title: string;
  /** Groups of branches. One branch of each group must ride ahead of it. */
  readonly needs: readonly (readonly string[])[];
  readonly isFork: boolean;
  /** Whether the forge says which commit an approval is of. */
  readonly hasExactApprovals: boolean;
  /** Whether its pull request is into another branch, and so escapes an approval that the base may ask for. */
  readonly escapesApproval: boolean;
}

/** The commit of the base with which a train has landed. */
export interface FoundLanding {
  readonly commit: Oid;
  /** The first few paths, other than cards, at which it differs from the train's tree. */
  readonly differences: readonly string[];
  /** The commit that brought each member, where the base has those. */
  readonly memberCommits: readonly Oid[];
}

/** What git and the forge said at the start of a pass. */
export interface QueueObservation {
  readonly base: BranchTip;
  /** The base's tip and, if only cards have changed since, the commit on which the lineup was built. */
  readonly sameBases: readonly Oid[];
  /** The newest commits of the base that are not edits of the board. */
  readonly recentBase: readonly Oid[];
  /** Those of them that have the code of its tip. */
  readonly currentBase: readonly Oid[];
  readonly hasForge: boolean;
  /** By the id of its entry. A string says why it was not compared, and `null` that the branch is gone. */
  readonly branches: Readonly<Record<number, QueuedBranch | string | null>>;
  /** The rehearsed order, in which the queue's order decides between rivals. */
  readonly order: readonly string[];
  readonly openPulls: readonly OpenPull[];
  /** The pull requests that have the label, and that no entry stands for. */
  readonly labelled: readonly { readonly pull: OpenPull; readonly labelling: Labelling }[];
  /** The tips of the branches `train/<n>`, by their numbers. */
  readonly trainTips: Readonly<Record<number, Oid>>;
  readonly landings: Readonly<Record<number, FoundLanding>>;
  /** The numbers of the trains whose pull requests were closed without a merge. */
  readonly closed: readonly number[];
}

export interface QueueSnapshot extends QueueState, QueueObservation {
  readonly nowMs: number;
  readonly settings: Pick<Settings, "trains" | "checks">;
  /** The checks of the commits that this pass has asked about. */
  readonly checks: Readonly<Record<Oid, Omit<CommitChecks, "seenMs"> | undefined>>;
}

export type QueueStep =
  /** There is nothing to do, at least until `untilMs`. */
  | { readonly kind: "rest"; readonly untilMs?: number }
  | { readonly kind: "store"; readonly change: QueueChange }
  | { readonly kind: "read-checks"; readonly sha: Oid }
  /** Rehearses these members on that commit, and stores the result as the lineup. */
  | {
      readonly kind: "line-up";
      readonly base: BranchTip;
      readonly members: readonly MemberPlan[];
      readonly hasGuess?: boolean;
    }
  | { readonly kind: "push" | "open-pull" | "land"; readonly train: TrainRecord }
  /** Reads the logs of the checks that failed, and stores the train as red. */
  | { readonly kind: "fail"; readonly train: TrainRecord; readonly names: readonly string[] };

export function store(change: QueueChange): QueueStep {
  return { kind: "store", change };
}

export function openEntriesOf({ entries }: Pick<QueueState, "entries">): QueueEntry[] {
  return entries.filter(({ end }) => !end);
}

export function openTrainsOf({ trains }: Pick<QueueState, "trains">): TrainRecord[] {
  return trains.filter(({ hasEnded }) => !hasEnded);
}
