/** Reads a repository's worktrees as branches, and says how each stands. */

import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { oneLine } from "../../src/board/names.ts";
import { getOrInsert } from "../../src/util/collections.ts";
import type { Branches } from "../git/branches.ts";
import { asBytes } from "../git/branches.ts";
import { git, tryGit } from "../git/run.ts";
import { FolderWatcher } from "./folder-watcher.ts";
import type { Worktree } from "./list.ts";
import { listWorktrees } from "./list.ts";
import type { DiskSnapshot } from "./snapshot.ts";
import { Snapshots } from "./snapshot.ts";

/** The parts of git's own folder that say nothing of refs, of the index or of an operation. */
const UNWATCHED_IN_GIT =
  /^(worktrees\/[^/]+\/)?(objects|logs|hooks|lfs|modules|branchyard|FETCH_HEAD|ORIG_HEAD|COMMIT_EDITMSG)$|\.lock$/;

export interface WorktreeState {
  readonly path: string;
  /** The name under which it is compared. */
  readonly branch: string;
  readonly uncommitted: boolean;
  /** False if it has, or may have, changes that were not compared. */
  readonly isRead: boolean;
  /** Sentences for a person. */
  readonly notes: readonly string[];
}

interface Known {
  readonly watcher?: FolderWatcher;
  /** What the snapshot was made of, besides the files. It is unset once a file has changed. */
  stamp?: string;
  snapshot?: DiskSnapshot;
}

export class Worktrees {
  /** As the last reading found them. */
  states: WorktreeState[] = [];
  readonly #snapshots: Snapshots;
  readonly #known = new Map<string, Known>();
  #listed: Worktree[] | undefined;
  #gitWatcher: FolderWatcher | undefined;
  #onChange: ((isInGit: boolean) => void) | undefined;

  constructor(
    private readonly commonDir: string,
    view: string,
  ) {
    this.#snapshots = new Snapshots(view);
  }

  get isWatchWhole(): boolean {
    return !!this.#gitWatcher?.isWhole && [...this.#known.values()].every(({ watcher }) => watcher?.isWhole);
  }

