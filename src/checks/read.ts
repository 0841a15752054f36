/** Reads the checks of commits from both of their sources: those posted to the service, and the forge's. */
import { isOwnCheck } from "../forge/current-checks.ts";
import type { Check, RequiredCheck } from "../forge/forge.ts";
import type { Oid } from "../git/object.ts";
import { isProblem } from "../util/problem.ts";

/** A filter on paths may have kept CI from the base's tip, so one tested commit does not show all of it. */
const TESTED_COMMITS_WANTED = 2;

export interface PostedChecks {
  readonly checks: readonly Check[];
  /** When the commit was first seen. The grace period and the timeout both run from then. */
  readonly seenMs: number;
}

export interface CommitChecks extends PostedChecks {
  /** Why the forge could not be read. `checks` may then hold only the posted ones. */
  readonly unreadable?: string;
  readonly requiredByForge?: readonly RequiredCheck[];
}

export interface CheckSources {
  /** Returns the checks that were posted for each commit, in the order of `shas`. */
  posted(shas: readonly Oid[]): Promise<PostedChecks[]>;
  /** Returns the forge's checks of a commit, or throws a `Problem`. */
  fromForge(sha: Oid): Promise<readonly Check[]>;
  /** Returns the checks that the forge requires, or throws a `Problem`. Unset where they do not matter. */
  requiredByForge?(): Promise<readonly RequiredCheck[]>;
}

/** Returns the checks of each commit, in the order of `shas`. */
export async function readChecks(sources: CheckSources, shas: readonly Oid[]): Promise<CommitChecks[]> {
  if (shas.length === 0) return [];
  const commits: CommitChecks[] = [];
  for (const [index, posted] of (await sources.posted(shas)).entries()) {
    const { seenMs } = posted;
    const checks = posted.checks.filter(({ name }) => !isOwnCheck(name));
    try {
      checks.push(...(await sources.fromForge(shas[index])));
      commits.push({ checks, seenMs, requiredByForge: await sources.requiredByForge?.() });
    } catch (error) {
      if (!isProblem(error)) throw error;
      commits.push({ checks, seenMs, unreadable: error.message });
    }
  }
  return commits;
}

/**
 * Returns enough of the checks that ran on the base's commits, newest first, to show what tests the project. Returns
 * `undefined` if the forge fails before that is clear.
 */
export async function readBaseChecks(
  sources: CheckSources,
  shas: readonly Oid[],
): Promise<Check[] | undefined> {
  const tested: Check[][] = [];
  for (const sha of shas) {
    const [{ checks, unreadable }] = await readChecks(sources, [sha]);
    const ran = checks.filter(({ state }) => state !== "skipped");
    if (ran.length > 0) tested.push(ran);
    if (ran.some(({ service }) => !service)) break;
    if (unreadable) return undefined;
    if (tested.length === TESTED_COMMITS_WANTED) break;
  }
  return tested.flat();
}
