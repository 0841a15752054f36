/** Reads the state of one phase from the repository. */

import { baseStatusOf } from "../../analysis/base/base-status.ts";
import { compareWithBase } from "../../analysis/base/compare-with-base.ts";
import type { Board, Card, CardFile } from "../../board/board.ts";
import { readCard } from "../../board/card.ts";
import { cardText, filesIn, stageFolders } from "../../board/load.ts";
import { phaseBranch, taskBranch } from "../../board/names.ts";
import { requireCard } from "../../board/requests.ts";
import type { Oid } from "../../git/object.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BOARD_CARDS_MAX } from "../../limits.ts";
import { firstParents, recentCommits } from "../../repo/history.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { BranchTip, RepoWriter } from "../../repo/writer.ts";
import { Problem } from "../../util/problem.ts";
import { asOwnPhase } from "./alone.ts";
import {
  type GitState,
  type GitStateRequest,
  isOpen,
  isSettled,
  LOOKAHEAD_MEMBERS,
  type Member,
} from "./git-state.ts";
import { readLog } from "./log.ts";
import { findObstacle } from "./merge-branch.ts";

export async function* readGitState(
  writer: RepoWriter,
  { phase, live, ended, lastTip, seenLanded, startsAlone }: GitStateRequest,
): Work<Omit<GitState, "listingId">> {
  const { repo, base } = writer;
  const board = yield* writer.board();
  const own = requireCard(board, phase);
  const isAlone = !own.phase && (!!own.ownLog || !!startsAlone);
  const card = isAlone ? asOwnPhase(own) : own;
  if (!card.phase)
    throw new Problem(
      409,
      "not_a_phase",
      `Card ${phase} is not a phase. Give it **Type:** Phase and a ## Cards list.`,
    );
  const { state, stateEntry } = readLog(card.phase.log);
  const isFinished = state === "finished";
  const branch = !isAlone ? phaseBranch(card) : isFinished ? taskBranch(card) : base.name;
  const tip = writer.tipOf(branch);
  const cards = [...new Set([...card.members, ...live])].flatMap(
    (number) => board.memberOf(card, number) ?? [],
  );
  yield* repo.fetchHistory(
    [base.sha, tip, ...cards.map((each) => writer.tipOf(taskBranch(each)))].flatMap((sha) => sha ?? []),
  );

  const all = yield* repo.runEach("reading branches", cards, (each) =>
    readMember(writer, each, { name: branch, sha: tip }, ended.includes(each.number)),
  );
  const members = all.filter((member) => card.members.includes(member.card.number));
  const outsideDependencies = new Set(
    members.flatMap((member) => member.card.dependsOn).filter((number) => !card.members.includes(number)),
  );

  const openRef = tip && isOpen(card) ? { name: branch, sha: tip } : undefined;
  const stale = !!openRef && isStale(writer, board, openRef.sha);
  const baseObstacle =
    stale && (isFinished || state === "running")
      ? yield* repo.runOne("merging", () => findObstacle(repo, openRef, base, "catch-up"))
      : null;
  return {
    base,
    boardSha: writer.boardRef.sha,
    boardDir: board.dir,
    card,
    branch,
    tip,
    isAlone,
    stale,
    baseObstacle: baseObstacle ?? undefined,
    reopened:
      isFinished &&
      card.stage === "in-progress" &&
      (isAlone || (yield* cameWithEntry(writer, board, card, stateEntry))),
    landed:
      isFinished && (isOpen(card) || !seenLanded) ? yield* howLanded(writer, branch, tip ?? lastTip) : null,
    members: openRef ? yield* withObstacles(repo, openRef, members) : members,
    formerMembers: all.filter((member) => !members.includes(member)),
    metDependencies: [...outsideDependencies].filter((number) => isDone(writer, board, number)),
    recentBase: recentCommits(repo, base.sha),
    workflow: writer.runnerWorkflow(),
  };
}

