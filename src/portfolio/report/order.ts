/** Decides which branches may land, and in what order they are tried. */
import { compareText, obtain } from "../../collections.ts";
import type { Work } from "../../work.ts";
import type { Branch } from "../survey/branch.ts";
import type { Head, Workshop } from "../workshop.ts";
import { type Classified, otherOf } from "./classify.ts";
import { heldByBase, hold, namesOf, rivalsOf } from "./holds.ts";
import { Rehearsal } from "./rehearsal.ts";
import type { Held, Report } from "./schema.ts";

type PairsOf = ReadonlyMap<Branch, readonly Classified[]>;

/** `pairsOf` has every branch, by name. Earlier names in `prefer` win over later ones. */
export async function* rehearseOrder(
  workshop: Workshop,
  base: Head,
  pairsOf: PairsOf,
  prefer: readonly string[],
): Work<Report["order"]> {
  const open = [...pairsOf.keys()].filter(({ landed }) => !landed);
  const byName = new Map(open.map((branch) => [branch.name, branch]));
  const needs = new Map(open.map((branch) => [branch, prerequisitesOf(branch, pairsOf)]));
  // To prefer a branch is to prefer what it builds on.
  const preferred = withPrerequisites(
    prefer.flatMap((name) => byName.get(name) ?? []),
    needs,
  );
  const favoured = new Set(preferred);
  const rehearsal = new Rehearsal(workshop, base);
  const landed = new Set<Branch>();
  const held: Held[] = [];

  const obstacle = (branch: Branch): Held | undefined => {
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
    const awaited = (needs.get(branch) ?? [])
      .filter((group) => !group.some((other) => landed.has(other)))
      .flat();
    return awaited.length > 0
      ? hold(branch, "waits_for", `It builds on ${namesOf(awaited)}, which must land first.`, awaited)
      : undefined;
  };

  for (const [done, branch] of withPrerequisites([...preferred, ...open], needs).entries()) {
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

function twinsOf(branch: Branch, pairsOf: PairsOf): Branch[] {
  const pairs = pairsOf.get(branch) ?? [];
  return pairs
    .filter(({ classification }) => classification === "duplicate")
    .map((pair) => otherOf(pair, branch));
}

/** One of each group must land first: a branch or its twin, or any that adds a symbol. */
function prerequisitesOf(branch: Branch, pairsOf: PairsOf): Branch[][] {
  const groups = new Map<string | Branch, Branch[]>();
  for (const { later, earlier, stacked, card, keys } of (pairsOf.get(branch) ?? []).flatMap(
    (pair) => pair.needs,
  )) {
    if (later !== branch) continue;
    if (stacked || card)
      groups.set(earlier, [earlier, ...twinsOf(earlier, pairsOf).filter((twin) => twin !== branch)]);
    for (const key of keys) obtain(groups, key, () => []).push(earlier);
  }
  return [...groups.values()];
}

/** Each branch once, after all that it may need. In a cycle, the first to be reached comes last. */
function withPrerequisites(
  branches: readonly Branch[],
  needs: ReadonlyMap<Branch, readonly Branch[][]>,
): Branch[] {
  const seen = new Set<Branch>();
  const ordered: Branch[] = [];
  const visit = (branch: Branch): void => {
    if (seen.has(branch)) return;
    seen.add(branch);
    for (const other of (needs.get(branch) ?? []).flat()) visit(other);
    ordered.push(branch);
  };
  for (const branch of branches) visit(branch);
  return ordered;
}
