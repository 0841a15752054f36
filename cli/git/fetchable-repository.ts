/** Turns a path or a URL into a repository that the Worker can fetch. */

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { createDemo } from "../demo/repository.ts";
import { resolveUserPath } from "../paths.js";
import { Failure } from "../util/failure.ts";
import type { GitServerOptions } from "./http-server.ts";
import { serveGit } from "./http-server.ts";
import type { LocalOptions, LocalRepository } from "./local-repository.ts";

export interface FetchableRepository {
  /** `owner/name`. */
  readonly name: string;
  readonly settings: { readonly url: string; readonly token?: string };
  /** Set for a repository on this computer. */
  readonly local?: LocalRepository;
  close(): Promise<void>;
}

/** Without a location, returns the demo. */
export async function makeFetchable(
  location: string | undefined,
  local: LocalOptions = {},
): Promise<FetchableRepository> {
  if (location === undefined) return served("demo/shop", createDemo(), { writable: true });
  if (/^https?:\/\//i.test(location)) {
    if (local.worktrees)
      throw new Failure("A URL has no worktrees. Give the folder of a clone, or leave --worktrees out.");
    return remote(location);
  }
  const path = location.startsWith("file://") ? fileURLToPath(location) : resolveUserPath(location);
  if (
    !existsSync(path) &&
    /^(\w[\w+]*:\/\/|[\w.-]+@[\w.-]+:)/.test(location) &&
    !location.startsWith("file:")
  ) {
    throw new Failure(
      "A Worker reaches git only over HTTP. Give the repository's https:// address, or the folder of a clone.",
    );
  }
  return served(`local/${namePart(basename(path.replace(/[\\/]\.git$/, "")))}`, path, { local });
}

function remote(url: string): FetchableRepository {
  if (!URL.canParse(url))
    throw new Failure("That is not a valid URL. Give the address that git clone takes.");
  const { hostname, pathname } = new URL(url);
  const parts = ["remote", hostname, ...pathname.split("/").filter(Boolean)].slice(-2);
  const token = process.env.BRANCHYARD_GIT_TOKEN || undefined;
  return { name: parts.map(namePart).join("/"), settings: { url, token }, close: async () => {} };
}

async function served(name: string, path: string, options: GitServerOptions): Promise<FetchableRepository> {
  const { url, repository, close } = await serveGit(path, options);
  return { name, settings: { url }, local: repository, close };
}

function namePart(text: string): string {
  const safe = text.replace(/\.git$/, "").replace(/[^\w.-]+|\.{2,}/g, "-");
  return safe.replace(/^[-.]+/, "").slice(0, 100) || "repository";
}
