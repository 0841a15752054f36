import { z } from "zod";
import { commitsNamedIn, isAuthenticWebhook } from "../../forge/webhook.ts";
import { REQUEST_BYTES_MAX } from "../../limits.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { isProblem, keepProblem, Problem } from "../../util/problem.ts";
import { readBytes } from "../body.ts";
import {
  type Context,
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  route,
  settingsOf,
} from "../route.ts";

const webhook = route({
  operationId: "forgeWebhook",
  method: "post",
  path: `${REPOSITORY_PATH}/forge/webhook`,
  params: RepositoryParams,
  summary: "Take a forge's event, signed with forge.secret, and wake the phases",
  access: "public",
  responses: { 202: jsonContent("They are woken", z.object({ ok: z.literal(true) })) },
  async handle(context) {
    const { env, req } = context;
    const body = await readBytes(req.raw, REQUEST_BYTES_MAX);
    const known = env.BRANCHYARD_TOKEN?.trim()
      ? await secretAndConfig(context).catch(keepProblem)
      : undefined;
    // One answer for all causes, so that it does not show which repositories exist.
    if (isProblem(known) || !known?.secret || !isAuthenticWebhook(req.raw.headers, body, known.secret))
      throw new Problem(
        401,
        "bad_signature",
        "The event is not signed with this repository's forge.secret. Set the same secret here and on the webhook.",
      );
    // An event only means "look again", so nothing that it says is believed, and a repeat does no harm.
    const repository = repositoryName(context);
    await Promise.all([
      env.MIRROR.getByName(repository).forgeChanged(known.config, commitsNamedIn(body)),
      env.YARD.getByName(repository).scheduler.wake(repository),
    ]);
    return context.json({ ok: true }, 202);
  },
});

export const forgeWebhookRoutes = [webhook];

async function secretAndConfig(context: Context): Promise<{ secret?: string; config: RepoConfig }> {
  const { withSecrets, config } = await settingsOf(context);
  return { secret: withSecrets.forge.secret, config };
}
