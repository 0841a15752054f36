/** Builds the notices for the chat targets that opted in to hearing when two branches newly conflict. */

import { conflictsBetweenBranches, lacksPullRequests } from "../../analysis/report/conflict-summaries.ts";
import type { Report } from "../../analysis/report/schema.ts";
import type { Notice } from "../../chat/message.ts";
import type { Settings } from "../../settings/schema.ts";
import { sha256 } from "../../util/hash.ts";

/** More new conflicts than this, as in the first report on a busy repository, are combined into one message. */
const SEPARATE_MAX = 3;
const LISTED_MAX = 20;
const DIGEST_DIGITS = 12;

/** What is stored between reports, in order to tell which conflicts are new. */
export interface KnownConflicts {
  /** The digests of the pairs of branches that conflict. */
  readonly pairs: readonly string[];
  /**
   * How often `pairs` has changed. It is part of each notice's key, so a conflict that comes back gets a new
   * notice, while a notice that is filed twice does not.
   */
  readonly changes: number;
}

/** Returns the notices for the conflicts that are not in `known`, and the state to store in its place. */
export function noticesOfNewConflicts(
  report: Pick<Report, "pairs" | "omitted">,
  known: KnownConflicts,
): { notices: Notice[]; now: KnownConflicts } {
  const all = conflictsBetweenBranches(report).map(({ id, text }) => ({
    pair: sha256(id).slice(0, DIGEST_DIGITS),
    text,
  }));
  const before = new Set(known.pairs);
  const fresh = all.filter(({ pair }) => !before.has(pair));
  const notice = (causes: readonly string[], title: string, body: string): Notice => ({
    key: `collision ${known.changes} ${causes.length > 1 ? "many" : causes[0]}`,
    kind: "conflict",
    title,
    body,
    audience: "conflict",
    causes,
  });
  const notices =
    fresh.length > SEPARATE_MAX
      ? [
          notice(
            fresh.map(({ pair }) => pair),
            `${fresh.length} pairs of branches collide`,
            fresh
              .slice(0, LISTED_MAX)
              .map(({ text }) => text)
              .join("\n"),
          ),
        ]
      : fresh.map(({ pair, text }) => notice([pair], "two branches collide", text));
  // A fork's conflicts are not over just because the forge could not list the forks.
  const pairs = [...new Set([...all.map(({ pair }) => pair), ...(lacksPullRequests(report) ? before : [])])];
  const changed = fresh.length > 0 || pairs.length !== before.size;
  return { notices, now: changed ? { pairs, changes: known.changes + 1 } : known };
}

export function wantsConflictAlerts({ chat }: Settings): boolean {
  return chat.some(({ events }) => events?.includes("conflict"));
}
