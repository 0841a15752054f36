/** How one branch stands to the base, in git's terms. */
import { type Merged, merge } from "../git/merge/merge.ts";
import type { Oid } from "../git/object.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import type { TextualMerge } from "../t2c/evidence.ts";
import { footprintOf } from "./footprint.ts";
import { patchBetween, type SignedPatch } from "./patch.ts";
import type { TouchHashes } from "./touch-index.ts";

export interface Unknown {
  readonly path: string;
  readonly why: string;
}

export interface BaseStatus {
  readonly mergeBase: Oid;
  readonly aheadBy: number;
  readonly behindBy: number;
  /** Its first commits that the base lacks. */
  readonly roots: readonly Oid[];
  readonly patch: SignedPatch | null;
  readonly merge: TextualMerge;
  readonly conflicts: readonly string[];
  readonly unknown?: Unknown;
  /** Its changes run between these trees: the base and their merge, or else the merge base and the head. */
  readonly span: readonly [before: Oid, after: Oid];
  readonly footprint: TouchHashes;
}

export function baseStatusOf(repo: RepoReader, base: BranchHead, head: BranchHead): BaseStatus {
  return repo.memo.remember(`standing ${base.name} ${base.sha} ${head.name} ${head.sha}`, () => {
    const { graph } = repo;
    const objects = repo.objects.scratch();
    const own = new Set<number>();
    const { mergeBases, ours, theirs } = graph.diverge([base.sha], [head.sha], (position, side) => {
      if (side === "theirs") own.add(position);
    });
    const roots = [...own]
      .filter((position) => !graph.parents(position).some((parent) => own.has(parent)))
      .map((position) => graph.table.oid(position));
    const start = objects.commit(mergeBases[0]).tree;
    const patch = patchBetween(repo, start, head.tree);
    const merged = merge(objects, graph, base, head);
    const decided = merged.result === "unknown" ? undefined : merged;
    const spans: [Oid, Oid][] = [[start, head.tree]];
    if (decided && decided.ancestor !== start) spans.push([decided.ancestor, head.tree]);
    if (decided) spans.push([base.tree, decided.tree]);
    return {
      mergeBase: mergeBases[0],
      aheadBy: theirs,
      behindBy: ours,
      roots,
      patch,
      merge: merged.result,
      conflicts: decided ? conflictsOf(decided) : [],
      unknown: merged.result === "unknown" ? { path: merged.path, why: merged.why } : undefined,
      span: merged.result === "clean" ? [base.tree, merged.tree] : [start, head.tree],
      footprint: footprintOf(objects, { spans, merged, roots }),
    };
  });
}

/** Git's own list. When git fails a merge and lists nothing, the moved folders that it could not place. */
export function conflictsOf({ paths, unplaced }: Merged): readonly string[] {
  return paths.length > 0 ? paths : unplaced;
}
