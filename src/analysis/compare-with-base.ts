import type { Work } from "../jobs/work.ts";
import type { BranchHead, RepoReader } from "../repo/reader.ts";
import { groupBy } from "../util/collections.ts";
import { type BaseStatus, baseStatusOf } from "./base-status.ts";
import type { ComparedBranch } from "./branch.ts";
import { findPicked } from "./picks.ts";
import type { Landed } from "./report/schema.ts";

/** Compares each branch with the base. */
export async function* compareWithBase(
  repo: RepoReader,
  base: BranchHead,
  heads: readonly BranchHead[],
): Work<ComparedBranch[]> {
  const standings = yield* repo.each("merging branches", heads, (head) => baseStatusOf(repo, base, head));
  const claimants = standings.flatMap((standing, index) =>
    standing.patch && standing.behindBy > 0 && !plainlyLanded(standing)
      ? [{ head: heads[index], patch: standing.patch }]
      : [],
  );
  const picked = yield* findPicked(repo, base, claimants);
  const ambiguous = ambiguousPatchIds(standings);
  return standings.map((standing, index) => ({
    ...heads[index],
    ...standing,
    patchId: standing.patch && !ambiguous.has(standing.patch.id) ? standing.patch.id : null,
    landed: plainlyLanded(standing) ?? (picked.has(heads[index]) ? { by: "patch-id" } : null),
  }));
}

function plainlyLanded({ aheadBy, merge, span }: BaseStatus): Landed | undefined {
  if (aheadBy === 0) return { by: "ancestry" };
  return merge === "clean" && span[0] === span[1] ? { by: "same-tree" } : undefined;
}

/** A patch id ignores white space, which in Python or YAML is meaning. */
function ambiguousPatchIds(standings: readonly BaseStatus[]): Set<string> {
  const patches = standings.flatMap(({ patch }) => patch ?? []);
  const mixed = [...groupBy(patches, ({ id }) => id)].filter(([, group]) =>
    group.some(({ changedBytes }) => changedBytes !== group[0].changedBytes),
  );
  return new Set(mixed.map(([id]) => id));
}
