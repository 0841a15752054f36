/**
 * The rule for a name that a file uses without an import. The use is a `missing_symbol` when the other side removes the
 * project's own global of that name, and nothing shows that the name now comes from elsewhere.
 */
import { mapAll } from "../../../git/errors.ts";
import { basename } from "../../../git/path.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import type { Use } from "../../../symbols/facts.ts";
import { enclosingFolders } from "../../../symbols/languages/paths.ts";
import { LANGUAGES, sourceAt } from "../../../symbols/languages/registry.ts";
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

const MODULE_LINE = /^(?:import|export)\b/;

const changedGlobals = new Attached<NameResolver, Hop[]>();

/** Returns the name with which a use starts, if only a global can be meant. */
export function globalNameOf(path: string, use: Use, target: ResolvedTarget): string | undefined {
  const isUnbound =
    use.module === undefined && target.is === "undeclared" && target.name === firstName(use.name);
  return isUnbound && sourceAt(path)?.language.globals ? target.name : undefined;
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
  if (!lost || !sourceAt(path)?.language.globals?.isChecked(trees.merged.files, path, use)) return undefined;
  if (!isInProjectOf(trees[user].files, lost.path, path)) return undefined;
  // The search for another declaration comes first, since it parses far less.
  const sources = trees.merged.files.allFiles().filter((file) => sourceAt(file)?.language.globals);
  if (sources.length > BRANCH_FILES_MAX || mayBeDeclaredIn(trees.merged.files, sources, lost.name))
    return undefined;
  if (mayBeReplaced(trees, user, lost) || isUsedIn(trees[opposite(user)].files, sources, lost.name))
    return undefined;
  const own = trees.placeOfUseOn(user, path, use);
  return own && clashOf(trees, user, lostNameCause(trees, user, lost), own);
}

function globalsInChangedFiles(trees: MergeTrees, user: SideName): Hop[] {
  return changedGlobals.getOrInsert(trees[user], () =>
    mapAll(trees.changedSince(user), (path) => globalsAt(trees[user].files, path)).flat(),
  );
}

/**
 * With other settings, a global may come from a package, or from a file that is generated and no longer committed. A side
 * that also rewrites its own uses of the name has not replaced it in that way.
 */
function mayBeReplaced(trees: MergeTrees, user: SideName, { path: home, name }: Hop): boolean {
  const changed = trees.changedSince(user);
  if (!changed.some((path) => isSettings(path) || basename(path) === ".gitignore")) return false;
  const before = new NameResolver(trees[user].files.fork());
  const sources = changed.filter((path) => path !== home && sourceAt(path)?.language.globals);
  return !mapAll(sources, (path) => usesAsGlobal(before, path, name) === true).includes(true);
}

/** Returns `null` for a file that holds the name and cannot be read. */
function usesAsGlobal(tree: NameResolver, path: string, name: string): boolean | null {
  if (!tree.files.mentions(path, name)) return false;
  const facts = tree.files.wholeFacts(path);
  if (!facts) return null;
  return (
    facts.uses.some((use) => use.module === undefined && firstName(use.name) === name) &&
    tree.resolve(path, { name }).target.is === "undeclared"
  );
}

function isSettings(path: string): boolean {
  return LANGUAGES.some((language) => language.globals && language.configReader(path));
}

/** Whether `path` lies under the nearest folder above the file `home` that has settings. Other projects have other globals. */
function isInProjectOf(files: SourceTree, home: string, path: string): boolean {
  const project = enclosingFolders(home).find((folder) => files.list(folder).files.some(isSettings));
  return !project || enclosingFolders(path).includes(project);
}

/** Whether a file may declare the name for all others. That takes a block `global`, or else a file that is no module. */
function mayMakeGlobal(files: SourceTree, path: string, name: string): boolean {
  if (!files.mentions(path, name)) return false;
  if (["declare global", "global {", `as namespace ${name}`].some((text) => files.mentions(path, text)))
    return true;
  const facts = files.fork().facts(path);
  if (!facts) return true;
  return (
    facts.declarations.some((one) => one.name === name) &&
    !files.lines(path).some((line) => MODULE_LINE.test(line))
  );
}

/** What cannot be read here only keeps this rule silent, so it must not make the evidence unknown. */
function globalsAt(files: SourceTree, path: string): Hop[] {
  const facts = sourceAt(path)?.language.globals?.mayBeDeclaredIn(path)
    ? files.fork().facts(path)
    : undefined;
  return (facts?.globals ?? []).map((global) => ({ ...global, path, view: "inside" }));
}

function mayBeDeclaredIn(files: SourceTree, paths: readonly string[], name: string): boolean {
  return mapAll(paths, (path) => mayMakeGlobal(files, path, name)).includes(true);
}

/** Whether any of the files may use the name as a global, as the side that removed it would not. */
function isUsedIn(files: SourceTree, paths: readonly string[], name: string): boolean {
  const tree = new NameResolver(files.fork());
  files.prefetch(paths);
  return paths.some((path) => usesAsGlobal(tree, path, name) !== false);
}
