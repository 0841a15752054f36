import { type Facts, siteHash, type Use, useIdentity } from "../../symbols/facts.ts";

/** The uses that a file has gained, each with only its new sites. A use that merely moved is not new. */
export function newUses(before: Facts | null | undefined, after: Facts): Use[] {
  if (!before) return [...after.uses];
  const known = new Map(before.uses.map((use) => [useIdentity(use), use.sites]));
  return after.uses.flatMap((use) => {
    const spare = new Map<number, number>();
    for (const site of known.get(useIdentity(use)) ?? [])
      spare.set(siteHash(site), (spare.get(siteHash(site)) ?? 0) + 1);
    const sites = use.sites.filter((site) => {
      const left = spare.get(siteHash(site)) ?? 0;
      spare.set(siteHash(site), left - 1);
      return left <= 0;
    });
    return sites.length > 0 ? [{ ...use, sites }] : [];
  });
}
