/** An agent that never mends anything works on a card and on a branch, through restarts, pushes and pending checks. */

import type { Random } from "../../bench/oracle/random.ts";
import type { Report } from "../../src/analysis/report/schema.ts";
import type { Usage } from "../../src/runs/usage.ts";
import type { RunView } from "../../src/runs/view.ts";
import type { Claim } from "../actors/runner.ts";
import { BASE, HEADS } from "../outside/git-host.ts";
import type { Oid } from "../outside/history.ts";
import type { Scenario } from "../scenario.ts";
import { drawScenario, LEASE_SECONDS, phaseBranch, settingsOf, taskBranch } from "../scenario.ts";
import type { World } from "../world.ts";
import type { Story } from "./story.ts";
import { weatherStorm } from "./story.ts";

const BRANCH = "bot/one";
const RUN_USD = 1;
const CALM_MS_MAX = 60 * 60_000;
const EXACT = "exactly its attempts";
const BUDGET = "within the budget";

interface Limits {
  readonly repair: { readonly attempts: number; readonly maxUsd: number | null; readonly branches: string[] };
  readonly runs: { readonly leaseSeconds: number; readonly maxDayUsd: number | null };
}

export const REPAIRS: Story = {
  draw,
  live,
  reaches: [
    "attempts spent",
    "repair.maxUsd spent",
    "runs.maxDayUsd spent",
    "branch repaired",
    "card repaired",
    "push to a card",
  ],
};

function draw(random: Random): Scenario {
  const hasCard = random.percent(60);
  const settings: Limits = {
    repair: {
      attempts: random.between(1, 3),
      maxUsd: random.pick([null, null, 2]),
      branches: hasCard ? [] : ["bot/*"],
    },
    runs: { leaseSeconds: LEASE_SECONDS, maxDayUsd: random.pick([null, null, null, 2]) },
  };
  const phases = hasCard ? [{ number: "10", parallel: 1, members: [{ number: "11", gated: false }] }] : [];
  const quiet = { forge: "none", ci: "posted", heartbeat: false, compaction: false, chatTargets: 1 } as const;
  const scenario = drawScenario(random);
  const checks = { required: ["test"], timeoutSeconds: 86_400 };
  return { ...scenario, ...quiet, phases, stormMs: scenario.stormMs / 2, settings: { ...settings, checks } };
}

async function live(world: World): Promise<void> {
  const { scenario, faults, host, loop, random, journal } = world;
  const { status } = await world.call("admin", "PUT", settingsOf(scenario));
  if (status !== 201) throw new Error(`Registering the repository answered ${status}`);
  const hasCard = scenario.phases.length > 0;
  const branch = hasCard ? taskBranch("11") : BRANCH;
  host.watchers.push((updates) => {
    for (const { ref, to } of updates)
      if (ref === HEADS + branch && to && to !== host.tip(phaseBranch("10")))
        world.spawn(() => failChecks(world, to));
  });
  if (hasCard) await world.call("ada", "POST phases/10/run", {});
  else {
    host.refs.set(HEADS + branch, host.tip(BASE) ?? "");
    host.commit("bob", branch, "Start", { "one.txt": "1\n" });
  }
  faults.active = true;
  const agent = { spentUsd: 0, activeMs: loop.nowMs };
  world.spawn(() => work(world, agent));
  // A push resets a branch's count, and never a card's.
  for (let count = 0; hasCard && count < scenario.meddlings; count++)
    world.spawn(async () => {
      await world.sleep(1, scenario.stormMs / 1000);
      journal.count("push to a card");
      host.commit("bob", branch, "Help", { [`help/${random.below(1e6)}.txt`]: "\n" });
    });
  await weatherStorm(world);
  const endMs = loop.nowMs + CALM_MS_MAX;
  do {
    agent.activeMs = loop.nowMs;
    while (loop.nowMs < Math.min(endMs, agent.activeMs + 220_000)) await world.sleep(20);
  } while (loop.nowMs < endMs && (await failPendingCheck(world, branch)));
  await check(world, hasCard);
}

