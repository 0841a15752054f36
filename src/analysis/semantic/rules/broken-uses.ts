/**
 * The rule for uses that work on the side that added them, and fail in the merge. It finds the kinds
 * that are about a name, a call, an implementation, a literal or a match. The files in `causes/` say which.
 */

import { type FileFacts, siteHash, siteLine, type Use, useIdentity } from "../../../symbols/facts.ts";
import { declarationsIn } from "../../../symbols/hops.ts";
import { judgeUse } from "../../../symbols/judge-use.ts";
import type { MergeSides } from "../../../symbols/languages/language.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import type { NameResolver } from "../../../symbols/name-resolver.ts";
import { firstName, lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { OPAQUE } from "../../../symbols/resolution.ts";
import { lackingName, type UseFault, type UseVerdict } from "../../../symbols/verdict.ts";
import { spelledIn } from "../../../symbols/words.ts";
import { type Cause, clashOf } from "../causes/cause.ts";
import { causeOf, lackWording, wordingOf } from "../causes/cause-of-fault.ts";
import { groundedCause } from "../causes/grounded-uses.ts";
import { immutableVariableCause } from "../causes/immutable-variables.ts";
import { renamedPackageCause } from "../causes/lost-modules.ts";
import { lostLocalCause, survives } from "../causes/lost-names.ts";
import { refusedCause } from "../causes/refused-uses.ts";
import { retypedLocalCause } from "../causes/retyped-locals.ts";
import type { Clash } from "../clash.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import { isAddedElsewhere } from "./added-names.ts";
import { isGuessSafe } from "./guessed-methods.ts";

/** Returns the clash, if any, of a use that the side `user` brings to the merge's file at `path`. */
export function findBrokenUse(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  verdict: UseVerdict = judgeUse(trees.merged, path, use),
): Clash | undefined {
  if (!verdict.fault) return undefined;
  // Most faults are names that the repository does not declare, such as globals. Those fail on a side too.
  if (neverResolved(trees, user, path, use, verdict)) return undefined;
  if ([user, opposite(user)].some((side) => failsAlone(trees, side, path, use, verdict))) return undefined;
  for (const site of use.sites) {
    const here = { path, line: siteLine(site) };
    const own = trees.placeOfLineOn(user, here);
    const facts = own && trees[user].files.wholeFacts(own.path);
    if (!own || !facts) continue;
    if (verdict.fault.is === "immutable") {
      const cause = immutableVariableCause(trees, user, here, verdict.fault);
      return cause && clashOf(trees, user, cause, own);
    }
    const alike = alikeOnLine(facts, own.line, use);
    const sameUse = alike.find((other) => useIdentity(other) === useIdentity(use)) ?? alike.at(0);
    // A use through a local is recorded under the local's type, and under its own name once the local is lost.
    const isOtherName =
      verdict.hops.length === 0 && sameUse && firstName(sameUse.name) !== firstName(use.name);
    const before = sameUse && !isOtherName ? judgeUse(trees[user], own.path, sameUse) : undefined;
    const after = confirmed(trees, user, own.path, use, before, verdict);
    if (!after || (before && isOnlyNewlyTyped(trees[user], before, after))) return undefined;
    if (verdict.guessed && !(before && isGuessSafe(trees, user, path, use, before))) return undefined;
    const renaming = before && renamedPackageCause(trees, user, own.path, before);
    if (renaming) return clashOf(trees, user, renaming, own);
    const isRewritten = !!sameUse && useIdentity(sameUse) !== useIdentity(use);
    const cause =
      before && after.grounds && after.target.is !== "nowhere"
        ? groundedCause(trees, user, use, [before, after], own, isRewritten)
        : (localCause(trees, user, own, [sameUse, use], [before, after]) ??
          (before
            ? causeOf(trees, user, use, before, after, own.path)
            : unrecordedCause(trees, user, use, after, own)) ??
          (isRewritten && after.fault?.is === "refused"
            ? retypedLocalCause(trees, user, own, after.fault)
            : undefined));
    if (!cause) return undefined;
    // A name that was removed can only have moved to a changed file. A value's new type may have been added to long ago.
    const suspects = cause.kind === "signature_changed" ? undefined : () => trees.changedSince(user);
    return isAddedElsewhere(trees.merged.files, path, after, suspects)
      ? undefined
      : clashOf(trees, user, cause, own);
  }
  return undefined;
}

/** Explains a use that its own side does not record: it names a local there, or stands in a function without annotations. */
function unrecordedCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  after: UseVerdict,
  own: SourcePlace,
): Cause | undefined {
  const { fault, target } = after;
  const member =
    target.is === "undeclared" && target.name.includes(MEMBER_SEPARATOR) && lastMember(target.name);
  const refusal =
    fault?.is === "refused" ? fault : member && { is: "refused" as const, ...lackWording(member) };
  return use.checked === "always" && refusal
    ? refusedCause(trees, user, use, [{ target: OPAQUE, hops: [] }, after], refusal)
    : lostLocalCause(trees, user, use, after, own);
}

