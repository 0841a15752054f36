/** The causes of `missing_symbol` and `unknown_member`. */

import { siteLine, type Use } from "../../../symbols/facts.ts";
import { hasHop } from "../../../symbols/hops.ts";
import { judgeUse } from "../../../symbols/judge-use.ts";
import type { NameResolver } from "../../../symbols/name-resolver.ts";
import { displayName, firstName, lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import { declarationsAt, type Hop } from "../../../symbols/resolution.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import { symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";
import type { Cause } from "./cause.ts";
import { movedTo, renamedOnLine, renamedTo, wordsOfLine } from "./successors.ts";

/** Whether the file, declaration or star import that a lookup went through is still in the merge. */
export function survives(trees: MergeTrees, hop: Hop): boolean {
  return hasHop(trees.merged.files, hop);
}

/** Explains a use of the declaration or import `lost`, which the side `user` has and the merge lacks. */
export function lostNameCause(trees: MergeTrees, user: SideName, lost: Hop, inLiteral?: boolean): Cause {
  const isKey = inLiteral && lost.name.includes(MEMBER_SEPARATOR);
  const { did, ...fix } = describeLoss(trees, user, lost);
  return {
    kind: isKey ? "unknown_member" : "missing_symbol",
    key: symbolKey(lost.path, lost.name),
    symbol: displayName(lost.name),
    actions: [did, isKey ? "adds a literal or pattern that names it" : "adds a use of it"],
    place: trees.placeOnBranch(opposite(user), lost, user),
    ...fix,
  };
}

function describeLoss(
  trees: MergeTrees,
  user: SideName,
  lost: Hop,
): Pick<Cause, "advice" | "to"> & { did: string } {
  const { path, name, view, star, space } = lost;
  const [was, is] = [trees[user], trees.merged].map(({ files }) => files.facts(path));
  const declaration = was && declarationsAt(was, lost).at(0);
  const [symbol, written] = [displayName(name), lastMember(name) ?? name];
  const imported = star !== undefined || declaration?.alias?.module !== undefined;
  const to = renamedTo(trees, user, lost);
  const renaming = to && { advice: `use ${to} in place of ${written}`, to };
  if (imported && view === "inside")
    return {
      did: `drops the import of ${symbol} from ${path}`,
      ...(renaming || { advice: `import ${written} again` }),
    };
  if (
    imported ||
    (view === "outside" && is && declarationsAt(is, { name, view: "inside", space }).length > 0)
  ) {
    const advice = `do without ${written}, or export it again from ${path}`;
    return { did: `stops exporting ${symbol} from ${path}`, ...(renaming || { advice }) };
  }
  const did = `removes or renames ${symbol} in ${path}`;
  if (renaming) return { did, ...renaming };
  const home = movedTo(trees, user, lost);
  return home
    ? { did, advice: `take ${written} from ${home}, where it now is`, to: home }
    : { did, advice: `do without ${written}, or put it back in ${path}` };
}

/**
 * Explains a use that its own side does not record. There the name is a local variable or an import
 * from the standard library, so the merge must have lost the line that binds it.
 */
export function lostLocalCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  { target, fault }: UseVerdict,
  own: SourcePlace,
): Cause | undefined {
  const name = firstName(use.name);
  const isUnbound = target.is === "undeclared" && target.name === name;
  // A call of a lost local may reach another function of that name.
  const isMisled = fault?.is === "misfit" && use.name === name && !hasFailingCall(trees[user], own);
  if (use.module !== undefined || use.name.includes(MEMBER_SEPARATOR) || !(isUnbound || isMisled))
    return undefined;
  const imported = trees[user].files
    .facts(own.path)
    ?.declarations.find((one) => one.name === name && one.alias?.module !== undefined);
  const hop = imported && ({ path: own.path, name, line: imported.line, view: "inside" } as const);
  if (hop && !survives(trees, hop)) return lostNameCause(trees, user, hop);
  const lines = trees[user].files.lines(own.path);
  const mentions = lines.flatMap((text, index) => (wordsOfLine(text).includes(name) ? [index + 1] : []));
  const removed = mentions.filter((line) => !trees.keepsLine(user, { path: own.path, line }));
  // The binding is the first line in the last run of removed mentions before the use.
  const line =
    removed
      .filter((at) => at < own.line)
      .findLast((at) => !removed.includes(mentions[mentions.indexOf(at) - 1])) ?? removed[0];
  if (line === undefined) return undefined;
  const actions = [`removes or renames the local ${name} in ${own.path}`, "adds a use of it"] as const;
  const place = trees.placeOnBranch(opposite(user), { path: own.path, line }, user);
  const to = renamedOnLine(trees, user, { path: own.path, line }, name);
  const advice = to ? `use ${to} in place of ${name}` : `do without ${name}, or put it back`;
  return { kind: "missing_symbol", key: symbolKey(own.path, name), symbol: name, actions, place, advice, to };
}

function hasFailingCall(tree: NameResolver, { path, line }: SourcePlace): boolean {
  return (tree.files.wholeFacts(path)?.uses ?? []).some(
    (use) => use.call && use.sites.some((site) => siteLine(site) === line) && judgeUse(tree, path, use).fault,
  );
}
