import { basename, dirname } from "../../git/path.ts";
import { sourceAt } from "../../symbols/languages/registry.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";

/** What an import leaves out of a path: the extension, and the name of a folder's entry. */
const UNWRITTEN_END = /(\/(index|__init__|mod))?(\.d)?\.\w+$/;

/** Returns the files of a tree whose imports a new file may take over, as `cart.ts` does those of `cart/index.ts`. */
export function modulesHiddenBy(path: string, tree: SourceTree): string[] {
  const language = sourceAt(path)?.language;
  if (!language) return [];
  const module = path.replace(UNWRITTEN_END, "");
  const beside = tree.list(dirname(module)).files.filter((file) => file.startsWith(`${basename(module)}.`));
  return [
    ...beside.map((file) => module + file.slice(basename(module).length)),
    ...tree.list(module).files.map((file) => `${module}/${file}`),
  ].filter((other) => other.replace(UNWRITTEN_END, "") === module && sourceAt(other)?.language === language);
}
