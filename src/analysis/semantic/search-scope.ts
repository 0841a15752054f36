/**
 * Tells from the change sets which files of a merge can hold a clash. The others are not judged, for the same reason that
 * two branches which do not overlap are never merged.
 */
import type { Use } from "../../symbols/facts.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import { containsAnyWord } from "../../symbols/words.ts";
import { hashText } from "../../util/hash.ts";
import { fileKey, localsKey, neighboursKey } from "./assertion-keys.ts";
import type { BaseFileLookups } from "./base-lookups.ts";
import type { ChangeSet, ChangeSummary } from "./change-set.ts";
import type { SemanticContext } from "./context.ts";
import type { CleanMerge, MergeTrees, SideName } from "./merge-trees.ts";
import { readDisturbances } from "./read-change-set.ts";

export interface SearchScope {
  /** Whether the other side may have changed something on which the file, as `user` has it, relies. */
  isExposed(user: SideName, path: string, trees: MergeTrees): boolean;
  /** Whether both sides may have edited one function of the file, or added one name to it. */
  isContested(path: string): boolean;
  /** Takes the uses that the right side brings to the file, and leaves out those that are known to work in the merge. */
  doubted?(path: string, uses: readonly Use[]): readonly Use[];
  /** Returns the tree against which the uses that `user` brings to a file are new, if that is not the other side's. */
  since?(user: SideName, path: string): SourceTree | undefined;
  /** Is told of each use that is judged in the merge. */
  onJudged?(path: string, use: Use): void;
  /** Set if the left side's files need not even be listed, since none can rely on what the right side changes. */
  readonly sparesLeft?: boolean;
  /** Returns the scope to use instead if one side moves a file that the other edits, since they then know it by two paths. */
  ifMoved?(context: SemanticContext, merge: CleanMerge): SearchScope;
}

export const EVERY_FILE: SearchScope = { isExposed: () => true, isContested: () => true };

/** Both change sets must have been read from a merge with the same base. */
export function scopeOfPair(
  left: ChangeSummary,
  right: ChangeSummary,
  since: SearchScope["since"],
): SearchScope {
  const sides = { left: exposureOf(left, right.disturbs), right: exposureOf(right, left.disturbs) };
  return {
    isExposed: (user, path) => sides[user].get(path)?.isExposed ?? true,
    isContested: (path) => sides.left.get(path)?.isContested ?? true,
    since,
    ifMoved: (context, merge) => ({ ...scopeAcrossMoves(context, merge, { left, right }), since }),
  };
}

/** Only the larger side is spared. What the smaller one disturbs is read again, under the paths that the larger one knows. */
function scopeAcrossMoves(
  context: SemanticContext,
  merge: CleanMerge,
  summaries: Readonly<Record<SideName, ChangeSummary>>,
): SearchScope {
  const larger = summaries.left.files.length > summaries.right.files.length ? "left" : "right";
  const disturbs = readDisturbances(context, [merge[larger].tree, merge.merged]);
  if (!disturbs) return EVERY_FILE;
  const own = exposureOf(summaries[larger], disturbs);
  return {
    ...EVERY_FILE,
    isExposed: (user, path, trees) =>
      user !== larger || !isKept(larger, path, trees) || (own.get(path)?.isExposed ?? true),
  };
}

/**
 * The left side is the base with other branches landed, of which those in `overlapping` meet this one. Its files in `exposed`
 * are searched whatever their change sets say.
 */
export function scopeOfLanding(
  own: ChangeSummary,
  overlapping: readonly ChangeSummary[],
  exposed: readonly string[],
  onJudged: SearchScope["onJudged"],
): SearchScope {
  const right = exposureOf(
    own,
    overlapping.flatMap(({ disturbs }) => disturbs),
  );
  const left = new Set([...exposed, ...overlapping.flatMap((other) => exposedFiles(other, own))]);
  return {
    isExposed: (user, path) => (user === "right" ? (right.get(path)?.isExposed ?? true) : left.has(path)),
    isContested: () => true,
    onJudged,
    ifMoved: () => ({ ...EVERY_FILE, onJudged }),
  };
}

/** Returns the files of one change that rely on something which another disturbs, such as a local of a function that both edit. */
function exposedFiles(user: ChangeSummary, other: ChangeSummary): string[] {
  return [...exposureOf(user, other.disturbs)].flatMap(([path, { isExposed, isContested }]) =>
    isExposed || isContested ? path : [],
  );
}

/**
 * The change set must have been read from this very merge, so that its verdicts hold there. The base has none, since it may be
 * years of work.
 */
export function scopeOfBaseMerge(
  { summary, newNames, doubts }: ChangeSet,
  lookupsOf: (path: string) => BaseFileLookups,
): SearchScope {
  const doubted = new Map(doubts);
  const [disturbed, named] = [summary.disturbs, summary.nameHashes].map((hashes) => new Set(hashes));
  const meetsBaseFile = (path: string): boolean => {
    const { lookups, words = [] } = lookupsOf(path);
    return (
      [...hashesOfFile(path), ...lookups].some((hash) => disturbed.has(hash)) ||
      (words?.some((hash) => named.has(hash)) ?? true)
    );
  };
  return {
    isExposed: (user, path, trees) =>
      user === "right" ||
      !isKept(user, path, trees) ||
      (mayBeReached(trees.left.files, path, newNames) && meetsBaseFile(path)),
    isContested: () => true,
    sparesLeft: newNames?.length === 0,
    doubted: (path, uses) => doubted.get(path)?.map((index) => uses[index]) ?? uses,
  };
}

/** Whether a change with these `newNames` can break a file that it leaves alone, as far as the file's text tells. */
export function mayBeReached(files: SourceTree, path: string, newNames: ChangeSet["newNames"]): boolean {
  return (
    !newNames ||
    (newNames.length > 0 && containsAnyWord(files.objects, files.entry(path)?.oid ?? "", newNames))
  );
}

/** Whether the merge has a file just as one side does. */
function isKept(side: SideName, path: string, trees: MergeTrees): boolean {
  const blob = trees.merged.files.entry(path)?.oid;
  return !!blob && blob === trees[side].files.entry(path)?.oid;
}

/** Returns what a changed file relies on, whatever its uses are. */
function hashesOfFile(path: string): number[] {
  return [fileKey, localsKey, neighboursKey].map((keyOf) => hashText(keyOf(path)));
}

function exposureOf({ files, relies }: ChangeSummary, disturbs: readonly number[]) {
  const disturbed = new Set(disturbs);
  const isDisturbed = (hash: number): boolean => disturbed.has(hash);
  const positions = relies.flatMap((hash, position) => (isDisturbed(hash) ? position : []));
  return new Map(
    files.map(({ path, lookups: [start, end], contested }) => [
      path,
      {
        isExposed:
          positions.some((position) => position >= start && position < end) ||
          hashesOfFile(path).some(isDisturbed),
        isContested: contested.some(isDisturbed),
      },
    ]),
  );
}
