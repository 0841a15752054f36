/** When the heartbeat may take a turn. Time is passed in. */
import { Cron } from "croner";
import { HEARTBEAT_INTERVAL_SECONDS_MIN } from "../../limits.ts";
import type { Settings } from "../../settings/schema.ts";

/** After this many failed turns in a row, the heartbeat backs off and a person is told. */
export const FAILURES_TOLERATED = 3;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 3_600_000;
const BACKOFF_MS_MAX = DAY_MS;

export type Schedule = Settings["heartbeat"];

export interface TurnHistory {
  readonly lastRunMs?: number;
  /** When an occurrence of the cron expression last found the facts unchanged, which used it up. */
  readonly lastUnchangedMs?: number;
  /** How many turns in a row have failed. */
  readonly failures: number;
}

/**
 * Returns when the next turn is due, which is 0 if there has never been one. Several missed cron occurrences
 * cause only one turn.
 */
export function nextDueMs(
  { cron, timezone, intervalSeconds }: Schedule,
  { lastRunMs, lastUnchangedMs = 0, failures }: TurnHistory,
): number {
  if (lastRunMs === undefined) return 0;
  const gapMs = 1000 * (cron ? HEARTBEAT_INTERVAL_SECONDS_MIN : intervalSeconds);
  const backoffMs =
    failures < FAILURES_TOLERATED
      ? 0
      : Math.min(1000 * intervalSeconds * 2 ** (1 + failures - FAILURES_TOLERATED), BACKOFF_MS_MAX);
  const afterMs = Math.max(lastRunMs + backoffMs, lastUnchangedMs);
  const occurrenceMs = cron
    ? (new Cron(cron, { timezone }).nextRun(new Date(afterMs))?.getTime() ?? Infinity)
    : 0;
  return Math.max(occurrenceMs, lastRunMs + Math.max(gapMs, backoffMs));
}

/** What the next turn waits for. With `change` it is due, and is taken as soon as the facts differ. */
export const WAITS = ["schedule", "quiet_hours", "budget", "change"] as const;

export interface NextTurn {
  /** It is unset if these settings allow no turn at all. */
  readonly atMs?: number;
  readonly waitsFor: (typeof WAITS)[number];
}

/** Returns the earliest time from now on at which the schedule, the budget and quiet hours all allow a turn. */
export function nextTurn(
  { heartbeat, budget }: Pick<Settings, "heartbeat" | "budget">,
  history: TurnHistory,
  spentTodayUsd: number,
  nowMs: number,
): NextTurn {
  const dueMs = nextDueMs(heartbeat, history);
  if (dueMs === Infinity) return { waitsFor: "schedule" };
  if (budget?.maxDayUsd === 0) return { waitsFor: "budget" };
  const scheduledMs = dueMs > nowMs ? dueMs : startOfNext(MINUTE_MS, nowMs);
  const fundedMs = budget && spentTodayUsd >= budget.maxDayUsd ? startOfNext(DAY_MS, nowMs) : 0;
  const allowedMs = Math.max(scheduledMs, fundedMs);
  const isQuietAt = quietTest(heartbeat);
  if (!isQuietAt(allowedMs)) {
    const awaitsChange = dueMs <= nowMs && !heartbeat.cron && history.lastRunMs !== undefined;
    const waitsFor = fundedMs > scheduledMs ? "budget" : awaitsChange ? "change" : "schedule";
    return { atMs: allowedMs, waitsFor };
  }
  // Stepping through the minutes follows daylight saving, which can also swallow one day's whole opening.
  for (let atMs = startOfNext(MINUTE_MS, allowedMs); atMs < allowedMs + 2 * DAY_MS; atMs += MINUTE_MS)
    if (!isQuietAt(atMs)) return { atMs, waitsFor: "quiet_hours" };
  return { waitsFor: "quiet_hours" };
}

/** Whether it is quiet hours. This uses the local time of the configured zone, so it follows daylight saving. */
export function isQuiet(schedule: Schedule, nowMs: number): boolean {
  return quietTest(schedule)(nowMs);
}

function quietTest({ quietHours, timezone }: Schedule): (atMs: number) => boolean {
  if (!quietHours) return () => false;
  const [start, end] = quietHours.split("-");
  const clocks = new Intl.DateTimeFormat("en-GB", {
    timeZone: timezone,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  return (atMs) => {
    const clock = clocks.format(atMs);
    return start <= end ? start <= clock && clock < end : start <= clock || clock < end;
  };
}

function startOfNext(unitMs: number, afterMs: number): number {
  return afterMs - (afterMs % unitMs) + unitMs;
}

/** Returns the UTC date, by which spending is counted. */
export function dayOf(nowMs: number): string {
  return new Date(nowMs).toISOString().slice(0, "2026-01-31".length);
}
