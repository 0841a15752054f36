/**
 * Lists what one side alone has added and deleted in a folder, as candidates for renames. When the base has moved many files,
 * every pair of branches needs nearly the same lists, so they are cached folder by folder.
 */
import type { Objects } from "../objects.ts";
import { joinPath } from "../path.ts";
import { isTree, type TreeEntry } from "../tree.ts";
import { differingRows, type OneSidedRow } from "./folder-rows.ts";

/** What a cache entry, and each row in one, takes beside its path. */
const ENTRY_BYTES = 256;
const ROW_BYTES = 160;

/** Returns the rows directly inside the folder at `path`, in the order in which git visits them. */
export function oneSidedRows(
  objects: Objects,
  { path: folder, before, after }: OneSidedRow,
): readonly OneSidedRow[] {
  const key = `${before} ${after} ${folder}`;
  const known = objects.derived.oneSided.get(key);
  if (known) return known;
  const [base, side] = [before, after].map((oid) => objects.tree(oid));
  const rows = differingRows([base, side, base]).flatMap(({ name, entries: [was, is] }): OneSidedRow | [] => {
    if (isFile(was) && isFile(is)) return [];
    const path = joinPath(folder, name);
    const [deleted, added] = [was, is].map((entry) =>
      entry && isFile(entry) ? { path, entry, isOneSided: true as const } : undefined,
    );
    const [before, after] = [was, is].map((entry) => (isTree(entry) ? entry?.oid : undefined));
    return { path, added, deleted, before, after };
  });
  objects.derived.oneSided.set(key, rows, ENTRY_BYTES + rows.length * (ROW_BYTES + folder.length));
  return rows;
}

function isFile(entry: TreeEntry | undefined): boolean {
  return !!entry && !isTree(entry);
}
