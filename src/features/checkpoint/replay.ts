/** Applies a compactor's product, and replays on top of it what the agent has done since. */
import { replayCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { foldersAbove } from "../../git/path.ts";
import { sameEntry, type TreeEntry } from "../../git/tree.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { editTree } from "../../git/tree-edit.ts";

export const SUMMARY_FOLDER = "summary/";
/** The agent's first message holds its task, which no summary may replace. */
export const FIRST_MESSAGE = "messages/001-";

/** Returns a compactor's product: its new summaries and its deletions. Anything else that it changed is dropped. */
export function productOf(objects: Objects, from: Oid, to: Oid): TreeChange[] {
  return diffTrees(objects, objects.commit(from).tree, objects.commit(to).tree).filter(
    ({ path, before, after }) =>
      after ? !before && path.startsWith(SUMMARY_FOLDER) : !path.startsWith(FIRST_MESSAGE),
  );
}

export function applyChanges(objects: Objects, tree: Oid, changes: readonly TreeChange[]): Oid {
  return editTree(
    objects,
    tree,
    changes.map(({ path, after }) => [path, after]),
  );
}

/**
 * Replays an agent's commits on top of a compaction. The new history differs from the old only by the product, so
 * no merge is needed: each commit's changes are written as they are. The agent's edit of a file then wins over the
 * compactor's deletion, and only a new summary can be in the way.
 */
export class Replay {
  /** The summaries that the old history does not have. */
  readonly #summaries = new Map<string, TreeEntry>();

  constructor(
    private readonly objects: Objects,
    product: readonly TreeChange[],
    public tip: Oid,
  ) {
    for (const { path, after } of product) if (after) this.#summaries.set(path, after);
  }

  /** Replays a commit that has one parent onto the tip. If it conflicts, this returns the path instead. */
  add(sha: Oid, nowMs: number): string | undefined {
    const { objects } = this;
    const { tree, parents } = objects.commit(sha);
    const changes = diffTrees(objects, objects.commit(parents[0]).tree, tree);
    for (const { path, after } of changes) {
      if (!after) continue;
      if (sameEntry(after, this.#summaries.get(path))) this.#summaries.delete(path);
      else if (this.#isTaken(path)) return path;
    }
    const replayed = applyChanges(objects, objects.commit(this.tip).tree, changes);
    this.tip = replayCommit(objects, objects.commitBytes(sha), replayed, this.tip, nowMs);
    return undefined;
  }

  /** Whether a new summary is at this path, at one of its folders, or inside it. */
  #isTaken(path: string): boolean {
    if (!`${path}/`.startsWith(SUMMARY_FOLDER)) return false;
    return (
      [path, ...foldersAbove(path)].some((each) => this.#summaries.has(each)) ||
      [...this.#summaries.keys()].some((summary) => summary.startsWith(`${path}/`))
    );
  }
}
