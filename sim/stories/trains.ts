/** A team queues branches and lands trains, while it pushes to them and to the base at any moment. */

import type { Random } from "../../bench/oracle/random.ts";
import type { QueueView } from "../../src/features/train/view.ts";
import { QueueTeam } from "../actors/queue-team.ts";
import { TRAIN_CHECK, TrainCi } from "../actors/train-ci.ts";
import { checkQueue, watchTrains } from "../checks/trains.ts";
import { BASE } from "../outside/git-host.ts";
import type { Scenario } from "../scenario.ts";
import { drawScenario, settingsOf } from "../scenario.ts";
import type { World } from "../world.ts";
import type { Story } from "./story.ts";
import { weatherStorm } from "./story.ts";

const CALM_MS_MAX = 60 * 60_000;

export const TRAINS: Story = {
  draw,
  live,
  reaches: [
    "fault: outage of forge",
    ...["failed", "moved", "conflicts", "took it off", "closed"].map((reason) => `removed: ${reason}`),
    ...["landed", "superseded", "green", "red"].map((state) => `train ${state}`),
    ...[
      "landed past a card",
      "landed through the forge",
      "flaky check",
      "base was red",
      "push that lost a race",
    ],
  ],
};

function draw(random: Random): Scenario {
  const scenario = drawScenario(random);
  const trains = {
    land: random.pick(["person", "auto"]),
    method: random.pick(["merge", "squash"]),
    retries: random.pick([0, 0, 1]),
    maxBranches: random.pick([2, 16]),
  };
  const ci = scenario.forge === "none" ? "posted" : "forge";
  const quiet = { phases: [], heartbeat: false, compaction: false, stragglers: false, chatTargets: 1 };
  // The storm may outlast any timeout, and a queue that has timed out waits for a person.
  const checks = { required: [TRAIN_CHECK], timeoutSeconds: 86_400 };
  return { ...scenario, ...quiet, ci, settings: { trains, checks } };
}

async function live(world: World): Promise<void> {
  const { scenario, faults, loop, host, random } = world;
  const { status } = await world.call("admin", "PUT", settingsOf(scenario));
  if (status !== 201) throw new Error(`Registering the repository answered ${status}`);
  host.isProtected = scenario.forge === "gitea" && scenario.boardBranch !== BASE && random.percent(70);
  const ci = new TrainCi(world);
  const team = new QueueTeam(world);
  watchTrains(world, ci, team);
  faults.active = true;
  await weatherStorm(world);
  team.mendBase();
  const endMs = loop.nowMs + CALM_MS_MAX;
  const isOpen = ({ state }: { state: string }): boolean => state !== "landed" && state !== "removed";
  do await world.sleep(65);
  while (
    loop.nowMs < endMs &&
    (team.busy > 0 || (await world.read<QueueView>("queue")).entries.some(isOpen))
  );
  await world.sleep(200);
  await checkQueue(world, ci, team);
}
