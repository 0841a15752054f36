/** Says a survey to a person. */

import { displayPath } from "../../git/path.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { type Classification, isOrdered, recommend } from "../../t2c/decisions.ts";
import { compareText, obtain } from "../../util/collections.ts";
import type { Analysis } from "../analyze.ts";
import { type AnalyzedBranch, gapsOf } from "../branch.ts";
import { findingOf } from "../finding.ts";
import { isBlindTo, orderingOf } from "../pair.ts";
import { type Classified, classifyPairs, otherOf } from "./classify.ts";
import { rehearseOrder } from "./order.ts";
import type { Report, ReportBranch, ReportPair } from "./schema.ts";

const HOT_FILES_MAX = 20;
const LISTED = new Set<Classification>([
  "semantic_conflict",
  "textual_conflict",
  "duplicate",
  "ordered_after",
]);

export async function* writeReport(
  repo: RepoReader,
  repository: string,
  survey: Analysis,
  prefer: readonly string[],
): Work<Report> {
  const { base, branches, omitted } = survey;
  const pairs = yield* classifyPairs(repo, survey);
  const pairsOf = new Map(branches.map((branch) => [branch, [] as Classified[]]));
  for (const pair of pairs) for (const branch of [pair.left, pair.right]) pairsOf.get(branch)?.push(pair);
  const blind = branches.filter((branch) => gapsOf(branch).length > 0);
  return {
    repository,
    base: { name: base.name, sha: base.sha },
    branches: [...pairsOf].map(([branch, own]) =>
      describeBranch(survey, branch, own, gapsOf(branch).length > 0 ? branches : blind),
    ),
    pairs: pairs.filter(({ classification }) => LISTED.has(classification)).map(describePair),
    order: yield* rehearseOrder(repo, base, pairsOf, prefer),
    hotFiles: yield* findHotFiles(repo, branches),
    omitted: [...omitted],
  };
}

/** `doubted` holds every branch with which its pair may be unknown for want of a parser. */
function describeBranch(
  { base }: Analysis,
  branch: AnalyzedBranch,
  pairs: readonly Classified[],
  doubted: readonly AnalyzedBranch[],
): ReportBranch {
  const classes = new Set(pairs.map(({ classification }) => classification));
  const examined = new Set([branch, ...pairs.map((pair) => otherOf(pair, branch))]);
  const semanticEvidence = gapsOf(branch).length > 0 ? "unknown" : "complete";
  const unread = doubted.find(
    (other) => !examined.has(other) && (isBlindTo(other, branch) || isBlindTo(branch, other)),
  );
  if (unread) classes.add("unknown");
  const { recommendation, reasons } = recommend({
    aheadBy: branch.aheadBy,
    behindBy: branch.behindBy,
    baseTextualMerge: branch.merge,
    baseSemanticConflict: branch.withBase.clashes.length > 0,
    semanticEvidence,
    hasChanges: branch.summary.changeCount > 0,
    pairs: classes,
    orderedAfter: pairs.some((pair) => laterOf(pair) === branch),
  });
  return {
    name: branch.name,
    headSha: branch.sha,
    committedAt: new Date(1000 * branch.time).toISOString(),
    mergeBaseSha: branch.mergeBase,
    treeSha: branch.tree,
    patchId: branch.patchId,
    pullRequests: [...(branch.pullRequests ?? [])],
    aheadBy: branch.aheadBy,
    behindBy: branch.behindBy,
    recommendation: branch.landed ? "stale" : recommendation,
    reasons,
    baseMerge: branch.merge,
    baseConflicts: branch.conflicts.map(displayPath),
    semanticEvidence,
    findings: branch.withBase.clashes.map((clash) => findingOf(clash, base.name, branch.name)),
    landed: branch.landed,
    unknown: unknownsOf(branch, pairs, unread),
  };
}

/** Its own doubts. Then one of each pair's, since that may be all that keeps it from being ready. */
function unknownsOf(
  branch: AnalyzedBranch,
  pairs: readonly Classified[],
  unread: AnalyzedBranch | undefined,
): ReportBranch["unknown"] {
  const own = [...(branch.unknown ? [branch.unknown] : []), ...gapsOf(branch)];
  const sharedGap = (other: AnalyzedBranch) =>
    gapsOf(branch).length > 0
      ? undefined
      : gapsOf(other).find(({ language }) => branch.summary.languages.includes(language));
  const doubts = pairs
    .filter(({ classification }) => classification === "unknown")
    .map((pair) => ({ other: otherOf(pair, branch), doubt: pair.merge.unknown ?? pair.gaps.at(0) }));
  const shared = [...doubts, ...(unread ? [{ other: unread, doubt: undefined }] : [])].flatMap(
    ({ other, doubt = sharedGap(other) }) =>
      doubt ? [{ path: doubt.path, why: `with ${other.name}: ${doubt.why}` }] : [],
  );
  const distinct = new Map(
    [...own, ...shared].map(({ path, why }) => [`${path}\0${why}`, { path: displayPath(path), why }]),
  );
  return [...distinct.values()];
}

function describePair(pair: Classified): ReportPair {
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

function laterOf(pair: Classified): AnalyzedBranch | undefined {
  return isOrdered(orderingOf(pair)) ? pair.needs[0].later : undefined;
}

/** The files that the most unlanded branches change. */
async function* findHotFiles(
  repo: RepoReader,
  branches: readonly AnalyzedBranch[],
): Work<Report["hotFiles"]> {
  const { objects } = repo;
  const files = new Map<string, Report["hotFiles"][number]>();
  const open = branches.filter(({ landed }) => !landed);
  for (const [done, { mergeBase, tree }] of open.entries()) {
    const start = objects.commit(mergeBase).tree;
    for (const { path } of objects.withPassingTrees((trees) =>
      diffTrees(trees, start, tree, BRANCH_FILES_MAX),
    )) {
      obtain(files, path, () => ({ path: displayPath(path), branches: 0 })).branches++;
    }
    yield { stage: "counting files", done, total: open.length };
  }
  return [...files.values()]
    .filter((file) => file.branches > 1)
    .sort((a, b) => b.branches - a.branches || compareText(a.path, b.path))
    .slice(0, HOT_FILES_MAX);
}
