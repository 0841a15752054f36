/** Turns a path or a URL into a repository that the Worker can fetch. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { createDemo } from "../demo/repository.ts";
import { resolveUserPath } from "../paths.js";
import { Failure } from "../util/failure.ts";
import { serveGit } from "./http-server.ts";

export interface FetchableRepository {
  /** `owner/name`. */
  readonly name: string;
  readonly settings: { readonly url: string; readonly token?: string };
  close(): Promise<void>;
}

/**
 * Without a location, returns the demo. `substitute` may return the path of a repository to serve in place of
 * a local one.
 */
export async function makeFetchable(
  location: string | undefined,
  substitute = (path: string) => path,
): Promise<FetchableRepository> {
  if (location === undefined) return served("demo/shop", createDemo(), true);
  if (/^https?:\/\//i.test(location)) return remote(location);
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
  return served(`local/${namePart(basename(path.replace(/[\\/]\.git$/, "")))}`, substitute(path));
}

function remote(url: string): FetchableRepository {
  if (!URL.canParse(url))
    throw new Failure("That is not a valid URL. Give the address that git clone takes.");
  const { hostname, pathname } = new URL(url);
  const parts = ["remote", hostname, ...pathname.split("/").filter(Boolean)].slice(-2);
  const token = process.env.BRANCHYARD_GIT_TOKEN || undefined;
  return { name: parts.map(namePart).join("/"), settings: { url, token }, close: async () => {} };
}

async function served(name: string, path: string, writable = false): Promise<FetchableRepository> {
  const { url, close } = await serveGit(path, { writable });
  return { name, settings: { url }, close };
}

function namePart(text: string): string {
  const safe = text.replace(/\.git$/, "").replace(/[^\w.-]+|\.{2,}/g, "-");
  return safe.replace(/^[-.]+/, "").slice(0, 100) || "repository";
}
