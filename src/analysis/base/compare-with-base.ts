import type { Oid } from "../../git/object.ts";
import type { Work } from "../../jobs/work.ts";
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
    foresee,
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
