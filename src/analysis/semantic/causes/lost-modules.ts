/** The causes of `missing_module` and `dependency_removed`. */
import { dirname } from "../../../git/path.ts";
import type { ResolvedTarget } from "../../../symbols/resolution.ts";
import { fileKey, packageKey } from "../assertion-keys.ts";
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
  if (!was.files.some((path) => trees.merged.files.isFile(path)))
    return lostFileCause(trees, user, was.path, was.files[0]);
  const moved = importer !== from;
  const what = moved ? `moves ${importer} to ${from}` : `changes where the import ${specifier} leads`;
  const actions = [what, `adds an import of ${was.path} that no longer finds it`] as const;
  return {
    kind: "missing_module",
    key: fileKey(was.path),
    symbol: was.path,
    actions,
    place: { path: moved ? from : was.path, line: 1 },
    advice: `make the import lead to ${was.path}`,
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
