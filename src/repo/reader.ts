/** Read access to one repository, through its mirror. */
import type { Memo } from "../cache/memo.ts";
import { distinctOids, noteMissing } from "../git/errors.ts";
import type { CommitGraph } from "../git/graph.ts";
import type { MergeTip } from "../git/merge/merge.ts";
import type { GitMirror, HistoryFiles } from "../git/mirror/mirror.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import type { Listing, Remote } from "../git/remote/remote.ts";
import type { Work } from "../jobs/work.ts";

/** A branch's name, with the commit at its tip. */
export interface BranchHead extends MergeTip {
  readonly sha: Oid;
  /** The commit's time, in seconds since 1970. */
  readonly time: number;
}

export interface FetchHints<Item> {
  /** Is told which tasks wait, and returns further objects for the first fetch to bring. */
  readonly foresee?: (waiting: readonly Item[]) => readonly Oid[];
  /** Whether the waiting tasks hold so much that they must go on before another one starts. */
  readonly isUrgent?: () => boolean;
}

/** Holds what one job reads from: the mirror, one listing of the remote's refs, and the memo. */
export class RepoReader {
  constructor(
    private readonly mirror: GitMirror,
    private readonly remote: Remote,
    readonly listing: Listing,
    readonly memo: Memo,
    /** What the remote really lists, which decides what the mirror keeps. */
    private readonly listed = listing,
  ) {}

  withBranch(name: string, sha: Oid): RepoReader {
    const listing = { ...this.listing, branches: new Map(this.listing.branches).set(name, sha) };
    return new RepoReader(this.mirror, this.remote, listing, this.memo, this.listed);
  }

  get objects(): Objects {
    return this.mirror.objects;
  }

  get graph(): CommitGraph {
    return this.mirror.graph;
  }

  fetchHistory(commits: readonly Oid[], files?: HistoryFiles): Work {
    return this.mirror.fetchHistory(this.remote, this.listed, commits, files);
  }

  head(name: string, sha: Oid): BranchHead {
    return { name, sha, time: this.graph.time(sha), tree: this.objects.commit(sha).tree, commits: [sha] };
  }

  /**
   * Runs `task` for each item, and returns the results in order. Tasks that lack objects run again after one
   * fetch for all of them, so a task must have no effect until it has read all that it needs.
   */
  runEach<Item, Result>(
    stage: string,
    items: readonly Item[],
    task: (item: Item) => Result,
    hints?: FetchHints<Item>,
  ): Work<Result[]> {
    const inOneStep = (item: Item): Iterator<undefined, Result> => ({
      next: () => ({ done: true, value: task(item) }),
    });
    return this.runEachInSteps(stage, items, inOneStep, hints);
  }

  /** Works like `runEach` for tasks that may be too long for one step, such as reading a branch of many files. */
  async *runEachInSteps<Item, Result>(
    stage: string,
    items: readonly Item[],
    task: (item: Item) => Iterator<undefined, Result>,
    { foresee, isUrgent }: FetchHints<Item> = {},
  ): Work<Result[]> {
    const results = new Array<Result>(items.length);
    let [started, done] = [0, 0];
    for (let open = [...items.keys()]; open.length > 0; ) {
      const waiting: number[] = [];
      const missing = new Set<readonly Oid[]>();
      for (const index of open) {
        // Tasks start in order, and none does while those that wait are urgent.
        if (index > started || (index === started && missing.size > 0 && isUrgent?.())) {
          waiting.push(index);
          continue;
        }
        started = Math.max(started, index + 1);
        try {
          const steps = task(items[index]);
          let step = steps.next();
          for (; !step.done; step = steps.next()) yield { stage, done, total: items.length };
          results[index] = step.value;
          done++;
        } catch (error) {
          noteMissing(missing, error);
          waiting.push(index);
        }
        for (const cache of [this.objects.derived.trees, this.memo.cache]) cache.endTask();
        yield { stage, done, total: items.length };
      }
      if (missing.size > 0) {
        if (foresee) missing.add(foresee(waiting.map((index) => items[index])));
        foresee = undefined;
        for await (const _ of this.mirror.fetchObjects(this.remote, distinctOids(missing))) {
          yield { stage, done, total: items.length };
        }
      }
      open = waiting;
    }
    return results;
  }

  /** Runs one task, and runs it again after fetching any objects that it lacks. */
  async *runOne<Result>(stage: string, task: () => Result): Work<Result> {
    const [result] = yield* this.runEach(stage, [undefined], task);
    return result;
  }
}
