/**
 * Makes commits of what is on disk in a worktree. They are written through an index and into an object folder of our
 * own, so nothing of the user's changes.
 */

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, lstatSync, mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { parseCommit, writeCommit } from "../../src/git/commit.ts";
import { EMPTY_TREE, type GitObject, hashObject, type ObjectType } from "../../src/git/object.ts";
import { Objects } from "../../src/git/objects.ts";
import { decodeName, foldersAbove } from "../../src/git/path.ts";
import { isTree, Mode, type TreeEntry } from "../../src/git/tree.ts";
import { editTree } from "../../src/git/tree-edit.ts";
import { BRANCH_FILES_MAX, FILE_BYTES_MAX, MIB } from "../../src/limits.ts";
import { getOrInsert } from "../../src/util/collections.ts";
import { count, firstFew } from "../../src/util/wording.ts";
import { asBytes } from "../git/branches.ts";
import { git, tryGit } from "../git/run.ts";
import type { Worktree } from "./list.ts";

const NAMED_MAX = 3;
const SETTINGS = [
  "core.fsmonitor=false",
  "core.untrackedCache=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "core.hooksPath=/dev/null",
];
const BYTES = { encoding: "latin1" } as const;

export interface DiskSnapshot {
  /** It is the worktree's own head if nothing has changed. */
  readonly commit: string;
  /** Sentences on what was left out. */
  readonly notes: readonly string[];
  /** Whether source may be among that. */
  readonly isPartial: boolean;
}

export class Snapshots {
  readonly #heads = new Map<string, { tree: string; time: number }>();

  /** For each copy of an index, what it was made from. */
  readonly #refreshed = new Map<string, string>();

  /** `view` is the repository that takes the new objects. */
  constructor(private readonly view: string) {}

