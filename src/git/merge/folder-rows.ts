/** Lines up the three versions of one folder. */
import { getOrInsert } from "../../util/collections.ts";
import type { Oid } from "../object.ts";
import { byteString } from "../path.ts";
import { isTree, type Tree, type TreeEntry } from "../tree.ts";
import { BASE, SIDES, type ThreeWay } from "./node.ts";

/** One name of a folder, with its entry in each tree. */
interface FolderRow {
  readonly name: string;
  readonly entries: ThreeWay<TreeEntry | undefined>;
}

export interface ListedFile {
  readonly path: string;
  readonly entry: TreeEntry;
  /** Set for a file in a folder that the other side has not touched. */
  readonly isOneSided?: true;
}

/** A file that was added or deleted, a folder that was changed, or a file and a folder of which one replaces the other. */
export interface OneSidedRow {
  readonly path: string;
  readonly added?: ListedFile;
  readonly deleted?: ListedFile;
  /** The folder's trees in the base and on the side. */
  readonly before?: Oid;
  readonly after?: Oid;
}

/** Returns the names that are not the same in all three trees, in the order in which git visits them. */
export function differingRows(trees: Readonly<ThreeWay<Tree>>): FolderRow[] {
  const rows = new Map<string, FolderRow & { readonly differs: ThreeWay<boolean> }>();
  for (const side of SIDES) {
    for (const [before, after] of trees[BASE].differences(trees[side])) {
      const name = before?.name ?? after?.name ?? "";
      const { entries, differs } = getOrInsert(rows, byteString(name), () => ({
        name,
        entries: [undefined, undefined, undefined] as FolderRow["entries"],
        differs: [false, false, false] as ThreeWay<boolean>,
      }));
      entries[BASE] ??= before;
      entries[side] ??= after;
      differs[side] = true;
    }
  }
  for (const { entries, differs } of rows.values())
    for (const side of SIDES) if (!differs[side]) entries[side] = entries[BASE];
  const keys = [...rows.keys()].sort();
  // Only when a folder's name starts another, as `a` and `a.b` do, can git's order differ from the plain one.
  const hasPrefixPair = keys.some(
    (key, index) => keys[index + 1]?.startsWith(key) && rows.get(key)?.entries.some(isTree),
  );
  return (hasPrefixPair ? visitingOrder(trees) : keys).flatMap((key) => rows.get(key) ?? []);
}

/**
 * Returns all names in git's order. Git takes the least of the three trees' next names, and looks ahead for that
 * name in the others.
 */
function visitingOrder(trees: Readonly<ThreeWay<Tree>>): string[] {
  const queues = trees.map((tree) =>
    tree
      .entries()
      .map(({ name }) => byteString(name))
      .reverse(),
  );
  const visited = new Set<string>();
  for (;;) {
    let least: string | undefined;
    for (const queue of queues) {
      while (queue.length > 0 && visited.has(queue[queue.length - 1])) queue.pop();
      const next = queue.at(-1);
      if (next !== undefined && (least === undefined || next < least)) least = next;
    }
    if (least === undefined) return [...visited];
    visited.add(least);
  }
}
