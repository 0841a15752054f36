/** Finds the branches whose work reached the base by a squash, a rebase or a cherry-pick, and was not reverted. */
import { merge } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import { blobsOf, type Patch } from "../../git/patch-id.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { patchBetween, pathSignature, type SignedPatch } from "./signed-patch.ts";

const STAGE = "looking for landed work";
const STEP_COMMITS = 64;

export interface PickCandidate {
  readonly head: BranchHead;
  readonly patch: SignedPatch;
}

/** A commit that has only one parent, with the trees before and after it. */
interface CommitChange {
  readonly commit: Oid;
  readonly parent: Oid;
  readonly before: Oid;
  readonly after: Oid;
}

/** The commit of the base that brought a branch's work in. */
export interface BasePick {
  readonly commit: Oid;
  /**
   * Whether that commit has the branch's own patch id. If not, it has the same changed lines as the branch or as its
   * last commit, and merging the branch there would have changed nothing.
   */
  readonly exact: boolean;
}

export async function* findCherryPicked(
  repo: RepoReader,
  base: BranchHead,
  candidates: readonly PickCandidate[],
): Work<Map<BranchHead, BasePick | null>> {
  const keyOf = ({ head }: PickCandidate): string => `picked ${base.sha} ${head.sha}`;
  for (const candidate of candidates) {
    if (!repo.memo.has(keyOf(candidate))) yield* signCommits(repo, base, candidate.head);
  }
  const picks = yield* repo.runEach(STAGE, candidates, (candidate) =>
    repo.memo.remember(keyOf(candidate), () => pickOf(repo, base, candidate)),
  );
  return new Map(candidates.map(({ head }, index) => [head, picks[index]]));
}

/**
 * Returns the graph positions of the base's commits since the branch forked, newest first, without merges.
 */
function gainedCommits(
  { graph }: RepoReader,
  base: BranchHead,
  head: BranchHead,
  wanted: (position: number) => boolean,
): number[] {
  const positions: number[] = [];
  graph.diverge([base.sha], [head.sha], (position, side) => {
    if (side === "ours" && wanted(position) && graph.soleParent(position) >= 0) positions.push(position);
  });
  return positions;
}

/** Stores each commit's path signature in the commit graph, so that it is computed only once. */
async function* signCommits(repo: RepoReader, base: BranchHead, head: BranchHead): Work {
  const unsigned = gainedCommits(repo, base, head, (position) => repo.graph.note(position) === 0);
  for (const [done, position] of unsigned.entries()) {
    if (done % STEP_COMMITS === 0) yield { stage: STAGE, done, total: unsigned.length };
    signatureAt(repo, position);
  }
}

function signatureAt(repo: RepoReader, position: number): number {
  const { graph } = repo;
  if (graph.note(position) === 0 && graph.soleParent(position) >= 0)
    graph.setNote(position, signatureOf(repo, changeAt(repo, position)));
  return graph.note(position);
}

function changeAt(repo: RepoReader, position: number): CommitChange {
  return changeOf(repo, repo.graph.table.oid(position));
}

function changeOf({ objects }: RepoReader, commit: Oid): CommitChange {
  const { tree, parents } = objects.commit(commit);
  return { commit, parent: parents[0], before: objects.commit(parents[0]).tree, after: tree };
}

function signatureOf({ objects }: RepoReader, { before, after }: CommitChange): number {
  return pathSignature(
    objects.withUncachedTrees((trees) => diffTrees(trees, before, after, BRANCH_FILES_MAX + 1)),
  );
}

function pickOf(repo: RepoReader, base: BranchHead, { head, patch }: PickCandidate): BasePick | null {
  const { objects, graph } = repo;
  const withSignature = (signature: number): CommitChange[] =>
    gainedCommits(repo, base, head, (position) => signatureAt(repo, position) === signature).map((position) =>
      changeAt(repo, position),
    );
  const likeWhole = withSignature(patch.signature);
  // A rebase leaves a copy of each commit in the base, and none with the whole patch.
  const last = objects.commit(head.sha).parents.length === 1 ? changeOf(repo, head.sha) : undefined;
  const likeLast =
    last && !graph.contains(base.sha, last.parent) ? withSignature(signatureOf(repo, last)) : [];
  const compared = [...likeWhole, ...likeLast, ...(last && likeLast.length > 0 ? [last] : [])];
  objects.need(
    compared.flatMap(({ before, after }) => blobsOf(diffTrees(objects, before, after, BRANCH_FILES_MAX))),
  );

  const exact = lastingPick(repo, base, likeWhole, patch, (found) => found.id === patch.id);
  if (exact) return { commit: exact, exact: true };
  const holdsAll = (_: Patch, { commit, after }: CommitChange): boolean => {
    const merged = merge(objects.scratch(), graph, { name: base.name, tree: after, commits: [commit] }, head);
    return merged.result === "clean" && merged.tree === after;
  };
  const lastPatch = last && likeLast.length > 0 && patchBetween(repo, last.before, last.after);
  const commit =
    lastingPick(repo, base, likeWhole, patch, holdsAll) ??
    (lastPatch && lastingPick(repo, base, likeLast, lastPatch, holdsAll));
  return commit ? { commit, exact: false } : null;
}

/** Returns the newest of `changes` that changes the same lines as `patch` and `fits`, unless it was reverted. */
function lastingPick(
  repo: RepoReader,
  base: BranchHead,
  changes: readonly CommitChange[],
  patch: Patch,
  fits: (found: Patch, change: CommitChange) => boolean,
): Oid | undefined {
  const pick = changes.findIndex((change) => {
    const found = patchBetween(repo, change.before, change.after);
    return found?.changedBytes === patch.changedBytes && fits(found, change);
  });
  if (pick < 0) return undefined;
  const undoes = ({ before, after }: CommitChange): boolean =>
    patchBetween(repo, after, before)?.changedBytes === patch.changedBytes;
  const isReverted = changes.slice(0, pick).some(undoes) || appliesAgain(repo, base, changes[pick], patch);
  return isReverted ? undefined : changes[pick].commit;
}

/**
 * Whether the whole patch can be picked onto the base again. That reveals a revert hidden in a larger commit.
 */
function appliesAgain(
  repo: RepoReader,
  base: BranchHead,
  { parent, after }: CommitChange,
  patch: Patch,
): boolean {
  const objects = repo.objects.scratch();
  const commits = [parent];
  const again = merge(objects, repo.graph, { ...base, commits }, { name: "pick", tree: after, commits });
  if (again.result !== "clean") return false;
  return (
    patchBetween({ objects, memo: repo.memo }, base.tree, again.tree)?.changedBytes === patch.changedBytes
  );
}
