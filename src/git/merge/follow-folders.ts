/**
 * Handles files that one side added to a folder which the other side moved. Git takes each to the new folder and
 * reports a conflict there, so that a person confirms it.
 */
import { groupBy } from "../../util/collections.ts";
import { foldersAbove, joinPath } from "../path.ts";
import type { MergeChanges } from "./collect-changes.ts";
import type { SideRenames } from "./find-renames.ts";
import { BASE, OURS, type OursOrTheirs, opposite, type PathNode, SIDES, THEIRS } from "./node.ts";

export interface FileRename {
  readonly side: OursOrTheirs;
  readonly from: string;
  readonly to: string;
}

export interface FollowedFolders {
  /** Both sides' file renames, each leading to where its file now stands. */
  readonly renames: FileRename[];
  /** Folders and files that could not be placed. Git fails the merge for these, yet lists no path. */
  readonly unplaced: string[];
}

export function followFolders(
  changes: MergeChanges,
  found: Readonly<Record<OursOrTheirs, SideRenames>>,
): FollowedFolders {
  const followed: FollowedFolders = { renames: [], unplaced: SIDES.flatMap((side) => found[side].split) };
  for (const folder of found[OURS].moved.keys())
    if (found[THEIRS].moved.delete(folder)) found[OURS].moved.delete(folder);

  const arrivalsOf = (side: OursOrTheirs): Map<string | undefined, unknown[]> =>
    groupBy(changes.bySide[side].added, ({ path }) => destination(found[opposite(side)].moved, path)?.path);
  const arrivals = { [OURS]: arrivalsOf(OURS), [THEIRS]: arrivalsOf(THEIRS) };

  for (const side of SIDES) {
    const other = opposite(side);
    for (const { path } of changes.bySide[side].added) {
      const from = found[side].files.get(path);
      const target = destination(found[other].moved, path);
      let to = path;
      // A file stays when the other side's files are heading for its place, or this side moved the new folder too.
      if (target && !arrivals[other].has(path) && !found[side].moved.has(target.folder)) {
        if (
          arrivals[side].get(target.path)?.length !== 1 ||
          isInTheWay(changes.find(target.path), side, from ?? path)
        ) {
          followed.unplaced.push(path);
        } else {
          to = target.path;
          moveFile(changes.make(path), changes.make(to, side), side);
        }
      }
      if (from !== undefined || to !== path) followed.renames.push({ side, from: from ?? path, to });
    }
  }
  return followed;
}

/** Returns where `path` goes under the nearest moved folder above it. */
function destination(
  moved: ReadonlyMap<string, string>,
  path: string,
): { folder: string; path: string } | undefined {
  if (moved.size === 0) return undefined;
  for (const old of foldersAbove(path)) {
    const folder = moved.get(old);
    if (folder !== undefined) return { folder, path: joinPath(folder, path.slice(old.length + 1)) };
  }
  return undefined;
}

function isInTheWay(node: PathNode | undefined, side: OursOrTheirs, origin: string): boolean {
  if (!node) return false;
  if (node.settled || node.folders[side] || node.files[side]) return true;
  return node.files[BASE] !== undefined && node.path !== origin;
}

function moveFile(from: PathNode, to: PathNode, side: OursOrTheirs): void {
  to.files[side] = from.files[side];
  to.origins[side] = from.origins[side];
  to.disputed = true;
  from.files[side] = undefined;
}
