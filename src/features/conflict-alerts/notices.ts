/** Tells the chat targets that opted in when two branches newly collide. */

import type { Report } from "../../analysis/report/schema.ts";
import type { Notice } from "../../chat/message.ts";
import { conflictFacts, mark } from "../heartbeat/facts.ts";

/** More than this at once, as on the first look at a busy repository, make one message. */
const SEPARATE_MAX = 3;
const LISTED_MAX = 20;

export interface Collisions {
  /** Digests of the pairs that collide. */
  readonly pairs: readonly string[];
  /** How often that list has changed. It tells a pair that collides again from a notice that is filed again. */
  readonly changes: number;
}

export function newCollisions(report: Report, known: Collisions): { notices: Notice[]; now: Collisions } {
  const all = conflictFacts(report, false).map((fact) => ({ pair: mark(fact), text: fact.text }));
  const before = new Set(known.pairs);
  const fresh = all.filter(({ pair }) => !before.has(pair));
  const notice = (about: string, title: string, body: string): Notice => ({
    key: `collision ${known.changes} ${about}`,
    kind: "conflict",
    title,
    body,
    audience: "conflict",
  });
  const notices =
    fresh.length > SEPARATE_MAX
      ? [
          notice(
            "many",
            `${fresh.length} pairs of branches collide`,
            fresh
              .slice(0, LISTED_MAX)
              .map(({ text }) => text)
              .join("\n"),
          ),
        ]
      : fresh.map(({ pair, text }) => notice(pair, "two branches collide", text));
  const changed = fresh.length > 0 || all.length !== before.size;
  return {
    notices,
    now: changed ? { pairs: all.map(({ pair }) => pair), changes: known.changes + 1 } : known,
  };
}
