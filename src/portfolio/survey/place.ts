import { groupBy } from "../../collections.ts";
import type { Work } from "../../work.ts";
import type { Landed } from "../report/schema.ts";
import type { Head, Workshop } from "../workshop.ts";
import type { Placed } from "./branch.ts";
import { findPicked } from "./picks.ts";
import { type Standing, standingOf } from "./standing.ts";

/** Compares each branch with the base. */
export async function* placeBranches(workshop: Workshop, base: Head, heads: readonly Head[]): Work<Placed[]> {
  const standings = yield* workshop.each("merging branches", heads, (head) =>
    standingOf(workshop, base, head),
  );
  const claimants = standings.flatMap((standing, index) =>
    standing.patch && standing.behindBy > 0 && !plainlyLanded(standing)
      ? [{ head: heads[index], patch: standing.patch }]
      : [],
  );
  const picked = yield* findPicked(workshop, base, claimants);
  const ambiguous = ambiguousPatchIds(standings);
  return standings.map((standing, index) => ({
    ...heads[index],
    ...standing,
    patchId: standing.patch && !ambiguous.has(standing.patch.id) ? standing.patch.id : null,
    landed: plainlyLanded(standing) ?? (picked.has(heads[index]) ? { by: "patch-id" } : null),
  }));
}

function plainlyLanded({ aheadBy, merge, span }: Standing): Landed | undefined {
  if (aheadBy === 0) return { by: "ancestry" };
  return merge === "clean" && span[0] === span[1] ? { by: "same-tree" } : undefined;
}

/** A patch id ignores white space, which in Python or YAML is meaning. */
function ambiguousPatchIds(standings: readonly Standing[]): Set<string> {
  const patches = standings.flatMap(({ patch }) => patch ?? []);
  const mixed = [...groupBy(patches, ({ id }) => id)].filter(([, group]) =>
    group.some(({ changedBytes }) => changedBytes !== group[0].changedBytes),
  );
  return new Set(mixed.map(([id]) => id));
}
