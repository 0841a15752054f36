/** Makes a train's commits, and pushes them. The same lineup always gives the same commits. */

import { compareWithBase } from "../../analysis/base/compare-with-base.ts";
import { newestOwnCommit } from "../../analysis/report/describe-work.ts";
import { heldAlone } from "../../analysis/report/hold-reasons.ts";
import { Rehearsal } from "../../analysis/report/rehearsal.ts";
import { analyzeSemantics } from "../../analysis/semantic/analyze-branch.ts";
import { isCardPath } from "../../board/load.ts";
import { oneLine } from "../../board/names.ts";
import { trainBranch } from "../../git/branch-name.ts";
import { writeCommit, writeSquash } from "../../git/commit.ts";
import { merge } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { basename, displayPath } from "../../git/path.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BOARD_CARDS_MAX, BRANCH_FILES_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { RepoWriter } from "../../repo/writer.ts";
import type { Lineup, MemberPlan, TrainMember, TrainRecord } from "./records.ts";

const SKIPS_CI =
  /\[\s*(?:skip[ -]ci|ci[ -]skip|no[ -]ci|skip actions|actions skip)\s*\]|\*{3}NO_CI\*{3}|skip-checks:/gi;
const DIFFERENCES_MAX = 100;

export interface LineupPlan extends Pick<Lineup, "base" | "method"> {
  readonly members: readonly MemberPlan[];
}

/** Merges the members in this order, under the rules for text and for meaning. Stops before the first that cannot ride. */
export async function* rehearseLineup(repo: RepoReader, plan: LineupPlan): Work<TrainMember[]> {
  const base = yield* fetchBase(repo, plan);
  const heads = plan.members.map(({ name, headSha }) => repo.head(name, headSha));
  const compared = yield* compareWithBase(repo, base, heads);
  const branches = yield* repo.runEachInSteps("reading source", compared, (each) =>
    analyzeSemantics(repo, base, each, true),
  );
  const rehearsal = new Rehearsal(repo, base);
  let size = 0;
  for (const branch of branches) {
    if (heldAlone(branch, base, []) ?? (yield* rehearsal.land(branch))) break;
    size++;
  }
  return (yield* build(repo, { ...plan, members: plan.members.slice(0, size) })).members;
}

/** Creates a train's branch. Returns false if somebody has made another of that name. */
export async function* pushTrain(writer: RepoWriter, train: TrainRecord): Work<boolean> {
  const branch = trainBranch(train.number);
  const tip = writer.tipOf(branch);
  if (tip) return tip === train.headSha;
  const { objects, members } = yield* build(writer.repo, train);
  // An upgrade may have changed how the commits are made.
  if (members.at(-1)?.commit !== train.headSha) return false;
  return (await writer.advance(branch, objects, train.headSha)) === "pushed";
}

/**
 * Returns the commit that lands the train on the present base, or `undefined` if there is none with the tested code.
 * It is the train's head, unless cards have changed on the base since.
 */
export async function* landingOf(
  writer: RepoWriter,
  train: TrainRecord,
): Work<{ objects: Objects; commit: Oid } | undefined> {
  const { repo, base } = writer;
  const tested = yield* build(repo, train);
  if (tested.members.at(-1)?.commit !== train.headSha) return undefined;
  if (base.sha === train.base.sha) return { objects: tested.objects, commit: train.headSha };
  const { objects, members } = yield* build(repo, { ...train, base }, tested.objects);
  const last = members[train.members.length - 1];
  const isTested = last && codeDifferences(writer, objects, train.tree, last.tree).length === 0;
  return isTested ? { objects, commit: last.commit } : undefined;
}

/** Returns the first paths at which two trees differ, other than the cards of a board that lies on the base. */
export function codeDifferences(
  { config, base, boardRef }: RepoWriter,
  objects: Objects,
  a: Oid,
  b: Oid,
): string[] {
  return diffTrees(objects, a, b, 2 * BOARD_CARDS_MAX + DIFFERENCES_MAX)
    .filter(({ path }) => boardRef.name !== base.name || !isCardPath(path, config.boardDir))
    .slice(0, DIFFERENCES_MAX)
    .map(({ path }) => displayPath(path));
}

/** Returns the one entry whose files a log names, if there is only one. */
export async function* suspectIn(
  repo: RepoReader,
  train: TrainRecord,
  log: string,
): Work<number | undefined> {
  const { objects, members } = yield* build(repo, train);
  const named = new Set(log.split(/[\s:()[\]"'`,]+/).map((word) => basename(word.replace(/\.$/, ""))));
  const suspects = members.filter(({ tree }, index) => {
    const before = members[index - 1]?.tree ?? objects.commit(train.base.sha).tree;
    const paths = diffTrees(objects, before, tree, BRANCH_FILES_MAX).map(({ path }) => displayPath(path));
    return paths.some((path) => /[./]/.test(path) && named.has(basename(path)));
  });
  return suspects.length === 1 ? suspects[0].entry : undefined;
}

/** Writes one commit for each member, up to the first that does not merge cleanly. */
export async function* build(
  repo: RepoReader,
  plan: LineupPlan,
  objects = repo.objects.scratch(),
): Work<{ objects: Objects; members: TrainMember[] }> {
  const base = yield* fetchBase(repo, plan);
  const members: TrainMember[] = [];
  for (const member of plan.members) {
    const { commit: parent, tree: ours } = members.at(-1) ?? { commit: base.sha, tree: base.tree };
    const tip = {
      name: base.name,
      tree: ours,
      commits: [base.sha, ...members.map(({ headSha }) => headSha)],
    };
    const head = repo.head(member.name, member.headSha);
    const merged = yield* repo.runOne("merging", () => merge(objects, repo.graph, tip, head));
    if (merged.result !== "clean") break;
    const { tree } = merged;
    const [title, nowMs] = [withoutSkipMarkers(member.title) || member.name, member.atMs];
    const commit =
      plan.method === "squash"
        ? writeSquash(objects, authoredCommit(repo, base, head), { tree, parent, message: title, nowMs })
        : writeCommit(objects, tree, [parent, head.sha], `Merge ${member.name}\n\n${title}`, {
            name: "Branchyard",
            nowMs,
          });
    members.push({ ...member, commit, tree });
  }
  return { objects, members };
}

async function* fetchBase(repo: RepoReader, { base, members }: LineupPlan): Work<BranchHead> {
  yield* repo.fetchHistory([base.sha, ...members.map(({ headSha }) => headSha)]);
  return repo.head(base.name, base.sha);
}

function authoredCommit(repo: RepoReader, base: BranchHead, { sha }: BranchHead): Uint8Array {
  return repo.objects.commitBytes(newestOwnCommit(repo, { sha, mergeBase: base.sha }) ?? sha);
}

/** A space takes a marker's place, and the rest is looked at again, since taking one out may make another. */
function withoutSkipMarkers(title: string): string {
  const cleaned = oneLine(title.replace(SKIPS_CI, " "));
  return cleaned === title ? title : withoutSkipMarkers(cleaned);
}
