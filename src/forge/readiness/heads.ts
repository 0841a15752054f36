/** What a forge knows about the head of a branch: its checks, and the reviews of its pull requests. */
import type { Oid } from "../../git/object.ts";
import type { Check, OpenPull } from "../forge.ts";

export interface AskedHead {
  readonly sha: Oid;
  readonly pulls: readonly OpenPull[];
}

export interface ReviewVerdict {
  readonly review: "approved" | "changes_requested" | "required" | "none";
  /** Those who requested changes, or else those who approved this head. */
  readonly reviewers: readonly string[];
}

export interface HeadFacts {
  readonly checks: readonly Check[];
  /** In the order of the head's `pulls`. */
  readonly reviews: readonly ReviewVerdict[];
}

export interface HeadReader {
  /** How many heads one call of `read` takes. */
  readonly batchSize: number;
  /** Returns the facts in the order of `heads`. */
  read(heads: readonly AskedHead[]): Promise<HeadFacts[]>;
}

/** One reviewer's latest word on a pull request. */
export interface Opinion {
  readonly reviewer: string;
  readonly approves: boolean;
  /** The commit that was reviewed. */
  readonly sha?: string | null;
}

/**
 * A request for changes stands until its author withdraws it, but an approval counts only for the commit that it was
 * given to. `needed` is how many approvals the forge's rules ask for.
 */
export function judgeReviews(opinions: readonly Opinion[], head: Oid, needed: number): ReviewVerdict {
  const names = (some: readonly Opinion[]): string[] => some.map(({ reviewer }) => reviewer);
  const objectors = names(opinions.filter(({ approves }) => !approves));
  if (objectors.length > 0) return { review: "changes_requested", reviewers: objectors };
  const reviewers = names(opinions.filter(({ sha }) => sha === head));
  return {
    review: reviewers.length < needed ? "required" : reviewers.length > 0 ? "approved" : "none",
    reviewers,
  };
}
