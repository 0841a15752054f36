/** Explains a use that works on its own side and fails in the merge. */

import { haveSameOutline, type Use } from "../../../symbols/facts.ts";
import { displayName, lastMember } from "../../../symbols/reference.ts";
import {
  type DeclaredTarget,
  declarationsAt,
  declarationsNamed,
  type Hop,
} from "../../../symbols/resolution.ts";
import type { RequiredMember, TypeMismatch, UseFault, UseVerdict } from "../../../symbols/verdict.ts";
import { importedName } from "../../../symbols/words.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { Cause } from "./cause.ts";
import { leftPackageCause, lostFileCause, lostModuleCause } from "./lost-modules.ts";
import { lostNameCause, survives } from "./lost-names.ts";
import { refusedCause } from "./refused-uses.ts";
import { unmetCause } from "./unmet-members.ts";

/** `before` is the use's verdict on the side `user`, where its file is `file`. `after` is its verdict in the merge. */
export function causeOf(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  before: UseVerdict,
  after: UseVerdict,
  file: string,
): Cause | undefined {
  const { fault, target } = after;
  switch (fault?.is) {
    case "misfit":
      return isOnlyRedocumented(before, fault.callee)
        ? undefined
        : misfitCause(trees, user, use, fault.callee);
    case "incomplete":
      return incompleteCause(trees, user, use, fault.lacking, fault.lacker);
    case "unmet": {
      const [{ owner, shownOwner = owner }] = fault.members;
      const misuse = `adds code that needs it to fit ${shownOwner}`;
      const advice = `make ${fault.lacker ?? "the literal"} fit ${shownOwner}`;
      return (
        unmetCause(trees, user, before, fault) ??
        refusedCause(trees, user, use, [before, after], { is: "refused", misuse, advice })
      );
    }
    case "unhandled":
      return unhandledCause(trees, user, fault.lacking);
    case "mistyped":
      return mistypedCause(trees, user, [before, after], fault);
    case "refused":
      return refusedCause(
        trees,
        user,
        { ...use, literal: fault.literal ?? use.literal },
        [before, after],
        fault,
      );
  }

  // A declaration on the way may merely have moved to another file, so the one with the missing name comes first.
  const gone = before.hops.filter((hop) => !survives(trees, hop));
  const written = (name: string): string => lastMember(name) ?? name;
  const missing =
    target.is === "undeclared"
      ? written(target.name)
      : target.is === "nowhere" && target.specifier.replace(/^\./, "");
  const isMissing = (hop: Hop): boolean => written(hop.name) === missing;
  if (target.is === "nowhere") {
    // Where a path may start with an item as well as with a package, a lost item reads as a package that is not there.
    const cause = lostModuleCause(trees, user, target, file);
    if (cause || !gone.some(isMissing)) return cause;
  }
  // A module that is declared by name and has lost its file too is explained by the file.
  const isItsFile = (hop: Hop): boolean => !hop.name && importedName(hop.path) === missing;
  const lost = gone.find((hop) => isMissing(hop) || isItsFile(hop)) ?? gone.at(0);
  // A name that is missing and has lost nothing has become private.
  const named = before.hops.findLast((hop) => isMissing(hop) && !hop.star);
  const left = named && !lost && leftPackageCause(trees, user, file, named);
  if (left) return left;
  const isExplained = lost || (named && isRetyped(trees, user, named));
  const rewritten =
    !isExplained &&
    before.target.is === "opaque" &&
    rewrittenCause(trees, user, before, lastMember(use.name) ?? use.name);
  if (rewritten) return rewritten;
  const retyped = isExplained ? undefined : after.hops.findLast((hop) => isRetyped(trees, user, hop));
  if (retyped) {
    const { misuse, advice } = lackWording(lastMember(use.name) ?? use.name);
    return retypedCause(trees, user, retyped, misuse, advice, use.literal);
  }
  const hop = lost ?? named ?? (before.target.is === "opaque" ? undefined : before.hops.at(-1));
  if (!hop) return undefined;
  return hop.name ? lostNameCause(trees, user, hop, use.literal) : lostFileCause(trees, user, hop.path);
}

/** Explains a use of what a macro or a derive wrote, and no longer writes. `name` is the last step of the use. */
function rewrittenCause(
  trees: MergeTrees,
  user: SideName,
  { hops, fault }: UseVerdict,
  name: string,
): Cause | undefined {
  // A doubt ends at the type whose attributes may give the member.
  const suspects = hops.filter(
    (hop) => hop.space === "macro" || (fault?.is === "doubtful" && hop === hops.at(-1)),
  );
  const writer = suspects.findLast((hop) => isRedeclared(trees, user, hop));
  if (!writer) return undefined;
  const symbol = displayName(writer.name);
  const lost = /\w+(?=\W*$)/.exec(name)?.[0] ?? name;
  const what = writer.space === "macro" ? `what the macro ${symbol} writes` : `the attributes of ${symbol}`;
  return {
    kind: "missing_symbol",
    key: symbolKey(writer.path, writer.name),
    symbol,
    actions: [`changes ${what}`, `adds a use of ${lost}, which is no longer generated`],
    place: trees.placeOnBranch(opposite(user), writer, user),
    advice: `do without ${lost}, or have it generated again`,
  };
}

