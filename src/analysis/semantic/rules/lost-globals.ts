/**
 * The rule for a name that a file uses without an import. The use is a `missing_symbol` when the other side removes the
 * project's own global of that name, and nothing shows that the name now comes from elsewhere.
 */
import { mapAll } from "../../../git/errors.ts";
import { diffTrees } from "../../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import { siteLine, type Use } from "../../../symbols/facts.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { NameResolver } from "../../../symbols/name-resolver.ts";
import { firstName } from "../../../symbols/reference.ts";
import type { Hop, ResolvedTarget } from "../../../symbols/resolution.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import { Attached } from "../../../util/attached.ts";
import { clashOf } from "../causes/cause.ts";
import { lostNameCause } from "../causes/lost-names.ts";
import type { Clash } from "../clash.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";

const changedGlobals = new Attached<NameResolver, Hop[]>();

/** Returns the name with which a use starts, if only a global can be meant. */
export function globalNameOf(path: string, use: Use, target: ResolvedTarget): string | undefined {
  const isUnbound =
    use.module === undefined && target.is === "undeclared" && target.name === firstName(use.name);
  return isUnbound && sourceAt(path)?.language.mayDeclareGlobals ? target.name : undefined;
}

/** Returns the clash, if any, of a use that the side `user` brings to the merge's file at `path`. */
export function findLostGlobal(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  { target }: UseVerdict,
): Clash | undefined {
  const name = globalNameOf(path, use, target);
  const lost = name && globalsInChangedFiles(trees, user).find((global) => global.name === name);
  if (!lost || isStillKnown(trees, user, lost.name)) return undefined;
  const own = use.sites
    .map((site) => trees.placeOn(user, { path, line: siteLine(site) }))
    .find((at) => at?.kept);
  return own && clashOf(trees, user, lostNameCause(trees, user, lost), own);
}

function globalsInChangedFiles(trees: MergeTrees, user: SideName): Hop[] {
  const { files } = trees[user];
  return changedGlobals.getOrInsert(trees[user], () => {
    const changes = diffTrees(files.objects, files.root, trees.merged.files.root, BRANCH_FILES_MAX);
    return mapAll(changes, ({ path }) => globalsAt(files, path)).flat();
  });
}

/** What cannot be read here only keeps this rule silent, so it must not make the evidence unknown. */
function globalsAt(files: SourceTree, path: string): Hop[] {
  const facts = sourceAt(path)?.language.mayDeclareGlobals?.(path) ? files.fork().facts(path) : undefined;
  return (facts?.globals ?? []).map((global) => ({ ...global, path, view: "inside" }));
}

/** It is when the merge declares it in any file, and when the side that removed it still uses it as a global. */
function isStillKnown(trees: MergeTrees, user: SideName, name: string): boolean {
  const { files } = trees.merged;
  const other = new NameResolver(trees[opposite(user)].files.fork());
  const all = files.allFiles().filter((path) => sourceAt(path)?.language.mayDeclareGlobals);
  if (all.length > BRANCH_FILES_MAX) return true;
  if (mapAll(all, (path) => globalsAt(files, path).some((global) => global.name === name)).includes(true))
    return true;
  return mapAll(all, (path) => {
    if (files.mentions(path, "declare global") && files.mentions(path, name)) return true;
    if (!other.files.mentions(path, name) || other.resolve(path, { name }).target.is !== "undeclared")
      return false;
    const facts = other.files.wholeFacts(path);
    return !facts || facts.uses.some((use) => use.module === undefined && firstName(use.name) === name);
  }).includes(true);
}
