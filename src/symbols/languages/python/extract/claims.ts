/**
 * A subclass *claims* to implement its bases, and the claim lists all its members. Two versions are compared without the
 * bodies of the methods that they share, and so without the attributes that those assign. That is enough to tell which
 * claims have changed, and only these are then read in full.
 */
import { lineOffsetsOf } from "../../../extraction/fragment.ts";
import { LINE_HASHES, type Site, type Use } from "../../../facts.ts";
import type { FileChanges } from "../../../file-changes.ts";
import { joinModule, type PythonFragment } from "./index.ts";

/**
 * Completes the claims among the changes. `compared` are the pieces of the newer version, as they were compared.
 * `readWhole` returns them again, with full claims in the pieces that `isClaiming` marks.
 */
export function withWholeClaims(
  changes: FileChanges,
  compared: readonly PythonFragment[],
  readWhole: (isClaiming: readonly boolean[]) => PythonFragment[],
): FileChanges {
  const gained = new Set(claimedSites(changes.uses));
  if (gained.size === 0) return changes;
  const offsets = lineOffsetsOf(compared);
  const isClaiming = compared.map(({ uses }, index) =>
    claimedSites(uses).some((site) => gained.has(site + offsets[index] * LINE_HASHES)),
  );
  const whole = readWhole(isClaiming).map((piece) => ({
    ...piece,
    declarations: [],
    uses: piece.uses.filter(({ implementer }) => implementer),
  }));
  const claims = joinModule(whole).uses.flatMap((claim) => {
    const sites = claim.sites.filter((site) => gained.has(site));
    return sites.length > 0 ? { ...claim, sites } : [];
  });
  return { ...changes, uses: [...changes.uses.filter(({ implementer }) => !implementer), ...claims] };
}

function claimedSites(uses: readonly Use[]): Site[] {
  return uses.flatMap(({ implementer, sites }) => (implementer ? sites : []));
}
