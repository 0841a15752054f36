/** Does the benchmark's jobs with isomorphic-git, in Node and on a bare repository on disk. */
import fs from "node:fs";
import { addRemote, Errors, fetch, merge, readCommit } from "isomorphic-git";
import http from "isomorphic-git/http/node";
import { type GitMerge, toMergePaths } from "./oracle/git.ts";

export class IsomorphicGit {
  /** The arguments of every call. The shared cache spares it from reading the packs again for each merge. */
  readonly #repository;

  constructor(gitdir: string) {
    this.#repository = { fs, dir: gitdir, gitdir, cache: {} };
  }

  /** Fetches every branch, to `origin/<name>`. */
  async fetchAll(url: string): Promise<void> {
    await addRemote({ ...this.#repository, remote: "origin", url });
    await fetch({ ...this.#repository, http, remote: "origin" });
  }

  /** Merges two branches and writes nothing. Throws for a merge that the library does not support. */
  async merge(ours: string, theirs: string): Promise<GitMerge> {
    const options = { ours, theirs, dryRun: true, fastForward: false, author: { name: "Branchyard" } };
    try {
      const { tree, oid = "" } = await merge({ ...this.#repository, ...options });
      // When ours already contains theirs, the library returns only our commit.
      return {
        clean: true,
        tree: tree ?? (await readCommit({ ...this.#repository, oid })).commit.tree,
        paths: [],
      };
    } catch (error) {
      if (!(error instanceof Errors.MergeConflictError)) throw error;
      return { clean: false, tree: "", paths: toMergePaths(error.data.filepaths) };
    }
  }
}
