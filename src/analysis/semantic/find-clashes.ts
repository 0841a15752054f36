/**
 * Runs the rules in `rules/` to find the breaks that two sides cause together. Each rule looks for a fault in
 * the merge, and reports it only when neither side has it alone. Code that a rule misreads is misread in all
 * three trees, and so causes no false finding.
 */

import { mapAll, mapAllInSteps } from "../../git/errors.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX, FINDINGS_MAX } from "../../limits.ts";
import type { Use } from "../../symbols/facts.ts";
import { judgeUse } from "../../symbols/judge-use.ts";
import { keyReaderAt, sourceAt } from "../../symbols/languages/registry.ts";
import { compareText, getOrInsert } from "../../util/collections.ts";
import type { Steps } from "../../util/steps.ts";
import type { Clash, Clashes, ClashSide } from "./clash.ts";
import type { SemanticContext } from "./context.ts";
import { FinishedSearches } from "./finished-searches.ts";
import { GAPS_MAX, gapsIn, tooManyFiles } from "./gaps.ts";
import { type CleanMerge, MergeTrees, opposite, SIDES, type SideName } from "./merge-trees.ts";
import { findBrokenUse } from "./rules/broken-uses.ts";
import { findDuplicatesAcrossFiles, findDuplicatesInFile } from "./rules/duplicate-definitions.ts";
import { findLockMismatches } from "./rules/lock-mismatches.ts";
import { findLostGlobal } from "./rules/lost-globals.ts";
import { findLostMethod } from "./rules/lost-methods.ts";
import { findMigrationClashes } from "./rules/migration-clashes.ts";
import { findProtobufClashes } from "./rules/protobuf-clashes.ts";
import { findSequenceClashes } from "./rules/sequence-clashes.ts";
import { findUnusedNames } from "./rules/unused-names.ts";
import type { SearchScope } from "./search-scope.ts";
import { withoutVendored } from "./vendored.ts";

export function* findClashes(
  context: SemanticContext,
  merge: CleanMerge,
  given: SearchScope,
  finished = new FinishedSearches(),
): Steps<Clashes> {
  const { objects } = context;
  const { left, right, merged } = merge;
  const trees = new MergeTrees(context, merge);
  // A side's contribution is what the merge has and the other side lacks.
  const fromRight = diffTrees(objects, left.tree, merged, BRANCH_FILES_MAX + 1);
  const changedByBoth = fromRight.filter(
    ({ path, after }) => isRegular(after) && trees.right.files.entry(path)?.oid !== after?.oid,
  );
  const isMoved = ({ path }: TreeChange): boolean => SIDES.some((side) => !trees[side].files.entry(path));
  const scope = (changedByBoth.some(isMoved) && given.ifMoved?.(context, merge)) || given;
  const fromLeft = scope.sparesLeft ? [] : diffTrees(objects, right.tree, merged, BRANCH_FILES_MAX + 1);
  const tooLarge = [fromRight, fromLeft].some(({ length }) => length > BRANCH_FILES_MAX);
  if (fromRight.length > BRANCH_FILES_MAX) return { clashes: [], gaps: [tooManyFiles("one side")] };

  const searchEach = (changes: readonly TreeChange[], search: (change: TreeChange) => Clash[]) =>
    changes.map((change) => () => search(change));
  const ownOf = (user: SideName, changes: readonly TreeChange[]): readonly TreeChange[] =>
    withoutVendored(
      changes,
      (folder) => trees[user].files.entry(folder)?.oid !== trees.merged.files.entry(folder)?.oid,
    );
  const ownRight = ownOf("right", fromRight);
  const shared = new Set(changedByBoth.map(({ path }) => path));
  const searches = [
    ...searchEach(ownRight.filter(isSource), ({ path }) =>
      shared.has(path) ? searchSharedFile(trees, scope, path) : searchRightFile(trees, scope, path),
    ),
    ...searchEach(ownRight.filter(isAdded), ({ path }) => findSequenceClashes(trees, path)),
    () => findMigrationClashes(trees, ownRight),
    () => findLockMismatches(trees, ownRight),
    ...searchEach(changedByBoth, ({ path }) => findProtobufClashes(trees, path)),
    ...searchEach(changedByBoth.filter(isData), ({ path }) => findDuplicatesInFile(trees, path)),
    ...searchEach(tooLarge ? [] : ownOf("left", fromLeft).filter(isSource), ({ path }) =>
      !shared.has(path) && scope.isExposed("left", path, trees)
        ? brokenUses(trees, scope, "left", path).clashes
        : [],
    ),
  ];
  const readers = [trees.left.files, trees.right.files, trees.merged.files];
  const found = yield* mapAllInSteps([...searches.keys()], (index) => {
    const result = finished.get(index) ?? searches[index]();
    // The next try must meet an unreadable file again, or else that would not become a gap.
    if (readers.every(({ unreadable }) => unreadable.size === 0)) finished.set(index, result);
    return result;
  });
  const clashes = distinct(found.flat());
  const gaps = gapsIn(...readers);
  if (tooLarge) gaps.unshift(tooManyFiles("the other side"));
  return { clashes, gaps: gaps.slice(0, GAPS_MAX) };
}

