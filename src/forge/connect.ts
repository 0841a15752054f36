/** From a repository's address to its forge. */
import type { Forge, Proposal, Pull } from "./forge.ts";
import { Gitea } from "./gitea.ts";
import { GitHub } from "./github.ts";
import { GitLab } from "./gitlab.ts";
import { ForgeHttp, ForgeRefusal, type Throttle } from "./http.ts";

export interface ForgeAddress {
  readonly forge: "github" | "gitea" | "gitlab" | "none";
  readonly forgeApi?: string;
  /** `owner/name`, which serves when the clone URL does not end in both. */
  readonly repository: string;
  /** The clone URL, whose password serves when there is no token. */
  readonly url: string;
  readonly token?: string;
}

export function connectForge(
  address: ForgeAddress,
  throttle: Throttle,
  timeoutMs?: number,
): Forge | undefined {
  const { origin, hostname, pathname } = new URL(address.url);
  const written = pathname
    .replace(/(\.git)?\/*$/, "")
    .split("/")
    .filter(Boolean);
  const parts = written.length >= 2 ? written : address.repository.split("/");
  const token = forgeToken(address);
  const given = address.forgeApi?.replace(/\/+$/, "");
  const http = (url: string, header: string, value: string): ForgeHttp =>
    new ForgeHttp({ url, headers: token ? { [header]: value } : {}, token, throttle, timeoutMs });
  const versioned = (root: string, version: string): string =>
    /\/api\/v\d+$/.test(root) ? root : `${root}/api/${version}`;
  const repository = `/repos/${parts.slice(-2).join("/")}`;
  switch (address.forge) {
    case "github": {
      const usual = /^(www\.)?github\.com$/.test(hostname) ? "https://api.github.com" : `${origin}/api/v3`;
      return new GitHub(
        http((given ?? usual) + repository, "Authorization", `Bearer ${token}`),
        parts.at(-2) ?? "",
      );
    }
    case "gitea": {
      const root = given ?? [origin, ...parts.slice(0, -2)].join("/");
      return new Gitea(http(versioned(root, "v1") + repository, "Authorization", `token ${token}`));
    }
    case "gitlab":
      return new GitLab(
        http(
          `${versioned(given ?? origin, "v4")}/projects/${parts.join("%2F")}`,
          "PRIVATE-TOKEN",
          `${token}`,
        ),
      );
    case "none":
      return undefined;
  }
}

export function forgeToken({ url, token }: ForgeAddress): string | undefined {
  const { username, password } = new URL(url);
  return (
    token ?? (new URLSearchParams(`_=${(password || username).replaceAll("+", "%2B")}`).get("_") || undefined)
  );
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
