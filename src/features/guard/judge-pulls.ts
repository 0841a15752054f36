/** Compares each open pull request with the branch that it would be merged into. */

import { nameOfPull } from "../../analysis/branches/pull-requests.ts";
import type { AnalysisOptions } from "../../analysis/options.ts";
import type { GitReport } from "../../analysis/report/git-report.ts";
import type { OpenPull } from "../../forge/forge.ts";
import { trainNumberOf } from "../../git/branch-name.ts";
import { groupBy } from "../../util/collections.ts";
import { isProblem, keepProblem } from "../../util/problem.ts";
import { type ReportOrReason, STILL_WORKING, type WantedStatus, wantedStatuses } from "./verdict.ts";

/** After this long the statuses become pending, so that no old success stands for more than a minute. */
const WAIT_MS = 40_000;

/** The repository's branches at one moment. */
export interface Comparer {
  hasBranch(name: string): boolean;
  /** Returns `undefined` if the report is not ready in time. */
  report(options: AnalysisOptions, waitMs: number): Promise<GitReport | undefined>;
}

export interface JudgePorts {
  /** The address of the repository's dashboard, if that is known. */
  readonly home: string | undefined;
  now(): number;
  listBranches(): Promise<Comparer>;
}

export interface Judgement {
  readonly wanted: readonly WantedStatus[];
  /** Unset if the repository's own base could not be analysed. */
  readonly base?: GitReport["base"];
}

/**
 * The report against the repository's own base covers all branches, and is the one that people ask for too. That
 * against any other base covers only the pull requests into it.
 */
export async function judgePulls(pulls: readonly OpenPull[], ports: JudgePorts): Promise<Judgement> {
  const endMs = ports.now() + WAIT_MS;
  const comparer = await ports.listBranches().catch(keepProblem);
  const reportOn = async (base?: string, names?: string[]): Promise<ReportOrReason> => {
    if (isProblem(comparer)) return comparer.code;
    const options = { base, branches: names?.filter(comparer.hasBranch) };
    const report = await comparer.report(options, Math.max(endMs - ports.now(), 0)).catch(keepProblem);
    return isProblem(report) ? report.code : (report ?? STILL_WORKING);
  };
  const usual = await reportOn();
  const base = typeof usual === "string" ? undefined : usual.base;
  const reports = new Map<string, ReportOrReason>();
  for (const [name, own] of groupBy(pulls, (pull) => pull.base))
    reports.set(name, !base || base.name === name ? usual : await reportOn(name, own.map(nameOfPull)));
  // The report leaves trains out, and a train writes its own statuses.
  const isTrain = ({ branch = "" }: OpenPull): boolean =>
    trainNumberOf(branch) !== undefined &&
    (typeof usual === "string" || !usual.branches.some(({ name }) => name === branch));
  const judged = pulls.filter((pull) => !isTrain(pull));
  return { wanted: wantedStatuses(judged, reports, ports.home), base };
}
