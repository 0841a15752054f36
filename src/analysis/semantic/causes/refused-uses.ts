/** The cause of a use that a language's own `judge` refuses: a declaration on its way has another type in the merge. */

import { type Declaration, haveSameOutline, type Use } from "../../../symbols/facts.ts";
import { declarationsIn } from "../../../symbols/hops.ts";
import { displayName, lastMember } from "../../../symbols/reference.ts";
import type { Hop } from "../../../symbols/resolution.ts";
import type { UseFault, UseVerdict } from "../../../symbols/verdict.ts";
import { spelledIn } from "../../../symbols/words.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { Cause } from "./cause.ts";
import { lostNameCause, survives } from "./lost-names.ts";
import { renamedOnLine } from "./successors.ts";

export function refusedCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  [before, after]: readonly [UseVerdict, UseVerdict],
  { misuse, advice, lost }: Extract<UseFault, { is: "refused" }>,
): Cause | undefined {
  const versions = (hop: Hop): Declaration[][] => {
    const [was, is] = [trees[user], trees.merged].map(({ files }) => declarationsIn(files, hop));
    // The declaration may have moved to another file as well.
    const earlier =
      was.length === 0 && is.length > 0 && before.hops.findLast(({ name }) => name === hop.name);
    return [earlier ? declarationsIn(trees[user].files, earlier) : was, is];
  };
  const isChanged = (hop: Hop): boolean => {
    const [was, is] = versions(hop);
    return was.length > 0 && !haveSameOutline(was, is);
  };
  const gone =
    lost === undefined
      ? undefined
      : before.hops.findLast((hop) => displayName(hop.name).endsWith(`.${lost}`) && !survives(trees, hop));
  if (gone) return lostNameCause(trees, user, gone, use.literal);
  // An import that is spelled in another way seldom is the cause, if a declaration has changed too.
  const changed = after.hops.filter(isChanged);
  const hop = changed.findLast((one) => !versions(one)[1].some(({ alias }) => alias)) ?? changed.at(-1);
  if (!hop) return unhiddenCause(trees, user, [before, after]);
  const [owner, key] = [displayName(hop.name), symbolKey(hop.path, hop.name)];
  const place = trees.placeOnBranch(opposite(user), hop, "merged");
  const [[was]] = versions(hop);
  // A type that never spelled the name, such as `string`, has been changed as a whole.
  if (lost === undefined || (!use.literal && !spelledIn([was])(lost))) {
    const actions = [`changes the type of ${owner}`, misuse] as const;
    return { kind: "signature_changed", key, symbol: owner, actions, place, advice };
  }
  const line = was.variants?.find(([variant]) => variant === lost)?.[1] ?? was.line;
  const to = renamedOnLine(trees, user, { path: hop.path, line }, lost);
  return {
    kind:
      use.literal && !was.variants?.some(([variant]) => variant === lost)
        ? "unknown_member"
        : "missing_symbol",
    key,
    symbol: `${owner}.${lost}`,
    actions: [`removes or renames ${lost} in the type of ${owner}`, misuse],
    place,
    advice: to ? `use ${to} in place of ${lost}` : advice,
    to,
  };
}

/** Explains a use that reaches an inherited member, because the member that replaced it is gone. */
function unhiddenCause(
  trees: MergeTrees,
  user: SideName,
  [before, after]: readonly [UseVerdict, UseVerdict],
): Cause | undefined {
  const reached = new Set(after.hops.map(({ name }) => lastMember(name)));
  const gone = before.hops.findLast((hop) => {
    const member = lastMember(hop.name);
    return member && reached.has(member) && !survives(trees, hop);
  });
  return gone && lostNameCause(trees, user, gone);
}
