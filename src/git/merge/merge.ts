/** Merges as `git merge-tree --write-tree` does with our side checked out: the same verdict, conflicted paths and tree. */
import { Undecidable } from "../errors.ts";
import type { CommitGraph } from "../graph.ts";
import { EMPTY_TREE, type Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { comparePaths } from "../path.ts";
import { TreeAttributes } from "./attributes.ts";
import { MergeChanges } from "./collect-changes.ts";
import { FileMerger, type MergeContext } from "./file.ts";
import { findRenames } from "./find-renames.ts";
import { followFiles } from "./follow-files.ts";
import { followFolders } from "./follow-folders.ts";
import { OURS, THEIRS } from "./node.ts";
import { PathResolver } from "./resolve.ts";

const BASE_LABELS = { [OURS]: "Temporary merge branch 1", [THEIRS]: "Temporary merge branch 2" };

/** A commit, or a merge that was never committed: its tree, and the commits that it descends from. */
export interface MergeTip {
  readonly name: string;
  readonly tree: Oid;
  readonly commits: readonly Oid[];
}

export interface TreeMerge {
  readonly result: "clean" | "conflict";
  /** The merged tree. After a conflict it holds conflict markers, and may differ from git's. */
  readonly tree: Oid;
  /** The merge base's tree, or the merge of several. */
  readonly ancestor: Oid;
  /** The conflicted paths, as git lists them. */
  readonly paths: readonly string[];
  /** Moved folders, and files in them, that git finds no place for. It fails the merge without listing them. */
  readonly unplaced: readonly string[];
  /** Whether the result depends on where our side's deleted files went, and so on every file that our side added. */
  readonly followedOurRenames: boolean;
}

export type MergeVerdict = Pick<TreeMerge, "result" | "paths" | "unplaced">;

export interface UndecidedMerge {
  readonly result: "unknown";
  readonly path: string;
  readonly why: string;
}

/** Merges two tips, and writes new trees and blobs to `objects`. With no merge base, the empty tree serves as one. */
export function merge(
  objects: Objects,
  graph: CommitGraph,
  ours: MergeTip,
  theirs: MergeTip,
): TreeMerge | UndecidedMerge {
  return mergeTips(objects, graph, ours, theirs, false);
}

/** Says what `merge` would say of two tips, without making the merged files and trees. */
export function mergeVerdict(
  objects: Objects,
  graph: CommitGraph,
  ours: MergeTip,
  theirs: MergeTip,
): MergeVerdict | UndecidedMerge {
  return mergeTips(objects, graph, ours, theirs, true);
}

function mergeTips(
  objects: Objects,
  graph: CommitGraph,
  ours: MergeTip,
  theirs: MergeTip,
  verdictOnly: boolean,
): TreeMerge | UndecidedMerge {
  try {
    const shared = { objects, attributes: new TreeAttributes(objects, ours.tree) };
    const ancestor = ancestorTree(shared, graph, ours.commits, theirs.commits, 0);
    const labels = { [OURS]: ours.name, [THEIRS]: theirs.name };
    return mergeTrees({
      ...shared,
      trees: [ancestor, ours.tree, theirs.tree],
      labels,
      depth: 0,
      verdictOnly,
    });
  } catch (error) {
    if (error instanceof Undecidable) return { result: "unknown", path: error.path, why: error.message };
    throw error;
  }
}

/** Returns the tree of the merge base. Several merge bases are merged into one, oldest first. */
function ancestorTree(
  shared: Pick<MergeContext, "objects" | "attributes">,
  graph: CommitGraph,
  ours: readonly Oid[],
  theirs: readonly Oid[],
  depth: number,
): Oid {
  const { objects } = shared;
  const [oldest, ...rest] = graph.mergeBases(ours, theirs).reverse();
  if (!oldest) return EMPTY_TREE;
  let tree = objects.commit(oldest).tree;
  const merged = [oldest];
  for (const next of rest) {
    const ancestor = ancestorTree(shared, graph, merged, [next], depth + 1);
    const trees = [ancestor, tree, objects.commit(next).tree] as const;
    tree = mergeTrees({ ...shared, trees, labels: BASE_LABELS, depth: depth + 1 }).tree;
    merged.push(next);
  }
  return tree;
}

function mergeTrees(context: MergeContext): TreeMerge {
  const { objects, trees, depth } = context;
  const changes = new MergeChanges(objects, trees);
  const [ourRenames, theirRenames] = [changes.bySide[OURS], changes.bySide[THEIRS]].map((side) => {
    const renames = findRenames(objects, side);
    // Nobody can confirm a moved folder in a merge of merge bases, so there git follows only files.
    return depth === 0 ? renames : { ...renames, moved: new Map<string, string>(), split: [] };
  });
  const { renames, unplaced } = followFolders(changes, { [OURS]: ourRenames, [THEIRS]: theirRenames });
  const merger = new FileMerger(context);
  followFiles(changes, renames, merger);
  const resolver = new PathResolver(context, merger);
  const tree = resolver.resolve(changes.root);
  return {
    result: resolver.conflicts.length + unplaced.length > 0 ? "conflict" : "clean",
    tree,
    ancestor: trees[0],
    paths: resolver.conflicts.sort(comparePaths),
    unplaced,
    followedOurRenames: changes.bySide[OURS].needsRenames,
  };
}
