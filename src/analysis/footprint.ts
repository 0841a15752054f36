/**
 * Where a branch can meet another in a merge. Two branches whose footprints do not meet merge as each
 * does alone, so their pair is never merged. A footprint may say too much, which costs a merge; it must
 * never say too little.
 */

import type { Merged, Undecided } from "../git/merge/merge.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { basename, dirname, foldersAbove } from "../git/path.ts";
import { isTree } from "../git/tree.ts";
import { diffTrees } from "../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../limits.ts";
import { distinctHashes } from "../util/hash.ts";
import type { TouchHashes } from "./touch-index.ts";

const ROOT = "";
/** Stands for the set of files that exist, on which the search for a renamed file's new name depends. */
const LAYOUT = "\0layout";

export interface Reach {
  /** From the merge base to the head, and from the base to the merge. */
  readonly spans: readonly (readonly [before: Oid, after: Oid])[];
  readonly merged: Merged | Undecided;
  /** Its first commits that the base lacks. Branches that share one have a merge base of their own. */
  readonly roots: readonly Oid[];
}

export function footprintOf(objects: Objects, { spans, merged, roots }: Reach): TouchHashes {
  const claims = new Set(roots.map((root) => `\0${root}`));
  const passed = new Set([ROOT]);
  const claim = (path: string): void => {
    claims.add(path);
    for (const folder of foldersAbove(path)) passed.add(folder);
  };

  for (const [before, after] of spans) {
    const changes = diffTrees(objects, before, after, BRANCH_FILES_MAX + 1);
    if (changes.length > BRANCH_FILES_MAX) return topics([ROOT], [ROOT]);
    for (const change of changes) {
      claim(change.path);
      if (!change.before || !change.after) passed.add(LAYOUT);
      if (basename(change.path) === ".gitattributes") claims.add(dirname(change.path));
      if (change.after) continue;
      // A folder that has gone may have moved, and then git takes the other side's new files along.
      for (const folder of foldersAbove(change.path)) {
        if (claims.has(folder) || isTree(objects.entry(after, folder))) break;
        claims.add(folder);
      }
    }
  }
  if (merged.result === "unknown") claim(merged.path);
  else {
    for (const path of [...merged.paths, ...merged.unplaced]) claim(path);
    if (merged.followedOurRenames) claims.add(LAYOUT);
  }
  return topics(claims, [...claims, ...passed]);
}

function topics(claims: Iterable<string>, passed: Iterable<string>): TouchHashes {
  return { disturbs: distinctHashes(claims), relies: distinctHashes(passed) };
}
