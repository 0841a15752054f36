import { askForge } from "../../durable/services/analysis.ts";
import { forgeToken } from "../forge/connect.ts";
import type { RepoConfig } from "../settings/repo-config.ts";
import type { Settings } from "../settings/schema.ts";
import { unwrap } from "../util/outcome.ts";
import { type Context, repositoryObject } from "./route.ts";

/** Adds what the forge says is likely to go wrong. A forge that cannot be read adds nothing. */
export async function withWarnings(
  context: Context,
  settings: Settings,
): Promise<Settings & { warnings?: string[] }> {
  const config = unwrap<RepoConfig>(await repositoryObject(context).config());
  // Without a token nothing is ever pushed.
  if (!forgeToken(config)) return settings;
  const answer = await askForge(context.env, config, async (forge) => {
    const branch = config.boardBranch ?? config.base ?? (await forge.defaultBranch());
    return (await forge.isProtected(branch)) && branch;
  });
  if (!answer || "problem" in answer || !answer.value) return settings;
  const warning = `${answer.value} is protected, so writes to the board may be refused. Set board.branch to a branch that the token may push to.`;
  return { ...settings, warnings: [warning] };
}
