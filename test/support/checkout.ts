/** A clone with worktrees, as on a developer's computer. */

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Git } from "../../bench/oracle/git.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { branchyard, LAUNCH } from "./command.ts";
import { TestRepository } from "./repository.ts";

export class Checkout {
  /** Holds the clone and every worktree. */
  folder = realpathSync(scratchFolder("test").path);
  git = new Git(join(this.folder, "clone"));

  /** `branches` is as for `TestRepository.of`. `options` go to `git clone`. */
  constructor(branches, ...options) {
    this.origin = TestRepository.of(branches);
    this.origin.git.run(["config", "uploadpack.allowFilter", "true"]);
    this.origin.git.run(["clone", "--quiet", ...options, `file://${this.origin.git.path}`, this.git.path]);
  }

  /** Adds a worktree on a new branch, writes `files` into it, and returns its path. */
  worktree(name, files = {}, options = ["-b", name]) {
    const path = join(this.folder, name);
    this.git.run(["worktree", "add", "--quiet", ...options, path]);
    write(path, files);
    return path;
  }

  run(args, options = {}) {
    return branchyard(args, { cwd: this.git.path, ...options });
  }

  /** Ends the background service with the test. */
  stoppedAfterTest() {
    onTestFinished(() => void spawnSync(process.execPath, [LAUNCH, "stop"], { cwd: this.git.path }));
    return this;
  }

  /** Returns a digest of each file of the clone and the worktrees, git's own included. */
  digests() {
    const files = readdirSync(this.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    const digest = (file) => createHash("sha1").update(readFileSync(file)).digest("hex");
    return Object.fromEntries(files.map((file) => [file, digest(file)]));
  }
}

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
