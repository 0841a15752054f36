/** What routes ask of a repository's forge. Its failure fails none of them. */
import { connectForge, forgeToken } from "../forge/connect.ts";
import type { Forge } from "../forge/forge.ts";
import { attemptAsync, type Outcome, unwrap } from "../outcome.ts";
import type { Source } from "../portfolio/question.ts";
import type { Settings } from "../settings/schema.ts";
import { type Context, repositoryObject } from "./route.ts";

const TIMEOUT_MS = 5000;

/** `undefined` when there is no forge. */
export async function askForge<Answer>(
  { env }: Context,
  source: Source,
  question: (forge: Forge) => Promise<Answer>,
): Promise<Outcome<Answer> | undefined> {
  if (source.forge === "none") return undefined;
  const yard = env.YARD.getByName(source.repository);
  const forge = connectForge(
    source,
    { untilMs: await yard.forgePause(), pause: (ms) => yard.pauseForge(ms) },
    TIMEOUT_MS,
  );
  return forge && attemptAsync(() => question(forge));
}

export async function withWarnings(
  context: Context,
  settings: Settings,
): Promise<Settings & { warnings?: string[] }> {
  const source = unwrap<Source>(await repositoryObject(context).source());
  // Without a token nothing is ever pushed.
  if (!forgeToken(source)) return settings;
  const answer = await askForge(context, source, async (forge) => {
    const branch = source.boardBranch ?? source.base ?? (await forge.defaultBranch());
    return (await forge.isProtected(branch)) && branch;
  });
  if (!answer || "problem" in answer || !answer.value) return settings;
  const warning = `${answer.value} is protected, so writes to the board may be refused. Set board.branch to a branch that the token may push to.`;
  return { ...settings, warnings: [warning] };
}
