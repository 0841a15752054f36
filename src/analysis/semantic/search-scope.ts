/**
 * Tells from the change sets which files of a merge can hold a clash. The others are neither parsed nor judged, for the
 * same reason that two branches which do not overlap are never merged.
 */
import type { Use } from "../../symbols/facts.ts";
import { containsAnyWord } from "../../symbols/words.ts";
import { hashText } from "../../util/hash.ts";
import { fileKey, localsKey } from "./assertion-keys.ts";
import type { ChangeSet, ChangeSummary } from "./change-set.ts";
import type { MergeTrees, SideName } from "./merge-trees.ts";

export interface SearchScope {
  /** Whether the other side may have changed something on which the file, as `user` has it, relies. */
  isExposed(user: SideName, path: string, trees: MergeTrees): boolean;
  /** Whether both sides may have edited one function of the file, or added one name to it. */
  isContested(path: string): boolean;
  /** Takes the uses that the right side brings to the file, and leaves out those that are known to work in the merge. */
  unsettled?(path: string, uses: readonly Use[]): readonly Use[];
  /** Set if the left side's files need not even be listed, since none can rely on what the right side changes. */
  readonly sparesLeft?: boolean;
}

export function scopeOfPair(left: ChangeSummary, right: ChangeSummary): SearchScope {
  const sides = { left: exposureOf(left, right.disturbs), right: exposureOf(right, left.disturbs) };
  return {
    isExposed: (user, path) => sides[user].get(path)?.isExposed ?? true,
    isContested: (path) => sides.left.get(path)?.isContested ?? true,
  };
}

/** The left side has no change set, since it may be years of work. Its files are searched for the right side's words. */
function scopeByWords({ summary, words, details }: ChangeSet): SearchScope {
  const byPath = new Map(details.map((file) => [file.path, file]));
  const disturbed = new Set(summary.disturbs);
  const mentions = ({ files }: MergeTrees[SideName], path: string, wanted: readonly string[]): boolean => {
    const blob = files.entry(path)?.oid;
    return wanted.length > 0 && (!blob || containsAnyWord(files.objects, blob, wanted));
  };
  return {
    isExposed(user, path, trees) {
      if (user === "right" || mentions(trees.merged, path, words)) return true;
      if (trees.left.files.entry(path)?.oid === trees.merged.files.entry(path)?.oid) return false;
      const names = byPath.get(path)?.names;
      return (
        !names || ownHashesOf(path).some((hash) => disturbed.has(hash)) || mentions(trees.left, path, names)
      );
    },
    isContested: () => true,
    sparesLeft: words.length === 0,
  };
}

/** The left side is the base with other branches landed, of which those in `overlapping` meet this one. */
export function scopeOfLanding(changeSet: ChangeSet, overlapping: readonly ChangeSummary[]): SearchScope {
  const byWords = scopeByWords(changeSet);
  const own = exposureOf(
    changeSet.summary,
    overlapping.flatMap(({ disturbs }) => disturbs),
  );
  return {
    ...byWords,
    isExposed: (user, path, trees) =>
      user === "right" ? (own.get(path)?.isExposed ?? true) : byWords.isExposed(user, path, trees),
  };
}

/** The change set must have been read from this very merge, so that its verdicts hold there. */
export function scopeOfBaseMerge(changeSet: ChangeSet): SearchScope {
  const doubted = new Map(changeSet.details.map(({ path, doubted }) => [path, doubted]));
  return {
    ...scopeByWords(changeSet),
    unsettled: (path, uses) => doubted.get(path)?.map((index) => uses[index]) ?? uses,
  };
}

function exposureOf({ files, relies }: ChangeSummary, disturbs: readonly number[]) {
  const disturbed = new Set(disturbs);
  const isDisturbed = (hash: number): boolean => disturbed.has(hash);
  const firstDisturbed = relies.findIndex(isDisturbed);
  return new Map(
    files.map(({ path, lookups, contested }) => [
      path,
      {
        isExposed: (firstDisturbed >= 0 && firstDisturbed < lookups) || ownHashesOf(path).some(isDisturbed),
        isContested: contested.some(isDisturbed),
      },
    ]),
  );
}

function ownHashesOf(path: string): number[] {
  return [fileKey(path), localsKey(path)].map((key) => hashText(key));
}
