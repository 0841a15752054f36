/**
 * The clone in which one run takes place, and the ways to run programs in it.
 *
 * What git prints, and what it is given on standard input, has one character for each byte, since a path need
 * not be UTF-8. `decoded` turns such a string into text.
 */

import { existsSync, mkdtempSync, readFileSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Claim } from "../../client/generated/index.js";
import { Failure } from "../util/failure.ts";
import type { ProcessOptions } from "./process.ts";
import { execute, type ProcessResult } from "./process.ts";

const QUOTED_CHARACTERS_MAX = 2000;

export interface GitCall {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Another work tree to run in. */
  readonly folder?: string;
}

export class Checkout {
  /** Holds the clone, and the runner's own files beside it. */
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "branchyard-run-")));
  readonly folder = join(this.root, "work");

  constructor(
    readonly claim: Claim,
    /** Ends the program that is running. It is replaced in order to save the work of a run that was stopped. */
    public signal: AbortSignal,
  ) {}

  /** Clones the run's branch. `author` is the name on commits if git has none configured. */
  async clone(author: string): Promise<void> {
    const { url, branch } = this.claim;
    const options = ["--filter=blob:none", "--origin=origin", "--config=core.logAllRefUpdates=true"];
    await this.git(["clone", "--quiet", ...options, `--branch=${branch}`, "--", url, this.folder], {
      folder: this.root,
    });
    for (const [key, value] of Object.entries({
      "user.name": author,
      "user.email": "branchyard@noreply.invalid",
    }))
      if (!(await this.ask(["config", key]))) await this.git(["config", key, value]);
  }

  /** Runs the setup command or the agent. */
  run(
    command: readonly string[],
    { input, env: more, onLine }: Pick<ProcessOptions, "input" | "env" | "onLine">,
  ): Promise<ProcessResult> {
    const env = { ...this.#variables(), ...more };
    return execute(command, { folder: this.folder, signal: this.signal, input, env, onLine, watched: true });
  }

  /** Runs git, and returns how it ended. */
  tryGit(
    args: readonly string[],
    { input = "", env, folder = this.folder }: GitCall = {},
  ): Promise<ProcessResult> {
    return execute(["git", "-C", folder, ...args], {
      folder: this.root,
      signal: this.signal,
      input: Buffer.from(input, "latin1"),
      // Without the ceiling, a clone that has lost its `.git` would be taken for part of a repository above it.
      env: { ...this.#variables(), GIT_CEILING_DIRECTORIES: this.root, LANGUAGE: "en", ...env },
      exact: true,
    });
  }

  /** Returns git's output without its last newline. Throws if git fails. */
  async git(args: readonly string[], call?: GitCall): Promise<string> {
    const exit = await this.tryGit(args, call);
    if (exit.exitCode !== 0) throw gitFailure(args[0], exit);
    return exit.stdout.replace(/\n$/, "");
  }

  /** Like `git`, for a command that says "no" with exit code 1, for which this returns `undefined`. */
  async ask(args: readonly string[], call?: GitCall): Promise<string | undefined> {
    const exit = await this.tryGit(args, call);
    if (exit.exitCode > 1) throw gitFailure(args[0], exit);
    return exit.exitCode === 0 ? exit.stdout.replace(/\n$/, "") : undefined;
  }

  /** Returns the items that git prints: its lines, or with `-z` what each NUL ends. */
  async list(args: readonly string[], call?: GitCall): Promise<string[]> {
    return (await this.git(args, call)).split(args.includes("-z") ? "\0" : "\n").filter(Boolean);
  }

  resolve(revision: string): Promise<string | undefined> {
    return this.ask(["rev-parse", "--quiet", "--verify", revision]);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.ask(["merge-base", "--is-ancestor", older, newer])) !== undefined;
  }

  /** Lists the commits that `tips` reach and `others` do not. */
  commits(tips: readonly string[], others: readonly string[], ...options: string[]): Promise<string[]> {
    return this.list(["rev-list", ...options, "--stdin"], { input: rangeOf(tips, others) });
  }

  /** Returns the place on disk of a path that git printed. */
  pathOf(path: string): Buffer {
    return Buffer.concat([Buffer.from(`${this.folder}/`), Buffer.from(path, "latin1")]);
  }

  gitFile(name: string): string {
    return join(this.folder, ".git", name);
  }

  /** Returns the commits in a file such as `MERGE_HEAD`, which lists one on each line and may be absent. */
  commitsIn(name: string): string[] {
    const file = this.gitFile(name);
    return (existsSync(file) && readFileSync(file, "latin1").match(/^[0-9a-f]{40}/gm)) || [];
  }

  #variables(): NodeJS.ProcessEnv {
    const { id, kind, mode, card, branch, baseBranch, repair } = this.claim;
    return {
      BRANCHYARD_RUN: id,
      BRANCHYARD_KIND: kind,
      BRANCHYARD_MODE: mode,
      BRANCHYARD_CARD: card?.number ?? "",
      BRANCHYARD_BRANCH: branch,
      BRANCHYARD_BASE_BRANCH: baseBranch,
      BRANCHYARD_REPAIR: repair?.cause ?? "",
    };
  }
}

/** Returns a range of commits in the form that git reads with `--stdin`. */
export function rangeOf(tips: readonly string[], others: readonly string[]): string {
  return [...tips, ...others.map((sha) => `^${sha}`)].map((line) => `${line}\n`).join("");
}

export function decoded(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function gitFailure(verb: string, exit: ProcessResult): Failure {
  return new Failure(`The runner's git ${verb} failed: ${gitWords(exit)}`);
}

/** Returns what git said as one sentence on one line, without the credentials of any URL. */
export function gitWords({ stdout, stderr }: ProcessResult): string {
  return `${decoded(stdout)}\n${stderr}`
    .replace(/(https?:\/\/)[^\s/]*@/g, "$1")
    .replace(/\s+/g, " ")
    .trim()
    .slice(-QUOTED_CHARACTERS_MAX)
    .replace(/\.?$/, ".");
}
