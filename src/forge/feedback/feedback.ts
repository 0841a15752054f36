/** What a forge can tell of what work is wanted, and of why work was refused. */

import type { Oid } from "../../git/object.ts";
import type { Check } from "../forge.ts";

export interface ReviewComment {
  /** Letters and digits. It is unique among a pull request's comments of all kinds. */
  readonly id: string;
  readonly author: string;
  readonly authorId?: number;
  readonly body: string;
  readonly path?: string;
  readonly line?: number;
}

export interface ForgeIssue {
  readonly title: string;
  readonly body: string;
}

export interface FeedbackApi {
  /** Returns the comments of threads that are not resolved, and the words of reviews that request changes. */
  reviewComments(pull: number): Promise<ReviewComment[]>;
  mayWrite(login: string, id?: number): Promise<boolean>;
  /** Returns `undefined` if no issue has this number. */
  issue(number: number): Promise<ForgeIssue | undefined>;
  /** Returns the end of the log of a check that failed on `sha`, if the forge's own CI ran it and still has that. */
  log(sha: Oid, check: Check): Promise<string | undefined>;
}
