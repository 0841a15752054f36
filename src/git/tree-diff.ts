/** Lists the files that differ between two trees. */
import { CHANGED_FILES_MAX } from "../limits.ts";
import { pastLimit } from "./errors.ts";
import type { Oid } from "./object.ts";
import type { TreeReader } from "./objects.ts";
import { joinPath } from "./path.ts";
import { checkDepth, isTree, type TreeEntry } from "./tree.ts";

/** One file, symlink or submodule that differs. An addition has no `before`, a deletion no `after`. */
export interface TreeChange {
  readonly path: string;
  readonly before?: TreeEntry;
  readonly after?: TreeEntry;
}

/** Bounds a walk over trees. A few small trees that name each other many times can stand for billions of files. */
export class WalkBudget {
  #left = 2 * CHANGED_FILES_MAX;

  spend(entries: number): void {
    this.#left -= entries;
    if (this.#left < 0) {
      throw pastLimit(
        `Two trees differ in more than ${(2 * CHANGED_FILES_MAX).toLocaleString("en")} files and folders.`,
      );
    }
  }
}

/** Returns up to `limit` changes from one tree to another, in git's order. Equal subtrees are never opened. */
export function diffTrees(objects: TreeReader, before: Oid, after: Oid, limit = Infinity): TreeChange[] {
  const changes: TreeChange[] = [];
  const budget = new WalkBudget();
  const walk = (folder: string, depth: number, from?: Oid, to?: Oid): void => {
    checkDepth(depth);
    const differences = objects.tree(from).differences(objects.tree(to));
    budget.spend(differences.length);
    for (const [a, b] of differences) {
      if (changes.length === limit) return;
      const path = joinPath(folder, a?.name ?? b?.name ?? "");
      if (isTree(a ?? b)) walk(path, depth + 1, a?.oid, b?.oid);
      else changes.push({ path, before: a, after: b });
    }
  };
  if (before !== after) walk("", 0, before, after);
  return changes;
}
