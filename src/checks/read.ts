/** Reads the checks of commits from both of their sources: those posted to the service, and the forge's. */
import type { Check } from "../forge/forge.ts";
import type { Oid } from "../git/object.ts";
import { isProblem } from "../util/problem.ts";

export interface PostedChecks {
  readonly checks: readonly Check[];
  /** When the commit was first seen. The grace period and the timeout both run from then. */
  readonly seenMs: number;
}

export interface CommitChecks extends PostedChecks {
  /** Why the forge could not be read. `checks` then holds only the posted ones. */
  readonly unreadable?: string;
}

export interface CheckSources {
  /** Returns the checks that were posted for each commit, in the order of `shas`. */
  posted(shas: readonly Oid[]): Promise<PostedChecks[]>;
  /** Returns the forge's checks of a commit, or throws a `Problem`. */
  fromForge(sha: Oid): Promise<readonly Check[]>;
}

/** Returns the checks of each commit, in the order of `shas`. */
export async function readChecks(sources: CheckSources, shas: readonly Oid[]): Promise<CommitChecks[]> {
  if (shas.length === 0) return [];
  const commits: CommitChecks[] = [];
  for (const [index, posted] of (await sources.posted(shas)).entries()) {
    try {
      commits.push({ ...posted, checks: [...posted.checks, ...(await sources.fromForge(shas[index]))] });
    } catch (error) {
      if (!isProblem(error)) throw error;
      commits.push({ ...posted, unreadable: error.message });
    }
  }
  return commits;
}

/** Whether any of these commits has a check. Returns `undefined` if the forge fails before one is found. */
export async function anyHasChecks(
  sources: CheckSources,
  shas: readonly Oid[],
): Promise<boolean | undefined> {
  for (const sha of shas) {
    const [{ checks, unreadable }] = await readChecks(sources, [sha]);
    if (checks.length > 0) return true;
    if (unreadable) return undefined;
  }
  return false;
}
