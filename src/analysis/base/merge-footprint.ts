/**
 * A branch's footprint is the set of places where it can affect another branch in a merge. Two branches whose
 * footprints do not overlap merge as each does alone, so their pair is never merged. A footprint may include
 * too much, which only costs a merge, but it must never include too little.
 */

import type { TreeMerge, UndecidedMerge } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { basename, dirname, foldersAbove } from "../../git/path.ts";
import { isTree } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import { distinctHashes } from "../../util/hash.ts";
import type { TouchHashes } from "../touch-index.ts";

const ROOT = "";
/** Stands for the set of files that exist. Git's search for a renamed file's new name depends on that set. */
const LAYOUT = "\0layout";

export interface FootprintInput {
  /** The pairs of trees to compare: the merge base with the head, and the base with the merge. */
  readonly spans: readonly (readonly [before: Oid, after: Oid])[];
  readonly merged: TreeMerge | UndecidedMerge;
  /** The oldest of the branch's own commits. Two branches that share one have a merge base of their own. */
  readonly roots: readonly Oid[];
}

export function footprintOf(objects: Objects, { spans, merged, roots }: FootprintInput): TouchHashes {
  const claims = new Set(roots.map((root) => `\0${root}`));
  const reliedOn = new Set([ROOT]);
  const claim = (path: string): void => {
    claims.add(path);
    for (const folder of foldersAbove(path)) reliedOn.add(folder);
  };

  for (const [before, after] of spans) {
    const changes = diffTrees(objects, before, after, BRANCH_FILES_MAX + 1);
    if (changes.length > BRANCH_FILES_MAX) return touchHashes([ROOT], [ROOT]);
    for (const change of changes) {
      claim(change.path);
      if (!change.before || !change.after) reliedOn.add(LAYOUT);
      if (basename(change.path) === ".gitattributes") claims.add(dirname(change.path));
      if (change.after) continue;
      // A folder that is gone may have been renamed, and then git moves the other side's new files too.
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
  return touchHashes(claims, [...claims, ...reliedOn]);
}

function touchHashes(claims: Iterable<string>, reliedOn: Iterable<string>): TouchHashes {
  return { disturbs: distinctHashes(claims), relies: distinctHashes(reliedOn) };
}