  /** Takes the staged, unstaged and untracked files, less those that git ignores. */
  take(worktree: Worktree, head: string): DiskSnapshot {
    const index = this.#indexOf(worktree);
    copyIndex(this.#refreshedIndex(worktree, head), index);
    const listed = this.#git(worktree, index, [
      "ls-files",
      "-z",
      "-t",
      "--modified",
      "--others",
      "--exclude-standard",
    ]);
    // A path that ends in a slash is another repository.
    const changes = listed.split("\0").filter((line) => line && !line.endsWith("/"));
    const untracked = changes.filter((line) => line.startsWith("?"));
    const hasTooMany = untracked.length > BRANCH_FILES_MAX;
    const sizeOf = (line: string): number =>
      lstatSync(Buffer.concat([Buffer.from(`${worktree.path}/`), Buffer.from(line.slice(2), "latin1")]), {
        throwIfNoEntry: false,
      })?.size ?? 0;
    const candidates = hasTooMany ? changes.filter((line) => !line.startsWith("?")) : changes;
    const huge = candidates.filter((line) => line.startsWith("?") && sizeOf(line) > FILE_BYTES_MAX);
    const paths = candidates.filter((line) => !huge.includes(line)).map((line) => `${line.slice(2)}\0`);
    if (paths.length > 0)
      this.#git(
        worktree,
        index,
        ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
        paths.join(""),
      );
    const names = firstFew(
      huge.map((line) => Buffer.from(line.slice(2), "latin1").toString()),
      NAMED_MAX,
    );
    const notes = [
      huge.length > 0 && `Left out, as untracked and larger than ${FILE_BYTES_MAX / MIB} MiB: ${names}.`,
      hasTooMany &&
        `Its ${count(untracked.length, "untracked file")} are too many, and were left out. Add what is generated to .gitignore.`,
    ];
    return {
      commit: this.#commit(this.#git(worktree, index, ["write-tree", "--missing-ok"]), head),
      notes: notes.filter((note) => note !== false),
      isPartial: hasTooMany,
    };
  }

  /**
   * Returns the commit that `snapshot` would be if one file had this text, or `undefined` if git ignores the file. An agent
   * waits for this, and each start of git costs it milliseconds, so the trees are written here.
   */
  withFile(
    worktree: Worktree,
    head: string,
    snapshot: string,
    path: string,
    text: string,
  ): string | undefined {
    const entries = this.#entriesAround(snapshot, path);
    const old = entries.get(path);
    if (!old && tryGit(worktree.path, ["check-ignore", "--quiet", "--no-index", "--", path]) !== undefined)
      return undefined;
    // Only git knows the filters and line endings that apply to the path.
    const hash = ["hash-object", "-w", "--stdin", `--path=${path}`];
    const oid = this.#git(worktree, this.#indexOf(worktree), hash, asBytes(text));
    entries.set(path, { mode: old && !isTree(old) ? old.mode : Mode.file, oid });
    const objects = new Objects({ has: () => false, read: () => undefined });
    const tree = editTree(objects, EMPTY_TREE, [...entries]);
    for (const written of objects.writtenFor(tree)) {
      const { type, bytes } = objects.read(written) as GitObject;
      this.#write(type, bytes);
    }
    return this.#commit(tree, head);
  }

  /** Returns all that the folders above `path` hold in a commit, apart from each other. */
  #entriesAround(commit: string, path: string): Map<string, TreeEntry> {
    const folders = [".", ...[...foldersAbove(path)].map((folder) => `${folder}/`)];
    const listed = git(this.view, ["--literal-pathspecs", "ls-tree", "-z", commit, "--", ...folders], BYTES);
    return new Map(
      [...listed.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)].map(([, mode, oid, name]) => [
        decodeName(Buffer.from(name, "latin1")),
        { mode: Number.parseInt(mode, 8), oid },
      ]),
    );
  }

  /**
   * Returns a copy of the worktree's index. Git reads every file that is no older than its index, which after a checkout
   * is all of them. Refreshing the copy once spares each later snapshot that.
   */
  #refreshedIndex(worktree: Worktree, head: string): string {
    const [theirs, copy] = [join(worktree.gitDir ?? "", "index"), `${this.#indexOf(worktree)}-refreshed`];
    const stats = statSync(theirs, { throwIfNoEntry: false });
    const stamp = `${head} ${stats?.ino} ${stats?.ctimeMs}`;
    if (this.#refreshed.get(copy) === stamp) return copy;
    if (stats) copyIndex(theirs, copy);
    else this.#git(worktree, copy, ["read-tree", head]);
    this.#git(worktree, copy, ["update-index", "-q", "--unmerged", "--refresh", "--force-write-index"]);
    this.#refreshed.set(copy, stamp);
    return copy;
  }

  /** The same files always give the same commit, so the service's results for it stay good. */
  #commit(tree: string, head: string): string {
    const parent = getOrInsert(this.#heads, head, () => {
      const text = git(this.view, ["cat-file", "commit", head]);
      return parseCommit(Buffer.from(text));
    });
    if (tree === parent.tree) return head;
    const writer = { write: (type: ObjectType, bytes: Uint8Array) => this.#write(type, bytes) };
    return writeCommit(writer, tree, [head], "Uncommitted changes", {
      name: "worktree",
      nowMs: 1000 * (parent.time + 1),
    });
  }

  #write(type: ObjectType, bytes: Uint8Array): string {
    const object = Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]);
    const id = hashObject(type, bytes);
    const file = join(this.view, "objects", id.slice(0, 2), id.slice(2));
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file)) writeFileSync(file, deflateSync(object));
    return id;
  }

  #indexOf({ path }: Worktree): string {
    return join(this.view, `index-${createHash("sha1").update(path).digest("hex")}`);
  }

  #git({ path }: Worktree, index: string, args: readonly string[], input = ""): string {
    const env = {
      GIT_INDEX_FILE: index,
      GIT_OBJECT_DIRECTORY: join(this.view, "objects"),
      GIT_NO_LAZY_FETCH: "1",
    };
    const settings = [...SETTINGS, `lfs.storage=${join(this.view, "lfs")}`].flatMap((setting) => [
      "-c",
      setting,
    ]);
    return git(path, [...settings, ...args], { ...BYTES, env, input: Buffer.from(input, "latin1") });
  }
}

/** Git trusts a file's time only if it is older than the index's own, so the copy must not seem newer. */
function copyIndex(from: string, to: string): void {
  const { atime, mtime } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, atime, new Date(mtime.getTime() - 1));
}
