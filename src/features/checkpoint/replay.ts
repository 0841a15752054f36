/** Applies a compactor's product, and replays on top of it what the agent has done since. */
import { replayCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { foldersAbove } from "../../git/path.ts";
import { type Entry, sameEntry } from "../../git/tree.ts";
import { type Change, diffTrees } from "../../git/tree-diff.ts";
import { editTree } from "../../git/tree-edit.ts";

export const SUMMARY_FOLDER = "summary/";
/** The agent's first message holds its task, which no summary may replace. */
export const FIRST_MESSAGE = "messages/001-";

/** A compactor's new summaries and its deletions. All else that it did is dropped. */
export function productOf(objects: Objects, from: Oid, to: Oid): Change[] {
  return diffTrees(objects, objects.commit(from).tree, objects.commit(to).tree).filter(
    ({ path, before, after }) =>
      after ? !before && path.startsWith(SUMMARY_FOLDER) : !path.startsWith(FIRST_MESSAGE),
  );
}

export function applyChanges(objects: Objects, tree: Oid, changes: readonly Change[]): Oid {
  return editTree(
    objects,
    tree,
    changes.map(({ path, after }) => [path, after]),
  );
}

/**
 * The new history differs from the old only by the product. So a commit's changes can be written as they are,
 * which lets an edit win over a deletion, and only a summary can be in their way.
 */
export class Replay {
  /** The summaries that the old history does not have. */
  readonly #summaries = new Map<string, Entry>();

  constructor(
    private readonly objects: Objects,
    product: readonly Change[],
    public tip: Oid,
  ) {
    for (const { path, after } of product) if (after) this.#summaries.set(path, after);
  }

  /** Puts a commit that has one parent on the tip. Gives the path at which it conflicts, if it does. */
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

  /** Whether a summary stands at this path, above it or below it. */
  #isTaken(path: string): boolean {
    if (!`${path}/`.startsWith(SUMMARY_FOLDER)) return false;
    return (
      [path, ...foldersAbove(path)].some((each) => this.#summaries.has(each)) ||
      [...this.#summaries.keys()].some((summary) => summary.startsWith(`${path}/`))
    );
  }
}
