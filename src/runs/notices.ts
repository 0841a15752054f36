/** What the runs themselves have to tell a person. */

import type { Notice } from "../chat/message.ts";
import type { Settings } from "../settings/schema.ts";
import { dollars } from "../util/wording.ts";
import type { Run } from "./run.ts";
import { runName } from "./run.ts";
import type { DaySpend } from "./usage.ts";
import { isBudgetSpent } from "./usage.ts";

export const RUN_SOURCE = "run";
const LONG_RUN_HOURS = 2;

/** Returns the notices whose causes stand. */
export function runNotices(
  live: readonly Run[],
  today: DaySpend,
  { maxDayUsd }: Settings["runs"],
  nowMs: number,
): Notice[] {
  const notices = live
    .filter(
      ({ state, deadlineMs, startedMs = nowMs }) =>
        state === "running" && !deadlineMs && nowMs - startedMs >= LONG_RUN_HOURS * 3_600_000,
    )
    .map((run) => ({
      key: `${RUN_SOURCE} long ${run.id}`,
      kind: "run",
      title: `the ${runName(run)} has gone on for ${LONG_RUN_HOURS} hours`,
      body: `Watch it with: branchyard logs ${run.id} --follow\nStop it with: branchyard runs stop ${run.id}\nTo end such runs unasked, set runs.timeoutSeconds.`,
    }));
  if (!isBudgetSpent(today, maxDayUsd)) return notices;
  const body = `Today's runs have cost ${dollars(today.usd ?? 0)}, which reaches runs.maxDayUsd. No run starts before midnight, UTC. To go on sooner, raise that setting.`;
  return [
    ...notices,
    {
      key: `${RUN_SOURCE} budget ${today.day} ${maxDayUsd}`,
      kind: "run",
      title: "the day's budget for runs is spent",
      body,
    },
  ];
}
