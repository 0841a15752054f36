/** Decides which status each open pull request should have, and words it. */

import { nameOfPull } from "../../analysis/branches/pull-requests.ts";
import type { GitBranch, GitReport } from "../../analysis/report/git-report.ts";
import { isConflict, listNames, subjectOfUnknown } from "../../analysis/report/wording.ts";
import type { OpenPull, PullHead } from "../../forge/forge.ts";
import { type CommitStatus, fitDescription, LINK_CHARACTERS_MAX } from "../../forge/statuses/statuses.ts";
import { isOid } from "../../git/object.ts";
import { groupBy } from "../../util/collections.ts";
import { count } from "../../util/wording.ts";

const WORST_FIRST = ["failure", "pending", "success"];

export interface WantedStatus extends PullHead {
  readonly status: CommitStatus;
}

export const STILL_WORKING = "working";

/** The report against one base, or why there is none: `STILL_WORKING`, or the code of a problem. */
export type ReportOrReason = GitReport | string;

interface Verdict extends Omit<CommitStatus, "url"> {
  /** The dashboard's page that shows the cause, below the repository's own address. */
  readonly page: string;
}

/**
 * Judges each pull request against the branch that it would be merged into. `home` is the address of the repository's
 * dashboard, if that is known.
 */
export function wantedStatuses(
  pulls: readonly OpenPull[],
  reportsByBase: ReadonlyMap<string, ReportOrReason>,
  home: string | undefined,
): WantedStatus[] {
  const all = pulls.map((pull): WantedStatus => {
    const { sha, state, description, page } = judgePull(pull, reportsByBase.get(pull.base) ?? STILL_WORKING);
    const url = home && [home + page, home].find(({ length }) => length <= LINK_CHARACTERS_MAX);
    return {
      number: pull.number,
      branch: pull.branch,
      sha,
      status: { state, description: fitDescription(description), url },
    };
  });
  // A status belongs to a commit, so pull requests that share their head share the worst of their verdicts.
  const rank = ({ status }: WantedStatus): number => WORST_FIRST.indexOf(status.state);
  return [...groupBy(all, ({ sha }) => sha).values()]
    .map((shared) => shared.sort((a, b) => rank(a) - rank(b) || a.number - b.number)[0])
    .filter(({ sha }) => isOid(sha));
}

/** For a moment after a push, a forge may list the old head. The verdict goes on the commit that was judged. */
function judgePull(pull: OpenPull, report: ReportOrReason): Verdict & { sha: string } {
  const pending = (description: string) =>
    ({ sha: pull.sha, state: "pending", description, page: "" }) as const;
  if (report === STILL_WORKING) return pending(`Branchyard is still comparing it with ${pull.base}.`);
  if (typeof report === "string")
    return pending(
      `Branchyard could not compare it (${report}), and keeps trying. "branchyard doctor" says what to fix.`,
    );
  const name = nameOfPull(pull);
  const branch = report.branches.find(
    (each) => each.name === name && (pull.branch || each.headSha === pull.sha),
  );
  if (branch) return { sha: branch.headSha, ...judgeBranch(report, branch) };
  const why = report.omitted.find((each) => each.name === name)?.why;
  return pending(
    `Not compared. ${why ?? 'The setting "branches" leaves it out, or the git host does not list it.'}`,
  );
}

function judgeBranch({ base, pairs }: GitReport, branch: GitBranch): Verdict {
  const { name, landed, baseMerge, baseConflicts, findings, broken, unknown } = branch;
  const ownPage = `?${new URLSearchParams({ q: name })}`;
  const conflictPage = `/conflict?${new URLSearchParams({ left: base.name, right: name, base: base.name })}`;
  const failure = (description: string, page = conflictPage): Verdict => ({
    state: "failure",
    description,
    page,
  });
  if (landed) return { state: "success", description: `Its work is already in ${base.name}.`, page: ownPage };
  if (baseConflicts.length > 0) return failure(`Conflicts with ${base.name} in ${listNames(baseConflicts)}.`);
  if (findings.length > 0)
    return failure(
      `${findings.length > 1 ? `${findings.length} breaks` : "Breaks"} when merged: ${findings[0].message}`,
    );
  if (broken.length > 0)
    return failure(`Broken at ${broken[0].path}:${broken[0].line}: ${broken[0].why}.`, ownPage);
  if (baseMerge !== "clean") {
    const description = `Its merge into ${base.name} cannot be decided at ${unknown[0].path}: ${unknown[0].why}.`;
    return { state: "pending", description, page: ownPage };
  }
  const rivals = pairs.filter((pair) => isConflict(pair) && (pair.left === name || pair.right === name));
  const sentences = [
    `Merges cleanly into ${base.name}.`,
    `Collides with ${rivals.length > 0 ? count(rivals.length, "open branch", "open branches") : "no open branch"}.`,
    ...(unknown.length > 0
      ? [`Not read: ${listNames(unknown.map(({ path }) => subjectOfUnknown(path)))}.`]
      : []),
  ];
  return { state: "success", description: sentences.join(" "), page: ownPage };
}
