/** The rule for `lock_mismatch`: the merged lock fails its manifests or itself, over a package that neither side fails. */

import { mapAll } from "../../../git/errors.ts";
import { basename, joinPath } from "../../../git/path.ts";
import type { TreeChange } from "../../../git/tree-diff.ts";
import { followTrail, type LockFault, type Trail } from "../../../symbols/locks/lock-format.ts";
import { type LockedProject, lockStateOf, projectsAt } from "../../../symbols/locks/projects.ts";
import { decodeSource } from "../../../symbols/source-text.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import { fileKey, packageKey } from "../assertion-keys.ts";
import type { ChangeSetBuilder } from "../change-set-builder.ts";
import type { Clash } from "../clash.ts";
import type { Fault } from "../fault.ts";
import { type MergeTrees, opposite, SIDES, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";

/** One command mends all the mismatches of a lock, so a few of them say enough. */
const MISMATCHES_MAX = 5;
/** Tracing one fault in the base's history may merge the lock dozens of times. */
const TRACED_FAULTS_MAX = 10;

/** Records that a branch changes a lock or a manifest, without opening either. */
export function recordLock(builder: ChangeSetBuilder, files: SourceTree, { path, before }: TreeChange): void {
  for (const { lock, folder, format } of projectsAt(files, path)) {
    builder.addContested(`lock:${lock}`);
    // A branch that changes the manifest does not know of a lock that this one adds.
    if (path === lock && !before)
      for (const name of format.manifests) builder.disturbsNarrowly.add(fileKey(joinPath(folder, name)));
  }
}

/** Checks each project in which the right side changes the lock or a manifest. */
export function findLockMismatches(trees: MergeTrees, changes: readonly TreeChange[]): Clash[] {
  const projects = changes.flatMap(({ path }) => projectsAt(trees.merged.files, path));
  const distinct = new Map(projects.map((project) => [project.lock, project]));
  return mapAll(distinct.values(), (project) => mismatchesIn(trees, project)).flat();
}

function mismatchesIn(trees: MergeTrees, project: LockedProject): Clash[] {
  if (trees.right.files.entry(project.folder)?.oid === trees.merged.files.entry(project.folder)?.oid)
    return [];
  const [merged, ...sides] = mapAll([trees.merged, trees.left, trees.right], ({ files }) =>
    lockStateOf(files, project),
  );
  if (sides.some(({ id }) => id === merged.id)) return [];
  const faults = merged.faults();
  if (!faults?.length) return [];
  const alone = mapAll(sides, (side) => side.faults());
  const isOld = ({ name, tolerable }: LockFault): boolean =>
    alone.some(
      (own) => !own || own.some((old) => old.name === name || (tolerable && old.tolerable === tolerable)),
    );
  return faults
    .filter((fault) => !isOld(fault))
    .slice(0, MISMATCHES_MAX)
    .map((fault) => clashOf(trees, project, fault));
}

function clashOf(trees: MergeTrees, { lock, format }: LockedProject, fault: LockFault): Clash {
  const { name, wanted, locked, supplier, why, first } = fault;
  const demand = { path: wanted.path ?? lock, trail: wanted.trail };
  const supplies = [...(supplier ? [{ path: supplier, trail: [name] }] : []), { path: lock, trail: locked }];
  const [left, right] = SIDES.map((side) => ({
    side,
    asks: changeAt(trees, side, demand),
    gives: supplies.map((spot) => changeAt(trees, side, spot)).find(Boolean),
  }));
  // The side that asks for the package must act. If neither changed that line, it is the one that left the supply alone.
  const isLeft = left.asks || right.asks ? !right.asks : right.gives && !left.gives;
  const [asking, giving] = isLeft ? [left, right] : [right, left];
  const user = asking.side;
  const own = asking.asks ?? asking.gives ?? nearestChange(trees, user, [lock, demand.path], name);
  const other = giving.gives ?? giving.asks ?? nearestChange(trees, giving.side, [lock, demand.path], name);
  const broke = { ...other, did: `changes ${other.path}` };
  const asked = { ...own, did: `changes ${own.path} so that, with both, ${why}` };
  return {
    kind: "lock_mismatch",
    key: packageKey(wanted.path ?? lock, name),
    symbol: name,
    left: user === "left" ? asked : broke,
    right: user === "left" ? broke : asked,
    user,
    fix: {
      side: user,
      advice: `merge the other side in, ${first ? `${first}, ` : ""}and run \`${format.command}\` to write ${basename(lock)} anew`,
    },
  };
}

/** Returns the place on a side's branch at which that side wrote, or removed, the line that a trail leads to. */
function changeAt(
  trees: MergeTrees,
  side: SideName,
  spot: { path: string; trail: Trail },
): SourcePlace | undefined {
  const other = opposite(side);
  const [merged, without] = [trees.merged.files, trees[other].files];
  if (merged.entry(spot.path)?.oid === without.entry(spot.path)?.oid) return undefined;
  const written = placeOf(merged, spot.path, spot.trail);
  if (written && !trees.placeOn(other, written)?.kept) return trees.placeOnBranch(side, written, "merged");
  const removed = placeOf(without, spot.path, spot.trail);
  return removed && !trees.keepsLine(other, removed) ? trees.placeOnBranch(side, removed, other) : undefined;
}

/** Returns a line that names the package and that a side changed, or else the top of a file that it changed. */
function nearestChange(
  trees: MergeTrees,
  side: SideName,
  paths: readonly string[],
  name: string,
): SourcePlace {
  const other = opposite(side);
  const path = paths.find((at) => trees.merged.files.entry(at)?.oid !== trees[other].files.entry(at)?.oid);
  if (path === undefined) return { path: paths[0], line: 1 };
  const mentions = (files: SourceTree): SourcePlace[] =>
    (files.isFile(path) ? files.lines(path) : []).flatMap((text, index) =>
      text.includes(name) && followTrail(text, [name]) ? { path, line: index + 1 } : [],
    );
  const written = mentions(trees.merged.files).find((place) => !trees.placeOn(other, place)?.kept);
  if (written) return trees.placeOnBranch(side, written, "merged");
  const removed = mentions(trees[other].files).find((place) => !trees.keepsLine(other, place));
  return removed ? trees.placeOnBranch(side, removed, other) : { path, line: 1 };
}

function placeOf(files: SourceTree, path: string, trail: Trail): SourcePlace | undefined {
  const entry = files.isFile(path) ? files.entry(path) : undefined;
  const line = entry && followTrail(files.objects.withBlobs([entry.oid], decodeSource), trail);
  return line === undefined ? undefined : { path, line };
}

/** Returns the faults of the lock at `path`, or those that a lock has against the manifest at `path`. */
export function lockFaults(files: SourceTree, path: string): Fault[] {
  return projectsAt(files, path).flatMap((project) =>
    (lockStateOf(files, project).faults() ?? [])
      .slice(0, TRACED_FAULTS_MAX)
      .filter(({ wanted }) => path === project.lock || path === wanted.path)
      .map(({ name, wanted, supplier }) => ({
        id: `${project.lock} ${name}`,
        standsIn: (tree) =>
          !!lockStateOf(tree.files, project)
            .faults()
            ?.some((fault) => fault.name === name),
        dependsOn: () => [project.lock, wanted.path ?? path, supplier ?? path],
        explain: (trees) => mismatchesIn(trees, project).filter(({ symbol }) => symbol === name),
      })),
  );
}
