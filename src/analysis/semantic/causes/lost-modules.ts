/** The causes that concern a whole module or package. */
import { dirname, joinPath } from "../../../git/path.ts";
import { enclosingFolders } from "../../../symbols/languages/paths.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { displayName } from "../../../symbols/reference.ts";
import type { Hop, ResolvedTarget } from "../../../symbols/resolution.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import { fileKey, packageKey, symbolKey } from "../assertion-keys.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";
import type { Cause } from "./cause.ts";

/** Explains an import that leads nowhere in the merge. */
export function lostModuleCause(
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
    return {
      kind: "dependency_removed",
      key: packageKey(manifest, name),
      symbol: name,
      actions,
      place,
      advice: `do without ${name}, or put it back in ${manifest}`,
    };
  }
  if (was.is !== "module") return undefined;
  if (sourceAt(from)?.language.mayHaveNewRoot?.(trees.merged.files, specifier, trees.changedSince(user)))
    return undefined;
  if (!was.files.some((path) => trees.merged.files.isFile(path)))
    return lostFileCause(trees, user, was.path, was.files[0]);
  const module = nameOfModule(was.path);
  const isMoved = importer !== from;
  const setting = isMoved ? undefined : changedSetting(trees, user, from);
  const to = sourceAt(from)?.language.specifierOf?.(trees.merged.files, was.path);
  const isRespelled = to !== undefined && trees.merged.destination(from, to).is === "module";
  const what = isMoved
    ? `moves ${importer} to ${from}`
    : `changes where the import ${specifier} leads${setting ? `, in ${setting}` : ""}`;
  return {
    kind: "missing_module",
    key: fileKey(was.path),
    symbol: was.path,
    actions: [what, `adds an import of ${module} that no longer finds it`],
    place: { path: isMoved ? from : (setting ?? was.files[0]), line: 1 },
    ...(isRespelled
      ? { advice: `import ${to} in place of ${specifier}`, to }
      : { advice: `make the import lead to ${module}${setting ? `, as ${setting} now names it` : ""}` }),
  };
}

function nameOfModule(path: string): string {
  return path === "." ? "the package at the root" : path;
}

/** Returns the nearest file above the importer that says how imports resolve, and that the other side changes. */
function changedSetting(trees: MergeTrees, user: SideName, importer: string): string | undefined {
  const { files } = trees.merged;
  const language = sourceAt(importer)?.language;
  return enclosingFolders(importer)
    .flatMap((folder) => files.list(folder).files.map((name) => joinPath(folder, name)))
    .find(
      (path) => language?.configReader(path) && files.entry(path)?.oid !== trees[user].files.entry(path)?.oid,
    );
}

/**
 * Explains a use between two files of a folder, of which one still names the package as it was before the other side
 * renamed it. That may be the file with the use, or the one with the declaration.
 */
export function renamedPackageCause(
  trees: MergeTrees,
  user: SideName,
  file: string,
  { hops }: UseVerdict,
): Cause | undefined {
  const [was, is] = [trees[user], trees.merged].map(
    ({ files }) =>
      (path: string) =>
        files.facts(path)?.unit,
  );
  const old = was(file);
  const paths = [file, ...hops.map(({ path }) => path)].filter(
    (path) => old && dirname(path) === dirname(file) && was(path) === old,
  );
  // A file that the other side has too, and leaves in the old package, is no addition.
  const isAdded = (path: string): boolean => path === file || !trees[opposite(user)].files.isFile(path);
  const left = paths.find((path) => is(path) === old && isAdded(path));
  const renamed = paths.find((path) => (is(path) ?? old) !== old);
  const to = renamed && is(renamed);
  if (!old || !left || !renamed || !to) return undefined;
  const line = packageLine(trees[user].files, renamed);
  return {
    kind: "missing_symbol",
    key: symbolKey(dirname(file), `package ${old}`),
    symbol: old,
    actions: [`renames the package ${old} to ${to}`, `adds ${left} to the package ${old}`],
    place: trees.placeOnBranch(opposite(user), { path: renamed, line }, user),
    advice: `put ${left === file ? "this file" : left} in the package ${to}, by changing its package clause`,
    to,
  };
}

/** Returns the line of a file's package clause, or the first line if it has none. */
export function packageLine(files: SourceTree, path: string): number {
  return files.lines(path).findIndex((text) => /^package\s/.test(text)) + 1 || 1;
}

/** Explains a use in a file that the other side has taken out of its package, by moving it or by changing its package clause. */
export function leftPackageCause(
  trees: MergeTrees,
  user: SideName,
  file: string,
  { path, name }: Hop,
): Cause | undefined {
  const moved = trees.pathInMerge(user, file);
  if (!moved || path === file || dirname(path) !== dirname(file) || !sourceAt(file)?.language.folderScope)
    return undefined;
  const unit = trees.merged.files.facts(moved)?.unit;
  const staysInFolder = dirname(moved) === dirname(file);
  if (staysInFolder && unit === trees[user].files.facts(file)?.unit) return undefined;
  const symbol = displayName(name);
  const to = staysInFolder ? `the package ${unit}` : moved;
  return {
    kind: "missing_symbol",
    key: symbolKey(path, name),
    symbol,
    actions: [`moves ${file} to ${to}, out of the package that has ${symbol}`, "adds a use of it"],
    place: trees.placeOnBranch(
      opposite(user),
      { path: moved, line: packageLine(trees.merged.files, moved) },
      "merged",
    ),
    advice: `import the package of ${path}, and take ${symbol} from there`,
  };
}

/** `path` is one of the module's files, for a module that is a folder. */
export function lostFileCause(trees: MergeTrees, user: SideName, module: string, path = module): Cause {
  const moved = trees.pathInMerge(user, path);
  const to = moved === undefined || moved === path ? undefined : module === path ? moved : dirname(moved);
  return {
    kind: "missing_module",
    key: fileKey(module),
    symbol: module,
    actions: [`deletes or moves ${module}`, "adds an import of it"],
    place: { path, line: 1 },
    advice: to ? `import ${to} in place of ${module}` : `do without ${module}, or put it back`,
    to,
  };
}
