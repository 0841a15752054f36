/** When the heartbeat may take a turn. Time is passed in. */
import { Cron } from "croner";
import { HEARTBEAT_INTERVAL_SECONDS_MIN } from "../../limits.ts";
import type { Settings } from "../../settings/schema.ts";

/** After this many failed turns in a row, the heartbeat backs off and a person is told. */
export const FAILURES_TOLERATED = 3;
const BACKOFF_MS_MAX = 24 * 3_600_000;

export type Schedule = Settings["heartbeat"];

export interface TurnHistory {
  readonly lastRunMs?: number;
  /** How many turns in a row have failed. */
  readonly failures: number;
}

/**
 * Returns when the next turn is due, which is 0 if there has never been one. Several missed cron occurrences
 * cause only one turn.
 */
export function nextDueMs(
  { cron, timezone, intervalSeconds }: Schedule,
  { lastRunMs, failures }: TurnHistory,
): number {
  if (lastRunMs === undefined) return 0;
  const gapMs = 1000 * (cron ? HEARTBEAT_INTERVAL_SECONDS_MIN : intervalSeconds);
  const occurrenceMs = cron
    ? (new Cron(cron, { timezone }).nextRun(new Date(lastRunMs))?.getTime() ?? Infinity)
    : 0;
  const backoffMs =
    failures < FAILURES_TOLERATED
      ? 0
      : Math.min(1000 * intervalSeconds * 2 ** (1 + failures - FAILURES_TOLERATED), BACKOFF_MS_MAX);
  return Math.max(occurrenceMs, lastRunMs + Math.max(gapMs, backoffMs));
}

/** Whether it is quiet hours. This uses the local time of the configured zone, so it follows daylight saving. */
export function isQuiet({ quietHours, timezone }: Schedule, nowMs: number): boolean {
  if (!quietHours) return false;
  const [start, end] = quietHours.split("-");
  const clock = new Intl.DateTimeFormat("en-GB", {
    timeZone: timezone,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  }).format(nowMs);
  return start <= end ? start <= clock && clock < end : start <= clock || clock < end;
}

/** Returns the UTC date, by which spending is counted. */
export function dayOf(nowMs: number): string {
  return new Date(nowMs).toISOString().slice(0, "2026-01-31".length);
}
