/**
 * The kinds of forge, and how to connect to a repository's forge.
 *
 * To add a kind:
 * 1. Implement `ForgeClient` in a new file in this folder, list it in `FORGE_KINDS`, and handle it in `connectForge` and
 *    `apiRoot`. `../http.ts` finds the next page by the `Link` header, so another way of paging belongs there.
 * 2. If it sends webhooks, add its header to `../webhook.ts`.
 * 3. If its tokens need a particular user name for git, add that to `addressOf` in src/git/remote/http.ts.
 * 4. `forgeKind` in src/settings/schema.ts takes a host whose name starts with a kind for that kind. Decide whether
 *    repositories that are already registered should gain a forge in this way.
 * 5. Run `npm run generate`, and describe it in docs/forges.md.
 */

import type { Installation } from "../../auth/github-app.ts";
import { loginOf } from "../../util/outbound.ts";
import type { FeedbackApi } from "../feedback/feedback.ts";
import type { Forge } from "../forge.ts";
import { ForgeHttp, type PageCache, type RateLimitPause } from "../http.ts";
import type { LandingApi } from "../landing/landing.ts";
import type { HeadReader } from "../readiness/heads.ts";
import type { StatusApi } from "../statuses/statuses.ts";
import { Gitea } from "./gitea.ts";
import { GitHub } from "./github.ts";
import { GitLab } from "./gitlab.ts";

export const FORGE_KINDS = ["github", "gitea", "gitlab", "none"] as const;

export interface ForgeAddress {
  /** The kind of forge. It also decides which user name is sent to git with `token`. */
  readonly forge: (typeof FORGE_KINDS)[number];
  readonly forgeApi?: string;
  /** `owner/name`. It is used when the clone URL's path has fewer than two parts. */
  readonly repository: string;
  /** The clone URL. Its password is used when there is no token. */
  readonly url: string;
  readonly token?: string;
  /** A GitHub App, whose tokens take the place of `token`. */
  readonly installation?: Installation;
}

export interface ForgeClient extends Forge {
  /** Reads checks and reviews in bulk, for the report. */
  readonly heads: HeadReader;
  /** Reads and writes the guard's status. */
  readonly ownStatuses: StatusApi;
  /** Merges, closes and labels pull requests, for trains. */
  readonly landing: LandingApi;
  /** Reads why work was refused. */
  readonly feedback: FeedbackApi;
}

/** Returns a client for the repository's forge, or `undefined` for the kind `none`. */
export function connectForge(
  address: ForgeAddress,
  rateLimit: RateLimitPause,
  timeoutMs?: number,
  pages?: PageCache,
): ForgeClient | undefined {
  const root = apiRoot(address);
  if (!root) return undefined;
  const urlParts = pathParts(address.url);
  const parts = urlParts.length >= 2 ? urlParts : address.repository.split("/");
  const token = forgeToken(address);
  const scheme = address.forge === "gitea" ? "token" : "Bearer";
  const http = (path: string): ForgeHttp =>
    new ForgeHttp({
      root,
      path,
      scheme,
      token,
      installation: address.installation,
      rateLimit,
      timeoutMs,
      pages,
    });
  const repository = `/repos/${parts.slice(-2).join("/")}`;
  switch (address.forge) {
    case "github":
      return new GitHub(http(repository), parts.at(-2) ?? "", parts.at(-1) ?? "");
    case "gitea":
      return new Gitea(http(repository));
    case "gitlab":
      return new GitLab(http(`/projects/${parts.join("%2F")}`), parts.join("/"));
    case "none":
      return undefined;
  }
}

/** Returns the base URL of the forge's API, which is where the token is sent. */
export function apiRoot({ forge, forgeApi, url }: Omit<ForgeAddress, "repository">): string | undefined {
  const { origin, hostname } = new URL(url);
  const given = forgeApi?.replace(/\/+$/, "");
  const versioned = (root: string, version: string): string =>
    /\/api\/v\d+$/.test(root) ? root : `${root}/api/${version}`;
  switch (forge) {
    case "github": {
      const cloud = /^(?:www\.)?(github\.com|[\w-]+\.ghe\.com)$/.exec(hostname)?.[1];
      return given ?? (cloud ? `https://api.${cloud}` : `${origin}/api/v3`);
    }
    case "gitea":
      return versioned(given ?? [origin, ...pathParts(url).slice(0, -2)].join("/"), "v1");
    case "gitlab":
      return versioned(given ?? origin, "v4");
    case "none":
      return undefined;
  }
}

/** Names the repository on its forge, without any secret. */
export function repositoryAddress(address: ForgeAddress): string {
  return apiRoot(address) + new URL(address.url).pathname;
}

/** Returns the token for the forge's API: the configured one, or else the credentials in the clone URL. */
export function forgeToken({ url, token }: Pick<ForgeAddress, "url" | "token">): string | undefined {
  const { name, password } = loginOf(url);
  return token ?? (password || name || undefined);
}

export function hasCredentials(address: ForgeAddress): boolean {
  return !!(address.installation ?? forgeToken(address));
}

export function pathParts(url: string): string[] {
  return new URL(url).pathname
    .replace(/(\.git)?\/*$/, "")
    .split("/")
    .filter(Boolean);
}