function readMember(
  writer: RepoWriter,
  card: Card,
  phase: { name: string; sha?: Oid },
  runHasEnded: boolean,
): Member {
  const { repo } = writer;
  const branch = taskBranch(card);
  const tip = writer.tipOf(branch);
  if (!tip) return { card, branch, contained: false };
  const { theirs, mergeBases } = repo.graph.diverge([phase.sha ?? writer.base.sha], [tip]);
  const member = { card, branch, tip, contained: !!phase.sha && theirs === 0 };
  if (theirs === 0) return { ...member, isOnPhaseLine: !!phase.sha && isFirstParentOf(repo, phase.sha, tip) };
  if (!runHasEnded) return member;
  if (mergeBases.length === 0) return { ...member, hasWork: true };
  const { merge, span } = baseStatusOf(
    repo,
    repo.head(phase.name, phase.sha ?? writer.base.sha),
    repo.head(branch, tip),
  );
  // `span` holds the trees before and after the merge.
  return { ...member, hasWork: merge !== "clean" || span[0] !== span[1] };
}

/** Whether `commit` is `tip`, or is reached from it through first parents alone. */
function isFirstParentOf({ graph }: RepoReader, tip: Oid, commit: Oid): boolean {
  // Parents have lower positions than their children.
  const wanted = graph.table.indexOf(commit);
  let position = graph.table.indexOf(tip);
  while (position > wanted) [position = -1] = graph.parents(position);
  return position === wanted;
}

/** Tries the merges of the next settled members, so that whoever reads the phase sees a conflict. */
async function* withObstacles(
  repo: RepoReader,
  phase: BranchTip,
  members: readonly Member[],
): Work<Member[]> {
  const next = members
    .filter(({ card, tip, contained }) => isSettled(card) && tip && !contained)
    .slice(0, LOOKAHEAD_MEMBERS);
  return yield* repo.runEach("merging", members, (member) => {
    const { branch: name, tip: sha } = member;
    const obstacle = sha && next.includes(member) && findObstacle(repo, phase, { name, sha }, "deliver");
    return obstacle ? { ...member, obstacle } : member;
  });
}

/** Whether the base has changed anything outside the board's folder since the phase branch last took it in. */
function isStale({ repo: { graph, objects }, base }: RepoWriter, { dir }: Board, tip: Oid): boolean {
  const [mergeBase] = graph.mergeBases([tip], [base.sha]);
  if (!mergeBase) return true;
  const [before, after] = [mergeBase, base.sha].map((sha) => objects.commit(sha).tree);
  const changes = diffTrees(objects, before, after, 2 * BOARD_CARDS_MAX + 1);
  return changes.length > 2 * BOARD_CARDS_MAX || changes.some(({ path }) => !path.startsWith(`${dir}/`));
}

async function* howLanded(
  { repo, base }: RepoWriter,
  branch: string,
  tip: Oid | undefined,
): Work<GitState["landed"]> {
  if (!tip || !repo.graph.has(tip) || repo.graph.mergeBases([tip], [base.sha]).length === 0) return null;
  const [compared] = yield* compareWithBase(repo, repo.head(base.name, base.sha), [repo.head(branch, tip)]);
  return compared.landed;
}

/** Whether the card with this number is in `done`, or was archived from there. */
function isDone(writer: RepoWriter, board: Board, number: string): boolean {
  const cards = board.withNumber(number);
  return (
    cards.length > 0 &&
    cards.every(
      (card) => (card.stage === "archive" ? fileBeforeMove(writer, board, card) : card)?.stage === "done",
    )
  );
}

/** Whether a phase's log had the entry at `index` already when its card was moved to its present stage. */
async function* cameWithEntry(writer: RepoWriter, board: Board, card: Card, index: number): Work<boolean> {
  const { repo } = writer;
  const file = fileBeforeMove(writer, board, card);
  if (!file) return false;
  const { phase } = yield* repo.runOne("reading cards", () => readCard(cardText(repo.objects, file.oid)));
  return (phase?.log.length ?? 0) > index;
}

/** Returns a card's file as it was before the card came to its present stage, or `null` if it was made there. */
function fileBeforeMove(
  { repo, boardRef }: RepoWriter,
  { dir }: Board,
  { number, path, stage }: Card,
): Pick<CardFile, "stage" | "oid"> | null {
  const { objects, memo } = repo;
  return memo.remember(`before move ${boardRef.sha} ${path}`, () => {
    for (const sha of firstParents(repo, boardRef.sha)) {
      const { tree } = objects.commit(sha);
      if (objects.entry(tree, path)) continue;
      const file = stageFolders(objects, tree, dir)
        .flatMap((folder) => filesIn(objects, folder))
        .find((each) => each.number === number);
      if (!file || !("stage" in file)) return null;
      if (file.stage !== stage) return { stage: file.stage, oid: file.oid };
    }
    return null;
  });
}
