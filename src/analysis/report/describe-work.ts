import { authorNameOf, subjectOf } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { shortened } from "../../util/wording.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import type { ReportBranch } from "./schema.ts";

const CHARACTERS_MAX = 200;
const MERGES_SKIPPED_MAX = 16;

/** Says what a branch is about and whose it is, for when no pull request does. */
export function describeWork(
  repo: RepoReader,
  branch: AnalyzedBranch,
): Pick<ReportBranch, "subject" | "author"> {
  const own = newestOwnCommit(repo, branch);
  const bytes = repo.objects.commitBytes(own ?? branch.sha);
  // A phase's branch is all merges.
  const subject = (!own && branch.card?.title) || subjectOf(bytes);
  return {
    subject: shortened(subject, CHARACTERS_MAX),
    author: shortened(authorNameOf(bytes), CHARACTERS_MAX),
  };
}

/** Passes over merges, since "Merge branch 'main'" says nothing of the work. */
export function newestOwnCommit(
  { objects, graph }: RepoReader,
  { sha, mergeBase }: Pick<AnalyzedBranch, "sha" | "mergeBase">,
): Oid | undefined {
  for (let commit = sha, skipped = 0; skipped <= MERGES_SKIPPED_MAX; skipped++) {
    const { parents } = objects.commit(commit);
    if (parents.length < 2) return commit !== sha && graph.contains(mergeBase, commit) ? undefined : commit;
    commit = parents[0];
  }
  return undefined;
}
