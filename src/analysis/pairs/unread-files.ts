/**
 * Tells which pairs a file that could not be read makes unknown. It does so only where it could meet a change
 * of the other branch, so that one syntax error does not send every branch to review.
 */
import { mapAll } from "../../git/errors.ts";
import type { Work } from "../../jobs/work.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { WORD_HASHES } from "../../symbols/words.ts";
import { getOrInsert } from "../../util/collections.ts";
import { hashText } from "../../util/hash.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { changeSetOf } from "../semantic/analyze-branch.ts";
import { fileKey } from "../semantic/assertion-keys.ts";
import { openTree } from "../semantic/context.ts";
import type { EvidenceGap } from "../semantic/gaps.ts";
import { TrialMerges } from "../trial-merges.ts";

type BranchesByHash = ReadonlyMap<number, readonly AnalyzedBranch[]>;

/** Whether an unread file of either branch could meet a change of the other. */
export function meetUnread(a: AnalyzedBranch, b: AnalyzedBranch): boolean {
  return shareUnreadLanguage(a, b) || !!a.unreadMeets?.has(b.name) || !!b.unreadMeets?.has(a.name);
}

/**
 * Gives each branch its `unreadMeets`: the others that change or import one of its unread files, or change a
 * name that the text of one holds.
 */
export async function* withUnreadMeets(
  repo: RepoReader,
  base: BranchHead,
  branches: readonly AnalyzedBranch[],
): Work<readonly AnalyzedBranch[]> {
  const withGaps = branches.filter(({ parsed, summary }) => parsed && summary.gaps.length > 0);
  if (withGaps.length === 0) return branches;
  const byFile = indexBy(branches, ({ summary }) => [...summary.relies, ...summary.wantHashes]);
  const byName = indexBy(branches, ({ summary }) => summary.nameHashes);
  const naming = branches.filter(({ summary }) => summary.nameHashes.length > 0);

  const meetsOf = (branch: AnalyzedBranch): Map<string, EvidenceGap> => {
    const isUndecided = (other: AnalyzedBranch) => other !== branch && !shareUnreadLanguage(branch, other);
    const { unread } = changeSetOf(repo, base, branch);
    const words = naming.some(isUndecided) ? wordsOf(repo, base, branch, unread) : [];
    const meets = new Map<string, EvidenceGap>();
    for (const [index, gap] of unread.entries()) {
      const held = words[index];
      const byText = held === null ? naming : (held ?? []).flatMap((hash) => byName.get(hash) ?? []);
      for (const other of new Set([...(byFile.get(hashText(fileKey(gap.path))) ?? []), ...byText]))
        if (!meets.has(other.name) && isUndecided(other)) meets.set(other.name, gap);
    }
    return meets;
  };
  const meets = new Map(
    yield* repo.runEach("reading source", withGaps, (branch) => [branch, meetsOf(branch)] as const),
  );
  return branches.map((branch) => ({ ...branch, unreadMeets: meets.get(branch) }));
}

/** Whether one branch changes source in a language in which the other's changes were not read. */
function shareUnreadLanguage({ summary: a }: AnalyzedBranch, { summary: b }: AnalyzedBranch): boolean {
  const covers = ({ unreadLanguages }: typeof a, { languages }: typeof a): boolean =>
    languages.some((language) => unreadLanguages === "all" || unreadLanguages.includes(language));
  return covers(a, b) || covers(b, a);
}

/** Returns the hashes of each file's words: `undefined` if it is deleted, and `null` if it may hold any. */
function wordsOf(
  repo: RepoReader,
  base: BranchHead,
  branch: AnalyzedBranch,
  files: readonly EvidenceGap[],
): (readonly number[] | null | undefined)[] {
  const trial = new TrialMerges(repo, base);
  const head = openTree(trial, branch.tree);
  // A file that the base has renamed has that path only in the merge.
  const needsMerge = branch.merge === "clean" && files.some(({ path }) => !head.isFile(path));
  const tree = needsMerge ? openTree(trial, trial.after(branch).tree) : head;
  return mapAll(files, ({ path }) => tree.read(path, WORD_HASHES));
}

function indexBy(
  branches: readonly AnalyzedBranch[],
  hashesOf: (branch: AnalyzedBranch) => readonly number[],
): BranchesByHash {
  const index = new Map<number, AnalyzedBranch[]>();
  for (const branch of branches)
    for (const hash of hashesOf(branch)) getOrInsert(index, hash, () => []).push(branch);
  return index;
}