function isSource({ path, after }: TreeChange): boolean {
  return isRegular(after) && sourceAt(path) !== undefined;
}

function isData({ path }: TreeChange): boolean {
  return keyReaderAt(path) !== undefined;
}

function isAdded({ before }: TreeChange): boolean {
  return !before;
}

function searchRightFile(trees: MergeTrees, scope: SearchScope, path: string): Clash[] {
  if (!scope.isExposed("right", path, trees)) return [];
  return [...brokenUses(trees, scope, "right", path).clashes, ...findDuplicatesAcrossFiles(trees, path)];
}

/** Searches a file that both sides change. Finding a side's uses takes a parse, so the second side is skipped if it can be. */
function searchSharedFile(trees: MergeTrees, scope: SearchScope, path: string): Clash[] {
  const exposed = SIDES.filter((side) => scope.isExposed(side, path, trees));
  if (exposed.length === 0 && !scope.isContested(path)) {
    // Two edits that each parse may not do so together, and reading the merged file records that as a gap.
    trees.merged.files.facts(path);
    return [];
  }
  const first = exposed.at(-1) ?? "right";
  const second = opposite(first);
  const { clashes, failing } = brokenUses(trees, scope, first, path);
  // When one side retypes a local, the other's uses of it look new in the merge too.
  const isTouched = (use: Use): boolean => trees.placeOfUseOn(second, path, use) !== undefined;
  // A use of a lost local may stand in a block that the comparison has left out, since both versions have it.
  const losesNames = trees.merged.files.changesSince(trees[second].files, path)?.losesNames;
  return [
    ...clashes,
    ...findDuplicatesAcrossFiles(trees, path),
    ...findDuplicatesInFile(trees, path, second),
    ...(exposed.includes(second) || losesNames || failing.some(isTouched)
      ? brokenUses(trees, scope, second, path).clashes
      : []),
    ...findUnusedNames(trees, path, second),
  ];
}

/** Judges the uses that `user` brings to a file. Those that are `failing` have a fault in the merge, whatever its cause. */
function brokenUses(
  trees: MergeTrees,
  scope: SearchScope,
  user: SideName,
  path: string,
): { clashes: Clash[]; failing: Use[] } {
  const since = scope.since?.(user, path) ?? trees[opposite(user)].files;
  const gained = trees.merged.files.changesSince(since, path)?.uses ?? [];
  const failing: Use[] = [];
  const clashes = mapAll((user === "right" && scope.doubted?.(path, gained)) || gained, (use) => {
    const verdict = judgeUse(trees.merged, path, use);
    scope.onJudged?.(path, use);
    if (verdict.fault) failing.push(use);
    return (
      findBrokenUse(trees, user, path, use, verdict) ??
      findLostMethod(trees, user, path, use, verdict) ??
      findLostGlobal(trees, user, path, use, verdict) ??
      []
    );
  });
  return { clashes: clashes.flat(), failing };
}

/** Returns a key that is equal for one break in one file. An import and the calls through it count as one. */
export function clashIdentity(clash: Clash): string {
  return [clash.kind, clash.key, clash.user, usingSideOf(clash).path].join("\0");
}

function usingSideOf(clash: Clash): ClashSide {
  return clash[clash.user ?? "right"];
}

/** Keeps one clash for each break, the one on the first line, up to the limit on findings. */
function distinct(clashes: readonly Clash[]): Clash[] {
  const first = new Map<string, Clash>();
  for (const clash of clashes.toSorted((a, b) => usingSideOf(a).line - usingSideOf(b).line))
    getOrInsert(first, clashIdentity(clash), () => clash);
  return [...first]
    .sort(([a], [b]) => compareText(a, b))
    .slice(0, FINDINGS_MAX)
    .map(([, clash]) => clash);
}
