/** What one version of a file has that another lacks. */
import { type FileFacts, siteHash, type Use, useIdentity } from "./facts.ts";

export interface FileChanges {
  /** The uses that the file has gained, each with only its new sites. */
  readonly uses: readonly Use[];
  /** The hashes of the names that its scopes have gained. */
  readonly gainedNames: readonly number[];
  readonly losesNames: boolean;
  /** Set when a name is repeated in the part that was compared. */
  readonly hasRepeats: boolean;
  /** Set when the part that was compared loses its last use of an import or a local. */
  readonly gainsUnused: boolean;
}

export const NO_CHANGES: FileChanges = {
  uses: [],
  gainedNames: [],
  losesNames: false,
  hasRepeats: false,
  gainsUnused: false,
};

/** The two may lack statements that both versions have. */
export function compareFacts(before: FileFacts | null | undefined, after: FileFacts): FileChanges {
  const surplus = new Map<number, number>();
  for (const name of before ? after.names : []) surplus.set(name, (surplus.get(name) ?? 0) + 1);
  for (const name of before?.names ?? []) surplus.set(name, (surplus.get(name) ?? 0) - 1);
  return {
    uses: newUses(before, after),
    gainedNames: [...surplus].flatMap(([name, count]) => (count > 0 ? [name] : [])),
    losesNames: [...surplus.values()].some((count) => count < 0),
    hasRepeats: after.repeats.length > 0,
    gainsUnused: (after.unused ?? []).some(
      ({ name }) => unusedCount(after, name) > unusedCount(before, name),
    ),
  };
}

export function unusedCount(facts: FileFacts | null | undefined, name: string): number {
  return facts?.unused?.filter((unused) => unused.name === name).length ?? 0;
}

/** A use that merely moved is not new. */
function newUses(before: FileFacts | null | undefined, after: FileFacts): Use[] {
  if (!before) return [...after.uses];
  const known = new Map(before.uses.map((use) => [useIdentity(use), use.sites]));
  return after.uses.flatMap((use) => {
    const old = known.get(useIdentity(use));
    if (!old) return [use];
    if (
      old.length === use.sites.length &&
      old.every((site, at) => siteHash(site) === siteHash(use.sites[at]))
    )
      return [];
    const unmatched = new Map<number, number>();
    for (const site of old) unmatched.set(siteHash(site), (unmatched.get(siteHash(site)) ?? 0) + 1);
    const sites = use.sites.filter((site) => {
      const remaining = unmatched.get(siteHash(site)) ?? 0;
      unmatched.set(siteHash(site), remaining - 1);
      return remaining <= 0;
    });
    return sites.length > 0 ? [{ ...use, sites }] : [];
  });
}
