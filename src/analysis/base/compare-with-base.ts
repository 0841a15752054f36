import { TreeAttributes } from "../../git/merge/attributes.ts";
import type { Oid } from "../../git/object.ts";
import { isRegular } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { groupBy } from "../../util/collections.ts";
import type { ComparedBranch } from "../analyzed-branch.ts";
import type { Landed } from "../report/schema.ts";
import { type BaseStatus, baseStatusOf } from "./base-status.ts";
import { findCherryPicked } from "./cherry-picks.ts";

/**
 * Compares each branch with the base, and finds out whether its work has already landed there. If files have to be
 * fetched, `foresee` is told for how many branches, and returns further objects to bring along.
 */
export async function* compareWithBase(
  repo: RepoReader,
  base: BranchHead,
  heads: readonly BranchHead[],
  foresee?: (waiting: number) => readonly Oid[],
): Work<ComparedBranch[]> {
  const statuses = yield* repo.runEach("merging branches", heads, (head) => baseStatusOf(repo, base, head), {
    foresee: (waiting) => [
      ...waiting.flatMap((head) => likelyMergeInputs(repo, base, head)),
      ...(foresee?.(waiting.length) ?? []),
    ],
  });
  const candidates = statuses.flatMap((status, index) =>
    status.patch && status.behindBy > 0 && !landedByMerge(status)
      ? [{ head: heads[index], patch: status.patch }]
      : [],
  );
  const picks = yield* findCherryPicked(repo, base, candidates);
  const ambiguous = ambiguousPatchIds(statuses);
  return statuses.map((status, index) => {
    const pick = picks.get(heads[index]);
    return {
      ...heads[index],
      ...status,
      patchId: status.patch && !ambiguous.has(status.patch.id) ? status.patch.id : null,
      landed: landedByMerge(status) ?? (pick?.exact ? { by: "patch-id" } : null),
      mergedAs: pick && !pick.exact ? pick.commit : undefined,
    };
  });
}

/**
 * Returns the base's versions of the files that the branch changes, with their attribute files. The branch's patch stops for
 * the other two versions before its merge can ask for these, which would take another request.
 */
function likelyMergeInputs({ graph, objects }: RepoReader, base: BranchHead, head: BranchHead): Oid[] {
  const [mergeBase] = graph.mergeBases([base.sha], [head.sha]);
  const attributes = new TreeAttributes(objects, base.tree);
  return diffTrees(objects, objects.commit(mergeBase).tree, head.tree, BRANCH_FILES_MAX).flatMap(
    ({ path, after }) => {
      const ours = objects.entry(base.tree, path);
      return ours && isRegular(ours) && isRegular(after) ? [ours.oid, ...attributes.inputs(path)] : [];
    },
  );
}

/** Recognizes the two ways of having landed that need no search of the base's commits. */
function landedByMerge({ aheadBy, merge, span }: BaseStatus): Landed | undefined {
  if (aheadBy === 0) return { by: "ancestry" };
  return merge === "clean" && span[0] === span[1] ? { by: "same-tree" } : undefined;
}

/**
 * Returns the patch ids that stand for more than one change. A patch id ignores white space, which has
 * meaning in Python and YAML.
 */
function ambiguousPatchIds(statuses: readonly BaseStatus[]): Set<string> {
  const patches = statuses.flatMap(({ patch }) => patch ?? []);
  const mixed = [...groupBy(patches, ({ id }) => id)].filter(([, group]) =>
    group.some(({ changedBytes }) => changedBytes !== group[0].changedBytes),
  );
  return new Set(mixed.map(([id]) => id));
}
