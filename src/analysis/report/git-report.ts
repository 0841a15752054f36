/**
 * The part of a report that follows from git and the semantic rules alone. It is remembered until a ref moves, while
 * the next steps are worked out from it for each request, since checks and reviews change without a push.
 */
import type { Report, ReportBranch } from "./schema.ts";

export type GitBranch = Omit<ReportBranch, "next" | "checks" | "pulls">;

/** What decides whether an open branch can land together with others. */
export interface Constraints {
  readonly name: string;
  /** Groups of branches. One branch of each group must land first. */
  readonly needs: readonly (readonly string[])[];
  /** The branches that could land, but are not known to merge with this one: its rivals and its twins among them. */
  readonly excludes: readonly string[];
  /** Whether it is the branch of a phase that is still at work. */
  readonly unfinishedPhase: boolean;
}

export interface GitReport extends Omit<Report, "branches" | "choices"> {
  readonly branches: readonly GitBranch[];
  readonly constraints: readonly Constraints[];
}
