/** What the stories share: cron, outages, and the storm with its end. */

import type { Random } from "../../bench/oracle/random.ts";
import type { Outage } from "../outside/outage.ts";
import { OUTAGES } from "../outside/outage.ts";
import type { Scenario } from "../scenario.ts";
import type { World } from "../world.ts";

/** One kind of seed: who acts in it, and which promises are checked. */
export interface Story {
  draw(random: Random): Scenario;
  live(world: World): Promise<void>;
  /** What some seed of a batch must reach, for the checks to prove anything. */
  readonly reaches: readonly string[];
}

/** Starts cron and the outages, and returns once the faults have stopped and the last late call has arrived. */
export async function weatherStorm(world: World): Promise<void> {
  const { scenario, faults, journal, loop } = world;
  world.spawn(() => tick(world));
  for (let count = 0; count < scenario.outages; count++) world.spawn(() => breakDown(world));
  await loop.sleep(scenario.stormMs);

  journal.note("", "The faults stop.");
  faults.active = false;
  for (const server of world.servers.values()) server.outage = undefined;
  await loop.sleep(world.network.lastLateMs - loop.nowMs + 1000);
}

async function tick(world: World): Promise<void> {
  for (await world.sleep(0, 60); ; await world.sleep(60)) world.spawn(() => world.service.cron());
}

async function breakDown(world: World): Promise<void> {
  const { random, journal } = world;
  await world.sleep(0, world.scenario.stormMs / 1000);
  const [name, server] = random.pick([...world.servers]);
  if (!world.isStormy) return;
  server.outage = random.pick(Object.keys(OUTAGES) as Outage[]);
  journal.note("FAULT", `outage: ${name} ${server.outage}`);
  await world.sleep(5, 180);
  if (server.outage) journal.note("", `${name} is back`);
  server.outage = undefined;
}
