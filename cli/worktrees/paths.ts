import { isAbsolute, relative, resolve } from "node:path";
import { realPathOf, worktreeAround } from "../background/client.js";
import { resolveUserPath } from "../paths.js";
import { Failure } from "../util/failure.ts";

/** Returns a path as git names it, from the worktree's root. A relative one is taken from the folder `from`. */
export function pathInWorktree(root: string, from: string, path: string): string {
  const inside = relative(root, realPathOf(resolve(from, path)));
  if (inside !== ".." && !inside.startsWith("../") && !isAbsolute(inside)) return inside || ".";
  throw new Failure(`${path} is outside the repository at ${root}. Give a path in it.`);
}

export function currentWorktree(): { root: string; commonDir: string } {
  const folder = resolveUserPath(".");
  const worktree = worktreeAround(folder);
  if (worktree) return worktree;
  throw new Failure(`${folder} is not in a git repository. Run this in one.`);
}
