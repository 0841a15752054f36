/** People run phases with runners and CI, beside plans, a heartbeat and an agent that is compacted. */
import { Agent } from "../actors/agent.ts";
import { Ci } from "../actors/ci.ts";
import { People } from "../actors/people.ts";
import { Runners } from "../actors/runner.ts";
import { checkInbox } from "../checks/inbox.ts";
import { checkPhases, HALTS, unfinishedOf, watchHalts, watchPulls } from "../checks/phases.ts";
import { watchRefs } from "../checks/refs.ts";
import { checkRuns, watchLaunches } from "../checks/runs.ts";
import { drawScenario, settingsOf } from "../scenario.ts";
import type { World } from "../world.ts";
import type { Story } from "./story.ts";
import { weatherStorm } from "./story.ts";

/** How long the service has to come to rest, once the last late call has arrived. */
const CALM_MS_MAX = 30 * 60_000;
/** More than a tick of cron, so that a whole beat has found nothing to do. */
const REST_SECONDS = 65;

const PHASE_EVENTS = [
  "fault: lease expired",
  ...HALTS.map((halt) => `halt: ${halt}`),
  ...["hold", "run", "move a card", "push to the base", "push to a card's branch"].map(
    (deed) => `people: ${deed}`,
  ),
  "push that lost a race",
  "member merged",
  "base merged into a phase",
  "phase finished",
  "phase done",
  "chat message repeated under its id",
  "heartbeat with findings",
  "plan approved",
  "plan rejected",
  "gated work launched",
  "compaction landed",
  "push that raced a landing",
];

export const PHASES: Story = {
  draw: drawScenario,
  live,
  reaches: ["fault: outage of forge", ...PHASE_EVENTS],
};

async function live(world: World): Promise<void> {
  const { scenario, faults } = world;
  const { status } = await world.call("admin", "PUT", settingsOf(scenario));
  if (status !== 201) throw new Error(`Registering the repository answered ${status}`);

  faults.active = true;
  const [ci, runners] = [new Ci(world), new Runners(world)];
  watchRefs(world, ci);
  watchLaunches(world);
  watchPulls(world);
  watchHalts(world, runners, ci);
  const people = new People(world);
  const agent = scenario.compaction ? new Agent(world) : undefined;
  await weatherStorm(world);
  await comeToRest(world, people, agent);

  await checkRuns(world, people);
  await checkPhases(world);
  await checkInbox(world, people, runners);
}

/** Waits until nothing is left to do, or until the time for it is up. The checks then say what is left. */
async function comeToRest(world: World, people: People, agent: Agent | undefined): Promise<void> {
  const { loop, host, scenario } = world;
  const endMs = loop.nowMs + CALM_MS_MAX;
  const isAtRest = (): boolean =>
    people.busy === 0 && !scenario.phases.some((phase) => unfinishedOf(world, phase));
  let isCompacting = !!agent;
  let pushedMs = loop.nowMs;
  host.watchers.push(() => {
    pushedMs = loop.nowMs;
  });
  await people.retryDeliveries();
  while (loop.nowMs < endMs) {
    await people.tidy();
    await world.sleep(10);
    if (isCompacting) isCompacting = ["dispatched", "waiting"].includes((await agent?.boundary()) ?? "");
    if (isCompacting || !isAtRest() || loop.nowMs < pushedMs + 1000 * REST_SECONDS) continue;
    const { runs } = await world.read<{ runs: object[] }>("runs");
    if (!(await people.retryDeliveries()) && runs.length === 0 && isAtRest()) return;
  }
  const { runs } = await world.read<{ runs: object[] }>("runs");
  if (runs.length > 0)
    world.journal.fail("every phase finishes or halts", `still live: ${JSON.stringify(runs)}`);
}
