/** Turns an analysis into the part of the report that git and the semantic rules decide. */

import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { Classification } from "../../t2c/decisions.ts";
import type { Analysis } from "../analyze.ts";
import { gapsOf } from "../analyzed-branch.ts";
import { findBaseBreaks } from "../base/base-breaks.ts";
import { type ClassifiedPair, classifyPairs, laterOf } from "./classify-pairs.ts";
import { describeBase } from "./describe-base.ts";
import { describeBranch } from "./describe-branch.ts";
import { findingOf } from "./describe-finding.ts";
import { describeWork } from "./describe-work.ts";
import type { GitReport } from "./git-report.ts";
import { findHotFiles } from "./hot-files.ts";
import { rehearseOrder } from "./landing-order.ts";
import type { Report, ReportPair } from "./schema.ts";

const LISTED_CLASSIFICATIONS = new Set<Classification>([
  "semantic_conflict",
  "textual_conflict",
  "duplicate",
  "ordered_after",
]);

export async function* writeReport(
  repo: RepoReader,
  repository: string,
  analysis: Analysis,
  prefer: readonly string[],
): Work<GitReport> {
  const { base, branches, omitted } = analysis;
  const pairs = yield* classifyPairs(repo, analysis);
  const pairsOf = new Map(branches.map((branch) => [branch, [] as ClassifiedPair[]]));
  for (const pair of pairs) for (const branch of [pair.left, pair.right]) pairsOf.get(branch)?.push(pair);
  const withGaps = branches.filter((branch) => gapsOf(branch).length > 0);
  const { order, constraints } = yield* rehearseOrder(repo, base, pairsOf, prefer);
  return {
    repository,
    base: describeBase(base, analysis.semantic ? yield* findBaseBreaks(repo, base) : []),
    branches: [...pairsOf].map(([branch, own]) => ({
      ...describeBranch(analysis, branch, own, gapsOf(branch).length > 0 ? branches : withGaps),
      ...describeWork(repo, branch),
    })),
    pairs: pairs.filter(({ classification }) => LISTED_CLASSIFICATIONS.has(classification)).map(describePair),
    order: { ...order, ...sortPreferences(repo, analysis, prefer) },
    constraints,
    hotFiles: yield* findHotFiles(repo, branches),
    omitted: [...omitted],
  };
}

/** A name that cannot be preferred is no error, because a saved link must still work once its winner has landed. */
function sortPreferences(
  { listing }: RepoReader,
  { branches }: Analysis,
  prefer: readonly string[],
): Pick<Report["order"], "preferred" | "passedOver"> {
  const whyPassedOver = (name: string): string | undefined => {
    const branch = branches.find((one) => one.name === name);
    if (branch) return branch.landed ? "It has landed." : undefined;
    return listing.branches.has(name) ? "It was not compared." : "The remote has no such branch.";
  };
  const names = [...new Set(prefer)].map((name) => ({ name, why: whyPassedOver(name) }));
  return {
    preferred: names.flatMap(({ name, why }) => (why ? [] : [name])),
    passedOver: names.flatMap(({ name, why }) => (why ? [{ name, why }] : [])),
  };
}

function describePair(pair: ClassifiedPair): ReportPair {
  const { left, right, classification, merge, clashes } = pair;
  return {
    left: left.name,
    right: right.name,
    classification,
    after: laterOf(pair)?.name ?? null,
    paths: merge.paths.map(displayPath),
    findings: clashes.map((clash) => findingOf(clash, left.name, right.name)),
  };
}
