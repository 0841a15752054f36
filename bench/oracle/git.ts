/** Runs native git, which is the reference for the engine. Nothing here shares code with the engine. */
import { execFile, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { promisify } from "node:util";
import { FastImportStream } from "../../cli/git/fast-import.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { groupBy } from "../../src/util/collections.ts";

/** The oldest git whose merges the engine equals. Older ones differ in rare renames and diffs. */
const ORACLE_MINOR_MIN = 56;

export const GIT_ENVIRONMENT: NodeJS.ProcessEnv = {
  ...process.env,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Branchyard",
  GIT_AUTHOR_EMAIL: "branchyard@example.invalid",
  GIT_COMMITTER_NAME: "Branchyard",
  GIT_COMMITTER_EMAIL: "branchyard@example.invalid",
};

export interface GitMerge {
  readonly clean: boolean;
  readonly tree: string;
  /** The conflicted paths, with one character for each byte. */
  readonly paths: readonly string[];
}

class GitCrash extends Error {}

export class Git {
  constructor(readonly path: string) {}

  /** Creates a bare repository in the system's temporary folder. */
  static create(...options: string[]): Git {
    const git = new Git(scratchFolder("git").path);
    git.run(["init", "--quiet", "--bare", "--initial-branch=main", ...options]);
    return git;
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true });
  }

  /** Adds the commits that `write` describes. */
  import(write: (stream: FastImportStream) => void): void {
    const stream = new FastImportStream();
    write(stream);
    this.run(["fast-import", "--quiet", "--force"], stream.bytes);
  }

  bytes(args: readonly string[], input?: string | Uint8Array, allowedStatus = 0): Buffer {
    const run = spawnSync("git", args, { cwd: this.path, input, env: GIT_ENVIRONMENT, maxBuffer: 2 ** 31 });
    if (run.signal) throw new GitCrash(`git ${args.join(" ")} died of ${run.signal}: ${run.stderr}`);
    if (run.status !== 0 && run.status !== allowedStatus) {
      throw new Error(`git ${args.join(" ")} failed: ${run.error ?? run.stderr}`);
    }
    return run.stdout;
  }

  run(args: readonly string[], input?: string | Uint8Array, allowedStatus = 0): string {
    return this.bytes(args, input, allowedStatus).toString().trim();
  }

  lines(args: readonly string[], input?: string, allowedStatus = 0): string[] {
    return this.run(args, input, allowedStatus).split("\n").filter(Boolean);
  }

  /**
   * Runs `git merge-tree --write-tree` on each pair, in one process. In a bare repository, git reads no
   * `.gitattributes` but those of the commit `checkedOut`.
   */
  mergeAll(pairs: readonly (readonly [string, string])[], checkedOut?: string): GitMerge[] {
    if (pairs.length === 0) return [];
    const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
    const options = checkedOut ? [`--attr-source=${checkedOut}`] : [];
    const fields = this.bytes(
      [...options, "merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories"],
      input,
    )
      .toString("latin1")
      .split("\0");
    let at = 0;
    return pairs.map(() => {
      const end = fields.indexOf("", at);
      const [status, tree, ...paths] = fields.slice(at, end);
      at = end + 1;
      return { clean: status === "1", tree, paths: paths.sort() };
    });
  }

  /** Works like `mergeAll`, but returns `undefined` for a merge that trips one of git's own assertions. */
  mergeEach(pairs: readonly (readonly [string, string])[], checkedOut?: string): (GitMerge | undefined)[] {
    try {
      return this.mergeAll(pairs, checkedOut);
    } catch (error) {
      if (!(error instanceof GitCrash)) throw error;
      if (pairs.length === 1) return [undefined];
      const half = pairs.length >> 1;
      return [pairs.slice(0, half), pairs.slice(half)].flatMap((part) => this.mergeEach(part, checkedOut));
    }
  }

  /** Works like `mergeEach`, with the attributes of each pair's first commit. That takes a process for each. */
  mergeWithAttributes(pairs: readonly (readonly [string, string])[]): (GitMerge | undefined)[] {
    const answers = new Map(
      [...groupBy(pairs, ([ours]) => ours)].map(([ours, group]) => [ours, this.mergeEach(group, ours)]),
    );
    return pairs.map(([ours]) => answers.get(ours)?.shift());
  }

  commitMerge(tree: string, ours: string, theirs: string): string {
    return this.run(["commit-tree", "-m", `Merge ${theirs}`, "-p", ours, "-p", theirs, tree]);
  }

  /** Returns the paths that differ, with one character for each byte. */
  changedPaths(from: string, to: string): string[] {
    return this.bytes(["diff-tree", "-r", "-z", "--name-only", from, to])
      .toString("latin1")
      .split("\0")
      .slice(0, -1);
  }

  /** Returns the patch id of each commit in a range. */
  patchIdsOf(range: string): string[] {
    const log = this.bytes(["log", "--no-merges", "--patch", "--full-index", "--format=commit %H", range]);
    return this.run(["patch-id", "--stable"], log)
      .split("\n")
      .map((line) => line.split(" ")[0]);
  }

  /** Returns `git patch-id --stable` of the diff between two commits, or `null` when the diff is empty. */
  patchId(from: string, to: string): string | null {
    const diff = this.bytes(["diff", "--full-index", from, to]);
    return this.run(["patch-id", "--stable"], diff).split(" ")[0] || null;
  }
}

/** Runs git asynchronously. A synchronous call would block a server in this process that git talks to. */
export async function runGit(args: readonly string[]): Promise<void> {
  await promisify(execFile)("git", args, { env: GIT_ENVIRONMENT });
}

export function gitVersion(): string {
  return new Git(tmpdir()).run(["version"]).replace("git version ", "");
}

export function isCurrentGit(): boolean {
  const [major, minor] = gitVersion().split(".").map(Number);
  return major > 2 || minor >= ORACLE_MINOR_MIN;
}

export function requireCurrentGit(): void {
  if (isCurrentGit()) return;
  throw new Error(`This needs git 2.${ORACLE_MINOR_MIN} or later first on PATH, and found ${gitVersion()}.`);
}

/** Returns the paths as `GitMerge` holds them: distinct, sorted, and with one character for each byte. */
export function toMergePaths(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => Buffer.from(path).toString("latin1")))].sort();
}

/** Says in what a merge differs from git's, if it does. The tree of a conflicted merge is not compared. */
export function disagreement(actual: GitMerge, expected: GitMerge): "verdict" | "tree" | "paths" | undefined {
  if (actual.clean !== expected.clean) return "verdict";
  if (actual.clean && actual.tree !== expected.tree) return "tree";
  return actual.paths.join("\0") === expected.paths.join("\0") ? undefined : "paths";
}
