/**
 * One branch's changes as the evidence document cites them: assertions, with records for the places of
 * declarations and relations for uses.
 */

import type { KeyChange } from "../../analysis/semantic/key-changes.ts";
import type { SourcePlace } from "../../analysis/semantic/places.ts";
import { displayPath } from "../../git/path.ts";
import { ASSERTION_CHANGES_MAX, CITED_IDS_MAX } from "../../limits.ts";
import type { AssertionChange, Citations } from "../../t2c/evidence.ts";
import { compareText, getOrInsert, sortedSet } from "../../util/collections.ts";
import { sha256 } from "../../util/hash.ts";

const ID_DIGITS = 20;
const NO_CITATIONS: Citations = { assertionIds: [], recordIds: [], relationIds: [] };
/** Stands for the whole tree, in the rare branch that changes no file. */
const ROOT_KEY = "file:.";

export class BranchAssertions {
  readonly #changes = new Map<string, AssertionChange>();
  readonly #cited = new Set<AssertionChange>();

  constructor(changes: readonly KeyChange[]) {
    for (const { key, kind, places, uses } of changes) {
      this.#changes.set(key, {
        assertionIds: [idOf("TRUTH", key)],
        recordIds: sortedSet(places.map((place) => placeId("REC", key, place))),
        relationIds: sortedSet(uses.map((place) => placeId("REL", key, place))),
        kind,
      });
    }
  }

  /** Cites one side's place in a clash. */
  citePlace(key: string, place: SourcePlace, isUse: boolean): Citations {
    return this.#cite(key, [placeId("REC", key, place)], isUse ? [placeId("REL", key, place)] : []);
  }

  /** Cites all of the branch's uses of `key`. */
  citeUses(key: string): Citations {
    const known = this.#changes.get(key)?.relationIds ?? [];
    return this.#cite(key, [], known.length > 0 ? known : [idOf("REL", key)]);
  }

  /** Cites a relation that belongs to no one change, by attaching it to the branch's first change. */
  citeRelation(id: string): Citations {
    const [first = ROOT_KEY] = this.#changes.keys();
    return this.#cite(first, [], [id]);
  }

  /** Lists the changes. Past the limit, the cited changes are kept first, and `whole` is false. */
  list(): { changes: AssertionChange[]; whole: boolean } {
    const all = [...new Set([...this.#cited, ...this.#changes.values()])];
    const changes = all
      .slice(0, ASSERTION_CHANGES_MAX)
      .sort((a, b) => compareText(a.assertionIds[0], b.assertionIds[0]));
    return { changes, whole: changes.length === all.length };
  }

  #cite(key: string, recordIds: string[], relationIds: string[]): Citations {
    const change = getOrInsert(this.#changes, key, () => ({
      ...NO_CITATIONS,
      assertionIds: [idOf("TRUTH", key)],
      kind: "modified" as const,
    }));
    if (!this.#cited.has(change) && this.#cited.size === ASSERTION_CHANGES_MAX) return NO_CITATIONS;
    this.#cited.add(change);
    change.recordIds = sortedSet([...change.recordIds, ...recordIds]);
    change.relationIds = sortedSet([...change.relationIds, ...relationIds]);
    return { assertionIds: change.assertionIds, recordIds, relationIds };
  }
}

export function joinCitations(parts: readonly Citations[]): Citations {
  if (parts.length === 0) return NO_CITATIONS;
  const joined = (list: keyof Citations): string[] =>
    sortedSet(parts.flatMap((part) => part[list])).slice(0, CITED_IDS_MAX);
  return {
    assertionIds: joined("assertionIds"),
    recordIds: joined("recordIds"),
    relationIds: joined("relationIds"),
  };
}

function placeId(prefix: string, key: string, { path, line }: SourcePlace): string {
  return idOf(prefix, `${key} ${path}:${line}`);
}

/** Hashes text into an id. A path that is not UTF-8 is hashed in git's quoted form. */
function idOf(prefix: string, text: string): string {
  return `${prefix}-${sha256(displayPath(text)).slice(0, ID_DIGITS)}`;
}
