/** What one version of a file has that another lacks. */
import { TextMap } from "../util/text-map.ts";
import { type FileFacts, siteHash, type Use, useIdentity } from "./facts.ts";

export interface FileChanges {
  /** The uses that the file has gained, each with only its new sites. */
  readonly uses: readonly Use[];
  /** The hashes of the names that its scopes have gained. */
  readonly gainedNames: readonly number[];
  readonly losesNames: boolean;
  /** Set when a lost name was a local of code that belongs to no declared function or variable. */
  readonly losesUndeclaredLocals: boolean;
  /** Set when a name is repeated in the part that was compared. */
  readonly hasRepeats: boolean;
  /** Set when the part that was compared loses its last use of an import or a local. */
  readonly gainsUnused: boolean;
}

export const NO_CHANGES: FileChanges = {
  uses: [],
  gainedNames: [],
  losesNames: false,
  losesUndeclaredLocals: false,
  hasRepeats: false,
  gainsUnused: false,
};

export const NO_FACTS: FileFacts = { declarations: [], stars: [], uses: [], repeats: [], names: [] };

/** The two may lack statements that both versions have. */
export function compareFacts(before: FileFacts | null | undefined, after: FileFacts): FileChanges {
  const [had, has] = [before?.names ?? [], before ? after.names : []];
  const lost = without(had, has);
  return {
    uses: before ? newUses(byIdentity(before), byIdentity(after)) : [...after.uses],
    gainedNames: [...new Set(without(has, had))],
    losesNames: lost.length > 0,
    losesUndeclaredLocals: lost.some((name) => name < 0),
    hasRepeats: after.repeats.length > 0,
    gainsUnused: (after.unused ?? []).some(
      ({ name }) => unusedCount(after, name) > unusedCount(before, name),
    ),
  };
}

/** Leaves out the uses and names that both versions have. What remains gives the same changes. */
export function withoutCommon(before: FileFacts, after: FileFacts): [FileFacts, FileFacts] {
  const [had, has] = [before, after].map(byIdentity);
  return [
    { ...NO_FACTS, uses: newUses(has, had), names: without(before.names, after.names) },
    {
      ...NO_FACTS,
      uses: newUses(had, has),
      names: without(after.names, before.names),
      repeats: after.repeats,
    },
  ];
}

/** Joins the uses, names and repeats of parts of one file, whose lines are already those of the file. */
export function joinUses(parts: readonly FileFacts[]): FileFacts {
  const alike = new TextMap<Use[]>();
  for (const { uses } of parts)
    for (const use of uses) alike.getOrInsert(useIdentity(use), () => []).push(use);
  return {
    ...NO_FACTS,
    uses: alike.values.map((uses) => ({
      ...uses[0],
      sites: uses.flatMap(({ sites }) => sites).sort((a, b) => a - b),
    })),
    names: parts.flatMap(({ names }) => names),
    repeats: parts.flatMap(({ repeats }) => repeats),
  };
}

export function unusedCount(facts: FileFacts | null | undefined, name: string): number {
  return facts?.unused?.filter((unused) => unused.name === name).length ?? 0;
}

type IdentifiedUses = readonly (readonly [identity: string, use: Use])[];

function byIdentity({ uses }: FileFacts): IdentifiedUses {
  return uses.map((use) => [useIdentity(use), use]);
}

/** A use that merely moved is not new. */
function newUses(before: IdentifiedUses, after: IdentifiedUses): Use[] {
  const known = new TextMap<Use>();
  for (const [identity, use] of before) known.getOrInsert(identity, () => use);
  return after.flatMap(([identity, use]) => {
    const old = known.get(identity)?.sites;
    if (!old) return [use];
    if (
      old.length === use.sites.length &&
      old.every((site, at) => siteHash(site) === siteHash(use.sites[at]))
    )
      return [];
    const sites = without(use.sites, old, siteHash);
    return sites.length > 0 ? [{ ...use, sites }] : [];
  });
}

/** Each of the `others` takes away one item with the same key. */
function without(
  items: readonly number[],
  others: readonly number[],
  keyOf = (item: number): number => item,
): number[] {
  const unmatched = new Map<number, number>();
  for (const other of others) unmatched.set(keyOf(other), (unmatched.get(keyOf(other)) ?? 0) + 1);
  return items.filter((item) => {
    const remaining = unmatched.get(keyOf(item)) ?? 0;
    unmatched.set(keyOf(item), remaining - 1);
    return remaining <= 0;
  });
}
