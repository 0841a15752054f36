/**
 * The rule for uses that work on the side that added them, and fail in the merge. It finds the kinds
 * that are about a name, a call, an implementation, a literal or a match. The files in `causes/` say which.
 */

import { siteLine, type Use, useIdentity } from "../../../symbols/facts.ts";
import { declarationsIn } from "../../../symbols/hops.ts";
import { judgeUse } from "../../../symbols/judge-use.ts";
import type { MergeSides } from "../../../symbols/languages/language.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import type { NameResolver } from "../../../symbols/name-resolver.ts";
import { firstName, lastMember } from "../../../symbols/reference.ts";
import { lackingName, type UseVerdict } from "../../../symbols/verdict.ts";
import { spelledIn } from "../../../symbols/words.ts";
import { clashOf } from "../causes/cause.ts";
import { chooseCause } from "../causes/choose-cause.ts";
import { immutableVariableCause } from "../causes/immutable-variables.ts";
import { renamedPackageCause } from "../causes/lost-modules.ts";
import { survives } from "../causes/lost-names.ts";
import type { Clash } from "../clash.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import { isAddedElsewhere } from "./added-names.ts";
import { isGuessSafe } from "./guessed-methods.ts";
import { alikeOnLine, isUnbound, standsOnASide } from "./standing-faults.ts";

/** Returns the clash, if any, of a use that the side `user` brings to the merge's file at `path`. */
export function findBrokenUse(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  verdict: UseVerdict = judgeUse(trees.merged, path, use),
): Clash | undefined {
  if (!verdict.fault || standsOnASide(trees, user, path, use, verdict)) return undefined;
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
    const cause = chooseCause(trees, user, { use, sameUse, before, after, own });
    if (!cause) return undefined;
    // A name that was removed can only have moved to a changed file. A value's new type may have been added to long ago.
    const suspects = cause.kind === "signature_changed" ? undefined : () => trees.changedSince(user);
    return isAddedElsewhere(trees.merged.files, path, after, suspects)
      ? undefined
      : clashOf(trees, user, cause, own);
  }
  return undefined;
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

/** Whether the name came from an import that cannot be followed, and the merge has dropped that import. */
function lostItsImport(trees: MergeTrees, before: UseVerdict, after: UseVerdict): boolean {
  return (
    (before.fault?.is === "nowhere" ? after.fault?.is === "undeclared" : isUnbound(after)) &&
    before.hops.some((hop) => !survives(trees, hop))
  );
}
