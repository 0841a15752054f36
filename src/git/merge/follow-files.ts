/** The third step of a merge: bring the three versions of each renamed file together under its new name. */
import { groupBy } from "../../util/collections.ts";
import { comparePaths } from "../path.ts";
import { isRegular, sameEntry } from "../tree.ts";
import type { MergeChanges } from "./collect-changes.ts";
import type { FileMerger, FileVersions } from "./file.ts";
import type { FileRename } from "./follow-folders.ts";
import { BASE, OURS, type OursOrTheirs, opposite, type PathNode, THEIRS } from "./node.ts";

const GONE = { entry: undefined };

export function followFiles(changes: MergeChanges, renames: readonly FileRename[], merger: FileMerger): void {
  const byOldPath = [...groupBy(renames, ({ from }) => from)].sort(([a], [b]) => comparePaths(a, b));
  for (const [from, sameOrigin] of byOldPath) {
    const old = changes.make(from);
    // A moved folder can take a renamed file back to where it was.
    const [first, second] = sameOrigin.slice(sameOrigin[0].to === from ? 1 : 0);
    if (!first || old.settled || !old.hasFile) continue;
    const target = changes.make(first.to);
    if (second) renamedByBoth(old, target, changes.make(second.to), merger);
    else renamedByOne(old, target, first.side, merger);
  }
}

function renamedByBoth(old: PathNode, ours: PathNode, theirs: PathNode, merger: FileMerger): void {
  if (ours === theirs) {
    carry(old, ours, BASE);
    old.settled = GONE;
    return;
  }
  // Both new names get the merged content, except that a binary file that cannot merge stays as each had it.
  const { entry, clean } = merger.mergeBeforeMove({
    path: old.path,
    files: [old.files[BASE], ours.files[OURS], theirs.files[THEIRS]],
    origins: [old.path, ours.path, theirs.path],
  });
  if (clean || !sameEntry(entry, ours.files[OURS])) theirs.files[THEIRS] = entry;
  ours.files[OURS] = entry;
  for (const node of [old, ours, theirs]) node.disputed = true;
}

function renamedByOne(old: PathNode, target: PathNode, side: OursOrTheirs, merger: FileMerger): void {
  const other = opposite(side);
  const counterpart = old.files[other];
  const deleted = !counterpart && !old.files[side];
  if (!deleted && isRegular(counterpart) !== isRegular(target.files[side])) {
    // The other side put another kind of file at the old path. That one stays there, as an addition.
    carry(old, target, BASE);
    old.files[BASE] = undefined;
    return;
  }
  if (deleted) target.disputed = true;
  if (!target.files[other]) {
    carry(old, target, BASE);
    if (counterpart) carry(old, target, other);
  } else if (counterpart) {
    // The new name is taken. The renamed file is merged first, and the result is later merged with the file that is
    // there.
    const versions: FileVersions = { path: old.path, files: [...old.files], origins: [...old.origins] };
    versions.files[side] = target.files[side];
    versions.origins[side] = target.path;
    target.files[side] = merger.mergeBeforeMove(versions).entry;
  }
  old.settled = GONE;
}

function carry(from: PathNode, to: PathNode, version: typeof BASE | OursOrTheirs): void {
  to.files[version] = from.files[version];
  to.origins[version] = from.path;
}