  watch(onChange: (isInGit: boolean) => void): void {
    this.close();
    this.#onChange = onChange;
    this.#listed = undefined;
    this.#gitWatcher = new FolderWatcher(
      this.commonDir,
      () => (path) => UNWATCHED_IN_GIT.test(path),
      () => {
        this.#listed = undefined;
        this.#gitWatcher?.update();
        onChange(true);
      },
    );
    this.#gitWatcher.update();
  }

  /** Returns the branches that the worktrees add or replace, by their names in bytes. */
  read({ branches, base = "" }: Branches): Map<string, string> {
    if (
      !this.#gitWatcher?.isWhole ||
      this.#listed?.some(({ path, gitDir }) => !gitDir === existsSync(join(path, ".git")))
    )
      this.#listed = undefined;
    this.#listed ??= listWorktrees(this.commonDir);
    for (const [path, { watcher }] of this.#known) {
      if (this.#listed.some((each) => each.path === path && each.gitDir)) continue;
      watcher?.close();
      this.#known.delete(path);
    }
    const own = new Map<string, string>();
    const taken = new Set([base]);
    this.states = this.#listed.map((worktree) => {
      const { path, head } = worktree;
      const branch = nameOf(
        worktree,
        base,
        (name) => taken.has(name) || (branches.has(name) && name !== asBytes(worktree.branch ?? "")),
      );
      taken.add(asBytes(branch));
      const obstacle = obstacleOf(worktree);
      const snapshot = head && !obstacle ? this.#snapshot(worktree, head) : (obstacle ?? "");
      if (typeof snapshot === "string")
        return {
          path,
          branch: worktree.branch ?? branch,
          uncommitted: false,
          isRead: !worktree.gitDir,
          notes: [snapshot],
        };
      const { commit, notes, isPartial } = snapshot;
      if (commit !== head || !worktree.branch) own.set(asBytes(branch), commit);
      return { path, branch, uncommitted: commit !== head, isRead: !isPartial, notes };
    });
    return own;
  }

  /** Returns the worktrees that have changes, for a command that does not read them. */
  unread(): WorktreeState[] {
    const flags = [
      "--no-optional-locks",
      "-c",
      "core.fsmonitor=false",
      "status",
      "--porcelain",
      "--untracked-files=normal",
    ];
    const all = listWorktrees(this.commonDir);
    const isWorktree = (parent: string, line: string): boolean =>
      all.some(({ path }) => `${path}/`.startsWith(join(parent, line.slice(3))));
    return all
      .filter(
        ({ path, gitDir }) =>
          gitDir &&
          tryGit(path, flags)
            ?.split("\n")
            .some((line) => line && !isWorktree(path, line)),
      )
      .map(({ path, branch = basename(path), operation }) => ({
        path,
        branch,
        uncommitted: true,
        isRead: false,
        notes: [
          operation
            ? `It is in the middle of a ${operation}.`
            : "It has uncommitted changes, which were not read. --worktrees reads them.",
        ],
      }));
  }

  commitOf({ path }: WorktreeState): string | undefined {
    return this.#known.get(path)?.snapshot?.commit;
  }

  /** Returns the commit that a worktree would be with this text in one file, or `undefined` if git ignores the file. */
  withFile(state: WorktreeState, file: string, text: string): string | undefined {
    const worktree = this.#listed?.find(({ path }) => path === state.path);
    const snapshot = this.commitOf(state);
    return (
      snapshot && worktree?.head && this.#snapshots.withFile(worktree, worktree.head, snapshot, file, text)
    );
  }

  close(): void {
    this.#gitWatcher?.close();
    for (const { watcher } of this.#known.values()) watcher?.close();
    this.#known.clear();
  }

  /** Returns why, if the files cannot be read. */
  #snapshot(worktree: Worktree, head: string): DiskSnapshot | string {
    const known = getOrInsert(
      this.#known,
      worktree.path,
      (): Known => ({ watcher: this.#watcherOf(worktree) }),
    );
    const stamp = `${head} ${statSync(join(worktree.gitDir ?? "", "index"), { throwIfNoEntry: false })?.ctimeMs}`;
    try {
      known.watcher?.update();
      if (!known.snapshot || known.stamp !== stamp || !known.watcher?.isWhole)
        known.snapshot = this.#snapshots.take(worktree, head);
      known.stamp = stamp;
      return known.snapshot;
    } catch (error) {
      return `Its files could not be read. ${oneLine((error as Error).message)}`;
    }
  }

  #watcherOf({ path }: Worktree): FolderWatcher | undefined {
    const onChange = this.#onChange;
    const skipped = (): ((name: string) => boolean) => {
      const listed = git(path, [
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
      ]).split("\0");
      const ignored = new Set(listed.filter((name) => name.endsWith("/")).map((name) => name.slice(0, -1)));
      // Git also lists a folder that is not ignored itself, if all that it holds now is.
      const input = Buffer.from([...ignored].map((name) => `${name}/\0`).join(""));
      const sure = new Set(tryGit(path, ["check-ignore", "-z", "--stdin"], { input })?.split("\0"));
      return (name) =>
        name === ".git" ||
        sure.has(`${name}/`) ||
        !!this.#listed?.some((other) => other.path === join(path, name));
    };
    const forget = (): void => {
      const known = this.#known.get(path);
      if (known) known.stamp = undefined;
      onChange?.(false);
    };
    return onChange && new FolderWatcher(path, skipped, forget);
  }
}

/** A worktree stands in for its branch. That of the base, or a second one of a branch, is a branch of its own. */
function nameOf({ path, branch }: Worktree, base: string, isTaken: (bytes: string) => boolean): string {
  const folder = basename(path).replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const wanted = !branch ? folder : asBytes(branch) === base ? `${branch}-uncommitted` : branch;
  let name = wanted;
  for (let number = 2; isTaken(asBytes(name)); number++) name = `${wanted}-${number}`;
  return name;
}

function obstacleOf({ gitDir, head, operation }: Worktree): string | undefined {
  if (!gitDir) return "Its folder is gone. git worktree prune forgets it.";
  if (operation)
    return `It is in the middle of a ${operation}, so its files were not read. Finish or abort that.`;
  return head ? undefined : "It has no commit yet, so its files were not read.";
}
