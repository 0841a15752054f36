/** From a repository's address to its forge. */
import { loginOf } from "../util/outbound.ts";
import type { Forge, Proposal, Pull } from "./forge.ts";
import { Gitea } from "./gitea.ts";
import { GitHub } from "./github.ts";
import { GitLab } from "./gitlab.ts";
import { ForgeHttp, ForgeRefusal, type RateLimitPause } from "./http.ts";

export const FORGE_KINDS = ["github", "gitea", "gitlab", "none"] as const;

export interface ForgeAddress {
  /** It also decides the user name that goes with `token` to git. */
  readonly forge: (typeof FORGE_KINDS)[number];
  readonly forgeApi?: string;
  /** `owner/name`, which serves when the clone URL does not end in both. */
  readonly repository: string;
  /** The clone URL, whose password serves when there is no token. */
  readonly url: string;
  readonly token?: string;
}

export function connectForge(
  address: ForgeAddress,
  throttle: RateLimitPause,
  timeoutMs?: number,
): Forge | undefined {
  const root = apiRoot(address);
  if (!root) return undefined;
  const written = pathParts(address.url);
  const parts = written.length >= 2 ? written : address.repository.split("/");
  const token = forgeToken(address);
  const scheme = address.forge === "gitea" ? "token" : "Bearer";
  const http = (path: string): ForgeHttp => new ForgeHttp({ root, path, scheme, token, throttle, timeoutMs });
  const repository = `/repos/${parts.slice(-2).join("/")}`;
  if (address.forge === "github") return new GitHub(http(repository), parts.at(-2) ?? "");
  if (address.forge === "gitea") return new Gitea(http(repository));
  return new GitLab(http(`/projects/${parts.join("%2F")}`));
}

/** Where the forge's requests go, and its token with them. */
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

export function forgeToken({ url, token }: Pick<ForgeAddress, "url" | "token">): string | undefined {
  const { name, password } = loginOf(url);
  return token ?? (password || name || undefined);
}

function pathParts(url: string): string[] {
  return new URL(url).pathname
    .replace(/(\.git)?\/*$/, "")
    .split("/")
    .filter(Boolean);
}

/** Opens the pull request, or adopts the one that is open. */
export async function ensurePull(forge: Forge, proposal: Proposal): Promise<Pull> {
  try {
    return await forge.createPull(proposal);
  } catch (error) {
    const mayExist = error instanceof ForgeRefusal && [409, 422].includes(error.httpStatus);
    const pull = mayExist && (await forge.findPull(proposal, Infinity));
    if (pull && pull.state === "open") return pull;
    throw error;
  }
}
