/** Explains conflicts of the report, with the source lines of both sides. */

import { type Analysis, analyzeBranches } from "../../analysis/analyze.ts";
import { type AnalyzedBranch, gapsOf } from "../../analysis/analyzed-branch.ts";
import type { UndecidedPath } from "../../analysis/base/base-status.ts";
import { checkBranchesExist } from "../../analysis/branches/select-branches.ts";
import { findingOf } from "../../analysis/report/describe-finding.ts";
import type { Clash } from "../../analysis/semantic/clash.ts";
import { TrialMerges } from "../../analysis/trial-merges.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import { REPORT_BRANCHES_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { Problem } from "../../util/problem.ts";
import { ConflictQuoter } from "./conflict-quoter.ts";
import type { Collisions, Conflict } from "./conflict-schema.ts";
import type { AnalysisRequest } from "./request.ts";

const FILES_QUOTED_MAX = 20;
const COLLISIONS_QUOTED_MAX = 50;

/** What the analysis found between two branches, or between the base and one branch. */
interface FoundConflict {
  /** The left side of the clashes, then the right. */
  readonly heads: readonly [BranchHead, BranchHead];
  /** The branch that is merged into the base first, unless the base itself is a side. */
  readonly first?: AnalyzedBranch;
  readonly second: AnalyzedBranch;
  readonly paths: readonly string[];
  readonly clashes: readonly Clash[];
  readonly unknown: readonly (UndecidedPath | undefined)[];
}

export async function* explainConflict(
  repo: RepoReader,
  config: RepoConfig,
  { left, right, base }: AnalysisRequest & { kind: "conflict" },
): Work<Conflict> {
  checkBranchesExist(repo.listing, [left], "left");
  checkBranchesExist(repo.listing, [right], "right");
  const analysis = yield* analyzeBranches(repo, config, { base, branches: [left, right] }, 2);
  const omission = analysis.omitted.find(({ name }) => name === left || name === right);
  if (omission) throw new Problem(422, "branch_omitted", `${omission.name} is not compared. ${omission.why}`);
  return yield* quoteConflict(repo, analysis, left);
}

/** Quotes every conflict of one branch, with the base and with each other branch. That branch is the left side. */
export async function* explainCollisions(
  repo: RepoReader,
  config: RepoConfig,
  { branch: name, base }: AnalysisRequest & { kind: "collisions" },
): Work<Collisions> {
  checkBranchesExist(repo.listing, [name], "branch");
  const analysis = yield* analyzeBranches(repo, config, { base, around: name }, REPORT_BRANCHES_MAX);
  const branch = analysis.branches.find((each) => each.name === name);
  if (!branch) {
    const why =
      analysis.omitted.find((each) => each.name === name)?.why ??
      "It is the base, or the settings leave it out.";
    throw new Problem(422, "branch_omitted", `${name} is not compared. ${why}`);
  }
  const pairs = analysis.pairs.filter(
    ({ merge, clashes }) => merge.result === "conflict" || clashes.length > 0,
  );
  const parts = [
    ...(branch.conflicts.length + branch.withBase.clashes.length > 0
      ? [{ branches: [branch], pairs: [] }]
      : []),
    ...pairs.map((pair) => ({ branches: [], pairs: [pair] })),
  ];
  const conflicts: Conflict[] = [];
  for (const part of parts.slice(0, COLLISIONS_QUOTED_MAX))
    conflicts.push(yield* quoteConflict(repo, { ...analysis, ...part }, name));
  const undecided = [
    { rival: analysis.base, unknown: branch.unknown },
    ...analysis.pairs.map(({ left, right, merge }) => ({
      rival: left.name === name ? right : left,
      unknown: merge.unknown,
    })),
  ].flatMap(({ rival, unknown }) =>
    unknown ? { with: rival.name, path: displayPath(unknown.path), why: unknown.why } : [],
  );
  return { conflicts, conflictsOmitted: parts.length - conflicts.length, undecided };
}

/** `analysis` holds one pair, or else one branch. `left` names the side that is shown first. */
async function* quoteConflict(repo: RepoReader, analysis: Analysis, left: string): Work<Conflict> {
  const conflict = conflictIn(analysis);
  const { heads, paths, clashes } = conflict;
  const sides = heads[0].name === left ? heads : heads.toReversed();

  const quoted = yield* repo.runEach("quoting conflicts", paths.slice(0, FILES_QUOTED_MAX), (path) =>
    quoteFile(new TrialMerges(repo, analysis.base), conflict, sides, path),
  );
  const findings = yield* repo.runEach("quoting findings", clashes, (clash) => ({
    ...findingOf(clash, heads[0].name, heads[1].name),
    sides: sides.map((head) =>
      new ConflictQuoter(repo.objects).around(head, head === heads[0] ? clash.left : clash.right),
    ),
  }));
  const unknowns = conflict.unknown.flatMap((unknown) =>
    unknown ? { path: displayPath(unknown.path), why: unknown.why } : [],
  );
  return {
    base: analysis.base.name,
    left: { name: left, sha: sides[0].sha },
    right: { name: sides[1].name, sha: sides[1].sha },
    files: paths.map((path, index) => ({
      path: displayPath(path),
      ...(quoted[index] ?? { places: [], placesOmitted: 0 }),
    })),
    findings,
    unknown: [...new Map(unknowns.map((unknown) => [JSON.stringify(unknown), unknown])).values()],
  };
}

function conflictIn({ base, branches, pairs: [pair] }: Analysis): FoundConflict {
  const [left, right] = pair ? [pair.left, pair.right] : branches;
  if (!right) {
    const { conflicts: paths, withBase, unknown } = left;
    return {
      heads: [base, left],
      second: left,
      paths,
      clashes: withBase.clashes,
      unknown: [unknown, ...gapsOf(left)],
    };
  }
  const [first, second] = left.merge === "clean" ? [left, right] : [right, left];
  return {
    heads: [left, right],
    first,
    second,
    paths: pair?.merge.paths ?? [],
    clashes: pair?.clashes ?? [],
    unknown: [pair?.merge.unknown, ...(pair?.gaps ?? []), ...gapsOf(left), ...gapsOf(right)],
  };
}

/**
 * Quotes a file's conflicts. It repeats the merge that found them, to learn which three trees were merged.
 */
function quoteFile(
  trial: TrialMerges,
  { first, second }: FoundConflict,
  sides: readonly BranchHead[],
  path: string,
) {
  const tip = first ? trial.after(first) : trial.base;
  const merged = trial.merge(tip, second);
  if (merged.result === "unknown") return undefined;
  const mergeSides = sides.map((head) => ({ head, tree: head === second ? second.tree : tip.tree }));
  return new ConflictQuoter(trial.objects).conflictsIn(path, merged.ancestor, tip.tree, mergeSides);
}
