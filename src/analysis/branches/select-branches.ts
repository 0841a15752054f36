/** Chooses the base and the branches to compare with it, and fetches their history. */

import { COMPACTOR_BRANCHES, CONFIG_BRANCHES, trainNumberOf } from "../../git/branch-name.ts";
import { isOwnCommit } from "../../git/commit.ts";
import { globMatcher } from "../../git/glob.ts";
import type { Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import type { Listing } from "../../git/remote/remote.ts";
import type { Work } from "../../jobs/work.ts";
import { findBase, quoteSomeBranches } from "../../repo/base.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { compareText } from "../../util/collections.ts";
import { Problem } from "../../util/problem.ts";
import type { AnalysisOptions } from "../options.ts";
import { type Omission, unrelatedOmission } from "./omission.ts";
import { fetchForks, forksOf } from "./pull-requests.ts";
import { checkRepositorySize } from "./repository-size.ts";

export interface BranchSelection {
  readonly base: BranchHead;
  /** The branch with the newest commit comes first. */
  readonly heads: readonly BranchHead[];
  readonly omitted: readonly Omission[];
}

export async function* selectBranches(
  repo: RepoReader,
  config: RepoConfig,
  options: AnalysisOptions,
  limit: number,
): Work<BranchSelection> {
  const { listing } = repo;
  const [baseName, baseSha] = findBase(listing, options.base ?? config.base);
  checkBranchesExist(listing, options.branches ?? [], "branches");
  const isCandidate = candidateTest(config, baseName);
  const asked = options.branches && new Set(options.branches);
  const omitted: Omission[] = [];
  if (typeof config.pulls === "string")
    omitted.push({ name: "pull/*", why: `Pull requests could not be listed. ${config.pulls}` });
  const listed: [string, Oid][] = [];
  for (const [name, sha] of listing.branches) {
    if (name === baseName || (asked && !asked.has(name))) continue;
    if (!isCandidate(name)) {
      if (asked) omitted.push({ name, why: "The repository's settings leave it out." });
    } else if (displayPath(name) === name) listed.push([name, sha]);
    else omitted.push({ name: displayPath(name), why: "Its name is not UTF-8." });
  }

  const forks = forksOf(config);
  const shas = (fromForks: boolean): Oid[] =>
    listed.filter(([name]) => forks.has(name) === fromForks).map(([, sha]) => sha);
  yield* repo.fetchHistory([baseSha, ...shas(false)], "if few");
  const base = repo.head(baseName, baseSha);
  yield* checkRepositorySize(repo, base);
  yield* fetchForks(repo, shas(true));
  const { graph } = repo;
  for (const [name, sha] of listed)
    if (!graph.has(sha)) omitted.push({ name, why: "The git host would not send its commit." });
  const newestFirst = listed
    .filter(([name, sha]) => graph.has(sha) && !isTrain(repo, name, sha))
    .map(([name, sha]) => ({ name, sha, time: graph.time(sha) }))
    .sort((a, b) => b.time - a.time || compareText(a.name, b.name));
  const heads: BranchHead[] = [];
  for (const { name, sha } of newestFirst) {
    if (heads.length === limit) {
      omitted.push({
        name,
        why: `Only the ${limit.toLocaleString("en")} branches with the newest commits are compared.`,
      });
      continue;
    }
    if (graph.mergeBases([baseSha], [sha]).length > 0) heads.push(repo.head(name, sha));
    else omitted.push(unrelatedOmission(name, baseName));
    yield { stage: "reading history", done: heads.length, total: Math.min(limit, listed.length) };
  }
  return { base, heads, omitted };
}

/** A train holds only the work of other branches, so comparing it would say everything twice. */
function isTrain({ objects }: RepoReader, name: string, sha: Oid): boolean {
  return trainNumberOf(name) !== undefined && isOwnCommit(objects.commitBytes(sha));
}

/** Refuses names that the remote does not have. `parameter` is the request's name for the list. */
export function checkBranchesExist(listing: Listing, names: readonly string[], parameter: string): void {
  const absent = names.filter((name) => !listing.branches.has(name));
  if (absent.length === 0) return;
  const detail = `${parameter} names ${quoteSomeBranches(absent)}, which the remote does not have. Check the spelling, or push it first.`;
  throw new Problem(422, "branch_not_found", detail);
}

/** Returns a test of whether the repository's settings let a branch be compared. */
function candidateTest(
  { include, exclude, boardBranch, hasCompaction }: RepoConfig,
  base: string,
): (name: string) => boolean {
  const included = include.map(globMatcher);
  const excluded = [...exclude, COMPACTOR_BRANCHES, ...(hasCompaction ? [CONFIG_BRANCHES] : [])].map(
    globMatcher,
  );
  const board = boardBranch ?? base;
  return (name) =>
    name !== board && included.some((test) => test(name)) && !excluded.some((test) => test(name));
}
