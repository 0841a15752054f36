/** The commit statuses that Branchyard itself writes. */

import type { Oid } from "../../git/object.ts";
import { printable } from "../../util/wording.ts";
import type { CHECK_STATES, PullHead } from "../forge.ts";

/** GitHub refuses a longer description. */
export const DESCRIPTION_CHARACTERS_MAX = 140;
/** GitLab refuses a longer link. */
export const LINK_CHARACTERS_MAX = 255;
/** No commit has this id, so a status that is sent for it is never written. */
export const NO_COMMIT = "0".repeat(40);

export interface CommitStatus {
  readonly state: (typeof CHECK_STATES)[number];
  readonly description: string;
  readonly url?: string;
}

/** How many statuses may be written. */
export interface WriteRate {
  readonly perMinute: number;
  readonly perHour: number;
}

export interface StatusApi {
  /** Unset if the forge has no limit that the statuses could reach. */
  readonly rate?: WriteRate;
  /** Whether a status that was written can stop counting, so that it has to be written again. */
  readonly lapses: boolean;
  /** Returns the status of this name that counts for the commit. */
  read(sha: Oid, name: string): Promise<CommitStatus | undefined>;
  write(head: PullHead, name: string, status: CommitStatus): Promise<void>;
  /** Writes nothing, and throws the forge's refusal if the token may not write statuses. */
  checkAccess(name: string): Promise<void>;
}

/** Teams require the status by this name, so it must never change. */
export const GUARD_STATUS = "branchyard/merge";

/** GitHub refuses a description with a character of four bytes, such as an emoji. */
export function fitDescription(description: string): string {
  const text = printable(description).replace(/[\u{10000}-\u{10ffff}\p{Cs}]/gu, "\ufffd");
  return text.length > DESCRIPTION_CHARACTERS_MAX
    ? `${text.slice(0, DESCRIPTION_CHARACTERS_MAX - 1)}…`
    : text;
}
