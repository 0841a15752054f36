/** Lists a repository's worktrees, and what each is in the middle of. */
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gitDirOf } from "../background/client.js";
import { git, tryGit } from "../git/run.ts";

/** The files by which git notes an operation that is not finished. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export interface Worktree {
  readonly path: string;
  /** Unset if its folder is gone. */
  readonly gitDir?: string;
  /** Unset before its first commit. */
  readonly head?: string;
  /** Unset if it is detached. During a rebase, it is the branch that is being rebased. */
  readonly branch?: string;
  readonly operation?: string;
}

export function listWorktrees(commonDir: string): Worktree[] {
  return git(commonDir, ["worktree", "list", "--porcelain"])
    .split("\n\n")
    .filter((entry) => !/^bare$/m.test(entry))
    .map((entry) => {
      const field = (name: string): string | undefined => new RegExp(`^${name} (.*)`, "m").exec(entry)?.[1];
      const listed = field("worktree") ?? "";
      // For a submodule, git lists its own folder in the place of the work tree.
      const path =
        listed === commonDir
          ? resolve(commonDir, tryGit(commonDir, ["config", "core.worktree"]) ?? ".")
          : listed;
      const gitDir = gitDirOf(path);
      const [file, operation] =
        Object.entries(OPERATIONS).find(([name]) => gitDir && existsSync(join(gitDir, name))) ?? [];
      const rebased = join(gitDir ?? "", file ?? "", "head-name");
      const ref =
        field("branch") ??
        (operation === "rebase" && existsSync(rebased) ? readFileSync(rebased, "utf8") : "");
      const head = field("HEAD");
      return {
        path,
        gitDir,
        head: /^0*$/.test(head ?? "") ? undefined : head,
        branch: /^refs\/heads\/(.*)/.exec(ref)?.[1],
        operation,
      };
    });
}
