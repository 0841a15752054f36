import type { Preview } from "../../analysis/report/schema.ts";
import { merge } from "../../git/merge/merge.ts";
import { isOid, type Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import { HostRefusal } from "../../git/remote/errors.ts";
import type { BlobFilter } from "../../git/remote/remote.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { isProblem, Problem } from "../../util/problem.ts";

/** Merges two branches or commits in memory, and reports the outcome without storing anything. */
export async function* previewMerge(repo: RepoReader, ours: string, theirs: string): Work<Preview> {
  const ourSha = resolveRevision(repo, "ours", ours);
  const theirSha = resolveRevision(repo, "theirs", theirs);
  yield* fetchCommits(repo, [ourSha, theirSha]);
  const { objects, graph } = repo;
  if (graph.mergeBases([ourSha], [theirSha]).length === 0) {
    return { result: "unknown", why: "The two share no history, so git would refuse to merge them." };
  }
  const merged = yield* repo.runOne("merging", () =>
    merge(objects.scratch(), graph, repo.head(ours, ourSha), repo.head(theirs, theirSha)),
  );
  if (merged.result === "unknown")
    return { result: "unknown", why: `${displayPath(merged.path)}: ${merged.why}.` };
  if (merged.result === "clean") return { result: "clean", treeSha: merged.tree };
  return { result: "conflict", paths: merged.paths.map(displayPath) };
}

function resolveRevision({ listing }: RepoReader, field: string, revision: string): Oid {
  const sha = listing.branches.get(revision) ?? listing.branches.get(revision.replace(/^refs\/heads\//, ""));
  if (sha) return sha;
  if (isOid(revision.toLowerCase())) return revision.toLowerCase();
  const detail = `${field} is "${revision}", and the remote has no such branch. Give a branch's name, or all 40 digits of a commit id.`;
  throw new Problem(422, "branch_not_found", detail);
}

async function* fetchCommits(repo: RepoReader, commits: readonly Oid[], filter?: BlobFilter): Work {
  const heads = new Set(repo.listing.branches.values());
  yield* repo.fetchHistory(commits.filter((sha) => heads.has(sha)));
  for (const sha of commits.filter((commit) => !repo.graph.has(commit))) {
    // Some hosts send a commit only as part of a branch that reaches it, so fall back to fetching them all.
    if (!(yield* tryFetch(repo, sha, filter))) yield* repo.fetchHistory([...heads]);
    if (repo.graph.has(sha)) continue;
    throw new Problem(
      422,
      "commit_not_found",
      `The remote has no commit ${sha}. Push it first, or check the id.`,
    );
  }
}

async function* tryFetch(repo: RepoReader, sha: Oid, filter?: BlobFilter): Work<boolean> {
  try {
    yield* repo.fetchHistory([sha], filter);
    return true;
  } catch (error) {
    // The id of a tree or a blob is fetched successfully, and then turns out not to be a commit.
    if (error instanceof HostRefusal || (isProblem(error) && error.code === "corrupt_object")) return false;
    throw error;
  }
}

/** Returns a reader for which `branch` is at the commit `sha`, if one is given. */
export async function* withHeadAt(repo: RepoReader, branch: string, sha: Oid | undefined): Work<RepoReader> {
  if (!sha) return repo;
  // A commit beside a known head has few files of its own, and they are about to be read, so one request brings both.
  const isNear = repo.graph.has(repo.listing.branches.get(branch) ?? sha);
  yield* fetchCommits(repo, [sha], isNear ? "blob:limit=1m" : undefined);
  return repo.withBranch(branch, sha);
}
