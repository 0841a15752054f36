/** Decides which branches may land, and in what order they are tried. */

import type { Work } from "../../jobs/work.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { byName } from "../analyze.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { otherOf, type PairsOf } from "./classify-pairs.ts";
import type { Constraints } from "./git-report.ts";
import { heldAlone, hold, namesOf, rivalsOf } from "./hold-reasons.ts";
import { findPrerequisites, selfSufficient, twinsOf, withPrerequisites } from "./prerequisites.ts";
import { Rehearsal } from "./rehearsal.ts";
import type { HeldBranch, Report } from "./schema.ts";

export interface RehearsedOrder {
  readonly order: Pick<Report["order"], "land" | "treeSha" | "held">;
  /** For each open branch. */
  readonly constraints: readonly Constraints[];
}

/**
 * Rehearses a landing order. `pairsOf` must hold every branch, sorted by name. Earlier names in `prefer` win
 * over later ones.
 */
export async function* rehearseOrder(
  repo: RepoReader,
  base: BranchHead,
  pairsOf: PairsOf,
  prefer: readonly string[],
): Work<RehearsedOrder> {
  const open = [...pairsOf.keys()].filter(({ landed }) => !landed);
  const named = new Map(open.map((branch) => [branch.name, branch]));
  const prerequisites = findPrerequisites(open, pairsOf);
  const rivals = (branch: AnalyzedBranch): AnalyzedBranch[] => rivalsOf(branch, pairsOf.get(branch) ?? []);
  const alone = new Map(open.map((branch) => [branch, heldAlone(branch, base, rivals(branch))]));
  // Only these hold others back. The rest could not land even if they won every conflict.
  const able = selfSufficient(
    open.filter((branch) => !alone.get(branch)),
    prerequisites,
  );
  const chosen = new Set(
    prefer.flatMap((name) => named.get(name) ?? []).filter((branch) => able.has(branch)),
  );
  // Preferring a branch also prefers the branches that it builds on.
  const preferred = new Set(withPrerequisites([...chosen], prerequisites, chosen));
  const rehearsal = new Rehearsal(repo, base);
  const landed = new Set<AnalyzedBranch>();
  const held: HeldBranch[] = [];

  const obstacle = (branch: AnalyzedBranch): HeldBranch | undefined => {
    const twins = twinsOf(branch, pairsOf).filter((twin) => landed.has(twin));
    if (twins.length > 0)
      return hold(branch, "duplicate", `It makes the same change as ${namesOf(twins)}.`, twins);
    const others = able.has(branch) ? rivals(branch).filter((rival) => able.has(rival)) : [];
    const winners = others.filter((rival) => landed.has(rival));
    if (winners.length > 0)
      return hold(branch, "conflict", `It conflicts with the preferred ${namesOf(winners)}.`, others);
    if (others.length > 0 && !preferred.has(branch))
      return hold(
        branch,
        "conflict",
        `It conflicts with ${namesOf(others)}. Choose one with prefer.`,
        others,
      );
    const awaited = (prerequisites.get(branch) ?? [])
      .filter((group) => !group.some((other) => landed.has(other)))
      .flat();
    return awaited.length > 0
      ? hold(branch, "waits_for", `It builds on ${namesOf(awaited)}, which must land first.`, awaited)
      : undefined;
  };

  const attempts = new Set([...preferred, ...withPrerequisites(open, prerequisites, new Set())]);
  for (const [done, branch] of [...attempts].entries()) {
    const reason = alone.get(branch) ?? obstacle(branch) ?? (yield* rehearsal.land(branch));
    if (reason) held.push(reason);
    else landed.add(branch);
    yield { stage: "rehearsing", done, total: open.length };
  }

  const names = (branches: Iterable<AnalyzedBranch>): string[] => [...branches].map(({ name }) => name);
  const undecided = (branch: AnalyzedBranch): AnalyzedBranch[] =>
    (pairsOf.get(branch) ?? [])
      .filter(({ merge }) => merge.result === "unknown")
      .map((pair) => otherOf(pair, branch));
  return {
    order: { land: names(landed), treeSha: rehearsal.tree, held: held.sort(byName) },
    constraints: open.map((branch) => ({
      name: branch.name,
      needs: (prerequisites.get(branch) ?? []).map(names),
      excludes: names(
        [...rivals(branch), ...twinsOf(branch, pairsOf), ...undecided(branch)].filter((other) =>
          able.has(other),
        ),
      ),
      unfinishedPhase: branch.card?.unfinishedPhase ?? false,
    })),
  };
}
