/** What Branchyard has to tell a person, in a form that is independent of any chat service. */

import type { ChatKind } from "./kinds/index.ts";

export interface ChatTarget {
  readonly kind: ChatKind;
  readonly url: string;
  readonly secret?: string;
}

/** Something that needs a person. It is filed in the inbox, and from there sent to chat. */
export interface Notice {
  /** Filing a notice again under the same key makes no second entry, and only opens or closes the first. */
  readonly key: string;
  readonly kind: string;
  readonly title: string;
  readonly body: string;
  /**
   * Which chat targets receive the notice. Default: all. `conflict` means only the targets that opted in to
   * conflict alerts.
   */
  readonly audience?: "none" | "conflict";
  /** Digests of the things that it reports, where its key does not say. Its entry closes once all are gone. */
  readonly causes?: readonly string[];
  /** Its cause is gone already, so it is filed only for the record. */
  readonly closed?: boolean;
}

/** A notice on its way to a chat target. */
export interface ChatMessage extends Pick<Notice, "kind" | "title" | "body" | "audience"> {
  /** Stays the same on every attempt, so that a receiver can drop duplicates. */
  readonly id: string;
  readonly repository: string;
  readonly createdAt: string;
  readonly link?: string;
}

export const TEST_MESSAGE = { kind: "test", title: "Branchyard: a test", body: "This target works." };

/**
 * Returns the name by which a delivery refers to its target. Pass the target with its secrets hidden, so that
 * the name holds no secret.
 */
export function targetTag({ kind, url }: ChatTarget): string {
  return `${kind} ${url}`;
}
