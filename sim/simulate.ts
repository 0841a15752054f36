/** One seed: a storm of faults, then calm, then the checks that need the end of the story. */

import { setImmediate } from "node:timers/promises";
import type { Bundle } from "./bundle.ts";
import type { Detail, Journal } from "./journal.ts";
import type { Story } from "./stories/story.ts";
import { World } from "./world.ts";

export async function simulate(
  bundle: Bundle,
  story: Story,
  seed: number,
  detail: Detail = "none",
): Promise<Journal> {
  const world = new World(bundle, seed, detail, story.draw);
  const { journal, service, loop } = world;
  let isOver = false;
  process.on("unhandledRejection", service.uncaught);
  try {
    world.spawn(async () => {
      await story.live(world);
      isOver = true;
    });
    await loop.run(() => isOver || !!journal.violation);
    // Node reports rejections only between its own events.
    await setImmediate();
  } catch (error) {
    journal.fail("the simulation works", (error as Error).stack ?? "");
  } finally {
    process.off("unhandledRejection", service.uncaught);
    service.close();
  }
  return journal;
}
