/** Fetches what a shallow or a partial clone lacks. It goes into a view of that clone, and never into the clone. */

import { copyFileSync, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../util/failure.ts";
import type { Branches } from "./branches.ts";
import { git, tryGit } from "./run.ts";

const FETCHED = "refs/fetched/";
const QUIET = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no"];
const ENVIRONMENT = { GIT_TERMINAL_PROMPT: "0", GIT_NO_LAZY_FETCH: "1" };

export class IncompleteClone {
  /** Why files could not be fetched, with the remedy. */
  failure: Failure | undefined;

  private constructor(
    private readonly path: string,
    private readonly commonDir: string,
    private readonly view: string,
    private readonly isShallow: boolean,
    /** The filter with which a partial clone was made. */
    private readonly filter: string | undefined,
  ) {}

  /** Returns `undefined` for a clone that is whole. */
  static of(path: string, commonDir: string, view: string): IncompleteClone | undefined {
    const isShallow = existsSync(join(commonDir, "shallow"));
    const filter = tryGit(path, [
      "config",
      "--get-regexp",
      "^(extensions\\.partialclone|remote\\..*\\.(promisor|partialclonefilter))$",
    ]);
    return isShallow || filter ? new IncompleteClone(path, commonDir, view, isShallow, filter) : undefined;
  }

  /** Completes the history. A shallow clone often has one branch alone, so this returns all that origin has. */
  fetchHistory(): Branches | undefined {
    const lacksTrees = /tree:/.test(this.filter ?? "");
    if (!this.isShallow && !lacksTrees) return undefined;
    if (this.isShallow) copyFileSync(join(this.commonDir, "shallow"), join(this.view, "shallow"));
    const flags = [...(this.isShallow ? ["--unshallow"] : []), ...(lacksTrees ? ["--refetch"] : [])];
    this.#fetch([...flags, "--filter=blob:none", "source", `+refs/heads/*:${FETCHED}*`]);
    if (existsSync(join(this.view, "shallow"))) throw this.#unavailable("origin does not have all of it");
    const listing = git(this.view, ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", FETCHED], {
      encoding: "latin1",
    });
    const head = tryGit(this.view, [...this.#settings(), "ls-remote", "--symref", "source", "HEAD"], {
      env: ENVIRONMENT,
      encoding: "latin1",
    });
    return {
      branches: new Map(
        listing
          .split("\n")
          .filter(Boolean)
          .map((line) => line.split(" ") as [string, string]),
      ),
      base: /^ref: refs\/heads\/(\S+)/.exec(head ?? "")?.[1],
    };
  }

  /** Fetches, in one request, those of the objects that are missing. */
  fetchMissing(oids: readonly string[]): void {
    const found = git(this.view, ["cat-file", "--batch-check"], {
      input: Buffer.from(`${oids.join("\n")}\n`),
      env: ENVIRONMENT,
    });
    const missing = found.match(/^\w+(?= missing$)/gm);
    try {
      if (missing) this.#fetch(["--filter=blob:none", "--stdin", "source"], `${missing.join("\n")}\n`);
    } catch (error) {
      this.failure = error as Failure;
      throw error;
    }
  }

  #fetch(args: readonly string[], input?: string): void {
    const negotiation = input ? ["-c", "fetch.negotiationAlgorithm=noop"] : [];
    const options = { env: ENVIRONMENT, input: Buffer.from(input ?? "") };
    if (
      tryGit(this.view, [...this.#settings(), ...negotiation, "fetch", ...QUIET, ...args], options) ===
      undefined
    )
      throw this.#unavailable("it could not be fetched from origin");
  }

  /** The clone's own settings hold its credentials, as in CI. */
  #settings(): string[] {
    const url = tryGit(this.path, ["remote", "get-url", "origin"]);
    if (!url) throw this.#unavailable("it has no remote named origin");
    const settings = {
      "include.path": join(this.commonDir, "config"),
      "core.bare": "true",
      "core.hooksPath": "/dev/null",
      "remote.source.url": url.startsWith(".") ? resolve(dirname(this.commonDir), url) : url,
    };
    return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  }

  #unavailable(why: string): Failure {
    const flags = [this.isShallow && "--unshallow", this.filter && "--refetch --no-filter"]
      .filter(Boolean)
      .join(" ");
    const lack = this.isShallow ? "a shallow clone, and lacks history" : "a partial clone, and lacks a file";
    return new Failure(
      `${this.path} is ${lack} that is needed; ${why}. Where origin can be reached, run there: git fetch ${flags} origin`,
    );
  }
}
