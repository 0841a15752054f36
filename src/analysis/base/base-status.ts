/** Compares one branch with the base, using git alone. */
import type { MergeVerdict } from "../../git/merge/merge.ts";
import type { Oid } from "../../git/object.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { TextualMerge } from "../../t2c/evidence.ts";
import type { TouchHashes } from "../touch-index.ts";
import { BaseMerges } from "./base-merges.ts";
import { type BaseInputs, baseInputsOf } from "./inputs-from-base.ts";
import { footprintOf } from "./merge-footprint.ts";
import { patchBetween, type SignedPatch } from "./signed-patch.ts";

/** The path at which a merge could not be decided, and the reason. */
export interface UndecidedPath {
  readonly path: string;
  readonly why: string;
}

export interface BaseStatus extends BaseInputs {
  readonly mergeBase: Oid;
  readonly aheadBy: number;
  readonly behindBy: number;
  /** The oldest of the branch's own commits: those whose parents are all in the base. */
  readonly roots: readonly Oid[];
  /** The whole change since the merge base. It is `null` when that is empty or too large to compare. */
  readonly patch: SignedPatch | null;
  readonly merge: TextualMerge;
  readonly conflicts: readonly string[];
  readonly unknown?: UndecidedPath;
  /**
   * The branch's changes are the difference between these two trees: the base and the merge when that is
   * clean, and otherwise the merge base and the head.
   */
  readonly span: readonly [before: Oid, after: Oid];
  readonly footprint: TouchHashes;
}

export function baseStatusOf(repo: RepoReader, base: BranchHead, head: BranchHead): BaseStatus {
  return repo.memo.remember(`standing ${base.name} ${base.sha} ${head.name} ${head.sha}`, () => {
    const { graph } = repo;
    const merges = BaseMerges.of(repo, base);
    const { objects } = merges;
    const own = new Set<number>();
    const { mergeBases, ours, theirs } = graph.diverge([base.sha], [head.sha], (position, side) => {
      if (side === "theirs") own.add(position);
    });
    const roots = [...own]
      .filter((position) => !graph.parents(position).some((parent) => own.has(parent)))
      .map((position) => graph.table.oid(position));
    const start = objects.commit(mergeBases[0]).tree;
    const patch = patchBetween(repo, start, head.tree);
    const merged = merges.merge(head);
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
      ...baseInputsOf(repo, base, head, decided ? mergeBases : []),
    };
  });
}

/**
 * Returns the conflicted paths as git lists them. When git fails a merge without listing any, returns the
 * renamed folders that it could not place.
 */
export function conflictsOf({ paths, unplaced }: MergeVerdict): readonly string[] {
  return paths.length > 0 ? paths : unplaced;
}