async function failChecks(world: World, commit: Oid): Promise<void> {
  for (const state of world.random.pick([
    ["failure"],
    ["pending", "failure"],
    ["failure", "pending", "failure"],
  ])) {
    await world.sleep(1, 15);
    await world.insist("ci", `POST checks/${commit}`, { name: "test", state });
  }
}

/** A `pending` that arrives after its `failure` reads as a new run of CI, which then has to end too. */
async function failPendingCheck(world: World, name: string): Promise<boolean> {
  const { branches } = await world.read<Report>("report");
  const branch = branches.find((each) => each.name === name);
  if (branch?.checks !== "pending") return false;
  await world.insist("ci", `POST checks/${branch.headSha}`, { name: "test", state: "failure" });
  return true;
}

async function work(world: World, agent: { spentUsd: number; activeMs: number }): Promise<void> {
  const { random, host, journal, loop } = world;
  const { maxDayUsd } = (world.scenario.settings as Limits).runs;
  for (; ; await world.sleep(10, 40)) {
    const { body } = await world.call<Claim>("runner", "POST runs/claim", {
      runner: "runner",
      kinds: ["work", "repair"],
    });
    if (!body) continue;
    agent.activeMs = loop.nowMs;
    if (agent.spentUsd >= (maxDayUsd ?? Infinity))
      journal.fail(BUDGET, `a run started after $${agent.spentUsd} that day`);
    const conduct = world.isStormy
      ? random.pick(["pushes", "pushes", "fails", "vanishes", "outstays"])
      : "pushes";
    await (conduct === "outstays" ? world.sleep(LEASE_SECONDS, 2 * LEASE_SECONDS) : world.sleep(1, 10));
    if (conduct === "vanishes") continue;
    if (conduct !== "fails") host.commit("agent", body.branch, "Try", { "try.txt": `${body.id}\n` });
    await world.insist("runner", `POST runs/${body.id}/finish`, {
      exitCode: Number(conduct === "fails"),
      usage: { usd: RUN_USD },
    });
    Object.assign(agent, { spentUsd: agent.spentUsd + RUN_USD, activeMs: loop.nowMs });
  }
}

async function check(world: World, hasCard: boolean): Promise<void> {
  const { journal } = world;
  const {
    repair,
    runs: { maxDayUsd },
  } = world.scenario.settings as Limits;
  const { runs, today } = await world.read<{ runs: RunView[]; today: Usage }>("runs?recent=true");
  const repairs = runs.filter((run) => run.repair && run.state !== "held").reverse();
  const numbers = repairs.map((run) => run.repair?.attempt).join();
  if (numbers !== repairs.map((_, index) => index + 1).join() || repairs.length > repair.attempts)
    journal.fail(EXACT, `the attempts were ${numbers}, of ${repair.attempts}`);
  const costOf = (some: readonly RunView[]): number =>
    some.reduce((sum, { usage }) => sum + (usage.usd ?? Infinity), 0);
  if (repair.maxUsd !== null && costOf(repairs.slice(0, -1)) >= repair.maxUsd)
    journal.fail(BUDGET, `repair ${repairs.length} followed a cost of $${costOf(repairs.slice(0, -1))}`);
  if (repairs.length > 0) journal.count(hasCard ? "card repaired" : "branch repaired");

  const { entries } = await world.read<{ entries: { kind: string; body: string }[] }>("inbox");
  const told = entries.filter(({ kind }) => kind === (hasCard ? "halt" : "repair"));
  const isHeldBack = (today.usd ?? 0) >= (maxDayUsd ?? Infinity) && runs[0].state === "queued";
  // A run whose report came only after its lease had run out had no known cost when the next was due.
  const isCapped =
    repair.maxUsd !== null && (costOf(repairs) >= repair.maxUsd || repairs.at(-1)?.state === "expired");
  if (isHeldBack) journal.count("runs.maxDayUsd spent");
  else if (told.length !== 1) journal.fail(EXACT, `a person was told ${told.length} times`);
  else if (repairs.length === repair.attempts) journal.count("attempts spent");
  else if (isCapped) journal.count("repair.maxUsd spent");
  else journal.fail(EXACT, `it stopped after ${repairs.length} of ${repair.attempts}: ${told[0].body}`);
}
