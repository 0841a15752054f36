/** Reads what git and the forge say of the queue and its trains. */

import { nameOfPull } from "../../analysis/branches/pull-requests.ts";
import { advise } from "../../analysis/next/advise.ts";
import type { GitReport } from "../../analysis/report/git-report.ts";
import type { Readiness } from "../../analysis/report/readiness.ts";
import type { Forge, OpenPull } from "../../forge/forge.ts";
import type { LandingApi } from "../../forge/landing/landing.ts";
import { trainBranch, trainNumberOf } from "../../git/branch-name.ts";
import type { Oid } from "../../git/object.ts";
import type { Work } from "../../jobs/work.ts";
import { firstParents, recentCommits } from "../../repo/history.ts";
import type { RepoWriter } from "../../repo/writer.ts";
import { build, codeDifferences } from "./build.ts";
import { mayHaveLanded } from "./decide.ts";
import type { QueueEntry, QueueState, TrainRecord } from "./records.ts";
import type { FoundLanding, QueuedBranch, QueueObservation } from "./snapshot.ts";

const LABELS_READ_MAX = 6;
/** How far back the base is searched for the commit that landed a train. */
const LANDING_COMMITS_MAX = 1000;

type GitFacts = Pick<
  QueueObservation,
  "base" | "sameBases" | "recentBase" | "currentBase" | "trainTips" | "landings"
>;

/** `merged` has the numbers of the trains whose pull requests the forge shows as merged. */
export async function* readTrainRefs(
  writer: RepoWriter,
  { lineup, trains }: QueueState,
  merged: readonly number[],
): Work<GitFacts> {
  const { repo, base } = writer;
  yield* repo.fetchHistory([base.sha]);
  const { objects, graph, listing } = repo;
  const hasBaseCode = (sha: Oid): boolean =>
    graph.contains(base.sha, sha) &&
    codeDifferences(writer, objects, objects.commit(sha).tree, objects.commit(base.sha).tree).length === 0;
  const landings: Record<number, FoundLanding> = {};
  for (const train of trains.filter(mayHaveLanded)) {
    const landing = yield* findLanding(writer, train, merged.includes(train.number));
    if (landing) landings[train.number] = landing;
  }
  const recentBase = recentCommits(repo, base.sha);
  return {
    base,
    sameBases: [base.sha, ...(lineup && hasBaseCode(lineup.base.sha) ? [lineup.base.sha] : [])],
    recentBase,
    currentBase: recentBase.filter(hasBaseCode),
    trainTips: Object.fromEntries(
      [...listing.branches].flatMap(([name, sha]) =>
        trainNumberOf(name) ? [[trainNumberOf(name), sha]] : [],
      ),
    ),
    landings,
  };
}

async function* findLanding(
  writer: RepoWriter,
  train: TrainRecord,
  isMerged: boolean,
): Work<FoundLanding | undefined> {
  const { repo, base } = writer;
  const { graph } = repo;
  const head = [train.landing?.commit, train.headSha].find((sha) => sha && graph.contains(base.sha, sha));
  if (!head && (!isMerged || base.sha === train.base.sha)) return undefined;
  const { objects } = graph.has(train.headSha) ? repo : yield* build(repo, train);
  const differencesAt = (sha: Oid): string[] =>
    codeDifferences(writer, objects, train.tree, objects.commit(sha).tree);
  const since: Oid[] = [];
  for (const sha of firstParents(repo, base.sha)) {
    if (sha === train.base.sha || (head && !graph.contains(sha, head))) break;
    if (since.unshift(sha) === LANDING_COMMITS_MAX) break;
  }
  // A squash or a rebase by the forge leaves only the tree to go by.
  const commit = (head ? since[0] : since.find((sha) => differencesAt(sha).length === 0)) ?? base.sha;
  const memberCommits: Oid[] = [];
  for (const sha of head ? firstParents(repo, head) : [])
    if (memberCommits.unshift(sha) === train.members.length) break;
  return { commit, differences: differencesAt(commit), memberCommits };
}

/** `tipOf` knows the heads from forks too. `needsApproval` says whether the base may ask for one. */
export function queuedBranches(
  entries: readonly QueueEntry[],
  gitReport: GitReport,
  readiness: Readiness,
  {
    pulls,
    tipOf,
    needsApproval,
    hasExactApprovals,
  }: {
    pulls: readonly OpenPull[];
    tipOf(name: string): Oid | undefined;
    needsApproval: boolean;
    hasExactApprovals: boolean;
  },
): QueueObservation["branches"] {
  const { constraints, omitted, base } = gitReport;
  // Whether a stack is queued whole is the queue's to say.
  const { branches } = advise(
    { ...gitReport, constraints: constraints.map((each) => ({ ...each, needs: [] })) },
    readiness,
  );
  const describe = (name: string): QueuedBranch | string | null => {
    const branch = branches.find((each) => each.name === name);
    if (!branch)
      return tipOf(name)
        ? (omitted.find((each) => each.name === name)?.why ?? 'The setting "branches" leaves it out.')
        : null;
    const own = pulls.filter((pull) => nameOfPull(pull) === name);
    const [first] = branch.pulls;
    return {
      headSha: branch.headSha,
      next: branch.next,
      checks: branch.checks,
      pulls: branch.pulls,
      title: first ? `${first.title} (#${first.number})` : branch.subject,
      needs: constraints.find((each) => each.name === name)?.needs ?? [],
      isFork: own.some((pull) => !pull.branch),
      hasExactApprovals,
      escapesApproval: needsApproval && own.length > 0 && own.every((pull) => pull.base !== base.name),
    };
  };
  return Object.fromEntries(entries.map(({ id, name }) => [id, describe(name)]));
}

/** Asks who labelled the pull requests that no entry stands for. The next pass asks about any that are left. */
export async function readLabels(
  landing: LandingApi,
  label: string,
  pulls: readonly OpenPull[],
  { entries }: QueueState,
): Promise<QueueObservation["labelled"]> {
  const isKnown = (pull: OpenPull): boolean =>
    entries.some(({ name, end, isUntold }) => name === nameOfPull(pull) && (!end || isUntold));
  const labelled = [];
  for (const pull of pulls
    .filter((each) => each.labels?.includes(label) && !isKnown(each))
    .slice(-LABELS_READ_MAX)) {
    const labelling = await landing.labelling(pull, label);
    if (labelling) labelled.push({ pull, labelling });
  }
  return labelled.sort((a, b) => a.labelling.id - b.labelling.id);
}

/** Asks how the trains' pull requests ended, of those that are no longer listed as open. */
export async function readEndedPulls(
  forge: Forge,
  pulls: readonly OpenPull[],
  { trains }: QueueState,
): Promise<Record<"merged" | "closed", number[]>> {
  const ends = { merged: [] as number[], closed: [] as number[] };
  for (const { number, pull, base, members } of trains.filter(mayHaveLanded)) {
    if (pull?.state !== "open" || pulls.some((open) => open.number === pull.number)) continue;
    const found = await forge.findPull(
      { head: trainBranch(number), base: base.name },
      members[0].atMs - 1000,
    );
    if (found && found.state !== "open") ends[found.state].push(number);
  }
  return ends;
}
