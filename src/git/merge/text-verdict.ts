/**
 * Tells whether a text file merges cleanly from its two diffs alone. Pairs of branches share most of their diffs,
 * so this seldom reads a file.
 */
import { isBinary } from "../bytes.ts";
import { type Hunk, mergeHunks } from "../diff/hunks.ts";
import { splitLines } from "../diff/split-lines.ts";
import type { Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { groupHunks } from "./hunk-groups.ts";

const ENTRY_BYTES = 200;
const HUNK_BYTES = 40;

/** Returns whether the merge is clean, or `undefined` if that takes a look at the lines. */
export function verdictFromHunks(objects: Objects, base: Oid, ours: Oid, theirs: Oid): boolean | undefined {
  const [ourHunks, theirHunks] = [ours, theirs].map((side) => hunksBetween(objects, base, side));
  if (!ourHunks || !theirHunks) return undefined;
  const shared = groupHunks(ourHunks, theirHunks).filter(
    ({ mine, other }) => mine.length > 0 && other.length > 0,
  );
  if (shared.length === 0) return true;
  // Where both sides changed the same place, the merge is clean only if they came to the same lines.
  return shared.some(({ a0, a1, b0, b1 }) => a1 - a0 !== b1 - b0) ? false : undefined;
}

/** Returns `null` if either file is binary. */
function hunksBetween(objects: Objects, before: Oid, after: Oid): readonly Hunk[] | null {
  return rememberHunks(objects, before, after, () =>
    objects.withBlobs([before, after], (...contents) => {
      if (contents.some(isBinary)) return null;
      const [a, b] = splitLines(...contents);
      return mergeHunks(a.ids, b.ids);
    }),
  );
}

export function rememberHunks<Hunks extends readonly Hunk[] | null>(
  { derived: { diffs } }: Objects,
  before: Oid,
  after: Oid,
  diff: () => Hunks,
): Hunks {
  const known = diffs.get(before + after);
  if (known !== undefined) return known as Hunks;
  const hunks = diff();
  diffs.set(before + after, hunks, ENTRY_BYTES + HUNK_BYTES * (hunks?.length ?? 0));
  return hunks;
}
