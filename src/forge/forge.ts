/** The interface to a forge: the service that hosts a repository's pull requests and checks. */
import type { Oid } from "../git/object.ts";

/** The states in which a check can be posted to the service. */
export const CHECK_STATES = ["pending", "success", "failure"] as const;

export interface Check {
  readonly name: string;
  readonly state: (typeof CHECK_STATES)[number] | "skipped" | "cancelled";
  readonly url?: string;
  /** The outside service that reported it. Unset for the forge's own CI, and for a check that was posted. */
  readonly service?: string;
  /** Of a failed check: the end of the log that was posted with it, or the description of its status. */
  readonly log?: string;
}

export interface RequiredCheck {
  readonly name: string;
  /** Whether `name` is a glob, which one passed check has to match. Its wildcards match a slash too. */
  readonly isPattern?: boolean;
}

/** The requirement of a forge that asks for passing CI, and names no check. */
export const ANY_CHECK: RequiredCheck = { name: "*", isPattern: true };

export interface Pull {
  readonly number: number;
  readonly url: string;
  readonly state: "open" | "merged" | "closed";
}

export interface PullHead {
  readonly number: number;
  readonly sha: Oid;
  /** Unset when the pull request comes from a fork. */
  readonly branch?: string;
}

export interface OpenPull extends PullHead {
  /** The branch that it would be merged into. */
  readonly base: string;
  readonly title: string;
  readonly author: string;
  readonly url: string;
  readonly draft: boolean;
  readonly updatedAt?: string | null;
  readonly labels?: readonly string[];
}

/** What forges call the author whose account was deleted. */
export const DELETED_USER = "ghost";

/** The branches of a pull request from `head` into `base`, both in the same repository. */
export interface PullBranches {
  readonly head: string;
  readonly base: string;
}

export interface NewPull extends PullBranches {
  readonly title: string;
  readonly body: string;
  readonly draft?: boolean;
}

/** A comment on a pull request as a whole, not on a line of its diff. */
export interface PullComment {
  readonly id: number;
  /** Unset when the author's account was deleted. */
  readonly authorId?: number;
  readonly author?: string;
  readonly body: string;
}

/** One run of a CI workflow. */
export interface WorkflowRun {
  readonly url: string;
  readonly createdMs: number;
  /** How it ended, in the forge's word, such as `success`. Unset until it has ended. */
  readonly conclusion?: string;
}

export interface Forge {
  /** What stands before a pull request's number in a reference to it, such as `#`. */
  readonly pullSign: string;
  /** Returns the results that count for a commit, as `currentChecks` picks them. */
  checks(sha: Oid): Promise<Check[]>;
  /** Returns the checks that a pull request must pass before the forge merges it into this branch. */
  requiredChecks(branch: string): Promise<RequiredCheck[]>;
  /** Returns the open pull request between these branches, or else the newest that ended after `sinceMs`. */
  findPull(branches: PullBranches, sinceMs: number): Promise<Pull | undefined>;
  createPull(proposal: NewPull): Promise<Pull>;
  openPulls(): Promise<OpenPull[]>;
  /** Whether anyone's approval of the pull request stands. */
  hasApproval(pull: number): Promise<boolean>;
  defaultBranch(): Promise<string>;
  isProtected(branch: string): Promise<boolean>;
  /** Whether the branch takes only signed commits. Returns `undefined` if the forge will not tell this token. */
  requiresSignatures(branch: string): Promise<boolean | undefined>;
  /** Returns the id of the user that the token acts as. */
  ownId(): Promise<number>;
  /** Returns all comments on a pull request, oldest first. */
  comments(pull: number): Promise<PullComment[]>;
  postComment(pull: number, body: string): Promise<void>;
  editComment(pull: number, id: number, body: string): Promise<void>;
  /** Whether the token may push. Only for a forge that offers a push to every reader, and refuses it later. */
  mayPush?(): Promise<boolean>;
  /** Only for a forge with a permission of its own for workflow files. Returns `undefined` if it will not tell. */
  mayPushWorkflows?(): Promise<boolean | undefined>;
  /** Ends the pull request that `merge` has merged. Only for a forge that leaves it open when its merge is pushed. */
  markMerged?(branches: PullBranches, merge: Oid): Promise<void>;
  /** Says what to turn on, if `markMerged` can only close a pull request. */
  mergeMarkAdvice?(): Promise<string | undefined>;
  /** Starts a CI workflow whose runner takes one run. */
  dispatch?(workflow: string, ref: string): Promise<void>;
  /** Returns the runs of that workflow which were created in the second of `sinceMs` or later, newest first. */
  workflowRuns?(workflow: string, sinceMs: number): Promise<WorkflowRun[]>;
}

export interface DatedPull extends Pull {
  readonly endedAt?: string | null;
}

/** Picks the result of `Forge.findPull` from the pull requests between two branches. */
export function choosePull(pulls: readonly DatedPull[], sinceMs: number): Pull | undefined {
  const endedMs = ({ state, endedAt }: DatedPull): number =>
    state === "open" || !endedAt ? Infinity : Date.parse(endedAt);
  const recent = pulls.filter((pull) => endedMs(pull) >= sinceMs).sort((a, b) => b.number - a.number);
  const pull = recent.find(({ state }) => state === "open") ?? recent[0];
  return pull && { number: pull.number, url: pull.url, state: pull.state };
}
