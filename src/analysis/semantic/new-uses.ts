import { type FileFacts, siteHash, type Use, useIdentity } from "../../symbols/facts.ts";

/**
 * Returns the uses that a file has gained, each with only its new sites. A use that merely moved is not new.
 */
export function newUses(before: FileFacts | null | undefined, after: FileFacts): Use[] {
  if (!before) return [...after.uses];
  const known = new Map(before.uses.map((use) => [useIdentity(use), use.sites]));
  return after.uses.flatMap((use) => {
    const unmatched = new Map<number, number>();
    for (const site of known.get(useIdentity(use)) ?? [])
      unmatched.set(siteHash(site), (unmatched.get(siteHash(site)) ?? 0) + 1);
    const sites = use.sites.filter((site) => {
      const remaining = unmatched.get(siteHash(site)) ?? 0;
      unmatched.set(siteHash(site), remaining - 1);
      return remaining <= 0;
    });
    return sites.length > 0 ? [{ ...use, sites }] : [];
  });
}
