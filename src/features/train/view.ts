/** How the API shows the queue and its trains. */

import { z } from "zod";
import { trainBranch } from "../../git/branch-name.ts";
import { Sha } from "../../t2c/evidence.ts";
import type { QueueEntry, QueueState, TrainRecord } from "./records.ts";
import { TRAIN_STATES } from "./records.ts";
import { openTrainsOf } from "./snapshot.ts";

const AWAITS_CHECKS =
  "It waits for its checks. Unless they are required by name, it also waits out checks.graceSeconds.";

export const QueueView = z
  .object({
    entries: z
      .array(
        z.object({
          name: z.string(),
          headSha: Sha,
          actor: z.string(),
          state: z.enum(["queued", "testing", "ready", "landed", "removed"]),
          why: z.string().nullable().describe("What it waits for, or how it ended"),
          failures: z
            .array(z.object({ name: z.string(), url: z.string().optional(), log: z.string().optional() }))
            .describe("The checks for which it was removed"),
        }),
      )
      .describe("The newest entry of each branch, in the order of queueing"),
    trouble: z.string().nullable().describe("Why the last pass could not take its step"),
  })
  .meta({ id: "Queue" });
export type QueueView = z.infer<typeof QueueView>;

export const TrainView = z
  .object({
    number: z.int(),
    branch: z.string(),
    baseSha: Sha,
    headSha: Sha,
    members: z.array(z.string()),
    state: z.enum(TRAIN_STATES).describe("`green` is a prefix that passed"),
    why: z.string().nullable(),
    isOpen: z.boolean().describe("Whether it belongs to the branches that ride now"),
    pullRequest: z
      .object({ number: z.int(), url: z.string(), state: z.enum(["open", "merged", "closed"]) })
      .nullable(),
  })
  .meta({ id: "Train" });
export type TrainView = z.infer<typeof TrainView>;

export function queueView(
  entries: readonly QueueEntry[],
  state: QueueState,
  trouble: string | null,
): QueueView {
  const { lineup } = state;
  const newest = new Map(entries.map((entry) => [entry.name, entry]));
  const open = openTrainsOf(state);
  const holdUp =
    open.every((train) => train.state !== "testing" && train.state !== "ready") &&
    open.findLast(({ excuse }) => excuse);
  const standingOf = ({
    id,
    end,
    waitsFor,
  }: QueueEntry): Pick<QueueView["entries"][number], "state" | "why"> => {
    if (end) return { state: end.state, why: end.why };
    if (!lineup?.members.some(({ entry }) => entry === id))
      return { state: "queued", why: waitsFor ?? (lineup ? "It waits for the next train." : null) };
    if (holdUp) return { state: "queued", why: `${trainBranch(holdUp.number)}: ${holdUp.why}` };
    return { state: open.some((train) => train.state === "ready") ? "ready" : "testing", why: null };
  };
  return {
    entries: entries
      .filter((entry) => newest.get(entry.name) === entry)
      .map((entry) => {
        const { name, headSha, actor, end } = entry;
        const failures = end?.state === "removed" ? [...(end.failures ?? [])] : [];
        return { name, headSha, actor, ...standingOf(entry), failures };
      }),
    trouble,
  };
}

export function trainView({
  number,
  base,
  headSha,
  members,
  state,
  why,
  hasEnded,
  pull,
}: TrainRecord): TrainView {
  return {
    number,
    branch: trainBranch(number),
    baseSha: base.sha,
    headSha,
    members: members.map(({ name }) => name),
    state,
    why: why ?? (state === "testing" ? AWAITS_CHECKS : null),
    isOpen: !hasEnded,
    pullRequest: pull ?? null,
  };
}
