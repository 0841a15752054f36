/** Whether a branch's work reached the base as a commit of its own, by a squash or a cherry-pick, and stayed. */
import { merge } from "../git/merge/merge.ts";
import type { Oid } from "../git/object.ts";
import { blobsOf, type Patch } from "../git/patch-id.ts";
import { diffTrees } from "../git/tree-diff.ts";
import type { Work } from "../jobs/work.ts";
import { BRANCH_FILES_MAX } from "../limits.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import { patchBetween, pathSignature, type SignedPatch } from "./patch.ts";

const STAGE = "looking for landed work";
const STEP_COMMITS = 64;

export interface Claimant {
  readonly head: BranchHead;
  readonly patch: SignedPatch;
}

/** A commit with one parent. */
interface Step {
  readonly parent: Oid;
  readonly before: Oid;
  readonly after: Oid;
}

export async function* findPicked(
  repo: RepoReader,
  base: BranchHead,
  claimants: readonly Claimant[],
): Work<Set<BranchHead>> {
  const keyOf = ({ head }: Claimant): string => `picked ${base.sha} ${head.sha}`;
  for (const claimant of claimants) {
    if (!repo.memo.has(keyOf(claimant))) yield* signCommits(repo, base, claimant.head);
  }
  const picked = yield* repo.each(STAGE, claimants, (claimant) =>
    repo.memo.remember(keyOf(claimant), () => wasPicked(repo, base, claimant)),
  );
  return new Set(claimants.filter((_, index) => picked[index]).map(({ head }) => head));
}

/** The positions of the commits that the base gained, without merges, newest first. */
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

/** Notes each commit's path signature in the graph, where it stays for good. */
async function* signCommits(repo: RepoReader, base: BranchHead, head: BranchHead): Work {
  const unsigned = gainedCommits(repo, base, head, (position) => repo.graph.note(position) === 0);
  for (const [done, position] of unsigned.entries()) {
    if (done % STEP_COMMITS === 0) yield { stage: STAGE, done, total: unsigned.length };
    sign(repo, position);
  }
}

function sign(repo: RepoReader, position: number): number {
  const { graph, objects } = repo;
  if (graph.note(position) === 0 && graph.soleParent(position) >= 0) {
    const { before, after } = stepAt(repo, position);
    const changes = objects.withPassingTrees((trees) =>
      diffTrees(trees, before, after, BRANCH_FILES_MAX + 1),
    );
    graph.setNote(position, pathSignature(changes));
  }
  return graph.note(position);
}

function stepAt({ graph, objects }: RepoReader, position: number): Step {
  const { tree, parents } = objects.commit(graph.table.oid(position));
  return { parent: parents[0], before: objects.commit(parents[0]).tree, after: tree };
}

function wasPicked(repo: RepoReader, base: BranchHead, { head, patch }: Claimant): boolean {
  const { objects } = repo;
  const alike = gainedCommits(repo, base, head, (position) => sign(repo, position) === patch.signature);
  const steps = alike.map((position) => stepAt(repo, position));
  objects.need(
    steps.flatMap(({ before, after }) => blobsOf(diffTrees(objects, before, after, BRANCH_FILES_MAX))),
  );
  const pick = steps.findIndex(({ before, after }) => samePatch(patchBetween(repo, before, after), patch));
  if (pick < 0) return false;
  const undoes = ({ before, after }: Step): boolean =>
    patchBetween(repo, after, before)?.changedBytes === patch.changedBytes;
  return !steps.slice(0, pick).some(undoes) && !appliesAgain(repo, base, steps[pick], patch);
}

/** A revert may hide in a larger commit. Then the whole patch can be picked onto the base once more. */
function appliesAgain(repo: RepoReader, base: BranchHead, { parent, after }: Step, patch: Patch): boolean {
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