/** Returns the verdict in the merge, unless the use had a fault before or its language is not sure of this one. */
function confirmed(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  before: UseVerdict | undefined,
  after: UseVerdict,
): UseVerdict | undefined {
  const language = sourceAt(path)?.language;
  // What cannot be read here only keeps the rule silent, so it must not make the evidence unknown.
  const sides = (): MergeSides => ({
    own: trees[user].files.fork(),
    other: trees[opposite(user)].files.fork(),
  });
  if (language?.confirm) return language.confirm(sides(), path, use, before, after);
  if (after.fault?.is === "doubtful") return before && language?.settleDoubt?.(sides(), before, after);
  return !before?.fault || hasWorsened(before, after) || lostItsImport(trees, before, after)
    ? after
    : undefined;
}

/**
 * Whether the merge only tells the type of a value that had none, in code that no compiler holds to that type. The value
 * is what it was, and may well be of a subtype that has the member.
 */
function isOnlyNewlyTyped(
  { files }: NameResolver,
  { hops, isUntyped }: UseVerdict,
  after: UseVerdict,
): boolean {
  const lacking = isUntyped && after.mayHaveMore && lackingName(after);
  if (!lacking) return false;
  const [owner, member] = [firstName(lacking), lastMember(lacking) ?? lacking];
  return !hops.some(
    (hop) =>
      hop.name === owner || lastMember(hop.name) === member || spelledIn(declarationsIn(files, hop))(member),
  );
}

/** A project may put up with a wrong type or a wrong call in some corner, which excuses no worse fault. */
function hasWorsened(before: UseVerdict, { fault }: UseVerdict): boolean {
  // An import that cannot be followed, as one of the standard library, excuses nothing that the language forbids.
  if (before.fault?.is === "nowhere") return fault?.is === "forbidden";
  if (before.fault?.is === "misfit") return fault?.is === "undeclared" || fault?.is === "nowhere";
  const wasMistyped =
    before.fault?.is === "refused" && before.fault.lost === undefined && before.target.is === "declared";
  return wasMistyped && (fault?.is === "misfit" || fault?.is === "undeclared" || fault?.is === "nowhere");
}

/** Explains a use that the merge records in another way, because a local on its way has another type there. */
function localCause(
  trees: MergeTrees,
  user: SideName,
  own: SourcePlace,
  [sameUse, use]: readonly [Use | undefined, Use],
  [before, { fault, target }]: readonly [UseVerdict | undefined, UseVerdict],
): Cause | undefined {
  if (sameUse && useIdentity(sameUse) === useIdentity(use)) return undefined;
  if (fault?.is === "refused") return fault.seesLocals && retypedLocalCause(trees, user, own, fault);
  if (fault?.is === "mistyped" && fault.isSure)
    return retypedLocalCause(trees, user, own, wordingOf(fault.mismatch));
  const member = target.is === "undeclared" ? lastMember(target.name) : undefined;
  if (!member || !before?.hops.length || !before.hops.every((hop) => survives(trees, hop))) return undefined;
  return retypedLocalCause(trees, user, own, lackWording(member));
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
  const isUnknown = fault?.is === "undeclared" || (fault?.is === "doubtful" && hops.length === 0);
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

function isUnbound({ fault, hops }: UseVerdict): boolean {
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

function alikeOnLine({ uses }: FileFacts, line: number, use: Use): Use[] {
  return uses.filter((other) => other.sites.some((at) => siteLine(at) === line) && isAlike(other, use));
}

/** Whether the name came from an import that cannot be followed, and the merge has dropped that import. */
function lostItsImport(trees: MergeTrees, before: UseVerdict, after: UseVerdict): boolean {
  return (
    (before.fault?.is === "nowhere" ? after.fault?.is === "undeclared" : isUnbound(after)) &&
    before.hops.some((hop) => !survives(trees, hop))
  );
}

/** Whether two uses are written alike, although the class around them or their arguments may have changed. */
function isAlike(a: Use, b: Use): boolean {
  if (a.check?.is !== b.check?.is) return false;
  const written = ({ name }: Use): string => lastMember(name.replace(/:$/, "")) ?? name;
  const manners = ["call", "implementer", "literal", "cases", "into", "given"] as const;
  return a.module === b.module && written(a) === written(b) && manners.every((key) => !a[key] === !b[key]);
}
