/** Records what a new file may hide from the imports of others, which have sought it in vain or found another in its place. */
import { basename, dirname, foldersAbove } from "../../git/path.ts";
import { isConfig, sourceAt } from "../../symbols/languages/registry.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import { importedName } from "../../symbols/words.ts";
import { absenceKey, configsKey, neighboursKey } from "./assertion-keys.ts";
import type { ChangeSetBuilder } from "./change-set-builder.ts";

/** What an import leaves out of a path: the extension, and the name of a folder's entry. */
const UNWRITTEN_END = /(\/(index|__init__|mod))?(\.d)?\.\w+$/;

export function recordNewFile(builder: ChangeSetBuilder, before: SourceTree, path: string): void {
  const language = sourceAt(path)?.language;
  const configures = isConfig(path);
  if (!language && !configures) return;
  const outermost = [path, ...foldersAbove(path)].findLast((step) => !before.entry(step)) ?? path;
  builder.disturbsNarrowly.add(absenceKey(outermost));
  builder.newNames.add(importedName(path));
  if (language?.disturbsByFile) builder.disturbs.add(neighboursKey(path));
  else if (configures || takesOverImports(path, before.fork())) builder.disturbs.add(absenceKey(outermost));
  if (configures) builder.disturbs.add(configsKey(dirname(outermost)));
}

/** Whether the file's name has meant something else so far, as `cart` has if there is a `cart/index.ts` or such a dependency. */
function takesOverImports(path: string, before: SourceTree): boolean {
  const language = sourceAt(path)?.language;
  const module = path.replace(UNWRITTEN_END, "");
  // A new entry gives its folder another meaning.
  if (module === dirname(path) && before.isFolder(module)) return true;
  const beside = before.list(dirname(module)).files.filter((file) => file.startsWith(`${basename(module)}.`));
  const rivals = [
    ...beside.map((file) => module + file.slice(basename(module).length)),
    ...before.list(module).files.map((file) => `${module}/${file}`),
  ];
  if (
    rivals.some(
      (other) => other.replace(UNWRITTEN_END, "") === module && sourceAt(other)?.language === language,
    )
  )
    return true;
  const meaning = language?.resolve(before, path, importedName(path)).is;
  return meaning === "module" || meaning === "dependency";
}
