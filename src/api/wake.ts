/** What wakes the phases from outside: the cron trigger, and a forge's webhook. */

import { z } from "zod";
import { registryObject } from "../../durable/bindings.ts";
import type { RunStore } from "../../durable/run-store.ts";
import { isSigned } from "../forge/webhook.ts";
import { PAGE_ITEMS_MAX, REQUEST_BYTES_MAX } from "../limits.ts";
import { logFailure } from "../util/log.ts";
import { Problem } from "../util/problem.ts";
import { readBytes } from "./body.ts";
import type { Env } from "./env.ts";
import {
  jsonContent,
  REPOSITORY_PATH,
  RepositoryParams,
  repositoryName,
  repositoryObject,
  route,
} from "./route.ts";

/** Cron spreads the repositories over its minute, so that neither a git host nor this service meets them all at once. */
const SPREAD = { gapMs: 50, withinMs: 50_000 };
/** When it is behind, it starts this many and then lets other requests in. */
const AT_ONCE = 4;

/** Gives how many there are. None waits for another, so one that hangs or fails keeps no other from its turn. */
export async function eachYard(
  env: Env,
  visit: (store: DurableObjectStub<RunStore>, repository: string) => Promise<void>,
  withinMs = SPREAD.withinMs,
): Promise<number> {
  const names: string[] = [];
  for (let more = true; more; ) {
    const page = await registryObject(env).list(names.at(-1) ?? "", PAGE_ITEMS_MAX);
    names.push(...page);
    more = page.length === PAGE_ITEMS_MAX;
  }
  const startMs = Date.now();
  const gapMs = Math.min(SPREAD.gapMs, withinMs / names.length);
  const visits: Promise<void>[] = [];
  for (const [index, repository] of names.entries()) {
    const aheadMs = startMs + index * gapMs - Date.now();
    if (aheadMs > 0 || index % AT_ONCE === AT_ONCE - 1) await scheduler.wait(Math.max(aheadMs, 0));
    const failed = (error: unknown): void => logFailure("tick", error, { repository });
    visits.push(visit(env.YARD.getByName(repository), repository).catch(failed));
  }
  await Promise.all(visits);
  return names.length;
}

const tick = route({
  operationId: "tick",
  method: "post",
  path: "/v1/tick",
  summary: "Do what the cron trigger does, and wait until it is done",
  access: "admin",
  responses: { 200: jsonContent("How many repositories it covered", z.object({ repositories: z.int() })) },
  async handle(context) {
    return context.json({
      repositories: await eachYard(context.env, (store, repository) => store.tick(repository), 0),
    });
  },
});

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
    const settings = env.BRANCHYARD_TOKEN?.trim()
      ? await repositoryObject(context).secretSettings()
      : undefined;
    const secret = settings && "value" in settings ? settings.value.forge.secret : undefined;
    // One answer for all causes, so that it does not show which repositories exist.
    if (!secret || !isSigned(req.raw.headers, body, secret))
      throw new Problem(
        401,
        "bad_signature",
        "The event is not signed with this repository's forge.secret. Set the same secret here and on the webhook.",
      );
    // An event only means "look again", so its content is not read, and a repeat does no harm.
    await env.YARD.getByName(repositoryName(context)).wake(repositoryName(context));
    return context.json({ ok: true }, 202);
  },
});

export const wakeRoutes = [tick, webhook];
