/** Replays days of arrivals through the queue and through two baselines, and counts CI runs and waiting time. */

import { Random } from "../oracle/random.ts";
import { median, printTable } from "../table.ts";
import { replayBlind } from "./baselines.ts";
import { replayQueue } from "./branchyard.ts";
import type { Arrival, Outcome } from "./day.ts";
import { BATCH_MAX } from "./day.ts";

const DAYS = 20;
const DAY_MS = 8 * 3_600_000;
const RATES = [
  { arrivals: 20, failing: 5, conflicting: 5 },
  { arrivals: 100, failing: 0, conflicting: 0 },
  { arrivals: 100, failing: 0, conflicting: 5 },
  { arrivals: 100, failing: 5, conflicting: 0 },
  { arrivals: 100, failing: 5, conflicting: 5 },
  { arrivals: 100, failing: 10, conflicting: 10 },
  { arrivals: 100, failing: 20, conflicting: 10 },
  { arrivals: 100, failing: 30, conflicting: 0 },
  { arrivals: 100, failing: 50, conflicting: 0 },
];
/** A conflicting branch breaks one of this many that came just before it. */
const RIVAL_DISTANCE_MAX = 8;

export function measureTrains(): void {
  const queues: Record<string, (day: readonly Arrival[]) => Outcome> = {
    Trains: replayQueue,
    "One at a time": (day) => replayBlind(day, 1),
    "Blind batches": (day) => replayBlind(day, BATCH_MAX),
  };
  printTable(
    RATES.map((rates) => {
      const days = Array.from({ length: DAYS }, (_, seed) => drawDay(new Random(seed), rates));
      return {
        Branches: rates.arrivals,
        Failing: `${rates.failing}%`,
        Conflicting: `${rates.conflicting}%`,
        ...Object.fromEntries(
          Object.entries(queues).map(([name, replay]) => [name, describe(days.map(replay))]),
        ),
      };
    }),
  );
  console.log("Each cell has the CI runs for each landed branch, and the median wait.");
}

function drawDay(random: Random, { arrivals, failing, conflicting }: (typeof RATES)[number]): Arrival[] {
  const times = Array.from({ length: arrivals }, () => random.below(DAY_MS)).sort((a, b) => a - b);
  const day = times.map((atMs, id) => ({ id, atMs, fails: random.percent(failing), rivals: [] as number[] }));
  for (const { id, rivals } of day.slice(1)) {
    if (!random.percent(conflicting)) continue;
    const rival = day[random.between(Math.max(0, id - RIVAL_DISTANCE_MAX), id - 1)];
    rivals.push(rival.id);
    rival.rivals.push(id);
  }
  return day;
}

function describe(outcomes: readonly Outcome[]): string {
  const runs = outcomes.reduce((sum, outcome) => sum + outcome.runs, 0);
  const waitsMs = outcomes.flatMap((outcome) => outcome.waitsMs);
  return `${(runs / waitsMs.length).toFixed(2)}, ${Math.round(median(waitsMs) / 60_000)} min`;
}
