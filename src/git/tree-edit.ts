/** Writes a new tree from an old one and a list of edits. */
import { getOrInsert } from "../util/collections.ts";
import { EMPTY_TREE, type Oid } from "./object.ts";
import type { Objects } from "./objects.ts";
import { isTree, Mode, type TreeEntry } from "./tree.ts";

/** A path and the entry to put there. An `undefined` entry removes the path. */
export type PathEdit = readonly [path: string, entry: TreeEntry | undefined];

/**
 * Applies the edits to `root`, and returns the new tree. A folder that ends up empty is removed, and a new
 * folder replaces a file of the same name.
 */
export function editTree(objects: Objects, root: Oid, edits: readonly PathEdit[]): Oid {
  const tree = objects.tree(root);
  const here = new Map<string, TreeEntry | undefined>();
  const below = new Map<string, PathEdit[]>();
  for (const [path, entry] of edits) {
    const slash = path.indexOf("/");
    if (slash < 0) here.set(path, entry);
    else getOrInsert(below, path.slice(0, slash), () => []).push([path.slice(slash + 1), entry]);
  }
  for (const [name, inner] of below) {
    const old = tree.find(name);
    const oid = editTree(objects, old && isTree(old) ? old.oid : EMPTY_TREE, inner);
    if (oid !== EMPTY_TREE) here.set(name, { mode: Mode.tree, oid });
    else if (isTree(old) && !here.has(name)) here.set(name, undefined);
  }
  return here.size > 0 ? objects.write("tree", tree.patched(here)) : root;
}

/** Returns `root` with the versions that `source` has at these paths. A file that `source` lacks is removed. */
export function restorePaths(objects: Objects, root: Oid, paths: readonly string[], source: Oid): Oid {
  if (paths.length === 0) return root;
  const edits = paths.map((path): PathEdit => [path, objects.entry(source, path)]);
  return editTree(objects, root, edits);
}
