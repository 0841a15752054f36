/** Connects to a repository's forge, under the one rate limit that all of the repository's objects share. */

import type { PageCache } from "../../src/forge/http.ts";
import { connectForge, type ForgeClient } from "../../src/forge/kinds/index.ts";
import type { RepoConfig } from "../../src/settings/repo-config.ts";
import type { ValueAccess } from "../stores/stored-value.ts";

/** The time limit of a forge request whose caller can do without the answer. */
export const OPTIONAL_REQUEST_MS = 5000;

/** Returns undefined if the repository has no forge. */
export async function openForge(
  config: RepoConfig,
  pausedUntilMs: ValueAccess<number>,
  timeoutMs?: number,
  pages?: PageCache,
): Promise<ForgeClient | undefined> {
  if (config.forge === "none") return undefined;
  const pause = async (untilMs: number): Promise<void> => pausedUntilMs.write(untilMs);
  return connectForge(config, { untilMs: await pausedUntilMs.read(), pause }, timeoutMs, pages);
}
