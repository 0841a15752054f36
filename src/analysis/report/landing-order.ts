/** Decides which branches may land, and in what order they are tried. */

import type { Work } from "../../jobs/work.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { compareText, getOrInsert } from "../../util/collections.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { type ClassifiedPair, otherOf } from "./classify-pairs.ts";
import { heldByBase, hold, namesOf, rivalsOf } from "./hold-reasons.ts";
import { Rehearsal } from "./rehearsal.ts";
import type { HeldBranch, Report } from "./schema.ts";

type PairsOf = ReadonlyMap<AnalyzedBranch, readonly ClassifiedPair[]>;

/**
 * Rehearses a landing order. `pairsOf` must hold every branch, sorted by name. Earlier names in `prefer` win
 * over later ones.
 */
export async function* rehearseOrder(
  repo: RepoReader,
  base: BranchHead,
  pairsOf: PairsOf,
  prefer: readonly string[],
): Work<Report["order"]> {
  const open = [...pairsOf.keys()].filter(({ landed }) => !landed);
  const byName = new Map(open.map((branch) => [branch.name, branch]));
  const prerequisites = new Map(open.map((branch) => [branch, prerequisitesOf(branch, pairsOf)]));
  // Preferring a branch also prefers the branches that it builds on.
  const preferred = withPrerequisites(
    prefer.flatMap((name) => byName.get(name) ?? []),
    prerequisites,
  );
  const favoured = new Set(preferred);
  const rehearsal = new Rehearsal(repo, base);
  const landed = new Set<AnalyzedBranch>();
  const held: HeldBranch[] = [];

  const obstacle = (branch: AnalyzedBranch): HeldBranch | undefined => {
    const pairs = pairsOf.get(branch) ?? [];
    const rivals = rivalsOf(branch, pairs);
    const phase = branch.card?.phaseBranch;
    if (phase)
      return { name: branch.name, why: "phase_member", detail: `It lands through ${phase}.`, with: [phase] };
    const byBase = heldByBase(branch, base, rivals);
    if (byBase) return byBase;
    const winners = rivals.filter((rival) => landed.has(rival));
    if (winners.length > 0)
      return hold(branch, "conflict", `It conflicts with the preferred ${namesOf(winners)}.`, rivals);
    if (rivals.length > 0 && !favoured.has(branch)) {
      return hold(
        branch,
        "conflict",
        `It conflicts with ${namesOf(rivals)}. Choose one with prefer.`,
        rivals,
      );
    }
    const twins = twinsOf(branch, pairsOf).filter((twin) => landed.has(twin));
    if (twins.length > 0)
      return hold(branch, "duplicate", `It makes the same change as ${namesOf(twins)}.`, twins);
    const awaited = (prerequisites.get(branch) ?? [])
      .filter((group) => !group.some((other) => landed.has(other)))
      .flat();
    return awaited.length > 0
      ? hold(branch, "waits_for", `It builds on ${namesOf(awaited)}, which must land first.`, awaited)
      : undefined;
  };

  for (const [done, branch] of withPrerequisites([...preferred, ...open], prerequisites).entries()) {
    const reason = obstacle(branch) ?? (yield* rehearsal.land(branch));
    if (reason) held.push(reason);
    else landed.add(branch);
    yield { stage: "rehearsing", done, total: open.length };
  }
  return {
    land: [...landed].map(({ name }) => name),
    treeSha: rehearsal.tree,
    held: held.sort((a, b) => compareText(a.name, b.name)),
  };
}

function twinsOf(branch: AnalyzedBranch, pairsOf: PairsOf): AnalyzedBranch[] {
  const pairs = pairsOf.get(branch) ?? [];
  return pairs
    .filter(({ classification }) => classification === "duplicate")
    .map((pair) => otherOf(pair, branch));
}

/**
 * Returns groups of branches, and one of each group must land before `branch`. A group is a branch with its
 * twins, or all the branches that add a needed symbol.
 */
function prerequisitesOf(branch: AnalyzedBranch, pairsOf: PairsOf): AnalyzedBranch[][] {
  const groups = new Map<string | AnalyzedBranch, AnalyzedBranch[]>();
  for (const { later, earlier, stacked, card, keys } of (pairsOf.get(branch) ?? []).flatMap(
    (pair) => pair.dependencies,
  )) {
    if (later !== branch) continue;
    if (stacked || card)
      groups.set(earlier, [earlier, ...twinsOf(earlier, pairsOf).filter((twin) => twin !== branch)]);
    for (const key of keys) getOrInsert(groups, key, () => []).push(earlier);
  }
  return [...groups.values()];
}

/** Lists each branch once, after all that it may need. In a cycle, the first to be reached comes last. */
function withPrerequisites(
  branches: readonly AnalyzedBranch[],
  prerequisites: ReadonlyMap<AnalyzedBranch, readonly AnalyzedBranch[][]>,
): AnalyzedBranch[] {
  const seen = new Set<AnalyzedBranch>();
  const ordered: AnalyzedBranch[] = [];
  const visit = (branch: AnalyzedBranch): void => {
    if (seen.has(branch)) return;
    seen.add(branch);
    for (const other of (prerequisites.get(branch) ?? []).flat()) visit(other);
    ordered.push(branch);
  };
  for (const branch of branches) visit(branch);
  return ordered;
}
