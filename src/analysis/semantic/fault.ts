import type { NameResolver } from "../../symbols/name-resolver.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import type { Clash } from "./clash.ts";
import type { MergeTrees } from "./merge-trees.ts";

/** A fault of one file. Each method takes the path that the file has in the tree that it is given. */
export interface Fault {
  /** Tells the faults of a file apart. */
  readonly id: string;
  /** Set when an import finds nothing, as every import of Python's standard library does. */
  readonly lostImport?: { readonly from: string; readonly specifier: string };
  standsIn(tree: NameResolver, path: string): boolean;
  /** Returns the other files and folders in which a change may have caused it. `files` must be unused. */
  dependsOn(files: SourceTree, path: string): string[];
  /** Returns the clashes, if any, by which a merge comes to have it. */
  explain(trees: MergeTrees, path: string): Clash[];
  /** Whether the tree in which it was found makes up for it in another file. That is too costly to ask of every fault. */
  isExcused?(files: SourceTree, path: string): boolean;
}
