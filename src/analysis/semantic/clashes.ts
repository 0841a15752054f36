/**
 * Finds the breaks that two sides cause together. Each rule looks for a fault in the merge, and speaks only
 * when neither side has it alone. So what the rules misread, they misread three times and keep quiet about.
 */
import { Buffer } from "node:buffer";
import { mapAll, ObjectTooLarge } from "../../git/errors.ts";
import type { Objects } from "../../git/objects.ts";
import { isRegular } from "../../git/tree.ts";
import { type Change, diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX, FINDINGS_MAX } from "../../limits.ts";
import { keyReaderAt, sourceAt } from "../../symbols/languages.ts";
import { compareText, obtain } from "../../util/collections.ts";
import { brokenUse } from "./broken-uses.ts";
import { fewGaps } from "./change-set-builder.ts";
import { repeatedNumbers, repeatsInFile, repeatsInFolder } from "./duplicates.ts";
import { gapsIn, tooManyFiles } from "./gaps.ts";
import { MergeTrees, opposite, type Side } from "./merge-trees.ts";
import { newUses } from "./new-uses.ts";
import type { Clash, Clashes, CleanMerge, Context, Deed } from "./types.ts";

export function findClashes(context: Context, meeting: CleanMerge): Clashes {
  const { objects } = context;
  const { left, right, merged, words } = meeting;
  const scene = new MergeTrees(context, meeting);
  // What a side brings is what the merge has and the other side has not.
  const fromRight = diffTrees(objects, left.tree, merged, BRANCH_FILES_MAX + 1);
  const shared = fromRight.filter(
    ({ path, after }) => isRegular(after) && scene.right.files.entry(path)?.oid !== after?.oid,
  );
  const fromLeft = words?.length === 0 ? [] : diffTrees(objects, right.tree, merged, BRANCH_FILES_MAX + 1);
  const tooLarge = [fromRight, fromLeft].some(({ length }) => length > BRANCH_FILES_MAX);
  if (fromRight.length > BRANCH_FILES_MAX) return { clashes: [], gaps: tooManyFiles("one side") };

  const searches: (() => Clash[])[] = [
    ...fromRight.filter(isSource).map(({ path }) => () => [
      ...brokenUses(scene, "right", path),
      ...repeatsInFolder(scene, path),
    ]),
    ...fromRight
      .filter(({ before }) => !before)
      .map(
        ({ path }) =>
          () =>
            repeatedNumbers(scene, path),
      ),
    ...shared
      .filter((change) => isSource(change) || keyReaderAt(change.path))
      .map(
        ({ path }) =>
          () =>
            repeatsInFile(scene, path),
      ),
    ...shared.filter(isSource).map(
      ({ path }) =>
        () =>
          brokenUses(scene, "left", path),
    ),
    ...(tooLarge ? [] : fromLeft)
      .filter(isSource)
      .map(
        (change) => () =>
          !words || holdsAny(objects, change, words) ? brokenUses(scene, "left", change.path) : [],
      ),
  ];
  const clashes = distinct(mapAll(searches, (search) => search()).flat());
  const gaps = gapsIn(scene.left.files, scene.right.files, scene.merged.files);
  return { clashes, gaps: fewGaps(tooLarge ? [...gaps, ...tooManyFiles("the other side")] : gaps) };
}

function isSource({ path, after }: Change): boolean {
  return isRegular(after) && sourceAt(path) !== undefined;
}

function brokenUses(scene: MergeTrees, user: Side, path: string): Clash[] {
  const [without, facts] = mapAll([scene[opposite(user)], scene.merged], ({ files }) => files.facts(path));
  if (!facts) return [];
  return mapAll(newUses(without, facts), (use) => brokenUse(scene, user, path, use) ?? []).flat();
}

/** Reading bytes is far cheaper than parsing them. */
function holdsAny(objects: Objects, { after }: Change, words: readonly string[]): boolean {
  try {
    return objects.withBlobs([after?.oid ?? ""], (bytes) => {
      const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      // A NUL means UTF-16, in which the words are spelled differently.
      return text.includes(0) || words.some((word) => text.includes(word));
    });
  } catch (error) {
    if (error instanceof ObjectTooLarge) return true;
    throw error;
  }
}

/** Equal for one break in one file: an import and the calls behind it fail for one reason. */
export function clashIdentity(clash: Clash): string {
  return [clash.kind, clash.key, clash.user, useOf(clash).path].join("\0");
}

function useOf(clash: Clash): Deed {
  return clash[clash.user ?? "right"];
}

/** Each at its first line. */
function distinct(clashes: readonly Clash[]): Clash[] {
  const first = new Map<string, Clash>();
  for (const clash of clashes.toSorted((a, b) => useOf(a).line - useOf(b).line))
    obtain(first, clashIdentity(clash), () => clash);
  return [...first]
    .sort(([a], [b]) => compareText(a, b))
    .slice(0, FINDINGS_MAX)
    .map(([, clash]) => clash);
}
