/** Tells whether a use that fails in a merge has that fault on one side alone, so that the merge is not to blame. */
import { type FileFacts, siteHash, siteLine, type Use, useIdentity } from "../../../symbols/facts.ts";
import { areOnlyStars } from "../../../symbols/hops.ts";
import { judgeUse } from "../../../symbols/judge-use.ts";
import { lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import type { UseFault, UseVerdict } from "../../../symbols/verdict.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";

/** `user` is the side that brings the use to the merge's file at `path`. */
export function standsOnASide(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  verdict: UseVerdict,
): boolean {
  // Most faults are names that the repository does not declare, such as globals.
  return (
    neverResolved(trees, user, path, use, verdict) ||
    [user, opposite(user)].some((side) => failsAlone(trees, side, path, use, verdict))
  );
}

/**
 * Whether a name from outside the repository, such as a global, is as unknown on the side that added it. This is told
 * without reading the whole file. A name that was a local there would have been lost on the way to the merge.
 */
function neverResolved(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  verdict: UseVerdict,
): boolean {
  const { fault, hops } = verdict;
  const isUnknown = fault?.is === "undeclared" || (fault?.is === "doubtful" && areOnlyStars(hops));
  const isPlain = isUnknown && !use.check && !use.name.includes(MEMBER_SEPARATOR);
  return (
    (fault?.is === "nowhere" || isPlain) &&
    trees.pathOn(user, path) === path &&
    failsAlike(judgeUse(trees[user], path, use), verdict) &&
    (!isPlain || trees.merged.files.changesSince(trees[user].files, path)?.losesNames === false)
  );
}

/** Whether the use has the same fault on one side alone. A file that cannot be read counts as failing. */
function failsAlone(trees: MergeTrees, side: SideName, path: string, use: Use, verdict: UseVerdict): boolean {
  const { fault } = verdict;
  const own = trees.pathOn(side, path);
  if (own === undefined) return false;
  const { files } = trees[side];
  // The same file has the same uses, and so need not be read whole.
  if (own === path && files.entry(own)?.oid === trees.merged.files.entry(path)?.oid)
    return failsAlike(judgeUse(trees[side], own, use), verdict);
  const facts = files.wholeFacts(own);
  if (facts === null) return true;
  const identity = useIdentity(use);
  const same = facts?.uses.find((other) => other.name === use.name && useIdentity(other) === identity);
  if (same) return failsAlike(judgeUse(trees[side], own, same), verdict);
  const isRefusedAlike = (other: Use): boolean =>
    JSON.stringify(judgeUse(trees[side], own, other).fault) === JSON.stringify(fault);
  if (facts && fault?.is === "refused" && onLinesOfSameText(facts, use).some(isRefusedAlike)) return true;
  // A literal, a class or a match to which the other side adds is another use in the merge, and may lack what it lacked here.
  const lack = lackOf(fault);
  const line = lack && trees.placeOfUseOn(side, path, use)?.line;
  return (
    !!line &&
    !!facts &&
    alikeOnLine(facts, line, use).some((other) => lackOf(judgeUse(trees[side], own, other).fault) === lack)
  );
}

/** A name that is not even imported any more fails in another way than one whose import seems to lead to nothing. */
function failsAlike(alone: UseVerdict, merged: UseVerdict): boolean {
  return alone.fault?.is === merged.fault?.is && !(isUnbound(merged) && alone.hops.length > 0);
}

/** Whether a use fails at its very first name, which nothing in its file declares or imports. */
export function isUnbound({ fault, hops }: UseVerdict): boolean {
  return fault?.is === "undeclared" && hops.length === 0;
}

/** Names the member or the case that a use leaves out, if that is its fault. */
function lackOf(fault: UseFault | undefined): string | undefined {
  if (fault?.is === "incomplete" || fault?.is === "unhandled") return fault.lacking.member;
  const isLack =
    fault?.is === "forbidden" && (fault.kind === "missing_member" || fault.kind === "missing_case");
  return isLack ? `${fault.symbol ?? fault.at?.name} ${fault.misuse}` : undefined;
}

/** A line that one side has moved may be recorded in another way there, as it is after a test of one of its values. */
function onLinesOfSameText({ uses }: FileFacts, use: Use): Use[] {
  const hashes = new Set(use.sites.map(siteHash));
  return uses.filter(
    (other) =>
      other.name === use.name &&
      isAlike(other, use) &&
      other.sites.some((site) => hashes.has(siteHash(site))),
  );
}

export function alikeOnLine({ uses }: FileFacts, line: number, use: Use): Use[] {
  return uses.filter((other) => other.sites.some((at) => siteLine(at) === line) && isAlike(other, use));
}

/** Whether two uses are written alike, although the class around them or their arguments may have changed. */
function isAlike(a: Use, b: Use): boolean {
  if (a.check?.is !== b.check?.is) return false;
  const written = ({ name }: Use): string =>
    lastMember(name.endsWith(MEMBER_SEPARATOR) ? name.slice(0, -1) : name) ?? name;
  const manners = ["call", "implementer", "literal", "cases", "into", "given"] as const;
  return a.module === b.module && written(a) === written(b) && manners.every((key) => !a[key] === !b[key]);
}
