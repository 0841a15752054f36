/**
 * What a forge adds to the branches: the numbers of their pull requests, and the heads that come from forks.
 */

import type { PullHead } from "../../forge/forge.ts";
import { isOid, type Oid } from "../../git/object.ts";
import { HostRefusal } from "../../git/remote/errors.ts";
import type { Listing } from "../../git/remote/remote.ts";
import type { Work } from "../../jobs/work.ts";
import { PULL_REQUESTS_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { groupBy } from "../../util/collections.ts";

/** How many refused fetches may be spent on isolating the heads that a host will not send. */
const REFUSALS_MAX = 12;

/** Returns the heads of the pull requests from forks, each under the name `pull/<n>`. */
export function forksOf(config: RepoConfig): Map<string, Oid> {
  return new Map(
    pullsOf(config).flatMap((pull) =>
      !pull.branch && isOid(pull.sha) ? [[nameOfPull(pull), pull.sha]] : [],
    ),
  );
}

/** Keeps only what the analysis depends on, so that a new title or review does not repeat it. */
export function pullsForAnalysis(pulls: readonly PullHead[]): PullHead[] {
  return pulls.map(({ number, sha, branch }) => ({ number, sha: branch ? "" : sha, branch }));
}

/** Lists the heads from forks as branches. A real branch of the same name takes precedence. */
export function withForks(listing: Listing, config: RepoConfig): Listing {
  return { ...listing, branches: new Map([...forksOf(config), ...listing.branches]) };
}

/** Returns the numbers of the open pull requests, by branch name. */
export function pullNumbersOf(config: RepoConfig): Map<string, number[]> {
  const numbers = (pulls: PullHead[]): number[] =>
    [...new Set(pulls.map(({ number }) => number))].sort((a, b) => a - b).slice(0, PULL_REQUESTS_MAX);
  return new Map([...groupBy(pullsOf(config), nameOfPull)].map(([name, pulls]) => [name, numbers(pulls)]));
}

/**
 * Fetches the heads from forks. No branch reaches them, so a host may refuse one. A refused group is halved
 * and tried again, so that the others still arrive.
 */
export async function* fetchForks(repo: RepoReader, shas: readonly Oid[]): Work {
  const groups = shas.length > 0 ? [shas] : [];
  for (let group = groups.pop(), refusals = 0; group && refusals < REFUSALS_MAX; group = groups.pop()) {
    try {
      yield* repo.fetchHistory(group);
    } catch (error) {
      if (!(error instanceof HostRefusal)) throw error;
      refusals++;
      if (group.length > 1) groups.push(group.slice(0, group.length >> 1), group.slice(group.length >> 1));
    }
  }
}

function pullsOf({ pulls }: RepoConfig): readonly PullHead[] {
  return typeof pulls === "object" ? pulls : [];
}

/** Returns the name under which a pull request's head is compared. */
export function nameOfPull({ branch, number }: PullHead): string {
  return branch ?? `pull/${number}`;
}
