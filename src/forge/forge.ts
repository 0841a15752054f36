/** What Branchyard asks of the service that hosts a repository's pull requests and checks. */
import type { Oid } from "../git/object.ts";

export const CHECK_STATES = ["pending", "success", "failure"] as const;

export interface Check {
  readonly name: string;
  readonly state: (typeof CHECK_STATES)[number];
  readonly url?: string;
}

export interface Pull {
  readonly number: number;
  readonly url: string;
  readonly state: "open" | "merged" | "closed";
}

export interface OpenPull {
  readonly number: number;
  readonly sha: Oid;
  /** Unset when it comes from a fork. */
  readonly branch?: string;
}

/** From one branch of the repository into another. */
export interface PullBranches {
  readonly head: string;
  readonly base: string;
}

export interface Proposal extends PullBranches {
  readonly title: string;
  readonly body: string;
}

/** On a pull request as a whole, not on a line. */
export interface Comment {
  readonly id: number;
  /** Unset once its author is deleted. */
  readonly authorId?: number;
  readonly body: string;
}

export interface Forge {
  /** What stands before a pull request's number in a link to it. */
  readonly pullSign: string;
  /** From every page. */
  checks(sha: Oid): Promise<Check[]>;
  /** The open one, or else the last that ended after `sinceMs`. */
  findPull(route: PullBranches, sinceMs: number): Promise<Pull | undefined>;
  createPull(proposal: Proposal): Promise<Pull>;
  openPulls(): Promise<OpenPull[]>;
  defaultBranch(): Promise<string>;
  isProtected(branch: string): Promise<boolean>;
  /** The id of the user that the token acts as. */
  ownId(): Promise<number>;
  /** Oldest first, from every page. */
  comments(pull: number): Promise<Comment[]>;
  postComment(pull: number, body: string): Promise<void>;
  editComment(pull: number, id: number, body: string): Promise<void>;
  /** For a forge that offers a push to everyone who can read, and refuses it only later. */
  mayPush?(): Promise<boolean>;
  /** For a forge that leaves a pull request open when its merge is pushed. */
  markMerged?(route: PullBranches): Promise<void>;
  /** Starts a workflow that takes one run. */
  dispatch?(workflow: string, ref: string): Promise<void>;
}

export interface DatedPull extends Pull {
  readonly endedAt?: string | null;
}

export function choosePull(pulls: readonly DatedPull[], sinceMs: number): Pull | undefined {
  const endedMs = ({ state, endedAt }: DatedPull): number =>
    state === "open" || !endedAt ? Infinity : Date.parse(endedAt);
  const recent = pulls.filter((pull) => endedMs(pull) >= sinceMs).sort((a, b) => b.number - a.number);
  const pull = recent.find(({ state }) => state === "open") ?? recent[0];
  return pull && { number: pull.number, url: pull.url, state: pull.state };
}
