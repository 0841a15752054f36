/**
 * The rule for uses that work on the side that added them, and fail in the merge. It finds the kinds
 * `missing_symbol`, `missing_module`, `signature_changed`, `missing_member` and `dependency_removed`.
 */

import {
  displayName,
  firstName,
  MEMBER_SEPARATOR,
  siteLine,
  type Use,
  useIdentity,
} from "../../../symbols/facts.ts";
import { judgeUse, type UseVerdict } from "../../../symbols/judge-use.ts";
import { declarationsNamed, type Hop, type ResolvedTarget } from "../../../symbols/name-resolver.ts";
import { decodeSource } from "../../../symbols/source-text.ts";
import { fileKey, packageKey, symbolKey } from "../assertion-keys.ts";
import type { Clash } from "../clash.ts";
import type { FindingKind } from "../finding-kinds.ts";
import { type MergeTrees, opposite, SIDES, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";

/** Why a use fails. */
interface Cause {
  readonly kind: FindingKind;
  readonly key: string;
  readonly symbol: string;
  /** What the breaking side did and what the using side did, each worded to follow a branch's name. */
  readonly actions: readonly [string, string];
  /** Where the break is, on the branch that caused it. */
  readonly place: SourcePlace;
}

/** Returns the clash, if any, of a use that the side `user` brings to the merge's file at `path`. */
export function findBrokenUse(trees: MergeTrees, user: SideName, path: string, use: Use): Clash | undefined {
  const verdict = judgeUse(trees.merged, path, use);
  if (!verdict.fault) return undefined;
  // Most faults are names that the repository does not declare, such as globals. Those fail on a side too.
  if (SIDES.some((side) => failsAlone(trees, side, path, use, verdict))) return undefined;
  for (const site of use.sites) {
    const here = { path, line: siteLine(site) };
    const own = trees.placeOn(user, here);
    const facts = own?.kept ? trees[user].files.facts(own.path) : undefined;
    if (!own || !facts) continue;
    const sameUse = facts.uses.find(
      (other) => isAlike(other, use) && other.sites.some((at) => siteLine(at) === own.line),
    );
    const before = sameUse && judgeUse(trees[user], own.path, sameUse);
    if (before?.fault && !lostItsImport(trees, before, verdict)) return undefined;
    const cause = before
      ? causeOf(trees, user, use, before, verdict, own.path)
      : lostLocalCause(trees, user, use, verdict, own);
    return cause && clashOf(trees, user, cause, own);
  }
  return undefined;
}

/** Whether the use has the same fault on one side alone. A file that cannot be read counts as failing. */
function failsAlone(
  trees: MergeTrees,
  side: SideName,
  path: string,
  use: Use,
  { fault }: UseVerdict,
): boolean {
  const own = trees.pathOn(side, path);
  if (own === undefined) return false;
  const facts = trees[side].files.facts(own);
  if (facts === null) return true;
  const identity = useIdentity(use);
  const same = facts?.uses.find((other) => other.name === use.name && useIdentity(other) === identity);
  return same !== undefined && judgeUse(trees[side], own, same).fault?.is === fault?.is;
}

/** Whether the name came from an import that cannot be followed, and the merge has dropped that import. */
function lostItsImport(trees: MergeTrees, before: UseVerdict, after: UseVerdict): boolean {
  return (
    before.fault?.is === "nowhere" &&
    after.fault?.is === "undeclared" &&
    before.hops.some((hop) => !survives(trees, hop))
  );
}

/** Whether two uses are written alike, although the class around them or their arguments may have changed. */
function isAlike(a: Use, b: Use): boolean {
  const written = ({ name }: Use): string => name.slice(name.indexOf(MEMBER_SEPARATOR) + 1);
  return (
    a.module === b.module &&
    written(a) === written(b) &&
    !a.call === !b.call &&
    !a.implementer === !b.implementer
  );
}

/** Explains a use from its verdicts `before` and `after` the merge. `file` is its path on the using side. */
function causeOf(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  before: UseVerdict,
  after: UseVerdict,
  file: string,
): Cause | undefined {
  const breaker = opposite(user);
  const { fault, target } = after;
  if (fault?.is === "misfit") {
    const { path, declarations } = fault.callee;
    const symbol = displayName(declarations[0].name === "default" ? use.name || path : declarations[0].name);
    const actions = [`changes the parameters of ${symbol}`, "adds a call that no longer fits"] as const;
    const place = trees.placeOnBranch(breaker, { path, line: declarations[0].line }, "merged");
    return { kind: "signature_changed", key: symbolKey(path, declarations[0].name), symbol, actions, place };
  }
  if (fault?.is === "incomplete") {
    const { member, owner, path, line } = fault.lacking;
    const actions = [
      `makes ${owner} require ${member}`,
      `adds ${use.implementer?.name}, which implements it without that member`,
    ] as const;
    const place = trees.placeOnBranch(breaker, { path, line }, "merged");
    return {
      kind: "missing_member",
      key: symbolKey(path, owner),
      symbol: `${owner}.${member}`,
      actions,
      place,
    };
  }
  if (target.is === "nowhere") return lostModuleCause(trees, user, target, file);
  const lost = before.hops.find((hop) => !survives(trees, hop)) ?? before.hops.at(-1);
  if (!lost) return undefined;
  if (!lost.name) return lostFileCause(lost.path);
  const symbol = displayName(lost.name);
  const actions = [describeLoss(trees, user, lost), "adds a use of it"] as const;
  return {
    kind: "missing_symbol",
    key: symbolKey(lost.path, lost.name),
    symbol,
    actions,
    place: trees.placeOnBranch(breaker, lost, user),
  };
}

/** Whether the file, declaration or star import that a lookup went through is still in the merge. */
function survives(trees: MergeTrees, { path, name, view, star }: Hop): boolean {
  const { files } = trees.merged;
  if (!name) return files.entry(path) !== undefined;
  const facts = files.facts(path);
  if (!facts) return false;
  return star === undefined
    ? declarationsNamed(facts, name, view).length > 0
    : facts.stars.some(({ module }) => module === star);
}

function describeLoss(trees: MergeTrees, user: SideName, { path, name, view, star }: Hop): string {
  const [was, is] = [trees[user], trees.merged].map(({ files }) => files.facts(path));
  const declaration = was && declarationsNamed(was, name, view).at(0);
  const symbol = displayName(name);
  const imported = star !== undefined || declaration?.alias?.module !== undefined;
  if (imported && view === "inside") return `drops the import of ${symbol} from ${path}`;
  if (imported || (is && declarationsNamed(is, name, "inside").length > 0))
    return `stops exporting ${symbol} from ${path}`;
  return `removes or renames ${symbol} in ${path}`;
}

/** Explains an import that leads nowhere in the merge. */
function lostModuleCause(
  trees: MergeTrees,
  user: SideName,
  { from, specifier }: Extract<ResolvedTarget, { is: "nowhere" }>,
  file: string,
): Cause | undefined {
  const importer = trees.pathOn(user, from) ?? file;
  const was = trees[user].destination(importer, specifier);
  if (was.is === "dependency") {
    const { manifest, name, line } = was;
    const actions = [`removes the package ${name} from ${manifest}`, "adds an import of it"] as const;
    const place = trees.placeOnBranch(opposite(user), { path: manifest, line }, user);
    return { kind: "dependency_removed", key: packageKey(manifest, name), symbol: name, actions, place };
  }
  if (was.is !== "module") return undefined;
  if (!was.files.some((path) => trees.merged.files.isFile(path)))
    return lostFileCause(was.path, was.files[0]);
  const moved = importer !== from;
  const what = moved ? `moves ${importer} to ${from}` : `changes where the import ${specifier} leads`;
  const actions = [what, `adds an import of ${was.path} that no longer finds it`] as const;
  return {
    kind: "missing_module",
    key: fileKey(was.path),
    symbol: was.path,
    actions,
    place: { path: moved ? from : was.path, line: 1 },
  };
}

function lostFileCause(module: string, path = module): Cause {
  const actions = [`deletes or moves ${module}`, "adds an import of it"] as const;
  return { kind: "missing_module", key: fileKey(module), symbol: module, actions, place: { path, line: 1 } };
}

/**
 * Explains a use that its own side does not record. There the name is a local variable, so the merge must
 * have lost the line that binds it.
 */
function lostLocalCause(
  trees: MergeTrees,
  user: SideName,
  use: Use,
  { target }: UseVerdict,
  own: SourcePlace,
): Cause | undefined {
  const name = firstName(use.name);
  if (
    use.module !== undefined ||
    use.name.includes(MEMBER_SEPARATOR) ||
    target.is !== "undeclared" ||
    target.name !== name
  )
    return undefined;
  const { objects } = trees[user].files;
  const lines = objects.withBlobs([trees[user].files.entry(own.path)?.oid ?? ""], decodeSource).split("\n");
  const mentions = lines.flatMap((text, index) =>
    text.split(/[^\p{ID_Continue}$]+/u).includes(name) ? [index + 1] : [],
  );
  const removed = mentions.filter((line) => !trees.keepsLine(user, { path: own.path, line }));
  // The binding is the first line in the last run of removed mentions before the use.
  const line =
    removed
      .filter((at) => at < own.line)
      .findLast((at) => !removed.includes(mentions[mentions.indexOf(at) - 1])) ?? removed[0];
  if (line === undefined) return undefined;
  const actions = [`removes or renames the local ${name} in ${own.path}`, "adds a use of it"] as const;
  const place = trees.placeOnBranch(opposite(user), { path: own.path, line }, user);
  return { kind: "missing_symbol", key: symbolKey(own.path, name), symbol: name, actions, place };
}

function clashOf(
  trees: MergeTrees,
  user: SideName,
  { place, actions, ...finding }: Cause,
  own: SourcePlace,
): Clash {
  const broke = { ...place, did: actions[0] };
  const used = { ...trees.placeOnBranch(user, own, user), did: actions[1] };
  return user === "left"
    ? { ...finding, left: used, right: broke, user }
    : { ...finding, left: broke, right: used, user };
}
