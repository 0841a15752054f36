/** Finds the repository at a path, and presents it as a git host would. Nothing here writes to that repository. */

import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getOrInsert } from "../../src/util/collections.ts";
import { Failure } from "../util/failure.ts";
import { scratchFolder } from "../util/scratch-folder.ts";
import { Worktrees } from "../worktrees/worktrees.ts";
import type { BranchChoice, Branches } from "./branches.ts";
import { readBranches } from "./branches.ts";
import { IncompleteClone } from "./incomplete-clone.ts";
import { git, tryGit } from "./run.ts";

export interface LocalOptions extends BranchChoice {
  /** Whether each worktree's files, as they are on disk, stand in for its branch. */
  readonly worktrees?: boolean;
}

export interface LocalRepository {
  /** A bare repository to serve. */
  readonly gitDir: string;
  /** Brings the refs in `gitDir` up to date. */
  refresh(): void;
  /** A text that changes whenever the refs do. It is unset if they can change without a refresh. */
  readonly refs?: string;
  /** Set if objects may have to be fetched before they can be served. */
  readonly incomplete?: IncompleteClone;
  close(): void;
}

/** `path` is a bare repository, a work tree (linked or not), or a folder in either. */
export function openLocalRepository(path: string, options: LocalOptions = {}): LocalRepository {
  const commonDir = findRepository(path);
  const isPlain = !options.worktrees && git(path, ["rev-parse", "--is-bare-repository"]) === "true";
  if (isPlain && !IncompleteClone.of(path, commonDir, ""))
    return { gitDir: commonDir, refresh() {}, close() {} };
  return new CloneView(path, commonDir, options);
}

export function findRepository(path: string): string {
  if (!existsSync(path)) throw new Failure(`${path} does not exist. Give a repository's folder or its URL.`);
  if (!statSync(path).isDirectory()) throw new Failure(`${path} is a file. Give the repository's folder.`);
  try {
    return git(path, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  } catch (error) {
    if (!String(error).includes("not a git repository")) throw error;
    throw new Failure(`${path} is not in a git repository. Give a repository's folder or its URL.`);
  }
}

/**
 * In a clone most branches exist only as `origin/*`, which git does not serve as branches. So this is a temporary bare
 * repository that borrows the clone's objects, and has refs and further objects of its own.
 */
export class CloneView implements LocalRepository {
  readonly #folder = scratchFolder("view");
  readonly gitDir = this.#folder.path;
  readonly incomplete: IncompleteClone | undefined;
  readonly worktrees: Worktrees;
  refs = "";
  readonly #fetched: Branches | undefined;
  readonly #bareDir: string | undefined;
  readonly #behind = new Map<string, boolean>();
  #committed: ReturnType<typeof readBranches> | undefined;
  #isWatched = false;

  constructor(
    private readonly path: string,
    readonly commonDir: string,
    private readonly options: LocalOptions,
  ) {
    const format = git(path, ["rev-parse", "--show-object-format"]);
    // `git init` is not used, because it follows the user's templates and choice of ref storage.
    mkdirSync(join(this.gitDir, "refs"));
    mkdirSync(join(this.gitDir, "objects/info"), { recursive: true });
    this.#write("objects/info/alternates", `${join(commonDir, "objects")}\n`);
    this.#write(
      "config",
      `[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`,
    );
    this.#write("HEAD", "ref: refs/heads/main\n");
    // A linked worktree does not say that its repository is bare.
    this.#bareDir =
      tryGit(commonDir, ["rev-parse", "--is-bare-repository"]) === "true" ? commonDir : undefined;
    this.incomplete = IncompleteClone.of(path, commonDir, this.gitDir);
    this.#fetched = this.incomplete?.fetchHistory();
    this.worktrees = new Worktrees(commonDir, this.gitDir);
    this.refresh();
  }

  /** From now on, a refresh reads only what has changed on disk, and `onChange` hears when something may have. */
  watch(onChange: () => void): void {
    this.#isWatched = true;
    this.#committed = undefined;
    this.worktrees.watch((isInGit) => {
      if (isInGit) this.#committed = undefined;
      onChange();
    });
    this.refresh();
  }

  refresh(): void {
    if (!this.#isWatched || !this.worktrees.isWatchWhole) this.#committed = undefined;
    this.#committed ??= readBranches(this.path, this.#bareDir, this.options, this.#fetched, (ours, theirs) =>
      getOrInsert(
        this.#behind,
        ours + theirs,
        () => tryGit(this.gitDir, ["merge-base", "--is-ancestor", ours, theirs]) !== undefined,
      ),
    );
    const { branches, base } = this.#committed;
    const all = new Map([
      ...branches,
      ...(this.options.worktrees ? this.worktrees.read(this.#committed) : []),
    ]);
    const lines = [...all].map(([name, id]) => `${id} refs/heads/${name}\n`).join("");
    if (this.refs === base + lines) return;
    this.refs = base + lines;
    this.#write("packed-refs", Buffer.from(lines, "latin1"));
    this.#write("HEAD", Buffer.from(`ref: refs/heads/${base}\n`, "latin1"));
  }

  close(): void {
    this.worktrees.close();
    this.#folder.remove();
  }

  /** Writes and then renames, so that a request in flight reads either the old file or the new one. */
  #write(name: string, content: string | Buffer): void {
    writeFileSync(join(this.gitDir, "next"), content);
    renameSync(join(this.gitDir, "next"), join(this.gitDir, name));
  }
}
