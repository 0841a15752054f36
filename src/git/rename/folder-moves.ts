/**
 * Detects moved folders. Each renamed file is a vote, and a removed folder has moved to where most of its files
 * went.
 */
import { getOrInsert } from "../../util/collections.ts";
import { basename, dirname, foldersAbove } from "../path.ts";
import { inTableOrder } from "./table-order.ts";

/** Whether a merge must know where a removed folder went. */
export const FolderRelevance = {
  none: 0,
  /** The moves of its files count as votes for a folder above it. */
  forAncestor: 1,
  /** The other side added files to the folder, and they must follow it. */
  forItself: 2,
} as const;

export type FolderRelevance = (typeof FolderRelevance)[keyof typeof FolderRelevance];

export class FolderMoves {
  /** For each old folder, the number of files that went to each new one. */
  readonly #votes = new Map<string, Map<string, number>>();

  constructor(private readonly removed: ReadonlyMap<string, FolderRelevance>) {}

  /** Counts one rename. A file that went from `a/x/f` to `b/x/f` votes for `a/x` → `b/x`, and also for `a` → `b`. */
  count(fromPath: string, toPath: string): void {
    let [from, to] = [dirname(fromPath), dirname(toPath)];
    for (let direct = true; ; direct = false) {
      const relevance = this.removed.get(from);
      if (relevance === undefined) return;
      if (direct || relevance === FolderRelevance.forItself) {
        const votes = getOrInsert(this.#votes, from, () => new Map<string, number>());
        votes.set(to, (votes.get(to) ?? 0) + 1);
      }
      if (relevance === FolderRelevance.none || !to || basename(from) !== basename(to)) return;
      [from, to] = [dirname(from), dirname(to)];
    }
  }

  /** Returns the new folder that has the most votes so far. */
  leader(folder: string): string | undefined {
    return this.#ranking(folder).at(0)?.[0];
  }

  /** Returns a test for whether an unpaired file's vote could still change where a folder goes. */
  stillDeciding(unpaired: readonly string[]): (path: string) => boolean {
    const outstanding = new Map<string, number>();
    for (const folder of unpaired.flatMap((path) => this.#neededAbove(path))) {
      outstanding.set(folder, (outstanding.get(folder) ?? 0) + 1);
    }
    const open = new Set<string>();
    for (const [folder, count] of outstanding) {
      const [first = 0, second = 0] = this.#ranking(folder).map(([, votes]) => votes);
      if (this.removed.get(folder) === FolderRelevance.forItself && first <= second + count) open.add(folder);
    }
    return (path) => this.#neededAbove(path).some((folder) => open.has(folder));
  }

  /** Returns where the folders that matter went, and which ones split evenly between two places. */
  outcome(): { moved: Map<string, string>; split: string[] } {
    const moved = new Map<string, string>();
    const split: string[] = [];
    for (const folder of this.#votes.keys()) {
      if (!this.removed.get(folder)) continue;
      const [first, second] = this.#ranking(folder);
      if (first[1] === second?.[1]) split.push(folder);
      else moved.set(folder, first[0]);
    }
    return { moved, split };
  }

  #ranking(folder: string): [string, number][] {
    return inTableOrder([...(this.#votes.get(folder) ?? [])], ([to]) => to).sort((a, b) => b[1] - a[1]);
  }

  #neededAbove(path: string): string[] {
    const folders = [...foldersAbove(path)];
    const end = folders.findIndex((folder) => !this.removed.get(folder));
    return end < 0 ? folders : folders.slice(0, end);
  }
}
