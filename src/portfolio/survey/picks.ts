/** Whether a branch's work reached the base as a commit of its own, by a squash or a cherry-pick, and stayed. */
import { merge } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import { blobsOf, type Patch } from "../../git/patch-id.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { Work } from "../../work.ts";
import type { Head, Workshop } from "../workshop.ts";
import { patchBetween, pathSignature, type SignedPatch } from "./patch.ts";

const STAGE = "looking for landed work";
const STEP_COMMITS = 64;

export interface Claimant {
  readonly head: Head;
  readonly patch: SignedPatch;
}

/** A commit with one parent. */
interface Step {
  readonly parent: Oid;
  readonly before: Oid;
  readonly after: Oid;
}

export async function* findPicked(
  workshop: Workshop,
  base: Head,
  claimants: readonly Claimant[],
): Work<Set<Head>> {
  const keyOf = ({ head }: Claimant): string => `picked ${base.sha} ${head.sha}`;
  for (const claimant of claimants) {
    if (!workshop.memo.has(keyOf(claimant))) yield* signCommits(workshop, base, claimant.head);
  }
  const picked = yield* workshop.each(STAGE, claimants, (claimant) =>
    workshop.memo.remember(keyOf(claimant), () => wasPicked(workshop, base, claimant)),
  );
  return new Set(claimants.filter((_, index) => picked[index]).map(({ head }) => head));
}

/** The positions of the commits that the base gained, without merges, newest first. */
function gainedCommits(
  { graph }: Workshop,
  base: Head,
  head: Head,
  wanted: (position: number) => boolean,
): number[] {
  const positions: number[] = [];
  graph.diverge([base.sha], [head.sha], (position, side) => {
    if (side === "ours" && wanted(position) && graph.soleParent(position) >= 0) positions.push(position);
  });
  return positions;
}

/** Notes each commit's path signature in the graph, where it stays for good. */
async function* signCommits(workshop: Workshop, base: Head, head: Head): Work {
  const unsigned = gainedCommits(workshop, base, head, (position) => workshop.graph.note(position) === 0);
  for (const [done, position] of unsigned.entries()) {
    if (done % STEP_COMMITS === 0) yield { stage: STAGE, done, total: unsigned.length };
    sign(workshop, position);
  }
}

function sign(workshop: Workshop, position: number): number {
  const { graph, objects } = workshop;
  if (graph.note(position) === 0 && graph.soleParent(position) >= 0) {
    const { before, after } = stepAt(workshop, position);
    const changes = objects.withPassingTrees((trees) =>
      diffTrees(trees, before, after, BRANCH_FILES_MAX + 1),
    );
    graph.setNote(position, pathSignature(changes));
  }
  return graph.note(position);
}

function stepAt({ graph, objects }: Workshop, position: number): Step {
  const { tree, parents } = objects.commit(graph.table.oid(position));
  return { parent: parents[0], before: objects.commit(parents[0]).tree, after: tree };
}

function wasPicked(workshop: Workshop, base: Head, { head, patch }: Claimant): boolean {
  const { objects } = workshop;
  const alike = gainedCommits(
    workshop,
    base,
    head,
    (position) => sign(workshop, position) === patch.signature,
  );
  const steps = alike.map((position) => stepAt(workshop, position));
  objects.need(
    steps.flatMap(({ before, after }) => blobsOf(diffTrees(objects, before, after, BRANCH_FILES_MAX))),
  );
  const pick = steps.findIndex(({ before, after }) =>
    samePatch(patchBetween(workshop, before, after), patch),
  );
  if (pick < 0) return false;
  const undoes = ({ before, after }: Step): boolean =>
    patchBetween(workshop, after, before)?.changedBytes === patch.changedBytes;
  return !steps.slice(0, pick).some(undoes) && !appliesAgain(workshop, base, steps[pick], patch);
}

/** A revert may hide in a larger commit. Then the whole patch can be picked onto the base once more. */
function appliesAgain(workshop: Workshop, base: Head, { parent, after }: Step, patch: Patch): boolean {
  const objects = workshop.objects.scratch();
  const commits = [parent];
  const again = merge(objects, workshop.graph, { ...base, commits }, { name: "pick", tree: after, commits });
  if (again.result !== "clean") return false;
  return (
    patchBetween({ objects, memo: workshop.memo }, base.tree, again.tree)?.changedBytes === patch.changedBytes
  );
}

function samePatch(a: Patch | null, b: Patch): boolean {
  return a?.id === b.id && a.changedBytes === b.changedBytes;
}