/** Whether a function's code is as it was, and only its comment no longer says that a parameter is optional. */
function isOnlyRedocumented({ target }: UseVerdict, { path, declarations: [is] }: DeclaredTarget): boolean {
  if (target.is !== "declared" || target.path !== path) return false;
  const [was] = target.declarations;
  return (
    !!is.digest && was.digest === is.digest && was.signatures?.[0]?.required !== is.signatures?.[0]?.required
  );
}

function misfitCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  { path, declarations }: DeclaredTarget,
): Cause {
  const [{ name, line }] = declarations;
  const symbol = displayName(name === "default" ? use.name || path : name);
  const place = trees.placeOnBranch(opposite(user), { path, line }, "merged");
  // What is not called is a struct or a variant, which has fields.
  const [parts, site] = use.call ? ["parameters", "call"] : ["fields", "use"];
  return {
    kind: "signature_changed",
    key: symbolKey(path, name),
    symbol,
    actions: [`changes the ${parts} of ${symbol}`, `adds a ${site} that no longer fits`],
    place,
    advice: `make the ${site} fit the ${parts} that ${symbol} has at ${place.path}:${place.line}`,
  };
}

function incompleteCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  lacking: RequiredMember,
  lacker?: string,
): Cause {
  const { member, owner, path, line } = lacking;
  const implementer = use.implementer?.name;
  const added = implementer ? `${implementer}, which implements it` : (lacker ?? "a literal of it");
  return {
    kind: "missing_member",
    key: symbolKey(path, owner),
    symbol: `${owner}.${member}`,
    actions: [`makes ${owner} require ${member}`, `adds ${added} without that member`],
    place: trees.placeOnBranch(opposite(user), { path, line }, "merged"),
    advice: `add ${member} to ${implementer || (lacker ?? "the literal")}`,
  };
}

function unhandledCause(
  trees: MergeTrees,
  user: SideName,
  { member, owner, path, line }: RequiredMember,
): Cause {
  return {
    kind: "missing_case",
    key: symbolKey(path, owner),
    symbol: `${owner}.${member}`,
    actions: [
      `adds the case ${member} to ${owner}`,
      "adds a match that must handle every case and lacks that one",
    ],
    place: trees.placeOnBranch(opposite(user), { path, line }, "merged"),
    advice: `handle the case ${member}`,
  };
}

function mistypedCause(
  trees: MergeTrees,
  user: SideName,
  [before, { hops }]: readonly [UseVerdict, UseVerdict],
  { mismatch, isSure }: Extract<UseFault, { is: "mistyped" }>,
): Cause | undefined {
  const all = [...hops, ...mismatch.wanted.hops, ...mismatch.given.hops];
  let retyped = all.findLast((hop) => isRetyped(trees, user, hop));
  if (!retyped && isSure) {
    const lost = before.hops.find(
      (hop) => !survives(trees, hop) && all.every(({ name }) => name !== hop.name),
    );
    if (lost?.name) return lostNameCause(trees, user, lost);
    retyped = all.findLast((hop) => isRedeclared(trees, user, hop));
  }
  const { misuse, advice } = wordingOf(mismatch);
  return retyped && retypedCause(trees, user, retyped, misuse, advice);
}

export function wordingOf({ wanted, given, moved }: TypeMismatch): { misuse: string; advice: string } {
  if (moved)
    return {
      misuse: `adds a use of ${moved} after a move, although ${given.name} cannot be copied`,
      advice: `use ${moved} before it is moved, or move a clone of it`,
    };
  return {
    misuse: `adds code that now gives ${given.name} where ${wanted.name} is wanted`,
    advice: `give ${wanted.name} in place of ${given.name}`,
  };
}

export function lackWording(member: string): { misuse: string; advice: string } {
  return {
    misuse: `adds a use of ${member}, which the new type lacks`,
    advice: `replace ${member}, which the new type lacks`,
  };
}

/** Whether the merge has a declaration that the side `user` lacks, or has in another form. */
function isRedeclared(trees: MergeTrees, user: SideName, hop: Hop): boolean {
  const [was, is] = [
    trees[user].files.facts(trees.pathOn(user, hop.path) ?? hop.path),
    trees.merged.files.facts(hop.path),
  ].map((facts) => (facts ? declarationsAt(facts, hop) : []));
  return hop.star === undefined && !haveSameOutline(was, is);
}

/** Whether the merge changes the types or the parameters of a declaration that the side `user` has too. */
function isRetyped(trees: MergeTrees, user: SideName, { path, name, view }: Hop): boolean {
  const [was, is] = [
    trees[user].files.facts(trees.pathOn(user, path) ?? path),
    trees.merged.files.facts(path),
  ].map((facts) =>
    facts
      ? declarationsNamed(facts, name, view).filter(({ holds, signatures }) => holds ?? signatures?.length)
      : [],
  );
  return was.length > 0 && is.length > 0 && !haveSameOutline(was, is);
}

function retypedCause(
  trees: MergeTrees,
  user: SideName,
  hop: Hop,
  misuse: string,
  advice: string,
  inLiteral?: boolean,
): Cause {
  const symbol = displayName(hop.name);
  return {
    kind: inLiteral ? "unknown_member" : "signature_changed",
    key: symbolKey(hop.path, hop.name),
    symbol,
    actions: [`changes the type of ${symbol}`, misuse],
    place: trees.placeOnBranch(opposite(user), hop, "merged"),
    advice,
  };
}
