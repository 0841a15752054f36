/** Finds the branches whose work reached the base by a squash or a cherry-pick, and was not reverted. */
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

/** The parent of a commit that has only one, and the trees before and after that commit. */
interface CommitChange {
  readonly parent: Oid;
  readonly before: Oid;
  readonly after: Oid;
}

export async function* findCherryPicked(
  repo: RepoReader,
  base: BranchHead,
  candidates: readonly PickCandidate[],
): Work<Set<BranchHead>> {
  const keyOf = ({ head }: PickCandidate): string => `picked ${base.sha} ${head.sha}`;
  for (const candidate of candidates) {
    if (!repo.memo.has(keyOf(candidate))) yield* signCommits(repo, base, candidate.head);
  }
  const picked = yield* repo.runEach(STAGE, candidates, (candidate) =>
    repo.memo.remember(keyOf(candidate), () => wasPicked(repo, base, candidate)),
  );
  return new Set(candidates.filter((_, index) => picked[index]).map(({ head }) => head));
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
  const { graph, objects } = repo;
  if (graph.note(position) === 0 && graph.soleParent(position) >= 0) {
    const { before, after } = changeAt(repo, position);
    const changes = objects.withUncachedTrees((trees) =>
      diffTrees(trees, before, after, BRANCH_FILES_MAX + 1),
    );
    graph.setNote(position, pathSignature(changes));
  }
  return graph.note(position);
}

function changeAt({ graph, objects }: RepoReader, position: number): CommitChange {
  const { tree, parents } = objects.commit(graph.table.oid(position));
  return { parent: parents[0], before: objects.commit(parents[0]).tree, after: tree };
}

function wasPicked(repo: RepoReader, base: BranchHead, { head, patch }: PickCandidate): boolean {
  const { objects } = repo;
  const alike = gainedCommits(
    repo,
    base,
    head,
    (position) => signatureAt(repo, position) === patch.signature,
  );
  const changes = alike.map((position) => changeAt(repo, position));
  objects.need(
    changes.flatMap(({ before, after }) => blobsOf(diffTrees(objects, before, after, BRANCH_FILES_MAX))),
  );
  const pick = changes.findIndex(({ before, after }) => samePatch(patchBetween(repo, before, after), patch));
  if (pick < 0) return false;
  const undoes = ({ before, after }: CommitChange): boolean =>
    patchBetween(repo, after, before)?.changedBytes === patch.changedBytes;
  return !changes.slice(0, pick).some(undoes) && !appliesAgain(repo, base, changes[pick], patch);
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

function samePatch(a: Patch | null, b: Patch): boolean {
  return a?.id === b.id && a.changedBytes === b.changedBytes;
}
