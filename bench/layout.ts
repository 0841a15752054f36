/** Lays a repository's open work out as branches, in a bare copy that can be served and changed. */

import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { resolveUserPath } from "../cli/paths.js";
import { Git } from "./oracle/git.ts";

export const BASE = "main";

export interface BenchRepository {
  readonly git: Git;
  /** The branches other than the base, which is always called `main`. */
  readonly branches: readonly string[];
}

/**
 * Copies the `count` highest-numbered pull request heads that HEAD does not contain. If there are none, it
 * copies the newest such branches.
 */
export function layOut(path: string, count: number): BenchRepository {
  const source = new Git(resolve(resolveUserPath(path)));
  const unmerged = (sort: string, ...patterns: string[]): string[] =>
    source.lines([
      "for-each-ref",
      "--no-merged=HEAD",
      `--sort=${sort}`,
      `--count=${count}`,
      "--format=%(refname)",
      ...patterns,
    ]);
  const pulls = unmerged("-version:refname", "refs/pull/*/head");
  const refs = pulls.length > 0 ? pulls : unmerged("-committerdate", "refs/heads/", "refs/remotes/");
  const branches = refs.map((ref) =>
    ref.replace(/^refs\/pull\/(\d+)\/head$/, "pr/$1").replace(/^refs\//, ""),
  );
  const git = Git.create();
  const refspecs = [
    `HEAD:refs/heads/${BASE}`,
    ...refs.map((ref, index) => `${ref}:refs/heads/${branches[index]}`),
  ];
  git.run(["fetch", "--quiet", "--no-tags", "--stdin", source.path], refspecs.join("\n"));
  git.run(["gc", "--quiet"]);
  return { git, branches };
}

const THIRD_PARTY_FILES = 1000;

/** Adds a branch that commits the first 1,000 source files under `folder`, as one that checks in a virtualenv does. */
export function withThirdPartyBranch({ git, branches }: BenchRepository, folder: string): BenchRepository {
  const root = resolveUserPath(folder);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(py|js|ts|go|rs|java)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  if (paths.length < THIRD_PARTY_FILES) throw new Error(`${folder} has only ${paths.length} source files.`);
  const branch = "third-party";
  const files = paths
    .slice(0, THIRD_PARTY_FILES)
    .map(
      (path) =>
        [`env/${relative(root, path)}`, { mode: "100644", content: readFileSync(path, "latin1") }] as const,
    );
  const parents = [git.run(["rev-parse", BASE])];
  git.import((stream) => stream.commit({ branch, parents, time: 2_000_000_000, files }));
  git.run(["gc", "--quiet"]);
  return { git, branches: [...branches, branch] };
}
