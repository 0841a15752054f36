/** What a train needs from a forge: to merge and close pull requests, and to learn who labelled one. */
import type { Oid } from "../../git/object.ts";
import type { OpenPull } from "../forge.ts";

/** The last time that a label was put on a pull request. */
export interface Labelling {
  /** The forge's id of that event. */
  readonly id: number;
  readonly actor: string;
  readonly atMs: number;
  readonly mayMerge: boolean;
  /** Whether the pull request is known to have had its present head at that moment. */
  readonly isAtHead: boolean;
}

export interface PullMerge {
  readonly pull: number;
  readonly sha: Oid;
  /** Whether the base must gain the commits one by one, with no merge. */
  readonly isLinear: boolean;
  /** Whether the head descends from the tip of the base. */
  readonly isAhead: boolean;
}

/** Each is `undefined` where the forge does not tell. */
export interface LandingRights {
  readonly mayPush?: boolean;
  readonly mayMerge?: boolean;
}

export interface LandingApi {
  /** Merges a pull request if it is still at that head. Throws the forge's refusal. */
  merge(merge: PullMerge): Promise<void>;
  /** Makes a draft ready for review, under this title. */
  publish(pull: number, title: string): Promise<void>;
  close(pull: number): Promise<void>;
  /**
   * Tells the forge that `commit` has landed a pull request. Returns whether the forge shows it as merged, or will by
   * itself. `holdsHead` says whether that commit descends from the pull request's head.
   */
  markMerged(pull: number, commit: Oid, holdsHead: boolean): Promise<boolean>;
  labelling(pull: OpenPull, label: string): Promise<Labelling | undefined>;
  unlabel(pull: number, label: string): Promise<void>;
  /** Whether an approval names its commit. Otherwise it may be older than the last push. */
  readonly hasExactApprovals: boolean;
  rights(branch: string): Promise<LandingRights>;
  /** Whether a pull request into this branch may need an approval. A rule that cannot be read counts as one that does. */
  needsApproval(branch: string): Promise<boolean>;
}
