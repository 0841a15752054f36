import { merge } from "../git/merge/merge.ts";
import { isOid, type Oid } from "../git/object.ts";
import { displayPath } from "../git/path.ts";
import { HostRefusal } from "../git/remote/errors.ts";
import { Problem } from "../problem.ts";
import type { Work } from "../work.ts";
import type { Preview } from "./report/schema.ts";
import type { Workshop } from "./workshop.ts";

/** Merges two branches or commits, and keeps nothing of the result. */
export async function* previewMerge(workshop: Workshop, ours: string, theirs: string): Work<Preview> {
  const ourSha = resolve(workshop, "ours", ours);
  const theirSha = resolve(workshop, "theirs", theirs);
  yield* fetchCommits(workshop, [ourSha, theirSha]);
  const { objects, graph } = workshop;
  if (graph.mergeBases([ourSha], [theirSha]).length === 0) {
    return { result: "unknown", why: "The two share no history, so git would refuse to merge them." };
  }
  const merged = yield* workshop.one("merging", () =>
    merge(objects.scratch(), graph, workshop.head(ours, ourSha), workshop.head(theirs, theirSha)),
  );
  if (merged.result === "unknown")
    return { result: "unknown", why: `${displayPath(merged.path)}: ${merged.why}.` };
  if (merged.result === "clean") return { result: "clean", treeSha: merged.tree };
  return { result: "conflict", paths: merged.paths.map(displayPath) };
}

function resolve({ listing }: Workshop, field: string, revision: string): Oid {
  const sha = listing.branches.get(revision) ?? listing.branches.get(revision.replace(/^refs\/heads\//, ""));
  if (sha) return sha;
  if (isOid(revision.toLowerCase())) return revision.toLowerCase();
  const detail = `${field} is "${revision}", and the remote has no such branch. Give a branch's name, or all 40 digits of a commit id.`;
  throw new Problem(422, "branch_not_found", detail);
}

async function* fetchCommits(workshop: Workshop, commits: readonly Oid[]): Work {
  const heads = new Set(workshop.listing.branches.values());
  yield* workshop.fetchHistory(commits.filter((sha) => heads.has(sha)));
  for (const sha of commits.filter((commit) => !workshop.graph.has(commit))) {
    // Some hosts send only what a branch reaches, and only when asked for that branch.
    if (!(yield* tryFetch(workshop, sha))) yield* workshop.fetchHistory([...heads]);
    if (workshop.graph.has(sha)) continue;
    throw new Problem(
      422,
      "commit_not_found",
      `The remote has no commit ${sha}. Push it first, or check the id.`,
    );
  }
}

async function* tryFetch(workshop: Workshop, sha: Oid): Work<boolean> {
  try {
    yield* workshop.fetchHistory([sha]);
    return true;
  } catch (error) {
    // The id of a tree or a file is fetched, and then found not to be a commit.
    if (error instanceof HostRefusal || (error instanceof Problem && error.code === "corrupt_object"))
      return false;
    throw error;
  }
}
