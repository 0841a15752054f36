/** What the cron trigger does: it gives every registered repository a tick. */
import { PAGE_ITEMS_MAX } from "../../src/limits.ts";
import { logFailure } from "../../src/util/log.ts";
import type { CoordinatorBinding } from "../coordinator.ts";
import { type RegistryBinding, registryObject } from "../registry.ts";

/** Cron spreads the repositories over its minute, so that neither a git host nor this service meets them all at once. */
const SPREAD = { gapMs: 50, withinMs: 50_000 };
/** When it is behind schedule, it starts this many ticks and then lets other requests in. */
const AT_ONCE = 4;

type CronEnv = RegistryBinding & CoordinatorBinding;

/** Only starts the ticks, since a cron trigger has 10 ms of CPU time on the free plan. */
export async function startAllTicks(env: CronEnv): Promise<void> {
  await forEachRepository(env, SPREAD.withinMs, (name) => env.YARD.getByName(name).scheduler.startTick(name));
}

/** Runs all ticks at once and waits for them. Returns the number of repositories. */
export function runAllTicks(env: CronEnv): Promise<number> {
  return forEachRepository(env, 0, (name) => env.YARD.getByName(name).scheduler.runTick(name));
}

/** No repository waits for another, so one that hangs or fails delays no other. */
async function forEachRepository(
  env: CronEnv,
  withinMs: number,
  tick: (repository: string) => Promise<void>,
): Promise<number> {
  const names: string[] = [];
  for (let more = true; more; ) {
    const page = await registryObject(env).list(names.at(-1) ?? "", PAGE_ITEMS_MAX);
    names.push(...page);
    more = page.length === PAGE_ITEMS_MAX;
  }
  const startMs = Date.now();
  const gapMs = Math.min(SPREAD.gapMs, withinMs / names.length);
  const ticks: Promise<void>[] = [];
  for (const [index, repository] of names.entries()) {
    const aheadMs = startMs + index * gapMs - Date.now();
    if (aheadMs > 0 || index % AT_ONCE === AT_ONCE - 1) await scheduler.wait(Math.max(aheadMs, 0));
    ticks.push(tick(repository).catch((error) => logFailure("tick", error, { repository })));
  }
  await Promise.all(ticks);
  return names.length;
}
