import type { Installation } from "../auth/github-app.ts";
import type { PullHead } from "../forge/forge.ts";
import type { ForgeAddress } from "../forge/kinds/index.ts";
import { apiRoot, pathParts } from "../forge/kinds/index.ts";
import { forgeKind, type Settings } from "./schema.ts";

/**
 * The settings that are needed to reach and analyse a repository, with the secrets in the clear. They are
 * passed with each call, and a mirror never stores them.
 */
export interface RepoConfig extends ForgeAddress {
  /** Unset means the remote's HEAD. */
  readonly base?: string;
  readonly boardDir: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly boardBranch?: string;
  /** Whether `compaction` is set, which gives the `config/**` branches their special meaning. */
  readonly hasCompaction: boolean;
  /** The setting `checks.required`. */
  readonly requiredChecks: readonly string[];
  /** The forge's open pull requests, or the reason why they could not be listed. */
  readonly pulls?: readonly PullHead[] | string;
}

/** `settings` must hold its secrets in the clear. */
export function repoConfigOf(repository: string, settings: Settings): RepoConfig {
  const { url, token, base, branches, board } = settings;
  return {
    repository,
    url,
    token,
    forge: forgeKind(settings),
    base,
    ...branches,
    boardBranch: board.branch,
    boardDir: board.dir,
    hasCompaction: settings.compaction !== undefined,
    requiredChecks: settings.checks.required,
    forgeApi: settings.forge.api,
    installation: installationOf(repository, settings),
  };
}

function installationOf(repository: string, settings: Settings): Installation | undefined {
  const {
    url,
    forge: { api, appId, appKey },
  } = settings;
  if (!appId || !appKey) return undefined;
  const [owner, name] = [...repository.split("/"), ...pathParts(url)].slice(-2);
  return { root: apiRoot({ forge: "github", forgeApi: api, url }) ?? "", owner, name, appId, appKey };
}
